"""The two traces of one link, and what they share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import distance_m
from linkcore.figures.maps import frame_points, new_map
from linkcore.figures.theme import COLOUR_A, COLOUR_B, COLOUR_BOTH, new_figure
from linkcore.linkage.result import Linkage
from linkcore.records.table import Records

_MOST_POINTS = 2000
_MOST_RINGS = 200
_AREA_RADIUS_M = 50_000
_MOST_CENTRES = 100
_MARKERS: dict[str, dict[str, object]] = {
    "A": {"size": 6, "opacity": 0.85},
    "B": {"size": 13, "opacity": 0.7, "symbol": "diamond-open", "line": {"width": 1.5}},
}
"""A's dots are drawn over B's larger outlines, so that a place with both shows both."""


def _traces(linkage: Linkage, link: int) -> list[tuple[str, str, Records, Ints]]:
    """The name, colour, file and rows of each side, thinned for drawing."""
    traces = []
    for name, colour, file, person in (
        ("A", COLOUR_A, linkage.first, linkage.a[link]),
        ("B", COLOUR_B, linkage.second, linkage.b[link]),
    ):
        start, end = file.starts[person : person + 2]
        traces.append(
            (name, colour, file, np.arange(start, end, 1 + (end - start) // _MOST_POINTS))
        )
    return traces


def _points(linkage: Linkage, link: int) -> list[tuple[str, str, Floats, Floats]]:
    return [
        (name, colour, file.lat[rows], file.lon[rows])
        for name, colour, file, rows in _traces(linkage, link)
        if file.lat is not None and file.lon is not None
    ]


@dataclass(frozen=True, eq=False)
class SharedArea:
    """The positions of both accounts in one area, and their share of all the positions."""

    lat: Floats
    lon: Floats
    share: float


def shared_area(linkage: Linkage, link: int) -> SharedArea | None:
    """The town-sized area that both accounts use most, if a map of everything would be far wider.

    On a map of someone's travels, the town that gave them away is a single dot.
    """
    points = [(lat, lon) for _, _, lat, lon in _points(linkage, link)]
    if len(points) < 2:
        return None
    lat, lon = np.concatenate(points, axis=1)
    if frame_points(lat, lon).span_m < 4 * _AREA_RADIUS_M:
        return None
    in_a = len(points[0][0])
    centres = np.arange(0, in_a, 1 + in_a // _MOST_CENTRES)
    is_near = np.array([distance_m(lat[c], lon[c], lat, lon) < _AREA_RADIUS_M for c in centres])
    used_by_both = is_near[:, :in_a].sum(axis=1) * is_near[:, in_a:].sum(axis=1)
    if not used_by_both.any():
        return None
    inside = is_near[used_by_both.argmax()]
    return SharedArea(lat[inside], lon[inside], float(inside.mean()))


def pair_map(
    linkage: Linkage, link: int, evidence: pd.DataFrame, area: SharedArea | None = None
) -> go.Figure | None:
    """Framed on `area`, or else on both traces. None if the files have no coordinates."""
    if not (points := _points(linkage, link)):
        return None
    everywhere = np.concatenate([(lat, lon) for _, _, lat, lon in points], axis=1)
    figure = new_map(*((area.lat, area.lon) if area else everywhere), height=340)
    for name, colour, lat, lon in reversed(points):
        marker = {"color": colour, **_MARKERS[name]}
        figure.add_scatter(x=lon, y=lat, mode="markers", marker=marker, name=f"In {name}")
    if "lat" in evidence:
        shared = evidence.head(_MOST_RINGS)
        ring = {"color": COLOUR_BOTH, "size": 24, "symbol": "circle-open", "line": {"width": 2}}
        figure.add_scatter(
            x=shared["lon"], y=shared["lat"], mode="markers", marker=ring, name="Shared"
        )
    return figure.update_traces(hoverinfo="skip").update_layout(legend_traceorder="reversed")


def pair_timeline(linkage: Linkage, link: int, evidence: pd.DataFrame) -> go.Figure:
    lanes = [
        (f"In {name}", colour, file.time_us[rows].view("datetime64[us]"))
        for name, colour, file, rows in _traces(linkage, link)
    ]
    if "time" in evidence:
        lanes.insert(1, ("Shared", COLOUR_BOTH, evidence["time"].to_numpy("datetime64[us]")))
    figure = new_figure(height=130)
    for name, colour, times in reversed(lanes):
        figure.add_scatter(
            x=times,
            y=[name] * len(times),
            mode="markers",
            marker={"symbol": "line-ns", "size": 14, "line": {"color": colour, "width": 1.5}},
            hovertemplate="%{x} UTC<extra></extra>",
        )
    return figure.update_layout(showlegend=False, margin={"t": 4})
