"""Where and when the loaded records are."""

import numpy as np
import plotly.graph_objects as go

from linkcore.figures.maps import frame_points, new_map
from linkcore.figures.theme import COLOUR_A, COLOUR_B, new_figure, plain, translucent
from linkcore.records.binning import coordinates
from linkcore.records.overview import count_over_time, files_of, gather_spots
from linkcore.records.study import Study

_COLOURS = {"A": COLOUR_A, "B": COLOUR_B}
_MOST_SPOTS = 2000
_HEIGHT = 360


def records_map(study: Study) -> go.Figure | None:
    """The records of each file as dots, or None if no file has coordinates."""
    files = {letter: file for letter, file in files_of(study).items() if file.lat is not None}
    if not files:
        return None
    # As many points of each file, so that a small file in the wrong place stays in view.
    points = [
        np.stack([x[np.linspace(0, len(x) - 1, 20_000, dtype=int)] for x in coordinates(file)])
        for file in files.values()
    ]
    lat, lon = np.concatenate(points, axis=1)
    figure = new_map(lat, lon, height=_HEIGHT)
    cell_m = frame_points(lat, lon).span_m / 300
    gathered = {letter: gather_spots(file, cell_m, _MOST_SPOTS) for letter, file in files.items()}
    busiest = max(spots.records.max() for spots in gathered.values())
    for letter, file in sorted(files.items(), key=lambda item: -len(item[1])):  # smaller on top
        spots = gathered[letter]
        figure.add_scatter(
            x=spots.lon,
            y=spots.lat,
            customdata=spots.records,
            name=plain(f"{letter}: {file.name}"),
            mode="markers",
            legendrank=ord(letter),
            marker={
                "color": translucent(_COLOURS[letter], 0.55),
                "size": (2.5 + 18 * np.sqrt(spots.records / busiest)).round(1),
                "line": {"width": 0},
            },
            hovertemplate="%{customdata:,} records near %{y:.3f}, %{x:.3f}<extra></extra>",
            showlegend=True,
        )
    return figure


def records_timeline(study: Study) -> go.Figure:
    timeline = count_over_time(study)
    figure = new_figure(y_title=f"Records per {timeline.step}", height=_HEIGHT)
    for letter, file in files_of(study).items():
        figure.add_scatter(
            x=timeline.start_us.astype("datetime64[us]").astype("datetime64[s]"),
            y=timeline.records[letter],
            name=plain(f"{letter}: {file.name}"),
            mode="lines" if len(timeline.start_us) > 12 else "lines+markers",
            line={"color": _COLOURS[letter], "width": 1.5},
            fill="tozeroy",
            fillcolor=translucent(_COLOURS[letter], 0.15),
            hovertemplate=f"%{{y:,}}<extra>{letter}</extra>",
            showlegend=True,
        )
    return figure.update_layout(hovermode="x unified")
