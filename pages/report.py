"""What do I file, and what do I hand over?"""

import streamlit as st

from linkcore.core.paths import ASSETS_DIR
from linkcore.release.plan import plan_text
from linkcore.report.need import unmet_need
from linkcore.risk.explanation.wording import lead_sentence
from linkcore.risk.review import Review
from linkcore.ui.report import context, handover
from linkcore.ui.shared.banner import verdict_banner
from linkcore.ui.shared.page import friendly_errors, headline, link_to, start_page, working
from linkcore.ui.shared.plan_state import current_plan
from linkcore.ui.shared.risk_controls import risk_controls
from linkcore.ui.shared.state import desk
from linkcore.ui.shared.text import facts

risk_controls(start_page("Report", "What do I file, and what do I hand over?"))
st.html(ASSETS_DIR / "release.css")
plan, bench = current_plan(), desk().bench

summary, progress = st.empty(), st.container()
left, right = st.columns([3, 2], gap="large")
with left:
    context.context_form(plan.context)
with right:
    context.earlier_releases(bench.study)
cards = st.container(key="handover").columns(3, gap="medium", border=True)
release, report, stored = (card.empty() for card in cards)
with stored.container():
    handover.plan_card(plan)
with st.expander("The plan as it will be saved"):
    st.code(plan_text(plan), "toml")
desk().on_screen = plan

with progress, friendly_errors():
    with working("Trying every attacker"):
        review = Review.of(bench, plan)
        _ = review.before, bench.added_by_columns(plan)  # so that the report is ready at a click
    with summary.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            headline(lead_sentence(review.assessment))
            if not review.has_passed:
                link_to("what_if", "Find a release that passes")
        verdict_banner(
            review.assessment,
            is_useful=review.usefulness.is_worth_releasing,
            unmet_need=unmet_need(plan, review.assessment.scene),
        )
        facts({"Release": plan.method.describe(bench.study.a.unit, bool(bench.study.zones))})
    with release.container():
        handover.export_card(review)
    with report.container():
        handover.report_card(review)
