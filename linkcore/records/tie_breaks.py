"""Fingerprints of rows and traces, and the tie-break keys that follow from them.

Ties must not be settled by row order: two files sorted alike would look perfectly linkable.
"""

import numpy as np

from linkcore.core.arrays import Ints
from linkcore.core.hashing import Words, fingerprints, scramble
from linkcore.records.table import Records


def row_fingerprints(records: Records) -> Words:
    """A hash of each row's time, location and kept values."""
    return fingerprints(records.time_us, *records.location, *(c.codes for c in records.kept))


def trace_fingerprints(records: Records) -> Words:
    """A hash of each id's rows."""
    return np.add.reduceat(row_fingerprints(records), records.starts[:-1])


def tie_break_keys(records: Records, seed: int, side: int) -> Ints:
    """A rank for each person, unrelated to ids, to row order and to the other side's ranks.

    It follows from the person's records, so renaming people changes no result. People with
    identical records are ranked at random.
    """
    rng = np.random.default_rng([seed, side])
    salted = scramble(trace_fingerprints(records) ^ rng.integers(2**63, dtype=np.uint64))
    return np.argsort(np.lexsort((rng.random(records.people), salted)))
