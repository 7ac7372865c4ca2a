"""Settles which tables of a source hold records, and how each is to be read."""

from dataclasses import dataclass, replace

from linkcore.core.errors import InputError
from linkcore.io import limits
from linkcore.io.columns.compound import with_compounds, with_constant
from linkcore.io.columns.names import names_vehicle
from linkcore.io.columns.people import NAMES_AS_IDS, PathNames, path_names
from linkcore.io.columns.roles import Chosen, choose_columns
from linkcore.io.columns.side_tables import without_side_tables
from linkcore.io.columns.trips import has_row_for_each_end, join_ends
from linkcore.io.formats.columnar import read_frame
from linkcore.io.formats.detect import load_whole
from linkcore.io.formats.raw import RawTable, one_of_each_layout
from linkcore.io.options import COLUMN_ROLES, ID_KINDS, ReadOptions
from linkcore.io.problems import ColumnError, listed
from linkcore.records.account import LoadReport
from linkcore.records.table import Unit


@dataclass(frozen=True)
class Schedule:
    tables: list[tuple[RawTable, Chosen]]
    """All have the same roles, apart from a date in a column of its own."""
    unit: Unit
    report: LoadReport
    """All that is known before the rows are read."""


def make_schedule(
    name: str, opened: list[RawTable], skipped: list[str], options: ReadOptions
) -> Schedule:
    filled = [t for t in opened if t.most_rows and any(t.sample.values())]
    if not filled:
        raise InputError(f"{name} is empty: it has no records, so nothing can be measured.")
    limits.check_count(name, sum(table.most_rows for table in filled), limits.MAX_RECORDS, "rows")
    tables = without_side_tables([_prepared(table, options) for table in filled], options)
    paths, largest = path_names([table.name for table in tables]), one_of_each_layout(tables)
    choices = {table.layout: choose_columns(table, options, paths) for table in largest}
    _keep_shared_roles(name, [(table, choices[table.layout]) for table in largest])
    first = choices[tables[0].layout]
    unit: Unit = "trips" if "end_time" in first.used else "records"
    if column := first.used.get("user"):
        unit = ID_KINDS[options.id_is or ("vehicle" if names_vehicle(column) else "person")]
    unread = [column for table in largest for column in _unread(table, choices[table.layout])]
    report = LoadReport(
        rows_read=0,
        dropped={},
        columns=tuple(dict.fromkeys(column for table in largest for column in table.columns)),
        used=first.used,
        unassessed=tuple(dict.fromkeys(unread)),
        guessed={key: value for table in tables for key, value in table.guessed.items()},
        options=vars(options).copy(),
    )
    report = _explained(report, tables[0], paths, unit)
    if any(chosen.used != first.used for chosen in choices.values()):
        report = replace(report, guessed=report.guessed | {"columns": "file by file"})
    report = report.noting(*first.notices, *dict.fromkeys(n for t in tables for n in t.notices))
    if skipped := skipped + sorted({t.name for t in opened} - {t.name for t in tables}):
        report = report.noting(f"These files hold no records: {listed(skipped)}.")
    pairs = []
    for i, table in enumerate(tables):
        chosen = choices[table.layout]
        if (column := chosen.used.get("user")) and column not in table.columns:
            table = with_constant(table, column, paths.of(column)[i])
        pairs.append((table, chosen))
    return Schedule(pairs, unit, report)


def _prepared(table: RawTable, options: ReadOptions) -> RawTable:
    if has_row_for_each_end(table):
        return replace(read_frame(join_ends(load_whole(table)), table.name), is_text=table.is_text)
    return table if table.is_track else with_compounds(table, options)


def _keep_shared_roles(name: str, tables: list[tuple[RawTable, Chosen]]) -> None:
    choices = [chosen for _, chosen in tables]
    ids = [table.sample.get(chosen.used.get("user", "")) for table, chosen in tables]
    has_crowd = any(len(set(values or ())) > 1 for values in ids)
    shared = set.intersection(*(set(chosen.used) for chosen in choices))
    unshared = {role for chosen in choices for role in chosen.used} - shared
    conflicts = {
        "have coordinates and others only place ids": not shared & {"lat", "place"},
        "hold trips and others points": "end_time" in unshared,
        "have a column of ids and others none": "user" in unshared or (has_crowd and None in ids),
    }
    if conflict := next(filter(conflicts.get, conflicts), None):
        examples = listed([table.name for table, _ in tables], 4)
        raise ColumnError(f"Some files of {name} {conflict}: see {examples}. Open them apart.")
    for chosen in choices:
        for role in unshared - {"date", "end_date"}:
            chosen.used.pop(role, None)


def _unread(table: RawTable, chosen: Chosen) -> list[str]:
    read = (*chosen.used.values(), *chosen.kept)
    others = (c for c in table.columns if c not in read and not c.startswith("__index_level_"))
    return [column for column in others if table.values(column) or not column.startswith("column ")]


def _explained(report: LoadReport, table: RawTable, paths: PathNames, unit: Unit) -> LoadReport:
    """With what was guessed about the columns."""
    found = {r: column for r, column in report.used.items() if not report.options[f"{r}_col"]}
    guessed = {f"{role}_col": column for role, column in found.items()}
    meanings = COLUMN_ROLES | ({"user": "the vehicle's id"} if unit == "vehicles" else {})
    parts = [f"{c!r} as {meanings[r]}" for r, c in found.items() if c not in (r, *NAMES_AS_IDS)]
    if parts:
        opening = "Read" if table.has_header else "There is no header. Going by content, read"
        report = report.noting(f"{opening} {', '.join(parts)}.")
    if (column := report.used.get("user", "")) in NAMES_AS_IDS:
        example = f"{table.name!r} has the id {paths.of(column)[0]!r}"
        report = report.noting(f"File and folder names stand for {unit}: {example}.")
    if unit == "vehicles" and not report.options["id_is"]:
        guessed["id_is"] = "vehicle"
        report = report.noting("The ids seem to be vehicles. If they are people, say so (--id-is).")
    if "user" not in report.used and not report.options["no_id"]:
        guessed["no_id"] = "no id"
    return replace(report, guessed=guessed | report.guessed)
