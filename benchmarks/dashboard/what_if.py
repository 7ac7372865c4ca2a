"""How long the What if page takes to answer a slider and the search, in Chromium.

python -m benchmarks.dashboard.what_if [FILE]

Without FILE, the sample is used.
"""

import statistics
import sys
import time
from pathlib import Path

from tests.browser.harness import Visitor, chromium, serve

KINDS = "Totals", "Flows", "Trips", "Traces"
WATCH = """() => {
    const costs = () => [...document.querySelectorAll(".lc-facts")].at(-1)?.textContent;
    const before = costs(), start = performance.now();
    window.shown = new Promise(resolve => {
        const look = () => costs() && costs() !== before
            ? resolve((performance.now() - start) / 1000)
            : performance.now() - start > 5000 ? resolve(null) : setTimeout(look, 5);
        look();
    });
}"""


def slider_seconds(visitor: Visitor, most: int) -> list[float]:
    """From the key press to the new costs, which are drawn after the maps. A move that changes no
    cost is left out."""
    seconds, controls = [], visitor.page.locator('[class*="st-key-protect-"]')
    for slider in controls.get_by_role("slider").all()[:most]:
        if slider.is_enabled():
            slider.focus()
            visitor.page.evaluate(WATCH)
            visitor.page.keyboard.press("ArrowRight")
            seconds.append(visitor.page.evaluate("window.shown"))
            visitor.wait_until_idle()
    return list(filter(None, seconds))


def main(visitor: Visitor, path: str | None = None, kinds=KINDS, sliders: int = 6) -> None:
    page = visitor.page
    visitor.open("data")
    if path:
        page.get_by_text("Open a path").click()
        page.get_by_role("textbox").first.fill(str(Path(path).resolve()))
        page.keyboard.press("Enter")
        visitor.wait_until_idle(1000)
    visitor.go_to("What if")
    for kind in kinds:
        page.locator(".st-key-need-kind").get_by_text(kind).click()
        visitor.wait_until_idle()
        seconds = slider_seconds(visitor, sliders)
        page.get_by_role("button", name="Reset", exact=True).click()
        visitor.wait_until_idle()
        start = time.perf_counter()
        page.get_by_role("button", name="Find the best release").click()
        page.get_by_text("most useful release").or_(page.get_by_text("No release of")).wait_for()
        print(
            f"{kind}: a slider {statistics.median(seconds):.2f} s, at worst {max(seconds):.2f} s; "
            f"the search {time.perf_counter() - start:.1f} s",
            flush=True,
        )
        visitor.wait_until_idle()


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        main(Visitor(browser, server.url), *sys.argv[1:])
