"""Finds where a table starts among the first rows of a text file or sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from linkcore.io.names import distinct_names, roles_named
from linkcore.io.time_forms import looks_like_time

_MOST_TITLE_ROWS = 60
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    first_data_row: int
    has_header: bool
    title_rows: int

    @property
    def notices(self) -> tuple[str, ...]:
        if not self.title_rows:
            return ()
        return (f"Lines above the table were taken as a title and skipped: {self.title_rows}.",)

    def sample(self, rows: Sequence[Sequence[str]]) -> dict[str, list[str]]:
        data = [row for row in rows[self.first_data_row :] if _filled(row)]
        return {
            name: [row[i].strip() if i < len(row) else "" for row in data]
            for i, name in enumerate(self.names)
        }


def named_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The row that names the most roles, if one names at least two."""
    best, most = None, 1
    for i, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if (count := roles_named(row)) > most and not any(map(_is_value, row)):
            best, most = i, count
        if most >= 3:
            break
    return best


def find_layout(rows: Sequence[Sequence[str]]) -> Layout | None:
    """None if all rows are blank."""
    filled = [i for i, row in enumerate(rows) if _filled(row)]
    if not filled:
        return None
    start = named_header(rows)
    if start is None:
        usual = mode(_filled(rows[i]) for i in reversed(filled))
        start = next(i for i in filled if _filled(rows[i]) >= min(usual, max(usual * 0.6, 2)))
    has_header = not any(map(_is_value, rows[start]))
    width = mode([len(rows[i]) for i in filled if i > start] or [len(rows[start])])
    if has_header:
        header = rows[start]
        named = max(i + 1 for i, cell in enumerate(header) if cell.strip())
        spilling = sum(_filled(rows[i][len(header) :]) > 0 for i in filled) > len(filled) / 2
        width = len(header) if spilling else max(width, named)
    names = distinct_names(rows[start] if has_header else [], width)
    return Layout(names, start + has_header, has_header, filled.index(start))


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip())) or looks_like_time(cell)
