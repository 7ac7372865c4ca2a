"""The dashboard as a visitor meets it, in Chromium."""

import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote

import numpy as np
from frames import sample_frames
from harness import Visitor, serve, upload

from linkcore.core.paths import DASHBOARD_DIR
from linkcore.io.samples import DEFAULT_SAMPLE, SAMPLES
from linkcore.ui.navigation import SCREENS

SAMPLE_TITLE = SAMPLES[DEFAULT_SAMPLE].title
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", "--server.port={port}")


def download_report(visitor):
    visitor.page.get_by_text("List the most exposed ids").click()
    visitor.wait_until_idle()
    return visitor.download("Download the report").path().read_text()


def test_two_visitors_never_see_each_others_data_and_can_forget_their_own(server, visit):
    first = visit(server)
    upload(first, "A", "clinic.csv", sample_frames(31)[0])
    second = visit(server)
    assert SAMPLE_TITLE in second.text()
    assert "clinic" not in second.page.content()

    upload(second, "A", "college.csv", sample_frames(47)[0])
    for visitor, own, other in ((first, "31 people", "college"), (second, "47 people", "clinic")):
        visitor.page.get_by_text("Try a sample").click()
        visitor.wait_until_idle()
        assert own in visitor.headline()
        assert other not in visitor.page.content()
        assert not any("clinic" in url or "college" in url for url in visitor.requests)

    first.page.get_by_text("Upload files").click()
    first.wait_until_idle()
    first.page.get_by_role("button", name="Forget my data").first.click()
    first.page.get_by_text("Synthetic sample").wait_for()
    first.wait_until_idle()
    assert "clinic" not in first.page.content()
    upload(first, "A", "library.csv", sample_frames(33)[0])
    assert "33 people" in first.headline()
    second.page.get_by_text("Upload files").click()
    second.wait_until_idle()
    assert "college.csv" in second.text()
    assert "clinic" not in server.log.read_text()


def test_uploads_reach_every_page_where_hostile_text_stays_text_and_nothing_leaves(server, visit):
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

    titles = visitor.page.get_by_test_id("stSidebarNav").inner_text()
    for screen in (screen for screen in SCREENS if screen.title in titles):
        visitor.go_to(screen.title)
        for tab in visitor.page.get_by_role("tab").all():
            if tab.is_visible():
                tab.click()
                visitor.wait_until_idle()
        assert name in visitor.text() or screen.name == "learn"  # the tour hides the loaded files
        assert visitor.errors() == [], screen.title
        markup = visitor.page.locator('img[src*="bait"], a[*|href*="bait"]')
        assert markup.count() == 0, screen.title
        if screen.name == "what_if":  # only a release that exposes people has ids in its report
            visitor.page.get_by_text("Traces", exact=True).click()
            visitor.wait_until_idle()
        if screen.name == "report":
            report = download_report(visitor)
    assert visitor.page.evaluate("window.ran") is None

    printed = visitor.context.new_page()
    printed.set_content(report)
    assert name in printed.inner_text("body")
    assert any(text in printed.inner_text("body") for text in hostile[1:4])
    assert printed.locator('img[src*="bait"], a[*|href*="bait"]').count() == 0
    assert printed.evaluate("window.ran") is None
    assert hostile[3] not in report
    assert any(url.startswith("ws://127.0.0.1") for url in visitor.requests)
    assert [url for url in visitor.requests if "/bait" in unquote(url)] == []
    assert visitor.outside_requests() == []


def test_streamlit_run_serves_a_deep_link_with_the_same_guards(visit, tmp_path):
    with serve(DASHBOARD_DIR / "app.py", command=STREAMLIT_RUN, cwd=tmp_path) as server:
        visitor = visit(server, "data")
        assert visitor.page.locator("h1").inner_text() == "Data"
        assert "Open a path" in visitor.text()
        assert visitor.outside_requests() == []
        # The same server under another name is another origin, which the policy must stop.
        elsewhere = server.url.replace("127.0.0.1", "localhost") + "/_stcore/health"
        fetch = "url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'blocked')"
        assert visitor.page.evaluate(fetch, elsewhere) == "blocked"


def test_cancel_stops_the_work_and_keeps_the_data(browser):
    with serve(
        Path(__file__).with_name("slow_page.py"), command=STREAMLIT_RUN, cwd=DASHBOARD_DIR
    ) as server:
        visitor = Visitor(browser, server.url)
        visitor.open()
        for start in "Work on the page", "Work in a fragment":
            visitor.page.get_by_text(start).click()
            visitor.page.get_by_role("button", name="Cancel").click()
            visitor.page.get_by_role("button", name="Start again").wait_for()
            visitor.wait_until_idle()
            assert "Cancelled. Your data is still loaded." in visitor.text()
            assert SAMPLE_TITLE in visitor.text()
            steps = server.log.read_text().count("step")
            visitor.page.get_by_text(start).click()
            visitor.page.get_by_role("button", name="Start again").wait_for(state="detached")
            visitor.wait_until_idle()
            assert 0 < steps == server.log.read_text().count("step")
            assert visitor.errors() == []
        visitor.context.close()


def test_the_demo_refuses_uploads():
    with serve("--demo", "--host=127.0.0.1") as server:
        answer = server.request("/_stcore/upload_file/a/b", "PUT")
        assert answer == (403, b"This demonstration takes no uploads.")


def test_other_origins_are_refused_and_no_address_is_looked_up(server, browser):
    page = browser.new_page()
    # The dashboard's own pages take any new connection for a reconnection, and reload.
    page.goto(f"{server.url}/_stcore/health")
    connect = """url => new Promise(answer => {
        const socket = new WebSocket(url, ["streamlit"]);
        socket.onopen = () => { answer("connected"); socket.close(); };
        socket.onerror = () => answer("refused");
    })"""
    stream = server.url.replace("http", "ws") + "/_stcore/stream"
    assert page.evaluate(connect, stream) == "connected"
    with blank_site() as another_port:
        page.goto(another_port)
        assert page.evaluate(connect, stream) == "refused"
    page.close()

    handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    handshake["Sec-WebSocket-Key"] = "A" * 22 + "=="
    for origin in "http://elsewhere.invalid", "null":
        assert server.request("/_stcore/stream", Origin=origin, **handshake)[0] == 403
        assert server.request("/_stcore/health", Origin=origin)[0] == 403
    assert server.request("/_stcore/health", Host="elsewhere.invalid")[0] == 403
    assert server.request("/_stcore/health", Origin=server.url)[0] == 200
    assert server.watch("look-ups") == []


@contextmanager
def blank_site():
    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as site:
        Thread(target=site.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()
