"""A release before and after its protections, and the frontier of risk against usefulness."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import wrap

import plotly.graph_objects as go

from linkcore.figures.theme import BLUE, GREEN, NEUTRAL, VERMILION, new_figure, translucent
from linkcore.risk.counts import Count
from linkcore.risk.screening import Trial
from linkcore.risk.search import Search, frontier
from linkcore.risk.usefulness import Pictures
from linkcore.risk.wording import RISK_LABELS


@dataclass(frozen=True)
class Reading:
    """The three counts so far."""

    counts: Mapping[str, Count] = field(default_factory=dict)
    rising: Collection[str] = tuple(RISK_LABELS)
    """The counts that attackers who are still running may raise."""

    def label(self, risk: str) -> str:
        exposed = self.counts[risk].exposed if risk in self.counts else None
        if risk in self.rising:
            return "<i>measuring…</i>" if exposed is None else f"<i>{exposed:,} so far…</i>"
        return "not measured" if exposed is None else f"{exposed:,}"


def before_and_after(before: Reading, after: Reading, people: int, threshold: float) -> go.Figure:
    figure = new_figure(x_title=f"People exposed, of {people:,}", height=250)
    for name, reading, colour in ("Before", before, NEUTRAL), ("After", after, BLUE):
        shown = [reading.counts.get(key) for key in RISK_LABELS]
        exposed = [(count and count.exposed) or 0 for count in shown]
        high = [(count and count.high) or 0 for count in shown]
        low = [(count and count.low) or 0 for count in shown]
        figure.add_bar(
            y=list(RISK_LABELS.values()),
            x=exposed,
            orientation="h",
            name=name,
            offsetgroup=name,
            marker_color=translucent(colour, 0.55) if name == "Before" else colour,
            error_x={
                "array": [top - value for top, value in zip(high, exposed, strict=True)],
                "arrayminus": [value - end for end, value in zip(low, exposed, strict=True)],
                "color": NEUTRAL,
                "thickness": 1.2,
                "width": 0,
            },
            customdata=list(zip(low, high, strict=True)),
            hovertemplate="%{x:,} people (%{customdata[0]:,} to %{customdata[1]:,})",
        )
        for row, (risk, end) in enumerate(zip(RISK_LABELS, high, strict=True)):
            figure.add_annotation(
                x=end,
                y=row + (-0.19 if name == "Before" else 0.19),
                text=reading.label(risk),
                xanchor="left",
                xshift=3,
                showarrow=False,
            )
    _mark_threshold(figure, threshold, threshold * people)
    figure.update_layout(bargap=0.24, legend={"x": 1, "xanchor": "right"})
    figure.update_yaxes(range=[len(RISK_LABELS) - 0.5, -0.5], showgrid=False, fixedrange=True)
    return figure.update_xaxes(range=[0, 1.16 * people], tickformat=",", fixedrange=True)


def _mark_threshold(figure: go.Figure, threshold: float, x: float) -> None:
    line = {"color": VERMILION, "dash": "dash", "width": 1.5}
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=line)
    figure.add_annotation(
        x=x,
        y=1,
        yref="paper",
        yanchor="bottom",
        text=f"Threshold, {100 * threshold:g}%",
        font={"color": VERMILION},
        showarrow=False,
    )


def hourly_profiles(before: Pictures, after: Pictures) -> go.Figure:
    figure = new_figure(x_title="Hour of the day (UTC)", y_title="Share of records", height=300)
    for name, pictures, colour in ("Before", before, NEUTRAL), ("After", after, BLUE):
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
    figure = new_figure(x_title="Usefulness lost", y_title="People exposed", height=380)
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
    allowed = search.settings.threshold * search.trials[0].usefulness.people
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
        text=["<br>".join(wrap(t.protections.describe(), 45)) for t in trials],
        customdata=[trial.protections.describe() for trial in trials],
        mode="markers",
        name=name,
        marker={"color": colour, "symbol": symbol, "size": size},
        unselected={"marker": {"opacity": 1}},
        cliponaxis=False,
        hovertemplate="%{text}<br>%{y:,} exposed, %{x:.0%} lost",
    )
