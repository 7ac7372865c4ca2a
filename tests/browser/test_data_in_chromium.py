"""The Data page's preview and truth files in Chromium."""

import pandas as pd
from frames import sample_frames
from harness import upload


def test_the_header_row_is_picked_from_the_preview(visit, server):
    a = sample_frames(20)[0].astype(str)
    below_a_wrong_header = pd.concat([pd.DataFrame([list(a)], columns=a.columns), a])
    visitor = visit(server)
    upload(visitor, "A", "titled.csv", below_a_wrong_header.rename(columns={"lat": "lng"}))
    assert "The first rows of file A" in visitor.text() and "several columns" in visitor.text()
    visitor.page.get_by_role("combobox", name="Header row of file A").click()
    visitor.page.get_by_role("option", name="Line 2", exact=True).click()
    visitor.wait_until_idle(600)
    assert "20 people" in visitor.headline()


def test_a_partial_truth_in_the_other_order_is_used_for_what_it_says(visit, server):
    a, b, truth = sample_frames(40)
    visitor = visit(server)
    upload(visitor, "A", "a.csv", a)
    upload(visitor, "B", "b.csv", b)
    upload(visitor, "truth", "truth.csv", truth[:10].set_axis(["user_b", "user_a"], axis=1))
    assert "in the other order" in visitor.text()
    visitor.go_to("Linkage")
    assert "of 10 people in the truth file were linked" in visitor.headline()
    assert "says nothing about" in visitor.text()
