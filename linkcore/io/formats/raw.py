"""A table as the file has it, before any value is interpreted."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Ints
from linkcore.records.account import DroppedRow, Preview

ABSENT = r"(?i)^\s*(|na|n/a|#n/a|nan|nat|null|none|\\N|-)\s*$"
"""How programs write that there is no value."""
SAMPLE_ROWS = 200
PREVIEW_ROWS = 30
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
    load: Callable[[Sequence[str]], Iterable[Rows]]
    """Takes the columns needed."""


@dataclass(frozen=True)
class RawTable:
    name: str
    sample: dict[str, list[str]] = field(default_factory=dict)
    """Every column, with its first values as text."""
    blocks: Sequence[Block] = ()
    has_header: bool = True
    is_text: bool = False
    is_track: bool = False
    """Whether the format holds one person's movements, in UTC."""
    crs: str | None = None
    """The coordinate system of its geometry, if it states one."""
    head: Sequence[Sequence[str]] = ()
    """The first lines of a text file or sheet, titles and header included."""
    guessed: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.sample)

    @property
    def layout(self) -> tuple[object, ...]:
        """Equal for tables that can be read in the same way."""
        return self.columns, self.is_track

    @property
    def most_rows(self) -> int:
        return sum(block.most_rows for block in self.blocks)

    def preview(self) -> Preview:
        rows = self.head or [self.columns, *zip(*self.sample.values(), strict=True)]
        cut = (tuple(cell[:100] for cell in row[:60]) for row in rows[:PREVIEW_ROWS])
        return Preview(tuple(cut), has_lines=bool(self.head))

    def values(self, column: str) -> list[str]:
        return [value for value in self.sample[column] if value]

    def mostly(self, column: str, test: Callable[[str], object]) -> bool:
        values = self.values(column)[:_LOOKED_AT]
        return sum(bool(test(value)) for value in values) > len(values) / 2

    def is_fresh(self, column: str) -> bool:
        """Whether each of the first rows has a value of its own."""
        return len(set(values := self.values(column))) == len(values) > 1

    def with_column(
        self, name: str, parts: Sequence[str], make: Callable[[Rows], pa.Array]
    ) -> "RawTable":
        """With the column `name`, made from the columns `parts`."""

        def load(block: Block, needed: Sequence[str]) -> Iterator[Rows]:
            for rows in block.load([*(column for column in needed if column != name), *parts]):
                yield replace(rows, columns=rows.columns | {name: make(rows)})

        first = {part: pa.array(self.sample[part], pa.string()) for part in parts}
        made = make(Rows(first, np.arange(max(map(len, self.sample.values())))))
        blocks = [replace(block, load=partial(load, block)) for block in self.blocks]
        return replace(self, sample=self.sample | {name: made.to_pylist()}, blocks=blocks)

    def without(self, columns: Collection[str]) -> "RawTable":
        return replace(self, sample={c: v for c, v in self.sample.items() if c not in columns})


def one_of_each_layout(tables: list[RawTable]) -> list[RawTable]:
    """The largest."""
    return list({t.layout: t for t in sorted(tables, key=lambda table: table.most_rows)}.values())


def as_text(values: pa.Array) -> pa.Array:
    """Any column as strings, with "" for missing values and no ".0" on whole numbers."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_timestamp(values.type):  # in UTC, as Arrow has no time zones on Windows
        values = values.cast(pa.timestamp(values.type.unit))
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values.cast(pa.float64()))
        whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**53))
        digits = values.cast(pa.int64(), safe=False).cast(pa.string())
        values = pc.if_else(whole, digits, values.cast(pa.string()))
    if not isinstance(values.type, pa.BaseExtensionType):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):  # bytes, lists and the like
            return values.cast(pa.string()).fill_null("")
    cells = (cell.hex() if isinstance(cell, bytes) else cell for cell in values.to_pylist())
    return pa.array(["" if cell is None else str(cell) for cell in cells], pa.string())


def flags(values: pa.Array) -> Flags:
    return np.asarray(values.fill_null(False).to_numpy(zero_copy_only=False))


def without_blank_rows(rows: Rows) -> Rows:
    """For columns of text."""
    filled = np.zeros(len(rows.lines), bool)
    for column in rows.columns.values():
        filled |= flags(pc.not_equal(pc.utf8_trim_whitespace(column), ""))
        if filled.all():
            return rows
    columns = {name: column.filter(filled) for name, column in rows.columns.items()}
    return replace(rows, columns=columns, lines=rows.lines[filled])
