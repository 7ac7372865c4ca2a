"""Figures 4 to 6 of Riederer et al."""

import pandas as pd
import plotly.graph_objects as go

from linkcore.figures.linking.comparison import add_curve, new_precision_recall
from linkcore.figures.theme import ATTACK_COLOURS, NEUTRAL, new_figure, translucent
from linkcore.linkage.paper.experiments import Truncation

_POISSON = ATTACK_COLOURS["poisson"]
_MEASURES = {
    "records": ("Records of the person, in both files", ",.0f"),
    "entropy": ("Variety of their places (entropy, bits)", ".1f"),
}
_SOURCES = {
    "one pass": {"name": "Estimated once", "line": {"color": _POISSON, "dash": "dot"}},
    "iterated": {"name": "Repeatedly", "line": {"color": _POISSON}},
    "true pairs": {"name": "From the truth", "line": {"color": NEUTRAL, "dash": "dash"}},
}


def quartile_bars(table: pd.DataFrame, measure: str, attack: str) -> go.Figure:
    title, form = _MEASURES[measure]
    rows = table[table["measure"] == measure]
    figure = new_figure(x_title=title, y_title="People found", height=320)
    figure.add_bar(
        x=[f"{low:{form}} to {high:{form}}" for low, high in rows[["low", "high"]].to_numpy()],
        y=rows["found"] / rows["people"],
        customdata=rows[["found", "people"]],
        marker_color=ATTACK_COLOURS[attack],
        texttemplate="%{y:.0%}",
        textposition="outside",
        hovertemplate="%{customdata[0]:,} of %{customdata[1]:,} people<extra></extra>",
    )
    return figure.update_yaxes(tickformat=".0%", range=[0, 1.1])


def over_time_bins(table: pd.DataFrame, column: str) -> go.Figure:
    """One of the columns `p1`, `p2` and `correct`, with a line for each source of p1 and p2."""
    title = "Correct links" if column == "correct" else column
    figure = new_figure(x_title="Time bins", y_title=title, height=320)
    for source, rows in table.groupby("source", sort=False):
        labels = [f"{count:,}" for count in rows["time_bins"]]
        figure.add_scatter(x=labels, y=rows[column], **_SOURCES[str(source)])
    figure.update_yaxes(rangemode="tozero", tickformat="," if column == "correct" else ".2~%")
    return figure.update_xaxes(type="category")


def truncated_curves(results: list[Truncation]) -> go.Figure:
    figure = new_precision_recall()
    for done, result in enumerate(results, start=1):
        if result.evaluation:
            line = {
                "color": translucent(_POISSON, 0.4 + 0.6 * done / len(results)),
                "dash": "solid" if result.terms is None else "dot",
            }
            add_curve(figure, result.evaluation, _terms_label(result), line)
    return figure.update_xaxes(range=None, rangemode="tozero", tickformat=".1~%")


def truncated_agreement(results: list[Truncation]) -> go.Figure:
    figure = new_figure(y_title="Links shared with the exact sum")
    figure.add_bar(
        x=[_terms_label(result) for result in results],
        y=[result.agreement.correct for result in results],
        marker_color=_POISSON,
        texttemplate="%{y:,}",
        hoverinfo="skip",
    )
    return figure


def _terms_label(result: Truncation) -> str:
    return {None: "exact", 1: "1 term"}.get(result.terms, f"{result.terms} terms")
