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
_PROOF_WORK = 2e9
_SOLVING_WORK = 30
"""Solving costs about as much, for each edge, as scanning this many terms."""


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


def best_matching(scores: SparseScores, work: float | None = None) -> Pairs:
    """The one-to-one matching of the smaller side with the highest total score.

    It is solved on shortlists. The dual variables then show which rows might do better off their
    shortlist; those are scanned again, until none can or `work` terms have been spent on it.
    `row_scale` must be 1.
    """
    row_count, column_count = scores.shape
    if work is None:
        work = _PROOF_WORK
    handicap = np.zeros(column_count)
    if row_count < column_count:
        handicap = reserve_prices(scores.column_term, row_count)
    keep = _SHORTLIST
    first = scan(scores, np.arange(row_count), handicap, keep)
    graph = _graph(scores, np.arange(row_count), first)
    while True:
        chosen, row_duals, column_duals, shortfall = _solve(scores, graph)
        slack = _TOLERANCE * (1 + row_duals)
        doubtful = np.flatnonzero(first.ceiling > row_duals + slack)
        gains = (first.ceiling - row_duals)[doubtful]
        work -= scores.row_work[doubtful].sum() + _SOLVING_WORK * graph.nnz
        if len(doubtful) == 0 or work < 0:
            break
        keep = min(2 * keep, max(_MOST_NEW_EDGES // len(doubtful), _SHORTLIST), column_count)
        again = scan(scores, doubtful, column_duals, keep)
        offers = np.where(again.columns >= 0, again.shared - column_duals[again.columns], -np.inf)
        gains = offers.max(axis=1) - row_duals[doubtful]
        gains = gains[gains > slack[doubtful]]
        if len(gains) == 0:
            break
        graph = graph.maximum(_graph(scores, doubtful, again))
    shortfall += gains.sum()
    proved = shortfall <= _TOLERANCE * (row_count + column_count)
    return _pairs(scores, first, *chosen, 0.0 if proved else shortfall)


def _graph(scores: SparseScores, rows: Ints, found: Scan) -> csr_array:
    """The shortlists, with people numbered by lot: the solver settles ties by order."""
    listed = found.columns >= 0
    row_lots = np.repeat(scores.row_lots[rows].astype(np.int32), listed.sum(axis=1))
    column_lots = scores.column_lots.astype(np.int32)[found.columns[listed]]
    return csr_array((found.shared[listed], (row_lots, column_lots)), shape=scores.shape)


def _solve(
    scores: SparseScores, graph: csr_array
) -> tuple[tuple[Ints, Ints, Floats], Floats, Floats, float]:
    """The best matching in the graph, the duals of the rows and columns, and its shortfall."""
    step = 1 if scores.shape[0] <= scores.shape[1] else -1
    bidder_lots, lot_lots = (scores.row_lots, scores.column_lots)[::step]
    _, worth = (scores.row_term, scores.column_term)[::step]
    graph = graph if step == 1 else graph.T.tocsr()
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
