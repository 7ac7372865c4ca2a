"""A table of trips as records: one for each end."""

import numpy as np

from linkcore.records.sorting import Columns, sort_in_place

END = "end_"
"""The prefix of the columns about a trip's end. Columns without it are about its start."""


def split_ends(trips: Columns) -> Columns:
    """Sorted records, with `trip_end`, from a row for each trip. Trips are numbered in turn."""
    ends: Columns = {}
    for name in [name for name in trips if not name.startswith(END)]:
        ends[name] = np.column_stack([trips[name], trips.get(END + name, trips[name])]).ravel()
        if name == "time_us":  # so that a trip which takes no time still starts before it ends
            ends["trip_end"] = np.arange(len(ends[name]), dtype=np.int32)
    sort_in_place(ends)
    return ends
