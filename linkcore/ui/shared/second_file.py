"""The second file for the pages that compare two: simulated if absent, and on A's clock."""

from dataclasses import replace

import streamlit as st

from linkcore.core.errors import LinkcoreError
from linkcore.linkage.combined.clock import ClockOffset, find_offset
from linkcore.linkage.combined.traces import trace_pair
from linkcore.linkage.settings import LinkSettings
from linkcore.records.study import Study
from linkcore.records.table import Records
from linkcore.risk.explanation.wording import ATTACKER_LABELS, story
from linkcore.risk.simulated import simulate_second_file
from linkcore.ui.shared.page import show_text, warn_if_alone, working
from linkcore.ui.shared.plan_state import current_plan
from linkcore.ui.shared.state import remember

_SOURCES = {
    "same_period": "B is drawn from A with errors added",
    "other_period": "B is the earlier part of each trace, dated further back, and A is the rest",
}


def two_files(study: Study) -> Study:
    """The loaded pair; or the one file with a simulated attacker's data, and the truth about it.

    The result always has `b`. If no data can be simulated, the page ends here with the reason.
    """
    warn_if_alone(study)
    if study.b is not None:
        return study
    settings = replace(current_plan().risk, threshold=0)
    attacker = st.sidebar.radio(
        "Simulated second file",
        list(_SOURCES),
        format_func=ATTACKER_LABELS.__getitem__,
        key="simulated_attacker",
        persist_state="session",
        help="Whose data to simulate from your file. Set what they know on the Verdict page, or "
        "add a real second file on the Data page.",
    )
    try:
        pair = remember(simulate_second_file, study.a, attacker, settings)
    except LinkcoreError as error:
        show_text(str(error), "warning")
        st.stop()
    show_text(
        f"One file is loaded, so B is simulated. {_SOURCES[attacker]}, so the true pairs are "
        f"known. It stands for this attack: {story(attacker, settings, study.a)}"
    )
    return pair


def on_one_clock(a: Records, b: Records) -> Records:
    """File B on A's clock, unless the visitor declines. The page says if the clocks differ."""
    with working("Comparing the two clocks"):
        offset = remember(_clock_offset, a, b)
    if not offset:
        return b
    if st.sidebar.toggle(
        "Put B on A's clock",
        True,
        key="align_clocks",
        persist_state="session",
        help="For Overlap and the paper's four attacks. The combined attack always does.",
    ):
        show_text(f"{offset} This page corrects for that, as an attacker would.")
        return remember(ClockOffset.correct, offset, b)
    show_text(f"{offset} Only the combined attack corrects for that here.", "warning")
    return b


def _clock_offset(a: Records, b: Records) -> ClockOffset:
    return find_offset(trace_pair(a, b, LinkSettings().seed))
