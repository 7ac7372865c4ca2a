"""Drops the trips between two places that few people travel between."""

from linkcore.release.draft import Draft
from linkcore.release.protections.protection import (
    Limits,
    Protection,
)


def drop_rare_pairs(draft: Draft, least: int, secret: bytes) -> Draft:
    """The minimum is applied to whole trips, once those are known."""
    return draft.through(pair_minimum=least)


PROTECTION = Protection(
    "min_pair_people",
    drop_rare_pairs,
    Limits(1, 1e9, whole=True),
    "Minimum for a route",
    "{:,.0f}".format,
    "{} people a pair of places",
    "A trip is published only if this many different people go from its start to its end, at any "
    "time.",
    (2, 3, 5, 10, 20, 50),
    kinds=("trips",),
)
