"""What the reader concludes once it has seen every row: refusals and notices."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from linkcore.core.errors import InputError
from linkcore.core.units import date_label
from linkcore.io import convert
from linkcore.io.options import TIME_UNITS, ReadOptions
from linkcore.io.problems import DateOrderError, SwappedError, TimeUnitError, listed
from linkcore.records.account import LoadReport
from linkcore.records.table import Records

_HARMLESS = {convert.DUPLICATE, convert.NO_LOCATION, convert.NULL_ISLAND, convert.REPEATED_HEADER}
"""Reasons for dropping a row that hide no evidence about anybody."""
_ADVICE = {
    convert.BAD_TIME: "Check the time column (--time-col) and the order of day and month, or "
    "write times as 2024-03-01 14:30:00.",
    convert.UNKNOWN_TOWER: "The table of towers must write each id exactly as this file does.",
    convert.ONLY_PLACE: "To use the place ids instead of coordinates, name them (--place-col).",
    convert.OUT_OF_RANGE: "Latitudes run from -90 to 90 degrees and longitudes from -180 to 180.",
    "too many fields": "Values that contain the separator, such as decimal commas, need quotation "
    "marks around them.",
}
_NO_VALUE = ("NULL", "null", "\\N", "#N/A", "N/A", "n/a", "NaN", "nan", "None")
_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+\d\d")


def date_order(name: str, column: str, example: str, seen: Counter[str]) -> bool:
    """Whether the whole column has its days first."""
    day, month = seen["day first"], seen["month first"]
    where = f"{name}, column {column!r}:"
    ask = "Say which comes first (--day-first or --month-first)."
    if seen["year first"] > (day + month + seen["either order"]) / 2:
        raise DateOrderError(
            f"{where} dates such as {example!r} may start with the year. If so, export them with "
            f"four-digit years. If not, they start with the day or the month. {ask}"
        )
    if min(day, month) > 0.02 * max(day, month):
        raise DateOrderError(
            f"{where} {day:,} dates can only have the day first and {month:,} only the month. "
            f"Export them in one form, or have the others dropped. {ask}"
        )
    if seen["either order"] and not day and not month:
        raise DateOrderError(
            f"{where} dates such as {example!r} could have the day or the month first. {ask}"
        )
    return day >= month


def time_unit(seen: Counter[str]) -> str | None:
    unit = max(TIME_UNITS, key=lambda unit: seen[f"unit {unit}"])
    return unit if seen[f"unit {unit}"] else None


def check_times(name: str, example: str, report: LoadReport, seen: Counter[str]) -> None:
    where = f"{name}, column {report.used['time']!r}:"
    if seen["no unit"] > report.rows_read / 2 or (seen["no unit"] and seen["unit excel"]):
        raise TimeUnitError(
            f"{where} numbers such as {example!r} are too small to be dates. If they count "
            "from some starting point, give their unit (--epoch-unit); otherwise choose another "
            "column (--time-col)."
        )
    zones = [trait[5:] for trait in +seen if trait.startswith("zone ")]
    if zones and "timezone" in report.guessed:
        raise InputError(
            f"{where} the zone {zones[0]!r} is unknown or has several meanings. Name the zone "
            "(--timezone), such as America/Chicago or Asia/Kolkata."
        )


def check_losses(name: str, report: LoadReport, seen: Counter[str]) -> None:
    """Stop if the rows that remain would give a false picture of the file."""
    if not report.rows_read:
        raise InputError(f"{name} has no rows, so nothing can be measured.")
    examples = {row.reason: row for row in reversed(report.examples)}
    lost = {reason: count for reason, count in report.dropped.items() if reason not in _HARMLESS}
    total = sum(lost.values())
    nothing_left = sum(report.dropped.values()) == report.rows_read
    too_many = nothing_left or total > report.rows_read * (0.2 if total >= 10 else 0.5)
    far = examples.get(convert.OUT_OF_RANGE)
    if too_many and seen["swapped"] > total / 2:
        raise SwappedError(
            f"{name}, {far} cannot be a latitude, and {seen['swapped']:,} rows are like it. "
            "Latitude and longitude seem to be swapped; swap them back (--swap-lat-lon)."
        )
    if too_many and seen["projected"] > total / 2:
        raise InputError(
            f"{name}, {far} is not in degrees; it looks like metres on a projected grid. "
            "Export latitude and longitude in decimal degrees (WGS 84, EPSG:4326)."
        )
    if too_many:
        counts = report.dropped if nothing_left else lost
        reason = max(counts, key=lambda reason: counts[reason])
        raise InputError(
            f"{name}: {sum(counts.values()):,} of {report.rows_read:,} rows cannot be used, so a "
            f"result would mislead. The main reason is: {reason}, as at {examples[reason]}. "
            + _ADVICE.get(reason, "Mend or remove those rows, or choose other columns.")
        )


def reading_notices(report: LoadReport, options: ReadOptions, seen: Counter[str]) -> Iterator[str]:
    for reason, count in report.dropped.items():
        example = next((row for row in report.examples if row.reason == reason), None)
        where = f" (first at {example})" if example else ""
        yield f"Dropped {counted(count)}: {reason}{where}."
    if seen["swapped"] > max(1, report.rows_read / 100):
        yield (
            f"{counted(seen['swapped'])} would be in range with latitude and longitude swapped. "
            "If the whole file has them the wrong way round, swap them (--swap-lat-lon)."
        )
    if seen["no position"]:
        yield f"The coordinates were left out, as they are bad in {counted(seen['no position'])}."
    if "timezone" in report.guessed:
        yield "Times that state no zone were read as UTC. If they are local, name the zone."
    if options.timezone and not seen["local"]:
        yield f"The times state their own zone, so {options.timezone} did not shift them."
    if seen["clock change"]:
        yield (
            f"{counted(seen['clock change'])} fell in an hour that the clocks skipped or repeated, "
            "and took the offset from before the change."
        )
    if "day_first" in report.guessed:
        yield f"Dates were read {report.guessed['day_first']}."
    if "epoch_unit" in report.guessed:
        yield f"Times were read as {report.guessed['epoch_unit']}."
    if seen["date only"] > report.rows_read / 2:
        yield "The dates have no time of day, so each record counts as made at midnight."
    if report.unassessed:
        yield (
            f"These columns were not assessed: {listed(report.unassessed)}. They may identify "
            "people by themselves, and are exported only if kept (--keep)."
        )


def content_notices(records: Records) -> Iterator[str]:
    start, end = records.period_us
    if records.extremes_us != records.period_us:
        stray = np.count_nonzero((records.time_us < start) | (records.time_us > end))
        furthest = max(records.extremes_us, key=lambda t: abs(t - start))
        yield (
            f"Stray dates in {counted(int(stray))}, as far off as {date_label(furthest)}, lie "
            f"outside the period from {date_label(start)} to {date_label(end)}. They are kept, but "
            "do not stretch it."
        )
    if not records.has_ids:
        yield (
            f"The file has no id, so {records.unit} are counted, not people. One person may have "
            "made many of them."
        )
    elif records.people == 1:
        yield (
            f"The file holds one {records.noun(1)}, so how well {records.unit} hide among others "
            "cannot be measured."
        )
    elif records.people == len(records):
        yield (
            "Every row has its own id, so nobody's records can be followed and the risk cannot be "
            "measured. Check the column of ids; this does not mean that the risk is low."
        )
    if rounded := next(filter(_ROUNDED_ID.fullmatch, records.user_ids[::-1][:2000]), None):
        yield (
            f"Ids such as {rounded!r} were rounded by a spreadsheet, which merges different "
            "people. Export the ids again as text."
        )
    for kind, ids in ("person", records.user_ids), ("place", records.place_ids):
        if ids is not None and (
            found := [m for m in _NO_VALUE if m in ids[ids.searchsorted(m) :][:1]]
        ):
            yield (
                f"The id {found[0]!r} counts as one {kind}. If it marks a missing value, remove "
                "those rows or leave their cells empty."
            )


def counted(count: int, noun: str = "row") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
