"""Sorts columns by person, time and location, fast and in little memory.

Person, coarse time and row number are packed into one 64-bit key, which NumPy sorts with vector
instructions. Only rows that tie on person and coarse time need a full comparison afterwards.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import DTypeLike

from linkcore.core.arrays import Flags, Ints
from linkcore.core.parallel import map_blocks

Columns = dict[str, np.ndarray]

_BLOCK_ROWS = 2**16
_KEY_BITS = 63
_LAST = np.iinfo(np.int64).max
_ORDER = ("time_us", "lat", "lon", "place")


def empty_rows(count: int, kinds: Mapping[str, DTypeLike]) -> np.ndarray:
    """Room for times and locations, row by row, so that fetching a row reaches memory once."""
    names = [name for name in _ORDER if name in kinds]
    formats = [kinds[name] for name in names]
    size = 32 if len(names) > 2 else 16  # NumPy copies rows of these sizes twice as fast
    return np.zeros(count, np.dtype({"names": names, "formats": formats, "itemsize": size}))


def sort_columns(columns: Columns) -> tuple[Columns, Flags]:
    """`sort_rows` for loose columns."""
    rows = empty_rows(len(columns["person"]), {name: c.dtype for name, c in columns.items()})
    for name in rows.dtype.names or ():
        rows[name] = columns[name]
    return sort_rows(columns["person"].astype(np.int32), rows)


def sort_rows(person: Ints, rows: np.ndarray) -> tuple[Columns, Flags]:
    """The sorted columns, and flags on the rows that repeat the row before.

    Rows whose `person` is negative are left out, and `person` is overwritten.
    """
    row_bits = len(person).bit_length()
    time_bits = _KEY_BITS - row_bits - int(person.max(initial=0) + 1).bit_length()
    keys = _sorted_keys(person, rows["time_us"], time_bits, row_bits)
    starts = keys[::_BLOCK_ROWS] >> row_bits << row_bits
    cuts = [*np.unique(np.searchsorted(keys, starts)), len(keys)]
    ordered = {
        name: keys if name == "time_us" else np.empty(len(keys), rows.dtype[name])
        for name in rows.dtype.names or ()
    }
    repeats = np.zeros(len(keys), bool)

    def fetch(part: slice) -> None:
        coarse = keys[part] >> row_bits
        fetched = rows.take(keys[part] & (1 << row_bits) - 1, mode="clip")
        person[part] = coarse >> time_bits
        for name, column in ordered.items():  # the times take the place of the spent keys
            column[part] = fetched[name]
        repeats[part] = _break_ties(coarse, [column[part] for column in ordered.values()])

    map_blocks(fetch, list(map(slice, cuts, cuts[1:])), "Sorting")
    return {"person": person[: len(keys)], **ordered}, repeats


def _sorted_keys(person: Ints, time_us: Ints, time_bits: int, row_bits: int) -> Ints:
    step = len(person) // 10_000 + 1
    sample = np.sort(time_us[::step][person[::step] >= 0])
    edge = len(sample) // 1000  # stray dates must not coarsen the others
    low, high = (int(sample[edge]), int(sample[-1 - edge])) if len(sample) else (0, 0)
    shift = max(0, (high - low).bit_length() - time_bits)
    keys = np.empty(len(person), np.int64)

    def pack(first: int) -> None:
        part = slice(first, first + _BLOCK_ROWS)
        key = time_us[part] - low
        np.clip(key, 0, high - low, out=key)
        key >>= shift
        key |= np.left_shift(person[part], time_bits, dtype=np.int64)
        key <<= row_bits
        np.bitwise_or(key, np.arange(first, first + len(key)), out=keys[part])
        keys[part][person[part] < 0] = _LAST

    map_blocks(pack, range(0, len(keys), _BLOCK_ROWS), "Sorting")
    half = len(keys) // 2
    if half:
        keys.partition(half)
    map_blocks(np.ndarray.sort, [keys[:half], keys[half:]], "Sorting")
    return keys[: np.searchsorted(keys, _LAST)]


def _break_ties(keys: Ints, columns: list[np.ndarray]) -> Flags:
    """Order the rows with equal keys by `columns`, in place, and flag exact repeats."""
    repeats = np.concatenate([[False], keys[1:] == keys[:-1]])
    if repeats.any():
        tied = np.flatnonzero(repeats | np.append(repeats[1:], False))
        values = [column[tied] for column in columns]
        order = np.lexsort([*reversed(values), keys[tied]])
        for column, value in zip(columns, values, strict=True):
            column[tied] = ordered = value[order]
            repeats[tied[1:]] &= ordered[1:] == ordered[:-1]
    return repeats
