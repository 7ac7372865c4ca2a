"""Decides which column holds what, by name and then by content."""

import re
from dataclasses import dataclass

from linkcore.core.errors import InputError
from linkcore.io.columns.choice import Choice, column_named
from linkcore.io.columns.doubts import check_degrees, check_epoch
from linkcore.io.columns.identity import choose_id
from linkcore.io.columns.names import squashed
from linkcore.io.columns.people import PathNames
from linkcore.io.columns.trips import Ends, duration_unit, find_ends
from linkcore.io.formats.raw import RawTable
from linkcore.io.options import COLUMN_ROLES, ReadOptions
from linkcore.io.problems import ColumnError
from linkcore.io.values.coordinates import ROUTE, is_lon_first, looks_like_position
from linkcore.io.values.time_forms import (
    EPOCH,
    has_clock,
    looks_like_clock,
    looks_like_instant,
    looks_like_time,
    may_be_clock,
)
from linkcore.records.trips import END

_DECIMAL = re.compile(r"[-+−]?\d+[.,]\d+([eE][-+]?\d+)?")
_FINE = re.compile(r"[.,]\d{3}")
_WHOLE = re.compile(r"\d+[.,]0")
_ONE_END = (
    "Only one end of each trip was read. To assess both, name the other's location too "
    "(--end-lat-col or --end-place-col)."
)


@dataclass(frozen=True)
class Chosen:
    used: dict[str, str]
    """The column for each of `COLUMN_ROLES` that has one."""
    kept: tuple[str, ...]
    duration_s: float | None
    """The unit, if `end_time` is how long a trip takes."""
    is_lon_first: bool
    """Whether one column holds both coordinates, and in that order."""
    notices: tuple[str, ...]


def choose_columns(table: RawTable, options: ReadOptions, paths: PathNames) -> Chosen:
    choice, ends = Choice.among(table, table.columns), find_ends(table)
    choice.used = used = _given(table, options)
    kept = tuple(dict.fromkeys(column_named(table, name, "keep") for name in options.keep))
    duration_s, notices = None, []
    names_point = "user" in used and used.keys() & {"lat", "place"}
    names_one_end = names_point or ends.end.keys() & used.values()
    if any(role.startswith(END) for role in used) or (ends.are_trips and not names_one_end):
        choice = Choice.among(table, [c for c in table.columns if c not in ends.start | ends.end])
        choice.used = used = _choose_trip(table, ends, used)
        is_dated = [table.mostly(used[role], looks_like_instant) for role in ("time", "end_time")]
        if used["end_time"] == used["time"]:
            notices.append("The trips have one time each, which was given to both ends.")
        elif used["end_time"] in ends.durations or is_dated == [True, False]:
            duration_s, unit = duration_unit(table, used["end_time"])
            notices.append(f"Trips end after their duration, where a plain number is in {unit}.")
    else:
        _choose_time(choice, required=True)
        choose_coordinates(choice, required="place" not in used)
        if not used.keys() & {"lat", "place"} and (routes := choice.holding(ROUTE.match)):
            raise InputError(
                f"{table.name}, column {routes[0]!r}: each row holds a route as a list of points. "
                "Export a row for each point with its time, or for each trip with its two ends."
            )
        if table.has_header:
            _choose_place(choice)
        notices += [_ONE_END] if ends.are_trips else []
    if not options.epoch_unit:
        check_epoch(table, used["time"])
    if "lat" in used:
        check_degrees(choice, options)
    if lon_first := bool("lat" in used and is_lon_first(table, used["lat"])):
        notices.append(f"The positions in {used['lat']!r} were read with the longitude first.")
    if "user" not in used and not options.no_id:
        choose_id(choice, kept, paths)
    if not table.has_header and "end_time" not in used:  # the place comes after the id
        _choose_place(choice)
    if role := next((role for role in used if used[role] in kept), None):
        problem = f"{table.name} cannot keep {used[role]!r} as a further column"
        raise ColumnError(f"{problem}: it is read as {COLUMN_ROLES[role]}.", "keep", table.columns)
    used = {role: used[role] for role in COLUMN_ROLES if role in used}
    return Chosen(used, kept, duration_s, lon_first, tuple(notices))


def _given(table: RawTable, options: ReadOptions) -> dict[str, str]:
    used: dict[str, str] = {}
    for role, meaning in COLUMN_ROLES.items():
        if (name := getattr(options, option := f"{role}_col")) is None:
            continue
        column = column_named(table, name, option)
        for other in (other for other in used if used[other] == column and role != END + other):
            if not table.mostly(column, looks_like_position):
                both = f"both {COLUMN_ROLES[other]} and {meaning}"
                message = f"{table.name} cannot have {both} in the column {column!r}."
                raise ColumnError(message, option, table.columns)
        used[role] = column
    return used


