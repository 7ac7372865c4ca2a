"""Reads records in JSON, among them Google Timeline's and OwnTracks'. Numbers stay as written."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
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
_DAMAGE = (ValueError, TypeError, AttributeError, RecursionError)
_Item = dict[str, Any]


def parse_json(name: str, text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}: {text[error.pos :][:20]!r}"
        raise InputError(f"{name} is cut short or is not valid JSON, at {where}.") from None


def read_json(name: str, text: str) -> RawTable:
    """A list of objects, an object that holds such lists, or one object a line."""
    with blaming_damage(name, "a JSON list of records", *_DAMAGE):
        text = re.sub(RECORDER_LINE, "", text).strip()
        if re.match(rf"\{{[^\r\n]*{_NEXT_OBJECT}", text):
            text = "[" + re.sub(_NEXT_OBJECT, r"},\1{", text) + "]"
        found = parse_json(name, text)
        lists = _lists_in({"": found} if isinstance(found, list) else found)
        if is_timeline := _TIMELINE.search(text):
            fixes = (fix for item in chain(*lists.values()) for fix in _timeline(item) if fix[1])
            frame = pd.DataFrame(fixes, columns=["time", "position"])
        elif lists or isinstance(found, list):
            frame = pd.json_normalize([row for item in _items(lists) for row in _flat(item)])
        elif all(isinstance(column, dict | list) for column in found.values()):
            frame = pd.DataFrame({key: pd.Series(column) for key, column in found.items()})
        else:
            frame = pd.json_normalize(found)
    is_track = is_timeline or _OF_ONE_PHONE.search(text[:4096])
    return replace(read_frame(frame, name), is_track=bool(is_track))


def _lists_in(item: _Item) -> dict[str, list[_Item]]:
    lists = {key: value for key, value in item.items() if isinstance(value, list) and value}
    return {key: rows for key, rows in lists.items() if all(isinstance(r, dict) for r in rows)}


def _items(lists: dict[str, list[_Item]]) -> list[_Item]:
    """The longest list and any like it. The keys of several may be ids, so they make a column."""
    longest = max(lists.values(), key=len, default=[])
    alike = [key for key in lists if len(lists[key][0].keys() & longest[0].keys()) > 1]
    return [{"key": key} | row for key in alike for row in lists[key]] if alike[1:] else longest


def _flat(item: _Item) -> list[_Item]:
    """An object that holds a list of records gives its other values to each."""
    match item:
        case {"geometry": {"type": "Point", "coordinates": [lon, lat, *_]}}:
            return [(item.get("properties") or item) | {"geometry": f"POINT({lon} {lat})"}]
    for key, rows in _lists_in(item).items():
        if _are_records(tuple(rows[0])):
            return [{k: v for k, v in item.items() if k != key} | row for row in rows]
    return [item]


@lru_cache
def _are_records(keys: tuple[str, ...]) -> bool:
    return {"time", "lat"} <= set(map(role_of, keys))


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
