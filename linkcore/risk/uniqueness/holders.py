"""Who holds what, laid out for asking how many traces contain a few given points.

An item is a bin with a multiplicity: its holders have at least that many records there, and
knowing it costs that many points. Common items have a bit set of holders as well as a list.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Ints, inlined
from linkcore.core.hashing import Words
from linkcore.core.runs import positions_within
from linkcore.records.binning import Resolution, assign_places, bin_records, count_matrix
from linkcore.records.table import Records

_COMMON_SHARE = 1 / 128


class Holders(NamedTuple):
    """Items are numbered from the rarest to the commonest."""

    item_starts: Ints
    items: Ints
    """Each person's items, in order."""
    holder_starts: Ints
    holders: Ints
    cost: Ints
    first_common: int
    bits: Words
    """A row for each item from `first_common` on."""


def bin_of_records(records: Records, cell_m: float, window_min: float | None) -> Ints:
    """Each record's place, or its place and time slot, numbered from 0."""
    if window_min is None:
        return assign_places(records, cell_m=cell_m).of_records[0]
    return bin_records(records, resolution=Resolution(cell_m, window_min)).of_records[0]


def index_holders(records: Records, bins: Ints, most_points: int) -> tuple[Holders, Ints, Ints]:
    """The holders; each bin's offset; and the item at a bin's offset plus a multiplicity less 1."""
    counts = count_matrix(records, bins, int(bins.max()) + 1)
    times = np.minimum(counts.data, most_points).astype(np.int64)
    most = np.zeros(counts.shape[1], np.int64)
    np.maximum.at(most, counts.indices, times)
    offsets, ends = np.cumsum(most) - most, np.cumsum(times)
    held = np.repeat(offsets[counts.indices] - (ends - times), times) + np.arange(ends[-1])
    support = np.bincount(held)
    rarest_first = np.argsort(support, kind="stable")
    number = np.empty(len(support), np.int32)
    number[rarest_first] = np.arange(len(support))
    cost = (positions_within(most) + 1)[rarest_first]

    item_starts = np.append(0, ends)[counts.indptr]
    by_person = csr_array((np.ones(len(held), bool), number[held], item_starts))
    by_item = by_person.tocsc()
    by_person = by_item.tocsr()
    first_common = int((support <= max(records.people * _COMMON_SHARE, 8)).sum())
    bits = np.zeros((len(support) - first_common, -(-records.people // 64)), np.uint64)
    row = np.repeat(np.arange(len(bits)), support[rarest_first[first_common:]])
    person = by_item.indices[by_item.indptr[first_common] :]
    bit = np.uint64(1) << (person & 63).astype(np.uint64)
    np.add.at(bits.reshape(-1), row * bits.shape[1] + (person >> 6), bit)
    lists = by_person.indptr, by_person.indices, by_item.indptr, by_item.indices, cost
    return (
        Holders._make([*(part.astype(np.int32) for part in lists), first_common, bits]),
        offsets,
        number,
    )


@inlined
def ones(word: np.uint64) -> int:
    """The bits that are set. The compiler turns this into the processor's own instruction."""
    word = word - ((word >> np.uint64(1)) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]
