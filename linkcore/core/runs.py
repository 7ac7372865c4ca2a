"""Arithmetic on runs: many short lists laid end to end in one array."""

import numpy as np

from linkcore.core.arrays import Flags, Ints


def starts_of(sizes: Ints) -> Ints:
    """Where each run begins, and then where the last one ends.

    >>> starts_of(np.array([2, 0, 3])).tolist()
    [0, 2, 2, 5]
    """
    return np.r_[0, np.cumsum(sizes)]


def positions_within(sizes: Ints) -> Ints:
    """0, 1, 2… afresh in each run.

    >>> positions_within(np.array([2, 0, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def expand_runs(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """For runs of consecutive numbers: the run of each number, and the number.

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
