"""How the attacks compare as the eccentricity moves."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from linkcore.core.arrays import Ints
from linkcore.figures.theme import ATTACK_COLOURS, NEUTRAL, new_figure
from linkcore.linkage.comparison import Contender
from linkcore.linkage.evaluation import Evaluation

_POINTS = 200


def precision_recall(contenders: list[Contender]) -> go.Figure:
    """Figure 2 of Riederer et al., with a dot on each curve for `move_dots`."""
    figure = new_precision_recall(height=360)
    for each in contenders:
        if each.evaluation:
            colour = ATTACK_COLOURS[each.linkage.attack]
            add_curve(figure, each.evaluation, each.label, {"color": colour, "width": 2.5})
            _add_dot(figure, each.label, colour)
    return figure


def new_precision_recall(height: int = 380) -> go.Figure:
    figure = new_figure(
        x_title="People found (recall)", y_title="Links that are right (precision)", height=height
    )
    figure.update_xaxes(tickformat=".0%", range=[0, 1.02])
    return figure.update_yaxes(tickformat=".0%", range=[0, 1.04])


def add_curve(figure: go.Figure, evaluation: Evaluation, name: str, line: dict[str, Any]) -> None:
    thresholds, links, correct = evaluation.curve()
    shown = thin(len(links))
    figure.add_scatter(
        x=correct[shown] / evaluation.true_pairs,
        y=correct[shown] / links[shown],
        customdata=thresholds[shown],
        name=name,
        legendgroup=name,
        mode="lines",
        line=line,
        hovertemplate="Eccentricity %{customdata:.2f}: finds %{x:.0%}, and %{y:.0%} are right",
    )


def margins(contender: Contender, span: tuple[float, float]) -> go.Figure:
    """How many links an attack keeps at each threshold."""
    figure = new_figure(x_title="Eccentricity", y_title="Links kept", height=360)
    grid, linkage = np.linspace(*span, _POINTS), contender.linkage
    colour = ATTACK_COLOURS[linkage.attack]
    figure.add_scatter(
        x=grid,
        y=len(linkage) - np.searchsorted(np.sort(linkage.eccentricity), grid),
        name=contender.label,
        line={"color": colour, "width": 2.5},
        hovertemplate="%{y:,} links at %{x:.2f} or more",
    )
    _add_dot(figure, contender.label, colour)
    return figure.update_xaxes(range=span).update_yaxes(rangemode="tozero", tickformat=",")


def best_trade_offs(contenders: list[Contender]) -> go.Figure:
    """Figure 3: each attack at the threshold with its highest F1."""
    figure = new_figure(y_title="At the attack's best threshold")
    for each in contenders:
        if each.evaluation:
            best = each.evaluation.best_trade_off()
            figure.add_bar(
                x=["Links right<br>(precision)", "People found<br>(recall)", "Balance<br>(F1)"],
                y=[best.precision, best.recall, best.f1],
                name=each.label,
                marker_color=ATTACK_COLOURS[each.linkage.attack],
                texttemplate="%{y:.0%}",
                textposition="outside",
                hovertemplate=f"{best.correct:,} right of {best.checked:,} links",
            )
    return figure.update_yaxes(tickformat=".0%", range=[0, 1.1])


def move_dots(figure: go.Figure, xs: Iterable[float], ys: Iterable[float]) -> None:
    """Place each attack's dot, which is the trace after its curve."""
    for dot, x, y in zip(figure.data[1::2], xs, ys, strict=True):
        dot.x, dot.y = [x], [y]


def _add_dot(figure: go.Figure, group: str, colour: str) -> None:
    figure.add_scatter(
        mode="markers",
        marker={"color": colour, "size": 14, "line": {"color": NEUTRAL, "width": 1.5}},
        legendgroup=group,
        showlegend=False,
        hoverinfo="skip",
        cliponaxis=False,
    )


def thin(count: int) -> Ints:
    """The points of a long curve that are worth drawing."""
    return np.linspace(0, count - 1, min(count, _POINTS)).round().astype(int)
