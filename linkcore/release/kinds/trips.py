"""Trips: each row is a start and an end, with no id."""

import numpy as np

from linkcore.core.hashing import fingerprints
from linkcore.release.draft import Draft
from linkcore.release.kinds.groups import people_sharing
from linkcore.release.kinds.traces import as_published
from linkcore.release.provenance import Provenance, Release
from linkcore.release.publication import Trips


def publish_trips(draft: Draft) -> Release:
    """In the order of their published values, as any other could show which belong together."""
    (start, end), channel = draft.trips(), draft.channel
    first, last, person = draft.records(start), draft.records(end), draft.people[start]
    places = [*first.location, *last.location]
    values = [first.time_us, last.time_us, *places, *(column.codes for column in first.kept)]
    kept = np.arange(len(start))
    # Dropping whole pairs last leaves both minimums true of what is published.
    for columns, least in (values, channel.minimum), (places, channel.pair_minimum):
        if least > 1:
            kept = kept[people_sharing(fingerprints(*columns)[kept], person[kept]) >= least]
    kept = kept[np.lexsort([column[kept] for column in reversed(values)])]
    number = np.arange(len(kept))
    ends = [as_published(draft, rows[kept], number.astype(object), number) for rows in (start, end)]
    provenance = Provenance(
        draft.original,
        draft.person[start[kept]],
        draft.row[start[kept]],
        draft.row[end[kept]],
        available=len(start),
        outside=draft.outside,
    )
    return Release(Trips(ends[0], ends[1], channel), provenance)
