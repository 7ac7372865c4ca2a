"""The top of the Linkage page: everything that follows the eccentricity slider."""

import math

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from linkcore.figures.linkage import margins, move_dots, precision_recall
from linkcore.io.write import csv_bytes
from linkcore.linkage.comparison import Contender, eccentricity_range, standings
from linkcore.ui.shared.live_slider import live_slider
from linkcore.ui.shared.page import chart, headline
from linkcore.ui.shared.tables import show_table

_COLUMNS = {
    "attack": ("Attack", "{}"),
    "links": ("Links", "{:,}"),
    "expected": ("Right, by its own estimate", "{:,.0f}"),
    "correct": ("Correct", "{:,}"),
    "precision": ("Precision", "{:.0%}"),
    "recall": ("Recall", "{:.0%}"),
}


def threshold_panel(contenders: list[Contender], chosen: Contender) -> None:
    """The curves are made once here, so that a drag only has to move the dots."""
    span = eccentricity_range([chosen])
    figure = precision_recall(contenders) if chosen.evaluation else margins(contenders, span)
    # Fitting the margins would make the browser draw the chart twice at each step.
    figure.update_layout(margin={"l": 72, "r": 20, "t": 48, "b": 48, "autoexpand": False})
    _follow_slider(contenders, chosen, span, figure)


@st.fragment
def _follow_slider(
    contenders: list[Contender], chosen: Contender, span: tuple[float, float], figure: go.Figure
) -> None:
    lead = st.container()
    left, right = st.columns([3, 2], gap="medium")
    with right:
        eccentricity = live_slider(
            "Eccentricity: how far a link must stand out",
            *span,
            span[0],
            0.05,
            key="eccentricity",
            help="The attacker keeps a link only if it beats the next best candidate by this many "
            "standard deviations. Higher gives fewer, surer links; the far left keeps them all.",
        )
        # The scale suits the chosen attack, and its far left keeps every link of the others too.
        table = standings(contenders, eccentricity if eccentricity > span[0] else -math.inf)
        show_table(_formatted(table))
        st.download_button(
            f"Download the {chosen.label} links",
            lambda: csv_bytes(chosen.linkage.at_least(eccentricity).to_frame()),
            "links.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
            key="download-links",
            help="The links of the attack chosen below that this eccentricity keeps, as CSV.",
        )
    with lead:
        headline(_lead(table, chosen))
    with left:
        if chosen.evaluation:
            move_dots(figure, table["recall"], table["precision"])
            reading = "The nearer a curve comes to the top right, the stronger the attack."
        else:
            move_dots(figure, [eccentricity] * len(table), table["links"])
            reading = "A link that stands out need not be right: unrelated files give some too."
        chart(figure, f"{reading} The dots follow the slider.", key="threshold-chart")


def _lead(table: pd.DataFrame, chosen: Contender) -> str:
    if chosen.evaluation is None:
        best = table.dropna().iloc[0]
        return (
            f"The {best['attack']} attack makes {best['links']:,} links, and estimates that "
            f"{best['expected']:,.0f} are right. Only a truth file can check that."
        )
    best = table.nlargest(1, "correct").iloc[0]
    chance = chosen.evaluation.chance
    return (
        f"{best['correct']:,} of {chosen.evaluation.true_pairs:,} people were linked by the "
        f"{best['attack']} attack; guessing would link {'1' if chance > 0.5 else 'none'}."
    )


def _formatted(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            title: ["–" if pd.isna(value) else form.format(value) for value in table[name]]
            for name, (title, form) in _COLUMNS.items()
            if name in table
        }
    )
