"""Scores each row person against everyone, keeping the best few and what eccentricity needs."""

import math
from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled, compiled_in_place, inlined
from linkcore.core.cluster import map_anywhere
from linkcore.linkage.engine.sparse_scores import SparseScores, term

_BLOCK_WORK = 30_000_000
_LEAST_BLOCKS = 8
_TIED_WITHIN = 1e-11
"""Scores closer than this, relatively, are tied, and the tie-break keys order them."""


@dataclass(frozen=True, eq=False)
class Scan:
    """One entry for each row scanned. `best`, `second` and `spread` leave out `row_term`."""

    columns: Ints
    """The candidates, in no order, padded with −1. All of them share a key with the row."""
    shared: Floats
    """The shared score of each candidate."""
    ceiling: Floats
    """An upper bound on shared score − row_scale·penalty for the columns that were not kept."""
    best_column: Ints
    best: Floats
    second: Floats
    spread: Floats
    """The standard deviation of the scores of all columns."""

    def eccentricity(self, rows: Ints, columns: Ints, scores: Floats) -> Floats:
        """By how many standard deviations each score beats the best other in its row."""
        rival = np.where(self.best_column[rows] == columns, self.second[rows], self.best[rows])
        margin, spread = scores - rival, self.spread[rows]
        decided = (spread > 0) & (np.abs(margin) > _TIED_WITHIN * np.abs(scores))
        return np.divide(margin, spread, out=np.zeros(len(rows)), where=decided)


def scan(scores: SparseScores, rows: Ints, penalty: Floats, keep: int) -> Scan:
    """Keep, for each row, the `keep` columns highest in shared score − row_scale·penalty."""
    work = np.cumsum(scores.row_work[rows])
    count = max(_LEAST_BLOCKS, int(work[-1] // _BLOCK_WORK))
    blocks = np.split(rows, np.searchsorted(work, np.linspace(0, work[-1], count + 1)[1:-1]))
    by_term = np.argsort(-scores.column_term)
    parts = map_anywhere(_scan_block, (scores, by_term, penalty, keep), blocks, "Scoring")
    return Scan(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _scan_block(task: tuple[SparseScores, Ints, Floats, int], rows: Ints) -> tuple[np.ndarray, ...]:
    scores, by_term, penalty, keep = task
    columns = np.full((len(rows), keep), -1, np.int32)
    shared = np.zeros((len(rows), keep))
    summary = np.zeros((len(rows), 6))
    width = len(penalty)
    centre = scores.column_term.mean()
    centred, scale = scores.column_term - centre, scores.row_scale[rows]
    _scan_rows(
        scores.form,
        rows.astype(np.int64),
        (scores.rows.indptr, scores.rows.indices, scores.rows.data),
        (scores.columns.indptr, scores.columns.indices, scores.columns.data),
        scores.table,
        (scale, scores.row_ties[rows]),
        (centred, by_term, penalty, scores.column_ties),
        (
            np.zeros(width),
            np.zeros(width, np.uint8),
            np.empty(width + 1, np.uint32),
            np.empty(keep),
        ),
        (columns, shared, summary),
    )
    ceiling, best_column, best, second, total, squares = summary.T
    mean_square = squares / width + scale**2 * np.mean(centred**2)
    variance = mean_square - (total / width) ** 2
    spread = np.sqrt(np.where(variance > 1e-13 * mean_square, variance, 0))
    best, second = best + scale * centre, second + scale * centre
    return columns, shared, ceiling, best_column.astype(np.int32), best, second, spread


@compiled_in_place
def _scan_rows(
    form: int,
    rows: Ints,
    row_values: tuple[Ints, Ints, Floats],
    index: tuple[Ints, Ints, Floats],
    table: Floats,
    about_rows: tuple[Floats, Ints],
    about_columns: tuple[Floats, Ints, Floats, Ints],
    scratch: tuple[Floats, Ints, Ints, Floats],
    out: tuple[Ints, Floats, Floats],
) -> None:
    row_starts, keys, x = row_values
    key_starts, members, y = index
    scales, row_ties = about_rows
    column_term, by_term, penalty, column_ties = about_columns
    kept, kept_scores, summary = out
    keep = kept.shape[1]
    shared, met, touched, ranks = scratch
    for i in range(len(rows)):
        # Prefetch each key's list. The sum only stops the compiler from dropping these loads.
        for key in keys[row_starts[rows[i]] : row_starts[rows[i] + 1]]:
            first = min(key_starts[key], len(y) - 1)
            summary[i, 0] += members[first] + y[first]
        count = 0
        for entry in range(row_starts[rows[i]], row_starts[rows[i] + 1]):
            own = x[entry]
            for j in range(
                np.uint64(key_starts[keys[entry]]), np.uint64(key_starts[keys[entry] + 1])
            ):
                column = np.uint32(members[j])
                shared[column] += term(form, own, y[j], table)
                touched[count] = column
                count += 1 - met[column]
                met[column] = 1

        # Start from the two best columns that share no key with this row.
        best_column, best, second = -1, -math.inf, -math.inf
        for unshared in by_term:
            if not met[unshared]:
                if best_column >= 0:
                    second = scales[i] * column_term[unshared]
                    break
                best_column, best = unshared, scales[i] * column_term[unshared]

        for slot in range(keep):
            ranks[slot] = -math.inf
        total = squares = 0.0
        for column in touched[:count]:
            own = shared[column]
            prior = scales[i] * column_term[column]
            total += own
            squares += own * (own + 2 * prior)
            if own + prior > second:
                second = min(best, own + prior)
                if own + prior > best:
                    best_column, best = column, own + prior
            rank = own - scales[i] * penalty[column]
            tie_margin = _TIED_WITHIN * (1 + abs(rank))
            if rank + tie_margin > ranks[0]:
                rank += tie_margin * _pair_key(row_ties[i], column_ties[column])
                if rank > ranks[0]:
                    _replace_least(ranks, kept[i], rank, column)

        for slot in range(keep):
            if kept[i, slot] >= 0:
                kept_scores[i, slot] = shared[kept[i, slot]]
        for column in touched[:count]:
            shared[column], met[column] = 0.0, 0
        summary[i, 0] = ranks[0] if count > keep else -math.inf
        summary[i, 1], summary[i, 2], summary[i, 3] = best_column, best, second
        summary[i, 4], summary[i, 5] = total, squares


@compiled
def _pair_key(row_tie: int, column_tie: int) -> float:
    """A number in [0, 1) that is fixed for the pair and looks random."""
    mixed = np.uint64(row_tie * 4_294_967_311 + column_tie + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    return float(mixed >> np.uint64(11)) / 2.0**53


@inlined
def _replace_least(ranks: Floats, columns: Ints, rank: float, column: int) -> None:
    """Put a column into a min-heap in place of its root."""
    slot = 0
    while 2 * slot + 1 < len(ranks):
        child = 2 * slot + 1
        if child + 1 < len(ranks) and ranks[child + 1] < ranks[child]:
            child += 1
        if ranks[child] >= rank:
            break
        ranks[slot], columns[slot] = ranks[child], columns[child]
        slot = child
    ranks[slot], columns[slot] = rank, column
