"""The Linkage page's table of links, and the evidence behind the chosen one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from linkcore.core.cache import Recent
from linkcore.figures.linking.pair import SharedArea, pair_map, pair_timeline, shared_area
from linkcore.linkage.comparison import Contender
from linkcore.linkage.result import Linkage
from linkcore.ui.shared.page import chart, note, show_text
from linkcore.ui.shared.state import picks
from linkcore.ui.shared.tables import choose_row, show_table
from linkcore.ui.shared.text import subheading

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
    "right": st.column_config.TextColumn("Truth"),
    "place": st.column_config.TextColumn("Place"),
    "lat": st.column_config.NumberColumn("Latitude", format="%.4f"),
    "lon": st.column_config.NumberColumn("Longitude", format="%.4f"),
    "time": st.column_config.DatetimeColumn("From (UTC)", format="ddd D MMM YYYY, HH:mm"),
    "visits_a": st.column_config.NumberColumn("Visits in A"),
    "visits_b": st.column_config.NumberColumn("Visits in B"),
    "weight": st.column_config.NumberColumn("Adds to the score", format="%.3g"),
}


@dataclass(frozen=True, eq=False)
class _Explanation:
    evidence: pd.DataFrame
    timeline: go.Figure
    whole_map: go.Figure | None
    area: SharedArea | None
    area_map: go.Figure | None

    @classmethod
    def of(cls, linkage: Linkage, link: int) -> "_Explanation":
        evidence = linkage.model.evidence(linkage.a[link], linkage.b[link])
        area = shared_area(linkage, link)
        return cls(
            evidence,
            pair_timeline(linkage, link, evidence),
            pair_map(linkage, link, evidence),
            area,
            pair_map(linkage, link, evidence, area) if area else None,
        )


def links_panel(contender: Contender, threshold: float) -> None:
    linkage = contender.linkage
    if not len(linkage):
        show_text(f"{contender.label} made no link: no two accounts share any evidence.")
        return
    table = linkage.to_frame()
    if found := contender.evaluation:
        table["right"] = np.select([found.right, found.unknown], ["✓ right", "unknown"], "✗ wrong")
    table = table[linkage.eccentricity >= threshold]
    if table.empty:
        show_text(f"None of the {len(linkage):,} links reaches this threshold.")
        return
    left, right = st.container(key="links").columns([6, 5], gap="medium")
    with left:
        row = choose_row(
            table,
            _COLUMNS,
            caption=f"The {len(table):,} links that the threshold keeps. Select one to see why "
            "it was made.",
            height=528,
            key=f"links-{id(linkage)}",
        )
    link = int(table.index[row])
    # One explanation is kept, so that dragging the threshold does not work it out again.
    last: Recent = picks().setdefault("explanation", Recent(1))
    explained = last.get((linkage, link), lambda: _Explanation.of(linkage, link))
    evidence = explained.evidence
    pair = f"{table['user_a'].iloc[row]} in A and {table['user_b'].iloc[row]} in B"
    with right:
        subheading(pair + (f" ({table['right'].iloc[row]})" if "right" in table else ""))
        _show_map(explained)
        chart(
            explained.timeline, "When they were seen. Each stroke is a record.", key="pair-timeline"
        )
    subheading(f"Why {pair} were linked")
    if "reason" in evidence:
        titles = {"reason": "Reason", "found": "What was found", "weight": "Weight"}
        weights = evidence["weight"].map("{:+z.1f}".format)
        with st.container(key="reasons"):
            show_table(evidence.assign(weight=weights).rename(columns=titles))
    else:
        st.dataframe(evidence.head(_MOST_REASONS), column_config=_COLUMNS, hide_index=True)
    cut = f" The first {_MOST_REASONS:,} rows are listed." * (len(evidence) > _MOST_REASONS)
    note(_scoring_note(linkage) + cut)


def _show_map(explained: _Explanation) -> None:
    figure, reading = explained.whole_map, "Where the two accounts were seen."
    if explained.area and st.toggle(
        "Zoom in where both were seen most",
        True,
        key="zoom_to_shared_area",
        persist_state="session",
        help="Switch this off to see how far the two accounts travelled.",
    ):
        figure = explained.area_map
        reading = f"This area holds {explained.area.share:.0%} of the two accounts' records."
    if figure:
        rings = " Rings mark the middle of shared cells." * ("lat" in explained.evidence)
        chart(figure, reading + rings, key="pair-map")


def _scoring_note(linkage: Linkage) -> str:
    if linkage.probability is None:
        text = "Each row is something that the two accounts share."
    else:
        text = (
            "A positive weight speaks for the link, and a negative one against it. A weight of "
            "+2.3 makes this pair ten times likelier than the accounts' other candidates."
        )
    if linkage.shortfall:
        text += f" The best possible matching scores at most {linkage.shortfall:,.3g} more in all."
    return text
