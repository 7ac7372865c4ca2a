"""Finds where a table starts among the first rows of a text file or sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from linkcore.core.errors import InputError
from linkcore.io import limits
from linkcore.io.columns.names import distinct_names, roles_named
from linkcore.io.formats.raw import PREVIEW_ROWS, SAMPLE_ROWS, RawTable
from linkcore.io.values.time_forms import looks_like_time

HEAD_ROWS = SAMPLE_ROWS + 100
_MOST_TITLE_ROWS = 60
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_NUMBERED = re.compile(r"(?i)(_c|v|x|f|var|field|col|column) ?_?\d+")
"""What Spark, R and others call columns that had no names."""


def named_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The row that names the most roles, if one names at least two."""
    best, most = None, 1
    for i, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if most < 3 and not any(map(_is_value, row)) and (count := roles_named(row)) > most:
            best, most = i, count
    return best


def lay_out(
    name: str, rows: Sequence[Sequence[str]], header_row: int | None
) -> tuple[RawTable, int]:
    """The table without its blocks, and the position of its first row of data."""
    filled = [i for i, row in enumerate(rows) if _filled(row)]
    if not filled:
        return RawTable(name), len(rows)
    if header_row and header_row - 1 not in filled:
        raise InputError(
            f"{name} has no header in row {header_row}. Choose another (--header-row)."
        )
    start = header_row - 1 if header_row else None if header_row == 0 else named_header(rows)
    if start is None:
        usual = mode(_filled(rows[i]) for i in reversed(filled))
        wide = [i for i in filled if _filled(rows[i]) >= min(usual, max(usual * 0.6, 2))]
        first_value = next((i for i in wide if any(map(_is_value, rows[i]))), wide[0])
        # A title can be as wide as a header, which is then the last of the fullest rows.
        above = [
            i for i in reversed(wide) if i < first_value and re.search(r"\w", "".join(rows[i]))
        ]
        start = max(above, key=lambda i: min(_filled(rows[i]), usual), default=first_value)
    has_header = not any(map(_is_value, rows[start])) if header_row is None else header_row > 0
    data = [i for i in filled if i >= start + has_header]
    width = mode([len(rows[i]) for i in data] or [len(rows[start])])
    if has_header:
        header = rows[start]
        named = max(i + 1 for i, cell in enumerate(header) if cell.strip())
        spilling = sum(_filled(rows[i][len(header) :]) > 0 for i in filled) > len(filled) / 2
        width = len(header) if spilling else max(width, named)
    limits.check_count(name, width, limits.MAX_COLUMNS, "columns")
    sample = {
        column: [rows[i][at].strip() if at < len(rows[i]) else "" for i in data]
        for at, column in enumerate(distinct_names(rows[start] if has_header else [], width))
    }
    is_named = has_header and not all(map(_NUMBERED.fullmatch, sample))
    table = RawTable(name, sample, (), is_named, is_text=True, head=rows[:PREVIEW_ROWS])
    if titles := filled.index(start):
        notice = f"Lines above the table were taken as a title and skipped: {titles}."
        table = replace(table, notices=(notice,))
    return table, data[0] if data else len(rows)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip())) or looks_like_time(cell)
