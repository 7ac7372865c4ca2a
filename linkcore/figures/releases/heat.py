"""The original's heat map beside a release's, on one scale."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from linkcore.core.arrays import Floats
from linkcore.core.geometry import offset
from linkcore.figures.maps import new_map
from linkcore.figures.theme import BLUE, NEUTRAL, ORANGE, new_figure, plain, translucent
from linkcore.records.space.zones import Zones
from linkcore.records.table import Records
from linkcore.release.publication import Counts
from linkcore.risk.usefulness.pictures import Canvas, Pictures

_OPACITIES = (0.14, 0.28, 0.45, 0.68, 0.95)
_MOST_PATCHES, _MOST_FLOWS, _MOST_PLACES = 6000, 60, 12
_HEIGHT = 290


def heat_map(shown: Pictures, original: Pictures) -> go.Figure:
    """Framed and shaded as the original is. Each shade is about three times as busy as the last."""
    canvas, whole = original.canvas, original.heat_map[original.heat_map.index >= 0]
    assert canvas is not None
    # The frame follows the weight, so that far-off, thinly used cells do not stretch it.
    marks = np.searchsorted(
        np.cumsum(whole.to_numpy()) / whole.sum(), np.linspace(0.001, 0.999, 500)
    )
    keys = (
        np.arange(len(canvas.names)) if isinstance(canvas, Zones) else whole.index.to_numpy()[marks]
    )
    lat, lon = (
        _outlines(canvas, np.unique(keys)) if isinstance(canvas, Zones) else canvas.centres(keys)
    )
    figure = new_map(lat, lon, height=_HEIGHT).update_layout(showlegend=False, margin={"t": 0})
    heat = shown.heat_map[shown.heat_map.index >= 0].nlargest(_MOST_PATCHES)
    shade = (len(_OPACITIES) - 1 + np.ceil(np.log(heat / whole.max()) / np.log(3))).clip(
        0, len(_OPACITIES) - 1
    )
    edge = {"width": 0.6 * isinstance(canvas, Zones), "color": NEUTRAL}
    traces = [{"x": lon, "y": lat, "line": edge}] * isinstance(canvas, Zones)
    for number, opacity in enumerate(_OPACITIES):
        lat, lon = _outlines(canvas, heat.index.to_numpy(np.int64)[shade == number])
        traces.append(
            {
                "x": lon,
                "y": lat,
                "line": edge,
                "fill": "toself",
                "fillcolor": translucent(BLUE, opacity),
            }
        )
    return figure.add_traces(
        [go.Scatter(mode="lines", hoverinfo="skip", **trace) for trace in traces]
    )


def _outlines(canvas: Canvas, keys: np.ndarray) -> tuple[Floats, Floats]:
    """Latitudes and longitudes of each patch's ring, with NaN between them."""
    assert canvas is not None
    if isinstance(canvas, Zones):
        return canvas.outlines(keys)
    corners = (
        np.array([[-1, -1, 1, 1, -1, np.nan], [-1, 1, 1, -1, -1, np.nan]]) * canvas.width_m / 2
    )
    lat, lon = canvas.centres(keys)
    lat, lon = offset(lat[:, None], lon[:, None], *corners)
    return lat.ravel().astype(np.float32), lon.ravel().astype(np.float32)


def add_flows(figure: go.Figure, counts: Counts) -> go.Figure:
    """The largest flows, as lines in three widths."""
    figures = counts.figures
    ends = [counts.zoning.centres(keys, figures.level) for keys in figures.zones]
    if ends[0] and ends[1] and len(counts):
        table = pd.DataFrame(np.column_stack([*ends[0], *ends[1]])).assign(count=counts.count)
        largest = table.groupby([0, 1, 2, 3])["count"].sum().nlargest(_MOST_FLOWS)
        pairs = np.array(largest.index.tolist())
        for part, width in zip(np.split(pairs, [8, 25]), (3, 1.6, 0.7), strict=True):
            lat, lon = (
                np.c_[part[:, [axis, axis + 2]], np.full(len(part), np.nan)].ravel()
                for axis in (0, 1)
            )
            figure.add_scatter(
                x=lon, y=lat, mode="lines", line={"color": ORANGE, "width": width}, hoverinfo="skip"
            )
    return figure


def busiest_places(before: Pictures, after: Pictures, original: Records) -> go.Figure:
    """For place ids, which have no map."""
    top, figure = before.heat_map.nlargest(_MOST_PLACES).index, new_figure(height=_HEIGHT)
    names = [plain(name) for name in np.asarray(original.place_ids)[top]]
    for name, pictures, colour in ("Original", before, NEUTRAL), ("Release", after, BLUE):
        figure.add_bar(
            x=names, y=pictures.heat_map.reindex(top, fill_value=0), name=name, marker_color=colour
        )
    return figure.update_xaxes(type="category").update_yaxes(tickformat=".1%")
