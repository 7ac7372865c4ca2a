"""The local time of records whose times are UTC and whose zone is seldom stated."""

import numpy as np
import pandas as pd

from linkcore.arrays import Floats
from linkcore.records.table import HOUR_US, Records

_SLEEP_HOURS = np.arange(1, 7)


def local_hours(records: Records) -> Floats:
    """The hour of the day on the wall clock at each record, from 0 up to 24.

    A zone that the user named decides. Otherwise the clock is put to the sun, by longitude, unless
    people move about at least twice as much in the small hours of that clock as in those of the
    times as written, or of the best whole shift: files often hold local times marked as UTC.
    """
    if records.timezone:
        utc = pd.DatetimeIndex(records.time_us.view("datetime64[us]"), tz="UTC")
        wall = utc.tz_convert(records.timezone).tz_localize(None).to_numpy().view(np.int64)
        return wall % (24 * HOUR_US) / HOUR_US
    written = records.time_us % (24 * HOUR_US) / HOUR_US
    by_sun = written if records.lon is None else (written + np.round(records.lon / 15)) % 24
    moves = _moves(records)
    sun, as_written = (_restlessness(hours[moves]) for hours in (by_sun, written))
    shift = int(sun.argmin())
    if sun[0] < 2 * min(sun[shift], as_written[0]):
        return by_sun
    return written if as_written[0] < 2 * sun[shift] else (by_sun + shift) % 24


def _moves(records: Records) -> np.ndarray:
    """The rows at which someone is somewhere new. A phone that logs all night makes none."""
    if records.lat is None or records.lon is None:
        is_new = np.diff(np.asarray(records.place)) != 0
    else:
        is_new = np.abs(np.diff(records.lat)) + np.abs(np.diff(records.lon)) > 0.003
    return np.flatnonzero(is_new & (np.diff(records.person) == 0)) + 1


def _restlessness(hours: Floats) -> Floats:
    """The moves from 01:00 to 07:00 if the clock is put forward by 0, 1 … 23 hours.

    Ten are added to each, so that a handful of records moves no clock.
    """
    by_hour = np.bincount(hours.astype(int), minlength=24)
    return by_hour[(_SLEEP_HOURS - np.arange(24)[:, None]) % 24].sum(axis=1) + 10.0
