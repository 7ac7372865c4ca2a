"""Arithmetic on runs: many short lists laid end to end in one array."""

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints


def starts_of(sizes: Ints) -> Ints:
    """Where each run begins, and then where the last one ends.

    >>> starts_of(np.array([2, 0, 3])).tolist()
    [0, 2, 2, 5]
    """
    return np.r_[0, np.cumsum(sizes)]


def positions_within(sizes: Ints) -> Ints:
    """Each item's position in its run, from 0.

    >>> positions_within(np.array([2, 0, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def expand_runs(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Expand ranges of integers. Returns the range that each integer is in, and the integers.

    >>> [part.tolist() for part in expand_runs(np.array([7, 4]), np.array([2, 1]))]
    [[0, 0, 1], [7, 8, 4]]
    """
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) + (starts - np.cumsum(sizes) + sizes)[run]


def opens_run(*columns: np.ndarray) -> Flags:
    """Whether each row is the first, or differs from the one before it.

    >>> opens_run(np.array([1, 1, 1, 2]), np.array([5, 5, 6, 6])).tolist()
    [True, False, True, True]
    """
    opens = np.zeros(len(columns[0]), bool)
    opens[:1] = True
    for column in columns:
        opens[1:] |= column[1:] != column[:-1]
    return opens


def distinct(values: np.ndarray) -> np.ndarray:
    """Sorted and without repeats. `np.unique` hashes, which on millions is many times slower.

    >>> distinct(np.array([5, 2, 5])).tolist()
    [2, 5]
    """
    ordered = np.sort(values)
    return ordered[opens_run(ordered)]


def rank_within(group: Ints, value: np.ndarray) -> Ints:
    """How many items of the same group have a lower value. `group` is sorted.

    >>> rank_within(np.array([0, 0, 1]), np.array([0.9, 0.2, 0.5])).tolist()
    [1, 0, 0]
    """
    rank = np.empty(len(group), np.int64)
    rank[np.lexsort((value, group))] = np.arange(len(group)) - np.searchsorted(group, group)
    return rank


def distinct_rows(*columns: Ints) -> tuple[Ints, Ints]:
    """For each distinct row of these columns, in sorted order: its first position and its count.

    >>> [part.tolist() for part in distinct_rows(np.array([1, 0, 1]), np.array([2, 5, 2]))]
    [[1, 0], [1, 2]]
    """
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if int(keys.max(initial=0)) * size > 2**62:
            keys = np.searchsorted(distinct(keys), keys)
        keys = keys * size + column
    order = np.argsort(keys)
    first = np.flatnonzero(opens_run(keys[order]))
    return np.minimum.reduceat(order, first), np.diff(first, append=len(keys))


def best_of_each(group: Ints, value: np.ndarray) -> Ints:
    """The position of each group's first highest value. `group` is sorted.

    >>> best_of_each(np.array([0, 0, 4]), np.array([1, 3, 2])).tolist()
    [1, 2]
    """
    opens = opens_run(group)
    highest = np.maximum.reduceat(value, np.flatnonzero(opens))
    best = np.flatnonzero(value == highest[np.cumsum(opens) - 1])
    return best[opens_run(group[best])]


def lead_over_rivals(group: Ints, value: Floats) -> Floats:
    """Each value minus the highest other value of its group; infinite if there is no other.

    >>> lead_over_rivals(np.array([0, 1, 0, 0]), np.array([5.0, 2, 3, 1])).tolist()
    [2.0, inf, -2.0, -4.0]
    """
    best, second = np.full((2, group.max(initial=0) + 1), -np.inf, value.dtype)
    np.maximum.at(best, group, value)
    top = value == best[group]
    alone = top & (np.bincount(group, top)[group] == 1)
    np.maximum.at(second, group[~alone], value[~alone])
    return value - np.where(alone, second[group], best[group])
