"""Interprets and checks one block of rows, straight into its part of the whole table's columns."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.io.columns import Chosen
from linkcore.io.coordinates import parse_degrees, parse_positions
from linkcore.io.formats.raw import Block, RawTable, Rows, as_text, flags
from linkcore.io.ids import IdColumn
from linkcore.io.options import ReadOptions
from linkcore.io.times import NO_TIME, join_date_and_clock, parse_times
from linkcore.io.trips import parse_durations
from linkcore.records.account import DroppedRow
from linkcore.records.sorting import Columns
from linkcore.records.table import DAY_US, SECOND_US, Towers
from linkcore.records.trips import END

REPEATED_HEADER = "repeated header"
NO_USER = "missing user id"
MISSING_TIME = "missing time"
BAD_TIME = "unreadable time"
BACKWARDS = "end before start"
NO_LOCATION = "missing location"
ONLY_PLACE = "place id but no coordinates"
BAD_COORDINATE = "unreadable coordinate"
OUT_OF_RANGE = "coordinate out of range"
NULL_ISLAND = "position (0, 0)"
UNKNOWN_TOWER = "unknown tower"
DUPLICATE = "duplicate"

EXAMPLES_PER_REASON = 5
_LONGEST_EXAMPLE = 200
_ABSENT = r"(?i)^\s*(|na|n/a|#n/a|nan|nat|null|none|\\N|-)\s*$"


@dataclass(frozen=True)
class Job:
    table: RawTable
    block: Block
    chosen: Chosen
    person: str
    """Whose records these are, if no column says."""
    rows: slice
    """The block's part of the whole table's columns."""


@dataclass
class Outcome:
    rows_read: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    examples: list[DroppedRow] = field(default_factory=list)
    seen: Counter[str] = field(default_factory=Counter)
    """The traits of `Times.seen`, and `swapped`, `projected` and `no position`."""
    day_first: set[bool] = field(default_factory=set)
    """The orders of day and month that were used."""


@dataclass(frozen=True)
class Whole:
    """The table that all blocks fill."""

    columns: Columns
    """`person`, `time_us`, `lat`, `lon`, `place`, those of a trip's end, and `kept 0` and so on."""
    ids: dict[str, IdColumn]
    """For the columns that hold the numbers of texts. A trip's two places share theirs."""


def convert(job: Job, options: ReadOptions, whole: Whole) -> Outcome:
    """Fill the job's rows of the table. Dropped and unused rows get the person -1."""
    used = job.chosen.used
    rows = job.block.load(list(dict.fromkeys([*used.values(), *job.chosen.kept])))
    check = _Check(job, rows, whole)
    columns: Columns = {"person": check.people(), "time_us": check.times("", options)}
    if is_trips := END + "time" in used:
        columns[END + "time_us"] = check.end_times(columns["time_us"], options)
    by_id = "place" in used and (options.names_place or "lat" not in used)
    for end in ("", END) if is_trips else ("",):
        lat, lon, place = (end + role for role in ("lat", "lon", "place"))
        if place in used:
            columns[place] = check.places(place, required=by_id)
        if by_id and options.towers:
            columns[lat], columns[lon] = check.towers(place, columns[place], options.towers)
        elif lat in used:
            columns[lat], columns[lon] = check.coordinates(end, options, required=not by_id)
    for i, column in enumerate(job.chosen.kept):
        columns[f"kept {i}"] = whole.ids[f"kept {i}"].number(rows.columns[column])
    columns["person"][~check.kept] = -1
    whole.columns["person"][job.rows] = -1
    for name, values in columns.items():
        whole.columns[name][job.rows][: len(values)] = values
    return check.outcome


