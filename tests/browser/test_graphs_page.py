"""The Mobility graphs page in Chromium."""

import re

import numpy as np
import pandas as pd
from harness import Visitor, upload

from linkcore.graphs.analysis import unique_graph_count
from linkcore.graphs.matching.threat import MOST_TARGETS
from linkcore.io.samples import load_sample


def test_every_tab_works_on_the_sample(browser, server):
    visitor, records = Visitor(browser, server.url), load_sample().a
    visitor.open("graphs")
    assert visitor.headline().startswith(f"{unique_graph_count(records, 5)} of {records.people} ")
    assert "The commonest shapes at N = 5" in visitor.text()

    visitor.page.get_by_role("slider", name="Places kept").press("ArrowRight")
    visitor.page.get_by_text("The commonest shapes at N = 6").wait_for()
    visitor.wait_until_idle()
    assert visitor.headline().startswith(f"{unique_graph_count(records, 6)} of ")

    person = records.user_ids[77]
    box = visitor.page.get_by_role("combobox", name="Person")
    box.click()
    box.fill(person)
    visitor.page.get_by_role("option", name=person).click()
    visitor.wait_until_idle()
    visitor.open_tab("Who is recognised")
    assert f"the left one, {person}," in visitor.text()
    visitor.page.locator(".st-key-graphs_kernel").get_by_text("Degree", exact=True).click()
    visitor.page.get_by_text("Degree names").wait_for()
    visitor.reload()
    assert "Degree names" in visitor.headline() and f"the left one, {person}," in visitor.text()

    expected = {
        "Statistics": "Network order",
        "What protects": "Best of the six kernels",
        "Privacy loss": "With graphs of up to 200 places",
    }
    for tab, text in expected.items():
        visitor.open_tab(tab)
        visitor.page.get_by_text(text).first.wait_for()
        assert not visitor.errors()
    visitor.page.get_by_role("slider", name="Places kept").press("Home")
    visitor.page.get_by_text("With graphs of up to 3 places").wait_for()
    visitor.wait_until_idle()

    visitor.page.get_by_text("Rank A against B").click()
    pairs = len(load_sample().truth)
    visitor.page.get_by_text(re.compile(f"of {pairs} people among")).wait_for()
    visitor.wait_until_idle()
    assert not visitor.errors()
    assert not visitor.outside_requests()
    visitor.context.close()


def test_a_sample_of_people_is_named_as_one_and_the_download_holds_everyone(server, visit):
    people = MOST_TARGETS + 100
    rows = np.arange(people * 6)
    times = pd.Timestamp("2024-03-01") + pd.to_timedelta(rows % 6, "D")
    frame = pd.DataFrame({"user": rows // 6, "time": times, "place": [f"p{r % 4}" for r in rows]})
    visitor = visit(server)
    upload(visitor, "A", "many.csv", frame)
    visitor.go_to("Mobility graphs")
    visitor.open_tab("Privacy loss")
    assert f"{MOST_TARGETS:,} people (a random sample of the {people:,})" in visitor.headline()
    visitor.page.get_by_role("button", name=f"Rank all {people:,} people").first.click()
    table = pd.read_csv(visitor.download("Download each person").path())
    assert table.user.nunique() == people
    assert f"of {people:,} people among" in visitor.headline()
