"""Reads CSV and its relatives in blocks, keeping every value as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from linkcore.core.arrays import Ints
from linkcore.core.errors import InputError
from linkcore.io.files import File
from linkcore.io.formats.header import HEAD_ROWS, lay_out, named_header
from linkcore.io.formats.raw import Block, RawTable, Rows, flags, without_blank_rows
from linkcore.io.formats.text import NARROW, decode
from linkcore.io.options import ReadOptions
from linkcore.records.account import DroppedRow

TOO_MANY_FIELDS = "too many fields"

_BLOCK_BYTES = 2**22
_DELIMITERS = "\x01\t;|, "
_MOST_LINES_IN_A_VALUE = 1000
_PLT_COLUMNS = ("lat", "lon", "column 3", "altitude", "column 5", "date", "time")
_PLT_TITLE_LINES = 6


def read_delimited(file: File, options: ReadOptions) -> RawTable:
    encoding = options.encoding
    if b"\0" in file.read(0, 1024):  # UTF-16 cannot be cut into blocks at the byte of a line end
        data = decode(file.read(), encoding).encode(errors="backslashreplace")
        file, encoding = File(file.name, data), "utf-8"
    head = file.read(0, 2**20).splitlines(keepends=True)[:HEAD_ROWS]
    lines = list(io.StringIO(decode(b"".join(head), encoding, NARROW), newline=None)) or [""]
    if lines[0].count("\0") > 2:
        raise InputError(f"{file.name} is not a table that can be read. Save it as CSV or Parquet.")
    if stated := re.fullmatch(r'"?sep=([ -~\t])"?[,;\t]*\s*', lines[0], re.IGNORECASE):
        lines[0] = ""
    delimiter = stated[1] if stated else _delimiter(lines, options.header_row)
    split = {span.start: cells for span, cells in _split(lines, range(len(lines)), delimiter)}
    rows = [split.get(i) or [] for i in range(len(lines))]
    table, first = lay_out(file.name, rows, options.header_row)
    blocks = _Text(file, encoding, delimiter, table.columns).blocks(head[:first])
    return replace(table, blocks=list(blocks))


def read_plt(file: File) -> RawTable:
    """A GeoLife trajectory: six lines of title, then fixed columns."""
    head = file.read(0, 1024).splitlines(keepends=True)
    rows = [decode(line, "utf-8").split(",") for line in head[_PLT_TITLE_LINES:]]
    table, _ = lay_out(file.name, [_PLT_COLUMNS, *rows], header_row=1)
    blocks = _Text(file, "utf-8", ",", table.columns).blocks(head[:_PLT_TITLE_LINES])
    return replace(table, blocks=list(blocks), is_track=True, head=())


def _delimiter(lines: list[str], header_row: int | None) -> str:
    """That of the header, or else of a typical line: titles and decimal commas would mislead."""
    lines = [re.sub(r'"[^"]*"', "x", line[:4096]) for line in lines]
    cells = [re.split(r"[\x01\t;|,]", line) for line in lines]
    if (header := header_row - 1 if header_row else named_header(cells)) is None:
        widths = [len(row) if line.strip() else 0 for row, line in zip(cells, lines, strict=True)]
        header = widths.index(mode([*filter(None, reversed(widths)), widths[0]]))
    return next((mark for mark in _DELIMITERS if mark in "".join(lines[header : header + 1])), ",")


def _split(
    lines: list[str], starts: Iterable[int], delimiter: str
) -> Iterator[tuple[range, list[str] | None]]:
    """The lines and cells of each row that starts at one of these lines. None stands for a line
    that opens a quotation and never closes it, which must not swallow the rows below."""
    reader, end = partial(csv.reader, delimiter=delimiter, skipinitialspace=True), 0
    for at in (at for at in starts if at >= end):
        below = range(at, min(len(lines), at + _MOST_LINES_IN_A_VALUE))
        strict = reader(map(lines.__getitem__, below), strict=True)
        try:
            cells, end = next(strict), at + strict.line_num
            yield range(at, end), cells
        except csv.Error:
            is_open = strict.line_num > 1 or lines[at].count('"') % 2
            yield (
                below[:1],
                None if is_open else next(reader([lines[at][: csv.field_size_limit()]])),
            )


@dataclass(frozen=True)
class _Text:
    file: File
    encoding: str | None
    delimiter: str
    names: tuple[str, ...]

    def blocks(self, skipped: list[bytes]) -> Iterator[Block]:
        """Each ends with a line, and outside quotation marks if they pair up."""
        start, line = sum(map(len, skipped)), len(skipped) + 1
        with self.file.open() as stream:
            stream.seek(start)
            while self.names and (data := stream.read(_BLOCK_BYTES) + stream.readline()):
                is_open = b'"' in data and data.count(b'"') % 2
                for more in islice(stream, 100 if is_open else 0):
                    data += more
                    if more.count(b'"') % 2:
                        break
                count = data.count(b"\n") + (not data.endswith((b"\n", b"\r")))
                count += data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0
                yield Block(count, partial(self._load, start, len(data), line))
                start, line = start + len(data), line + count

    def _load(self, start: int, size: int, line: int, _: Sequence[str]) -> list[Rows]:
        """A row may lack its last fields, or have empty ones to spare."""
        text = decode(self.file.read(start, size), self.encoding, NARROW)
        table, positions, odd = self._parse(text)
        mended, broken, width = {}, [], len(self.names)
        for at, (written, cells) in sorted(odd.items()):
            if cells is None or "".join(cells[width:]).strip():
                reason = TOO_MANY_FIELDS if cells else "unclosed quotation mark"
                broken.append(DroppedRow(reason, line + at, "", written.strip()))
            else:
                mended[at] = (cells + [""] * width)[:width]
        if mended:
            more = pa.table(
                list(map(list, zip(*mended.values(), strict=True))), schema=table.schema
            )
            order = np.argsort(positions := np.r_[positions, list(mended)])
            table, positions = pa.concat_tables([table, more]).take(order), positions[order]
        columns = {name: table[name].combine_chunks() for name in self.names}
        return [without_blank_rows(Rows(columns, line + positions, broken))]

    def _parse(self, text: str) -> tuple[pa.Table, Ints, dict[int, tuple[str, list[str] | None]]]:
        """The lines that are one whole row each, and their positions; then the text and cells of
        the others by position. Arrow would stop at those, or lose count of the lines."""
        odd, skipped = {}, []
        if '"' in text:
            lines, mark = list(io.StringIO(text, newline=None)), f"\\x{ord(self.delimiter):02x}"
            cell = rf'("([^"]|"")*"|[^"{mark}]*)'
            is_plain = pc.match_substring_regex(lines, rf"^{cell}({mark}{cell})*\n?$")
            for span, cells in _split(
                lines, np.flatnonzero(~flags(is_plain)).tolist(), self.delimiter
            ):
                odd[span.start] = lines[span.start], cells
                lines[span.start : span.stop] = "\n" * len(span)
            text = "".join(lines)

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            skipped.append(row.number - 1)
            odd[row.number - 1] = row.text, next(_split([row.text], [0], self.delimiter))[1]
            return "skip"

        data = text.encode(errors="backslashreplace") or b"\n"
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                use_threads=False, block_size=len(data) + 2, column_names=self.names
            ),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(self.names, pa.string())),
        )
        return table, np.delete(np.arange(len(table) + len(skipped)), skipped), odd
