"""Gives everyone a new pseudonym at fixed intervals."""

from linkcore.core.errors import SettingsError
from linkcore.core.units import days_label
from linkcore.records.table import DAY_US
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection


def rotate_pseudonyms(draft: Draft, days: float, secret: bytes) -> Draft:
    """Periods follow the published times, or a change of name would give away a finer time."""
    if draft.channel.calendar and draft.channel.calendar.is_cyclic:
        raise SettingsError(
            "Pseudonyms cannot rotate in a release that has no dates. "
            "Leave out rotation_days, or choose another period."
        )
    return draft.through(pseudonym_us=round(days * DAY_US))


PROTECTION = Protection(
    "rotation_days",
    rotate_pseudonyms,
    Limits(1 / 24, 1e5),
    "New pseudonym every",
    days_label,
    "a new pseudonym every {}",
    "Everyone gets a fresh pseudonym this often. The attackers try to join the pieces again.",
    (90, 28, 14, 7, 3, 1, 0.25),
    lambda days, records: days < records.days,
    ("traces",),
)
