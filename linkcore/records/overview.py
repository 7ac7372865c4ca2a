"""A file at a glance: its size, and its records counted over the map and over time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import cell_keys
from linkcore.core.units import date_label
from linkcore.records.binning import coordinates
from linkcore.records.study import Study
from linkcore.records.table import DAY_US, HOUR_US, MINUTE_US, Records

_STEPS_US = {
    "minute": MINUTE_US,
    "10 minutes": 10 * MINUTE_US,
    "hour": HOUR_US,
    "day": DAY_US,
    "week": 7 * DAY_US,
    "30 days": 30 * DAY_US,
    "year": 365 * DAY_US,
}
_MOST_STEPS = 400


def files_of(study: Study) -> dict[str, Records]:
    """The study's files under the letters that the pages call them by."""
    return {"A": study.a} if study.b is None else {"A": study.a, "B": study.b}


def location_count(records: Records) -> int:
    """Distinct place ids, or distinct positions at four decimals (about 10 m)."""
    if records.by_place and records.place is not None:
        return int(np.count_nonzero(np.bincount(records.place)))
    lat, lon = (np.rint(degrees * 1e4).astype(np.int64) for degrees in coordinates(records))
    return len(pd.unique(lat * 4_000_000 + lon))


def overview(study: Study) -> pd.DataFrame:
    """A row for each file, with the columns of Table 1 in Riederer et al. (2016)."""
    rows, units = [], {file.unit for file in files_of(study).values()}
    ids, each = (study.a.unit.capitalize(), study.a.noun(1)) if len(units) == 1 else ("Ids", "id")
    median = f"Median records {'an' if each == 'id' else 'a'} {each}"
    for letter, file in files_of(study).items():
        first, last = map(date_label, file.period_us)
        rows.append(
            {
                "File": f"{letter}: {file.name}",
                ids: file.people,
                "Records": len(file),
                **({median: float(np.median(file.records_per_person))} if file.has_ids else {}),
                "Locations": location_count(file),
                "Date range (UTC)": f"{first} to {last}",
            }
        )
    return pd.DataFrame(rows)


def describe_size(records: Records) -> str:
    """Such as "292 vehicles · 23,947 trips"."""
    sizes = {records.noun(records.people): records.people} if records.has_ids else {}
    sizes |= {"records": len(records)} if records.trip_end is None else {"trips": len(records) // 2}
    return " · ".join(f"{count:,} {noun}" for noun, count in sizes.items())


def describe_loading(study: Study) -> str:
    """One sentence on how many people were read, and how many rows were lost on the way."""
    reports = [file.report for file in files_of(study).values() if file.report]
    dropped = sum(report.in_file(sum(report.dropped.values())) for report in reports)
    a, b = study.a, study.b
    people = f"{a.people:,} {'invented ' * study.synthetic}{a.noun(a.people)}"
    if b is None:
        people += " in one file"
    else:
        people += f" in A and {b.people:,} {f'{b.noun(b.people)} ' * (a.unit != b.unit)}in B"
    if not dropped:
        return f"Read {people}; no row was dropped."
    rows = sum(report.in_file(report.rows_read) for report in reports)
    return (
        f"Read {people}; {dropped:,} of {rows:,} rows {'was' if dropped == 1 else 'were'} dropped."
    )


def dropped_rows(records: Records) -> pd.DataFrame:
    """Each reason for dropping rows, with their number and the first of them."""
    report = records.report
    rows = [
        (
            reason,
            report.in_file(count),
            "; ".join(str(row) for row in report.examples if row.reason == reason),
        )
        for reason, count in (report.dropped.items() if report else ())
        if report and count
    ]
    return pd.DataFrame(rows, columns=["Reason", "Rows", "Examples"])


@dataclass(frozen=True, eq=False)
class MapPoints:
    """Groups of nearby records, each drawn at the mean position of its records."""

    lat: Floats
    lon: Floats
    records: Floats


def gather_spots(records: Records, cell_m: float, most: int) -> MapPoints:
    """A spot for each occupied grid cell. Cells grow until there are at most `most` spots."""
    spots = MapPoints(*coordinates(records), np.ones(len(records)))
    while True:
        cell = pd.factorize(cell_keys(spots.lat, spots.lon, cell_m))[0]
        total = np.bincount(cell, spots.records)
        lat, lon = (np.bincount(cell, spots.records * x) / total for x in (spots.lat, spots.lon))
        spots = MapPoints(lat, lon, np.asarray(total, float))
        if len(total) <= most:
            return spots
        cell_m *= 1.5


@dataclass(frozen=True, eq=False)
class Timeline:
    step: str
    """The length of a step in words, such as "day"."""
    start_us: Ints
    records: dict[str, Ints]
    """For each file, its records in each step. Stray dates are left out."""


def count_over_time(study: Study) -> Timeline:
    files = files_of(study)
    start = min(file.period_us[0] for file in files.values())
    end = max(file.period_us[1] for file in files.values())
    fitting = (name for name, us in _STEPS_US.items() if end - start <= us * _MOST_STEPS)
    step = next(fitting, "year")
    length = _STEPS_US[step]
    first, count = start // length, end // length - start // length + 1

    def tally(file: Records) -> Ints:
        slot = file.time_us // length - first
        return np.bincount(slot[(slot >= 0) & (slot < count)], minlength=count)

    counts = {letter: tally(file) for letter, file in files.items()}
    return Timeline(step, (first + np.arange(count)) * length, counts)
