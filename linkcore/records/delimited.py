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

from linkcore.errors import InputError
from linkcore.records import limits
from linkcore.records.account import DroppedRow
from linkcore.records.files import Bytes, File, blaming_damage
from linkcore.records.header import find_layout, named_header
from linkcore.records.raw import SAMPLE_ROWS, Block, RawTable, Rows, one_array, without_blank_rows

TOO_MANY_FIELDS = "too many fields"
OPEN_QUOTE = "unclosed quotation mark"

_BLOCK_BYTES = 2**22
_HEAD_BYTES = 2**20
_DELIMITERS = "\x01\t;|, "
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_PLT_COLUMNS = ["lat", "lon", "column 3", "altitude", "column 5", "date", "time"]
_PLT_TITLE_LINES = 6


@dataclass(frozen=True)
class _Text:
    data: Bytes
    delimiter: str
    names: list[str]
    padded: bool = False
    """Whether a space follows each delimiter, even before a quotation mark."""


def read_delimited(file: File, encoding: str | None) -> RawTable:
    chosen = encoding or _encoding(file)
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
    text = _Text(data, delimiter, layout.names, padded)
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
    text = _Text(file.data, ",", _PLT_COLUMNS)
    blocks = _blocks(text, sum(len(line) + 1 for line in title), _PLT_TITLE_LINES + 1)
    sample: dict[str, list[str]] = {name: [] for name in _PLT_COLUMNS}
    return RawTable(file.name, sample, list(blocks), is_track=True)


def _not_a_table(file: File) -> InputError:
    return InputError(
        f"{file.name} is not a table that can be read. Save it as CSV, Excel, Parquet or GPX."
    )


def _encoding(file: File) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(_telling_bytes(file.data), cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise _not_a_table(file)
    return match.encoding


def _telling_bytes(data: Bytes) -> bytes:
    """Whole characters from around the first that is not ASCII, since files can be huge."""
    codes, start = np.frombuffer(data, np.uint8), 0
    for offset in range(0, len(codes), _HEAD_BYTES):
        if (piece := codes[offset : offset + _HEAD_BYTES]).max() > 127:
            start = max(0, offset + int(np.argmax(piece > 127)) - 256) // 4 * 4
            break
    end = start + 2**14
    while end < min(len(codes), start + 2**16) and codes[end - 1] > 127:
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
    codes = np.frombuffer(text.data, np.uint8)
    while start < len(codes):
        end = _block_end(text.data, start)
        lines = _count(codes[start : end - 1], "\n") + 1
        yield Block(lines, partial(_load, text, start, end, line, lines))
        start, line = end, line + lines


def _count(codes: np.ndarray, character: str) -> int:
    pieces = (codes[i : i + 2**18] for i in range(0, len(codes), 2**18))
    return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)


def _block_end(data: Bytes, start: int) -> int:
    """The end of a line about a block further on, outside quotation marks if they pair up."""
    first = end = data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data)
    if data.find(b'"', start, end) < 0:
        return end
    quotes = _count(np.frombuffer(data, np.uint8)[start:end], '"')
    for _ in range(100):
        if quotes % 2 == 0:
            return end
        previous, end = end, data.find(b"\n", end) + 1 or len(data)
        quotes += data[previous:end].count(b'"')
    return first


def _load(text: _Text, start: int, end: int, line: int, lines: int, *_: Sequence[str]) -> Rows:
    data = bytes(memoryview(text.data)[start:end])
    if not data.isascii():
        data = data.decode("utf-8-sig", "backslashreplace").encode()
    if text.padded:
        data = re.sub(b'(?<=%b) +"' % re.escape(text.delimiter.encode()), b'"', data)
    if text.delimiter == " ":
        data = re.sub(rb"(?m)^ +| +(?= )", b"", data)
    table, uneven = _parse(data, text)
    numbers = np.arange(line, line + lines)
    broken: list[DroppedRow] = []
    if len(table) + len(uneven) != lines or data[data.rfind(b"\n", 0, -1) + 1 :].count(b'"') % 2:
        data, first_lines, broken = _whole_rows(data, text.delimiter, line)
        table, uneven = _parse(data, text)
        numbers = np.resize(np.array(first_lines, np.int64), len(table) + len(uneven))
    rows = Rows(
        {name: one_array(table[name]) for name in text.names},
        np.delete(numbers, list(uneven)),
        broken,
    )
    return without_blank_rows(
        _with_uneven(rows, {int(numbers[i]): row for i, row in uneven.items()}, text)
    )


def _parse(data: bytes, text: _Text) -> tuple[pa.Table, dict[int, str]]:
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
            newlines_in_values=b'"' in data,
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
