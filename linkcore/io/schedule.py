"""Opens a source and settles which blocks and columns to read."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from linkcore.core.errors import InputError
from linkcore.core.parallel import report_progress
from linkcore.io import limits
from linkcore.io.checks import listed
from linkcore.io.columns import MEANINGS, choose_columns
from linkcore.io.compound import with_compounds
from linkcore.io.convert import Job
from linkcore.io.files import Bundle
from linkcore.io.formats.detect import open_table
from linkcore.io.formats.raw import RawTable
from linkcore.io.options import ReadOptions
from linkcore.io.people import are_pieces, people_of_files
from linkcore.io.problems import ColumnError

_NOTES = ("readme", "licence", "license", "notes", "labels")


@dataclass(frozen=True)
class Schedule:
    jobs: list[Job]
    roles: set[str]
    """Those that every file has."""
    columns: tuple[str, ...]
    unassessed: tuple[str, ...]
    guessed: dict[str, str]
    notices: tuple[str, ...]
    several_files: bool


def open_tables(bundle: Bundle, options: ReadOptions) -> tuple[list[RawTable], list[str]]:
    """The tables, and the names of the files that hold none."""
    tables, skipped = [], list(bundle.skipped)
    for i, file in enumerate(bundle.files):
        report_progress("Opening", i / len(bundle.files))
        is_note = PurePosixPath(file.name).stem.lower() in _NOTES and file.suffix in (".txt", "")
        if len(bundle.files) > 1 and is_note:
            skipped.append(file.name)
        else:
            tables.append(open_table(file, options))
    return tables, skipped


def make_schedule(
    name: str, tables: list[RawTable], skipped: list[str], options: ReadOptions
) -> Schedule:
    several = len(tables) > 1
    filled = [
        table if table.is_track else with_compounds(table, options)
        for table in tables
        if table.is_track or any(table.sample.values())
    ]
    if not filled:
        raise InputError(f"{name} is empty: it has no records, so nothing can be measured.")
    skipped = skipped + sorted({table.name for table in tables} - {table.name for table in filled})
    limits.check_count(name, sum(t.most_rows for t in filled), limits.MAX_RECORDS, "rows")
    largest = {table.columns: table for table in sorted(filled, key=lambda t: t.most_rows)}
    people = people_of_files([table.name for table in filled])
    by_file = several and not are_pieces(people)
    choices = {key: choose_columns(table, options, by_file) for key, table in largest.items()}
    roles = set.intersection(*(set(used) for used in choices.values()))
    if not roles & {"lat", "place"}:
        raise ColumnError(
            f"Some files of {name} have coordinates and others only place ids. Open them apart."
        )
    for used in choices.values():
        for role in {"lat", "lon", "place"} - roles:
            used.pop(role, None)

    jobs, start = [], 0
    for table, person in zip(filled, people, strict=True):
        for block in table.blocks:
            rows = slice(start, start := start + block.most_rows)
            jobs.append(Job(table, block, choices[table.columns], person, rows))
    if not jobs:
        raise InputError(f"{name} is empty: it has no records, so nothing can be measured.")
    unassessed = [
        column
        for key, table in largest.items()
        for column in key
        if column not in choices[key].values() and _worth_naming(table, column)
    ]
    schedule = Schedule(
        jobs,
        roles,
        tuple(dict.fromkeys(column for table in largest.values() for column in table.columns)),
        tuple(dict.fromkeys(unassessed)),
        {key: value for table in filled for key, value in table.guessed.items()},
        tuple(dict.fromkeys(notice for table in filled for notice in table.notices)),
        several,
    )
    return _explained(schedule, skipped, options)


def _worth_naming(table: RawTable, column: str) -> bool:
    unnamed = column.startswith("column ")
    return not column.startswith("__index_level_") and (not unnamed or any(table.sample[column]))


def _explained(schedule: Schedule, skipped: list[str], options: ReadOptions) -> Schedule:
    job = schedule.jobs[0]
    chosen = {role: c for role, c in job.used.items() if getattr(options, f"{role}_col") is None}
    notices = []
    surprising = {role: column for role, column in chosen.items() if role != column}
    if surprising:
        opening = "Read" if job.table.has_header else "There is no header. Going by content, read"
        parts = (f"{column!r} as {MEANINGS[role]}" for role, column in surprising.items())
        notices.append(f"{opening} {', '.join(parts)}.")
    if named := next((job for job in schedule.jobs if "user" not in job.used), None):
        notices.append(
            "There is no column of ids, so file and folder names stand for people: "
            f"{named.table.name!r} is the person {named.person!r}."
        )
    if skipped:
        notices.append(f"These files hold no records and were not assessed: {listed(skipped)}.")
    guessed = {f"{role}_col": column for role, column in chosen.items()}
    return replace(
        schedule, guessed=guessed | schedule.guessed, notices=(*notices, *schedule.notices)
    )
