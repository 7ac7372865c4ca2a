"""Interprets and checks some rows of a file."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.io.columns.roles import Chosen
from linkcore.io.columns.trips import parse_durations
from linkcore.io.formats.raw import ABSENT, RawTable, Rows, as_text, flags
from linkcore.io.options import ReadOptions
from linkcore.io.values.coordinates import are_placeholders, parse_coordinates
from linkcore.io.values.ids import BLANK, IdColumn
from linkcore.io.values.times import NO_TIME, Evidence, join_date_and_clock, parse_times
from linkcore.records.account import DroppedRow
from linkcore.records.sorting import Columns
from linkcore.records.table import DAY_US, SECOND_US
from linkcore.records.trips import END

REPEATED_HEADER = "repeated header"
BAD_TIME = "unreadable time"
NO_LOCATION = "missing location"
ONLY_PLACE = "place id but no coordinates"
OUT_OF_RANGE = "coordinate out of range"
NULL_ISLAND = "position (0, 0)"
NO_FIX = "placeholder for a position"
UNKNOWN_TOWER = "unknown tower"

EXAMPLES_PER_REASON = 5


@dataclass
class Tally(Evidence):
    rows_read: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[DroppedRow]] = field(default_factory=dict)

    def note(self, row: DroppedRow) -> None:
        if len(rows := self.examples.setdefault(row.reason, [])) < EXAMPLES_PER_REASON:
            rows.append(replace(row, value=row.value[:200]))

    @classmethod
    def of(cls, parts: list["Tally"]) -> "Tally":
        total = cls()
        for part in parts:
            total.rows_read += part.rows_read
            total.seen += part.seen
            total.dropped += part.dropped
            total.offsets |= part.offsets
            for row in chain(*part.examples.values()):
                total.note(row)
        return total


@dataclass
class Conversion:
    """Drops each bad row for the first fault found in it."""

    table: RawTable
    rows: Rows
    chosen: Chosen
    options: ReadOptions
    ids: dict[str, IdColumn]
    """For `person`, `place`, and `kept 0` and so on."""
    tally: Tally

    def columns(self) -> Columns:
        """Dropped rows get the person -1."""
        rows, used, options = self.rows, self.chosen.used, self.options
        self._kept = np.ones(len(rows.lines), bool)
        self.tally.rows_read += len(rows.lines) + len(rows.broken)
        for row in rows.broken:
            self.tally.dropped[row.reason] += 1
            self.tally.note(replace(row, file=self.table.name))
        columns: Columns = {"person": np.zeros(len(rows.lines), np.int32)}
        if "user" in used:
            columns["person"] = self.ids["person"].number(self._column("user"))
            self._drop(columns["person"] == BLANK, "missing user id", "user")
        by_id = "place" in used and (options.names_place or "lat" not in used)
        for end in ("", END) if END + "time" in used else ("",):
            columns[end + "time_us"] = (
                self._end_times(columns["time_us"]) if end else self._times("")
            )
            lat, lon, place = (end + role for role in ("lat", "lon", "place"))
            if place in used:
                columns[place] = self.ids["place"].number(self._column(place))
                self._drop((columns[place] == BLANK) & by_id, NO_LOCATION, place)
            if by_id and (towers := options.towers):  # their ids were numbered first
                self._drop(columns[place] > len(towers.ids), UNKNOWN_TOWER, place)
                columns[lat], columns[lon] = (
                    x.take(columns[place] - 1, mode="clip") for x in (towers.lat, towers.lon)
                )
            elif lat in used:
                columns[lat], columns[lon] = self._coordinates(lat, lon, columns.get(place), by_id)
        for i, column in enumerate(self.chosen.kept):
            columns[f"kept {i}"] = self.ids[f"kept {i}"].number(rows.columns[column])
        columns["person"][~self._kept] = -1
        return columns

    def _column(self, role: str) -> pa.Array:
        return self.rows.columns[self.chosen.used[role]]

    def _drop(self, bad: Flags, reason: str, role: str, values: pa.Array | None = None) -> None:
        if len(rows := np.flatnonzero(bad & self._kept)):
            self._kept[rows] = False
            self.tally.dropped[reason] += len(rows)
            first, column = rows[:EXAMPLES_PER_REASON], self.chosen.used[role]
            texts = as_text((self._column(role) if values is None else values).take(first))
            for line, text in zip(self.rows.lines[first].tolist(), texts.to_pylist(), strict=True):
                self.tally.note(DroppedRow(reason, line, column, text, self.table.name))

    def _times(self, end: str) -> Ints:
        values = self._column(role := end + "time")
        if end + "date" in self.chosen.used:
            values = join_date_and_clock(self._column(end + "date"), values)
        options = replace(self.options, timezone=None) if self.table.is_track else self.options
        us = parse_times(values, options, self.tally)
        if self.table.is_track:
            del self.tally.seen["local"]
        self._drop_times(us == NO_TIME, role, values)
        return us

    def _drop_times(self, bad: Flags, role: str, values: pa.Array) -> None:
        header = rf"^\s*\Q{self.chosen.used[role].replace(chr(92), '')}\E\s*$"
        self._drop(_matching(bad, self._column(role), header), REPEATED_HEADER, role)
        self._drop(_matching(bad, values, ABSENT), "missing time", role)
        self._drop(bad, BAD_TIME, role, values)

    def _end_times(self, start_us: Ints) -> Ints:
        role, used = END + "time", self.chosen.used
        if unit_s := self.chosen.duration_s:
            seconds = parse_durations(self._column(role), unit_s)
            self._drop_times(bad := ~(abs(seconds) < 1e9), role, self._column(role))
            end_us = start_us + (np.where(bad, 0, seconds) * SECOND_US).round().astype(np.int64)
        else:
            end_us = self._times(END)
            if used.get("date", "") == used.get(END + "date"):  # it may end after midnight
                end_us = end_us + DAY_US * (end_us < start_us)
        self._drop(end_us < start_us, "end before start", role)
        return end_us

    def _coordinates(
        self, y: str, x: str, place: Ints | None, by_id: bool
    ) -> tuple[Floats, Floats]:
        """`y` and `x` are the roles. Where place ids are used, no row is dropped."""
        lat, lon = parse_coordinates(
            self.table, self.rows, self.chosen.used[y], self.chosen.used[x]
        )
        if self.options.swap_lat_lon or self.chosen.is_lon_first:
            lat, lon, y, x = lon, lat, x, y
        north, east = abs(lat), abs(lon)
        zero, no_fix = (north < 1e-6) & (east < 1e-6), are_placeholders(lat, lon)
        bad = zero | no_fix | ~((north <= 90) & (east <= 180))
        if by_id or not bad.any():
            self.tally.count("no position", bad & self._kept)
            return lat, lon
        for role, degrees in (y, lat), (x, lon):
            absent = _matching(np.isnan(degrees), self._column(role), ABSENT)
            self._drop(absent & (place is not None and place != BLANK), ONLY_PLACE, role)
            self._drop(absent, NO_LOCATION, role)
            self._drop(np.isnan(degrees), "unreadable coordinate", role)
        self._drop(zero, NULL_ISLAND, y)
        self._drop(no_fix, NO_FIX, y)
        self.tally.count("swapped", self._kept & (north > 90) & (north <= 180) & (east <= 90))
        self.tally.count("projected", self._kept & (np.maximum(north, east) > 360))
        minutes = np.fmax(north.clip(max=9099) % 100, east.clip(max=18_099) % 100)
        self.tally.count("minutes", self._kept & (minutes < 60) & (np.maximum(north, east) > 360))
        self._drop(north > 90, OUT_OF_RANGE, y)
        self._drop(east > 180, OUT_OF_RANGE, x)
        return lat, lon


def _matching(among: Flags, values: pa.Array, pattern: str) -> Flags:
    found = among.copy()
    if among.any():
        found[among] = flags(pc.match_substring_regex(as_text(values.filter(among)), pattern))
    return found
