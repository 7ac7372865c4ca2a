"""Reads GeoJSON, GeoPackage, GPX and KML through GDAL."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock
from typing import Any

import pandas as pd

from linkcore.core.errors import InputError
from linkcore.io.columns.names import role_of
from linkcore.io.columns.people import without_pieces
from linkcore.io.files import blaming_damage
from linkcore.io.formats.columnar import read_frame
from linkcore.io.formats.documents import parse_json
from linkcore.io.formats.raw import RawTable

_DRIVERS = ("GeoJSON", "JSONFG", "GPKG", "GPX", "LIBKML", "KML")
_OPTIONS = {"datetime_as_string": True, "DATE_AS_STRING": "YES", "FLATTEN_NESTED_ATTRIBUTES": "YES"}
_KML_STYLE = ["tessellate", "extrude", "visibility", "altitudeMode", "drawOrder", "icon"]
_OUTING = re.compile(
    r"(?i)\b(to|from|nach|day|log|lap|leg|track(?!er)|seg|stage|etap|route|tour|trip|walk|run|ride"
    r"|hik|cycl|bik|driv|commut|morning|afternoon|evening|lauf|wander|fahrt|rando|ruta)"
    r"(e|es|s|ing|ning|ung|ment|pe)?(\b|\d|_)"
)
_PROXIES = "GDAL_HTTP_PROXY", "GDAL_HTTPS_PROXY"
_ONE_AT_A_TIME = Lock()


@contextmanager
def offline_gdal() -> Iterator[Any]:
    """pyogrio, kept from fetching an address that a file names: no such kind of proxy exists."""
    import pyogrio

    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
        before = {key: pyogrio.get_gdal_config_option(key) for key in _PROXIES}
        pyogrio.set_gdal_config_options(dict.fromkeys(before, "offline://offline"))
        try:
            yield pyogrio
        finally:
            pyogrio.set_gdal_config_options(before)


def _layers(name: str, data: bytes, kind: str) -> Iterator[tuple[str, pd.DataFrame, str | None]]:
    """Each layer's name, its features and its coordinate system."""
    with blaming_damage(name, kind, RuntimeError, ValueError, OSError), offline_gdal() as gdal:
        if gdal.read_info(data, layer=0)["driver"] not in _DRIVERS:
            raise InputError(f"{name} is not {kind}, although it starts as if it were.")
        layers = [layer for layer, _ in gdal.list_layers(data)]
        read = [gdal.read_arrow(data, layer=i, **_OPTIONS) for i in range(len(layers))]
    for layer, (about, table) in zip(layers, read, strict=True):
        names = {about["geometry_name"] or "wkb_geometry": "geometry"}
        yield layer, table.to_pandas(integer_object_nulls=True).rename(columns=names), about["crs"]


def read_layers(name: str, data: bytes, kind: str) -> dict[str, RawTable]:
    return {
        layer: replace(read_frame(f, name), crs=crs) for layer, f, crs in _layers(name, data, kind)
    }


def read_geojson(name: str, text: str) -> RawTable:
    """GDAL passes over a malformed feature without a word, so they are counted first."""
    with blaming_damage(name, "GeoJSON", KeyError, TypeError, ValueError, RecursionError):
        count = len(parse_json(name, text)["features"])
        (table,) = read_layers(name, text.encode(errors="replace"), "GeoJSON").values()
    if lost := count - table.most_rows:
        raise InputError(f'{name}: {lost:,} of its {count:,} features lack "type": "Feature".')
    return table


def read_xml(name: str, text: str) -> RawTable:
    root = re.search(r"<(?:\w+:)?(\w+)", re.sub(r"(?s)<!--.*?-->", "", text[:10_000]))
    kind = root[1].upper() if root else ""
    if kind not in ("GPX", "KML") or (kind == "KML" and re.search(r"<\w+:Track\b", text)):
        what = {"KML": "a KML track", "TRAININGCENTERDATABASE": "TCX"}.get(kind, "XML")
        raise InputError(f"{name} is {what}, which cannot be read. Export it as GPX or CSV.")
    data = re.sub(r"^\s*<\?xml.*?\?>", "", text, flags=re.S).lstrip().encode(errors="replace")
    layers = {layer: frame for layer, frame, _ in _layers(name, data, kind)}
    return _gpx(name, layers) if kind == "GPX" else _kml(name, layers)


def _gpx(name: str, layers: dict[str, pd.DataFrame]) -> RawTable:
    """One person's, unless its tracks overlap in time or are named for different people or devices.
    Points that were only drawn are left out."""
    tracked = layers["track_points"]
    times = pd.to_datetime(tracked["time"], utc=True, format="ISO8601", errors="coerce")
    spans = times.groupby(tracked["track_fid"]).agg(["min", "max"]).dropna().sort_values("min")
    tracked = tracked[tracked["track_fid"].isin(spans.index)]
    marks = (layers[layer].dropna(subset="time") for layer in ("waypoints", "route_points"))
    points = pd.concat([tracked, *marks])[["time", "geometry", "track_fid"]]
    heads = layers["tracks"].loc[spans.index].fillna({"name": "", "src": ""})
    owners = pd.Series(map(_owner, heads["name"], heads["src"]), spans.index, object)
    is_named = len(set(owners) - {""}) > 1
    is_shared = (spans["min"] < spans["max"].cummax().shift()).any()
    owners = owners.where((owners != "") & is_named, spans.index.map("track {}".format))
    track = points.pop("track_fid").map(owners)
    points = points.assign(track_id=track) if len(spans) > 1 else points
    notices = ("Tracks without times were left out.",) * (len(spans) < len(layers["tracks"]))
    return replace(read_frame(points, name), is_track=not (is_shared or is_named), notices=notices)


def _owner(name: str, device: str) -> str:
    """A track's title and device, without the date. A title such as Morning Run names nobody."""
    title = without_pieces(name)
    is_outing = _OUTING.search(title) and not role_of(title.partition(" ")[0])
    return f"{'' if is_outing else title} {device}".strip()


def _kml(name: str, layers: dict[str, pd.DataFrame]) -> RawTable:
    marks = pd.concat(layers, names=["folder"]).reset_index(level=0, drop=len(layers) == 1)
    if "timestamp" in marks:
        marks["timestamp"] = marks["timestamp"].fillna(marks.pop("begin"))
    marks = marks.drop(columns=_KML_STYLE, errors="ignore").dropna(axis="columns", how="all")
    return read_frame(marks, name)
