"""Weighs what short traces share with longer profiles, within a budget that grows with the file."""

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.linkage.engine.scan import Scan, scan
from linkcore.linkage.engine.sparse_scores import PRODUCT, SparseScores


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


def best_profiles(
    seen: csr_array,
    weights: csr_array,
    keep: int,
    budget: float,
    rng: np.random.Generator,
) -> Scan:
    """For each row of `seen`, the `keep` rows of `weights` that explain it best; ties by lot."""
    here, there = (np.bincount(side.indices, minlength=side.shape[1]) for side in (seen, weights))
    used = seen.copy()
    used.data *= affordable(here * there, budget)[used.indices]
    used.eliminate_zeros()
    lots = tuple(rng.permutation(side.shape[0]) for side in (seen, weights))
    scores = SparseScores.plain(PRODUCT, used, weights, lots)
    return scan(scores, np.arange(seen.shape[0]), scores.column_term, keep)
