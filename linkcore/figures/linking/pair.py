"""The two traces of one link, and what they share."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from linkcore.core.arrays import Ints
from linkcore.figures.maps import new_map
from linkcore.figures.theme import COLOUR_A, COLOUR_B, COLOUR_BOTH, new_figure
from linkcore.linkage.result import Linkage
from linkcore.records.table import Records

_MOST_POINTS = 2000
_MOST_RINGS = 200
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


def pair_map(linkage: Linkage, link: int, evidence: pd.DataFrame) -> go.Figure | None:
    """None if the files have no coordinates."""
    points = [
        (name, colour, file.lat[rows], file.lon[rows])
        for name, colour, file, rows in _traces(linkage, link)
        if file.lat is not None and file.lon is not None
    ]
    if not points:
        return None
    _, _, lats, lons = zip(*points, strict=True)
    figure = new_map(np.concatenate(lats), np.concatenate(lons), height=340)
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
