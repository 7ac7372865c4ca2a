"""Judges the records that were read: a wrong column shows in what people would have done."""

import re
from collections.abc import Iterator

import numpy as np
from pyproj import Geod

from linkcore.core.errors import InputError
from linkcore.core.units import date_label, rows_label
from linkcore.io.problems import ColumnError
from linkcore.records.account import LoadReport
from linkcore.records.table import SECOND_US, Records

_FASTEST_M_S, _POSITION_ERROR_M = 350, 2000
_FEWEST_STEPS, _STEPS_LOOKED_AT = 15, 20_000
_NO_VALUE = ("NA", "NULL", "null", "N/A", "n/a", "NaN", "nan", "None")
_ROUNDED_ID = re.compile(r"-?\d([.,]\d+)?[eE]\+\d\d")


def check(records: Records, report: LoadReport, is_id_named: bool) -> None:
    some_ids = records.user_ids[:: records.people // 5000 + 1]
    if rounded := next(filter(_ROUNDED_ID.fullmatch, some_ids), None):
        raise InputError(
            f"{records.name}, column {report.used['user']!r}: ids such as {rounded!r} were stored "
            "as numbers and rounded, which merges different people. Export the ids as text."
        )
    if not is_id_named and (share := _leaps(records)) > 1 / 3:
        raise ColumnError(
            f"{records.name} has impossible speeds: with {report.used['user']!r} as the id, "
            f"{share:.0%} of people's steps are faster than an aeroplane. One id may stand for "
            "many people, or the coordinates may not be degrees. Say which column holds the id, "
            "even if it is this one (--user-col).",
            "user_col",
            report.columns,
        )


def _leaps(records: Records) -> float:
    """The share of steps that nobody could make, allowing for rounded times and positions."""
    rows = np.arange(0, len(records) - 1, len(records) // _STEPS_LOOKED_AT + 1)
    rows = rows[records.person[rows] == records.person[rows + 1]]
    if records.lat is None or records.lon is None or len(rows) < _FEWEST_STEPS:
        return 0
    lat, lon, taken_us = records.lat, records.lon, records.time_us[rows + 1] - records.time_us[rows]
    way_m = Geod(ellps="WGS84").inv(lon[rows], lat[rows], lon[rows + 1], lat[rows + 1])[2]
    longest_s = (taken_us + (np.gcd.reduce(taken_us) or np.inf)) / SECOND_US
    return float(np.mean(way_m > _POSITION_ERROR_M + _FASTEST_M_S * longest_s))


def notices(records: Records) -> Iterator[str]:
    start, end = records.period_us
    if records.extremes_us != records.period_us:
        stray = np.count_nonzero((records.time_us < start) | (records.time_us > end))
        furthest = max(records.extremes_us, key=lambda t: abs(t - start))
        yield (
            f"Stray dates in {rows_label(int(stray))}, as far off as {date_label(furthest)}, lie "
            f"outside the period from {date_label(start)} to {date_label(end)}. They are kept, but "
            "do not stretch it."
        )
    if not records.has_ids:
        yield f"The file has no id, so {records.unit} are counted. One person may have made many."
    elif records.people == 1:
        yield f"The file holds one {records.noun(1)}, so hiding among others cannot be measured."
    elif records.people == len(records):
        yield (
            "Every row has its own id, so nobody's records can be followed and the risk cannot be "
            "measured. Check the column of ids; this does not mean that the risk is low."
        )
    for kind, ids in (records.noun(1), records.user_ids), ("place", records.place_ids):
        marks = [m for m in _NO_VALUE if ids is not None and m in ids[ids.searchsorted(m) :][:1]]
        if marks:
            yield f"The id {marks[0]!r} counts as one {kind}. If it means none, remove its rows."
