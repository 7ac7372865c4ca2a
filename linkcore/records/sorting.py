"""Sorts columns by person and then by each other column, in little memory."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Ints
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import opens_run, starts_of

Columns = dict[str, np.ndarray]

_LEAST_ROWS, _MOST_PARTS = 2**17, 40


def sort_columns(columns: Columns) -> tuple[Columns, Flags]:
    """The sorted columns, and flags on the rows that repeat the row before.

    `person` comes first, and the others break ties in turn. Rows whose person is -1 are
    left out.
    """
    ordered = dict(columns)
    return ordered, sort_in_place(ordered)


def sort_in_place(columns: Columns) -> Flags:
    """Like `sort_columns`, but replaces one array at a time, so that each can be freed."""
    counts = np.zeros(int(columns["person"].max(initial=0)) + 2, np.int64)
    np.add.at(counts, columns["person"], 1)
    order = _order(columns, starts_of(counts[:-1]))
    columns["person"] = counts  # frees the column, which is rebuilt below
    for name in columns.keys() - {"person"}:
        columns[name] = columns[name][order]
    columns["person"] = np.arange(len(counts) - 1, dtype=np.int32).repeat(counts[:-1])
    return ~opens_run(*columns.values())


def _order(columns: Columns, starts: Ints) -> Ints:
    """The order of the sorted rows. Ranges of people are sorted in parallel."""
    person, order = columns["person"], np.empty(starts[-1], np.int32)

    def sort_range(people: tuple[int, int]) -> None:
        low, high = people
        rows = np.flatnonzero((person >= low) & (person < high))
        small = (person[rows] - low).astype(np.min_scalar_type(high - low))
        rows = rows[np.argsort(small, kind="stable")]  # Arrow is faster once they are grouped
        part = pa.record_batch({name: column[rows] for name, column in columns.items()})
        within = pc.sort_indices(part, [(name, "ascending") for name in columns])
        order[starts[low] : starts[high]] = rows[within.to_numpy()]

    shares = np.linspace(0, len(order), min(len(order) // _LEAST_ROWS, _MOST_PARTS) + 2)
    map_blocks(
        sort_range, list(pairwise(np.unique(starts.searchsorted(shares)).tolist())), "Sorting"
    )
    return order
