"""Concatenates two tables, and sorts rows by person and time."""

from dataclasses import replace

import numpy as np

from linkcore.records.binning import number_values
from linkcore.records.build import take_rows
from linkcore.records.table import Column, Records


def concatenate(first: Records, second: Records) -> Records:
    """The rows of one and then of the other, with the first's ids. Use `in_time_order` afterwards.

    A kept column that only one of them has is left out.
    """
    person, time_us = (
        np.append(first.person, second.person),
        np.append(first.time_us, second.time_us),
    )
    kept = tuple(_joined(a, b) for a in first.kept for b in second.kept if a.name == b.name)
    both = replace(first, person=person, time_us=time_us, kept=kept, trip_end=None)
    if first.by_place:
        place = _joined(
            *(Column("", np.asarray(f.place), np.asarray(f.place_ids)) for f in (first, second))
        )
        return replace(both, lat=None, lon=None, place=place.codes, place_ids=place.labels)
    lat, lon = map(np.append, first.location, second.location)
    return replace(both, lat=lat, lon=lon, place=None, place_ids=None)


def _joined(first: Column, second: Column) -> Column:
    labels, (ours, theirs) = number_values([first.labels, second.labels])
    return Column(first.name, np.append(ours[first.codes], theirs[second.codes]), labels)


def in_time_order(records: Records) -> Records:
    return take_rows(records, np.lexsort((records.time_us, records.person)))
