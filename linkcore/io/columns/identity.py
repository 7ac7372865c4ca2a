"""Finds the column that says who is who. Where the evidence is not clear, it asks."""

import re
from collections.abc import Collection
from itertools import groupby

from linkcore.io.columns.choice import Choice
from linkcore.io.columns.names import (
    OTHER_PARTY,
    describes_record,
    has_key_name,
    role_of,
    squashed,
    tiers,
)
from linkcore.io.columns.people import FILE_NAME, FOLDER_NAME, PathNames
from linkcore.io.formats.raw import RawTable
from linkcore.io.problems import ColumnError, listed
from linkcore.io.values.coordinates import looks_like_position
from linkcore.io.values.time_forms import looks_like_instant

_MEASURE = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w:+/=-]{4,}")
_FLAG = re.compile(r"(?i)y(es)?|no?|true|false|member|casual|subscriber|customer")
_CODE = re.compile(r"\d|\dG|\$?[A-Z_]{1,8}|(?i:call|voice|sms|text|data|gps|wifi|cell|in|out|fix)")
_PARTY = re.compile("caller|calling|phone|^mac$")
_WAY = "in|out|(in|out)(coming|going|bound)|(ein|aus)gehend|entrante?|sortant|saliente"
_WAYS = re.compile(f"(?i){_WAY}"), re.compile(f"(?i){_WAY}|m[ot]c?|sms.*")
"""Directions of calls: in any file, and in a file that may be one subscriber's."""
_MAY_BE_KIND = re.compile("device|client|customer|member|passenger|driver|vehicle|card|sim|mac")
_FEW_VALUES = 8


def choose_id(choice: Choice, kept: Collection[str], paths: PathNames) -> None:
    """No column gets the role if the file has no id."""
    table, is_trips, by_file = choice.table, "end_time" in choice.used, paths.differ
    others = [column for column in choice.free if column not in kept]
    found, rivals = list[str](), list[str]()
    if not table.is_track:
        found, rivals = _by_name(choice, by_file)
        if not found and not table.has_header:
            found, rivals = _by_position(choice, by_file)
        is_wary = not (is_trips or by_file)
        rivals += [c for c in others if not found and _could_be_id(table, c, is_wary)]
    if found and not rivals:
        choice.take("user", found)
    elif rivals:
        raise _question(choice, f"It could be in {listed(list(dict.fromkeys([*found, *rivals])))}.")
    elif by_file and (is_trips or paths.may_be_pieces):
        examples = listed(sorted(set(paths.outer)), 3)
        raise _question(choice, f"Names such as {examples} may not each be one person.")
    elif paths.may_be_groups and not table.is_track:
        raise _question(choice, f"It could be the {FILE_NAME!r} or the {FOLDER_NAME!r}.")
    elif by_file or table.is_track:
        choice.take("user", [paths.likeliest])
    elif table.name.lower().endswith(".kml"):
        raise _question(choice, "Points in KML may be one person's track, or each be another's.")


def _question(choice: Choice, doubt: str) -> ColumnError:
    return choice.error(
        "user",
        f"has no column for the person's id that is beyond doubt. {doubt} Its columns are "
        f"{listed(choice.table.columns)}. If it has no id, say so (--no-id). If each file is one "
        f"person, choose {FILE_NAME!r}. If it is one of them, say which",
    )


def _by_name(choice: Choice, by_file: bool) -> tuple[list[str], list[str]]:
    """The columns that are named like an id, and those of them that are in doubt."""
    table, is_trips = choice.table, "end_time" in choice.used
    own = [
        c
        for c in choice.free
        if not OTHER_PARTY.search(squashed(c)) and not _is_flag(table, c, is_trips)
    ]
    named = Choice.among(table, own).named("user")
    found = [column for column in named if not table.is_fresh(column)] or named
    *_, qualified, vague = tiers("user", found)
    if vague and table.is_fresh(vague[0]):  # it numbers the rows, unless nothing else is an id
        is_alone = not any(_could_be_id(table, c, True) for c in choice.free if c not in vague)
        return vague if is_alone and not (is_trips or by_file) else [], []
    # In one subscriber's log, whatever varies from row to row is somebody else.
    is_log = any(squashed(column) == "direction" for column in table.columns)
    has_ways = is_log or any(table.mostly(c, _WAYS[by_file].fullmatch) for c in choice.free)
    unsure = [c for c in found if (has_ways or by_file) and _PARTY.search(squashed(c))]
    if by_file:
        unsure += found if is_log else qualified + vague
        unsure += [c for c in found if has_ways and not has_key_name(c)]
    unsure = [column for column in unsure if len(set(table.values(column))) > 1]
    # A column such as `device` may hold a model, beside the real id.
    kinds = [c for c in found if _MAY_BE_KIND.fullmatch(squashed(c)) and _has_few(table, c)]
    others = [c for c in own if kinds and c not in found and _could_be_id(table, c, True)]
    return found, unsure + [c for c in others if _is_key(table, c) and _splits(table, c, kinds[0])]


