"""The one validated table that every analysis starts from."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Floats, Ints, Texts
from linkcore.core.errors import InputError
from linkcore.records.account import LoadReport

SECOND_US = 1_000_000
MINUTE_US = 60 * SECOND_US
HOUR_US = 60 * MINUTE_US
DAY_US = 24 * HOUR_US


@dataclass(frozen=True, eq=False)
class Towers:
    """Cell towers. A position belongs to the nearest one."""

    ids: Texts
    lat: Floats
    lon: Floats
    with_areas: bool = False
    """Whether each id is an area code, a hyphen and a cell's number in that area."""


Unit = Literal["people", "vehicles", "trips", "records"]
"""What an id stands for. In a file with no id, each trip or record has one of its own."""
_ONE = {"people": "person", "vehicles": "vehicle", "trips": "trip", "records": "record"}


@dataclass(frozen=True, eq=False)
class Column:
    """An extra column that the user asked to keep, with its values as the file has them."""

    name: str
    codes: Ints
    """Each row's position in `labels`."""
    labels: Texts
    """The distinct values as text, sorted. A missing value is the empty text."""

    def take(self, rows: Ints | Flags) -> "Column":
        return Column(self.name, self.codes[rows], self.labels)

    def relabelled(self, labels: Texts) -> "Column":
        """Give each old label a new one. Labels that become equal are merged."""
        distinct, position = np.unique(labels, return_inverse=True)
        return Column(self.name, position.astype(np.int32)[self.codes], distinct)


@dataclass(frozen=True, eq=False)
class Records:
    """Who was where and when, as columns sorted by person and then time.

    People and places are numbered from 0, and `user_ids` and `place_ids` give their names. Every
    person has at least one record. Instances compare and hash by identity, and are never changed.
    """

    user_ids: Texts
    person: Ints
    """int32 positions in `user_ids`."""
    time_us: Ints
    """int64 microseconds since 1970, UTC."""
    lat: Floats | None = None
    lon: Floats | None = None
    place: Ints | None = None
    """int32 positions in `place_ids`, which is sorted as text."""
    place_ids: Texts | None = None
    by_place: bool = False
    """Whether analyses use place ids. Always true without coordinates."""
    towers: Towers | None = None
    """If given, the places are these towers' Voronoi cells."""
    timezone: str | None = None
    """The zone that the user named for this file, if any."""
    name: str = "records"
    report: LoadReport | None = field(default=None, repr=False)
    path: Path | None = None
    """The file or folder that was read, if any, so that no output is written over it."""

    kept: tuple[Column, ...] = ()
    """The further columns that a release is to keep."""
    trip_end: Ints | None = None
    """For a table of trips, each row is one end of a trip: 2n for the start of trip n, and 2n + 1
    for its end. Both rows have the trip's id and kept values."""
    unit: Unit = "people"

    def __len__(self) -> int:
        return len(self.person)

    def __repr__(self) -> str:
        return f"<Records {self.name!r}: {len(self):,} records of {self.people:,} {self.unit}>"

    def noun(self, count: int) -> str:
        """The word for this many ids."""
        return _ONE[self.unit] if count == 1 else self.unit

    @property
    def has_ids(self) -> bool:
        return self.unit in ("people", "vehicles")

    @property
    def people(self) -> int:
        return len(self.user_ids)

    @cached_property
    def starts(self) -> Ints:
        """Person i's records are the rows from `starts[i]` up to `starts[i + 1]`."""
        return np.searchsorted(self.person, np.arange(self.people + 1, dtype=self.person.dtype))

    @property
    def records_per_person(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def extremes_us(self) -> tuple[int, int]:
        """The first and last instant, stray dates included."""
        return int(self.time_us.min()), int(self.time_us.max())

    @cached_property
    def period_us(self) -> tuple[int, int]:
        """The first and last instant, leaving out stray dates.

        A date is stray if it lies further from the middle 98% of the records than that middle is
        long (and than a day).
        """
        sample = self.time_us[:: max(1, len(self) // 200_000)]
        edge = max(len(sample) // 100, 1) if len(sample) >= 5 else 0
        low, high = np.sort(sample)[[edge, -1 - edge]]
        reach = max(high - low, DAY_US)
        first, last = self.extremes_us
        if first < low - reach:
            first = self.time_us.min(where=self.time_us >= low - reach, initial=low)
        if last > high + reach:
            last = self.time_us.max(where=self.time_us <= high + reach, initial=high)
        return int(first), int(last)

    @property
    def location(self) -> list[np.ndarray]:
        """The column of place ids, or the two of coordinates: whichever the analyses use."""
        return list(map(np.asarray, [self.place] if self.by_place else [self.lat, self.lon]))

    @property
    def days(self) -> float:
        """The length of the period, leaving out stray dates."""
        return (self.period_us[1] - self.period_us[0]) / DAY_US

    def to_frame(self) -> pd.DataFrame:
        """The columns `user` if the file has ids, `time` (UTC), `lat`, `lon` and/or `place`;
        for trips, `trip` and `trip_end` ("start" or "end"); and then the kept columns."""

        def texts(codes: Ints, labels: Texts) -> pd.Categorical:
            return pd.Categorical.from_codes(codes, pd.Index(labels))

        columns: dict[str, Any] = (
            {"user": texts(self.person, self.user_ids)} if self.has_ids else {}
        )
        columns["time"] = pd.DatetimeIndex(self.time_us.view("datetime64[us]"), tz="UTC")
        if self.lat is not None and self.lon is not None:
            columns |= {"lat": self.lat, "lon": self.lon}
        if self.place is not None and self.place_ids is not None:
            columns["place"] = texts(self.place, self.place_ids)
        if self.trip_end is not None:
            ends = texts(self.trip_end % 2, np.array(["start", "end"], object))
            columns |= {"trip": self.trip_end // 2, "trip_end": ends}
        for kept in self.kept:
            columns[kept.name + " (kept)" * (kept.name in columns)] = texts(kept.codes, kept.labels)
        return pd.DataFrame(columns)


def check_records(*files: object) -> None:
    """Refuse a path or a data frame that a script passed in place of `Records`."""
    for file in files:
        if not isinstance(file, Records | None):
            raise InputError(
                f"This needs records, not a {type(file).__name__}. "
                "Pass paths and data frames through linkcore.read first."
            )
