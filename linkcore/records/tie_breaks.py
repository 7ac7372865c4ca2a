"""Settles ties by lot. Two files sorted alike would look perfectly linkable if order did."""

import numpy as np

from linkcore.core.arrays import Ints
from linkcore.records.table import Records

_ODD = np.uint64(0x9E3779B97F4A7C15)


def draw_lots(records: Records, seed: int, side: int) -> Ints:
    """A rank for each person, unrelated to ids, to row order and to the other side's ranks.

    It is drawn from the person's records, so renaming people changes no result. People with
    identical records are ranked at random.
    """
    rng = np.random.default_rng([seed, side])
    place = records.place if records.lat is None else records.lat.view(np.int64)
    digest = (records.time_us + np.asarray(place)).view(np.uint64) ^ rng.integers(
        2**63, dtype=np.uint64
    )
    for _ in range(2):
        digest *= _ODD
        digest ^= digest >> np.uint64(29)
    traces = np.add.reduceat(digest, records.starts[:-1])
    return np.argsort(np.lexsort((rng.random(records.people), traces)))
