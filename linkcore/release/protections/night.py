"""Drops the hours around 02:00 local time."""

from functools import partial

from linkcore.core.arrays import Flags
from linkcore.records.table import HOUR_US, Records
from linkcore.records.time.local_time import LocalClock
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection

_MIDDLE_OF_NIGHT_H = 2


def drop_night(draft: Draft, hours: int, secret: bytes) -> Draft:
    return draft.under(partial(_outside_night, hours, draft.channel.local_clock))


def _outside_night(hours: int, clock: LocalClock, records: Records) -> Flags:
    return (clock(records) / HOUR_US - _MIDDLE_OF_NIGHT_H + hours / 2) % 24 >= hours


def _night_label(hours: float) -> str:
    ends = (round((_MIDDLE_OF_NIGHT_H + side * hours / 2) % 24 * 60) for side in (-1, 1))
    return "–".join(f"{minute // 60:02}:{minute % 60:02}" for minute in ends)


PROTECTION = Protection(
    "drop_night_hours",
    drop_night,
    Limits(1, 23, whole=True),
    "Night hours dropped",
    _night_label,
    "{} dropped",
    "Records in these local hours are dropped. Unless you named a time zone on the Data page, "
    "local time is worked out from the longitude and from when people rest.",
    (2, 4, 6, 8, 10, 12, 14),
)
