"""Given what the recipient needs, what can I release, and what does it cost?"""

import streamlit as st

from linkcore.core.errors import LinkcoreError
from linkcore.core.paths import ASSETS_DIR
from linkcore.ui.shared.kept import added_by_columns
from linkcore.ui.shared.page import friendly_errors, start_page, working
from linkcore.ui.shared.plan_state import current_plan
from linkcore.ui.shared.risk_controls import risk_controls
from linkcore.ui.shared.state import desk
from linkcore.ui.what_if import panels
from linkcore.ui.what_if.controls import protection_controls
from linkcore.ui.what_if.need import need_controls, zone_controls
from linkcore.ui.what_if.outcome import Outcome

risk_controls(start_page("What if", "What can I release instead, and what does it cost?"))
st.html(ASSETS_DIR / "release.css")
plan, own = current_plan(), desk()
wants_search = need_controls(plan, own.bench.study)
search = panels.search_for(own, plan)

outcome = Outcome(own.bench, plan)
with outcome.controls:
    protection_controls(plan.method, own.bench.study)
    panels.action_buttons(own, plan.method)
    zone_controls(own.bench.study)

try:
    with outcome.status:
        if wants_search:
            panels.run_search(own, plan)
        with working("Trying the attackers"):
            outcome.fill_in()
except LinkcoreError as error:
    outcome.say("This release cannot be made", str(error), "error")
    st.stop()

with friendly_errors():
    if search:
        with outcome.notices:
            panels.search_result(own, search, plan)
    added_by_columns(own.bench, plan)
    if own.pinned:
        panels.pinned_panel(own, plan)
    if search:
        panels.frontier_panel(search)
