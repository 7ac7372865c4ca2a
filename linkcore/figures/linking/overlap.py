"""The bins of two files: on the map, over time and as their size changes."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from linkcore.figures.maps import frame_points, new_map
from linkcore.figures.theme import (
    COLOUR_A,
    COLOUR_B,
    COLOUR_BOTH,
    NEUTRAL,
    new_figure,
    plain,
    translucent,
)
from linkcore.linkage.paper.overlap import Overlap

SIDE_STYLES = {
    "a": ("In A", COLOUR_A),
    "b": ("In B", COLOUR_B),
    "both": ("In both", COLOUR_BOTH),
}
_BUSIEST_PLACES = 25
_FEW_PLACES = 100
"""A map with no more than these draws its smallest dots larger, or it would look empty."""


def overlap_map(overlap: Overlap, side: str) -> go.Figure:
    """The bins of one side at each place. All sides have the same frame and the same scale."""
    table = overlap.by_place
    label, colour = SIDE_STYLES[side]
    lat, lon = table["lat"].to_numpy(), table["lon"].to_numpy()
    height = int(np.clip(360 * frame_points(lat, lon).height_over_width, 200, 360))
    figure = new_map(lat, lon, height=height)
    spots = table[table[side] > 0]
    widest_px = np.clip(300 / np.sqrt(len(table)), 9, 26)
    size = widest_px * np.sqrt(spots[side].to_numpy() / table[["a", "b"]].to_numpy().max())
    size = size.clip(2.5 if len(spots) > _FEW_PLACES else 5)
    figure.add_scatter(
        x=spots["lon"].to_numpy(),
        y=spots["lat"].to_numpy(),
        mode="markers",
        name=label,
        marker={"color": colour, "size": size, "opacity": 0.75, "line": {"width": 0}},
        customdata=spots[list(SIDE_STYLES)].to_numpy(),
        hovertemplate="Bins in A: %{customdata[0]:,}<br>In B: %{customdata[1]:,}<br>"
        "In both: %{customdata[2]:,}<extra></extra>",
    )
    return figure.update_layout(showlegend=False, margin={"t": 0})


def overlap_bars(overlap: Overlap) -> go.Figure:
    """The busiest places, for files that have place ids and no coordinates."""
    table = overlap.by_place
    table = table.assign(total=table["a"] + table["b"]).nlargest(_BUSIEST_PLACES, ["both", "total"])
    figure = new_figure(x_title="Place", y_title="Bins")
    for side, (label, colour) in SIDE_STYLES.items():
        figure.add_bar(
            x=[plain(name) for name in table["place"]],
            y=table[side].to_numpy(),
            name=label,
            marker_color=colour,
        )
    return figure.update_xaxes(type="category")


def overlap_timeline(overlap: Overlap, step_label: str) -> go.Figure:
    table = overlap.by_time
    figure = new_figure(x_title="Time (UTC)", y_title=f"Bins per {step_label}", height=300)
    for side, (label, colour) in SIDE_STYLES.items():
        figure.add_scatter(
            x=table["time"].dt.tz_localize(None).to_numpy(),
            y=table[side].to_numpy(),
            name=label,
            mode="lines" if len(table) > 20 else "lines+markers",
            line={"color": colour, "width": 1.4},
            fill="tozeroy" if side == "both" else None,
            fillcolor=translucent(colour, 0.35),
        )
    return figure.update_layout(hovermode="x unified", yaxis_rangemode="tozero")


def overlap_against_size(
    trials: pd.DataFrame, chosen: float, title: str, label: Callable[[float], str]
) -> go.Figure:
    """Rows of `overlap_by_size` in which one size varies, with a line at the chosen size."""
    figure = new_figure(x_title=title, y_title="Occupied bins that are in both", height=320)
    size = trials["size"].to_numpy()
    figure.add_scatter(
        x=size,
        y=trials["share"].to_numpy(),
        name="Bins in both",
        mode="lines+markers",
        line={"color": COLOUR_BOTH, "width": 2.5},
        customdata=trials[list(SIDE_STYLES)].to_numpy(),
        hovertemplate="%{y:.1%}<br>Bins in A: %{customdata[0]:,}<br>In B: %{customdata[1]:,}<br>"
        "In both: %{customdata[2]:,}<extra></extra>",
    )
    figure.add_scatter(
        x=size,
        y=trials["crowd"].to_numpy(),
        yaxis="y2",
        name="People met (right axis)",
        mode="lines+markers",
        line={"color": NEUTRAL, "dash": "dot"},
        hovertemplate="%{y:,.1f} people of B in a shared bin<extra></extra>",
    )
    figure.add_vline(chosen, line={"color": translucent(NEUTRAL, 0.35), "width": 6}, layer="below")
    return figure.update_layout(
        xaxis={"type": "log", "tickvals": size, "ticktext": [label(one) for one in size]},
        yaxis={"tickformat": ".1~%", "rangemode": "tozero"},
        yaxis2={
            "overlaying": "y",
            "side": "right",
            "rangemode": "tozero",
            "tickmode": "auto",
            "showgrid": False,
            "zeroline": False,
            "automargin": True,
            "title": {"text": "People of B in a shared bin"},
        },
    )
