"""Mobility graphs: with map and clock removed, does the shape of a routine identify people?"""

from linkcore.graphs.identity.identifiability import measure_identifiability
from linkcore.graphs.visits import Visits, find_visits
from linkcore.ui.graphs import attacks, shapes
from linkcore.ui.graphs.controls import graph_controls
from linkcore.ui.shared import page
from linkcore.ui.shared.controls import open_tab
from linkcore.ui.shared.state import remember

study = page.start_page(
    "Mobility graphs", "With map and clock removed, does a routine identify people?"
)
page.wrap_narrow_columns()
page.warn_if_alone(study)

with page.friendly_errors():
    choices = graph_controls(study)
    with page.working("Making the graphs"):
        visits = remember(find_visits, choices.records, choices.cell_m)
        walks = remember(Visits.walks, visits)
        curves = remember(measure_identifiability, walks)
    for notice in visits.notices():
        page.show_text(notice)

    panels = {
        "Shapes": lambda: shapes.shapes_panel(curves, walks, choices),
        "Privacy loss": lambda: attacks.loss_panel(choices),
        "Who is recognised": lambda: attacks.person_panel(choices),
        "What protects": lambda: attacks.takeaways_panel(choices),
        "Statistics": lambda: shapes.statistics_panel(walks),
    }
    title, tab = open_tab(panels, "graphs_tab")
    with tab:
        panels[title]()
