"""Turns the exact table into a noisy one, spending the whole budget in a few queries.

1. Choose the zones, periods and kept values that get a figure (`domain`).
2. If the table has more than zones, map where people are, and keep the zones that matter.
3. Choose how much one person may add, from a noisy histogram of what people do add.
4. Add noise to every figure, empty ones included, and smooth the result (`denoising`).

Whatever a step takes from the data comes through `Budget`.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints, grouping
from linkcore.core.geometry import distance_m
from linkcore.records.table import Column, Records
from linkcore.records.tie_breaks import trace_fingerprints
from linkcore.release.draft import Draft
from linkcore.release.figures import Figures
from linkcore.release.guarantee import Guarantee
from linkcore.release.kinds.tally import Tally, regrouped
from linkcore.release.private.denoising import denoise_map, denoise_table
from linkcore.release.private.domain import choose_periods, choose_values, choose_zones
from linkcore.release.private.noise import Budget

_MOST_FIGURES = 150_000
_MAP_SHARE, _BOUND_SHARE = 0.2, 0.04
_LENGTHS = 2 ** (np.arange(32) / 2)
_DOUBT_OF_LONG_ROWS = 0.4
_LEAST_ROWS_OF_A_COPY = 5


@dataclass(frozen=True, eq=False)
class Noisy:
    figures: Figures
    count: Ints
    guarantee: Guarantee
    margin: int

    def at_least(self, least: int) -> "Noisy":
        """In the order of their published values."""
        rows = np.flatnonzero(self.count >= least)
        rows = rows[self.figures.take(rows).order()]
        return replace(self, figures=self.figures.take(rows), count=self.count[rows])


def private_counts(
    tally: Tally, draft: Draft, as_people: bool, epsilon: float, secret: bytes
) -> Noisy:
    budget, events = (
        Budget(epsilon, secret),
        csr_array(_copies_as_one(draft.original) @ tally.events),
    )
    zones = choose_zones(budget, tally, events)
    stamps = choose_periods(budget, tally, events, draft.channel.calendar)
    values = choose_values(budget, tally, events)
    layers = len(stamps) * (len(values[0].codes) if values else 1)
    if not (len(zones) and layers):
        return Noisy(tally.figures.take(zones[:0]), zones[:0], budget.guarantee, 0)
    is_map = not tally.figures.are_flows and layers == 1
    places, pattern, bands = (
        ((zones,), np.zeros(0), zones)
        if is_map
        else _places_that_matter(
            budget, tally, events, zones, layers, draft.original.trip_end is not None
        )
    )
    figures = _every_figure(places, stamps, values)
    matrix = regrouped(events, figures.find(tally.figures, tally.zoning), len(figures), as_people)
    length, regained = _bound(budget, matrix, as_people)
    noisy, sigma = budget.add_noise(matrix, length, budget.share_left)
    if is_map:
        count = denoise_map(noisy, sigma, tally.zoning.centres(zones))
    else:
        count = denoise_table(
            noisy.reshape(len(pattern), len(stamps), layers // len(stamps)), sigma, pattern, bands
        ).ravel()
    margin = math.ceil(1.96 * sigma * regained)
    return Noisy(figures, np.rint(count * regained).astype(np.int64), budget.guarantee, margin)


def _copies_as_one(records: Records) -> csr_array:
    """Sums the ids with one trace. Short traces can be equal by chance, and stay apart."""
    is_long = records.records_per_person >= _LEAST_ROWS_OF_A_COPY
    keys = np.where(
        is_long, trace_fingerprints(records), np.arange(records.people, dtype=np.uint64)
    )
    return csr_array(grouping(pd.factorize(keys)[0]).T)


def _places_that_matter(
    budget: Budget, tally: Tally, events: csr_array, zones: Ints, layers: int, has_round_trips: bool
) -> tuple[tuple[Ints, ...], Floats, Ints]:
    """Zones or pairs of zones, how busy each is likely to be, and its band of distance."""
    position = pd.Index(zones).get_indexer(pd.Index(tally.figures.zones[0]))
    visits = regrouped(events, position, len(zones)).astype(float).sqrt()
    level = denoise_map(*budget.add_noise(visits, 1, _MAP_SHARE), tally.zoning.centres(zones))
    most = max(int((_MOST_FIGURES / layers) ** (1 / len(tally.figures.zones))), 1)
    kept = np.sort(np.argsort(-level, kind="stable")[: max(min(most, (level > 0.2).sum()), 1)])
    zones, level = zones[kept], level[kept]
    if not tally.figures.are_flows:
        return (zones,), level, np.zeros(len(zones), int)
    origin, goal = np.indices((len(zones), len(zones))).reshape(2, -1)
    is_possible = (origin != goal) | has_round_trips | (len(zones) == 1)
    origin, goal = origin[is_possible], goal[is_possible]
    bands = np.zeros(len(origin), int)
    if centres := tally.zoning.centres(zones):
        apart_m = distance_m(*(c[origin] for c in centres), *(c[goal] for c in centres))
        bands = np.rint(2 * np.log2(1 + apart_m / 100)).astype(int)
    return (zones[origin], zones[goal]), np.sqrt(level[origin] * level[goal]), bands


def _every_figure(places: tuple[Ints, ...], stamps: Ints, values: tuple[Column, ...]) -> Figures:
    shape = len(places[0]), len(stamps), len(values[0].codes) if values else 1
    place, period, value = np.indices(shape).reshape(3, -1)
    kept = tuple(column.take(value) for column in values)
    return Figures(
        tuple(keys[place] for keys in places), stamps[period], kept, np.zeros(len(place), np.int8)
    )


def _bound(budget: Budget, matrix: csr_array, as_people: bool) -> tuple[float, float]:
    """The length to cut each person's row to, and the factor that makes up for what is cut.

    A longer bound cuts less and needs more noise. It is raised while that gains more than it costs.
    """
    norms = np.sqrt(matrix.astype(float).power(2).sum(axis=1))
    size = np.searchsorted(_LENGTHS, norms[norms > 0] - 1e-9).clip(max=len(_LENGTHS) - 1)
    people, sigma = budget.add_noise(grouping(size, len(_LENGTHS)), 1, _BOUND_SHARE)
    if as_people:  # nobody counts twice in a figure, so longer rows cannot be
        people[1:][_LENGTHS[:-1] ** 2 >= matrix.shape[1]] = 0
    # Far from the commonest size, a bar is more likely noise than people. In a small file the
    # highest bar may be noise too, and a bound far too long would drown every count.
    run = np.cumsum(people < 1.5 * sigma)
    doubt = _DOUBT_OF_LONG_ROWS * sigma * np.arange(len(people))
    peak = (np.convolve(people, [1, 2, 1], "same") - doubt).argmax()
    people = np.where((run == run[peak]) & (people >= 1.5 * sigma), people, 0.0)
    people[peak] = max(people[peak], sigma)
    typical = np.maximum(_LENGTHS / 2**0.25, 1)
    mass = people * typical ** (2 if as_people else 1.3)
    gain = np.cumsum((mass / typical)[::-1])[::-1]
    cost = sigma * math.sqrt(_BOUND_SHARE / budget.share_left) * matrix.shape[1]
    length = _LENGTHS[
        max(np.flatnonzero(gain > cost).max(initial=0), np.flatnonzero(people)[0] - 1)
    ]
    return float(length), float(mass.sum() / (mass * np.minimum(length / typical, 1)).sum())
