"""Reads CSV and its relatives in blocks, keeping every value as text."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from linkcore.core.errors import InputError
from linkcore.io import limits
from linkcore.io.files import Bytes, File, blaming_damage
from linkcore.io.formats.byte_counts import Census
from linkcore.io.formats.header import find_layout, named_header
from linkcore.io.formats.raw import (
    SAMPLE_ROWS,
    Block,
    RawTable,
    Rows,
    one_array,
    without_blank_rows,
)
from linkcore.records.account import DroppedRow

TOO_MANY_FIELDS = "too many fields"
OPEN_QUOTE = "unclosed quotation mark"

_BLOCK_BYTES = 2**23
_HEAD_BYTES = 2**20
_DELIMITERS = "\x01\t;|, "
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_PLT_COLUMNS = ["lat", "lon", "column 3", "altitude", "column 5", "date", "time"]
_PLT_TITLE_LINES = 6


@dataclass(frozen=True)
class _Text:
    census: Census
    delimiter: str
    names: list[str]
    padded: bool = False
    """Whether a space follows each delimiter, even before a quotation mark."""


def read_delimited(file: File, encoding: str | None) -> RawTable:
    census = Census(file.data)
    chosen = encoding or _encoding(file, census.first_foreign())
    data = _as_utf8(file.data, chosen)
    head = bytes(data[:_HEAD_BYTES]).split(b"\n", SAMPLE_ROWS + 100)
    head = [line + b"\n" for line in (head[:-1] if len(data) > _HEAD_BYTES else head)]
    head = head[: SAMPLE_ROWS + 100]
    lines = [line.decode("utf-8-sig", "backslashreplace").rstrip("\r\n") for line in head]
    if not head or lines[0].count("\0") > 2:
        raise _not_a_table(file)
    if stated := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE | re.ASCII):
        lines[0] = ""
    with blaming_damage(file.name, "a table", csv.Error):
        delimiter = stated[1] if stated and stated[1].isascii() else _sniff(lines)
        rows = [_split(line, delimiter) for line in lines]
    layout = find_layout(rows)
    if layout is None:
        return RawTable(file.name, {}, [])
    limits.check_count(file.name, len(layout.names), limits.MAX_COLUMNS, "columns")
    padded = delimiter != " " and any(f'{delimiter} "' in line for line in lines)
    text = _Text(census if data is file.data else Census(data), delimiter, layout.names, padded)
    start = sum(map(len, head[: layout.first_data_row]))
    return RawTable(
        file.name,
        layout.sample(rows),
        list(_blocks(text, start, layout.first_data_row + 1)),
        layout.has_header,
        is_text=True,
        guessed={} if encoding or chosen in ("ascii", "utf_8") else {"encoding": chosen},
        notices=layout.notices,
    )


def read_plt(file: File) -> RawTable:
    """A GeoLife trajectory: six lines of title, then fixed columns."""
    title = bytes(file.data[:4096]).split(b"\n", _PLT_TITLE_LINES)[:-1]
    text = _Text(Census(file.data), ",", _PLT_COLUMNS)
    blocks = _blocks(text, sum(len(line) + 1 for line in title), _PLT_TITLE_LINES + 1)
    sample: dict[str, list[str]] = {name: [] for name in _PLT_COLUMNS}
    return RawTable(file.name, sample, list(blocks), is_track=True)


def _not_a_table(file: File) -> InputError:
    return InputError(
        f"{file.name} is not a table that can be read. Save it as CSV, Excel, Parquet or GPX."
    )


def _encoding(file: File, first_foreign: int) -> str:
    from charset_normalizer import from_bytes

    telling = _bytes_around(file.data, first_foreign)
    match = from_bytes(telling, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise _not_a_table(file)
    return match.encoding


def _bytes_around(data: Bytes, position: int) -> bytes:
    """Whole characters in any encoding."""
    start = max(0, position - 256) // 4 * 4
    end = start + 2**14
    while end < min(len(data), start + 2**16) and data[end - 1] > 127:
        end += 4
    return bytes(data[start:end])


def _as_utf8(data: Bytes, encoding: str) -> Bytes:
    if encoding not in ("ascii", "utf_8"):
        data = str(data, encoding, "backslashreplace").encode(errors="backslashreplace")
    if data[:_HEAD_BYTES].count(b"\r") > 2 * data[:_HEAD_BYTES].count(b"\n"):  # old Mac line ends
        return bytes(data).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def _sniff(lines: list[str]) -> str:
    """Sniff the header, or else a typical line: titles and decimal commas mislead the sniffer."""
    lines = [line[:4096] for line in lines if line.strip()]
    cells = [re.split(r"[\x01\t;|,]", line) for line in lines]
    if (header := named_header(cells)) is None:
        widths = [len(row) for row in cells] or [0]
        header = widths.index(mode(reversed(widths)))
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    line = re.sub(r"\"[^\"]*\"|[\"']", "x", "".join(lines[header : header + 1]))
    return sniffer.sniff(f"{line} ", _DELIMITERS).delimiter


def _split(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line.replace("\r", " ")], delimiter=delimiter, skipinitialspace=True)
    return next(reader, [])


def _blocks(text: _Text, start: int, line: int) -> Iterator[Block]:
    while start < len(text.census.data):
        end = _block_end(text.census, start)
        lines = text.census.between(start, end - 1).line_ends + 1
        yield Block(lines, partial(_load, text, start, end, line, lines))
        start, line = end, line + lines


def _block_end(census: Census, start: int) -> int:
    """The end of a line about a block further on, outside quotation marks if they pair up."""
    data = census.data
    first = end = data.find(b"\n", (start // _BLOCK_BYTES + 1) * _BLOCK_BYTES) + 1 or len(data)
    quotes = census.between(start, end).quotes
    for _ in range(100):
        if quotes % 2 == 0:
            return end
        previous, end = end, data.find(b"\n", end) + 1 or len(data)
        quotes += data[previous:end].count(b'"')
    return first


def _load(text: _Text, start: int, end: int, line: int, lines: int, *_: Sequence[str]) -> Rows:
    source = text.census.data
    data: bytes | memoryview = memoryview(source)[start:end]
    counts = text.census.between(start, end)
    if counts.foreign:
        data = str(data, "utf-8-sig", "backslashreplace").encode()
    if text.padded:
        data = re.sub(b'(?<=%b) +"' % re.escape(text.delimiter.encode()), b'"', data)
    if text.delimiter == " ":
        data = re.sub(rb"(?m)^ +| +(?= )", b"", data)
    table, uneven = _parse(data, text, counts.quotes > 0)
    numbers = np.arange(line, line + lines)
    broken: list[DroppedRow] = []
    last_line = source[max(start, source.rfind(b"\n", start, end - 1)) : end]
    if len(table) + len(uneven) != lines or last_line.count(b'"') % 2:
        data, first_lines, broken = _whole_rows(bytes(data), text.delimiter, line)
        table, uneven = _parse(data, text, counts.quotes > 0)
        numbers = np.resize(np.array(first_lines, np.int64), len(table) + len(uneven))
    rows = Rows(
        {name: one_array(table[name]) for name in text.names},
        np.delete(numbers, list(uneven)) if uneven else numbers,
        broken,
    )
    return without_blank_rows(
        _with_uneven(rows, {int(numbers[i]): row for i, row in uneven.items()}, text)
    )


def _parse(data: bytes | memoryview, text: _Text, quoted: bool) -> tuple[pa.Table, dict[int, str]]:
    """The rows with the right number of fields, and the others by position."""
    uneven = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    table = arrow_csv.read_csv(
        pa.BufferReader(data or b"\n"),
        arrow_csv.ReadOptions(use_threads=False, block_size=len(data) + 2, column_names=text.names),
        arrow_csv.ParseOptions(
            delimiter=text.delimiter,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(text.names, pa.string())
        ),
    )
    return table, uneven


def _whole_rows(
    data: bytes, delimiter: str, first_line: int
) -> tuple[bytes, list[int], list[DroppedRow]]:
    """Find the line on which each row starts when values span lines.

    A line whose quotation mark is never closed is blanked, or it would swallow the rows below.
    """
    lines = [line.replace("\r", "") + "\n" for line in data.decode().removesuffix("\n").split("\n")]
    starts, broken, at = [], [], 0
    while at < len(lines):
        starts.append(first_line + at)
        if '"' not in lines[at]:
            at += 1
            continue
        below = islice(map(lines.__getitem__, range(at, len(lines))), 1000)
        reader = csv.reader(below, delimiter=delimiter, strict=True)
        try:
            next(reader)
            at += reader.line_num
        except csv.Error:
            if reader.line_num > 1 or lines[at].count('"') % 2:
                broken.append(DroppedRow(OPEN_QUOTE, first_line + at, "", lines[at].strip()))
                lines[at] = "\n"
            at += 1
    return "".join(lines).encode(), starts, broken


def _with_uneven(rows: Rows, uneven: dict[int, str], text: _Text) -> Rows:
    """Add the rows that only lack their last fields, or have empty ones to spare."""
    if not uneven:
        return rows
    width, mended, broken = len(text.names), {}, list(rows.broken)
    for line, row in uneven.items():
        cells = _split(row[: csv.field_size_limit()], text.delimiter)
        if "".join(cells[width:]).strip():
            broken.append(DroppedRow(TOO_MANY_FIELDS, line, "", row))
        else:
            mended[line] = cells + [""] * (width - len(cells))
    columns = {
        name: pa.concat_arrays([column, pa.array([row[i] for row in mended.values()], pa.string())])
        for i, (name, column) in enumerate(rows.columns.items())
    }
    lines = np.concatenate([rows.lines, np.array(list(mended), np.int64)])
    return replace(rows, columns=columns, lines=lines, broken=broken)
