"""The Linkage page's table of links, and the evidence behind the chosen one."""

import streamlit as st

from linkcore.figures.pair import pair_map, pair_timeline
from linkcore.linkage.attacks import ATTACKS
from linkcore.linkage.comparison import Contender
from linkcore.linkage.result import Linkage
from linkcore.ui.page import chart, note, show_text

_MOST_ROWS = 10_000
_COLUMNS = {
    "user_a": st.column_config.TextColumn("In A"),
    "user_b": st.column_config.TextColumn("In B"),
    "score": st.column_config.NumberColumn("Score", format="%.2f"),
    "eccentricity": st.column_config.NumberColumn("Eccentricity", format="%.2f"),
    "probability": st.column_config.NumberColumn("Probability", format="percent", step=0.001),
    "reason": st.column_config.TextColumn("Reason"),
    "found": st.column_config.TextColumn("What was found", width="large"),
    "right": st.column_config.CheckboxColumn("Right"),
    "place": st.column_config.TextColumn("Place"),
    "lat": st.column_config.NumberColumn("Latitude", format="%.4f"),
    "lon": st.column_config.NumberColumn("Longitude", format="%.4f"),
    "time": st.column_config.DatetimeColumn("From (UTC)", format="ddd D MMM YYYY, HH:mm"),
    "visits_a": st.column_config.NumberColumn("Visits in A"),
    "visits_b": st.column_config.NumberColumn("Visits in B"),
    "weight": st.column_config.NumberColumn("Adds to the score", format="%.3g"),
}


@st.fragment
def links_panel(contender: Contender) -> None:
    linkage = contender.linkage
    if not len(linkage):
        show_text(f"{contender.label} made no link: no two accounts share any evidence.")
        return
    table = linkage.to_frame()
    if contender.evaluation:
        table["right"] = contender.evaluation.right
    left, right = st.columns(2, gap="medium")
    with left:
        chosen = st.dataframe(
            table.head(_MOST_ROWS),
            column_config=_COLUMNS,
            hide_index=True,
            height=486,
            on_select="rerun",
            selection_mode="single-row-required",
            key=f"links-{id(linkage)}",
        )
        shown = f"The first {_MOST_ROWS:,} links" if len(table) > _MOST_ROWS else "Every link"
        note(f"{shown}, most confident first. Select one to see why it was made.")
    link = next(iter(chosen.selection.rows), 0)
    evidence = linkage.model.evidence(linkage.a[link], linkage.b[link])
    with right:
        if figure := pair_map(linkage, link, evidence):
            chart(
                figure,
                "Where the two accounts were seen. Any rings mark the middle of shared cells.",
            )
        chart(pair_timeline(linkage, link, evidence), "When they were seen: a stroke a record.")
    st.subheader("Why these two were linked", anchor=False)
    if "reason" in evidence:
        evidence = evidence.round(1)
    st.dataframe(evidence, column_config=_COLUMNS, hide_index=True)
    note(_scoring_note(linkage))


def _scoring_note(linkage: Linkage) -> str:
    attack = ATTACKS[linkage.attack]
    text = f"{attack.label} {attack.story}. "
    if linkage.probability is None:
        text += "Each row is something that the two accounts share."
    else:
        text += (
            "Each weight compares this pair with the two accounts' other candidates: 0 is no "
            "better than they are, and every 2.3 makes the link ten times likelier."
        )
    if linkage.shortfall:
        text += f" The best possible matching scores at most {linkage.shortfall:,.3g} more in all."
    return text
