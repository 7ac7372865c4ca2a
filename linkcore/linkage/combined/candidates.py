"""Blocking for the combined attack: indexes of places, of places at times, and of routes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array, hstack

from linkcore.core.arrays import Flags, Ints, entries_per_column
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import expand_runs, opens_run
from linkcore.linkage.combined.traces import Events, TracePair, by_person, cells_at_times, owners
from linkcore.linkage.engine.blocking import best_columns
from linkcore.records.binning import number_pairs, number_values

Cell = tuple[float, float | None]
"""A size in metres, and in hours unless time is ignored."""
Vectors = tuple[csr_array, csr_array]

MOST_CANDIDATES = 60
_HABITS: Sequence[Cell] = [(size_m, None) for size_m in (120, 500, 2500, 12_000, 60_000)]
_MEETINGS: Sequence[Cell] = [(300, 1), (1500, 6), (8000, 48), (40_000, 480)]
_ROUTES: Sequence[Cell] = [(400, 1 / 20), (1200, 1 / 8), (3500, 1 / 3)]
_LONGEST_LEG_H, _LEAST_MOVING = 0.75, 0.45
"""A leg joins two events at most this far apart in time. Routes are indexed only if at least this
share of one file's events start a leg."""
_PAIR_BUDGET = 500_000
"""Divided by the number of people, it gives the length of each list of candidates."""
_LEAST_WORK, _WORK_PER_PERSON = 1e8, 2500
"""The budget of one index, in products of two entries."""


def find_candidates(traces: TracePair, most: int = MOST_CANDIDATES) -> tuple[Ints, Ints, Ints]:
    """The candidate pairs: the person in each file, and the best rank that any index gives them."""
    keep = int(np.clip(_PAIR_BUDGET / sum(traces.people), 6, most))
    width, keys = np.int64(traces.people[1]), []
    for (first, second), length in _indexes(traces, keep):
        a, b, rank = most_similar(first, second, traces.tie_keys, length)
        keys.append((a * width + b) * keep + rank)
        b, a, rank = most_similar(second, first, traces.tie_keys[::-1], length)
        keys.append((a * width + b) * keep + rank)
    pair, rank = np.divmod(np.sort(np.concatenate(keys)), keep)
    best = opens_run(pair)
    return *np.divmod(pair[best], width), rank[best]


def _indexes(traces: TracePair, keep: int) -> Iterator[tuple[Vectors, int]]:
    """The vectors of each index, and how many candidates to take from it for each person."""
    yield vectors(traces, _HABITS[: 1 if traces.by_place else None]), keep
    yield vectors(traces, _MEETINGS), keep // 2
    moving = max(_opens_leg(side.events).mean() for side in traces.sides)
    if moving >= _LEAST_MOVING and not traces.by_place:
        yield vectors(traces, _ROUTES, _route_cells), keep // 2


def most_similar(
    rows: csr_array, columns: csr_array, tie_keys: tuple[Ints, ...], keep: int
) -> tuple[Ints, Ints, Ints]:
    """For each row, the `keep` columns with the greatest dot product: row, column and rank."""
    budget = max(_LEAST_WORK, _WORK_PER_PERSON * (rows.shape[0] + columns.shape[0]))
    found = best_columns(rows, columns, tie_keys, keep, budget)
    order = np.lexsort((tie_keys[1][found.columns], -found.shared), axis=1)
    ranked = np.take_along_axis(found.columns, order, axis=1)
    row, rank = np.nonzero(ranked >= 0)
    return row, ranked[row, rank].astype(np.int64), rank


def _record_cells(traces: TracePair, cell: Cell) -> list[csr_array]:
    """The cells of each person's records."""
    size_m, hours = cell
    places, events = [side.places for side in traces.sides], traces.events
    if hours is None:
        code = traces.spots.cells(size_m, 0.3)
        return [by_person(p.starts, code[p.spot], p.share, code.max() + 1).sqrt() for p in places]
    codes, count = cells_at_times(events, traces.spots, size_m, hours)
    return [
        by_person(side.starts, code, side.weight, count).sign()
        for side, code in zip(events, codes, strict=True)
    ]


def _route_cells(traces: TracePair, cell: Cell) -> list[csr_array]:
    """The cells of each person's records, and of the straight lines from each to the next."""
    (size_m, hours), degrees = cell, traces.spots.degrees
    assert hours is not None and degrees is not None
    starts, keys, slots = [], [], []
    for _, events in traces.sides:
        slot = np.floor(events.hour / hours)
        crossed = np.diff(slot, append=0) * _opens_leg(events)
        event, step = expand_runs(np.zeros(len(slot), int), np.maximum(crossed, 1).astype(int))
        following = event + (step > 0)
        begin, end = events.hour[event], events.hour[following]
        along = (step > 0) * ((slot[event] + step + 0.5) * hours - begin) / (end - begin + 1e-9)
        lat, lon = (axis[events.spot[event]] for axis in degrees)
        north, east = (axis[events.spot[following]] for axis in degrees)
        lon += along * ((east - lon + 180) % 360 - 180)
        keys.append(traces.spots.grid(size_m).keys(lat + along * (north - lat), lon % 360))
        slots.append(slot[event] + step)
        starts.append(np.searchsorted(event, events.starts))
    codes, cells, _ = number_pairs(number_values(keys)[1], number_values(slots)[1])
    return [
        by_person(start, code, np.ones(len(code)), len(cells)).sign()
        for start, code in zip(starts, codes, strict=True)
    ]


def _opens_leg(events: Events) -> Flags:
    """Whether the person's next event is soon enough to interpolate the route to it."""
    gap = np.diff(events.hour)
    return np.append(
        (gap > 0) & (gap <= _LONGEST_LEG_H) & ~np.diff(owners(events.starts)).astype(bool), False
    )


def vectors(
    traces: TracePair,
    cells: Sequence[Cell],
    occupancy: Callable[[TracePair, Cell], list[csr_array]] = _record_cells,
) -> Vectors:
    """For each file, a TF-IDF vector of length 1 over cells for each person.

    Cells that only one file has count towards the length, and are then dropped.
    """
    blocks = map_blocks(partial(occupancy, traces), cells, "Finding candidates")
    a, b = (hstack(side, format="csr") for side in zip(*blocks, strict=True))
    in_a, in_b = entries_per_column(a), entries_per_column(b)
    rarity = np.sqrt(np.log1p(sum(traces.people) / np.maximum(in_a + in_b, 1)))
    shared = (in_a > 0) & (in_b > 0)
    for side in (a, b):
        side.data *= rarity[side.indices]
        lengths = np.sqrt(np.add.reduceat(side.data**2, side.indptr[:-1]))
        side.data *= shared[side.indices] / np.repeat(lengths, np.diff(side.indptr))
        side.eliminate_zeros()
    return a, b
