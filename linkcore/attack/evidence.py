"""Weighs what short traces share with longer profiles, within a budget that grows with the file."""

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.linkage.engine.scan import Scan, scan
from linkcore.linkage.engine.sparse_scores import PRODUCT, SparseScores
from linkcore.records.binning import count_matrix, number_values
from linkcore.records.table import Records

HABIT_ODDS = 2.0
_PRIOR_RECORDS = 3
_PAIRS_ANYWAY = 100_000_000
_PAIRS_PER_ENTRY = 50


def usual_budget(seen: csr_array) -> int:
    return _PAIRS_ANYWAY + _PAIRS_PER_ENTRY * seen.nnz


def affordable(pairs: Floats | Ints, budget: float) -> Flags:
    """Which places to use, given the pairs that each would add. The most crowded say least and
    cost most, so they go first."""
    ordered = np.sort(pairs)
    return pairs <= ordered[np.cumsum(ordered) <= budget].max(initial=0)


def log_likelihoods(counts: csr_array, crowd: Floats, odds: float, prior: float) -> csr_array:
    """What a visit says for each profile, by how much more of it is there than of the crowd.

    `prior` visits elsewhere are added to every profile, so that a thin one claims little.
    """
    weights = counts.astype(float)
    share = weights.data / np.repeat(weights.sum(axis=1) + prior, np.diff(weights.indptr))
    weights.data = np.log1p(odds * share / crowd[weights.indices])
    return weights


def stretches(pieces: Records, own: Records, length_us: int) -> tuple[Ints, ...]:
    """Each record's stretch of time, numbered alike in both. A length of 0 makes all time one."""
    times = (file.time_us for file in (pieces, own))
    return number_values([us // length_us if length_us else us * 0 for us in times])[1]


def habit_evidence(
    pieces: Records, own: Records, keys: tuple[Ints, ...], odds: float
) -> tuple[csr_array, csr_array]:
    """How much each pseudonym was at each key, and what that says for each person."""
    count = int(max(key.max() for key in keys)) + 1
    seen = count_matrix(pieces, keys[0], count).astype(float).sqrt()
    crowd = np.bincount(np.concatenate(keys)) / (len(pieces) + len(own))
    return seen, log_likelihoods(count_matrix(own, keys[1], count), crowd, odds, _PRIOR_RECORDS)


def best_profiles(
    seen: csr_array,
    weights: csr_array,
    keep: int,
    budget: float,
    rng: np.random.Generator,
    handicap: Floats | None = None,
) -> Scan:
    """For each row of `seen`, the `keep` rows of `weights` that explain it best; ties by lot."""
    here, there = (np.bincount(side.indices, minlength=side.shape[1]) for side in (seen, weights))
    used = seen.copy()
    used.data *= affordable(here * there, budget)[used.indices]
    used.eliminate_zeros()
    lots = tuple(rng.permutation(side.shape[0]) for side in (seen, weights))
    scores = SparseScores.plain(PRODUCT, used, weights, lots)
    handicap = scores.column_term if handicap is None else handicap
    return scan(scores, np.arange(seen.shape[0]), handicap, keep)
