"""Builds `Records` from columns, and selects or regroups their rows."""

from dataclasses import replace

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints, Texts
from linkcore.core.runs import expand_runs, opens_run
from linkcore.records.sorting import sort_columns
from linkcore.records.table import Records


def build_records(
    user_ids: Texts,
    person: Ints,
    time_us: Ints,
    *,
    lat: Floats | None = None,
    lon: Floats | None = None,
    place: Ints | None = None,
    place_ids: Texts | None = None,
    name: str = "records",
) -> Records:
    """Sort rows that are already validated into a table. People with no rows are left out."""
    given = {"person": person, "time_us": time_us, "lat": lat, "lon": lon, "place": place}
    columns, _ = sort_columns({key: np.asarray(c) for key, c in given.items() if c is not None})
    return from_sorted(columns, user_ids, place_ids, name)


def from_sorted(
    columns: dict[str, np.ndarray], user_ids: Texts, place_ids: Texts | None, name: str
) -> Records:
    person, user_ids = without_unused(columns["person"], user_ids)
    lat, lon, place = (columns.get(key) for key in ("lat", "lon", "place"))
    time_us = columns["time_us"]
    return Records(user_ids, person, time_us, lat, lon, place, place_ids, lat is None, name=name)


def without_unused(codes: Ints, ids: Texts) -> tuple[Ints, Texts]:
    """Renumber so that every id is used."""
    present = np.zeros(len(ids), bool)
    present[codes[np.flatnonzero(opens_run(codes))]] = True  # one row for each run
    if present.all():
        return codes.astype(np.int32, copy=False), ids
    return (np.cumsum(present, dtype=np.int32) - 1)[codes], ids[present]


def take_rows(records: Records, rows: Ints | Flags) -> Records:
    """The chosen rows, which must be in order of person and time. People with none are left out."""
    person, user_ids = without_unused(records.person[rows], records.user_ids)
    return replace(
        records,
        user_ids=user_ids,
        person=person,
        time_us=records.time_us[rows],
        lat=None if records.lat is None else records.lat[rows],
        lon=None if records.lon is None else records.lon[rows],
        place=None if records.place is None else records.place[rows],
        kept=tuple(column.take(rows) for column in records.kept),
        trip_end=None if records.trip_end is None else records.trip_end[rows],
        report=None,
    )


def regroup(records: Records, person: Ints, user_ids: Texts) -> tuple[Records, Ints]:
    """Give the rows of each old id `i` to the new id `user_ids[person[i]]`.

    Returns the new table, and the old position of each of its rows.
    """
    renamed = replace(records, user_ids=user_ids, person=person.astype(np.int32)[records.person])
    if len(user_ids) == records.people:
        order = np.argsort(person)
        rows = expand_runs(records.starts[order], records.records_per_person[order])[1]
    else:
        rows = np.lexsort((renamed.time_us, renamed.person))
    return take_rows(renamed, rows), rows


def reorder_people(records: Records, order: Ints) -> tuple[Records, Ints]:
    """The table with its people in this order, and the old position of each of its rows."""
    return regroup(records, np.argsort(order), records.user_ids[order])
