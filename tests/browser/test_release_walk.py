"""An officer's whole job in Chromium: one upload, a verdict, a release, its export and report."""

import hashlib
import io
import re

import pandas as pd
from harness import Visitor, upload

import linkcore
from linkcore.release.plan import parse_plan
from linkcore.release.protections import Protections


def slide(visitor, name, stops):
    visitor.page.locator(f".st-key-protect-{name}").get_by_role("slider").focus()
    for _ in range(stops):
        visitor.page.keyboard.press("ArrowRight")


def download(visitor, label):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=label).click()
    return started.value.path().read_bytes()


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

    visitor.go_to("What if")
    page.get_by_label("Threshold (% of people)", exact=True).fill("50")
    page.keyboard.press("Enter")
    visitor.wait_until_idle()
    assert verdict(visitor) == "Above your threshold"
    slide(visitor, "cell_m", 9)
    visitor.wait_until_idle()
    slide(visitor, "window_min", 11)
    visitor.wait_until_idle(1000)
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
