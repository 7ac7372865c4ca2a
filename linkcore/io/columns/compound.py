"""Joins columns that only mean something together, and adds those that a file's path holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.io.columns.names import describes_record, role_of, squashed, tiers
from linkcore.io.columns.people import partition_keys
from linkcore.io.formats.raw import ABSENT, RawTable, Rows, as_text
from linkcore.io.options import ReadOptions
from linkcore.io.problems import ColumnError
from linkcore.io.values.coordinates import letters_for_west
from linkcore.io.values.time_forms import has_clock, looks_like_time, may_be_clock
from linkcore.records.table import Towers

CELL = "cell id (with its area code)"
_DAY_PARTS = ("year|yr|jahr|annee|ano|anno", "month|monat|mois|mes|mese", "day|tag|jour|dia|giorno")
_CLOCK_PARTS = ("hours?|hr|stunde", "min(ute)?s?", "se[ck](ond|unde)?s?")
_ANGLE_PARTS = ("deg(rees?)?", "min(utes?)?", "sec(onds?)?")
_NORTH_SOUTH = "n|s|north|south|nor[dt]e?|s[uü][dlr]"
_EAST_WEST = "e|w|o|east|west|ost|este?|o[uv]?este?"
_HEMISPHERES = {
    ("lat",): _NORTH_SOUTH,
    ("lon",): _EAST_WEST,
    ("lat", "lon"): rf"({_NORTH_SOUTH})\W*({_EAST_WEST})",
}
_NAMES_HEMISPHERE = re.compile("hemi|^hem$|quad|ref$|^ns|^ew|itud|^lat(?!e)|^lon|^lng|(lat|lon)$")
_TWELVE_HOURS = r"(.* )?(0?[1-9]|1[0-2])(:\d\d){1,2}"
_AREA_CODE = re.compile(r"(0x)?\w{1,6}(\.0)?")


def with_compounds(table: RawTable, options: ReadOptions) -> RawTable:
    """The user's own choice of a column stands."""
    for key, value in partition_keys(table.name).items():
        table = table if key in table.columns else with_constant(table, key, value)
    if options.place_col in (None, CELL) and (options.towers is None or options.towers.with_areas):
        table = with_cell_areas(table)
    for axis in "lat(itude)?", "lon(g|gitude)?":
        if len(parts := _parts(table, [axis + part for part in _ANGLE_PARTS])) > 1:
            table = _joined(table, parts[0], parts, " ")
    for clock, half in pairwise(table.columns):
        if _holds_only(table.sample[half], "am|pm") and _holds_only(
            table.sample[clock], _TWELVE_HOURS
        ):
            table = _joined(table, clock, [clock, half], " ")
    return with_hemispheres(_with_times(table, options), may_ask=not options.lat_col)


def _with_times(table: RawTable, options: ReadOptions) -> RawTable:
    """A date and a time of day from their parts, where no column holds them whole."""
    day, clock = _parts(table, _DAY_PARTS), _parts(table, _CLOCK_PARTS)
    if not day + clock or {options.time_col, options.date_col} & {*day, *clock}:
        return table
    others = [c for c in table.columns if c not in day and not re.search("birth|dob", squashed(c))]
    named = [
        c for c in others if role_of(c) in ("time", "date") or table.mostly(c, looks_like_time)
    ]
    clocks = [c for c in named if table.mostly(c, may_be_clock)]
    days = [c for c in named if table.mostly(c, looks_like_time) and not table.mostly(c, has_clock)]
    if len(day) == 3 and named == clocks:
        table, days = _joined(table, "date (from its parts)", day, "-"), day
    if clock and days and set(named) <= set(days) and table.mostly(clock[0], str.isdecimal):
        table = _joined(table, "time (from its parts)", clock, ":", *["00"] * (3 - len(clock)))
    return table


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


