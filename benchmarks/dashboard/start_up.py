"""How long `--help` and the first chart take, with warm caches and on the very first launch.

python -m benchmarks.dashboard.start_up
"""

import os
import tempfile
import time

from benchmarks.scale.timing import LINKCORE, run
from tests.browser.harness import Visitor, chromium, serve


def launch(browser, caches: dict[str, str]) -> str:
    visitor = Visitor(browser, "")
    start = time.perf_counter()
    with serve(env=os.environ | caches) as server:
        visitor.page.goto(server.url, wait_until="commit")
        visitor.page.locator(".lc-bars").wait_for()
        chart = time.perf_counter() - start
        visitor.page.locator(".lc-bar").first.wait_for()
        bar = time.perf_counter() - start
        visitor.wait_until_idle()
        whole = time.perf_counter() - start - 0.3
    visitor.context.close()
    return f"first chart {chart:.1f} s, its first bar {bar:.1f} s, whole page {whole:.1f} s"


def main(browser, is_cold: bool = True) -> None:
    """The cold launch has no machine code yet. Python's bytecode comes with the installation."""
    print(f"linkcore --help: {run(*LINKCORE, '--help').seconds:.2f} s")
    with tempfile.TemporaryDirectory() as cache:
        caches = {"NUMBA_CACHE_DIR": cache} if is_cold else {}
        for name in ["The very first launch"] * is_cold + ["A later launch"]:
            print(f"{name}: {launch(browser, caches)}")


if __name__ == "__main__":
    with chromium() as running:
        main(running)
