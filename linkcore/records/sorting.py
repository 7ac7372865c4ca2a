"""Sorts columns by person, time and location, fast and in little memory.

Person, coarse time and row number are packed into one 64-bit key, which NumPy sorts with vector
instructions. Only rows that tie on person and coarse time need a full comparison afterwards.
"""

from collections.abc import Callable

import numpy as np

from linkcore.arrays import Flags, Ints
from linkcore.parallel import map_blocks

_BLOCK_ROWS = 2**17
_KEY_BITS = 63
_LAST = np.iinfo(np.int64).max
_ORDER = ("time_us", "lat", "lon", "place")


def sort_columns(columns: dict[str, np.ndarray], *, overwrite: bool = False) -> Flags:
    """Replace each column by a sorted one, and flag the rows that repeat the row before.

    Rows whose `person` is negative are left out. Columns are replaced one at a time, so a caller
    who keeps no other reference to them never holds two copies of the table. With `overwrite`, the
    memory of the old columns is used again, which is faster than asking the system for more.
    """
    row_bits = len(columns["person"]).bit_length()
    time_bits = _KEY_BITS - row_bits - int(columns["person"].max(initial=0) + 1).bit_length()
    keys = _sorted_keys(columns["person"], columns["time_us"], time_bits, row_bits)
    spare = {4: columns.pop("person")}
    if not overwrite:
        spare.clear()

    def room(kind: np.dtype) -> np.ndarray:
        if kind.itemsize in spare:
            return spare.pop(kind.itemsize).view(kind)[: len(keys)]
        return np.empty(len(keys), kind)

    for name in list(columns):
        result = room(columns[name].dtype)
        _gather(columns[name], keys, row_bits, result)
        if overwrite:
            spare[result.itemsize] = columns[name]
        columns[name] = result
    repeats = np.zeros(len(keys), bool)
    person = room(np.dtype(np.int32))
    ordered = [columns[name] for name in _ORDER if name in columns]

    def finish(rows: slice) -> None:
        coarse = keys[rows] >> row_bits
        person[rows] = coarse >> time_bits
        repeats[rows] = _break_ties(coarse, [column[rows] for column in ordered])

    starts = keys[::_BLOCK_ROWS] >> row_bits << row_bits
    cuts = [*np.unique(np.searchsorted(keys, starts)), len(keys)]
    map_blocks(finish, list(map(slice, cuts, cuts[1:])), "Sorting")
    columns["person"] = person
    return repeats


def _in_blocks(work: Callable[[slice], None], count: int) -> None:
    blocks = [slice(i, min(i + _BLOCK_ROWS, count)) for i in range(0, count, _BLOCK_ROWS)]
    map_blocks(work, blocks, "Sorting")


def _sorted_keys(person: Ints, time_us: Ints, time_bits: int, row_bits: int) -> Ints:
    step = len(person) // 10_000 + 1
    sample = np.sort(time_us[::step][person[::step] >= 0])
    edge = len(sample) // 1000  # stray dates must not coarsen the others
    low, high = (int(sample[edge]), int(sample[-1 - edge])) if len(sample) else (0, 0)
    shift = max(0, (high - low).bit_length() - time_bits)
    keys = np.empty(len(person), np.int64)

    def pack(rows: slice) -> None:
        key = (np.clip(time_us[rows], low, high) - low) >> shift
        key |= person[rows].astype(np.int64) << time_bits
        key <<= row_bits
        key |= np.arange(rows.start, rows.stop)
        key[person[rows] < 0] = _LAST
        keys[rows] = key

    _in_blocks(pack, len(keys))
    keys.sort()
    return keys[: np.searchsorted(keys, _LAST)]


def _gather(column: np.ndarray, keys: Ints, row_bits: int, result: np.ndarray) -> None:
    column = np.ascontiguousarray(column)

    def gather(rows: slice) -> None:
        column.take(keys[rows] & (1 << row_bits) - 1, out=result[rows], mode="clip")

    _in_blocks(gather, len(keys))


def _break_ties(keys: Ints, columns: list[np.ndarray]) -> Flags:
    """Order the rows with equal keys by `columns`, in place, and flag exact repeats."""
    repeats = np.concatenate([[False], keys[1:] == keys[:-1]])
    if repeats.any():
        tied = np.flatnonzero(repeats | np.roll(repeats, -1))
        values = [column[tied] for column in columns]
        order = np.lexsort([*reversed(values), keys[tied]])
        for column, value in zip(columns, values, strict=True):
            column[tied] = ordered = value[order]
            repeats[tied[1:]] &= ordered[1:] == ordered[:-1]
    return repeats
