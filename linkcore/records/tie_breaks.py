"""Fingerprints of rows and traces, and the tie-break keys that follow from them.

Ties must not be settled by row order: two files sorted alike would look perfectly linkable.
"""

import numpy as np
from numpy.typing import NDArray

from linkcore.core.arrays import Ints
from linkcore.records.table import Records

Words = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)


def mixed(values: np.ndarray) -> Words:
    """64-bit values, scrambled so that near ones have nothing in common."""
    words = values.view(np.uint64).copy()
    for _ in range(2):
        words *= _ODD
        words ^= words >> np.uint64(29)
    return words


def fingerprints(*columns: np.ndarray) -> Words:
    """Equal for rows that are equal in all of these columns of numbers."""
    words = np.full(len(columns[0]), _ODD)  # not 0, or a row of zeros would add nothing to a sum
    for column in columns:
        words = mixed(
            words + (column if column.itemsize == 8 else column.astype(np.int64)).view(np.uint64)
        )
    return words


def row_fingerprints(records: Records) -> Words:
    """Equal for rows with the same time, location and kept values."""
    return fingerprints(records.time_us, *records.location, *(c.codes for c in records.kept))


def trace_fingerprints(records: Records) -> Words:
    """Equal for ids with the same rows."""
    return np.add.reduceat(row_fingerprints(records), records.starts[:-1])


def draw_lots(records: Records, seed: int, side: int) -> Ints:
    """A rank for each person, unrelated to ids, to row order and to the other side's ranks.

    It is drawn from the person's records, so renaming people changes no result. People with
    identical records are ranked at random.
    """
    rng = np.random.default_rng([seed, side])
    place = records.place if records.lat is None else records.lat.view(np.int64)
    words = (records.time_us + np.asarray(place)).view(np.uint64)
    traces = np.add.reduceat(
        mixed(words ^ rng.integers(2**63, dtype=np.uint64)), records.starts[:-1]
    )
    return np.argsort(np.lexsort((rng.random(records.people), traces)))
