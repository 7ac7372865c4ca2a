"""Charts of identifiability, privacy loss and the graphs' statistics."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from linkcore.core.arrays import Floats, Ints
from linkcore.figures import theme
from linkcore.figures.theme import NEUTRAL, new_figure, translucent
from linkcore.graphs.identity.identifiability import Classes, Identifiability
from linkcore.graphs.matching.kernels import KERNELS, PROFILE
from linkcore.graphs.matching.threat import PrivacyLoss

KERNEL_COLOURS = {
    "degree": theme.OLIVE,
    "weighted-degree": theme.ORANGE,
    "wl": theme.SKY,
    "sp": theme.PINK,
    "deep-wl": theme.BLUE,
    "deep-sp": theme.GREEN,
    PROFILE: theme.VERMILION,
}
KERNEL_KEY = {KERNELS[name].label: colour for name, colour in KERNEL_COLOURS.items()}
"""Stands in for the charts' own legend, which would fill half of a narrow screen."""
DIRECTION_COLOURS = {True: theme.BLUE, False: theme.ORANGE}
DIRECTION_NAMES = {True: "Directed", False: "Undirected"}
_CHANCE = {"color": NEUTRAL, "dash": "dash", "width": 1.5}
_PLACES = "Places kept for each person (N)"
_CLASS_SIZES = (1, 2, 3, 5, 10, 25, 100, 1000)
_LOSS_TICKS = (-0.9, -0.5, 0, 1, 3, 10, 30, 100, 300, 1000, 3000)
MEASURES = {
    "top10": ("Found within 10 guesses", ".1%"),
    "mean_rank": ("Mean rank", ",.0f"),
    "mean": ("Mean privacy loss", ".2f"),
    "median": ("Median privacy loss", ".2f"),
}


def _mark(figure: go.Figure, n: int) -> go.Figure:
    return figure.add_vline(
        n, line={"color": translucent(NEUTRAL, 0.35), "width": 6}, layer="below"
    )


def unique_shares(result: Identifiability, n: int) -> go.Figure:
    figure = new_figure(x_title=_PLACES, y_title="People with a unique shape", height=360)
    for directed, name in DIRECTION_NAMES.items():
        curve, colour = result.curve(directed), DIRECTION_COLOURS[directed]
        figure.add_scatter(
            x=[classes.n for classes in curve],
            y=[classes.unique / result.people for classes in curve],
            customdata=[classes.unique for classes in curve],
            name=name,
            mode="lines+markers",
            line={"color": colour, "width": 2.5},
            hovertemplate="%{customdata:,} people at N = %{x}",
        )
        figure.add_vline(result.bound(directed), line={"color": colour, "dash": "dot", "width": 1})
    return _mark(figure, n).update_yaxes(tickformat=".0%", range=[-0.02, 1.03])


def anonymity_sizes(result: Identifiability, n: int) -> go.Figure:
    figure = new_figure(x_title=_PLACES, y_title="People with the same shape", height=300)
    for directed, name in DIRECTION_NAMES.items():
        curve = result.curve(directed)
        for measure, label, dash in ("median_class", "Median", "solid"), ("k", "k", "dot"):
            figure.add_scatter(
                x=[classes.n for classes in curve],
                y=[getattr(classes, measure) for classes in curve],
                name=name,
                legendgroup=name,
                showlegend=dash == "solid",
                hovertemplate=f"{label}: %{{y:,}} people at N = %{{x}}",
                mode="lines",
                line={"color": DIRECTION_COLOURS[directed], "dash": dash},
            )
    return _mark(figure, n).update_yaxes(type="log", dtick=1)


