"""Finds the column that says who is who. Where the evidence is not clear, it asks."""

import re
from collections.abc import Collection

from linkcore.io.choice import Choice
from linkcore.io.coordinates import looks_like_position
from linkcore.io.formats.raw import RawTable
from linkcore.io.names import describes_record, has_key_name, role_of, tiers
from linkcore.io.problems import listed
from linkcore.io.time_forms import looks_like_instant

_MEASURE = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w:+/=-]{4,}")
_FLAG = re.compile(r"(?i)y(es)?|no?|true|false|member|casual|subscriber|customer")
_FEW_VALUES = 8


def choose_id(choice: Choice, kept: Collection[str], one_of_many: bool) -> None:
    """Gives no column the role if the file's name is the person, or if the file has no id."""
    table, is_trips = choice.table, "end_time" in choice.used
    if table.is_track:
        return
    if not table.has_header:
        filled = [column for column in choice.free if table.values(column)]
        ids = [column for column in filled if not _numbers_rows(table.values(column))] or filled
        if not one_of_many or ids[:1] == list(table.columns[:1]):
            choice.take("user", ids[:1])
        return
    named = [c for c in choice.named("user") if not table.mostly(c, _FLAG.fullmatch)]
    repeating = [column for column in named if not _is_fresh(table, column)]
    others = [
        c for c in choice.free if c not in (*kept, *named) and _could_be_id(table, c, is_trips)
    ]
    is_vague = named == tiers("user", named)[-1]
    if repeating or (named and not (is_vague and (is_trips or one_of_many or others))):
        choice.take("user", repeating or named)
    elif others and (is_trips or not one_of_many):
        raise choice.error(
            "user",
            f"has no column for the person's id that is known by its name. Its columns are "
            f"{listed(table.columns)}, and the id could be in {listed(others)}. If the file has "
            "no id, say so (--no-id). If it is one of them, say which",
        )


def _could_be_id(table: RawTable, column: str, is_trips: bool) -> bool:
    """Tables of trips often have no id and many other columns, so more evidence is needed there."""
    values = table.values(column)
    is_value = looks_like_instant, looks_like_position, _MEASURE.fullmatch, _FLAG.fullmatch
    if not values or describes_record(column) or any(table.mostly(column, f) for f in is_value):
        return False
    if is_trips:
        is_varied = len(set(values)) > min(_FEW_VALUES, len(values) / 20)
        return is_varied and (has_key_name(column) or table.mostly(column, _TOKEN.fullmatch))
    return role_of(column) != "place" and not _numbers_rows(values)


def _is_fresh(table: RawTable, column: str) -> bool:
    """Whether each of the first rows has a value of its own."""
    values = table.values(column)
    return len(set(values)) == len(values) > 1


def _numbers_rows(values: list[str]) -> bool:
    counting = ([str(i + start) for i in range(len(values))] for start in (0, 1))
    return len(values) > 2 and values in counting
