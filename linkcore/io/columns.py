"""Decides which column holds what, by name and then by content."""

import re
from collections.abc import Callable, Sequence

from linkcore.io.coordinates import looks_like_position
from linkcore.io.formats.raw import RawTable
from linkcore.io.names import squashed, tiers
from linkcore.io.options import ReadOptions
from linkcore.io.problems import ColumnError
from linkcore.io.time_forms import DAY_FRACTION, looks_like_clock, looks_like_time

MEANINGS = {
    "user": "the person's id",
    "date": "the date",
    "time": "the time",
    "lat": "the latitude",
    "lon": "the longitude",
    "place": "the place id",
}
_NEEDED_FOR = {
    "user": "Without it, nobody's records can be told apart, so no risk can be measured.",
    "time": "Without times, neither linkage nor singling out can be measured.",
    "date": "The time column holds only the time of day.",
    "lat": "Each record needs a latitude and a longitude, or a place id (--place-col).",
    "lon": "Each record needs a latitude and a longitude, or a place id (--place-col).",
}
_DECIMAL = re.compile(r"[-+−]?\d+[.,]\d+([eE][-+]?\d+)?")
_WHOLE = re.compile(r"\d+[.,]0")
_BARE_CLOCK = re.compile(rf"\d{{1,6}}|1899-12-3.*|\d\d?\.\d\d(\.\d\d)?|{DAY_FRACTION}")
_EPOCH = re.compile(r"[12]\d{9}(\d{2,4}|\d{6}|\d{9})?([.,]\d+)?|[6-9]\d{8}")
_LOOKED_AT = 40


def choose_columns(table: RawTable, options: ReadOptions, one_of_many: bool) -> dict[str, str]:
    """The column for each role. There is no `user` if the file's name stands for the person."""
    choice = Choice(table)
    for role in MEANINGS:
        if (name := getattr(options, f"{role}_col")) is not None:
            choice.take_named(role, name)
    _choose_time(choice)
    choice.take_coordinates(required="place" not in choice.used)
    if "user" not in choice.used and not table.is_track:
        _choose_user(choice, one_of_many)
    if "place" not in choice.used:
        _choose_place(choice)
    return {role: choice.used[role] for role in MEANINGS if role in choice.used}


class Choice:
    """The roles given so far to the columns of one table."""

    def __init__(self, table: RawTable) -> None:
        self.table = table
        self.used: dict[str, str] = {}

    @property
    def free(self) -> list[str]:
        return [name for name in self.table.columns if name not in self.used.values()]

    def values(self, column: str) -> list[str]:
        return [value for value in self.table.sample[column] if value]

    def mostly(self, column: str, test: Callable[[str], object]) -> bool:
        values = self.values(column)[:_LOOKED_AT]
        return sum(bool(test(value)) for value in values) > len(values) / 2

    def holding(self, test: Callable[[str], object]) -> list[str]:
        return [column for column in self.free if self.mostly(column, test)]

    def named(self, role: str) -> list[str]:
        """The free columns with the most telling name for a role, filled ones first."""
        groups = tiers(role, self.free) if self.table.has_header else []
        filled = [[column for column in group if self.values(column)] for group in groups]
        return next((group for group in filled + groups if group), [])

    def take(self, role: str, candidates: Sequence[str]) -> None:
        if role in self.used or not candidates:
            return
        if len(candidates) > 1:
            raise self.error(
                role,
                f"has several columns that could hold {MEANINGS[role]}: {_listed(candidates)}. "
                f"Say which to use (--{role}-col).",
            )
        self.used[role] = candidates[0]

    def take_named(self, role: str, name: str) -> None:
        columns = self.table.columns
        alike = [column for column in columns if squashed(column) == squashed(name)]
        if name.isdecimal() and 1 <= int(name) <= len(columns) and not alike:
            alike = [columns[int(name) - 1]]
        if name not in columns and len(alike) != 1:
            raise self.error(role, f"has no column {name!r}. Its columns are {_listed(columns)}.")
        column = name if name in columns else alike[0]
        for other, taken in self.used.items():
            if taken == column and not self.mostly(column, looks_like_position):
                both = f"{MEANINGS[other]} and {MEANINGS[role]}"
                raise self.error(role, f"cannot have both {both} in the column {column!r}.")
        self.used[role] = column

    def take_coordinates(self, required: bool) -> None:
        if not required and (len(self.named("lat")) > 1 or len(self.named("lon")) > 1):
            return
        both = [] if self.used.keys() & {"lat", "lon"} else self.holding(looks_like_position)
        if both and not (self.named("lat") and self.named("lon") and self.named("lat") != both):
            self.take("lat", both)
            self.used["lon"] = both[0]
        self.take("lat", self.named("lat"))
        self.take("lon", self.named("lon"))
        if not self.table.has_header:
            self._take_decimals()
        for role, other in ("lat", "lon"), ("lon", "lat"):
            if other in self.used and role not in self.used:
                raise self.missing(role)

    def _take_decimals(self) -> None:
        """Latitude comes first, unless its values are too large."""
        decimals = self.holding(_DECIMAL.fullmatch)
        roles = [role for role in ("lat", "lon") if role not in self.used]
        # pandas writes the id 7 as 7.0.
        fractional = [c for c in decimals if not all(map(_WHOLE.fullmatch, self.values(c)))]
        decimals = [c for c in fractional if not self.mostly(c, _EPOCH.fullmatch)]
        if len(decimals) < len(roles):
            return
        if len(roles) == 2 and self.mostly(decimals[0], re.compile(r"\W?(9|1\d)\d[.,]").match):
            roles.reverse()
        self.used.update(zip(roles, decimals, strict=False))

    def counts_rows(self, column: str) -> bool:
        """Whether it is a row number, or has a fresh value in every row."""
        values = self.values(column)
        return len(set(values)) == len(values) > 1

    def missing(self, role: str) -> ColumnError:
        return self.error(
            role,
            f"has no column for {MEANINGS[role]}. {_NEEDED_FOR[role]} Its columns are "
            f"{_listed(self.table.columns)}. If it is one of them, say which (--{role}-col).",
        )

    def error(self, role: str, complaint: str) -> ColumnError:
        return ColumnError(f"{self.table.name} {complaint}", f"{role}_col", self.table.columns)


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:60]) for column in columns[:40]) + ", …" * (len(columns) > 40)