def class_sizes(classes: Classes) -> go.Figure:
    lows = [low for low in _CLASS_SIZES if low <= max(classes.size.max(), 5)]
    highs = [*(low - 1 for low in lows[1:]), None]
    figure = new_figure(x_title="People with the same shape", y_title="People", height=300)
    figure.add_bar(
        x=[
            f"{low:,}+" if high is None else str(low) if high == low else f"{low}–{high}"
            for low, high in zip(lows, highs, strict=True)
        ],
        y=np.histogram(classes.size, [*lows, np.inf])[0],
        marker_color=DIRECTION_COLOURS[classes.directed],
        texttemplate="%{y:,}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure.update_xaxes(type="category")


def _kernel_line(name: str) -> dict[str, object]:
    line = {"color": KERNEL_COLOURS[name], "width": 3.5 if name == PROFILE else 1.8}
    return {"name": KERNELS[name].label, "line": line}


def rank_curves(loss: PrivacyLoss) -> go.Figure:
    candidates = len(loss.known)
    places = np.unique(np.geomspace(1, candidates, 80).round().astype(int))
    figure = new_figure(x_title="Candidates tried", y_title="People found by then", height=420)
    for name, ranks in loss.ranks.items():
        found = [ranks.within(count).mean() for count in places]
        figure.add_scatter(x=places, y=found, mode="lines", **_kernel_line(name))
    figure.add_scatter(x=places, y=places / candidates, mode="lines", name="Guessing", line=_CHANCE)
    figure.update_traces(hovertemplate="%{y:.1%} within %{x:,}").update_layout(showlegend=False)
    # On a linear axis, the first guesses, which matter most, would all lie along the bottom.
    figure.update_yaxes(
        type="log", dtick=1, tickformat="~%", range=[np.log10(0.5 / candidates), 0.05]
    )
    return figure.update_xaxes(type="log", dtick=1, tickformat=",")


def loss_boxes(loss: PrivacyLoss) -> go.Figure:
    """On a logarithmic scale of 1 + loss, which is how many times likelier than a guess."""
    figure = new_figure(x_title="Privacy loss", height=340)
    rows = [(KERNELS[name].label, KERNEL_COLOURS[name], r) for name, r in loss.ranks.items()]
    for label, colour, ranks in [("Random ranking", NEUTRAL, loss.uninformed), *reversed(rows)]:
        values = ranks.privacy_loss + 1
        parts = "lowerfence", "q1", "median", "q3", "upperfence"
        quantiles = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])[:, None]
        figure.add_box(
            y=[label],
            orientation="h",
            line={"color": colour, "width": 1.5},
            hoverinfo="skip",
            **dict(zip(parts, quantiles, strict=True)),
        )
        figure.add_scatter(
            x=[values.mean()],
            y=[label],
            marker={"symbol": "diamond", "size": 9, "color": colour},
            hovertemplate=f"mean {values.mean() - 1:.2f}, median {np.median(values) - 1:.2f}"
            "<extra></extra>",
        )
    figure.add_vline(float(np.median(loss.uninformed.privacy_loss)) + 1, line=_CHANCE)
    ticks = {"tickvals": np.add(_LOSS_TICKS, 1), "ticktext": [f"{t:g}" for t in _LOSS_TICKS]}
    figure.update_xaxes(type="log", showgrid=True, **ticks).update_yaxes(showgrid=False)
    return figure.update_layout(showlegend=False, margin={"t": 8})


def setting_effects(
    table: pd.DataFrame, measure: str, labels: dict[float, str], title: str, chance: float
) -> go.Figure:
    """One of `MEASURES` for each kernel, as a setting takes the values that `labels` names."""
    y_title, form = MEASURES[measure]
    figure = new_figure(x_title=title, y_title=y_title, height=400)
    for name, rows in table.groupby("kernel", sort=False):
        x = [labels[value] for value in rows["value"]]
        figure.add_scatter(x=x, y=rows[measure], mode="lines+markers", **_kernel_line(str(name)))
    figure.add_scatter(x=x, y=[chance] * len(x), mode="lines", name="Guessing", line=_CHANCE)
    figure.update_layout(showlegend=False)
    return figure.update_xaxes(type="category").update_yaxes(tickformat=form, rangemode="tozero")


def tail(counts: Ints, x_title: str, y_title: str) -> go.Figure:
    """The share of things with each value or more, where `counts[v]` have the value v."""
    values = np.flatnonzero(counts[1:]) + 1
    shares = np.cumsum(counts[::-1])[::-1][values] / max(counts.sum(), 1)
    figure = new_figure(x_title=x_title, y_title=y_title, height=300)
    figure.add_scatter(
        x=values,
        y=shares,
        mode="lines+markers",
        marker_size=4,
        hovertemplate="%{y:.2%} have %{x:,} or more<extra></extra>",
    )
    figure.update_xaxes(type="log", dtick="D2", minorloglabels="complete")
    return figure.update_yaxes(type="log", dtick=1, tickformat="~%")


def recurrence_bars(recurrence: Floats) -> go.Figure:
    counts, edges = np.histogram(recurrence, 20, (0, 1))
    figure = new_figure(x_title="Visits that are returns", y_title="People", height=300)
    figure.add_bar(x=edges[:-1] + 0.025, y=counts, hovertemplate="%{y:,} people<extra></extra>")
    return figure.update_xaxes(tickformat=".0%").update_layout(bargap=0.05)


def order_bars(orders: Ints, highest: int) -> go.Figure:
    figure = new_figure(x_title="Network order", y_title="People", height=300)
    figure.add_bar(
        x=[str(order) for order in range(1, highest + 1)],
        y=np.bincount(orders, minlength=highest + 1)[1:],
        texttemplate="%{y:,}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure.update_xaxes(type="category")
