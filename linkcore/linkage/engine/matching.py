"""Chooses pairs from their scores: the best one-to-one matching, or each row's best column."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.engine.assignment import Assignment, assign
from linkcore.linkage.engine.scan import Scan, scan
from linkcore.linkage.engine.sparse_scores import SparseScores

_CANDIDATES = 8
_NEW_EDGES = 400_000
"""Roughly the most candidates that one round adds."""
_TOLERANCE = 1e-8
_PROOF_WORK = 4e9
"""The terms that may be spent on scanning rows again, to prove the matching the best."""
_PROVED_UP_TO = 50_000
"""Above this many people, the rounds after the first take long and change almost no link."""
_LEAST_EFFORT, _EFFORT_PER_PERSON = 1e8, 30_000
"""The edges that the solver may read. It needs more only if many people look alike, and then the
best matching is no more accurate than a good one."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs that share at least one key. Without shared evidence there is never a link."""

    rows: Ints
    columns: Ints
    score: Floats
    eccentricity: Floats
    tie_keys: Ints
    """Orders pairs that are otherwise tied."""
    shortfall: float = 0.0
    """The best possible matching scores at most this much more; 0 when this one is proved best."""


def best_of_each_row(scores: SparseScores) -> Pairs:
    """Each row's highest-scoring column. Several rows may choose the same one."""
    found = scan(scores, np.arange(scores.shape[0]), -scores.column_term, 1)
    rows = np.flatnonzero(found.columns[:, 0] >= 0)
    return _pairs(scores, found, rows, found.columns[rows, 0], found.shared[rows, 0])


def best_matching(scores: SparseScores, rounds: float | None = None) -> Pairs:
    """The one-to-one matching of the smaller side with the highest total score.

    It is solved on a few candidates a row. The dual variables then show which rows might do better
    with others; those are scanned again, for at most `rounds` rounds (by default, as many as are
    affordable) or until none can. Unless `rounds` is infinite, the solver's effort is limited too.
    `row_scale` must be 1.
    """
    effort = max(_LEAST_EFFORT, _EFFORT_PER_PERSON * min(scores.shape))
    effort = math.inf if rounds == math.inf else effort
    if rounds is None:
        affordable = _PROOF_WORK // max(scores.row_work.sum(), 1)
        rounds = max(affordable, 1) if min(scores.shape) <= _PROVED_UP_TO else 1
    everyone, penalty = np.arange(scores.shape[0]), -scores.column_term
    keep = _candidate_count(_CANDIDATES, len(everyone))
    first = scan(scores, everyone, penalty, keep)
    graph = _graph(scores, everyone, first)
    tolerance = _TOLERANCE * sum(scores.shape)
    bound = math.inf
    while True:
        chosen, row_duals, column_duals, result = _solve(scores, graph, effort)
        effort -= result.effort
        gains = first.ceiling + (penalty - column_duals).max() - row_duals
        doubtful = np.flatnonzero(gains > 0)
        bound = min(bound, result.bound + gains[doubtful].sum())
        if rounds < 1 or effort < 0 or bound <= result.bound + tolerance:
            break
        keep = _candidate_count(keep, len(doubtful))
        again = scan(scores, doubtful, column_duals, keep)
        offers = np.where(again.columns >= 0, again.shared - column_duals[again.columns], 0)
        bound = min(
            bound, result.bound + np.maximum(offers.max(axis=1) - row_duals[doubtful], 0).sum()
        )
        if bound <= result.bound + tolerance:
            break
        graph = graph.maximum(_graph(scores, doubtful, again))
        rounds -= 1
    shortfall = bound - result.value
    return _pairs(scores, first, *chosen, shortfall if shortfall > 2 * tolerance else 0.0)


def _candidate_count(last: int, rows: int) -> int:
    """Twice as many candidates a row as last time, within the budget of new edges."""
    return max(_CANDIDATES, min(2 * last, _NEW_EDGES // rows))


def _graph(scores: SparseScores, rows: Ints, found: Scan) -> csr_array:
    """The candidates, with people numbered by tie-break key: the solver settles ties by order."""
    listed = found.columns >= 0
    row_ties = np.repeat(scores.row_ties[rows].astype(np.int32), listed.sum(axis=1))
    column_ties = scores.column_ties.astype(np.int32)[found.columns[listed]]
    return csr_array((found.shared[listed], (row_ties, column_ties)), shape=scores.shape)


def _solve(
    scores: SparseScores, graph: csr_array, most_effort: float
) -> tuple[tuple[Ints, Ints, Floats], Floats, Floats, Assignment]:
    """The best matching in the graph, the duals of the rows and columns, and the solver's
    result."""
    step = 1 if scores.shape[0] <= scores.shape[1] else -1
    bidder_keys, item_keys = (scores.row_ties, scores.column_ties)[::step]
    _, worth = (scores.row_term, scores.column_term)[::step]
    graph = graph if step == 1 else graph.T.tocsr()
    item_people = np.argsort(item_keys)
    result = assign(graph, worth[item_people], most_effort)
    edge = result.edge[bidder_keys]
    winners = np.flatnonzero(edge >= 0)
    rows, columns = (winners, item_people[graph.indices[edge[winners]]])[::step]
    row_duals, column_duals = (result.profit[bidder_keys], result.price[item_keys])[::step]
    return (rows, columns, graph.data[edge[winners]]), row_duals, column_duals, result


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
        scores.row_ties[rows],
        float(shortfall),
    )
