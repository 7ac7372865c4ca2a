"""Runs the linkage attacks for one attacker, and counts the links that can be relied on."""

from collections.abc import Iterator

import numpy as np

from linkcore.arrays import Flags, Floats, Ints
from linkcore.binning import DEFAULT_CELL_M, DEFAULT_WINDOW_MIN, Resolution
from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK, run_attack
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.table import Records
from linkcore.risk.adapt import View, averaged, rejoined
from linkcore.risk.released import Released

PRECISION = 0.9
_FINE_CELL_M = 100.0
_TRACES_PER_PERSON = 3


def views_to_link(released: Released, seed: int) -> list[View]:
    """The rejoined release, and the same with its noise averaged. Scraps of traces are left out."""
    views = [rejoined(released, seed), averaged(released, seed)]
    most = _TRACES_PER_PERSON * released.original.people
    return [_longest(view, most, seed) for view in views if view is not None]


def _longest(view: View, most: int, seed: int) -> View:
    if view.records.people <= most:
        return view
    kept = most_confident_first(view.records.records_per_person.astype(float), seed)[:most]
    return view.keep(np.isin(view.records.person, kept))


def default_attack(view: View, own: Records, seed: int) -> Linkage:
    return run_attack(DEFAULT_ATTACK, view.records, own, LinkSettings(seed=seed))


def every_attack(view: View, own: Records, released: Released, seed: int) -> Iterator[Linkage]:
    """Each attack at a usual and a fine cell size that suit the release, the slowest last.

    No attack is the strongest on all data, so a verdict cannot rest on one.
    """
    least_m = max(released.cell_m or 0, view.noise_m or 0)
    sizes_m = {max(least_m, DEFAULT_CELL_M), max(least_m, _FINE_CELL_M)}
    has_cells = not (own.by_place or own.towers)
    window_min = max(released.window_min or 0, DEFAULT_WINDOW_MIN)
    for cell_m in sorted(sizes_m, reverse=True)[: 1 + has_cells]:
        settings = LinkSettings(Resolution(cell_m, window_min), seed)
        for name in ATTACKS:
            if name != DEFAULT_ATTACK:
                yield run_attack(name, view.records, own, settings)
    yield default_attack(view, own, seed)


def most_confident_first(confidence: Floats, seed: int) -> Ints:
    """Those with any confidence at all, ties by lot."""
    lots = np.random.default_rng([seed, 6]).random(len(confidence))
    return np.lexsort((lots, -confidence))[: np.count_nonzero(confidence > 0)]


def reliably_linked(person: Ints, right: Flags | Floats, people: int) -> Floats:
    """Each person's chance of a right link in the longest run, from the top, that is 90% right."""
    is_precise = np.cumsum(right) >= PRECISION * np.arange(1, len(right) + 1) - 1e-9
    length = np.flatnonzero(is_precise).max(initial=-1) + 1
    exposure = np.zeros(people)
    np.maximum.at(exposure, person[:length], right[:length])
    return exposure
