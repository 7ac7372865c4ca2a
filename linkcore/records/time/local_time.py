"""Infers local time. Records hold UTC, and files often state no time zone."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.records.table import HOUR_US, Records

LocalClock = Callable[[Records], Ints]
"""Gives each record's local time, in microseconds since 1970."""

_QUIET_HOURS = np.arange(1, 6)
"""The local hours in which people move least."""
_NEAR_NIGHT = np.cos((np.arange(24) - 3) * np.pi / 24) ** 4
"""A weight for each local hour, from 1 at 03:00 to 0 at 15:00."""
_LEAST_MOVES = 50
_MOVE_DEG = 0.003
"""About 300 m. A shorter step may be an error of position."""
_SAMPLE_ROWS = 1_000_000


@kept_with_first
def find_local_clock(records: Records) -> LocalClock:
    """Use the zone that the user named, or else solar time, or else a shift of whole hours.

    Solar time is wrong if the file's times are already local, and needs longitudes. It is used only
    if people move little during its night. Otherwise the shift is inferred from their quiet hours.
    """
    clock = _likeliest_clock(records)
    if clock is _solar_time and records.by_place:  # its release will have no longitudes
        return partial(_shifted, round(np.median(_solar_offset_us(records, slice(None))) / HOUR_US))
    return clock


def _likeliest_clock(records: Records) -> LocalClock:
    if records.timezone and records.timezone.upper() != "UTC":
        return partial(_in_zone, records.timezone)
    rows = _moves(records)
    if len(rows) < _LEAST_MOVES:
        return _solar_time
    written = _by_hour(records.time_us[rows])
    # Moves by hour of the day, under each of the 24 shifts and then under solar time.
    histograms = [np.roll(written, hours) for hours in range(24)]
    histograms.append(_by_hour(records.time_us[rows] + _solar_offset_us(records, rows)))
    at_night, near_night = (
        np.array(histograms)[:, _QUIET_HOURS].sum(axis=1),
        np.array(histograms) @ _NEAR_NIGHT,
    )
    # People also move little at work, but for fewer hours. `near_night` tells the two apart.
    best = int(np.argmin((at_night + near_night)[:24]))
    is_plausible = (at_night <= 2 * at_night[best] + 0.02) & (
        near_night <= np.median(near_night) + 0.02
    )
    if records.lon is not None and is_plausible[-1]:
        return _solar_time
    # Shifts above 13 hours are zones west of Greenwich.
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


def _solar_offset_us(records: Records, rows: Ints | slice) -> Ints | int:
    if records.lon is None:
        return 0
    return np.rint(records.lon[rows] / 15).astype(np.int64) * HOUR_US


def _solar_time(records: Records) -> Ints:
    return records.time_us + _solar_offset_us(records, slice(None))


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


def is_weekend(day: Ints) -> Flags:
    """Of days counted from 1 January 1970, which was a Thursday.

    >>> is_weekend(np.arange(5)).tolist()
    [False, False, True, True, False]
    """
    return (day + 3) % 7 >= 5
