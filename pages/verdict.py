"""How many people are exposed, by which attacker, against my threshold?"""

import streamlit as st

from linkcore.ui.shared.kept import added_by_columns
from linkcore.ui.shared.page import friendly_errors, start_page, working
from linkcore.ui.shared.plan_state import current_plan
from linkcore.ui.shared.risk_controls import risk_controls
from linkcore.ui.shared.state import desk
from linkcore.ui.verdict import panels, why

study = start_page("Verdict", "Who would be exposed if file A were shared as it is?")
risk_controls(study)
as_it_is, bench = current_plan().as_it_is(study.a), desk().bench.plain
top, progress = st.empty(), st.container(key="floating-progress")

with friendly_errors():
    with bench.working_ahead(as_it_is):
        while (so_far := bench.so_far(as_it_is)).pending:
            with top.container():
                panels.summary(study, so_far)
            with progress, working("Trying the attackers"):
                bench.finding(so_far.pending[0], as_it_is)

    with progress, working("Measuring uniqueness"):
        assessment = bench.assess(as_it_is)
    with top.container():
        panels.summary(study, assessment)

    why.groups(assessment)
    added_by_columns(bench, as_it_is)
    why.example(assessment)
    left, right = st.columns(2, gap="large")
    with left:
        panels.uniqueness(assessment)
    with right if assessment.uniqueness else left:
        panels.exposed_people(assessment)
    panels.method(assessment)
