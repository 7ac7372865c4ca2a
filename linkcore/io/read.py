"""The one reader behind the dashboard, the command line and the API."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcore.core.arrays import Texts
from linkcore.core.cost import check_memory
from linkcore.core.parallel import map_blocks
from linkcore.io import checks, limits
from linkcore.io.compound import towers_for
from linkcore.io.convert import DUPLICATE, EXAMPLES_PER_REASON, Job, Outcome, Whole, convert
from linkcore.io.files import open_source, unpack
from linkcore.io.formats.columnar import read_frame
from linkcore.io.ids import IdColumn
from linkcore.io.options import ID_KINDS, TIME_UNITS, ReadOptions
from linkcore.io.problems import LimitError
from linkcore.io.schedule import Schedule, make_schedule, open_tables
from linkcore.io.source import Source, name_of, path_of
from linkcore.records.account import DroppedRow, LoadReport
from linkcore.records.build import from_sorted, without_unused
from linkcore.records.sorting import sort_in_place
from linkcore.records.table import Column, Records
from linkcore.records.trips import END, split_ends

_DEFAULTS = ReadOptions()
_PEAK_BYTES_PER_ROW = 65


def read_records(source: Source, options: ReadOptions = _DEFAULTS) -> Records:
    """Read a file, folder, upload or data frame, and account for every row in `.report`.

    The order of the rows makes no difference to the result. Raises `InputError`, or one of its
    kinds in `linkcore.io.problems`, rather than guess where a wrong guess would go unseen.
    """
    name = name_of(source)
    try:
        schedule, whole, report = _read_rows(source, name, options)
        pa.default_memory_pool().release_unused()
        return replace(_assemble(name, schedule, whole, report, options), path=path_of(source))
    except MemoryError:
        raise LimitError(
            f"{name} does not fit in this computer's free memory. Close other programs, or "
            "export a shorter period."
        ) from None


def _read_rows(
    source: Source, name: str, options: ReadOptions
) -> tuple[Schedule, Whole, LoadReport]:
    if isinstance(source, pd.DataFrame):
        schedule = make_schedule(name, [read_frame(source, name)], [], options)
        return schedule, *_follow(name, schedule, options)
    bundle = open_source(source)
    schedule = make_schedule(name, *open_tables(unpack(bundle, name), options), options)
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(bundle.digest)
        whole, report = _follow(name, schedule, options)
        return schedule, whole, replace(report, digest=digest.result())


def _empty_table(name: str, schedule: Schedule, options: ReadOptions) -> Whole:
    job, count = schedule.jobs[0], schedule.jobs[-1].rows.stop
    from_text = any(job.table.is_text for job in schedule.jobs)
    ids = {"person": IdColumn(from_text)}
    kinds: dict[str, type] = {"person": np.int32}
    if "place" in schedule.roles:
        ids["place"] = IdColumn(from_text, towers_for(job.table, options.towers))
    for end in ("", END) if "end_time" in schedule.roles else ("",):
        kinds[end + "time_us"] = np.int64
        if "lat" in schedule.roles or options.towers:
            kinds |= {end + "lat": np.float64, end + "lon": np.float64}
        if "place" in schedule.roles:
            kinds[end + "place"] = np.int32
    for i in range(len(job.chosen.kept)):
        kinds[f"kept {i}"], ids[f"kept {i}"] = np.int32, IdColumn(from_text)
    check_memory(count * _PEAK_BYTES_PER_ROW, f"Reading {name}")
    return Whole({key: np.zeros(count, kind) for key, kind in kinds.items()}, ids)


def _follow(name: str, schedule: Schedule, options: ReadOptions) -> tuple[Whole, LoadReport]:
    whole = _empty_table(name, schedule, options)
    outcomes, day_first = _convert_all(name, schedule.jobs, options, whole)
    seen = sum((outcome.seen for outcome in outcomes), Counter[str]())
    report = _report(schedule, outcomes, seen, day_first, options)
    checks.check_times(name, _example(schedule.jobs[0], "time"), report, seen)
    checks.check_losses(name, report, seen)
    if seen["no position"]:
        for key in "lat", "lon", "end_lat", "end_lon":
            whole.columns.pop(key, None)
        used = {role: c for role, c in report.used.items() if not role.endswith(("lat", "lon"))}
        report = replace(report, used=used)
    notices = (*schedule.notices, *checks.reading_notices(report, options, seen))
    return whole, replace(report, notices=notices)


def _convert_all(
    name: str, jobs: list[Job], options: ReadOptions, whole: Whole
) -> tuple[list[Outcome], bool | None]:
    """Each block guesses the order of day and month; those that guessed wrong are read again."""

    def first_reading(job: Job) -> Outcome:
        outcome = convert(job, options, whole)
        limits.check_count(name, len(whole.ids["person"]), limits.MAX_PEOPLE, "people or more")
        return outcome

    outcomes = map_blocks(first_reading, jobs, "Reading")
    dated = [i for i, outcome in enumerate(outcomes) if outcome.day_first]
    if not dated or options.day_first is not None:
        return outcomes, options.day_first if dated else None
    job = jobs[dated[0]]
    role = "date" if "date" in job.chosen.used else "time"
    seen = sum((outcomes[i].seen for i in dated), Counter[str]())
    day_first = checks.date_order(name, job.chosen.used[role], _example(job, role), seen)
    settled = replace(options, day_first=day_first)
    wrong = [i for i in dated if outcomes[i].day_first != {day_first}]
    again = map_blocks(lambda i: convert(jobs[i], settled, whole), wrong, "Reading")
    for i, outcome in zip(wrong, again, strict=True):
        outcomes[i] = outcome
    return outcomes, day_first


def _example(job: Job, role: str) -> str:
    return next(
        (text for text in job.table.sample[job.chosen.used[role]] if re.search(r"\d", text)), ""
    )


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
        used=schedule.jobs[0].chosen.used,
        unassessed=schedule.unassessed,
        day_first=day_first,
        timezone=(options.timezone or "UTC") if seen["local"] else None,
        epoch_unit=unit,
        options=vars(options).copy(),
        guessed=guessed,
    )


def _renumber(whole: Whole) -> dict[str, Texts]:
    """Replace numbers in order of arrival by positions among all the ids, sorted as text."""
    texts = {}
    for key, numbered in whole.ids.items():
        texts[key], positions = numbered.in_order()
        for name in whole.columns.keys() & {key, END + key}:
            whole.columns[name] = np.append(positions, np.int32(-1))[whole.columns[name]]
    return texts


def _assemble(
    name: str, schedule: Schedule, whole: Whole, report: LoadReport, options: ReadOptions
) -> Records:
    texts, columns = _renumber(whole), whole.columns
    repeats = sort_in_place(columns)
    notices, dropped = list(report.notices), dict(report.dropped)
    if schedule.unit not in ID_KINDS.values():
        count = len(repeats)
        columns["person"] = np.arange(count, dtype=np.int32)
        texts["person"] = np.strings.zfill(columns["person"].astype(str), len(str(count))).astype(
            object
        )
    elif duplicates := int(np.count_nonzero(repeats)):
        for key in columns:
            columns[key] = columns[key][~repeats]
        dropped[DUPLICATE] = duplicates
        notices.append(f"Dropped {checks.counted(duplicates)}: duplicate.")
    if report.are_trips:
        columns = split_ends(columns)
        dropped = {reason: 2 * count for reason, count in dropped.items()}
        report = replace(report, rows_read=2 * report.rows_read)
    for key in texts.keys() - {"person"}:
        columns[key], texts[key] = without_unused(columns[key], texts[key])
    kept = enumerate(schedule.jobs[0].chosen.kept)
    records = replace(
        from_sorted(columns, texts["person"], texts.get("place"), name),
        by_place="lat" not in columns or (options.names_place and not options.towers),
        towers=options.towers,
        timezone=options.timezone,
        kept=tuple(Column(title, columns[f"kept {i}"], texts[f"kept {i}"]) for i, title in kept),
        trip_end=columns.get("trip_end"),
        unit=schedule.unit,
    )
    notices += checks.content_notices(records)
    return replace(records, report=replace(report, dropped=dropped, notices=tuple(notices)))
