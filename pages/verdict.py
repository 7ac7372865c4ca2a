"""How many people are exposed, by which attacker, against my threshold?"""

import streamlit as st

from linkcore.release.protections import Protections
from linkcore.ui.shared.page import friendly_errors, start_page, working
from linkcore.ui.shared.risk_controls import risk_controls
from linkcore.ui.shared.state import desk
from linkcore.ui.verdict import panels

study = start_page("Verdict", "Who would be exposed if file A were shared as it is?")
settings, as_it_is = risk_controls(study), Protections()
bench = desk().bench
top, progress = st.empty(), st.container(key="floating-progress")

with friendly_errors():
    attackers = bench.attackers(settings)
    pending = [name for name in attackers if not bench.has_run(name, as_it_is, settings)]

    def show_so_far() -> None:
        with top.container():
            panels.summary(study, bench.so_far(as_it_is, settings), pending)

    if pending:
        show_so_far()
    while pending:
        with progress, working("Trying the attackers"):
            bench.finding(pending.pop(0), as_it_is, settings)
        show_so_far()

    with progress, working("Searching for the worst case"):
        assessment = bench.assess(as_it_is, settings)
    with top.container():
        panels.summary(study, assessment)

    left, right = st.columns(2, gap="large")
    with left:
        panels.uniqueness(assessment)
    with right:
        panels.exposed_people(assessment)
    panels.method(assessment)
