"""A tab keeps its work for as long as it is open, and the server keeps nothing afterwards."""

from urllib.parse import urlsplit

from frames import sample_frames
from harness import upload

THRESHOLD = "Threshold (% of people)"
BACKGROUND = "app => getComputedStyle(app).backgroundColor"
NOTE_SOCKET = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) { window.socket = this; send.call(this, data); };
}"""


def background(visitor):
    return visitor.page.get_by_test_id("stApp").evaluate(BACKGROUND)


def test_work_survives_a_reload_downloads_never_run_out_and_forgetting_frees_all(server, visit):
    visitor = visit(server)
    page = visitor.page
    upload(visitor, "A", "ferry.csv", sample_frames(25)[0])
    light = background(visitor)
    page.get_by_test_id("stMainMenu").get_by_role("button").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    page.keyboard.press("Escape")
    visitor.go_to("What if")
    page.get_by_label(THRESHOLD, exact=True).fill("7")
    page.keyboard.press("Enter")
    visitor.wait_until_idle()
    page.locator(".st-key-protect-cell_m").get_by_role("slider").press("ArrowRight")
    visitor.wait_until_idle(600)
    page.get_by_role("button", name="Pin").click()
    visitor.wait_until_idle()
    before = visitor.text(), background(visitor)
    assert "ferry.csv" in before[0] and page.locator(".lc-scenarios").count() and light != before[1]

    visitor.reload()
    page.locator(".lc-scenarios").wait_for()
    assert (visitor.text(), background(visitor)) == before
    assert page.get_by_label(THRESHOLD, exact=True).input_value() == "7"
    assert page.url == f"{server.url}/what_if"

    visitor.go_to("Report")
    reports = [visitor.download("Download the report") for _ in range(7)]
    assert all("ferry.csv" in report.path().read_text() for report in reports)
    assert "linkcore-tab" not in reports[0].path().read_text()
    tab_name = page.evaluate("sessionStorage['linkcore-tab']")
    assert not [url for url in visitor.requests if tab_name in url or "ferry" in url]

    assert page.locator("input[type=file]").count() == 2
    try:
        server.watch("demo/1")
        visitor.reload()
        assert "Save the plan" in visitor.text()
        assert page.locator("input[type=file]").count() == 0
    finally:
        server.watch("demo/0")

    link = urlsplit(visitor.download("Download the report").url).path
    assert server.watch("held/ferry") == ["Records", "Upload", "download"]
    visitor.go_to("Data")
    page.get_by_role("button", name="Forget my data").first.click()
    page.get_by_text("Synthetic sample").wait_for()
    server.wait_until_freed("ferry")
    assert server.request(link)[0] == 404


def test_other_tabs_get_nothing_and_expired_data_is_freed_and_not_replaced(server, visit):
    visitor = visit(server)
    page = visitor.page
    upload(visitor, "A", "trams.csv", sample_frames(25)[0])
    new_tab = visitor.context.new_page()
    new_tab.goto(page.url)
    new_tab.get_by_text("Synthetic sample").wait_for()
    assert "trams" not in new_tab.content()
    # A duplicate of a tab starts with a copy of its sessionStorage.
    new_tab.evaluate(
        "name => sessionStorage['linkcore-tab'] = name",
        page.evaluate("sessionStorage['linkcore-tab']"),
    )
    new_tab.reload()
    new_tab.get_by_text("have expired").wait_for()
    assert "trams" not in new_tab.content()
    page.evaluate(NOTE_SOCKET)
    page.get_by_text("Try a sample").click()
    page.get_by_text("Your own data is loaded").wait_for()
    with page.expect_event("load"):
        page.evaluate("socket.close()")
    page.get_by_text("Your own data is loaded").wait_for()

    assert server.watch("held/trams") == ["Records", "Upload"]
    try:
        server.watch("keep-closed-tabs/0")
        new_tab.close()
        page.goto(f"{server.url}/_stcore/health")
        server.wait_until_freed("trams")
    finally:
        server.watch("keep-closed-tabs/120")

    visitor.open()
    for step in visitor.reload, lambda: visitor.go_to("Data"):
        step()
        assert "have expired" in visitor.headline()
        assert page.locator(".lc-loaded, .lc-verdict, .stPlotlyChart").count() == 0
    upload(visitor, "A", "buses.csv", sample_frames(26)[0])
    assert "26 people" in visitor.headline() and "Using buses.csv" in visitor.text()
    assert "could not be freed" not in server.log.read_text()
