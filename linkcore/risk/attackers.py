"""Linkability: the attackers who hold data of their own, and whom each of them links."""

from dataclasses import replace

import numpy as np

from linkcore.arrays import Flags, Floats, Ints
from linkcore.errors import InputError, SettingsError
from linkcore.graphs.analysis import rank_by_shape
from linkcore.linkage.attacks import DEFAULT_ATTACK, run_attack
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.pairing import _no_common_place, seem_swapped
from linkcore.records.study import Truth
from linkcore.records.table import Records
from linkcore.risk import simulated
from linkcore.risk.adapt import View, averaged, blur_m, coarsened, rejoined
from linkcore.risk.counts import Finding
from linkcore.risk.inference import match_addresses
from linkcore.risk.released import Released
from linkcore.risk.settings import ATTACKER_NAMES, RiskSettings
from linkcore.risk.verdict import has_one_off_ids

PRECISION = 0.9
SECOND_FILE = "second_file"
_TRACES_PER_PERSON = 3
_SHAPE_CELL_M = 250.0
_SIMULATED = "Checked against the truth, as the attacker's data is simulated from your file."


def linkers(settings: RiskSettings, second: Records | None = None) -> tuple[str, ...]:
    """The attackers to pass to `run_attacker`, quickest first."""
    names = [name for name in settings.attackers if name != "acquaintance"]
    if second is not None:
        names.insert("home_work" in names, SECOND_FILE)
    return tuple(names)


def run_attacker(
    name: str,
    released: Released,
    settings: RiskSettings,
    second: Records | None = None,
    truth: Truth | None = None,
) -> Finding:
    """The people whom one attacker links correctly while being right nine times in ten."""
    if name not in linkers(replace(settings, attackers=ATTACKER_NAMES), second):
        raise SettingsError(f"There is no linking attacker named {name!r} for this data.")
    if not len(released.records):
        return Finding.not_run(name, released.original.people, "the release is empty.")
    if name == SECOND_FILE and second is not None:
        return _second_file(released, settings, second, truth)
    if name == "home_work":
        return _home_and_work(released, settings)
    if name == "same_period":
        known, is_attacked = simulated.same_period(released.original, settings), None
    else:
        known, is_attacked = simulated.other_period(released, settings)
    people = released.original.people
    if not len(known.records):
        return Finding.not_run(name, people, "people have too few records to simulate its data.")

    own, results = coarsened(known.records, released), []
    for view in _views(released, settings)[: 1 if name == "shape" else None]:
        view = view if is_attacked is None else view.keep(is_attacked[view.source_row])
        if not len(view.records):
            return Finding.not_run(name, people, "too little is released to set a period aside.")
        if name == "shape":
            cell_m = max(_SHAPE_CELL_M, blur_m(released))
            ranking = rank_by_shape(own, view.records, cell_m, settings.seed)
            order = _most_confident_first(ranking.margin, settings.seed)
            claimed, guessed = known.person[order], view.owner[ranking.best[order]]
        else:
            links = _link(view, own, settings)
            claimed, guessed = known.person[links.b], view.owner[links.a]
        results.append(_linked(guessed, claimed == guessed, people))
    chance = known.records.people / people
    return Finding.measured(name, max(results, key=np.sum), chance, _SIMULATED)


def _views(released: Released, settings: RiskSettings) -> list[View]:
    """The rejoined release, and the same with its noise averaged. Scraps of traces are left out."""
    views = [rejoined(released, settings.seed), averaged(released, settings.seed)]
    most = _TRACES_PER_PERSON * released.original.people
    return [_longest(view, most, settings.seed) for view in views if view is not None]


def _longest(view: View, most: int, seed: int) -> View:
    if view.records.people <= most:
        return view
    kept = _most_confident_first(view.records.records_per_person.astype(float), seed)[:most]
    return view.keep(np.isin(view.records.person, kept))


def _link(view: View, own: Records, settings: RiskSettings) -> Linkage:
    return run_attack(DEFAULT_ATTACK, view.records, own, LinkSettings(seed=settings.seed))


def _most_confident_first(confidence: Floats, seed: int) -> Ints:
    """Those with any confidence at all, ties by lot."""
    lots = np.random.default_rng([seed, 6]).random(len(confidence))
    return np.lexsort((lots, -confidence))[: np.count_nonzero(confidence > 0)]


def _linked(person: Ints, right: Flags | Floats, people: int) -> Floats:
    """Each person's chance of a right link in the longest run, from the top, that is 90% right."""
    is_precise = np.cumsum(right) >= PRECISION * np.arange(1, len(right) + 1) - 1e-9
    length = np.flatnonzero(is_precise).max(initial=-1) + 1
    exposure = np.zeros(people)
    np.maximum.at(exposure, person[:length], right[:length])
    return exposure


def _home_and_work(released: Released, settings: RiskSettings) -> Finding:
    trace, margin = match_addresses(released, settings.address_m, settings.seed)
    claimed = _most_confident_first(margin, settings.seed)
    guessed = rejoined(released, settings.seed).owner[trace[claimed]]
    exposure = _linked(guessed, claimed == guessed, released.original.people)
    basis = "Checked against the truth, with the addresses that your original file suggests."
    return Finding.measured("home_work", exposure, 1.0, basis)


def _second_file(
    released: Released, settings: RiskSettings, second: Records, truth: Truth | None
) -> Finding:
    original, people = released.original, released.original.people

    def unusable(why: str) -> Finding:
        obstacle = f"The second file proves nothing: {why}"
        return Finding.not_run(SECOND_FILE, people, why, obstacle)

    if released.records.by_place and second.place is None:
        return unusable("it has coordinates, and the first file has place ids.")
    if not released.records.by_place and second.lat is None:
        return unusable("it has place ids, and the first file has coordinates.")
    if seem_swapped(original, second):
        return unusable("latitude and longitude seem to be swapped in one of the files.")
    if _no_common_place(original, second):
        return unusable("the two files have no area or place in common.")
    if has_one_off_ids(second):
        return unusable("nearly every row of it has an id of its own.")

    own, results = coarsened(second, released), []
    own = replace(own, towers=own.towers or second.towers)
    for view in _views(released, settings):
        try:
            links = _link(view, own, settings)
        except InputError as error:
            return unusable(str(error))
        guessed = view.owner[links.a]
        if truth is not None:
            width = np.int64(second.people)
            right = np.isin(guessed * width + links.b, truth.a * width + truth.b)
            results.append(_linked(guessed, right, people))
        elif links.probability is not None:
            results.append(_linked(guessed, links.probability, people))
        else:
            return unusable("without the true pairs, its links cannot be counted.")
    basis = (
        "Estimated from the links' summed probabilities, as no true pairs were given."
        if truth is None
        else "Checked against the true pairs that were given."
    )
    pairs = min(people, second.people) if truth is None else len(truth)
    chance = pairs / max(people, second.people)
    return Finding.measured(SECOND_FILE, max(results, key=np.sum), chance, basis)
