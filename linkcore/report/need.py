"""Checks a release against what its recipient needs.

A release can pass the verdict and still be too coarse to use, such as daily totals for someone who
asked for hours.
"""

import pandas as pd

from linkcore.core.units import length_label
from linkcore.records.table import Records
from linkcore.records.time.calendars import PERIODS, Period
from linkcore.release.channel import Calendar
from linkcore.release.plan import Plan
from linkcore.risk.scene import Scene

_MOST_TIMES = 20_000


def unmet_need(plan: Plan, scene: Scene) -> str:
    """A sentence on what the release lacks, or "" if it meets the plan's need."""
    need, calendar, lacks = plan.need, scene.release.publication.channel.calendar, []
    # Noise moves a position about as far as cells of twice its mean length do.
    blur_m = max(plan.protections.cell_m or 0, 2 * (plan.protections.noise_m or 0))
    if need.cell_m and blur_m > need.cell_m:
        lacks.append(f"places to within {length_label(need.cell_m)}")
    if need.period in PERIODS:
        has_exact_times = calendar is None and not plan.method.is_counted
        if not (has_exact_times or _tells_periods_apart(calendar, need.period, scene.original)):
            lacks.append(f"the {period_name(need.period)}")
    if not lacks:
        return ""
    return f"The recipient needs {' and '.join(lacks)}, which this release does not give."


def period_name(period: str) -> str:
    """Unlike "hour" alone, "date and hour" cannot be mistaken for the hour of the day."""
    return {"hour": "date and hour", "day": "date"}.get(period, PERIODS[period].words)


def _tells_periods_apart(calendar: Calendar | None, needed: str, records: Records) -> bool:
    """Whether each published time lies in one needed period. No calendar means no time at all."""
    time_us = records.time_us[:: 1 + len(records) // _MOST_TIMES]
    wanted = pd.Series(Period(needed, records.timezone).stamp(time_us))
    published = calendar.stamp(time_us) if calendar else 0 * time_us
    return bool(wanted.groupby(published).nunique().max() == 1)
