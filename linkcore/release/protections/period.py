"""Gives each time as a period of the local calendar."""

from dataclasses import replace
from typing import Any

from linkcore.core.errors import SettingsError
from linkcore.core.units import quoted
from linkcore.records.time.calendars import PERIODS, Period
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import (
    Protection,
)


def stamp_periods(draft: Draft, name: str, secret: bytes) -> Draft:
    if draft.channel.calendar:
        raise SettingsError("Give either period or window_min, not both.")
    period = Period(name, draft.original.timezone)
    return replace(draft, time_us=period.stamp(draft.time_us)).through(calendar=period)


def check_period(name: str, value: Any) -> str | None:
    """The whole period is the default, and so the same as no setting."""
    if not isinstance(value, str) or value not in ("all", *PERIODS):
        raise SettingsError(
            f"{name} must be one of all, {', '.join(PERIODS)}, not {quoted(value)}."
        )
    return None if value == "all" else value


PROTECTION = Protection(
    "period",
    stamp_periods,
    check_period,
    "Period",
    lambda name: PERIODS[name].words,
    "by {}",
    "Each time becomes its period in the time zone named on the Data page, or else in UTC. The "
    "hour of the day and the day of the week keep no date.",
    ("hour", "day", "hour_of_day", "week", "weekday", "month"),
)
