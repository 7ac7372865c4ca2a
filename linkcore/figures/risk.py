"""People exposed by each attacker, and how few points it takes."""

from collections.abc import Sequence

import plotly.graph_objects as go

from linkcore.figures.theme import BLUE, GREEN, NEUTRAL, ORANGE, VERMILION, new_figure, translucent
from linkcore.risk.assessment import Assessment
from linkcore.risk.uniqueness import POINTS, Uniqueness
from linkcore.risk.verdict import standing
from linkcore.risk.wording import ATTACKER_LABELS, bounded, percent

STANDING_COLOURS = {"above_threshold": VERMILION, "below_threshold": GREEN, "cannot_assess": ORANGE}


def attacker_bars(assessment: Assessment, pending: Sequence[str] = ()) -> go.Figure:
    """A bar for each attacker. Those in `pending` keep their row, so that nothing jumps."""
    people, threshold = assessment.people, assessment.settings.threshold
    found = {finding.attacker: finding.count for finding in assessment.findings}
    names = [name for name in ATTACKER_LABELS if name in found or name in pending]
    figure = new_figure(x_title=f"People exposed, of {people:,}", height=90 + 42 * len(names))
    # The axis spans everyone while bars may still grow; small final counts get a closer look.
    longest = max([2 * threshold * people, 10, *(count.high or 0 for count in found.values())])
    span = people if pending or longest > people / 4 else longest
    for row, name in enumerate(names):
        count, end = found.get(name), 0
        text = "<i>running…</i>" if count is None else "not run"
        if count and count.exposed is not None and count.low is not None and count.high is not None:
            text, end = f"<b>{count.exposed:,}</b>", count.high
            figure.add_bar(
                x=[count.exposed],
                y=[row],
                orientation="h",
                width=0.56,
                marker_color=translucent(STANDING_COLOURS[standing(count, threshold)], 0.85),
                error_x={
                    "array": [count.high - count.exposed],
                    "arrayminus": [count.exposed - count.low],
                    "color": NEUTRAL,
                    "thickness": 1.5,
                    "width": 4,
                },
                hovertemplate=f"%{{x:,}} people ({count.low:,} to {count.high:,})<extra></extra>",
            )
        # A label that would cross the threshold's line goes to its right.
        is_in_the_way = 0 <= threshold * people - end < 0.12 * span
        x = threshold * people if is_in_the_way else end
        figure.add_annotation(x=x, y=row, text=text, xanchor="left", xshift=4, showarrow=False)
    figure.add_vline(threshold * people, line={"color": NEUTRAL, "dash": "dash", "width": 1.5})
    figure.add_annotation(
        x=threshold * people,
        y=1,
        yref="paper",
        yanchor="bottom",
        text=f"Threshold, {percent(threshold)}",
        showarrow=False,
    )
    figure.update_layout(showlegend=False, barmode="overlay")
    figure.update_yaxes(
        tickvals=list(range(len(names))),
        ticktext=[ATTACKER_LABELS[name] + " " for name in names],
        range=[len(names) - 0.5, -0.5],
        showgrid=False,
        fixedrange=True,
    )
    return figure.update_xaxes(range=[0, 1.14 * span], tickformat=",", fixedrange=True)


def uniqueness_curves(uniqueness: Uniqueness) -> go.Figure:
    figure = new_figure(x_title="Sightings or places known", y_title="People unique", height=320)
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
            hovertemplate="%{customdata} people with %{x}",
        )
    figure.update_xaxes(dtick=1, fixedrange=True)
    people = uniqueness.graphs.of
    return figure.update_yaxes(
        range=[-0.03 * people, 1.04 * people], tickformat=",", fixedrange=True
    )
