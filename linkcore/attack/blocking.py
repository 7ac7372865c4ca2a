"""Keeps the likeliest pseudonyms of each person in each pseudonym period."""

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints, compiled

_DEPTH, _STEPS = 30, 4
"""Scores more than this far below the best are dropped; they are ranked in quarters."""
_LEAST_RIVALS = 16


@compiled
def shortlist(
    scores: Floats, period_starts: Ints, is_sought: Flags, keep: int, first: int
) -> tuple[Ints, Ints, Floats]:
    """The candidates' number for each person and period, then the pseudonyms and their scores.

    Pseudonyms are in order of period. Ties go to a pseudonym that differs from person to person.
    """
    appeal = _appeal(scores, period_starts, is_sought if keep > 1 else is_sought[:0])
    sizes = np.zeros(is_sought.shape, np.int32)
    room = (is_sought.sum(axis=0) * np.minimum(np.diff(period_starts), keep)).sum()
    found, kept, listed = np.empty(room, np.int32), np.empty(room, np.float32), 0
    steps = np.zeros(_DEPTH * _STEPS + 1, np.int64)
    for row, period in np.argwhere(is_sought):
        low, high = period_starts[period], period_starts[period + 1]
        if low == high:
            continue
        behind = appeal[low:high] - scores[row, low:high]
        behind -= behind.min()
        limit = 1e-4
        if keep > 1:
            steps[:] = 0
            for gap in behind:
                steps[int(min(gap, _DEPTH) * _STEPS)] += 1
            limit = max(int((np.cumsum(steps[:-1]) <= keep).sum()), 1) / _STEPS
        turn = (first + row) * 7919 % len(behind)
        for step in range(len(behind)):
            i = step + turn if step + turn < len(behind) else step + turn - len(behind)
            if behind[i] < limit and sizes[row, period] < keep:
                found[listed], kept[listed] = low + i, scores[row, low + i]
                listed += 1
                sizes[row, period] += 1
    return sizes, found[:listed].copy(), kept[:listed].copy()


@compiled
def _appeal(scores: Floats, period_starts: Ints, is_sought: Flags) -> Floats:
    """Each pseudonym's second-best score. Some suit everyone, and would fill every shortlist."""
    best = np.full(scores.shape[1], -1e9, np.float32)
    second = best.copy()
    for row, period in np.argwhere(is_sought):
        for i in range(period_starts[period], period_starts[period + 1]):
            second[i] = max(second[i], min(best[i], scores[row, i]))
            best[i] = max(best[i], scores[row, i])
    for period in np.flatnonzero(is_sought.sum(axis=0) < _LEAST_RIVALS):
        second[period_starts[period] : period_starts[period + 1]] = 0
    return second