class _Check:
    """Reads the columns of some rows, dropping each bad row for the first fault found in it."""

    def __init__(self, job: Job, rows: Rows, whole: Whole) -> None:
        self.job, self.rows, self.whole = job, rows, whole
        self.used = job.chosen.used
        self.kept = np.ones(len(rows.lines), bool)
        self.outcome = Outcome(len(rows.lines) + len(rows.broken))
        for row in rows.broken:
            self.outcome.dropped[row.reason] += 1
            if self.outcome.dropped[row.reason] <= EXAMPLES_PER_REASON:
                self._note(row)

    def _note(self, row: DroppedRow) -> None:
        short = replace(row, value=row.value[:_LONGEST_EXAMPLE], file=self.job.table.name)
        self.outcome.examples.append(short)

    def _column(self, role: str) -> pa.Array:
        return self.rows.columns[self.used[role]]

    def _drop(self, bad: Flags, reason: str, role: str, values: pa.Array | None = None) -> None:
        if not bad.any() or not len(rows := np.flatnonzero(bad & self.kept)):
            return
        self.kept[rows] = False
        self.outcome.dropped[reason] += len(rows)
        first = rows[:EXAMPLES_PER_REASON]
        texts = as_text((self._column(role) if values is None else values).take(first))
        for line, text in zip(self.rows.lines[first], texts.to_pylist(), strict=True):
            self._note(DroppedRow(reason, int(line), self.used[role], text))

    def _matching(self, among: Flags, values: pa.Array, pattern: str) -> Flags:
        found = among.copy()
        if among.any():
            texts = as_text(values.take(np.flatnonzero(among)))
            found[among] = flags(pc.match_substring_regex(texts, pattern))
        return found

    def _ids(self, role: str, name: str) -> tuple[Ints, Flags]:
        codes = self.whole.ids[name].number(self._column(role))
        return codes, np.isin(codes, self.whole.ids[name].blanks, kind="sort")

    def people(self) -> Ints:
        if "user" not in self.used:
            person = self.whole.ids["person"].number(pa.array([self.job.person]))
            return person.repeat(len(self.kept))
        codes, missing = self._ids("user", "person")
        self._drop(missing, NO_USER, "user")
        return codes

    def times(self, end: str, options: ReadOptions) -> Ints:
        values = self._column(role := end + "time")
        if end + "date" in self.used:
            values = join_date_and_clock(self._column(end + "date"), values)
        times = parse_times(
            values, replace(options, timezone=None) if self.job.table.is_track else options
        )
        if self.job.table.is_track:
            del times.seen["local"]
        self.outcome.seen += times.seen
        self.outcome.day_first |= set() if times.day_first is None else {times.day_first}
        self._drop_times(times.us == NO_TIME, role, values)
        return times.us

    def _drop_times(self, bad: Flags, role: str, values: pa.Array) -> None:
        header = rf"^\s*\Q{self.used[role].replace(chr(92), '')}\E\s*$"
        self._drop(self._matching(bad, self._column(role), header), REPEATED_HEADER, role)
        self._drop(self._matching(bad, values, _ABSENT), MISSING_TIME, role)
        self._drop(bad, BAD_TIME, role, values)

    def end_times(self, start_us: Ints, options: ReadOptions) -> Ints:
        role = END + "time"
        if unit_s := self.job.chosen.duration_s:
            seconds = parse_durations(self._column(role), unit_s)
            self._drop_times(bad := ~(abs(seconds) < 1e9), role, self._column(role))
            end_us = start_us + (np.where(bad, 0, seconds) * SECOND_US).round().astype(np.int64)
        else:
            end_us = self.times(END, options)
            if self.used.get("date", "") == self.used.get(END + "date"):  # past midnight
                end_us = end_us + DAY_US * (end_us < start_us)
        self._drop(end_us < start_us, BACKWARDS, role)
        return end_us

    def places(self, role: str, required: bool) -> Ints:
        codes, missing = self._ids(role, "place")
        if required:
            self._drop(missing, NO_LOCATION, role)
        return codes

    def towers(self, role: str, place: Ints, towers: Towers) -> tuple[Floats, Floats]:
        tower = self.whole.ids["place"].tower[place]
        self._drop(tower < 0, UNKNOWN_TOWER, role)
        return towers.lat[tower], towers.lon[tower]

    def coordinates(self, end: str, options: ReadOptions, required: bool) -> tuple[Floats, Floats]:
        used, roles, place = self.used, [end + "lat", end + "lon"], end + "place"
        if used[roles[0]] == used[roles[1]]:
            read = dict(zip(roles, parse_positions(self._column(roles[0])), strict=True))
        else:
            read = {role: parse_degrees(self._column(role), used[role]) for role in roles}
        roles = roles[::-1] if options.swap_lat_lon else roles
        lat, lon = (read[role] for role in roles)
        zero = (lat == 0) & (lon == 0)
        bad = zero | ~((lat >= -90) & (lat <= 90) & (lon >= -180) & (lon <= 180))
        if not bad.any():
            return lat, lon
        if not required:
            self.outcome.seen["no position"] += int((bad & self.kept).sum())
            return lat, lon
        for role in roles:
            absent = self._matching(np.isnan(read[role]), self._column(role), _ABSENT)
            if place in used:
                self._drop(absent & ~self._ids(place, "place")[1], ONLY_PLACE, role)
            self._drop(absent, NO_LOCATION, role)
            self._drop(np.isnan(read[role]), BAD_COORDINATE, role)
        swapped = (abs(lat) > 90) & (abs(lat) <= 180) & (abs(lon) <= 90)
        projected = (abs(lat) > 360) & (abs(lon) > 360)
        self.outcome.seen["swapped"] += int((swapped & self.kept).sum())
        self.outcome.seen["projected"] += int((projected & self.kept).sum())
        self._drop(abs(lat) > 90, OUT_OF_RANGE, roles[0])
        self._drop(abs(lon) > 180, OUT_OF_RANGE, roles[1])
        self._drop(zero, NULL_ISLAND, roles[0])
        return lat, lon