def _choose_trip(table: RawTable, ends: Ends, given: dict[str, str]) -> dict[str, str]:
    """Each end is chosen like a point. The end's time may be a duration, or else the start's."""

    def offer(names: dict[str, str]) -> dict[str, str]:
        return {column: name for column, name in names.items() if column not in given.values()}

    unmarked = {c: c for c in table.columns if c not in (*ends.start, *ends.end, *ends.durations)}
    start = Choice(table, [offer(ends.start), offer(unmarked)])
    end = Choice(table, [offer(ends.end)], END)
    for role, column in given.items():
        (end if role.startswith(END) else start).used[role.removeprefix(END)] = column
    _choose_time(start, required=True)
    if end.used.get("time") not in ends.durations:
        _choose_time(end, required=False, date=start.used.get("date"))
    plain = [column for column in ends.durations if table.mostly(column, str.isdecimal)]
    end.take("time", (plain or ends.durations)[:1])
    if "time" not in end.used:
        end.used |= {role: start.used[role] for role in ("date", "time") if role in start.used}
    by_id = "place" in start.used or "place" in end.used
    for side in start, end:
        choose_coordinates(side, required=not by_id)
    if by_id or not ("lat" in start.used and "lat" in end.used):
        for side in start, end:
            side.take("place", side.named("place"))
            if "place" not in side.used:
                raise side.missing("place" if by_id or "lat" in side.used else "lat")
    for side in start, end:
        _choose_place(side)
    shared = start.used.keys() & end.used.keys() | {"user", "date"}
    return {s.prefix + r: c for s in (start, end) for r, c in s.used.items() if r in shared}


def _choose_time(choice: Choice, required: bool, date: str | None = None) -> None:
    """`date` serves a time of day that has no date of its own."""
    table, used = choice.table, choice.used
    if "time" not in used:
        dated = choice.holding(looks_like_time)
        named, clocks = choice.named("time"), choice.holding(looks_like_clock)
        for test in has_clock, looks_like_time:
            named = [column for column in named if table.mostly(column, test)] or named
        if not named and len(clocks) == 1 and not any(table.mostly(c, has_clock) for c in dated):
            named = clocks
        born = [column for column in dated if re.search("birth|dob|geb", squashed(column))]
        dated = [column for column in dated if column not in born]
        days = [column for column in choice.named("date") if column not in born]
        epochs = [] if table.has_header else choice.holding(EPOCH.fullmatch)
        timed = [column for column in dated if table.mostly(column, has_clock)]
        choice.take("time", named or timed or days or dated or epochs)
    if "time" not in used and "date" in used:
        used["time"] = used.pop("date")
    if "time" not in used:
        if required:
            raise choice.missing("time")
    elif table.mostly(used["time"], may_be_clock):
        is_clock, days = table.mostly(used["time"], looks_like_clock), choice.named("date")
        days = [column for column in days if table.mostly(column, looks_like_time)] or days
        choice.take("date", days or (choice.holding(looks_like_time) if is_clock else []))
        choice.take("date", [date] if date else [])
        if is_clock and "date" not in used:
            raise choice.missing("date")
        dates = " ".join(table.sample[used["date"]]) if "date" in used else ""
        if len(set(re.findall(r"\d:\d\d", dates))) > 2:  # they have their own times of day
            used["time"] = used.pop("date")


def choose_coordinates(choice: Choice, required: bool) -> None:
    used = choice.used
    if not required and (len(choice.named("lat")) > 1 or len(choice.named("lon")) > 1):
        return
    given = [used[role] for role in ("lat", "lon") if role in used]
    both = [c for c in given if choice.table.mostly(c, looks_like_position)]
    both = both if given else choice.holding(looks_like_position)
    geometry = [column for column in both if re.search("geom|wk[tb]|^shape$", squashed(column))]
    both = ["geometry"] if "geometry" in both else geometry or both
    has_pair = choice.named("lat") not in ([], both) and choice.named("lon")
    if geometry or (both and (given or not has_pair)):
        choice.take("lat", both)
        used["lon"] = both[0]
    choice.take("lat", choice.named("lat"))
    choice.take("lon", choice.named("lon"))
    if not choice.table.has_header:
        _take_decimals(choice)
    for role, other in ("lat", "lon"), ("lon", "lat"):
        if other in used and role not in used:
            raise choice.missing(role)


def _take_decimals(choice: Choice) -> None:
    """Latitude comes first, unless its values are too large."""
    table = choice.table
    roles = [role for role in ("lat", "lon") if role not in choice.used]
    decimals = [
        column
        for column in choice.holding(_DECIMAL.fullmatch)
        if not all(map(_WHOLE.fullmatch, table.values(column)))  # pandas writes the id 7 as 7.0
        and not table.mostly(column, EPOCH.fullmatch)
    ]
    fine = [column for column in decimals if table.mostly(column, _FINE.search)]
    if len(decimals := fine if len(fine) > 1 else decimals) < len(roles):
        return
    if len(roles) == 2 and table.mostly(decimals[0], re.compile(r"\W?(9|1\d)\d[.,]").match):
        roles.reverse()
    choice.used.update(zip(roles, decimals, strict=False))


def _choose_place(choice: Choice) -> None:
    table, candidates = choice.table, choice.named("place")
    if not table.has_header and choice.used.get("user") in table.columns:
        later = table.columns[table.columns.index(choice.used["user"]) :]
        candidates = [c for c in choice.free if c in later and table.values(c)]
    if "lat" not in choice.used:
        choice.take("place", candidates)
        if "place" not in choice.used:
            raise choice.missing("lat")
    elif len(candidates) == 1 and table.values(candidates[0]):
        choice.take("place", candidates)
