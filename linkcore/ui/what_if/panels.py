"""The lower part of the What if page: the search, pinned scenarios and the hourly profile."""

import pandas as pd
import streamlit as st

from linkcore.figures.release import hourly_profiles, risk_frontier
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.search import Search, describe_search, frontier, search_releases
from linkcore.risk.usefulness import describe_usefulness, released_pictures
from linkcore.risk.wording import RISK_LABELS, VERDICT_LABELS
from linkcore.ui.shared.desk import Desk
from linkcore.ui.shared.page import chart, note, show_text, working
from linkcore.ui.what_if.controls import adopt

MOST_PINNED = 4
_SEARCHING = "Searching for the mildest release"


def action_buttons(desk: Desk) -> bool:
    """Whether the search was asked for."""
    if st.session_state.get("cancelled") == _SEARCHING:  # or it would cancel the next search too
        del st.session_state["cancelled"]
    protections = desk.protections
    with st.container(horizontal=True):
        is_asked = st.button(
            "Find the mildest release",
            type="primary",
            help="Try many settings and use the mildest that passes.",
        )
        st.button(
            "Pin",
            icon=":material/keep:",
            on_click=desk.pinned.append,
            args=(protections,),
            disabled=protections in desk.pinned or len(desk.pinned) >= MOST_PINNED,
            help=f"Keep these settings to compare with others, up to {MOST_PINNED} at a time.",
        )
        st.button(
            "Reset",
            on_click=adopt,
            args=(Protections(),),
            disabled=not protections.chosen,
            help="Switch every protection off.",
        )
    return is_asked


def run_search(desk: Desk, settings: RiskSettings) -> None:
    with working(_SEARCHING):
        desk.search = search_releases(desk.bench, Plan(settings))
    if desk.search.pick:
        adopt(desk.search.pick.protections)
    st.rerun()


def search_result(search: Search, protections: Protections) -> None:
    if search.pick and search.pick.protections != protections:
        show_text(f"The sliders are no longer at the search's result. {describe_search(search)}")
    else:
        show_text(describe_search(search), "success" if search.pick else "warning")
    if not search.pick and not search.obstacles and (best := frontier(search.trials)):
        st.button(
            "Try the one that exposed fewest",
            on_click=adopt,
            args=(best[-1].protections,),
            help="It did not pass. Set the sliders to it, to see how far off it is.",
        )


def frontier_panel(search: Search, protections: Protections) -> None:
    st.subheader("Risk against usefulness", anchor=False)

    def take() -> None:
        trials = [*search.trials, *search.refuted, *filter(None, [search.pick])]
        named = {trial.protections.describe(): trial for trial in trials}
        for point in st.session_state["frontier"].selection.points:
            if trial := named.get(point.get("customdata")):
                adopt(trial.protections)

    chart(
        risk_frontier(search),
        "Each dot is a release that was tried; lower and further left is better. Dots count the "
        "quickest attackers only, and pass only if their whole interval is under the line. Hover "
        "to see a dot's settings, and click to try them.",
        key="frontier",
        on_select=take,
        selection_mode="points",
    )
    if search.pick and search.pick.protections != protections:
        st.button("Go back to the mildest release", on_click=adopt, args=(search.pick.protections,))


def pinned_panel(desk: Desk, settings: RiskSettings) -> None:
    """Measured under the present attackers and threshold, whatever they were when pinned."""
    st.subheader("Pinned scenarios", anchor=False)
    with working("Measuring the pinned scenarios"):
        columns = {
            f"Scenario {number}": _column(desk, protections, settings)
            for number, protections in enumerate(desk.pinned, 1)
        }
        columns["The sliders now"] = _column(desk, desk.protections, settings)
    st.html(pd.DataFrame(columns).to_html(border=0, classes="lc-table lc-scenarios"))
    places = st.columns(len(columns) + 1)[1:]
    for protections, title, place in zip(desk.pinned, columns, places, strict=False):
        row = place.container(horizontal=True, horizontal_alignment="right")
        row.button("Use", f"use-{title}", on_click=adopt, args=(protections,))
        row.button("Unpin", f"unpin-{title}", on_click=desk.pinned.remove, args=(protections,))
    note("The three risks are counted in people.")


def _column(desk: Desk, protections: Protections, settings: RiskSettings) -> dict[str, str]:
    assessment = desk.bench.complete(Plan(settings, protections))
    risks = {
        RISK_LABELS[risk]: "–" if count.exposed is None else f"{count.exposed:,}"
        for risk, count in assessment.counts.items()
    }
    return {
        "Protections": protections.describe(),
        "Verdict": VERDICT_LABELS[assessment.verdict],
        **risks,
        **describe_usefulness(desk.bench.usefulness(Plan(settings, protections))),
    }


def hourly_panel(desk: Desk, protections: Protections) -> None:
    st.subheader("What an analyst would see", anchor=False)
    chart(
        hourly_profiles(
            desk.bench.pictures, released_pictures(desk.bench.export(Plan(protections=protections)))
        ),
        "Where the two lines part, the release misleads about the time of day.",
        key="hourly-profiles",
    )
