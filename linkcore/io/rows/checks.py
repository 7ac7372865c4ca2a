"""What the reader concludes once it has seen every row: refusals and notices."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from linkcore.core.errors import InputError
from linkcore.core.units import rows_label
from linkcore.io.columns.schedule import Schedule
from linkcore.io.formats.delimited import TOO_MANY_FIELDS
from linkcore.io.options import TIME_UNITS, ReadOptions
from linkcore.io.problems import DateOrderError, SwappedError, TimeUnitError, listed
from linkcore.io.rows import convert
from linkcore.records.account import LoadReport

_HARMLESS = {convert.NO_LOCATION, convert.NULL_ISLAND, convert.NO_FIX, convert.REPEATED_HEADER}
"""Reasons for dropping a row that hide no evidence about anybody."""
_ADVICE = {
    convert.BAD_TIME: "Check the time column (--time-col) and the order of day and month, or "
    "write times as 2024-03-01 14:30:00.",
    convert.UNKNOWN_TOWER: "The table of towers must write each id exactly as this file does.",
    convert.ONLY_PLACE: "To use the place ids instead of coordinates, name them (--place-col).",
    convert.OUT_OF_RANGE: "Latitudes run from -90 to 90 degrees and longitudes from -180 to 180.",
    TOO_MANY_FIELDS: "Values that contain the separator, such as decimal commas, need quotation "
    "marks around them.",
}
_NOT_DEGREES = {
    "minutes": "degrees and minutes run together",
    "projected": "metres on a projected grid, or degrees without their decimal point",
}


def order_read(seen: Counter[str]) -> bool | None:
    """Whether days were read first; None if no date left it open."""
    return True if seen["read day first"] else False if seen["read month first"] else None


def date_order(name: str, schedule: Schedule, seen: Counter[str]) -> bool:
    """Whether the whole column has its days first."""
    day, month = seen["day first"], seen["month first"]
    doubts = {
        "may start with the year. If so, export them with four-digit years. If not, they start "
        "with the day or the month.": seen["year first"] > (day + month + seen["either order"]) / 2,
        f"are mixed: {day:,} can only have the day first and {month:,} only the month. Export "
        "them in one form, or have the others dropped.": min(day, month) > 0.02 * max(day, month),
        "could have the day or the month first.": seen["either order"] and not day and not month,
    }
    if doubt := next(filter(doubts.get, doubts), None):
        where = _times_such_as(name, schedule, "date")
        raise DateOrderError(
            f"{where} {doubt} Say which comes first (--day-first or --month-first)."
        )
    return day >= month


def _times_such_as(name: str, schedule: Schedule, role: str) -> str:
    table, chosen = schedule.tables[0]
    column = chosen.used.get(role, chosen.used["time"])
    example = next(filter(re.compile(r"\d").search, table.sample[column]), "")
    return f"{name}, column {column!r}: times such as {example!r}"


def conclude(
    name: str, schedule: Schedule, tally: convert.Tally, options: ReadOptions
) -> LoadReport:
    """The report, unless the rows that remain would give a false picture of the file."""
    seen, report = tally.seen, schedule.report
    units = Counter({unit: seen[f"unit {unit}"] for unit in TIME_UNITS})
    unit = units.most_common(1)[0][0] if units.total() else None
    day_first = order_read(seen)
    choices = {
        "day_first": None if day_first is None else "day first" if day_first else "month first",
        "timezone": "UTC" if seen["local"] else tally.stated_zone(),
        "epoch_unit": unit and TIME_UNITS[unit],
    }
    examples = [row for rows in tally.examples.values() for row in rows]
    if len(schedule.tables) == 1:
        examples = [replace(row, file="") for row in examples]
    unused = ("lat", "lon") if seen["no position"] else ()
    guessed = {key: value for key, value in choices.items() if getattr(options, key) is None}
    report = replace(
        report,
        rows_read=tally.rows_read,
        examples=tuple(examples),
        used={role: column for role, column in report.used.items() if not role.endswith(unused)},
        day_first=day_first,
        timezone=(options.timezone or "UTC") if seen["local"] else None,
        epoch_unit=unit,
        guessed=report.guessed | {key: value for key, value in guessed.items() if value},
    )
    for reason, count in tally.dropped.items():
        example = next(row for row in report.examples if row.reason == reason)
        report = report.dropping(reason, count, f"first at {example}")
    _check_times(_times_such_as(name, schedule, "time"), report, seen)
    _check_losses(name, report, seen)
    return report.noting(*_notices(report, options, seen))


def _check_times(where: str, report: LoadReport, seen: Counter[str]) -> None:
    if seen["no unit"] > report.rows_read / 2 or (seen["no unit"] and seen["unit excel"]):
        raise TimeUnitError(
            f"{where} are too small to be dates, and may be day numbers or slots. If they count "
            "from some starting point, give their unit (--epoch-unit); otherwise choose another "
            "column (--time-col)."
        )
    most = report.rows_read * (1 + report.are_trips) / 2
    if report.epoch_unit and max(seen["future"], seen["too early"]) > most:
        when = "in the future" if seen["future"] > most else "before 1997"
        raise TimeUnitError(
            f"{where} would lie {when} as {TIME_UNITS[report.epoch_unit]}. SAS and Stata count "
            "from 1960, SPSS from 1582, GPS from 1980, and others from other years. Export them "
            "as dates, or give the unit (--epoch-unit)."
        )
    if seen["future"] > most:
        raise InputError(f"{where} lie in the future. Check their years and this computer's clock.")
    zones = [trait[5:] for trait in +seen if trait.startswith("zone ")]
    if zones and "timezone" in report.guessed:
        raise InputError(
            f"{where} have the zone {zones[0]!r}, which is unknown or has several meanings. Name "
            "the zone (--timezone), such as America/Chicago or Asia/Kolkata."
        )


def _check_losses(name: str, report: LoadReport, seen: Counter[str]) -> None:
    if not report.rows_read:
        raise InputError(f"{name} has no rows, so nothing can be measured.")
    nothing_left = sum(report.dropped.values()) == report.rows_read
    lost = Counter({r: n for r, n in report.dropped.items() if nothing_left or r not in _HARMLESS})
    if not nothing_left and lost.total() <= report.rows_read * (0.2 if lost.total() >= 10 else 0.5):
        return
    examples = {row.reason: row for row in reversed(report.examples)}
    far, reason = examples.get(convert.OUT_OF_RANGE), lost.most_common(1)[0][0]
    if seen["swapped"] > lost.total() / 2:
        raise SwappedError(
            f"{name}, {far} cannot be a latitude, and {seen['swapped']:,} rows are like it. "
            "Latitude and longitude seem to be swapped; swap them back (--swap-lat-lon)."
        )
    if far and (trait := next((t for t in _NOT_DEGREES if seen[t] > 0.9 * lost[reason]), None)):
        raise InputError(
            f"{name}, {far} is not in degrees; it looks like {_NOT_DEGREES[trait]}. "
            "Export latitude and longitude in decimal degrees (WGS 84, EPSG:4326)."
        )
    raise InputError(
        f"{name}: {lost.total():,} of {report.rows_read:,} rows cannot be used, so a result would "
        f"mislead. The main reason is: {reason}, as at {examples[reason]}. "
        + _ADVICE.get(reason, "Mend or remove those rows, or choose other columns.")
    )


def _notices(report: LoadReport, options: ReadOptions, seen: Counter[str]) -> Iterator[str]:
    guessed = report.guessed
    if seen["swapped"] > max(1, report.rows_read / 100):
        yield (
            f"{rows_label(seen['swapped'])} would be in range with latitude and longitude swapped. "
            "If the whole file has them the wrong way round, swap them (--swap-lat-lon)."
        )
    if seen["no position"]:
        yield f"Coordinates were left out, as they are bad in {rows_label(seen['no position'])}."
    if "timezone" in guessed and seen["local"]:
        yield "Times that state no zone were read as UTC. If they are local, name the zone."
    elif "timezone" in guessed:
        yield f"Days and hours follow the file's offsets from UTC, as in {guessed['timezone']}."
    if options.timezone and not seen["local"]:
        yield f"The times state their own zone, so {options.timezone} did not shift them."
    if seen["clock change"]:
        yield (
            f"{rows_label(seen['clock change'])} fell in an hour that the clocks skipped or "
            "repeated, and took the offset from before the change."
        )
    if "day_first" in guessed:
        yield f"Dates were read {guessed['day_first']}."
    if "epoch_unit" in guessed:
        yield f"Times were read as {guessed['epoch_unit']}."
    if seen["date only"] > report.rows_read / 2:
        yield "The dates have no time of day, so each record counts as made at midnight."
    if report.unassessed:
        yield (
            f"These columns were not assessed: {listed(report.unassessed)}. They may identify "
            "people by themselves, and are exported only if kept (--keep)."
        )
