"""Drawings of mobility graphs. Places lie on a circle, busiest at the top and then clockwise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from linkcore.figures.theme import new_figure, plain, translucent
from linkcore.graphs.networks import Graphs

MOST_PLACES_DRAWN = 25
_SPACING = 2.8
_WIDTHS = 4


@dataclass(frozen=True, eq=False)
class Drawing:
    graphs: Graphs
    person: int
    caption: str
    colour: str


def draw_graphs(
    drawings: Sequence[Drawing], *, slots: int, weighted: bool, height: int = 190
) -> go.Figure:
    """A row with room for `slots` graphs. If `weighted`, sizes show visits and moves."""
    figure = new_figure(height=height)
    traces = []
    for slot, drawing in enumerate(drawings):
        traces += _traces(drawing, slot * _SPACING, weighted)
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    caption = {"y": -1.2, "yanchor": "top", "showarrow": False, "font": {"size": 13}}
    return figure.add_traces(traces).update_layout(
        annotations=[
            {"x": slot * _SPACING, "text": plain(drawing.caption).replace("\n", "<br>"), **caption}
            for slot, drawing in enumerate(drawings)
        ],
        showlegend=False,
        margin={"l": 0, "r": 0, "t": 4, "b": 4},
        xaxis={**hidden, "range": [-_SPACING / 2, (slots - 0.5) * _SPACING]},
        yaxis={**hidden, "range": [-2.1, 1.2], "scaleanchor": "x"},
    )


def _traces(drawing: Drawing, centre: float, weighted: bool) -> list[go.Scatter]:
    graphs, colour = drawing.graphs, drawing.colour
    count = min(int(graphs.sizes[drawing.person]), MOST_PLACES_DRAWN)
    if not count:
        return [go.Scatter(x=[centre], y=[0], mode="text", text="No visits", hoverinfo="skip")]
    nodes = graphs.starts[drawing.person] + np.arange(count)
    shown = graphs.with_nodes(nodes, np.array([count]))
    points = centre + (count > 1) * 1j * np.exp(-2j * np.pi * np.arange(count) / count)
    source, target, weight = shown.edges()
    heft = np.round(_WIDTHS * np.log(weight) / np.log(weight.max(initial=8))) * weighted
    traces = []
    for level in np.unique(heft):
        start, end = points[source[heft == level]], points[target[heft == level]]
        tone = translucent(colour, 0.45 + 0.12 * level if weighted else 0.65)
        line = np.column_stack([start, end, np.full(len(end), complex(np.nan, np.nan))]).ravel()
        style = {"color": tone, "width": 1 + 1.1 * level}
        traces.append(go.Scatter(x=line.real, y=line.imag, mode="lines", line=style))
        if graphs.directed:
            tips, angle = start + 0.72 * (end - start), 90 - np.angle(end - start, deg=True)
            size = (8 if count > 8 else 10) + 2 * level
            arrow = {"symbol": "arrow", "angle": angle, "size": size, "color": tone}
            traces.append(go.Scatter(x=tips.real, y=tips.imag, mode="markers", marker=arrow))
    for trace in traces:
        trace.hoverinfo = "skip"
    sizes = 6 + 18 * np.sqrt(shown.visits / shown.visits.max(initial=20))
    places = go.Scatter(
        x=points.real,
        y=points.imag,
        mode="markers",
        marker={"color": colour, "size": sizes if weighted else 11 - count / 5, "opacity": 1},
        text=[f"Place {rank}: {visits:,} visits" for rank, visits in enumerate(shown.visits, 1)],
        hoverinfo="text" if weighted else "skip",
    )
    return [*traces, places]
