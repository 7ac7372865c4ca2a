"""The one reader behind the dashboard, the command line and the API."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcore.core.arrays import Flags, Ints, Texts
from linkcore.core.cost import check_memory
from linkcore.core.parallel import map_blocks
from linkcore.io import checks, limits
from linkcore.io.compound import towers_for
from linkcore.io.convert import DUPLICATE, EXAMPLES_PER_REASON, Job, Outcome, Whole, convert
from linkcore.io.files import open_source, unpack
from linkcore.io.formats.columnar import read_frame
from linkcore.io.ids import IdColumn
from linkcore.io.options import TIME_UNITS, ReadOptions
from linkcore.io.problems import LimitError
from linkcore.io.schedule import Schedule, make_schedule, open_tables
from linkcore.io.source import Source, name_of, path_of
from linkcore.records.account import DroppedRow, LoadReport
from linkcore.records.build import from_sorted, without_unused
from linkcore.records.sorting import Columns, empty_rows, sort_rows
from linkcore.records.table import Records

_DEFAULTS = ReadOptions()
_PEAK_BYTES_PER_ROW = 65
_WORKING_BYTES = 30 * 2**20
"""Once glibc has freed this much in one piece, it keeps as much between blocks, instead of handing
it to the system and asking again."""


def read_records(source: Source, options: ReadOptions = _DEFAULTS) -> Records:
    """Read a file, folder, upload or data frame, and account for every row in `.report`.

    The order of the rows makes no difference to the result. Raises `InputError`, or one of its
    kinds in `linkcore.io.problems`, rather than guess where a wrong guess would go unseen.
    """
    name = name_of(source)
    try:
        np.empty(_WORKING_BYTES, np.uint8)  # freed at once, on purpose
        whole, report = _read_rows(source, name, options)
        pa.default_memory_pool().release_unused()
        columns, ids, repeats = _in_order(whole)
        del whole
        records = _assemble(name, columns, ids, repeats, report, options)
        return replace(records, path=path_of(source))
    except MemoryError:
        raise LimitError(
            f"{name} does not fit in this computer's free memory. Close other programs, or "
            "export a shorter period."
        ) from None


def _read_rows(source: Source, name: str, options: ReadOptions) -> tuple[Whole, LoadReport]:
    if isinstance(source, pd.DataFrame):
        return _follow(name, make_schedule(name, [read_frame(source, name)], [], options), options)
    bundle = open_source(source)
    schedule = make_schedule(name, *open_tables(unpack(bundle, name), options), options)
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(bundle.digest)
        whole, report = _follow(name, schedule, options)
        return whole, replace(report, digest=digest.result())


def _follow(name: str, schedule: Schedule, options: ReadOptions) -> tuple[Whole, LoadReport]:
    kinds: dict[str, type] = {"time_us": np.int64}
    if "lat" in schedule.roles or options.towers:
        kinds |= {"lat": np.float64, "lon": np.float64}
    if "place" in schedule.roles:
        kinds["place"] = np.int32
    count = schedule.jobs[-1].rows.stop
    check_memory(count * _PEAK_BYTES_PER_ROW, f"Reading {name}")
    from_text = any(job.table.is_text for job in schedule.jobs)
    towers = towers_for(schedule.jobs[0].table, options.towers)
    people, places = IdColumn(from_text), IdColumn(from_text, towers)
    whole = Whole(np.empty(count, np.int32), empty_rows(count, kinds), people, places)
    outcomes, day_first = _convert_all(name, schedule.jobs, options, whole)
    seen = sum((outcome.seen for outcome in outcomes), Counter[str]())
    report = _report(schedule, outcomes, seen, day_first, options)
    checks.check_times(name, _example(schedule.jobs[0], "time"), report, seen)
    checks.check_losses(name, report, seen)
    if seen["no position"]:
        whole = replace(whole, rows=whole.rows[["time_us", "place"]])
        used = {role: c for role, c in report.used.items() if role not in ("lat", "lon")}
        report = replace(report, used=used)
    notices = (*schedule.notices, *checks.reading_notices(report, options, seen))
    return whole, replace(report, notices=notices)


def _convert_all(
    name: str, jobs: list[Job], options: ReadOptions, whole: Whole
) -> tuple[list[Outcome], bool | None]:
    """Each block guesses the order of day and month; those that guessed wrong are read again."""

    def first_reading(job: Job) -> Outcome:
        outcome = convert(job, options, whole)
        limits.check_count(name, len(whole.people), limits.MAX_PEOPLE, "people or more")
        return outcome

    outcomes = map_blocks(first_reading, jobs, "Reading")
    dated = [i for i, outcome in enumerate(outcomes) if outcome.day_first is not None]
    if not dated or options.day_first is not None:
        return outcomes, options.day_first if dated else None
    job = jobs[dated[0]]
    role = "date" if "date" in job.used else "time"
    seen = sum((outcomes[i].seen for i in dated), Counter[str]())
    day_first = checks.date_order(name, job.used[role], _example(job, role), seen)
    settled = replace(options, day_first=day_first)
    wrong = [i for i in dated if outcomes[i].day_first != day_first]
    again = map_blocks(lambda i: convert(jobs[i], settled, whole), wrong, "Reading")
    for i, outcome in zip(wrong, again, strict=True):
        outcomes[i] = outcome
    return outcomes, day_first


def _example(job: Job, role: str) -> str:
    return next((text for text in job.table.sample[job.used[role]] if re.search(r"\d", text)), "")


def _report(
    schedule: Schedule,
    outcomes: list[Outcome],
    seen: Counter[str],
    day_first: bool | None,
    options: ReadOptions,
) -> LoadReport:
    examples: dict[str, list[DroppedRow]] = {}
    for row in (row for outcome in outcomes for row in outcome.examples):
        examples.setdefault(row.reason, []).append(
            row if schedule.several_files else replace(row, file="")
        )
    unit, guessed = checks.time_unit(seen), dict(schedule.guessed)
    if day_first is not None and options.day_first is None:
        guessed["day_first"] = "day first" if day_first else "month first"
    if seen["local"] and options.timezone is None:
        guessed["timezone"] = "UTC"
    if unit and options.epoch_unit is None:
        guessed["epoch_unit"] = TIME_UNITS[unit] + " since 1970" * (unit != "excel")
    return LoadReport(
        rows_read=sum(outcome.rows_read for outcome in outcomes),
        dropped=dict(sum((outcome.dropped for outcome in outcomes), Counter[str]())),
        examples=tuple(row for rows in examples.values() for row in rows[:EXAMPLES_PER_REASON]),
        columns=schedule.columns,
        used=schedule.jobs[0].used,
        unassessed=schedule.unassessed,
        day_first=day_first,
        timezone=(options.timezone or "UTC") if seen["local"] else None,
        epoch_unit=unit,
        options=vars(options).copy(),
        guessed=guessed,
    )


def _renumber(codes: Ints, numbered: IdColumn) -> Texts:
    """Replace numbers in order of arrival by positions among all the ids, sorted as text."""
    ids, positions = numbered.in_order()
    positions = np.append(positions, np.int32(-1))

    def renumber(part: Ints) -> None:
        part[:] = positions.take(part)

    map_blocks(renumber, np.array_split(codes, len(codes) // 2**17 + 1), "Numbering")
    return ids


def _in_order(whole: Whole) -> tuple[Columns, dict[str, Texts], Flags]:
    ids = {"person": _renumber(whole.person, whole.people)}
    if "place" in (whole.rows.dtype.names or ()):
        ids["place"] = _renumber(whole.rows["place"], whole.places)
    columns, repeats = sort_rows(whole.person, whole.rows)
    return columns, ids, repeats


def _assemble(
    name: str,
    columns: Columns,
    ids: dict[str, Texts],
    repeats: Flags,
    report: LoadReport,
    options: ReadOptions,
) -> Records:
    notices, dropped = list(report.notices), dict(report.dropped)
    if duplicates := int(np.count_nonzero(repeats)):
        kept = ~repeats
        for key in columns:
            columns[key] = columns[key][kept]
        dropped[DUPLICATE] = duplicates
        notices.append(f"Dropped {checks.counted(duplicates)}: duplicate.")
    if "place" in columns:
        columns["place"], ids["place"] = without_unused(columns["place"], ids["place"])
    records = from_sorted(columns, ids["person"], ids.get("place"), name)
    notices += checks.content_notices(records)
    return replace(
        records,
        by_place=records.lat is None or (options.place_col is not None and not options.towers),
        towers=options.towers,
        timezone=options.timezone,
        report=replace(report, dropped=dropped, notices=tuple(notices)),
    )
