"""The attackers who hold data of their own, and whom each of them links."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.claims import Claims
from linkcore.attack.likelihood.calibration import link_file
from linkcore.attack.likelihood.linking import link
from linkcore.attack.traces.addresses import link_addresses
from linkcore.attack.traces.matchers import match_shapes, match_with, match_within_periods
from linkcore.core.arrays import Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK, run_attack
from linkcore.linkage.evaluation import evaluate
from linkcore.linkage.settings import LinkSettings
from linkcore.records.build import take_rows
from linkcore.records.pairing import seem_swapped, share_no_place
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records
from linkcore.release.publication import Traces
from linkcore.release.settings import RiskSettings
from linkcore.risk import knowledge
from linkcore.risk.counts import NEARLY_ALL, Finding
from linkcore.risk.knowledge import UNKNOWN, Knowledge
from linkcore.risk.scene import Scene
from linkcore.risk.scoring import FEW_PEOPLE, Effort, linked, measured, some_people
from linkcore.risk.traces.inference import joined, true_addresses
from linkcore.risk.verdict import has_one_off_ids

_FEWEST_TARGETS, _SHAPE_TARGETS = 2000, 1500
_SCORES, _WIDE_SCORES = 20_000_000, 1_500_000_000
"""The pairs of a person and a pseudonym that are scored, if that is more than the fewest need."""
_ADDRESS_SCORES = 100_000_000
_PROBED, _MOOT_TARGETS, _MOOT_SCORES = 150, 400, 2_000_000
_QUICK_RECORDS = 750_000
_FEW_CONFIRMED, _MOST = 0.1, 0.75
_SAME_VISITS = {"partner", "same_period"}
_CHECKED = "Checked against the truth, as this data is drawn from your file."
_CUT_SHORT = " The verdict was already decided, so it was cut short and could expose more."

Linker = Callable[[Traces, Auxiliary], Iterable[Claims]]


def partner(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    return _strongest("partner", scene, knowledge.same_rows(scene, knowledge.PARTNER_SHARE), effort)


def whole_file(scene: Scene) -> Finding:
    return _strongest("ceiling", scene, knowledge.same_rows(scene, 1), Effort(attack=""))


def same_period(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    return _strongest("same_period", scene, knowledge.same_period(scene, settings), effort)


def other_period(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    known, later = _history(scene, settings)
    return _strongest("other_period", scene, known, effort, attacked=later)


def _history(scene: Scene, settings: RiskSettings) -> tuple[Knowledge, Scene]:
    known, is_later = knowledge.other_period(scene, settings)
    release = scene.release.keep(is_later[scene.release.provenance.source_row])
    return known, replace(scene, release=release)


def home_work(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    traces, owner = joined(scene)
    is_sought = some_people(
        scene, max(_targets(traces, effort), _ADDRESS_SCORES / traces.records.people)
    )
    person = np.flatnonzero(is_sought)
    home, work = (spots[person] for spots in true_addresses(scene))
    tried = link_addresses(traces, home, work, settings.address_m, float(is_sought.mean()))
    start = np.where(is_sought, scene.nobody(), np.nan)
    exposure = max((linked(claims, owner, person, start) for claims in tried), key=np.nansum)
    basis = "Checked against the truth, with the addresses that your original file suggests."
    return measured("home_work", scene, exposure, basis)


def shape(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    (known, later), is_sought = _history(scene, settings), some_people(scene, _SHAPE_TARGETS)
    known = known.of_people(is_sought[known.person]) if len(known.person) else known
    if not len(known.person):
        return _too_few("shape", scene)
    traces, owner = joined(later, longest=3 * scene.population.people)
    claims = match_shapes(traces, known.auxiliary.records, scene.seed)
    exposure = linked(claims, owner, known.person, np.where(is_sought, scene.nobody(), np.nan))
    return measured("shape", scene, exposure, _CHECKED)


def second_file(scene: Scene, settings: RiskSettings, effort: Effort) -> Finding:
    """True pairs only score the claims. The attack is the same without them."""
    second, truth, people = scene.study.b, scene.study.truth, int(scene.is_released.sum())
    assert second is not None
    if why := _why_useless(scene.original, second):
        return Finding.not_run("second_file", people, why, f"The second file proves nothing: {why}")
    second = replace(second, by_place=scene.original.by_place)
    versions = [scene.channel.admits(second)] * bool(scene.channel.rules)
    versions.append(np.ones(len(second), bool))

    def attack(truth: Truth | None) -> Finding:
        person = np.full(second.people, -1)
        if truth is not None:
            if truth.mentioned:
                person[~truth.mentioned[1]] = UNKNOWN
            person[truth.b] = scene.population.person_of_id[truth.a]
        knowns = (
            Knowledge(Auxiliary(take_rows(second, rows)), person[np.unique(second.person[rows])])
            for rows in versions
        )
        findings = (
            _strongest(
                "second_file",
                scene,
                known,
                effort,
                linker=lambda traces, own: link_file(traces, own.records, scene.seed),
                is_checked=truth is not None,
            )
            for known in knowns
        )
        return max(findings, key=lambda finding: finding.count.exposed or 0)

    finding = attack(truth)
    if (finding.count.share or 0) < _FEW_CONFIRMED and (doubt := _doubt(scene.study)):
        finding = attack(None)
        return replace(finding, basis=f"{doubt} It was left out. {finding.basis}")
    return finding


@kept_with_first
def _doubt(study: Study) -> str:
    """A wrong truth file would turn any count into a low one."""
    if study.b is None or study.truth is None:
        return ""
    return evaluate(run_attack(DEFAULT_ATTACK, study.a, study.b, LinkSettings()), study.truth).doubt


def _strongest(
    name: str,
    scene: Scene,
    known: Knowledge,
    effort: Effort,
    attacked: Scene | None = None,
    linker: Linker = lambda traces, own: [link(traces, own)],
    is_checked: bool = True,
) -> Finding:
    """The most successful attack. The truth picks among the attacks, and none of them sees it."""
    attacked = attacked or scene
    traces, is_real = attacked.release.traces, name == "second_file"
    if not len(known.person):
        return _too_few(name, scene)

    def score(claims: Claims, owner: Ints, own: Knowledge, start: Floats) -> tuple[Floats, str]:
        return linked(claims, owner, own.person if is_checked else None, start), claims.method

    def is_nearly_all(exposure: Floats) -> bool:
        return is_checked and bool(np.nanmean(exposure) >= NEARLY_ALL * findable)

    def among(most: float) -> Iterator[tuple[Floats, str]]:
        is_sought = some_people(scene, most)
        some = known.of_people(is_sought[known.person])
        start = np.where(is_sought, scene.nobody(), np.nan)
        is_affordable = len(some.person) * traces.records.people <= _WIDE_SCORES
        if len(some.person) and (is_affordable or not is_real):
            for claims in linker(traces, some.auxiliary):
                yield score(claims, attacked.owner, some, start)

    def by_likelihood() -> Iterator[tuple[Floats, str]]:
        if effort.expects_all and name in _SAME_VISITS and scene.is_released.sum() > 3 * _PROBED:
            yield from (found for found in among(_PROBED) if is_nearly_all(found[0]))
        # Nobody knows which people of a real file are in the release, so all are looked for.
        yield from among(np.inf if is_real else _targets(traces, effort))

    def by_others() -> Iterator[tuple[Floats, str]]:
        if attacks := [a for a in slower if is_checked or a == DEFAULT_ATTACK]:
            whole, owner = joined(attacked, longest=3 * scene.population.people)
            given = whole, known.auxiliary.records, scene.seed, bool(scene.channel.pseudonym_us)
            matched = match_with(attacks, *given)
            if is_real and DEFAULT_ATTACK in attacks:
                matched = chain(matched, match_within_periods(*given))
            for claims in matched:
                yield score(claims, owner, known, scene.nobody())

    slower = _slower_attacks(name, scene, effort)
    findable = scene.is_released[known.person[known.person >= 0]].sum() / scene.is_released.sum()
    if is_partial := (known.person == UNKNOWN).any():
        findable = 1
    exposure: Floats = np.zeros(1)
    method, is_complete = "", False
    # On a real file `combined` is usually the strongest, so it goes first.
    attempts = (by_others(), by_likelihood()) if is_real else (by_likelihood(), by_others())
    for found, attack in chain(*attempts):
        if not method or np.nanmean(found) > np.nanmean(exposure):
            exposure, method = found, attack
        if is_complete := is_nearly_all(exposure):
            break
        if is_real and not effort.is_thorough and np.nanmean(exposure) > _MOST:
            break
    basis = _CHECKED
    if is_real:
        basis = "Checked against the true pairs that were given."
    if is_partial:
        basis += " Links of people whom they do not mention count by their probabilities."
    if not is_checked:
        basis = "Estimated from the links' summed probabilities, with no true pairs to check."
    basis += f" The best of the attacks tried counts ({method})."
    basis += _CUT_SHORT * (not is_complete and not effort.is_thorough)
    chance = min(len(known.person), scene.population.people) / scene.population.people
    return measured(name, scene, exposure, basis, method, chance)


def _slower_attacks(name: str, scene: Scene, effort: Effort) -> list[str]:
    """They know nothing of scatter or of pseudonym periods, and add least where those are."""
    if effort.attack is not None:
        return [key for key, attack in ATTACKS.items() if attack.label == effort.attack]
    if name == "partner":
        return []
    is_small = scene.population.people <= FEW_PEOPLE
    if effort.is_thorough:
        others = (key for key in ATTACKS if is_small and effort.is_wide and key != DEFAULT_ATTACK)
        return [DEFAULT_ATTACK, *others]
    if name == "second_file":
        return [DEFAULT_ATTACK, *["poisson"] * is_small]
    is_plain = not (scene.channel.displacement_m or scene.channel.pseudonym_us)
    is_quick = is_plain and not effort.is_moot and len(scene.original) <= _QUICK_RECORDS
    # On coordinates, the likelihood attack does as well with another period's data.
    return [DEFAULT_ATTACK] * (is_quick and (name == "same_period" or scene.original.by_place))


def _targets(traces: Traces, effort: Effort) -> float:
    if effort.is_moot:
        return max(_MOOT_TARGETS, _MOOT_SCORES / traces.records.people)
    return max(
        _FEWEST_TARGETS, (_WIDE_SCORES if effort.is_wide else _SCORES) / traces.records.people
    )


def _too_few(name: str, scene: Scene) -> Finding:
    why = "people have too few records to simulate its data."
    return Finding.not_run(name, int(scene.is_released.sum()), why)


def _why_useless(first: Records, second: Records) -> str | None:
    """Why no attack with this second file could work, if so."""
    if first.by_place and second.place is None:
        return "it has coordinates, and the first file has place ids."
    if not first.by_place and second.lat is None:
        return "it has place ids, and the first file has coordinates."
    if seem_swapped(first, second):
        return "latitude and longitude seem to be swapped in one of the files."
    if share_no_place(first, second):
        return "the two files have no area or place in common."
    return "nearly every row of it has an id of its own." if has_one_off_ids(second) else None
