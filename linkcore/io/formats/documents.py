"""Reads records in JSON, among them Google Timeline's and OwnTracks'. Numbers stay as written."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from linkcore.io.files import blaming_damage
from linkcore.io.formats.columnar import read_frame
from linkcore.io.formats.raw import RawTable

RECORDER_LINE = r"(?m)^\S+\t[^\t\n]*\t(?=\{)"
"""What the OwnTracks recorder puts before each object."""
_TIMELINE = re.compile(r'"(timelinePath|topCandidate|rawSignals|timelineObjects)"')
_OF_ONE_PHONE = re.compile(r'"locations"\s*:[^]]*?"latitudeE7"|"_type"\s*:\s*"location"')
_Item = dict[str, Any]


def read_json(name: str, text: str) -> RawTable:
    """A list of objects, an object that holds such a list, or one object a line."""
    with blaming_damage(
        name, "a JSON list of records", ValueError, TypeError, AttributeError, RecursionError
    ):
        text = re.sub(RECORDER_LINE, "", text).strip()
        if re.match(r"[^\n]*\},?\s*\n\s*\{", text) and text[0] == "{":
            text = "[" + re.sub(r"\},?[ \t]*[\r\n]\s*\{", "},{", text) + "]"
        found = json.loads(text, parse_int=str, parse_float=str)
        lists = (
            [found]
            if isinstance(found, list)
            else [v for v in found.values() if isinstance(v, list)]
        )
        if _TIMELINE.search(text):
            fixes = [fix for items in lists for item in items for fix in _timeline(item) if fix[1]]
            return replace(
                read_frame(pd.DataFrame(fixes, columns=["time", "position"]), name), is_track=True
            )
        lists = [items for items in lists if all(isinstance(item, dict) for item in items)]
        longest: list[_Item] = max(lists or [[found]], key=len)
        frame = pd.json_normalize(list(map(_flat, longest)))
        return replace(read_frame(frame, name), is_track=bool(_OF_ONE_PHONE.search(text[:4096])))


def _flat(item: _Item) -> _Item:
    match item:
        case {"geometry": {"type": "Point", "coordinates": [lon, lat, *_]}}:
            return (item.get("properties") or item) | {"geometry": f"POINT({lon} {lat})"}
    return item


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