def _splits(table: RawTable, column: str, groups: str) -> bool:
    """Whether its values repeat, and tell apart rows that are equal in the column `groups`."""
    pairs = set(zip(table.sample[column], table.sample[groups], strict=True))
    return len(pairs) > len(set(table.sample[groups])) and not table.is_fresh(column)


def _by_position(choice: Choice, by_file: bool) -> tuple[list[str], list[str]]:
    """Without a header, an id comes first or looks like one. A later number may be anything."""
    table = choice.table
    columns = [c for c in table.columns if table.values(c) and not _numbers_rows(table.values(c))]
    if not (free := [column for column in columns if column in choice.free]):
        return [], []
    first, at = free[0], columns.index(free[0])
    is_clear = at == 0 or (not by_file and (at == 1 or table.mostly(first, _TOKEN.fullmatch)))
    is_word = at > 0 and table.mostly(first, re.compile(r"\w?|\D+").fullmatch)
    if not is_clear or is_word or _is_flag(table, first, True):
        return [], []
    is_doubt = _may_be_type(table, first, [c for c in columns[at + 1 : at + 2] if c in free])
    is_doubt |= by_file and len(set(table.values(first))) > 1
    return [first], free[:2] if is_doubt and _has_few(table, first) else []


def _may_be_type(table: RawTable, column: str, following: list[str]) -> bool:
    """A type of event is a short code, or is followed by the real id. Unlike ids, which mostly
    come in runs, types take turns or never change."""
    values, is_code = table.values(column), table.mostly(column, _CODE.fullmatch)
    is_followed = any(not table.mostly(other, _CODE.fullmatch) for other in following)
    if _takes_turns(values):
        return is_code or is_followed
    signs = is_followed, len(set(values)) == 1, not values[0].isdigit()
    return is_code and sum(signs) >= 2


def _has_few(table: RawTable, column: str) -> bool:
    return len(set(table.values(column))) <= _FEW_VALUES


def _could_be_id(table: RawTable, column: str, is_wary: bool) -> bool:
    """Unless wary, it takes a name or values like an id's: trips and logs have many columns."""
    values = table.values(column)
    is_value = looks_like_instant, looks_like_position, _MEASURE.fullmatch, _FLAG.fullmatch
    if not values or describes_record(column) or any(table.mostly(column, f) for f in is_value):
        return False
    if role_of(column) == "place" or _numbers_rows(values):
        return False
    if is_wary:
        return True
    is_varied = len(set(values)) > min(_FEW_VALUES, len(values) / 20) or column == "track_id"
    is_own = not OTHER_PARTY.search(squashed(column)) and not (
        role_of(column) == "user" and table.is_fresh(column)
    )
    return is_varied and is_own and _is_key(table, column)


def _is_key(table: RawTable, column: str) -> bool:
    return has_key_name(column) or table.mostly(column, _TOKEN.fullmatch)


def _is_flag(table: RawTable, column: str, in_digits: bool) -> bool:
    """Yes or no; or with `in_digits`, 0 and 1 in turns."""
    values = table.values(column)
    is_binary = set(values) == {"0", "1"} and _takes_turns(values) and not has_key_name(column)
    return table.mostly(column, _FLAG.fullmatch) or (in_digits and is_binary)


def _takes_turns(values: list[str]) -> bool:
    return len(list(groupby(values))) > len(set(values))


def _numbers_rows(values: list[str]) -> bool:
    counting = ([str(i + start) for i in range(len(values))] for start in (0, 1))
    return len(values) > 3 and values in counting
