"""Linkability: the attackers who hold data of their own, and whom each of them links."""

from dataclasses import replace

import numpy as np

from linkcore.arrays import Floats
from linkcore.errors import SettingsError
from linkcore.graphs.analysis import rank_by_shape
from linkcore.linkage.attacks import ATTACKS
from linkcore.records.pairing import seem_swapped, share_no_place
from linkcore.records.study import Truth
from linkcore.records.table import Records
from linkcore.risk import simulated
from linkcore.risk.adapt import View, blur_m, coarsened, rejoined
from linkcore.risk.counts import Finding
from linkcore.risk.inference import match_addresses
from linkcore.risk.links import (
    default_attack,
    every_attack,
    most_confident_first,
    reliably_linked,
    views_to_link,
)
from linkcore.risk.released import Released
from linkcore.risk.settings import ATTACKER_NAMES, RiskSettings
from linkcore.risk.verdict import has_one_off_ids

SECOND_FILE = "second_file"
_SHAPE_CELL_M = 250.0
_NEARLY_ALL = 0.98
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
    return _with_simulated_data(name, released, settings)


def _home_and_work(released: Released, settings: RiskSettings) -> Finding:
    trace, margin = match_addresses(released, settings.address_m, settings.seed)
    claimed = most_confident_first(margin, settings.seed)
    guessed = rejoined(released, settings.seed).owner[trace[claimed]]
    exposure = reliably_linked(guessed, claimed == guessed, released.original.people)
    basis = "Checked against the truth, with the addresses that your original file suggests."
    return Finding.measured("home_work", exposure, 1.0, basis)


def _with_simulated_data(name: str, released: Released, settings: RiskSettings) -> Finding:
    people, seed = released.original.people, settings.seed
    views = views_to_link(released, seed)
    if name == "same_period":
        known = simulated.same_period(released.original, settings)
    else:
        known, is_attacked = simulated.other_period(released, settings)
        views = [view.keep(is_attacked[view.source_row]) for view in views]
    if not (len(known.records) and all(len(view.records) for view in views)):
        return Finding.not_run(name, people, "people have too few records to simulate its data.")
    own, chance = coarsened(known.records, released), known.records.people / people
    if name != "shape":
        truth = Truth(known.person, np.arange(own.people))
        exposure, attack = _strongest_attack(views, own, released, truth, seed)
        return Finding.measured(name, exposure, chance, _SIMULATED + attack)
    ranking = rank_by_shape(own, views[0].records, max(_SHAPE_CELL_M, blur_m(released)), seed)
    order = most_confident_first(ranking.margin, seed)
    guessed = views[0].owner[ranking.best[order]]
    exposure = reliably_linked(guessed, known.person[order] == guessed, people)
    return Finding.measured(name, exposure, chance, _SIMULATED)


def _strongest_attack(
    views: list[View], own: Records, released: Released, truth: Truth, seed: int
) -> tuple[Floats, str]:
    """Whom the most successful attack links, and a sentence that names it. The truth scores the
    attacks and so picks among them, but none of them sees it."""
    people, width = released.original.people, np.int64(own.people)
    best: Floats = np.zeros(people)
    sentence = ""
    for view in views:
        for links in every_attack(view, own, released, seed):
            guessed = view.owner[links.a]
            right = np.isin(guessed * width + links.b, truth.a * width + truth.b)
            if (exposure := reliably_linked(guessed, right, people)).sum() > best.sum():
                label = ATTACKS[links.attack].label
                best, sentence = exposure, f" The best of the attacks tried counts ({label})."
            if best.sum() >= _NEARLY_ALL * len(truth):
                return best, sentence
    return best, sentence


def _second_file(released: Released, seed: int, second: Records, truth: Truth | None) -> Finding:
    people = released.original.people
    if why := _why_useless(released, second):
        return Finding.not_run(SECOND_FILE, people, why, f"The second file proves nothing: {why}")
    own, views = coarsened(second, released), views_to_link(released, seed)
    if not (released.cell_m or released.noise_m):
        own = replace(own, towers=own.towers or second.towers)
    if truth is not None:
        exposure, attack = _strongest_attack(views, own, released, truth, seed)
        basis = f"Checked against the true pairs that were given.{attack}"
        return Finding.measured(SECOND_FILE, exposure, len(truth) / max(people, own.people), basis)
    estimates = []
    for view in views:
        links = default_attack(view, own, seed)
        estimates.append(
            reliably_linked(view.owner[links.a], np.asarray(links.probability), people)
        )
    basis = "Estimated from the links' summed probabilities, as no true pairs were given."
    chance = min(people, own.people) / max(people, own.people)
    return Finding.measured(SECOND_FILE, max(estimates, key=np.sum), chance, basis)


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
