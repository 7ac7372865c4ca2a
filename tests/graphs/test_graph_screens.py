"""The Mobility graphs page on awkward files."""

from dataclasses import replace

import numpy as np
import pytest
from graph_cases import records_of
from streamlit.testing.v1 import AppTest

from linkcore.core.paths import DASHBOARD_DIR
from linkcore.records.study import Study
from linkcore.ui.shared.state import Visit

TABS = {
    "Shapes": "hide one another",
    "Privacy loss": "first 10 guesses",
    "Who is recognised": "at the first guess",
    "What protects": "Best of the six kernels",
    "Statistics": "were made once",
}


def open_tab(records, tab):
    app = AppTest.from_file(str(DASHBOARD_DIR / "pages" / "graphs.py"), default_timeout=120)
    app.session_state["visit"] = Visit(Study(records))
    app.session_state["graphs_tab"] = tab
    app.run()
    assert not app.exception
    return app, " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("tab", TABS)
def test_a_file_of_one_record_fills_every_tab_and_does_not_reassure(tab):
    text = open_tab(records_of("a"), tab)[1]
    assert TABS[tab] in text
    assert "says nothing of the risk" in text


@pytest.mark.parametrize("tab", ["Shapes", "Who is recognised"])
def test_ids_stay_text_in_the_drawings(tab):
    ids = np.array(["<b>x</b>", "<i>y</i>"], object)
    app, _ = open_tab(replace(records_of("abcabc", "abcabc"), user_ids=ids), tab)
    drawing = app.get("plotly_chart")[-1].proto.spec
    assert "&lt;b&gt;x" in drawing
    assert "<b>x" not in drawing.replace("\\u003c", "<").replace("\\u003e", ">")


@pytest.mark.parametrize(
    ("tab", "people"), [("Privacy loss", 10), ("Who is recognised", 1), ("What protects", 10)]
)
def test_each_count_of_people_found_stands_beside_chance(tab, people):
    assert f"chance would give {people}." in open_tab(records_of(*["abcabc"] * 12), tab)[1]
