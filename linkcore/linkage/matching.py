"""From scores to pairs: everyone at once, or each row's best."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkcore.arrays import Floats, Ints
from linkcore.linkage.assignment import assign, reserve_prices
from linkcore.linkage.scan import Scan, scan
from linkcore.linkage.sparse_scores import SparseScores

_SHORTLIST = 16
_MOST_NEW_EDGES = 4_000_000
_TOLERANCE = 1e-8
EXACT_WORK = 3e9
"""Terms that may be spent, after the first scan, on proving a matching the best."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs that share at least one key. Without shared evidence there is never a link."""

    rows: Ints
    columns: Ints
    score: Floats
    eccentricity: Floats
    lots: Ints
    """Orders pairs that are otherwise tied."""
    shortfall: float = 0.0
    """The best matching of all scores at most this much more; 0 when this one is proved best."""


def best_of_each_row(scores: SparseScores) -> Pairs:
    """Each row's highest-scoring column. Several rows may choose the same one."""
    found = scan(scores, np.arange(scores.shape[0]), -scores.column_term, 1)
    rows = np.flatnonzero(found.columns[:, 0] >= 0)
    return _pairs(scores, found, rows, found.columns[rows, 0], found.shared[rows, 0])


def best_matching(scores: SparseScores, work: float = EXACT_WORK) -> Pairs:
    """The one-to-one matching of the smaller side with the highest total score.

    It is solved on shortlists. The dual variables then show which rows might do better off their
    shortlist; those are scanned again, until none can or `work` is spent. `row_scale` must be 1.
    """
    row_count, column_count = scores.shape
    handicap = np.zeros(column_count)
    if row_count < column_count:
        handicap = reserve_prices(scores.column_term, row_count)
    keep = _SHORTLIST
    first = scan(scores, np.arange(row_count), handicap, keep)
    edges = _edges(np.arange(row_count), first)
    while True:
        chosen, row_duals, column_duals, shortfall = _solve(scores, *edges)
        slack = _TOLERANCE * (1 + row_duals)
        doubtful = np.flatnonzero(first.ceiling > row_duals + slack)
        cost = scores.row_work[doubtful].sum() + 20 * len(edges[0])
        if len(doubtful) == 0 or cost > work:
            shortfall += (first.ceiling - row_duals)[doubtful].sum()
            break
        work -= cost
        keep = max(min(2 * keep, _MOST_NEW_EDGES // len(doubtful), column_count), 4)
        again = scan(scores, doubtful, column_duals, keep)
        offers = np.where(again.columns >= 0, again.shared - column_duals[again.columns], -np.inf)
        gains = offers.max(axis=1) - row_duals[doubtful]
        improvable = gains > slack[doubtful]
        if not improvable.any() or cost > work:
            shortfall += gains[improvable].sum()
            break
        edges = _merge(edges, _edges(doubtful, again), column_count)
    return _pairs(
        scores, first, *chosen, shortfall if shortfall > _TOLERANCE * sum(scores.shape) else 0.0
    )


_Edges = tuple[Ints, Ints, Floats]


def _edges(rows: Ints, found: Scan) -> _Edges:
    listed = found.columns >= 0
    return np.repeat(rows, listed.sum(axis=1)), found.columns[listed], found.shared[listed]


def _merge(old: _Edges, new: _Edges, column_count: int) -> _Edges:
    rows, columns, shared = (np.concatenate(both) for both in zip(old, new, strict=True))
    once = np.unique(rows * column_count + columns, return_index=True)[1]
    return rows[once], columns[once], shared[once]


def _solve(
    scores: SparseScores, rows: Ints, columns: Ints, shared: Floats
) -> tuple[_Edges, Floats, Floats, float]:
    """The best matching on these edges, the duals of the rows and columns, and its shortfall.

    The solver sees people numbered by lot, so the ties that it settles by order are random.
    """
    sides = [
        (scores.row_lots, rows, scores.row_term),
        (scores.column_lots, columns, scores.column_term),
    ]
    step = 1 if scores.shape[0] <= scores.shape[1] else -1
    (bidder_lots, bidders, _), (lot_lots, lots, worth) = sides[::step]
    graph = csr_array(
        (shared, (bidder_lots[bidders], lot_lots[lots])), shape=(len(bidder_lots), len(lot_lots))
    )
    lot_people = np.argsort(lot_lots)
    result = assign(graph, worth[lot_people])
    edge = result.edge[bidder_lots]
    winners = np.flatnonzero(edge >= 0)
    rows, columns = (winners, lot_people[graph.indices[edge[winners]]])[::step]
    row_duals, column_duals = (result.profit[bidder_lots], result.price[lot_lots])[::step]
    return (rows, columns, graph.data[edge[winners]]), row_duals, column_duals, result.shortfall


def _pairs(
    scores: SparseScores,
    found: Scan,
    rows: Ints,
    columns: Ints,
    shared: Floats,
    shortfall: float = 0.0,
) -> Pairs:
    within_row = shared + scores.row_scale[rows] * scores.column_term[columns]
    return Pairs(
        rows,
        columns,
        scores.complete(rows, columns, shared),
        found.eccentricity(rows, columns, within_row),
        scores.row_lots[rows],
        float(shortfall),
    )
