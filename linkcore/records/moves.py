"""The trips in a file: those that it lists, or else the moves between a person's stops."""

import numpy as np

from linkcore.core.arrays import Ints
from linkcore.core.cache import kept_with_first
from linkcore.core.runs import opens_run
from linkcore.records.binning import DEFAULT_CELL_M, places_of
from linkcore.records.table import MINUTE_US, Records

_STOP_US = 15 * MINUTE_US


@kept_with_first
def trips_in(records: Records) -> tuple[Ints, Ints]:
    """The rows at which each trip starts and ends."""
    if records.trip_end is not None:
        order = np.argsort(records.trip_end)
        is_whole = np.flatnonzero(np.diff(records.trip_end[order] // 2) == 0)
        return order[is_whole], order[is_whole + 1]
    place, person, time_us = places_of(records, DEFAULT_CELL_M), records.person, records.time_us
    first = np.flatnonzero(opens_run(person, place))
    last = np.append(first[1:], len(records)) - 1
    # A place is a stop if the person stayed there, or if the record of them breaks off there.
    is_break = np.r_[True, (np.diff(person) != 0) | (np.diff(time_us) >= _STOP_US), True]
    is_stop = (time_us[last] - time_us[first] >= _STOP_US) | is_break[first] | is_break[last + 1]
    start, end = last[is_stop][:-1], first[is_stop][1:]
    return start[person[start] == person[end]], end[person[start] == person[end]]


def moves_between(person: Ints, zone: Ints) -> tuple[Ints, Ints]:
    """The rows before and after each change of zone."""
    start = np.flatnonzero((np.diff(person) == 0) & (np.diff(zone) != 0))
    return start, start + 1
