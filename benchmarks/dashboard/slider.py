"""How often the Linkage page's chart is redrawn while its slider is dragged, in Chromium.

python -m benchmarks.dashboard.slider
"""

import time

from tests.browser.harness import Visitor, chromium, serve

COUNT_REDRAWS = """() => {
    window.redraws = 0;
    const dots = () => [...document.querySelectorAll(".st-key-threshold-chart .point")]
        .map(dot => dot.getAttribute("transform")).join();
    let last = dots();
    const look = () => {
        const now = dots();
        if (now && now !== last) { window.redraws++; last = now; }
        requestAnimationFrame(look);
    };
    look();
}"""


def main(visitor: Visitor, drag_s: float = 4) -> None:
    visitor.open("linkage")
    page = visitor.page
    box = visitor.live_slider("eccentricity-combined").bounding_box()
    height = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 4, height)
    page.mouse.down()
    page.evaluate(COUNT_REDRAWS)
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < drag_s:
        page.mouse.move(box["x"] + box["width"] * (0.3 + 0.6 * elapsed / drag_s), height)
        page.wait_for_timeout(20)
    redraws = page.evaluate("window.redraws")
    page.mouse.up()
    print(f"{redraws / elapsed:.1f} redraws a second over {elapsed:.1f} s of dragging")


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        main(Visitor(browser, server.url))
