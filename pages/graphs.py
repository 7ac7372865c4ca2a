"""Mobility graphs: with map and clock removed, does the shape of a routine identify people?"""

import streamlit as st

from linkcore.graphs.identifiability import measure_identifiability
from linkcore.graphs.visits import Visits, find_visits
from linkcore.ui.graphs import attacks, shapes
from linkcore.ui.graphs.controls import graph_controls
from linkcore.ui.shared.page import friendly_errors, show_text, start_page, warn_if_alone, working
from linkcore.ui.shared.state import remember

study = start_page("Mobility graphs", "With map and clock removed, does a routine identify people?")
warn_if_alone(study)

with friendly_errors():
    choices = graph_controls(study)
    with working("Making the graphs"):
        visits = remember(find_visits, choices.records, choices.cell_m)
        walks = remember(Visits.walks, visits)
        curves = remember(measure_identifiability, walks)
    classes = shapes.identifiability_panel(curves, choices.settings.directed)
    for notice in visits.notices():
        show_text(notice)

    ids = choices.records.user_ids
    panels = {
        "Shapes": lambda: shapes.shapes_panel(curves, classes, walks, ids),
        "Privacy loss": lambda: attacks.loss_panel(choices),
        "Who is recognised": lambda: attacks.person_panel(choices),
        "What protects": lambda: attacks.takeaways_panel(choices),
        "Statistics": lambda: shapes.statistics_panel(walks, choices.settings.top_n),
    }
    tabs = st.tabs(list(panels), key="graphs_tab", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel()
