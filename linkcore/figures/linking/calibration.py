"""The combined attack's probabilities, and the clocks that it compares."""

import numpy as np
import plotly.graph_objects as go

from linkcore.figures.linking.comparison import add_curve, new_precision_recall, thin
from linkcore.figures.theme import ATTACK_COLOURS, COLOUR_BOTH, NEUTRAL, new_figure, translucent
from linkcore.linkage.calibration import expected_curve, reliability
from linkcore.linkage.combined.clock import ClockOffset
from linkcore.linkage.comparison import Contender
from linkcore.linkage.evaluation import Evaluation

_COLOUR = ATTACK_COLOURS["combined"]


def estimated_precision_recall(contender: Contender) -> go.Figure:
    linkage = contender.linkage
    overlap = linkage.model.parameters["overlap"]
    recall, precision = expected_curve(np.asarray(linkage.probability), overlap)
    shown = thin(len(recall))
    figure = new_precision_recall()
    figure.add_scatter(
        x=recall[shown],
        y=precision[shown],
        name="Estimated without the truth",
        mode="lines",
        line={"color": _COLOUR, "dash": "dash", "width": 2.5},
        showlegend=True,
        hovertemplate="Expects to find %{x:.0%}, with %{y:.0%} of its links right<extra></extra>",
    )
    if contender.evaluation:
        add_curve(figure, contender.evaluation, "Counted", {"color": _COLOUR, "width": 2.5})
    return figure


def reliability_diagram(evaluation: Evaluation) -> go.Figure:
    probability, checked = np.asarray(evaluation.linkage.probability), evaluation.checked
    bands = reliability(probability[checked], evaluation.right[checked])
    figure = new_figure(x_title="Probability that the attack gave", y_title="Links that were right")
    figure.add_scatter(
        x=[0, 1], y=[0, 1], mode="lines", line={"color": NEUTRAL, "dash": "dot"}, hoverinfo="skip"
    )
    figure.add_scatter(
        x=bands["probability"],
        y=bands["right"],
        customdata=bands["links"],
        mode="markers",
        marker={"color": _COLOUR, "size": 6 + 24 * np.sqrt(bands["links"] / bands["links"].max())},
        cliponaxis=False,
        hovertemplate="%{customdata:,} links near %{x:.0%}: %{y:.0%} right<extra></extra>",
    )
    axis = {"tickformat": ".0%", "range": [0, 1.04]}
    return figure.update_layout(showlegend=False, xaxis=axis, yaxis=axis)


def clock_lags(offset: ClockOffset) -> go.Figure:
    figure = new_figure(
        x_title="B's clock minus A's (hours)", y_title="Seen at one place", height=320
    )
    figure.add_scatter(
        x=offset.lags_h,
        y=offset.coincidences,
        fill="tozeroy",
        line={"color": COLOUR_BOTH},
        fillcolor=translucent(COLOUR_BOTH, 0.2),
        hovertemplate="%{x:.1f} hours<extra></extra>",
    )
    for hours in {offset.hours, offset.hours + offset.summer_hours}:
        figure.add_vline(hours, line={"color": NEUTRAL, "dash": "dot"})
    return figure.update_xaxes(range=[-25, 25], dtick=6).update_yaxes(showticklabels=False)
