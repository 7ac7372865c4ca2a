"""The dashboard as a visitor meets it, in Chromium."""

import os
import sys
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from harness import Visitor, chromium, find_chromium, serve

from linkcore.locations import DASHBOARD_DIR
from linkcore.samples import DEFAULT_SAMPLE, SAMPLES, load_sample
from linkcore.ui.navigation import SCREENS

SAMPLE_TITLE = SAMPLES[DEFAULT_SAMPLE].title
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", DASHBOARD_DIR / "app.py")


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        if os.environ.get("CI") == "true":
            pytest.fail("CI must run the browser tests, and Chromium is not on PATH.")
        pytest.skip("Chromium is not on PATH.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser):
    visitors = []

    def start(server, name="data"):
        visitors.append(Visitor(browser, server.url))
        visitors[-1].open(name)
        return visitors[-1]

    yield start
    for visitor in visitors:
        visitor.context.close()


def sample_frames(people):
    """The default sample's records of this many people who are in both files, and the truth."""
    study = load_sample(DEFAULT_SAMPLE)
    truth = pd.DataFrame(
        {
            "user_a": study.a.user_ids[study.truth.a[:people]],
            "user_b": study.b.user_ids[study.truth.b[:people]],
        }
    )
    a, b = (file.to_frame().astype({"user": str}) for file in (study.a, study.b))
    return a[a.user.isin(truth.user_a)], b[b.user.isin(truth.user_b)], truth


def upload(visitor, slot, name, frame):
    visitor.page.get_by_text("Upload files").click()
    visitor.wait_until_idle()
    field = visitor.page.locator(f'[class*="st-key-upload-{slot}-"] input[type=file]')
    if not field.count():
        visitor.page.get_by_text("Add a truth file or a table of cell towers").click()
    data = frame.to_csv(index=False).encode()
    with visitor.page.expect_response(lambda response: response.request.method == "PUT"):
        field.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})
    visitor.wait_until_idle(1000)


def test_uploaded_files_reach_every_page_and_the_slider_redraws_while_held(server, visit):
    a, b, _ = sample_frames(120)
    visitor = visit(server)
    upload(visitor, "A", "first.csv", a)
    upload(visitor, "B", "second.csv", b)
    assert "120 people in A and 120 in B" in visitor.headline()

    for screen in SCREENS:
        visitor.go_to(screen.title)
        assert visitor.errors() == [], screen.title
        assert "second.csv" in visitor.text()

    visitor.go_to("Linkage")
    slider = visitor.live_slider("eccentricity")
    slider.scroll_into_view_if_needed()
    box, mouse = slider.bounding_box(), visitor.page.mouse
    middle = box["y"] + box["height"] / 2
    mouse.move(box["x"] + 5, middle)
    mouse.down()
    headlines = set()
    for share in (0.02, 0.2, 0.5, 0.98):
        mouse.move(box["x"] + share * box["width"], middle, steps=5)
        visitor.wait_until_idle()
        headlines.add(visitor.headline())
    mouse.up()
    assert len(headlines) >= 3

    value = slider.input_value()
    visitor.go_to("Data")
    visitor.go_to("Linkage")
    assert slider.input_value() == value
    assert any(url.startswith("ws://127.0.0.1") for url in visitor.requests)
    assert visitor.outside_requests() == []


def test_two_visitors_never_see_each_others_data_and_can_forget_their_own(server, visit):
    first, second = visit(server), visit(server)
    upload(first, "A", "clinic.csv", sample_frames(31)[0])
    second.open("data")
    assert SAMPLE_TITLE in second.text()
    assert "clinic" not in second.page.content()

    upload(second, "A", "school.csv", sample_frames(47)[0])
    for visitor, own, other in ((first, "31 people", "school"), (second, "47 people", "clinic")):
        visitor.go_to("Overlap")
        visitor.go_to("Data")
        assert own in visitor.headline()
        assert other not in visitor.page.content()
        assert not any("clinic" in url or "school" in url for url in visitor.requests)

    first.page.get_by_role("button", name="Forget my data").first.click()
    first.page.get_by_text("Synthetic sample").wait_for()
    first.wait_until_idle()
    assert "clinic" not in first.page.content()
    second.go_to("Overlap")
    assert "school.csv" in second.text()
    assert "clinic" not in server.log.read_text()


def test_hostile_text_stays_text_on_every_page(server, visit):
    # The policy allows the server's own address, so markup that got through would really fetch it.
    bait = f"{server.url}/bait"
    hostile = np.array(
        [
            f"![x]({bait})",
            f'<img src="{bait}">',
            f'<a href="{bait}">x</a>',
            "<script>window.ran=1</script>",
            "$a$",
            "=1+1",
        ]
    )

    def disguise(ids):
        return ids.map(lambda name: hostile[sum(name.encode()) % len(hostile)] + name)

    a, b, truth = sample_frames(40)
    a, b = (frame.assign(user=disguise(frame.user)).astype({"lat": str}) for frame in (a, b))
    a[hostile[0]] = b[hostile[1]] = "extra"
    a.iloc[3, a.columns.get_loc("lat")] = hostile[1]
    name = "![x](bait)<img src=bait>.csv"
    visitor = visit(server)
    upload(visitor, "A", name, a)
    upload(visitor, "B", name, b)
    upload(visitor, "truth", name, truth.apply(disguise))
    assert "40 true pairs" in visitor.text()
    assert hostile[0] in visitor.text()

    for screen in SCREENS:
        visitor.go_to(screen.title)
        for tab in visitor.page.get_by_role("tab").all():
            if tab.is_visible():
                tab.click()
                visitor.wait_until_idle()
        assert name in visitor.text()
        assert visitor.errors() == [], screen.title
        markup = visitor.page.locator('img[src*="bait"], a[*|href*="bait"]')
        assert markup.count() == 0, screen.title
    assert visitor.page.evaluate("window.ran") is None
    assert [url for url in visitor.requests if "/bait" in unquote(url)] == []
    assert visitor.outside_requests() == []


def test_streamlit_run_serves_a_deep_link_with_the_same_guards(visit, tmp_path):
    with serve("--server.port={port}", command=STREAMLIT_RUN, cwd=tmp_path) as server:
        visitor = visit(server, "overlap")
        assert visitor.page.locator("h1").inner_text() == "Overlap"
        visitor.go_to("Data")
        assert "Open a path" in visitor.text()
        assert visitor.outside_requests() == []
        # The same server under another name is another origin, which the policy must stop.
        elsewhere = server.url.replace("127.0.0.1", "localhost") + "/_stcore/health"
        fetch = "url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'blocked')"
        assert visitor.page.evaluate(fetch, elsewhere) == "blocked"


def test_demo_offers_the_samples_alone(visit):
    with serve("--demo", "--host=127.0.0.1") as server:
        visitor = visit(server)
        assert SAMPLE_TITLE in visitor.text()
        assert "Upload files" not in visitor.text()
        assert "Open a path" not in visitor.text()
        answer = visitor.page.request.put(f"{server.url}/_stcore/upload_file/a/b")
        assert (answer.status, answer.text()) == (403, "This demonstration takes no uploads.")
