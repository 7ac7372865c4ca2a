"""Rounds each time down to the start of its window."""

from dataclasses import replace

from linkcore.core.units import duration_label
from linkcore.records.table import MINUTE_US
from linkcore.records.time.calendars import Windows
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection


def round_times(draft: Draft, window_min: float, secret: bytes) -> Draft:
    windows = Windows(round(window_min * MINUTE_US))
    return replace(draft, time_us=windows.stamp(draft.time_us)).through(calendar=windows)


PROTECTION = Protection(
    "window_min",
    round_times,
    Limits(1 / 60, 1e8),
    "Time rounding",
    duration_label,
    "times rounded to {}",
    "Each time is rounded down to the start of a window of this length.",
    (5, 15, 30, 60, 120, 240, 360, 720, 1440, 4320, 10_080, 43_200),
)
