"""Blocking: each row's few most similar columns, for an amount of work that is fixed in advance."""

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Flags, Floats, Ints, entries_per_column
from linkcore.linkage.engine.scan import Scan, scan
from linkcore.linkage.engine.sparse_scores import PRODUCT, SparseScores


def affordable(pairs: Floats | Ints, budget: float) -> Flags:
    """Which keys to use, given the pairs that each would add.

    Keys with the most pairs cost most and are the least informative, so they are dropped first.

    >>> affordable(np.array([900, 4, 30, 30]), budget=40).tolist()
    [False, True, True, False]
    """
    if pairs.sum() <= budget:
        return np.ones(len(pairs), bool)
    order, used = np.argsort(pairs, kind="stable"), np.empty(len(pairs), bool)
    used[order] = np.cumsum(pairs[order]) <= budget
    return used


def best_columns(
    rows: csr_array, columns: csr_array, tie_keys: tuple[Ints, ...], keep: int, budget: float
) -> Scan:
    """For each row, the `keep` columns with the greatest dot product over the affordable keys.

    Both matrices have a line for each person and a column for each key.
    """
    here, there = entries_per_column(rows), entries_per_column(columns)
    used = rows.copy()
    used.data *= (affordable(here * there, budget) & (there > 0))[used.indices]
    used.eliminate_zeros()
    scores = SparseScores.plain(PRODUCT, used, columns, tie_keys)
    return scan(scores, np.arange(rows.shape[0]), scores.column_term, keep)
