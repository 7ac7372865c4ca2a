"""Puts loose columns into the order that `Records` promises."""

from dataclasses import replace

import numpy as np

from linkcore.arrays import Flags, Floats, Ints, Texts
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
    """Valid rows in any order, as a table. People with no rows are left out."""
    loose = Records(user_ids, person, time_us, lat, lon, place, place_ids, lat is None, name=name)
    return take_rows(loose, np.lexsort((time_us, person)))


def take_rows(records: Records, rows: Ints | Flags) -> Records:
    """The chosen rows, which must be in order of person and time. People with none are left out."""
    person = records.person[rows]
    present = np.bincount(person, minlength=records.people) > 0
    return replace(
        records,
        user_ids=records.user_ids[present],
        person=(np.cumsum(present, dtype=np.int32) - 1)[person],
        time_us=records.time_us[rows],
        lat=None if records.lat is None else records.lat[rows],
        lon=None if records.lon is None else records.lon[rows],
        place=None if records.place is None else records.place[rows],
        report=None,
    )
