"""Recognises a table with a row for each trip, and tells its start's columns from its end's."""

import re
from dataclasses import dataclass
from statistics import median

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Floats
from linkcore.io.columns.names import role_of, squashed, words
from linkcore.io.formats.raw import RawTable, as_text
from linkcore.io.values.coordinates import looks_like_position, parse_numbers
from linkcore.io.values.time_forms import looks_like_instant

_MARKS = (
    r"start(ed|ing)?|begin|origin|origen|source|pick ?up|depart(ure|ed|o)?|check ?in|board(ing)?"
    r"|entry|(tap|touch) ?(in|on)|unlock|abfahrt|retiro|inicio|from|debut|inizio|partenza|vertrek"
    r"|ausleih|rent(al)?(?= (time|date|station|place))|^[so](?=time|lat|lon|lng)",
    r"finish(ed)?|dest(ination|ino)?|target|drop ?off|arriv(al|ed|ee|e|o)|check ?out|return(ed)?"
    r"|alight(ing)?|exit|(tap|touch) ?(out|off)|ankunft|ziel|arribo|end(ed|ing|e)?|until|aankomst"
    r"|ruckgabe|^[de](?=time|lat|lon|lng)",
)
_SHORT_MARKS = (
    "o|pu|org|orig|src|dep|von|on|in|first|1",
    "d|do|to|dst|arr|nach|off|out|last|lock|fine?|2",
)
_PATTERNS = [
    *((end, rf"(\b|(?<=lat|lon|lng|ude|ime|ion))({marks})") for end, marks in enumerate(_MARKS)),
    *((end, rf"\b({marks})\b|(?<=[a-z]){end + 1}$") for end, marks in enumerate(_SHORT_MARKS)),
    (1, r"^stop(ped)?(?= ?(time|date|at\b))|(?<=ime|ate|lat|lon|lng|ude) stop$"),
]
"""The start is 0 and the end is 1. Short marks count only as whole words."""
_UNNAMED = re.compile(r"(trip|ride|rental)?(|at|on|id|name|code|no|point)")
_DURATION = re.compile(
    r".*(duration|dauer|duree|duracion).*|(trip|ride|travel|journey|elapsed)"
    r"(time(in)?)?(time|s|secs?|seconds|mins?|minutes|hours)"
)
_SECONDS = {"ms|millis(econds)?": 0.001, "s|sec(ond)?s?": 1, "min(ute)?s?": 60, "h|hours?": 3600}
_UNIT_NAMES = {0.001: "milliseconds", 1: "seconds", 60: "minutes", 3600: "hours"}


@dataclass(frozen=True)
class Ends:
    """The columns of each end, with their names as they would be in a table of points."""

    start: dict[str, str]
    end: dict[str, str]
    durations: list[str]
    are_trips: bool


def find_ends(table: RawTable) -> Ends:
    sides: tuple[dict[str, str], dict[str, str]] = {}, {}
    durations = [column for column in table.columns if is_duration(table, column)]
    bare = []
    is_hire = any("return" in words(column) for column in table.columns)
    for column in (column for column in table.columns if column not in durations):
        # A bike is checked out as its trip starts, and a passenger checks out as theirs ends.
        name = re.sub("check ?out", "start", words(column)) if is_hire else words(column)
        for side, pattern in _PATTERNS:
            if re.search(pattern, name):
                name = re.sub(pattern, " ", name, count=1).strip()
                if _UNNAMED.fullmatch(squashed(name)):
                    if table.mostly(column, looks_like_instant):
                        name = "time"
                    elif not table.mostly(column, looks_like_position):
                        bare.append((side, column, name))
                sides[side][column] = name
                break

    def is_located(names: dict[str, str]) -> bool:
        named = {role_of(name) for name in names.values()} & {"lat", "place"}
        return bool(named) or any(table.mostly(column, looks_like_position) for column in names)

    # Beside a location of their own, `from` and `to` are the parties to a call or a payment.
    if not is_located({c: sides[0].get(c, sides[1].get(c, c)) for c in table.columns}):
        for side, column, name in bare:
            sides[side][column] = f"place {name}".strip()
    start, end = sides
    is_timed = bool(durations) or any(table.mostly(column, looks_like_instant) for column in end)
    others = {column: column for column in table.columns if column not in end}
    is_trip = is_located(end) and (is_located(start) or (is_timed and is_located(others)))
    return Ends(start, end, durations, is_trip)


def is_duration(table: RawTable, column: str) -> bool:
    return bool(_DURATION.fullmatch(squashed(column)) and any(table.sample[column]))


def duration_unit(table: RawTable, column: str) -> tuple[float, str]:
    """Seconds in the unit, and its name: as the column's name says, or as suits a usual trip."""
    named = (s for unit, s in _SECONDS.items() if re.search(rf"\b({unit})$", words(column)))
    numbers = pd.Series(parse_numbers(pa.array(table.sample[column], pa.string()))).dropna()
    usual = median(numbers) if len(numbers) else 600
    seconds = next(named, 60 if usual < 120 else 1 if usual < 50_000 else 0.001)
    return seconds, _UNIT_NAMES[seconds]


def parse_durations(values: pa.Array, unit_s: float) -> Floats:
    """In seconds, from numbers or from texts such as 0:12:30 and 1h 5m. NaN if unreadable."""
    if pa.types.is_duration(values.type):
        return values.to_pandas().dt.total_seconds().to_numpy()
    texts = as_text(values)
    if not pc.any(pc.match_substring_regex(texts[:50], r"\d *[:hmsHMS]")).as_py():
        return parse_numbers(values) * unit_s
    texts = pc.replace_substring_regex(texts, r"^(\d+:\d\d)$", r"0:\1")
    return pd.to_timedelta(texts.to_pandas(), errors="coerce").dt.total_seconds().to_numpy()


def has_row_for_each_end(table: RawTable) -> bool:
    """Whether it is laid out as `Records.to_frame` lays out trips."""
    return "trip" in table.columns and set(table.sample.get("trip_end", ())) == {"start", "end"}


def join_ends(ends: pd.DataFrame) -> pd.DataFrame:
    """A row for each trip, from a row for each end. A missing end is left empty."""
    own = [column for column in ("time", "lat", "lon", "place") if column in ends]
    starts, stops = (ends[ends["trip_end"] == end] for end in ("start", "end"))
    trips = starts.rename(columns={column: f"start_{column}" for column in own}).merge(
        stops.set_index("trip")[own].add_prefix("end_").reset_index(), "outer", "trip"
    )
    return trips.drop(columns=["trip", "trip_end"])
