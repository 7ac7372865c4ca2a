"""Finds ids that are one person. Two ids with one trace would seem to hide each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from linkcore.core.arrays import Flags, Ints
from linkcore.core.cache import kept_with_first
from linkcore.core.hashing import Words, fingerprints
from linkcore.core.runs import distinct, opens_run
from linkcore.records.table import MINUTE_US, Records
from linkcore.records.tie_breaks import row_fingerprints

_LEAST_SHARED_ROWS = 5
_LEAST_SHARED = 0.8
"""Two ids are one person if they share this much of the longer trace, and enough rows."""
_MOST_HOLDERS = 4
"""A row that more ids share is a busy place and time, and is not evidence of a copy."""
_SLOT_US, _CELL_DEGREES = 10 * MINUTE_US, 0.002
_OFF_ROUND = 0.377
"""Shifts the slots and cells, so that round times and positions do not lie on their edges."""


@dataclass(frozen=True, eq=False)
class Population:
    person_of_id: Ints
    """People are numbered from 0 in the order of their first ids."""
    main_id: Ints
    """Each person's id with the most records."""

    @cached_property
    def is_main_id(self) -> Flags:
        return np.bincount(self.main_id, minlength=len(self.person_of_id)) > 0

    @property
    def people(self) -> int:
        return len(self.main_id)


@kept_with_first
def population_of(records: Records) -> Population:
    """Ids are one person if their traces are identical, or nearly so."""
    if not records.has_ids:  # without ids, equal rows may be anyone's
        return Population(np.arange(records.people), np.arange(records.people))
    rows = row_fingerprints(records)
    traces = np.add.reduceat(rows, records.starts[:-1])
    _, first, kind = np.unique(traces, return_index=True, return_inverse=True)
    ids, twin = np.arange(records.people), first[kind]
    copies = (_copies(records, keys, twin == ids) for keys in (rows, _rounded(records)))
    ends = tuple(np.concatenate(side) for side in zip((ids, twin), *copies, strict=True))
    graph = coo_array((np.ones(len(ends[0])), ends), (records.people, records.people))
    person = connected_components(graph, directed=False)[1]
    order = np.lexsort((-records.records_per_person, person))
    return Population(person, order[opens_run(person[order])])


def _rounded(records: Records) -> Words:
    """A hash of each row's slot and cell. Two SIM cards in one phone seldom agree exactly."""
    place = records.location
    if not records.by_place:
        place = [np.floor(degrees / _CELL_DEGREES + _OFF_ROUND) for degrees in place]
    return fingerprints((records.time_us + int(_OFF_ROUND * _SLOT_US)) // _SLOT_US, *place)


def _copies(records: Records, rows: Words, is_compared: Flags) -> tuple[Ints, Ints]:
    """The pairs of ids that share most rows of both traces, counting rare rows alone."""
    # The id replaces the low bits of each row's hash, so that one sort groups the ids by row.
    bits = np.uint64(records.people.bit_length())
    held = rows >> bits << bits | records.person.astype(np.uint64)
    held = distinct(held[is_compared[records.person]])
    row = held >> bits
    holder: Ints = (held - (row << bits)).astype(np.int64)
    size, run = np.bincount(holder), np.cumsum(opens_run(row))
    holders = np.bincount(run)[run]
    is_rare = (holders > 1) & (holders <= _MOST_HOLDERS)
    run, holder = run[is_rare], holder[is_rare]
    pairs = [
        (holder[:-gap] << 32 | holder[gap:])[run[:-gap] == run[gap:]]
        for gap in range(1, _MOST_HOLDERS)
    ]
    pair, shared = np.unique(np.concatenate(pairs), return_counts=True)
    first, second = pair >> 32, pair & 0xFFFFFFFF
    longer = np.maximum(size[first], size[second])
    is_copy = shared >= np.maximum(_LEAST_SHARED * longer, _LEAST_SHARED_ROWS)
    return first[is_copy], second[is_copy]
