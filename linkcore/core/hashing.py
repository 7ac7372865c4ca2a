"""Fast 64-bit hashes of numbers, for finding equal things. They are not cryptographic."""

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]


def scramble(values: np.ndarray) -> Words:
    """Hash each integer, without collisions. A sum of these hashes is a hash of a multiset."""
    mixed = values.astype(np.uint64)
    mixed += np.uint64(0x9E3779B97F4A7C15)
    for odd in 0xBF58476D1CE4E5B9, 0x94D049BB133111EB:
        mixed ^= mixed >> np.uint64(30)
        mixed *= np.uint64(odd)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def fingerprints(*columns: np.ndarray) -> Words:
    """One hash for each row of these numeric columns."""
    words = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        words += (column if column.itemsize == 8 else column.astype(np.int64)).view(np.uint64)
        words = scramble(words)
    return words


def run_hashes(hashes: np.ndarray, starts: np.ndarray) -> Words:
    """One hash for each run of hashes, whatever the order within it. A run may be empty."""
    return np.diff(np.r_[np.uint64(0), np.cumsum(hashes)][starts])
