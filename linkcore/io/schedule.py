"""Opens a source and settles which blocks and columns to read."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import pandas as pd

from linkcore.core.errors import InputError
from linkcore.core.parallel import report_progress
from linkcore.io import limits
from linkcore.io.columns import choose_columns
from linkcore.io.compound import with_compounds
from linkcore.io.convert import Job
from linkcore.io.files import Bundle
from linkcore.io.formats.columnar import read_frame
from linkcore.io.formats.detect import open_table, whole_column
from linkcore.io.formats.raw import RawTable
from linkcore.io.names import names_vehicle
from linkcore.io.options import COLUMN_ROLES, ID_KINDS, ReadOptions
from linkcore.io.people import are_pieces, people_of_files
from linkcore.io.problems import ColumnError, listed
from linkcore.io.trips import has_row_for_each_end, join_ends
from linkcore.records.table import Unit
from linkcore.records.trips import END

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
    unit: Unit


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
        table if table.is_track else with_compounds(_as_trips(table), options)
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
    roles = set.intersection(*(set(chosen.used) for chosen in choices.values()))
    if not roles & {"lat", "place"}:
        raise ColumnError(
            f"Some files of {name} have coordinates and others only place ids. Open them apart."
        )
    if len({"end_time" in chosen.used for chosen in choices.values()}) > 1:
        raise ColumnError(f"Some files of {name} hold trips and others points. Open them apart.")
    for chosen in choices.values():
        for role in {end + role for end in ("", END) for role in ("lat", "lon", "place")} - roles:
            chosen.used.pop(role, None)
    id_column = next((c.used["user"] for c in choices.values() if "user" in c.used), None)
    by_file = (by_file or filled[0].is_track) and "end_time" not in roles and not options.no_id
    unit: Unit = "trips" if "end_time" in roles else "records"
    if id_column and "user" not in roles and not by_file:
        raise ColumnError(f"Only some files of {name} have a column of ids. Open them apart.")
    if id_column or by_file:
        unit = ID_KINDS[
            options.id_is or ("vehicle" if names_vehicle(id_column or "") else "person")
        ]
    else:
        people = [unit] * len(people)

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
        if column not in (*choices[key].used.values(), *choices[key].kept)
        and _worth_naming(table, column)
    ]
    schedule = Schedule(
        jobs,
        roles,
        tuple(dict.fromkeys(column for table in largest.values() for column in table.columns)),
        tuple(dict.fromkeys(unassessed)),
        {key: value for table in filled for key, value in table.guessed.items()},
        tuple(dict.fromkeys(notice for table in filled for notice in table.notices)),
        several,
        unit,
    )
    return _explained(schedule, skipped, options)


def _as_trips(table: RawTable) -> RawTable:
    if not has_row_for_each_end(table):
        return table
    parts = [block.load(table.columns) for block in table.blocks]
    ends = pd.DataFrame({c: whole_column(parts, c).to_pandas() for c in table.columns})
    return replace(read_frame(join_ends(ends), table.name), is_text=table.is_text)


def _worth_naming(table: RawTable, column: str) -> bool:
    unnamed = column.startswith("column ")
    return not column.startswith("__index_level_") and (not unnamed or any(table.sample[column]))


def _explained(schedule: Schedule, skipped: list[str], options: ReadOptions) -> Schedule:
    job = schedule.jobs[0]
    chosen = {r: c for r, c in job.chosen.used.items() if getattr(options, f"{r}_col") is None}
    guessed = {f"{role}_col": column for role, column in chosen.items()}
    notices = []
    meanings = COLUMN_ROLES | ({"user": "the vehicle's id"} if schedule.unit == "vehicles" else {})
    if surprising := {role: column for role, column in chosen.items() if role != column}:
        opening = "Read" if job.table.has_header else "There is no header. Going by content, read"
        parts = (f"{column!r} as {meanings[role]}" for role, column in surprising.items())
        notices.append(f"{opening} {', '.join(parts)}.")
    if schedule.unit == "vehicles" and options.id_is is None:
        guessed["id_is"] = "vehicle"
        notices.append("The ids were taken for vehicles'. If they are people's, say so (--id-is).")
    if schedule.unit not in ID_KINDS.values():
        guessed |= {} if options.no_id else {"no_id": "no id"}
    elif named := next((job for job in schedule.jobs if "user" not in job.chosen.used), None):
        notices.append(
            "There is no column of ids, so file and folder names stand for people: "
            f"{named.table.name!r} is the person {named.person!r}."
        )
    if skipped:
        notices.append(f"These files hold no records and were not assessed: {listed(skipped)}.")
    notices += [*job.chosen.notices, *schedule.notices]
    return replace(schedule, guessed=guessed | schedule.guessed, notices=tuple(notices))
