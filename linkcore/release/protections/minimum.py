"""Leaves out every row or figure that few people share."""

from linkcore.release.draft import Draft
from linkcore.release.protections.protection import (
    Limits,
    Protection,
)


def require_people(draft: Draft, least: int, secret: bytes) -> Draft:
    """Each kind of release applies the minimum to what it publishes."""
    return draft.through(minimum=least)


PROTECTION = Protection(
    "min_people",
    require_people,
    Limits(1, 1e9, whole=True),
    "Minimum of people",
    "{:,.0f}".format,
    "a minimum of {} people",
    "A figure, a trip or a record is published only if this many different people share its "
    "places, period and kept values. Small cells of totals and flows merge where that keeps more.",
    (2, 3, 5, 10, 15, 20, 30, 50, 100),
)
