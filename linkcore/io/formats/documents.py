"""Reads records in JSON, among them Google Timeline's and OwnTracks'. Numbers stay as written."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from linkcore.core.errors import InputError
from linkcore.io.columns.names import role_of
from linkcore.io.files import blaming_damage
from linkcore.io.formats.columnar import read_frame
from linkcore.io.formats.raw import RawTable

RECORDER_LINE = r"(?m)^\S+\t[^\t\n]*\t(?=\{)"
"""What the OwnTracks recorder puts before each object."""
_TIMELINE = re.compile(r'"(timelinePath|topCandidate|rawSignals|timelineObjects)"')
_OF_ONE_PHONE = re.compile(r'"locations"\s*:[^]]*?"latitudeE7"|"_type"\s*:\s*"location"')
_NEXT_OBJECT = r"\},?([ \t]*[\r\n]\s*)\{"
_WRAPPERS = {"properties", "attributes", "_source", "$date", "$oid", "$numberLong"}
_DAMAGE = (ValueError, TypeError, AttributeError, RecursionError)
_Item = dict[str, Any]


def parse_json(name: str, text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str, object_hook=_unwrapped)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}: {text[error.pos :][:20]!r}"
        raise InputError(f"{name} is cut short or is not valid JSON, at {where}.") from None


def _unwrapped(item: _Item) -> _Item | str:
    """A point as WKT, and values without the wrappers that maps and databases put around them."""
    if item.get("type") == "Point" and isinstance(point := item.get("coordinates"), list):
        return f"POINT({' '.join(map(str, point[:2]))})"
    for key in item.keys() & _WRAPPERS:
        if key.startswith("$"):
            return item[key]
        if isinstance(item[key], dict):
            item |= item.pop(key)
    return item


def read_json(name: str, text: str) -> RawTable:
    """A list of objects, an object that holds such lists, or one object a line."""
    with blaming_damage(name, "a JSON list of records", *_DAMAGE):
        text = re.sub(RECORDER_LINE, "", text).strip()
        if re.match(rf"\{{[^\r\n]*{_NEXT_OBJECT}", text):
            text = "[" + re.sub(_NEXT_OBJECT, r"},\1{", text) + "]"
        found = parse_json(name, text)
        if is_timeline := bool(_TIMELINE.search(text)):
            items = found if isinstance(found, list) else chain(*_lists_in(found).values())
            fixes = (fix for item in items for fix in _timeline(item) if fix[1])
            frame = pd.DataFrame(fixes, columns=["time", "position"])
        else:
            frame = _frame(found)
    phones = frame.filter(["username", "topic", "tid"]).astype(str).nunique()
    is_track = is_timeline or (_OF_ONE_PHONE.search(text[:4096]) and (phones < 2).all())
    return replace(read_frame(frame, name), is_track=bool(is_track))


def _frame(found: Any) -> pd.DataFrame:
    match found:
        case [[*_], *_]:
            return pd.DataFrame(found)
        case {"columns": [str(), *_] as columns, "data": [[*_], *_] as rows}:
            return pd.DataFrame(rows, columns=columns)
        case dict() if all(map(_is_column, found.values())):
            return pd.DataFrame({key: pd.Series(column) for key, column in found.items()})
    return pd.json_normalize(_rows(found))


def _is_column(values: Any) -> bool:
    if isinstance(values, dict):
        return not _are_records(tuple(values)[:100]) and _is_column(list(values.values()))
    return isinstance(values, list) and not any(isinstance(v, dict | list) for v in values)


def _lists_in(item: _Item) -> dict[str, list[_Item]]:
    lists = {key: value for key, value in item.items() if isinstance(value, list) and value}
    return {key: rows for key, rows in lists.items() if all(isinstance(r, dict) for r in rows)}


def _rows(node: Any) -> list[_Item]:
    """The longest list of records, however deep, and any like it. The keys of several may be ids,
    so they make a column."""
    if isinstance(node, list):
        return [row for item in node if isinstance(item, dict) for row in _flat(item)]
    inner = {k: rows for k, v in node.items() if isinstance(v, dict | list) and (rows := _rows(v))}
    if not inner or (_are_records(tuple(node)[:100]) and not _lists_in(node)):
        return [node]
    longest = max(inner.values(), key=lambda rows: (_are_records(tuple(rows[0])), len(rows)))
    keys = longest[0].keys()
    alike = [key for key in inner if len(inner[key][0].keys() & keys) > len(keys) * 0.6]
    rows = [{"key": key} | row for key in alike for row in inner[key]] if alike[1:] else longest
    owner = {k: v for k, v in node.items() if k not in inner and role_of(k) == "user"}
    return [owner | row for row in rows] if owner and "user" not in map(role_of, keys) else rows


def _flat(item: _Item) -> list[_Item]:
    """An object that holds a list of records gives its other values to each."""
    for key, rows in _lists_in(item).items():
        if _are_records(tuple(rows[0])):
            shared = (k for k in item if k != key and role_of(k) != "time")
            outer = {"outer " * (k in rows[0]) + k: item[k] for k in shared}
            return [outer | row for row in rows]
    return [item]


def _are_records(keys: tuple[str, ...]) -> bool:
    roles = set(map(role_of, keys))
    return "time" in roles and not roles.isdisjoint({"lat", "place"})


def _timeline(item: _Item) -> Iterator[tuple[Any, str]]:
    """A visit's start, a journey's two ends, and each point of a path, in Google's layouts."""
    item = item.get("placeVisit") or item.get("activitySegment") or item.get("position") or item
    times, journey = item.get("duration") or item, item.get("activity") or item
    start, end = (
        next((time for key, time in times.items() if key.startswith(opening)), None)
        for opening in (("startTime", "timestamp"), "endTime")
    )
    visit = item.get("visit", {}).get("topCandidate", {})
    yield start, _position(visit.get("placeLocation") or item.get("location") or item.get("LatLng"))
    yield start, _position(journey.get("start") or journey.get("startLocation"))
    yield end, _position(journey.get("end") or journey.get("endLocation"))
    for step in item.get("timelinePath", ()):
        later = pd.Timedelta(minutes=float(step.get("durationMinutesOffsetFromStartTime", 0)))
        yield (
            step.get("time") or str(pd.Timestamp(str(start)) + later),
            _position(step.get("point")),
        )


def _position(place: _Item | str | None) -> str:
    if isinstance(place, dict) and "latitudeE7" in place:
        return f"{int(place['latitudeE7']) / 1e7:.7f}, {int(place['longitudeE7']) / 1e7:.7f}"
    return str((place.get("latLng") if isinstance(place, dict) else place) or "")
