"""Linkability: the attackers who hold data of their own, and whom each of them links."""

from dataclasses import replace

import numpy as np

from linkcore.core.errors import SettingsError
from linkcore.graphs.analysis import rank_by_shape
from linkcore.records.build import take_rows
from linkcore.records.pairing import seem_swapped, share_no_place
from linkcore.records.study import Truth
from linkcore.records.table import Records
from linkcore.release.released import Released
from linkcore.release.settings import ATTACKER_NAMES, RiskSettings
from linkcore.risk import simulated
from linkcore.risk.adapt import blur_m, coarsened, rejoined
from linkcore.risk.counts import Finding
from linkcore.risk.draws import sample_of_people
from linkcore.risk.inference import address_matches
from linkcore.risk.links import (
    MOST_TARGETS,
    Attempt,
    estimated_exposure,
    most_confident_first,
    part_of,
    reliably_linked,
    strongest_attempt,
    views_to_link,
)
from linkcore.risk.verdict import has_one_off_ids

SECOND_FILE = "second_file"
_SHAPE_CELL_M = 250.0
_TOO_FEW = "people have too few records to simulate its data."
_SIMULATED = "Checked against the truth, as this data is simulated from your file."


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
        return _second_file(released, settings.seed, second, truth)
    if name == "home_work":
        return _home_and_work(released, settings)
    if name == "shape":
        return _shape(released, settings)
    return _company(name, released, settings)


def _home_and_work(released: Released, settings: RiskSettings) -> Finding:
    owner, exposures = rejoined(released, settings.seed).owner, []
    for trace, margin in address_matches(released, settings.address_m, settings.seed):
        claimed = most_confident_first(margin, settings.seed)
        guessed = owner[trace[claimed]]
        exposures.append(reliably_linked(guessed, claimed == guessed, released.original.people))
    basis = "Checked against the truth, with the addresses that your original file suggests."
    return Finding.measured("home_work", max(exposures, key=np.sum), 1.0, basis)


def _company(name: str, released: Released, settings: RiskSettings) -> Finding:
    """It tries the part of its data that could be in the release, and also all of it."""
    people, attacked = released.original.people, None
    narrowed = released.publishable if name == "same_period" else released.in_scope
    files = []
    for only in [None] if narrowed is None else [narrowed, None]:
        if name == "same_period":
            known = simulated.same_period(released.original, settings, only)
        else:
            known, attacked = simulated.other_period(released, settings, only)
        if len(known.records):
            truth = Truth(known.person, np.arange(known.records.people))
            files.append((coarsened(known.records, released), truth))
    if not files:
        return Finding.not_run(name, people, _TOO_FEW)
    best = strongest_attempt(released, files, settings.seed, attacked)
    chance = known.records.people / people
    return Finding.measured(name, best.exposure, chance, _SIMULATED + _how(best))


def _shape(released: Released, settings: RiskSettings) -> Finding:
    """Every target is compared with every trace, so on a large file only some are looked for."""
    people, seed = released.original.people, settings.seed
    known, attacked = simulated.other_period(released, settings, released.in_scope)
    view = views_to_link(released, seed)[0]
    view = view.keep(attacked[view.source_row])
    is_target = sample_of_people(people, MOST_TARGETS, seed)
    is_sought = is_target[known.person]
    if not (is_sought.any() and len(view.records)):
        return Finding.not_run("shape", people, _TOO_FEW)
    own = coarsened(take_rows(known.records, is_sought[known.records.person]), released)
    ranking = rank_by_shape(own, view.records, max(_SHAPE_CELL_M, blur_m(released)), seed)
    order = most_confident_first(ranking.margin, seed)
    guessed = view.owner[ranking.best[order]]
    exposure = reliably_linked(guessed, known.person[is_sought][order] == guessed, people)
    found = Attempt(np.where(is_target, exposure, np.nan))
    chance = known.records.people / people
    return Finding.measured("shape", found.exposure, chance, _SIMULATED + _how(found))


def _how(attempt: Attempt) -> str:
    """Sentences that name the attack, and the targets if they were not everyone."""
    tried = np.isfinite(attempt.exposure)
    attack = f" The best of the attacks tried counts ({attempt.method})." * bool(attempt.method)
    sample = f" {tried.sum():,} people drawn at random were looked for in the whole release."
    return attack + sample * (not tried.all())


def _second_file(released: Released, seed: int, second: Records, truth: Truth | None) -> Finding:
    people = released.original.people
    if why := _why_useless(released, second):
        return Finding.not_run(SECOND_FILE, people, why, f"The second file proves nothing: {why}")
    own = coarsened(second, released)
    if not (released.cell_m or released.noise_m):
        own = replace(own, towers=own.towers or second.towers)
    parts = []
    if released.scope_of:
        rows = released.scope_of(replace(second, by_place=own.by_place))
        parts = [rows] if rows.any() else []
    if truth is not None:
        files = [*(part_of(own, truth, rows) for rows in parts), (own, truth)]
        best = strongest_attempt(released, files, seed)
        basis = f"Checked against the true pairs that were given.{_how(best)}"
        chance = len(truth) / max(people, own.people)
        return Finding.measured(SECOND_FILE, best.exposure, chance, basis)
    exposure = estimated_exposure(released, [*(take_rows(own, rows) for rows in parts), own], seed)
    basis = "Estimated from the links' summed probabilities, as no true pairs were given."
    chance = min(people, own.people) / max(people, own.people)
    return Finding.measured(SECOND_FILE, exposure, chance, basis)


def _why_useless(released: Released, second: Records) -> str | None:
    """Why no attack with this second file could work, if so."""
    if released.records.by_place and second.place is None:
        return "it has coordinates, and the first file has place ids."
    if not released.records.by_place and second.lat is None:
        return "it has place ids, and the first file has coordinates."
    if seem_swapped(released.original, second):
        return "latitude and longitude seem to be swapped in one of the files."
    if share_no_place(released.original, second):
        return "the two files have no area or place in common."
    return "nearly every row of it has an id of its own." if has_one_off_ids(second) else None
