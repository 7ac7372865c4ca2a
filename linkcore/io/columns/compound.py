"""Joins columns that only mean something together, and adds those that a file's path holds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.io.columns.names import squashed, tiers
from linkcore.io.columns.people import partition_keys
from linkcore.io.formats.raw import ABSENT, RawTable, Rows, as_text
from linkcore.io.options import ReadOptions
from linkcore.records.table import Towers

CELL = "cell id (with its area code)"
_TIME = "time (from its parts)"
_TIME_PARTS = ("year", "month", "day", "hours?", "min(ute)?s?", "sec(ond)?s?")
_HEMISPHERES = {"lat": "n|s|north|south|nord|s[uü]d", "lon": "e|w|o|east|west|ost"}
_AREA_CODE = re.compile(r"(0x)?\w{1,6}(\.0)?")


def with_compounds(table: RawTable, options: ReadOptions) -> RawTable:
    """The user's own choice of a column stands."""
    for key, value in partition_keys(table.name).items():
        table = table if key in table.columns else with_constant(table, key, value)
    if options.place_col in (None, CELL) and (options.towers is None or options.towers.with_areas):
        table = with_cell_areas(table)
    parts = [next(iter(_named(table, part)), "") for part in _TIME_PARTS]
    found = parts[: [*parts, ""].index("")]
    if (
        len(found) >= 3
        and options.time_col in (None, _TIME)
        and not _named(table, ".*(time|date).*|ts")
    ):
        table = _joined(table, _TIME, found, "-- ::", ":00" if len(found) == 4 else "")
    return with_hemispheres(table)


def with_constant(table: RawTable, name: str, value: str) -> RawTable:
    return table.with_column(name, (), lambda rows: pa.repeat(value, len(rows.lines)))


def with_cell_areas(table: RawTable) -> RawTable:
    """Networks reuse cell numbers in every area. A `tac` of eight digits is a handset's type."""
    names = "lac|tac|(location|tracking)areacode" + "|area" * bool(_named(table, "mcc"))
    areas = [
        column for column in _named(table, names) if table.mostly(column, _AREA_CODE.fullmatch)
    ]
    cells = _named(table, "cell(id)?|cid?")
    return _joined(table, CELL, [areas[0], cells[0]], "-") if areas and cells else table


def with_hemispheres(table: RawTable) -> RawTable:
    """A column of compass points counts if it is one of a pair, or if its name says what it is."""
    found = {
        role: (before, column)
        for before, column in reversed(list(pairwise(table.columns)))
        for role, points in _HEMISPHERES.items()
        if (words := [v for v in table.values(column) if not re.fullmatch(ABSENT, v)])
        and all(re.fullmatch(points, word, re.IGNORECASE) for word in words)
    }
    for role, (before, column) in found.items():
        if len(found) == 2 or re.search("hemi|ref$|^ns|^ew|lat|lon", squashed(column)):
            named = [c for group in tiers(role, table.columns) for c in group if c != column]
            degrees = before if before in named or not named else named[0]
            table = _joined(table, degrees, [degrees, column], " ")
    return table


def towers_for(table: RawTable, towers: Towers | None) -> Towers | None:
    """Towers without their area codes, if the records have none and need none."""
    if towers is None or not towers.with_areas or CELL in table.columns:
        return towers
    bare = np.array([name.split("-", 1)[-1] for name in towers.ids], object)
    return replace(towers, ids=bare) if len(set(bare)) == len(bare) else towers


def _named(table: RawTable, pattern: str) -> list[str]:
    return [column for column in table.columns if re.fullmatch(pattern, squashed(column))]


def _joined(
    table: RawTable, name: str, parts: Sequence[str], marks: str, ending: str = ""
) -> RawTable:
    """The column `name` in place of `parts`. It is empty where the last part is."""

    def join(rows: Rows) -> pa.Array:
        first, *rest = (pc.utf8_trim_whitespace(as_text(rows.columns[part])) for part in parts)
        pieces = [piece for pair in zip(marks, rest, strict=False) for piece in pair]
        whole = pc.binary_join_element_wise(first, *pieces, ending, "")
        return pc.if_else(pc.equal(rest[-1], ""), "", whole)

    return table.with_column(name, parts, join)
