"""Keeps at most a fixed number of each person's records."""

import numpy as np

from linkcore.core.runs import positions_within
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection


def cap_records(draft: Draft, most: int, secret: bytes) -> Draft:
    # One key that shuffles each person's rows sorts several times as fast as two keys.
    shuffled = np.argsort(draft.person + draft.draws(secret) / 2)
    rank = np.empty_like(shuffled)
    rank[shuffled] = positions_within(np.bincount(draft.person))
    return draft.keep(rank < most).through(row_limit=most)


PROTECTION = Protection(
    "max_records",
    cap_records,
    Limits(1, 1e9, whole=True),
    "Most records a person",
    "{:,.0f}".format,
    "at most {} records a person",
    "Of anyone with more records than this, a random choice is kept.",
    (1000, 500, 200, 100, 50, 30, 20, 10, 5, 2),
    lambda most, records: most < records.records_per_person.max(),
)
