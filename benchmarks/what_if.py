"""How long the What if page takes to show new figures in Chromium, and how long the search takes.

python benchmarks/what_if.py [FILE]...

Without a file, the sample is used.
"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
from harness import Visitor, chromium, serve

import linkcore
from linkcore.io.samples import load_sample
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.protections import PROTECTIONS
from linkcore.risk.search import describe_search, search_releases
from linkcore.risk.workbench import Workbench

WATCH = """() => {
    window.shown = new Promise(resolve => {
        const start = performance.now();
        let wasBlank = false;
        const look = () => {
            const isDrawn = document.querySelector('[class*="st-key-before-and-after"] .barlayer');
            wasBlank ||= !isDrawn;
            if (wasBlank && isDrawn) resolve(performance.now() - start);
            else setTimeout(look, 5);
        };
        look();
    });
}"""


def slider_seconds(visitor: Visitor) -> dict[str, float]:
    """From the key press to the new chart. Each slider is moved while attackers still run."""
    seconds = {}
    for name in PROTECTIONS:
        slider = visitor.page.locator(f".st-key-protect-{name}").get_by_role("slider")
        if slider.is_enabled():
            slider.focus()
            visitor.page.evaluate(WATCH)
            visitor.page.keyboard.press("ArrowRight")
            seconds[name] = visitor.page.evaluate("window.shown") / 1000
            visitor.page.wait_for_timeout(1000)
    return seconds


def time_page(path: str | None) -> None:
    with serve() as server, chromium() as browser:
        visitor = Visitor(browser, server.url)
        visitor.open("data")
        if path:
            visitor.page.get_by_text("Open a path").click()
            visitor.page.get_by_role("textbox").first.fill(str(Path(path).resolve()))
            visitor.page.keyboard.press("Enter")
            visitor.wait_until_idle(1000)
        visitor.go_to("What if")
        seconds = slider_seconds(visitor)
    for name, value in (*seconds.items(), ("median", statistics.median(seconds.values()))):
        print(f"  {name:<18}{value:6.2f} s", flush=True)


def time_search(study: Study) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    search = search_releases(Workbench(study), Plan())
    print(f"  search: {time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} s of CPU")
    print(f"  {describe_search(search)}")


if __name__ == "__main__":
    for file in sys.argv[1:] or [None]:
        print(Path(file).name if file else "sample")
        time_page(file)
        time_search(Study(linkcore.read(file)) if file else load_sample())
