"""Runs the dashboard on a free loopback port and drives it in Chromium.

with serve() as server, chromium() as browser:
    visitor = Visitor(browser, server.url)
    visitor.open("linkage")
    visitor.page.screenshot(path="linkage.png")
"""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

LINKCORE = (sys.executable, "-m", "linkcore", "--no-browser", "--port={port}")
WATCHED = (sys.executable, Path(__file__).with_name("watched_server.py"), *LINKCORE[3:])
TIMEOUT_S = 180
_QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
# Drawing spinners without a graphics card takes the processor from the server.
_NO_ANIMATION = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { animation-duration: 0s !important; transition: none !important }");
    document.adoptedStyleSheets.push(sheet);
}"""
_IDLE_FOR = """quietMs => {
    const app = document.querySelector('[data-testid="stApp"]');
    const busy = app?.dataset.testScriptState !== "notRunning"
        || "awaiting" in document.body.dataset
        || !document.querySelector("h1, .lc-error")
        || document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]');
    if (busy || !window.idleSince) window.idleSince = performance.now();
    return performance.now() - window.idleSince > quietMs;
}"""
_CUT_OFF = """main => [...main.querySelectorAll("p, td, img, button:not([role=tab]), .lc-key li")]
    .filter(part => part.getBoundingClientRect().right > main.getBoundingClientRect().right + 1)
    .filter(part => !part.closest("[role=tablist], [data-testid=stDataFrame]"))
    .concat([...main.querySelectorAll(".lc-scrolls")].filter(t => t.scrollWidth > t.clientWidth))
    .map(part => part.textContent)"""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    log: Path

    def request(self, path, method="GET", **headers):
        """The status and the body of an answer."""
        connection = HTTPConnection(urlsplit(self.url).netloc)
        connection.request(method, path, headers=headers)
        with connection.getresponse() as answer:
            return answer.status, answer.read()

    def watch(self, path):
        """Ask a `WATCHED` server about itself."""
        return json.loads(self.request(f"/watch/{path}")[1])

    def wait_until_freed(self, word):
        deadline = time.monotonic() + TIMEOUT_S / 6
        while (held := self.watch(f"held/{word}")) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert held == [], held


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def serve(*arguments, command=LINKCORE, **options):
    """A running dashboard. `options` go to `subprocess.Popen`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "server.log")
        with log.open("wb") as output:
            words = [str(word).replace("{port}", str(port)) for word in (*command, *arguments)]
            process = subprocess.Popen(words, stdout=output, stderr=output, **options)
        try:
            _wait_for_port(port, process, log)
            yield Server(f"http://127.0.0.1:{port}", process.pid, log)
        finally:
            process.kill()
            process.wait()


def _wait_for_port(port, process, log):
    deadline = time.monotonic() + TIMEOUT_S
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"The dashboard did not start:\n{log.read_text()}")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """One person's browser, with every address that it asked for or was stopped from asking for."""

    def __init__(self, browser, url, *, theme="light", width=1366, height=768):
        self.url = url
        self.requests = []
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme=theme, reduced_motion="reduce"
        )
        self.context.set_default_timeout(TIMEOUT_S * 1000)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.expose_function("noteBlocked", lambda url: self.requests.append(url))
        self.context.add_init_script(
            "addEventListener('securitypolicyviolation', event => noteBlocked(event.blockedURI))"
        )
        self.context.add_init_script(_NO_ANIMATION)
        self.page = self.context.new_page()
        self.page.on("websocket", lambda connection: self.requests.append(connection.url))

    def open(self, name=""):
        """Start a new visit at a page's address, such as "linkage"."""
        self.page.goto(f"{self.url}/{name}")
        self.wait_until_idle()

    def go_to(self, title):
        """Follow the sidebar's link to a page, keeping the loaded data."""
        self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        self.page.locator("h1", has_text=title).wait_for()
        self.wait_until_idle()

    def reload(self):
        self.page.reload()
        self.wait_until_idle()

    def open_tab(self, title):
        self.page.get_by_role("tab", name=title).click()
        self.wait_until_idle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).click()
        return started.value

    def cut_off(self):
        """The text of anything that runs past the side of the page, or that scrolls sideways."""
        return self.page.get_by_test_id("stMain").evaluate(_CUT_OFF)

    def wait_until_idle(self, quiet_ms=300):
        """Until the server has answered. The quiet time covers only the browser's own delays."""
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(_IDLE_FOR, arg=quiet_ms, polling=50)

    def text(self):
        return self.page.get_by_test_id("stApp").inner_text()

    def headline(self):
        return self.page.locator(".lc-headline").first.inner_text()

    def errors(self):
        return self.page.locator(
            '.lc-error[role=alert], [data-testid="stException"]'
        ).all_inner_texts()

    def live_slider(self, key):
        return self.page.locator(f".st-key-live-{key} input[type=range]")

    def outside_requests(self):
        """Requests for anything but this server."""
        own = urlsplit(self.url).netloc
        return [
            url
            for url in self.requests
            if urlsplit(url).scheme not in ("data", "blob") and urlsplit(url).netloc != own
        ]


def upload(visitor, slot, name, frame):
    if not visitor.page.locator("input[type=file]").count():
        visitor.page.get_by_text("Upload files").click()
        visitor.wait_until_idle()
    field = visitor.page.locator(f'[class*="st-key-upload-{slot}-"] input[type=file]')
    if not field.count():
        visitor.page.get_by_text("Add a truth file or a table of cell towers").click()
    data = frame.to_csv(index=False).encode()
    with visitor.page.expect_response(lambda response: response.request.method == "PUT"):
        field.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})
    visitor.wait_until_idle(600)