def with_hemispheres(table: RawTable, may_ask: bool) -> RawTable:
    """A column of compass points gives the coordinates their signs if it is one of a pair, or if
    its name says what it is. Any other may be a heading or a region."""
    found = {
        column: roles
        for column in table.columns
        for roles, points in _HEMISPHERES.items()
        if _holds_only(table.sample[column], points)
    }
    is_pair = {("lat",), ("lon",)} <= set(found.values())
    for column, roles in found.items():
        is_named = _NAMES_HEMISPHERE.search(squashed(column))
        if is_named or (is_pair if len(roles) == 1 else not table.has_header):
            before = table.columns[: table.columns.index(column)][-len(roles) :]
            for role, beside in zip(roles, before or roles, strict=False):
                named = [c for group in tiers(role, table.columns) for c in group if c not in found]
                degrees = beside if beside in named or not named else named[0]
                table = _signed(table, degrees, column, role) if degrees in table.sample else table
            table = table.without([column])
        elif len(roles) == 2 and may_ask and _may_be_signs(table, column):
            raise ColumnError(
                f"{table.name}, column {column!r}: {table.values(column)[0]!r} may be the "
                "hemispheres of the coordinates. If so, call the column 'hemisphere'. If not, name "
                "the latitude (--lat-col).",
                "lat_col",
                table.columns,
            )
    return table


def _holds_only(values: list[str], pattern: str) -> bool:
    """Apart from gaps and a few slips."""
    counts = Counter(values)
    fits = sum(n for value, n in counts.items() if re.fullmatch(pattern, value, re.IGNORECASE))
    return fits > 0 and fits > 0.9 * sum(n for v, n in counts.items() if not re.match(ABSENT, v))


def _may_be_signs(table: RawTable, column: str) -> bool:
    degrees = [v for c in table.columns if role_of(c) in ("lat", "lon") for v in table.values(c)]
    is_unsigned = bool(degrees) and not any(value.startswith("-") for value in degrees)
    return is_unsigned and set(table.values(column)) != {"NE"} and not describes_record(column)


def _signed(table: RawTable, degrees: str, points: str, role: str) -> RawTable:
    """A coordinate whose hemisphere is not given is left empty."""
    west = f"(west|o[uv]?este?|[{letters_for_west(table, points)}])$"

    def sign(rows: Rows) -> pa.Array:
        size, point = (pc.utf8_trim_whitespace(as_text(rows.columns[c])) for c in (degrees, points))
        has = partial(pc.match_substring_regex, point, ignore_case=True)
        negative = pc.replace_substring_regex(size, r"^\+?(\d)", r"-\1")
        signed = pc.if_else(has("^s" if role == "lat" else west), negative, size)
        return pc.if_else(has(f"^({'|'.join(_HEMISPHERES.values())})$"), signed, "")

    return table.with_column(degrees, [degrees, points], sign)


def towers_for(table: RawTable, towers: Towers | None) -> Towers | None:
    """Towers without their area codes, if the records have none and need none."""
    if towers is None or not towers.with_areas or CELL in table.columns:
        return towers
    bare = np.array([name.split("-", 1)[-1] for name in towers.ids], object)
    return replace(towers, ids=bare) if len(set(bare)) == len(bare) else towers


def _named(table: RawTable, pattern: str) -> list[str]:
    return [column for column in table.columns if re.fullmatch(pattern, squashed(column))]


def _parts(table: RawTable, patterns: Sequence[str]) -> list[str]:
    """A column for each pattern, as far as there are any."""
    return [found[0] for found in takewhile(bool, (_named(table, p) for p in patterns))]


def _joined(table: RawTable, name: str, parts: Sequence[str], mark: str, *padding: str) -> RawTable:
    """The column `name` in place of `parts`. It is empty where the last part is."""

    def join(rows: Rows) -> pa.Array:
        texts = [pc.utf8_trim_whitespace(as_text(rows.columns[part])) for part in parts]
        whole = pc.binary_join_element_wise(*texts, *padding, mark)
        return pc.if_else(pc.equal(texts[-1], ""), "", whole)

    return table.with_column(name, parts, join).without(set(parts) - {name})
