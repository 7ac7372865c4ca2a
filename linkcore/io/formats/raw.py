"""A table as the file has it, before any value is interpreted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Ints
from linkcore.records.account import DroppedRow

SAMPLE_ROWS = 200
_LOOKED_AT = 40


@dataclass(frozen=True)
class Rows:
    columns: dict[str, pa.Array]
    lines: Ints
    """Where each row is in the file, from 1."""
    broken: Sequence[DroppedRow] = ()
    """Rows that could not be split into columns."""


@dataclass(frozen=True)
class Block:
    """Some rows that can be loaded on their own, on any thread."""

    most_rows: int
    load: Callable[[Sequence[str]], Rows]
    """Takes the columns needed."""


@dataclass(frozen=True)
class RawTable:
    name: str
    sample: dict[str, list[str]]
    """Every column, with its first values as text."""
    blocks: list[Block]
    has_header: bool = True
    is_text: bool = False
    is_track: bool = False
    """Whether the format holds one person's movements, in UTC."""
    guessed: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.sample)

    @property
    def most_rows(self) -> int:
        return sum(block.most_rows for block in self.blocks)

    def values(self, column: str) -> list[str]:
        return [value for value in self.sample[column] if value]

    def mostly(self, column: str, test: Callable[[str], object]) -> bool:
        values = self.values(column)[:_LOOKED_AT]
        return sum(bool(test(value)) for value in values) > len(values) / 2


def as_text(values: pa.Array) -> pa.Array:
    """Any column as strings, with "" for missing values and no ".0" on whole numbers."""
    if values.type == pa.string() and not values.null_count:
        return values
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if isinstance(values.type, pa.BaseExtensionType):
        return _each_as_text(values)
    if pa.types.is_floating(values.type):
        values = values.cast(pa.float64())
        values = pc.if_else(pc.is_nan(values), None, values)
        whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**63))
        digits = values.cast(pa.int64(), safe=False).cast(pa.string())
        values = pc.if_else(whole, digits, values.cast(pa.string()))
    try:
        return values.cast(pa.string()).fill_null("")
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # bytes, lists and the like
        return _each_as_text(values)


def _each_as_text(values: pa.Array) -> pa.Array:
    cells = (cell.hex() if isinstance(cell, bytes) else cell for cell in values.to_pylist())
    return pa.array(["" if cell is None else str(cell) for cell in cells], pa.string())


def flags(values: pa.Array) -> Flags:
    known = values.fill_null(False) if values.null_count else values
    return np.asarray(known.to_numpy(zero_copy_only=False))


def text_bytes(texts: pa.Array) -> tuple[Ints, Ints]:
    """Where each text starts and the last ends, and the bytes of them all."""
    _, ends, data = texts.buffers()
    offsets = np.frombuffer(ends, np.int32, len(texts) + 1, 4 * texts.offset)
    codes = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    return offsets - offsets[0] if offsets[0] else offsets, codes


def _is_filled(texts: pa.Array) -> bool:
    """Whether every text has characters, and only visible ASCII ones."""
    offsets, codes = text_bytes(texts)
    is_visible = codes.view(np.int8).min(initial=127) > ord(" ")
    return bool(is_visible and (offsets[1:] > offsets[:-1]).all())


def without_blank_rows(rows: Rows) -> Rows:
    """For columns of text."""
    if any(map(_is_filled, rows.columns.values())):
        return rows
    blank = np.arange(len(rows.lines))
    for column in rows.columns.values():
        texts = column if len(blank) == len(column) else column.take(blank)
        blank = blank[flags(pc.utf8_is_space(texts)) | flags(pc.equal(pc.binary_length(texts), 0))]
        if not len(blank):
            return rows
    kept = np.delete(np.arange(len(rows.lines)), blank)
    columns = {name: column.take(kept) for name, column in rows.columns.items()}
    return Rows(columns, rows.lines[kept], rows.broken)


def one_array(column: pa.ChunkedArray | pa.Array) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
