"""Keeps only the end of the period."""

from linkcore.core.units import days_label
from linkcore.records.table import DAY_US
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection


def keep_last_days(draft: Draft, days: float, secret: bytes) -> Draft:
    last_us = draft.original.period_us[1]
    first_us = last_us - round(days * DAY_US) + 1
    kept = draft.keep((draft.time_us >= first_us) & (draft.time_us <= last_us))
    return kept.through(span_us=(first_us, last_us))


PROTECTION = Protection(
    "last_days",
    keep_last_days,
    Limits(1 / 24, 1e5),
    "Period kept",
    days_label,
    "only the last {}",
    "Only this many days at the end of the file are kept.",
    (730, 365, 180, 90, 60, 28, 14, 7, 3, 1),
    lambda days, records: days < records.days,
)
