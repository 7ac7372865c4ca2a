"""Each person as the combined attack sees them: the spots they use, and when they were there."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import EARTH_RADIUS_M, unit_vectors
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import expand_runs, opens_run, starts_of
from linkcore.records.binning import assign_places, count_matrix, number_values
from linkcore.records.table import DAY_US, MINUTE_US, Records
from linkcore.records.tie_breaks import tie_break_keys

SCALES_M = np.array([40, 150, 500, 1500, 5000, 20_000, 100_000], np.float32)
"""The distances at which two positions are compared."""
_SPOT_SIZES_M = (20.0, 60.0, 180.0)
_MOST_SPOTS = 320
_MOST_EVENTS = 3000
_EVENT_US = 10 * MINUTE_US
_ID_SPACING_M = 4e6
_GRID_SHIFTS = (0.13, 0.47, 0.81)


class Traces(NamedTuple):
    """One file. A *haunt* is a spot of one person's, and an *event* is a stay at a haunt."""

    haunt_starts: Ints
    """Person i's haunts run from `haunt_starts[i]` up to `haunt_starts[i + 1]`."""
    spot: Ints
    position: Floats
    """x, y and z of each haunt, in metres, as three rows."""
    share: Floats
    """The haunt's share of its person's visits, counting one visit a day."""
    crowd: Floats
    """For each haunt and scale, the share of the other file's visits that are near it."""
    first_day: Floats
    last_day: Floats
    event_starts: Ints
    haunt: Ints
    hour: Floats
    """The time of each event, in hours since 1970."""
    weight: Floats
    """Events of a busy day count for less each."""


@dataclass(frozen=True, eq=False)
class TracePair:
    sides: tuple[Traces, Traces]
    spot_position: Floats
    """x, y and z of each spot, as three columns."""
    by_place: bool
    tie_keys: tuple[Ints, Ints]
    same_period: float
    """How much of their time the files have in common, from 0 to 1."""

    @property
    def people(self) -> tuple[int, int]:
        return len(self.tie_keys[0]), len(self.tie_keys[1])


def trace_pair(first: Records, second: Records, seed: int) -> TracePair:
    files = first, second
    by_place = first.by_place or second.by_place
    spots, position = _named_spots(files) if by_place else _located_spots(files)
    sides = map_blocks(lambda i: _traces(files[i], spots[i], position), (0, 1), "Tracing")
    visits = [np.bincount(side.spot, side.share, len(position)) for side in sides]
    crowds = np.zeros((2, len(position), len(SCALES_M)), np.float32)
    for k, scale in enumerate(SCALES_M):
        for shift in _GRID_SHIFTS:
            cell = grid_cells(position, 1.5 * float(scale), shift)
            totals = [np.bincount(cell, side)[cell] for side in visits]
            for side, file in enumerate(files):
                # One's own file tells a little about the other, and the floor is never zero.
                other = files[1 - side].people
                near = (totals[1 - side] + 0.1 * totals[side] * other / file.people) / (1.1 * other)
                crowds[side, :, k] += near / len(_GRID_SHIFTS)
    a, b = (side._replace(crowd=crowds[i][side.spot]) for i, side in enumerate(sides))
    tie_keys = tie_break_keys(first, seed, 0), tie_break_keys(second, seed, 1)
    return TracePair((a, b), position, by_place, tie_keys, _same_period(a, b))


