"""The Linkage page's table of links, and the evidence behind the chosen one."""

import numpy as np
import streamlit as st

from linkcore.figures.pair import pair_map, pair_timeline
from linkcore.linkage.attacks import ATTACKS
from linkcore.linkage.comparison import Contender
from linkcore.linkage.result import Linkage
from linkcore.ui.shared.page import chart, note, show_text
from linkcore.ui.shared.tables import choose_row

_MOST_REASONS = 1000
_COLUMNS = {
    "user_a": st.column_config.TextColumn("In A"),
    "user_b": st.column_config.TextColumn("In B"),
    "score": st.column_config.NumberColumn(
        "Score", format="%.2f", help="How alike the attack finds the two accounts."
    ),
    "eccentricity": st.column_config.NumberColumn(
        "Eccentricity", format="%.2f", help="How far the link stands out from the next best."
    ),
    "probability": st.column_config.NumberColumn(
        "Probability",
        format="percent",
        step=0.001,
        help="The attack's own estimate that the link is right.",
    ),
    "reason": st.column_config.TextColumn("Reason"),
    "found": st.column_config.TextColumn("What was found", width="large"),
    "right": st.column_config.TextColumn("Truth"),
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
        table["right"] = np.where(contender.evaluation.right, "✓ right", "✗ wrong")
    left, right = st.columns(2, gap="medium")
    with left:
        link = choose_row(
            table,
            _COLUMNS,
            caption="Most confident first. Select a link to see why it was made.",
            height=528,
            key=f"links-{id(linkage)}",
        )
    evidence = linkage.model.evidence(linkage.a[link], linkage.b[link])
    with right:
        if figure := pair_map(linkage, link, evidence):
            rings = " Rings mark the middle of shared cells." * ("lat" in evidence)
            chart(figure, f"Where the two accounts were seen.{rings}")
        chart(
            pair_timeline(linkage, link, evidence), "When they were seen. Each stroke is a record."
        )
    st.subheader("Why these two were linked", anchor=False)
    columns = _COLUMNS
    if "reason" in evidence:
        columns = columns | {"weight": st.column_config.NumberColumn("Weight", format="%+.1f")}
    st.dataframe(evidence.head(_MOST_REASONS), column_config=columns, hide_index=True)
    cut = f" The first {_MOST_REASONS:,} rows are listed." * (len(evidence) > _MOST_REASONS)
    note(_scoring_note(linkage) + cut)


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
