"""An officer's whole job in Chromium: one upload, a verdict, a release, its export and report."""

import hashlib
import io
import re

import pandas as pd
from harness import Visitor, upload

import linkcore
from linkcore.release.plan import parse_plan
from linkcore.release.protections import Protections

HOLD_MESSAGES = """() => {
    let native = WebSocket.prototype;
    while (Object.getPrototypeOf(native) !== EventTarget.prototype) {
        native = Object.getPrototypeOf(native);
    }
    const send = native.send;
    window.held = [];
    native.send = function (data) { held.push([this, data.slice()]); };
    window.release = () => {
        native.send = send;
        for (const [socket, data] of held) send.call(socket, data);
    };
}"""


def slide(visitor, name, stop):
    """If a run starts between two presses, its answer can undo the later ones."""
    slider = visitor.page.locator(f".st-key-protect-{name}").get_by_role("slider")
    for _ in range(stop + 1):
        if not (missing := stop - int(slider.input_value())):
            return
        for _ in range(missing):
            slider.press("ArrowRight")
        visitor.wait_until_idle()
    raise AssertionError(f"The slider did not reach stop {stop}.")


def download(visitor, label):
    return visitor.download(label).path().read_bytes()


def verdict(visitor):
    return visitor.page.locator(".lc-verdict strong").inner_text()


def test_from_one_upload_to_a_passing_release_its_export_and_its_report(browser, server):
    frame = linkcore.simulate_town(120, seed=3).a.to_frame()
    frame = frame.assign(user="customer-" + frame.user.astype(str), phone_model="X1")
    visitor = Visitor(browser, server.url)
    page = visitor.page
    visitor.open("data")
    upload(visitor, "A", "customers.csv", frame)
    visitor.go_to("Verdict")
    assert verdict(visitor) == "Above your threshold"

    assert "Do not share this" in visitor.text() and "Go on to" not in visitor.text()

    visitor.go_to("What if")
    page.get_by_text("Traces", exact=True).click()
    visitor.wait_until_idle()
    page.get_by_label("Threshold (% of people)", exact=True).fill("50")
    page.keyboard.press("Enter")
    visitor.wait_until_idle()
    assert verdict(visitor) == "Above your threshold"
    slide(visitor, "cell_m", 9)
    slide(visitor, "window_min", 11)
    assert verdict(visitor).startswith("Below your threshold")

    visitor.go_to("Report")
    export = download(visitor, "Download the release")
    report = download(visitor, "Download the report").decode()
    plan = parse_plan(download(visitor, "Save the plan"))
    release = pd.read_csv(io.BytesIO(export))
    assert list(release) == ["user", "time", "lat", "lon"]
    assert plan.protections == Protections(cell_m=20_000, window_min=10_080)
    assert "Below your threshold" in report and hashlib.sha256(export).hexdigest() in report
    assert not re.search(r"customer-\w", report + export.decode())

    assert visitor.errors() == [] and visitor.outside_requests() == []
    visitor.context.close()


def test_a_newcomer_reaches_a_passing_download_without_moving_a_slider(server, visit):
    visitor = visit(server, "")
    page = visitor.page
    page.get_by_role("link", name="Find what you can release").click()
    page.get_by_role("button", name="Find the best release").click()
    page.get_by_text("most useful release").wait_for()
    page.get_by_role("link", name="Go on to the download").click()
    page.locator("h1", has_text="Report").wait_for()
    visitor.wait_until_idle()
    export = download(visitor, "Download the release")
    assert list(pd.read_csv(io.BytesIO(export))) == ["lat", "lon", "size_m", "count"]
    for label in "Download its note", "Download the report":
        assert hashlib.sha256(export).hexdigest().encode() in download(visitor, label)
    assert verdict(visitor).startswith("Below your threshold") and visitor.errors() == []

    # A stricter threshold that has been typed, but not entered, must stop the next download.
    downloads = []
    page.on("download", downloads.append)
    button = page.get_by_role("button", name="Download the release")
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    page.get_by_label("Threshold (% of people)", exact=True).fill("0.1")
    page.mouse.click(box["x"] + 20, box["y"] + 10)
    visitor.wait_until_idle(1000)
    assert not verdict(visitor).startswith("Below")
    assert [file for file in downloads if file.failure() is None] == []
    page.get_by_label("Recipient", exact=True).fill("The city")
    saved = parse_plan(download(visitor, "Save the plan"))
    assert (saved.risk.threshold, saved.context.recipient) == (0.001, "The city")


def test_downloads_wait_for_a_server_that_is_slow_to_take_a_new_setting(server, visit):
    visitor = visit(server, "report")
    page, button = visitor.page, visitor.page.get_by_role("button", name="Save the plan")
    page.evaluate(HOLD_MESSAGES)
    page.get_by_label("Recipient", exact=True).fill("The city")
    page.keyboard.press("Enter")
    page.locator("h1").click()
    page.wait_for_function("() => held.length && !('settling' in document.body.dataset)")
    assert button.evaluate("button => getComputedStyle(button).pointerEvents") == "none"
    page.evaluate("release()")
    assert parse_plan(download(visitor, "Save the plan")).context.recipient == "The city"
