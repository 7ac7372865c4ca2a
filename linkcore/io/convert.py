"""Interprets and checks one block of rows, straight into its part of the whole table's columns."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.io.coordinates import parse_degrees, parse_positions
from linkcore.io.formats.raw import Block, RawTable, Rows, as_text, flags
from linkcore.io.ids import IdColumn
from linkcore.io.options import ReadOptions
from linkcore.io.times import NO_TIME, join_date_and_clock, parse_times
from linkcore.records.account import DroppedRow
from linkcore.records.table import Towers

REPEATED_HEADER = "repeated header"
NO_USER = "missing user id"
MISSING_TIME = "missing time"
BAD_TIME = "unreadable time"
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
    used: dict[str, str]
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
    day_first: bool | None = None


@dataclass(frozen=True)
class Whole:
    """The table that all blocks fill."""

    person: Ints
    rows: np.ndarray
    """The other columns, as `sorting.empty_rows` lays them out."""
    people: IdColumn
    places: IdColumn


def convert(job: Job, options: ReadOptions, whole: Whole) -> Outcome:
    """Fill the job's rows of the table. Dropped and unused rows get the person -1."""
    rows = job.block.load(list(dict.fromkeys(job.used.values())))
    check = _Check(job, rows, whole)
    person = check.people()
    columns: dict[str, np.ndarray] = {"time_us": check.times(options)}
    by_id = "place" in job.used and (options.place_col is not None or "lat" not in job.used)
    if "place" in job.used:
        columns["place"] = check.places(required=by_id)
    if by_id and options.towers:
        columns["lat"], columns["lon"] = check.tower_positions(columns["place"], options.towers)
    elif "lat" in job.used:
        columns["lat"], columns["lon"] = check.coordinates(options, required=not by_id)
    person[~check.kept] = -1
    whole.person[job.rows][: len(person)] = person
    whole.person[job.rows][len(person) :] = -1
    for name in whole.rows.dtype.names or ():
        whole.rows[name][job.rows][: len(person)] = columns[name]
    return check.outcome


class _Check:
    """Reads the columns of some rows, dropping each bad row for the first fault found in it."""

    def __init__(self, job: Job, rows: Rows, whole: Whole) -> None:
        self.job, self.rows, self.whole = job, rows, whole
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
        return self.rows.columns[self.job.used[role]]

    def _drop(self, bad: Flags, reason: str, role: str, values: pa.Array | None = None) -> None:
        if not bad.any() or not len(rows := np.flatnonzero(bad & self.kept)):
            return
        self.kept[rows] = False
        self.outcome.dropped[reason] += len(rows)
        first = rows[:EXAMPLES_PER_REASON]
        texts = as_text((self._column(role) if values is None else values).take(first))
        for line, text in zip(self.rows.lines[first], texts.to_pylist(), strict=True):
            self._note(DroppedRow(reason, int(line), self.job.used[role], text))

    def _matching(self, among: Flags, values: pa.Array, pattern: str) -> Flags:
        found = among.copy()
        if among.any():
            texts = as_text(values.take(np.flatnonzero(among)))
            found[among] = flags(pc.match_substring_regex(texts, pattern))
        return found

    def _ids(self, role: str, ids: IdColumn) -> tuple[Ints, Flags]:
        codes = ids.number(self._column(role))
        return codes, np.isin(codes, ids.blanks, kind="sort")

    def people(self) -> Ints:
        if "user" not in self.job.used:
            return self.whole.people.number(pa.array([self.job.person])).repeat(len(self.kept))
        codes, missing = self._ids("user", self.whole.people)
        self._drop(missing, NO_USER, "user")
        return codes

    def times(self, options: ReadOptions) -> Ints:
        values = self._column("time")
        if "date" in self.job.used:
            values = join_date_and_clock(self._column("date"), values)
        times = parse_times(
            values, replace(options, timezone=None) if self.job.table.is_track else options
        )
        if self.job.table.is_track:
            del times.seen["local"]
        self.outcome.seen += times.seen
        self.outcome.day_first = times.day_first
        if (bad := times.us == NO_TIME).any():
            header = rf"^\s*\Q{self.job.used['time'].replace(chr(92), '')}\E\s*$"
            self._drop(self._matching(bad, self._column("time"), header), REPEATED_HEADER, "time")
            self._drop(self._matching(bad, values, _ABSENT), MISSING_TIME, "time")
            self._drop(bad, BAD_TIME, "time", values)
        return times.us

    def places(self, required: bool) -> Ints:
        codes, missing = self._ids("place", self.whole.places)
        if required:
            self._drop(missing, NO_LOCATION, "place")
        return codes

    def tower_positions(self, place: Ints, towers: Towers) -> tuple[Floats, Floats]:
        tower = self.whole.places.tower[place]
        self._drop(tower < 0, UNKNOWN_TOWER, "place")
        return towers.lat[tower], towers.lon[tower]

    def coordinates(self, options: ReadOptions, required: bool) -> tuple[Floats, Floats]:
        used = self.job.used
        roles = ("lon", "lat") if options.swap_lat_lon else ("lat", "lon")
        if used["lat"] == used["lon"]:
            read = dict(zip(("lat", "lon"), parse_positions(self._column("lat")), strict=True))
        else:
            read = {role: parse_degrees(self._column(role), used[role]) for role in roles}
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
            if "place" in used:
                self._drop(absent & ~self._ids("place", self.whole.places)[1], ONLY_PLACE, role)
            self._drop(absent, NO_LOCATION, role)
            self._drop(np.isnan(read[role]), BAD_COORDINATE, role)
        swapped = (abs(lat) > 90) & (abs(lat) <= 180) & (abs(lon) <= 90)
        projected = (abs(lat) > 360) & (abs(lon) > 360)
        self.outcome.seen["swapped"] += int((swapped & self.kept).sum())
        self.outcome.seen["projected"] += int((projected & self.kept).sum())
        self._drop(abs(lat) > 90, OUT_OF_RANGE, roles[0])
        self._drop(abs(lon) > 180, OUT_OF_RANGE, roles[1])
        self._drop(zero, NULL_ISLAND, "lat")
        return lat, lon
