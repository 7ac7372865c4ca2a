"""Sorts columns by person and then by each other column, in little memory."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Ints
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import opens_run

Columns = dict[str, np.ndarray]

_LEAST_ROWS, _MOST_PARTS = 2**17, 64


def sort_columns(columns: Columns) -> tuple[Columns, Flags]:
    """The sorted columns, and flags on the rows that repeat the row before.

    `person` comes first, and the others break ties in turn. Rows whose person is negative are
    left out.
    """
    ordered = columns | {"person": columns["person"].astype(np.int32, copy=False)}
    return ordered, sort_in_place(ordered)


def sort_in_place(columns: Columns) -> Flags:
    """Like `sort_columns`, but replaces one array at a time, so that each can be freed."""
    order = _order(columns)
    for name in columns:
        columns[name] = columns[name][order]
    return ~opens_run(*columns.values())


def _order(columns: Columns) -> Ints:
    """The people are cut into ranges, each sorted by itself on any thread."""
    person = columns["person"]
    keys = [(name, "ascending") for name in columns]

    def order_of(people: tuple[int, int]) -> Ints:
        low, high = people
        rows = np.flatnonzero((person >= low) & (person < high))
        small = (person[rows] - low).astype(np.min_scalar_type(high - low))
        rows = rows[np.argsort(small, kind="stable")]  # Arrow is faster once they are grouped
        part = pa.record_batch({name: column[rows] for name, column in columns.items()})
        return rows[pc.sort_indices(part, keys).to_numpy()].astype(np.int32)

    parts = min(len(person) // _LEAST_ROWS + 1, _MOST_PARTS)
    cuts = np.linspace(0, person.max(initial=0) + 1, parts + 1).astype(int).tolist()
    return np.concatenate(map_blocks(order_of, list(pairwise(cuts)), "Sorting"))
