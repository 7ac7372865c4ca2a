"""Who is exposed, by group and on the map; and one attack, clue by clue."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from linkcore.figures.maps import new_map
from linkcore.figures.theme import BLUE, NEUTRAL, VERMILION, new_figure, plain, translucent
from linkcore.records.binning import coordinates
from linkcore.records.table import Records
from linkcore.risk.explanation.example import Example

_HEIGHT = 280


def exposure_bars(groups: pd.DataFrame, unit: str) -> go.Figure:
    """`groups` has a `label`, the `people` in each and the share `exposed`."""
    figure = new_figure(x_title="Share exposed", height=_HEIGHT)
    figure.add_bar(
        y=[
            f"{plain(label)[:40]} ({people:,} {unit})"
            for label, people in zip(groups.label, groups.people, strict=True)
        ],
        x=groups.exposed,
        orientation="h",
        marker_color=VERMILION,
        texttemplate="%{x:.0%}",
        hoverinfo="skip",
    )
    figure.update_layout(margin={"t": 8}).update_yaxes(
        autorange="reversed", type="category", fixedrange=True
    )
    return figure.update_xaxes(range=[0, 1], tickformat=".0%", fixedrange=True)


def exposure_map(areas: pd.DataFrame, unit: str) -> go.Figure:
    lat, lon = (np.repeat(areas[axis].to_numpy(), areas.people) for axis in ("lat", "lon"))
    scale = {"title": {"text": "Exposed"}, "tickformat": ".0%", "thickness": 10}
    return (
        new_map(lat, lon, height=_HEIGHT)
        .update_layout(margin={"t": 8}, showlegend=False)
        .add_scatter(
            x=areas.lon,
            y=areas.lat,
            mode="markers",
            marker={
                "size": 4 + 20 * np.sqrt(areas.people / areas.people.max()),
                "color": areas.exposed,
                "colorscale": [[0, BLUE], [1, VERMILION]],
                "cmin": 0,
                "cmax": 1,
                "colorbar": scale,
                "line": {"width": 0},
            },
            customdata=areas.people,
            hovertemplate=f"%{{marker.color:.0%}} of %{{customdata:,}} {unit}<extra></extra>",
        )
    )


def example_map(example: Example, records: Records) -> go.Figure:
    lat, lon = coordinates(records)
    learnt = example.learnt[:: len(example.learnt) // 3000 + 1]
    framed = np.append(learnt, np.repeat(example.seen, len(learnt) // 10 + 1))
    figure = new_map(lat[framed], lon[framed], height=_HEIGHT, border=0.2)
    figure.add_scatter(
        x=lon[learnt], y=lat[learnt], mode="markers", name="What the file then gives away",
        marker={"color": translucent(NEUTRAL, 0.7), "size": 7}, hoverinfo="skip",
    )  # fmt: skip
    return figure.add_scatter(
        x=lon[example.seen], y=lat[example.seen], mode="markers+text", name="Sightings",
        text=np.arange(len(example.seen)) + 1, textfont={"color": "white"},
        marker={"color": VERMILION, "size": 20}, hoverinfo="skip",
    )  # fmt: skip
