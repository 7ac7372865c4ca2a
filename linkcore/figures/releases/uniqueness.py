"""How few points it takes to be unique."""

import plotly.graph_objects as go

from linkcore.figures.theme import BLUE, GREEN, VERMILION, new_figure
from linkcore.risk.explanation.wording import bounded
from linkcore.risk.uniqueness.summary import POINTS, Uniqueness


def uniqueness_curves(uniqueness: Uniqueness, unit: str) -> go.Figure:
    figure = new_figure(
        x_title="Sightings or places known", y_title=f"{unit.capitalize()} unique", height=320
    )
    curves = (
        ("Most telling sightings", uniqueness.worst_case, VERMILION, "dot"),
        ("Random sightings", uniqueness.unicity, BLUE, "solid"),
        ("Most visited places", uniqueness.top_places, GREEN, "dash"),
    )
    for name, counts, colour, dash in curves:
        figure.add_scatter(
            x=POINTS,
            y=[count.exposed for count in counts],
            customdata=[bounded(count) for count in counts],
            name=name,
            mode="lines+markers",
            line={"color": colour, "width": 2.5, "dash": dash},
            hovertemplate=f"%{{customdata}} {unit} with %{{x}}",
        )
    figure.update_xaxes(dtick=1, fixedrange=True)
    people = uniqueness.graphs.of
    return figure.update_yaxes(
        range=[-0.03 * people, 1.04 * people], tickformat=",", fixedrange=True
    )
