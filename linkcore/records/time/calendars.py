"""Ways to divide time: equal windows, and the periods of a local calendar."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints, Texts
from linkcore.records.table import DAY_US, HOUR_US
from linkcore.records.time.local_time import wall_clock

WEEK_US = 7 * DAY_US
_MONDAY_US = 4 * DAY_US
"""5 January 1970."""
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True)
class _Form:
    words: str
    length_us: int
    label: str
    """For `strftime`."""
    pattern: str


PERIODS = {
    "hour": _Form("hour", HOUR_US, "%Y-%m-%dT%H:00", r"\d{4}-\d\d-\d\dT\d\d:00"),
    "day": _Form("day", DAY_US, "%Y-%m-%d", r"\d{4}-\d\d-\d\d"),
    "week": _Form("week", WEEK_US, "%G-W%V", r"\d{4}-W\d\d"),
    "month": _Form("month", 30 * DAY_US, "%Y-%m", r"\d{4}-\d\d"),
    "hour_of_day": _Form("hour of the day", HOUR_US, "%H:00", r"\d\d:00"),
    "weekday": _Form("day of the week", DAY_US, "", "|".join(_WEEKDAYS)),
}


@dataclass(frozen=True)
class Windows:
    """Equal windows, counted from midnight UTC on 1 January 1970."""

    length_us: int
    is_cyclic = False
    zone = None

    def stamp(self, time_us: Ints) -> Ints:
        return time_us // self.length_us * self.length_us

    def labels(self, stamp_us: Ints) -> Texts:
        return np.asarray(
            pd.to_datetime(stamp_us, unit="us").strftime("%Y-%m-%dT%H:%M:%SZ"), object
        )


@dataclass(frozen=True)
class Period:
    """A kind of calendar period, such as a month, in a time zone.

    A stamp is the period's start as the wall clock in `zone` shows it. Hours of the day and days of
    the week are stamped in the week of 5 January 1970.
    """

    name: str
    zone: str | None = None

    @classmethod
    def of_label(cls, label: str, zone: str | None) -> "Period | None":
        names = (name for name, form in PERIODS.items() if re.fullmatch(form.pattern, label))
        return next((cls(name, zone) for name in names), None)

    @property
    def length_us(self) -> int:
        return PERIODS[self.name].length_us

    @property
    def is_cyclic(self) -> bool:
        return self.name in ("hour_of_day", "weekday")

    def stamp(self, time_us: Ints) -> Ints:
        return self.start_of(wall_clock(self.zone, time_us))

    def start_of(self, wall_us: Ints) -> Ints:
        if self.name == "month":
            months = wall_us.view("datetime64[us]").astype("datetime64[M]")
            return months.astype("datetime64[us]").view(np.int64)
        since_us = (wall_us - _MONDAY_US) // self.length_us * self.length_us
        if self.is_cyclic:
            since_us %= DAY_US if self.name == "hour_of_day" else WEEK_US
        return since_us + _MONDAY_US

    def labels(self, stamp_us: Ints) -> Texts:
        """Such as 2016-06, 2016-W22, 08:00 or Monday.

        >>> Period("week").labels(Period("week").stamp(np.array([0])))[0]
        '1970-W01'
        """
        starts = pd.to_datetime(stamp_us, unit="us")
        if self.name == "weekday":
            return np.array(_WEEKDAYS, object)[starts.day_of_week]
        return np.asarray(starts.strftime(PERIODS[self.name].label), object)

    def stamps_of(self, labels: Texts) -> Ints:
        """The inverse of `labels`."""
        if self.name == "weekday":
            return pd.Index(_WEEKDAYS).get_indexer(pd.Index(labels)) * DAY_US + _MONDAY_US
        day, form = ("-1", "-%u") if self.name == "week" else ("", "")
        starts = pd.to_datetime(pd.Index(labels) + day, format=PERIODS[self.name].label + form)
        return self.start_of(starts.as_unit("us").to_numpy().view(np.int64))

    def times(self, stamp_us: Ints) -> Texts:
        """As a column of times: the local start with its offset, or else the label."""
        if self.is_cyclic:
            return self.labels(stamp_us)
        starts = pd.to_datetime(stamp_us, unit="us").tz_localize(
            self.zone or "UTC", np.ones(len(stamp_us), bool), nonexistent="shift_forward"
        )
        return np.array([start.isoformat() for start in starts], object)
