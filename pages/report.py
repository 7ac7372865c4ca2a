"""What do I file, and what do I hand over?"""

import streamlit as st

from linkcore.release.plan import plan_text
from linkcore.release.protections import Protections
from linkcore.risk.review import Review
from linkcore.risk.usefulness import describe_usefulness
from linkcore.risk.wording import lead_sentence
from linkcore.ui.report import handover
from linkcore.ui.shared.banner import verdict_banner
from linkcore.ui.shared.page import friendly_errors, headline, start_page, working
from linkcore.ui.shared.plan_state import current_plan
from linkcore.ui.shared.risk_controls import risk_controls
from linkcore.ui.shared.state import desk
from linkcore.ui.shared.text import facts

study = start_page("Report", "What do I file, and what do I hand over?")
risk_controls(study)
plan, bench = current_plan(), desk().bench

summary, progress = st.empty(), st.container()
report, release, stored = (column.empty() for column in st.columns(3, gap="medium", border=True))
with stored.container():
    handover.plan_card(plan)
with st.expander("The plan as it will be saved"):
    st.code(plan_text(plan), "toml")

with progress, friendly_errors():
    with working("Trying every attacker"):
        review = Review.of(bench, plan)
        bench.complete(plan.with_protections(Protections()))
    assessment, usefulness = review.assessment, review.usefulness
    with summary.container():
        headline(lead_sentence(assessment))
        verdict_banner(assessment, is_useful=usefulness.is_worth_releasing)
        costs = describe_usefulness(usefulness) if plan.protections.chosen else {}
        facts({"Protections": plan.protections.describe(), **costs})
    with release.container():
        is_exported = handover.export_card(review)
    with report.container():
        handover.report_card(review, is_exported)
