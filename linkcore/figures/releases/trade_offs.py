"""The daily rhythm before and after a release, and the frontier of risk against usefulness."""

from collections.abc import Sequence
from textwrap import wrap

import plotly.graph_objects as go

from linkcore.figures.theme import BLUE, GREEN, NEUTRAL, VERMILION, new_figure, plain, translucent
from linkcore.risk.search.search import Search, frontier
from linkcore.risk.search.trials import Trial
from linkcore.risk.usefulness.pictures import Pictures


def hourly_profiles(before: Pictures, after: Pictures, zone: str | None) -> go.Figure:
    figure = new_figure(x_title=f"Hour of the day ({plain(zone or 'UTC')})", height=190)
    for name, pictures, colour in ("Original", before, NEUTRAL), ("Release", after, BLUE):
        shares = pictures.hourly.reindex(range(24), fill_value=0.0)
        figure.add_scatter(
            x=shares.index,
            y=shares.to_numpy(),
            name=name,
            line={"color": colour, "width": 2.5, "shape": "hvh"},
            hovertemplate="%{y:.1%} at %{x}:00",
        )
    figure.update_xaxes(dtick=3)
    return figure.update_yaxes(tickformat=".0%", rangemode="tozero")


def risk_frontier(search: Search) -> go.Figure:
    """Every release that was tried, and the line of those that no other beats on both counts."""
    figure = new_figure(x_title="Usefulness lost", y_title="Exposed", height=380)
    best = frontier(search.trials)
    figure.add_scatter(
        x=[trial.usefulness.loss for trial in best],
        y=[trial.exposed for trial in best],
        mode="lines",
        name="Frontier",
        line={"color": BLUE, "width": 2, "shape": "hv"},
        hoverinfo="skip",
    )
    faint = translucent(NEUTRAL, 0.6)
    _add_trials(figure, "Does not pass", [t for t in search.trials if not t.passes], faint)
    _add_trials(figure, "Passed the screen", [t for t in search.trials if t.passes], GREEN)
    if search.refuted:
        _add_trials(figure, "Failed on a fresh draw", search.refuted, VERMILION, "x", size=11)
    if search.pick:
        _add_trials(figure, "Confirmed", [search.pick], GREEN, "star", size=20)
    allowed = search.plan.risk.threshold * search.trials[0].usefulness.people
    figure.add_hline(
        allowed,
        line={"color": VERMILION, "dash": "dash", "width": 1.5},
        annotation={"text": "Threshold", "font": {"color": VERMILION}},
        annotation_position="top left",
    )
    figure.update_xaxes(tickformat=".0%", rangemode="tozero")
    return figure.update_yaxes(tickformat=",", rangemode="tozero")


def _add_trials(
    figure: go.Figure,
    name: str,
    trials: Sequence[Trial],
    colour: str,
    symbol: str = "circle",
    size: int = 7,
) -> None:
    figure.add_scatter(
        x=[trial.usefulness.loss for trial in trials],
        y=[trial.exposed for trial in trials],
        text=["<br>".join(wrap(plain(t.method.protections.describe()), 45)) for t in trials],
        customdata=[repr(trial.method) for trial in trials],
        mode="markers",
        name=name,
        marker={"color": colour, "symbol": symbol, "size": size},
        unselected={"marker": {"opacity": 1}},
        cliponaxis=False,
        hovertemplate="%{text}<br>%{y:,} exposed, %{x:.0%} lost",
    )
