"""The Mobility graphs page in Chromium."""

import re

from harness import Visitor

from linkcore.graphs.analysis import unique_graph_count
from linkcore.io.samples import load_sample


def test_every_tab_works_on_the_sample(browser, server):
    visitor, records = Visitor(browser, server.url), load_sample().a
    visitor.open("graphs")
    assert visitor.headline().startswith(f"{unique_graph_count(records, 5)} of {records.people} ")
    assert "The commonest shapes at N = 5" in visitor.text()

    visitor.page.get_by_role("slider", name="Places kept").press("ArrowRight")
    visitor.page.get_by_text("The commonest shapes at N = 6").wait_for()
    assert visitor.headline().startswith(f"{unique_graph_count(records, 6)} of ")

    expected = {
        "Statistics": "Network order",
        "Who is recognised": "Best wrong: ",
        "What protects": "Best of the six kernels",
        "Privacy loss": "among its first 10 guesses",
    }
    for tab, text in expected.items():
        visitor.page.get_by_role("tab", name=tab).click()
        visitor.page.get_by_text(text).first.wait_for()
        visitor.wait_until_idle()
        assert not visitor.errors()

    visitor.page.get_by_text("Rank A against B").click()
    pairs = len(load_sample().truth)
    visitor.page.get_by_text(re.compile(f"of {pairs} people among")).wait_for()
    assert not visitor.errors()
    assert not visitor.outside_requests()
    visitor.context.close()
