"""Maps that fetch nothing: a plot of longitude against latitude, with a scale bar."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import plotly.graph_objects as go

from linkcore.core.arrays import Floats
from linkcore.core.geometry import DEGREE_M
from linkcore.core.units import length_label
from linkcore.figures.theme import NEUTRAL, new_figure, translucent

_SMALLEST_SPAN_M = 600
_BORDER = 0.04
"""The room round the points, as a share of their span."""
_OUTLINES_FROM_M = 400_000
"""The outlines are good to some tens of kilometres, and would mislead on a smaller map."""


@dataclass(frozen=True)
class Frame:
    """The area in view, in degrees. `east` passes 180 if the area spans the antimeridian."""

    south: float
    north: float
    west: float
    east: float

    @property
    def lon_scale(self) -> float:
        """The length of a degree of longitude over one of latitude, in the middle of the area."""
        return max(math.cos(math.radians((self.south + self.north) / 2)), 0.02)

    @property
    def span_m(self) -> float:
        return DEGREE_M * max(self.north - self.south, (self.east - self.west) * self.lon_scale)

    @property
    def height_over_width(self) -> float:
        return (self.north - self.south) / ((self.east - self.west) * self.lon_scale)

    def unwrap(self, lon: Floats) -> Floats:
        """Each longitude, plus or minus 360 where that brings it nearer to the area."""
        return lon + 360 * np.round(((self.west + self.east) / 2 - lon) / 360)


def frame_points(lat: Floats, lon: Floats, border: float = _BORDER) -> Frame:
    """The area that holds the bulk of the points. A few far-away ones do not stretch it."""
    every = max(1, len(lat) // 100_000)
    lat, lon = np.asarray(lat, float)[::every], np.asarray(lon, float)[::every]
    known = np.isfinite(lat) & np.isfinite(lon)
    if not known.any():
        return Frame(-60, 80, -180, 180)
    south, north = _bulk(lat[known])
    west, east = _bulk(lon[known])
    across = _bulk(lon[known] % 360)
    if across[1] - across[0] < min(east - west - 1, 150):
        west, east = across
    tight = Frame(south, north, west, east)
    margin = max(border * tight.span_m, (_SMALLEST_SPAN_M - tight.span_m) / 2) / DEGREE_M
    side = margin / tight.lon_scale
    return Frame(max(south - margin, -90), min(north + margin, 90), west - side, east + side)


def _bulk(values: Floats) -> tuple[float, float]:
    """The range of the middle 96% of the values, and of any others close to it."""
    low, high = np.quantile(values, [0.02, 0.98], method="nearest")
    reach = (high - low) / 3
    near = values[(values >= low - reach) & (values <= high + reach)]
    return float(near.min()), float(near.max())


class _Map(go.Figure):
    """A figure that moves the traces added to it to the side of the antimeridian in view."""

    _frame: Frame | None = None

    def add_traces(self, data: Any, *args: Any, **kwargs: Any) -> go.Figure:
        first = len(self.data)
        super().add_traces(data, *args, **kwargs)
        if self._frame is not None:
            for trace in self.data[first:]:
                if trace.x is not None:
                    trace.x = self._frame.unwrap(np.asarray(trace.x, float))
        return self


def new_map(lat: Floats, lon: Floats, *, height: int = 420, border: float = _BORDER) -> go.Figure:
    """An empty map framed on these points. Add traces with longitude as x and latitude as y."""
    frame = frame_points(lat, lon, border)
    figure = _Map(layout=new_figure(height=height).layout)
    hidden = {"visible": False, "automargin": False}
    figure.update_layout(
        plot_bgcolor=translucent(NEUTRAL, 0.08),
        margin={"l": 0, "r": 0, "b": 0},
        legend={"itemsizing": "constant"},
        xaxis={**hidden, "range": [frame.west, frame.east]},
        yaxis={
            **hidden,
            "range": [frame.south, frame.north],
            "scaleanchor": "x",
            "scaleratio": 1 / frame.lon_scale,
        },
    )
    crosses = (frame.east > 180 or frame.west < -180) and frame.east - frame.west < 180
    if frame.span_m >= _OUTLINES_FROM_M:
        _add_outlines(figure, shifts=(-360, 0, 360) if crosses else (0,))
    _add_scale_bar(figure, frame)
    if crosses:
        figure._frame = frame
    return figure


@cache
def _outlines() -> Floats:
    """Longitude and latitude along coasts and borders, with NaN between the lines."""
    lines = json.loads(files("linkcore.figures").joinpath("outlines.json").read_bytes())["lines"]
    points = [value for line in lines for value in (*line, math.nan, math.nan)]
    return np.array(points, np.float32).reshape(-1, 2).T / 100


def _add_outlines(figure: go.Figure, shifts: tuple[int, ...]) -> None:
    lon, lat = _outlines()
    for shift in shifts:
        figure.add_scatter(
            x=lon + shift,
            y=lat,
            mode="lines",
            line={"color": translucent(NEUTRAL, 0.55), "width": 0.7},
            hoverinfo="skip",
            showlegend=False,
        )


def _add_scale_bar(figure: go.Figure, frame: Frame) -> None:
    power = 10 ** math.floor(math.log10(frame.span_m / 5))
    metres = max(step * power for step in (1, 2, 5) if step * power <= frame.span_m / 5)
    width = metres / DEGREE_M / frame.lon_scale
    left = min(frame.west + 0.03 * (frame.east - frame.west), frame.east - width)
    label = length_label(metres)
    if frame.north - frame.south > 10:
        middle = (frame.south + frame.north) / 2
        label += f" at {abs(middle):.0f}° {'N' if middle >= 0 else 'S'}"
    bar = {"x0": left, "x1": left + width, "y0": 0.04, "y1": 0.04, "yref": "paper"}
    figure.add_shape(type="line", line={"color": NEUTRAL, "width": 3}, **bar)
    figure.add_annotation(
        text=label, x=left, y=0.045, yref="paper", xanchor="left", yanchor="bottom", showarrow=False
    )
