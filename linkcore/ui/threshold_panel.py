"""The top of the Linkage page: everything that follows the eccentricity slider."""

import pandas as pd
import streamlit as st

from linkcore.figures.linkage import margins, precision_recall
from linkcore.linkage.comparison import Contender, eccentricity_range, standings
from linkcore.records.write import csv_bytes
from linkcore.ui.live_slider import live_slider
from linkcore.ui.page import chart, headline

_FORMATS = {
    "links": "{:,}",
    "expected": "{:,.0f}",
    "correct": "{:,}",
    "precision": "{:.0%}",
    "recall": "{:.0%}",
}


@st.fragment
def threshold_panel(contenders: list[Contender], chosen: Contender) -> None:
    lead = st.container()
    left, right = st.columns([3, 2], gap="medium")
    span = eccentricity_range(contenders)
    with right:
        eccentricity = live_slider(
            "Eccentricity (standard deviations)",
            *span,
            span[0],
            0.05,
            key="eccentricity",
            help="How far a link must stand out from the next best candidate for the attacker to "
            "keep it. Higher gives fewer, surer links; the far left keeps them all.",
        )
        table = standings(contenders, eccentricity)
        st.html(_table_html(table))
        kept = chosen.linkage.at_least(eccentricity)
        st.download_button(
            f"Download {len(kept):,} {chosen.label} links",
            lambda: csv_bytes(kept.to_frame()),
            "links.csv",
            "text/csv",
            on_click="ignore",
            key="download-links",
            help="The links of the attack chosen below that this eccentricity keeps, as CSV.",
        )
    with lead:
        headline(_lead(table, chosen))
    with left:
        if chosen.evaluation:
            figure = precision_recall(contenders, eccentricity)
            reading = "The nearer a curve comes to the top right, the stronger the attack."
        else:
            figure = margins(contenders, eccentricity, span)
            reading = "A high margin means that a link stands out, not that it is right."
        chart(figure, f"{reading} The dots follow the slider.", key="threshold-chart")


def _lead(table: pd.DataFrame, chosen: Contender) -> str:
    if chosen.evaluation is None:
        best = table.dropna().iloc[0]
        return (
            f"{best['attack']} makes {best['links']:,} links and estimates that "
            f"{best['expected']:,.0f} are right. With no truth file, that cannot be checked."
        )
    best = table.sort_values("correct", ascending=False, kind="stable").iloc[0]
    chance = chosen.evaluation.chance
    return (
        f"{best['correct']:,} of {chosen.evaluation.true_pairs:,} people were linked by "
        f"{best['attack']}; guessing would link {'1' if chance > 0.5 else 'none'}."
    )


def _table_html(table: pd.DataFrame) -> str:
    shown = table.assign(
        **{
            name: table[name].map(form.format, na_action="ignore")
            for name, form in _FORMATS.items()
            if name in table
        }
    )
    return shown.rename(columns=str.capitalize).to_html(
        index=False, border=0, na_rep="–", classes="lc-table"
    )
