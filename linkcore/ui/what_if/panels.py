"""The What if page's search and pinned scenarios."""

from collections.abc import Iterable

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linkcore.figures.releases.trade_offs import risk_frontier
from linkcore.release.method import Method
from linkcore.release.plan import Plan
from linkcore.risk.explanation.wording import RISK_LABELS, VERDICT_LABELS
from linkcore.risk.search.search import Search, describe_search, search_releases
from linkcore.risk.usefulness.measures import describe_usefulness
from linkcore.ui.shared.desk import Desk
from linkcore.ui.shared.page import chart, show_text, working
from linkcore.ui.shared.plan_state import adopt, choices, starting_method
from linkcore.ui.what_if.need import need_on_screen

MOST_PINNED = 4
_SEARCHING = "Searching for the best release"
_LEAST_TRIALS_TO_DRAW = 6
_WITHOUT_DATES = {"hour": "Hour of the day", "day": "Day of the week"}


def action_buttons(desk: Desk, method: Method) -> None:
    def reset() -> None:
        choices().by_kind.pop(method.kind, None)
        adopt(starting_method(method.kind))

    with st.container(horizontal=True):
        st.button(
            "Pin",
            icon=":material/keep:",
            on_click=desk.pinned.append,
            args=(method,),
            disabled=method in desk.pinned or len(desk.pinned) >= MOST_PINNED,
            help=f"Keep these settings to compare with others, up to {MOST_PINNED} at a time.",
        )
        st.button("Reset", on_click=reset, help="Put these sliders back where they started.")


def run_search(desk: Desk, plan: Plan) -> None:
    if st.session_state.get("cancelled") == _SEARCHING:  # or it would cancel this search too
        del st.session_state["cancelled"]
    with working(_SEARCHING):
        desk.search = search_releases(desk.bench, need_on_screen(plan))
    if desk.search.pick:
        adopt(desk.search.pick.method)
    st.rerun()


def search_for(desk: Desk, plan: Plan) -> Search | None:
    """The last search, unless the need, the attackers or the threshold have changed since."""
    asked, found = need_on_screen(plan), desk.search
    questions = (
        [(p.risk, p.need, p.release, p.count, p.columns) for p in (asked, found.plan)]
        if found
        else []
    )
    return found if questions and questions[0] == questions[1] else None


def search_result(desk: Desk, search: Search, plan: Plan) -> None:
    text = describe_search(search, desk.bench.study, with_others=False)
    if not search.pick:
        if undated := _WITHOUT_DATES.get(plan.need.period or ""):
            text += f" If the recipient can do without dates, search by “{undated}”."
        text += " The sliders have not changed, and the verdict above is for their settings."
    if search.pick and search.pick.method != plan.method:
        st.button("Go back to the search's result", on_click=adopt, args=(search.pick.method,))
    else:
        show_text(text, "success" if search.pick else "warning")
    if search.others:
        methods = {other.method.kind.capitalize(): other.method for other in search.others}
        for place, (title, method) in zip(
            _side_by_side(desk, plan, methods), methods.items(), strict=True
        ):
            place.button(f"Use these {title.lower()}", on_click=adopt, args=(method,))


def frontier_panel(search: Search) -> None:
    if len(search.trials) < _LEAST_TRIALS_TO_DRAW:
        return
    st.subheader("Risk against usefulness", anchor=False)

    def take() -> None:
        named = {repr(trial.method): trial.method for trial in search.trials}
        for point in st.session_state["frontier"].selection.points:
            if method := named.get(point.get("customdata")):
                adopt(method)

    chart(
        risk_frontier(search),
        "Each dot is a release that was tried; lower and further left is better. Dots count the "
        "quickest attackers only. Hover to see a dot's settings, and click to try them.",
        key="frontier",
        on_select=take,
        selection_mode="points",
    )


def pinned_panel(desk: Desk, plan: Plan) -> None:
    """Measured under the present attackers and threshold, whatever they were when pinned."""
    st.subheader("Pinned scenarios", anchor=False)
    methods = {f"Scenario {number}": method for number, method in enumerate(desk.pinned, 1)}
    with working("Measuring the pinned scenarios"):
        places = _side_by_side(desk, plan, methods | {"The sliders now": plan.method})
    for place, (title, method) in zip(places, methods.items(), strict=False):
        place.button("Use", f"use-{title}", on_click=adopt, args=(method,))
        place.button("Unpin", f"unpin-{title}", on_click=desk.pinned.remove, args=(method,))


def _side_by_side(desk: Desk, plan: Plan, methods: dict[str, Method]) -> Iterable[DeltaGenerator]:
    """Draws a column for each, and returns a place for buttons under each."""
    columns = {title: _column(desk, plan.with_method(method)) for title, method in methods.items()}
    st.html(pd.DataFrame(columns).to_html(border=0, na_rep="–", classes="lc-table lc-scenarios"))
    return [
        place.container(horizontal=True, horizontal_alignment="right")
        for place in st.columns(len(columns) + 1)[1:]
    ]


def _column(desk: Desk, plan: Plan) -> dict[str, str]:
    assessment, unit = desk.bench.complete(plan), desk.bench.study.a.unit
    risks = {
        RISK_LABELS[risk]: "–" if count.exposed is None else f"{count.exposed:,} of {count.of:,}"
        for risk, count in assessment.counts.items()
    }
    costs = describe_usefulness(desk.bench.usefulness(plan), unit)
    return {
        "Release": plan.method.describe(unit, bool(desk.bench.study.zones)),
        "Verdict": VERDICT_LABELS[assessment.verdict],
        **risks,
        **{name: value for name, value in costs.items() if name.endswith(("error", "lost"))},
    }
