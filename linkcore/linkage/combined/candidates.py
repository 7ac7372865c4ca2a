"""Finds the pairs worth weighing, from indexes of places and of places at times."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from linkcore.core.arrays import Ints
from linkcore.core.parallel import map_blocks
from linkcore.linkage.combined.traces import TracePair, by_person, grid_cells
from linkcore.linkage.engine.scan import scan
from linkcore.linkage.engine.sparse_scores import PRODUCT, SparseScores
from linkcore.records.binning import number_pairs, number_values

Cell = tuple[float, float | None]
"""A size in metres, and in hours unless time is ignored."""
Vectors = tuple[csr_array, csr_array]

_HABITS: Sequence[Cell] = [(size_m, None) for size_m in (120, 500, 2500, 12_000, 60_000)]
_MEETINGS: Sequence[Cell] = [(300, 1), (1500, 6), (8000, 48), (40_000, 480)]
_PAIR_BUDGET = 800_000
_WORK_BUDGET = 2e8
_WORK_PER_PERSON = 2500


def candidate_keys(traces: TracePair, most: int) -> list[Ints]:
    """Each person's likest few in the other file, by habits and meetings, as a·|B| + b."""
    tie_keys = traces.tie_keys
    keep = int(np.clip(_PAIR_BUDGET / sum(traces.people), 6, most))
    width = traces.people[1]
    keys: list[Ints] = []
    for cells, length in (
        (_HABITS[: 1 if traces.by_place else None], keep),
        (_MEETINGS, keep // 2),
    ):
        a, b = vectors(traces, cells)
        rows, columns = likest(a, b, tie_keys, length)
        keys.append(rows * width + columns)
        columns, rows = likest(b, a, tie_keys[::-1], length)
        keys.append(rows * width + columns)
    return keys


def likest(
    rows: csr_array, columns: csr_array, tie_keys: tuple[Ints, ...], keep: int
) -> tuple[Ints, Ints]:
    """For each row, the `keep` columns with the greatest dot product."""
    scores = SparseScores.plain(PRODUCT, rows, columns, tie_keys)
    found = scan(scores, np.arange(rows.shape[0]), scores.column_term, keep).columns
    row, slot = np.nonzero(found >= 0)
    return row, found[row, slot].astype(np.int64)


def vectors(traces: TracePair, cells: Sequence[Cell]) -> Vectors:
    """A unit vector over cells for each person, stressing rare cells.

    The most crowded cells are then left out, as far as is needed to bound the work.
    """
    blocks = map_blocks(lambda cell: _occupancy(traces, *cell), cells, "Finding candidates")
    a, b = (hstack(side, format="csr") for side in zip(*blocks, strict=True))
    in_a, in_b = (np.bincount(side.indices, minlength=a.shape[1]) for side in (a, b))
    people = sum(traces.people)
    rarity = np.sqrt(np.log1p(people / np.maximum(in_a + in_b, 1)))
    work = in_a * in_b
    ranked = np.sort(work[work > 0])
    affordable = np.searchsorted(np.cumsum(ranked), max(_WORK_BUDGET, _WORK_PER_PERSON * people))
    used = (work > 0) & (work <= ranked[: max(affordable, 1)].max(initial=0))
    for side in (a, b):
        side.data *= rarity[side.indices]
        lengths = np.sqrt(np.add.reduceat(side.data**2, side.indptr[:-1]))
        side.data *= used[side.indices] / np.repeat(lengths, np.diff(side.indptr))
        side.eliminate_zeros()
    return a, b


def _occupancy(traces: TracePair, size_m: float, hours: float | None) -> list[csr_array]:
    cell = grid_cells(traces.spot_position, size_m, 0.3 if hours is None else 0.7)
    if hours is None:
        return [
            by_person(side.haunt_starts, cell[side.spot], side.share, cell.max() + 1).sqrt()
            for side in traces.sides
        ]
    _, slots = number_values([np.floor(side.hour / hours) for side in traces.sides])
    places = [cell[side.spot][side.haunt] for side in traces.sides]
    codes, place, _ = number_pairs(places, slots)
    return [
        by_person(side.event_starts, code, side.weight, len(place)).sign()
        for side, code in zip(traces.sides, codes, strict=True)
    ]
