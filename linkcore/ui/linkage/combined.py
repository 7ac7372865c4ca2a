"""The Linkage page's panels on probabilities and clocks."""

import numpy as np
import streamlit as st

from linkcore.figures.linking.calibration import (
    clock_lags,
    estimated_precision_recall,
    reliability_diagram,
)
from linkcore.linkage.comparison import Contender
from linkcore.linkage.result import Linkage
from linkcore.ui.shared.page import chart, show_text


def probability_panel(combined: Contender) -> None:
    linkage, evaluation = combined.linkage, combined.evaluation
    text = (
        f"Without the truth, the combined attack estimates that at least "
        f"{linkage.model.parameters['overlap']:,.0f} people are in both files, and expects "
        f"{linkage.expected_correct:,.0f} of all its {len(linkage):,} links to be right."
    )
    if evaluation and evaluation.unknown.any():
        text += (
            f" The truth file can check {evaluation.checked.sum():,} of them, and "
            f"{evaluation.correct:,} of those are right."
        )
    elif evaluation:
        text += (
            f" In truth {evaluation.true_pairs:,} are in both and {evaluation.correct:,} are right."
        )
    st.write(text)
    if not len(linkage):
        return
    columns = st.columns(2 if evaluation else 1, gap="medium")
    with columns[0]:
        chart(
            estimated_precision_recall(combined),
            "The dashed curve is the attack's own estimate. It cannot see people whose two "
            "accounts have nothing in common, so it can overstate the share that it finds.",
        )
    if evaluation:
        with columns[1]:
            chart(
                reliability_diagram(evaluation),
                "Honest probabilities lie on the diagonal. Above it the attack is too modest, and "
                "below it too sure. Larger dots hold more links.",
            )


def clock_panel(linkage: Linkage) -> None:
    offset = linkage.clock
    if offset is None or not np.any(offset.coincidences):
        show_text(
            "The clocks cannot be compared: nobody is at one place in both files within a day."
        )
        return
    st.write(str(offset))
    chart(
        clock_lags(offset),
        "When two similar accounts were seen at the same place, how far apart were the times? "
        "A peak at 0 means that the clocks agree. A clear peak elsewhere means that they differ.",
    )
