"""The hour on the local clock, although times are held in UTC and the zone is often unstated."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.records.table import HOUR_US, Records

LocalClock = Callable[[Records], Ints]
"""Gives each record's local time, in microseconds since 1970."""

_QUIET_HOURS = np.arange(1, 6)
_NEAR_NIGHT = np.cos((np.arange(24) - 3) * np.pi / 24) ** 4
_LEAST_MOVES = 50
_MOVE_DEG = 0.003
_SAMPLE_ROWS = 1_000_000


def local_hours(records: Records) -> Floats:
    """The local hour of each record, from 0 up to 24."""
    return find_local_clock(records)(records) / HOUR_US % 24


@kept_with_first
def find_local_clock(records: Records) -> LocalClock:
    """The zone that the user named; else the sun's time, unless people's movements contradict it.

    Times that state no zone may be local already, and place ids have no longitude. Both show in
    when people stop moving about.
    """
    clock = _likeliest_clock(records)
    if clock is _by_the_sun and records.by_place:  # its release will have no longitudes
        return partial(_shifted, round(np.median(_sun_us(records, slice(None))) / HOUR_US))
    return clock


def _likeliest_clock(records: Records) -> LocalClock:
    if records.timezone and records.timezone.upper() != "UTC":
        return partial(_in_zone, records.timezone)
    rows = _moves(records)
    if len(rows) < _LEAST_MOVES:
        return _by_the_sun
    written = _by_hour(records.time_us[rows])
    rhythms = [np.roll(written, hours) for hours in range(24)]
    rhythms.append(_by_hour(records.time_us[rows] + _sun_us(records, rows)))
    stir, around = np.array(rhythms)[:, _QUIET_HOURS].sum(axis=1), np.array(rhythms) @ _NEAR_NIGHT
    # A working day can be as still as a night, but its lull is shorter.
    best = int(np.argmin((stir + around)[:24]))
    is_plausible = (stir <= 2 * stir[best] + 0.02) & (around <= np.median(around) + 0.02)
    if records.lon is not None and is_plausible[-1]:
        return _by_the_sun
    return partial(_shifted, 0 if is_plausible[0] else best - 24 * (best > 13))


def _moves(records: Records) -> Ints:
    """Rows at another place than the same person's record of at most three hours before."""
    head = slice(_SAMPLE_ROWS)
    soon = (np.diff(records.person[head]) == 0) & (np.diff(records.time_us[head]) <= 3 * HOUR_US)
    if records.lat is not None and records.lon is not None:
        moved = np.hypot(np.diff(records.lat[head]), np.diff(records.lon[head])) > _MOVE_DEG
    else:
        moved = np.diff(np.asarray(records.place)[head]) != 0
    return np.flatnonzero(soon & moved) + 1


def _by_hour(time_us: Ints) -> Floats:
    return np.bincount(time_us // HOUR_US % 24, minlength=24) / len(time_us)


def _sun_us(records: Records, rows: Ints | slice) -> Ints | int:
    if records.lon is None:
        return 0
    return np.rint(records.lon[rows] / 15).astype(np.int64) * HOUR_US


def _by_the_sun(records: Records) -> Ints:
    return records.time_us + _sun_us(records, slice(None))


def _shifted(hours: int, records: Records) -> Ints:
    return records.time_us + hours * HOUR_US


def _in_zone(zone: str, records: Records) -> Ints:
    return wall_clock(zone, records.time_us)


def wall_clock(zone: str | None, time_us: Ints) -> Ints:
    """What a clock in that zone shows at each instant."""
    if zone is None:
        return time_us
    times = pd.DatetimeIndex(time_us.view("datetime64[us]"), tz="UTC")
    return times.tz_convert(zone).tz_localize(None).to_numpy().view(np.int64)