def _same_period(first: Traces, second: Traces) -> float:
    """The overlap of the files' histograms of time."""
    hours = [side.hour[:: 1 + len(side.hour) // 100_000] for side in (first, second)]
    edges = np.quantile(np.concatenate(hours), np.linspace(0, 1, 21)[1:-1])
    shares = [np.bincount(np.searchsorted(edges, side), minlength=20) / len(side) for side in hours]
    return float(np.minimum(*shares).sum())


def grid_cells(position: Floats, size_m: float, shift: float) -> Ints:
    """Number the cubes of a grid through the globe that the positions fall in."""
    x, y, z = np.floor(position / size_m + shift).astype(np.int64).T
    return number_values([(x * 2_097_169 + y) * 2_097_169 + z])[1][0]


def _named_spots(files: tuple[Records, Records]) -> tuple[tuple[Ints, ...], Floats]:
    """Place ids are set far apart on a lattice, so that each is near to itself alone."""
    places = assign_places(*files)
    lattice = np.stack(np.unravel_index(np.arange(places.count), (1024,) * 3), axis=1)
    return places.of_records, lattice * _ID_SPACING_M


def _located_spots(files: tuple[Records, Records]) -> tuple[tuple[Ints, ...], Floats]:
    """The smallest cells, or towers, that leave most people a manageable number of spots."""
    for size_m in _SPOT_SIZES_M:
        places = assign_places(*files, cell_m=size_m)
        spots = [
            np.diff(count_matrix(file, codes, places.count).indptr)
            for file, codes in zip(files, places.of_records, strict=True)
        ]
        if max(np.quantile(counts, 0.75) for counts in spots) <= _MOST_SPOTS:
            break
    lat, lon = np.asarray(places.lat), np.asarray(places.lon)
    return places.of_records, unit_vectors(lat, lon) * EARTH_RADIUS_M


def _traces(records: Records, spot: Ints, position: Floats) -> Traces:
    person, time_us = records.person, records.time_us
    news = np.ones(len(records), bool)
    news[1:] = (np.diff(person) != 0) | (np.diff(spot) != 0) | (np.diff(time_us // _EVENT_US) != 0)
    person, spot, time_us = person[news], spot[news], time_us[news]
    day = time_us // DAY_US

    order = np.argsort(person * np.int64(len(position)) + spot, kind="stable")
    opens = opens_run(person[order], spot[order])
    heads = order[opens]
    haunt = np.empty(len(order), np.int32)
    haunt[order] = np.cumsum(opens) - 1
    days = np.bincount(haunt[order][opens | opens_run(day[order])])
    tails = order[np.append(opens[1:], True)]

    kept = _top_of_each(person[heads], days + _scramble(spot[heads]), _MOST_SPOTS)
    heads, tails, days = heads[kept], tails[kept], days[kept]
    events = np.flatnonzero(kept[haunt])
    # Both files prefer the same days, so thinning keeps their coincidences.
    events = events[_top_of_each(person[events], _scramble(day[events]), _MOST_EVENTS)]
    outing = np.cumsum(opens_run(person[events], day[events])) - 1
    everyone = np.arange(records.people + 1)
    return Traces(
        haunt_starts=np.searchsorted(person[heads], everyone),
        spot=spot[heads],
        position=np.ascontiguousarray(position[spot[heads]].T, np.float32),
        share=(days / np.bincount(person[heads], days)[person[heads]]).astype(np.float32),
        crowd=np.zeros((0, 0), np.float32),
        first_day=day[heads].astype(np.float32),
        last_day=day[tails].astype(np.float32),
        event_starts=np.searchsorted(person[events], everyone),
        haunt=(np.cumsum(kept, dtype=np.int32) - 1)[haunt[events]],
        hour=time_us[events] / (DAY_US / 24),
        weight=(np.bincount(outing) ** -0.5).astype(np.float32)[outing],
    )


def _scramble(values: Ints) -> Floats:
    return values * 0.6180339887498949 % 1


def _top_of_each(person: Ints, merit: Floats, most: int) -> np.ndarray:
    """Whether each row is among the `most` best of its person's. `person` must be sorted."""
    kept = np.ones(len(person), bool)
    over = np.flatnonzero(np.bincount(person)[person] > most)
    order = over[np.lexsort((-merit[over], person[over]))]
    kept[order] = np.arange(len(order)) - np.searchsorted(person[order], person[order]) < most
    return kept


def by_person(starts: Ints, keys: Ints, values: Floats, key_count: int) -> csr_array:
    """The sum of the values at each key (columns) for each person (rows)."""
    parts = values.astype(float), keys.astype(np.int32), starts.astype(np.int32)
    matrix = csr_array(parts, shape=(len(starts) - 1, key_count))
    matrix.sum_duplicates()
    return matrix


def keep_people(traces: TracePair, people_a: Ints, people_b: Ints) -> TracePair:
    """These people alone, given in order, as rare or as common as they are among everyone."""
    first, second = (
        _of_people(side, people)
        for side, people in zip(traces.sides, (people_a, people_b), strict=True)
    )
    tie_keys = traces.tie_keys[0][people_a], traces.tie_keys[1][people_b]
    return replace(traces, sides=(first, second), tie_keys=tie_keys)


def _of_people(side: Traces, people: Ints) -> Traces:
    haunt_counts, event_counts = (
        np.diff(side.haunt_starts)[people],
        np.diff(side.event_starts)[people],
    )
    _, haunts = expand_runs(side.haunt_starts[people], haunt_counts)
    _, events = expand_runs(side.event_starts[people], event_counts)
    return Traces(
        haunt_starts=starts_of(haunt_counts),
        spot=side.spot[haunts],
        position=np.ascontiguousarray(side.position[:, haunts]),
        share=side.share[haunts],
        crowd=side.crowd[haunts],
        first_day=side.first_day[haunts],
        last_day=side.last_day[haunts],
        event_starts=starts_of(event_counts),
        haunt=np.searchsorted(haunts, side.haunt[events]).astype(np.int32),
        hour=side.hour[events],
        weight=side.weight[events],
    )
