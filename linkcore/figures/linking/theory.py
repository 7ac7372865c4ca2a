"""Lemma 2: the expected scores of one bin, and predicted beside observed total scores."""

import numpy as np
import plotly.graph_objects as go

from linkcore.core.arrays import Floats
from linkcore.figures.theme import COLOUR_BOTH, NEUTRAL, PINK, SKY, new_figure, translucent
from linkcore.linkage.paper.model_fit import ModelFit
from linkcore.linkage.paper.theory import bound_limit, expected_scores, paper_bound

COLOUR_TRUE, COLOUR_FALSE = COLOUR_BOTH, PINK
_RATES = np.logspace(-6, 1, 57)
_BARS = 36
_HOVER = "λ = %{x:.2~g}<br>%{y:.3~g}"


def gap_curve(p1: float, p2: float, rates: Floats) -> go.Figure:
    """Both expected scores against λ, about zero. A band marks the range of `rates`."""
    figure = _against_rate("Expected score of one bin", rates)
    rate = _rates_covering(rates)
    scores = expected_scores(rate, p1, p2)
    _add_line(figure, rate, scores.true_mean, "True pair", COLOUR_TRUE)
    _add_line(figure, rate, scores.false_mean, "False pair", COLOUR_FALSE)
    figure.update_traces(fill="tozeroy")
    return figure.update_yaxes(zeroline=True, zerolinecolor=NEUTRAL, exponentformat="power")


def bound_curve(p1: float, p2: float, rates: Floats) -> go.Figure:
    """The same on a log axis, with the paper's bound: solid where it is proved, dotted beyond."""
    figure = _against_rate("Size of the expected score", rates)
    rate, limit = _rates_covering(rates), bound_limit(p1, p2)
    if limit < 10 * rate[0]:
        rate = np.append(np.geomspace(limit / 10, rate[0], 12, endpoint=False), rate)
    scores = expected_scores(rate, p1, p2)
    _add_line(figure, rate, scores.true_mean, "True pair", COLOUR_TRUE)
    _add_line(figure, rate, -scores.false_mean, "False pair, negated", COLOUR_FALSE)
    for ends, name, dash in (
        ([rate[0], limit], "Paper's bound", "solid"),
        ([limit, rate[-1]], "Bound, not proved", "dot"),
    ):
        _add_line(figure, np.array(ends), paper_bound(ends, p1, p2), name, NEUTRAL, dash)
    return figure.update_yaxes(type="log", exponentformat="power")


def _rates_covering(rates: Floats) -> Floats:
    below = np.geomspace(rates.min(), _RATES[0], 12, endpoint=False)
    above = np.geomspace(_RATES[-1], rates.max(), 5)[1:]
    return np.concatenate([below[below < _RATES[0]], _RATES, above[above > _RATES[-1]]])


def _against_rate(y_title: str, rates: Floats) -> go.Figure:
    figure = new_figure(x_title="λ: one person's visits to one bin", y_title=y_title, height=360)
    figure.add_shape(
        type="rect",
        x0=rates.min() / 1.05,
        x1=rates.max() * 1.05,
        y0=0,
        y1=1,
        yref="paper",
        fillcolor=translucent(SKY, 0.14),
        line_width=0,
        layer="below",
        label={"text": "These files' places", "textposition": "top center", "font": {"size": 11}},
    )
    return figure.update_xaxes(type="log", exponentformat="power")


def _add_line(
    figure: go.Figure, x: Floats, y: Floats, name: str, colour: str, dash: str = "solid"
) -> None:
    figure.add_scatter(
        x=x,
        y=y,
        name=name,
        mode="lines",
        line={"color": colour, "width": 2.5, "dash": dash},
        fillcolor=translucent(colour, 0.15),
        hovertemplate=_HOVER,
    )


def score_distributions(fit: ModelFit, observed: bool) -> go.Figure:
    """Total scores as predicted, or as observed. The two charts have the same axes.

    The outer bars also hold all scores beyond them, so that a few extremes squeeze nothing.
    """
    kinds = fit.different, fit.same
    everything = [one for kind in kinds for one in (kind.predicted, kind.observed) if len(one)]
    ends = [np.quantile(scores, [0.02, 0.98]) for scores in everything]
    low, high = float(np.min(ends)), float(np.max(ends))
    edges = np.linspace(low, max(high, low + 1e-9), _BARS + 1)
    names = "False pairs", "True pairs"
    if observed and not fit.has_truth:
        names = "Random pairs", "Linked pairs (right or wrong)"

    def shares(scores: Floats) -> Floats:
        return np.histogram(scores.clip(edges[0], edges[-1]), edges)[0] / max(len(scores), 1)

    figure = new_figure(x_title="Total score of a pair", y_title="Share of pairs", height=320)
    for kind, name, colour in zip(kinds, names, (COLOUR_FALSE, COLOUR_TRUE), strict=True):
        figure.add_bar(
            x=(edges[:-1] + edges[1:]) / 2,
            y=shares(kind.observed if observed else kind.predicted),
            name=name,
            marker={"color": colour, "line": {"width": 0}},
            hovertemplate="Score about %{x:,.3~r}: %{y:.1%}",
        )
    figure.update_yaxes(
        tickformat=".0%", range=[0, 1.05 * max(shares(scores).max() for scores in everything)]
    )
    return figure.update_layout(barmode="group", bargap=0.1)
