"""How long `--help` and the first chart take, with warm caches and on the very first launch.

python benchmarks/scale/start_up.py
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from timing import LINKCORE, run

sys.path.insert(0, str(Path(__file__).parents[2] / "tests" / "browser"))
from harness import Visitor, chromium, serve


def launch(browser, cache: str) -> str:
    visitor = Visitor(browser, "")
    start = time.perf_counter()
    caches = {"NUMBA_CACHE_DIR": cache, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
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


if __name__ == "__main__":
    print(f"linkcore --help: {sorted(run(*LINKCORE, '--help').seconds for _ in range(5))[2]:.2f} s")
    with tempfile.TemporaryDirectory() as cache, chromium() as browser:
        print("Nothing compiled, not even bytecode:", launch(browser, cache))
        print("Warm:", launch(browser, cache))
