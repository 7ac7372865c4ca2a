"""Tells tables of records from the notes and the lists of people or places that come with them."""

from dataclasses import replace
from typing import Any

from linkcore.io.columns.names import role_of, squashed
from linkcore.io.columns.people import PathNames
from linkcore.io.columns.roles import choose_columns
from linkcore.io.formats.raw import RawTable, one_of_each_layout
from linkcore.io.options import COLUMN_ROLES, ReadOptions
from linkcore.io.problems import ColumnError, NoRecordsError
from linkcore.io.values.time_forms import has_clock, looks_like_instant, looks_like_time

_FEW_ROWS = 1000
_TITLES = ("name", "code", "label", "file", "filename")


def without_side_tables(tables: list[RawTable], options: ReadOptions) -> list[RawTable]:
    """A table is left out if it lacks times or locations, or lists people or places with a day for
    each. Neither kind can be the bulk of a source."""
    sides, read = set(), []
    anonymous = replace(options, no_id=True, user_col=None, id_is=None, keep=())
    for table in largest if len(largest := one_of_each_layout(tables)) > 1 else ():
        try:
            read.append((table, choose_columns(table, anonymous, PathNames()).used))
        except ColumnError as error:
            if isinstance(error, NoRecordsError) and not _has_plain_records(table, anonymous):
                sides.add(table.layout)
    plain = [used for table, used in read if _is_plain(table, used)]
    for table, used in (pair for pair in read if plain and pair[1] not in plain):
        is_small = table.most_rows < max(_FEW_ROWS, sum(t.most_rows for t in tables) / 2)
        if is_list(table) and _has_only_days(table, used) and is_small:
            sides.add(table.layout)
        elif not options.user_col:
            raise ColumnError(
                f"{table.name} has other columns than the files beside it, and may be a list of "
                "people or places. To leave it out, take it away, or name the other files' column "
                "of times (--time-col). If it holds records too, say which is the id (--user-col).",
                "user_col",
                list(dict.fromkeys(column for table in largest for column in table.columns)),
            )
    others = [table for table in tables if table.layout not in sides]
    lost, left = (sum(t.most_rows for t in tables if (t.layout in sides) == s) for s in (1, 0))
    is_bulk = len(others) > len(tables) / 2 or lost < max(left, _FEW_ROWS)
    return others if others and is_bulk else tables


def is_list(table: RawTable) -> bool:
    """Whether no person comes twice, and each row has an id, a name or a place of its own."""
    people = [column for column in table.columns if role_of(column) == "user"]
    others = [c for c in table.columns if role_of(c) == "place" or squashed(c) in _TITLES]
    return any(map(table.is_fresh, people + others)) and all(map(table.is_fresh, people))


def may_hold_records(table: RawTable) -> bool:
    has_times = any(table.mostly(column, looks_like_instant) for column in table.columns)
    return has_times and len(table.columns) > 2 and not is_list(table)


def _has_plain_records(table: RawTable, options: ReadOptions) -> bool:
    """Under any names, whichever the options give."""
    unnamed: dict[str, Any] = {f"{role}_col": None for role in COLUMN_ROLES}
    try:
        return _is_plain(
            table, choose_columns(table, replace(options, **unnamed), PathNames()).used
        )
    except ColumnError as error:
        return not isinstance(error, NoRecordsError) and may_hold_records(table)


def _is_plain(table: RawTable, used: dict[str, str]) -> bool:
    return not is_list(table) and not _has_only_days(table, used)


def _has_only_days(table: RawTable, used: dict[str, str]) -> bool:
    return table.mostly(used["time"], lambda text: looks_like_time(text) and not has_clock(text))