def _choose_time(choice: Choice) -> None:
    if "time" not in choice.used:
        dated = choice.holding(looks_like_time)
        named, clocks = choice.named("time"), choice.holding(looks_like_clock)
        if len(named) > 1:
            named = [column for column in named if column in dated] or named
        if not named and len(clocks) == 1 and not any(_has_clock(choice, c) for c in dated):
            named = clocks
        born = [column for column in dated if re.search("birth|dob|geb", squashed(column))]
        dated = [column for column in dated if column not in born]
        days = [column for column in choice.named("date") if column not in born]
        epochs = [] if choice.table.has_header else choice.holding(_EPOCH.fullmatch)
        timed = [column for column in dated if _has_clock(choice, column)]
        choice.take("time", named or timed or days or dated or epochs)
    if "time" not in choice.used and "date" in choice.used:
        choice.used["time"] = choice.used.pop("date")
    if "time" not in choice.used:
        raise choice.missing("time")
    time = choice.used["time"]
    if choice.mostly(time, looks_like_clock) or choice.table.is_track:
        choice.take("date", choice.named("date") or choice.holding(looks_like_time))
        if "date" not in choice.used and not choice.table.is_track:
            raise choice.missing("date")
    elif choice.mostly(time, _BARE_CLOCK.fullmatch):
        choice.take("date", choice.named("date"))
    elif "date" not in choice.used and not _has_clock(choice, time):
        hours = [c for c in choice.free if squashed(c) in ("hour", "hr", "stunde")]
        if len(hours) == 1 and choice.mostly(time, looks_like_time):
            choice.used.update(date=time, time=hours[0])


def _has_clock(choice: Choice, column: str) -> bool:
    return choice.mostly(column, re.compile(r":|\dT\d").search)


def _choose_user(choice: Choice, one_of_many: bool) -> None:
    if choice.table.has_header:
        candidates = choice.named("user")
        vague = candidates == tiers("user", candidates)[-1]
        if len(candidates) > 1:
            candidates = [c for c in candidates if not choice.counts_rows(c)] or candidates
        if vague and candidates and choice.counts_rows(candidates[0]):
            if one_of_many:
                return
            others = set(choice.free) - {*candidates, *choice.named("place")}
            if any(choice.values(c) and not choice.counts_rows(c) for c in others):
                raise choice.error(
                    "user",
                    f"has a fresh value in each of the first rows of {candidates[0]!r}, so that "
                    "column may only number the rows. Say which column holds the person's id "
                    f"(--user-col). The columns are {_listed(choice.table.columns)}.",
                )
    else:
        filled = [column for column in choice.free if choice.values(column)]
        ids = [column for column in filled if not _numbers_rows(choice.values(column))]
        candidates = (ids or filled)[:1]
        if one_of_many and candidates != list(choice.table.columns[:1]):
            return
    choice.take("user", candidates)
    if "user" not in choice.used and not one_of_many:
        raise choice.missing("user")


def _numbers_rows(values: list[str]) -> bool:
    counting = ([str(i + start) for i in range(len(values))] for start in (0, 1))
    return len(values) > 5 and values in counting


def _choose_place(choice: Choice) -> None:
    candidates = choice.named("place")
    if not choice.table.has_header and "user" in choice.used:
        columns = choice.table.columns
        later = columns[columns.index(choice.used["user"]) :]
        candidates = [c for c in choice.free if c in later and choice.values(c)]
    if "lat" not in choice.used:
        choice.take("place", candidates)
        if "place" not in choice.used:
            raise choice.missing("lat")
    elif len(candidates) == 1 and choice.values(candidates[0]):
        choice.take("place", candidates)
