"""What must I change before release, and what does it cost?"""

import streamlit as st

from linkcore.ui.shared.page import friendly_errors, link_to, start_page, working
from linkcore.ui.shared.plan_state import current_plan
from linkcore.ui.shared.risk_controls import risk_controls
from linkcore.ui.shared.state import desk
from linkcore.ui.what_if import panels
from linkcore.ui.what_if.controls import protection_controls
from linkcore.ui.what_if.outcome import Outcome

study = start_page("What if", "What must I change before release, and what does it cost?")
settings, own = risk_controls(study), desk()
protections = own.protections
search = own.search if own.search and own.search.settings == settings else None

outcome = Outcome(own.bench, current_plan())
below = st.empty()
with outcome.controls:
    wants_search = panels.action_buttons(own)
    protection_controls(study.a)

with outcome.status, friendly_errors():
    if wants_search:
        panels.run_search(own, settings)
    if search:
        panels.search_result(search, protections)
    with working("Trying the attackers"):
        outcome.fill_in()
    if protections.chosen:
        link_to("report", "Go on to the report and the export")
    with below.container():
        if search and not search.obstacles:
            panels.frontier_panel(search, protections)
        if own.pinned:
            panels.pinned_panel(own, settings)
        if protections.chosen:
            panels.hourly_panel(own, protections)
