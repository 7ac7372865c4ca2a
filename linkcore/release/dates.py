"""The dates that a release covers."""

from datetime import date

import numpy as np
import pandas as pd

from linkcore.records.table import MINUTE_US
from linkcore.records.time.calendars import PERIODS, Period
from linkcore.records.time.local_time import wall_clock
from linkcore.release.method import Method
from linkcore.release.provenance import Release

_FEWEST_ON_A_DATE = 10


def shown_span(table: pd.DataFrame, method: Method) -> tuple[pd.Timestamp, pd.Timestamp] | None:
    """The first and last instant of an exported table's periods, on the clock that it uses.

    None if it shows no dates. It reads nothing but the table, and so gives nothing more away.
    """
    name = "period" if method.is_counted else "start_time" if method.kind == "trips" else "time"
    if name not in table or table.empty:
        return None
    ends, chosen = np.array([str(table[name].min()), str(table[name].max())]), method.protections
    period = Period.of_label(ends[0], None)
    if period and period.is_cyclic:
        return None
    try:
        first, last = (
            pd.to_datetime(period.stamps_of(ends), unit="us")
            if period
            else pd.to_datetime([end[:19] for end in ends], format="ISO8601")
        )
    except ValueError:
        return None
    unit = period.name if period else chosen.period
    length_us = PERIODS[unit].length_us if unit else (chosen.window_min or 0) * MINUTE_US
    if unit == "month":
        length_us = last.days_in_month * PERIODS["day"].length_us
    return first, last + np.timedelta64(max(round(length_us) - 1, 0), "us")


def shared_dates(release: Release, method: Method) -> tuple[date, date] | None:
    """For a release that shows no dates: from the day by which many of its people have appeared,
    to the last that as many reach. So nobody's stray date shows.

    None under a guarantee, which would not cover them.
    """
    original, rows = release.provenance.original, release.provenance.source_row
    times = pd.Series(original.time_us[rows]).groupby(original.person[rows])
    least = max(method.protections.min_people or 0, _FEWEST_ON_A_DATE, times.ngroups // 100)
    if method.protections.epsilon or times.ngroups < 2 * least:
        return None
    ends_us = np.array([np.sort(times.min())[least - 1], np.sort(times.max())[-least]])
    first, last = pd.to_datetime(wall_clock(original.timezone, ends_us), unit="us")
    return first.date(), last.date()
