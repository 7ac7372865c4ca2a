"""Times every feature through the API, the command line and the dashboard, with peak memory.

python -m benchmarks.scale.features SCRATCH_FOLDER [--people N ...] [--data DATA_FOLDER]

Each figure comes from a fresh process. The command line's includes starting up and reading the
files; the API's does not. A page's runs from the click until nothing on it is still working.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.scale.api_calls import FEATURES, TWO_FILES
from benchmarks.scale.timing import LINKCORE, Cost, run, town
from linkcore.linkage.attacks import ATTACKS
from tests.browser.harness import Visitor, chromium, serve

PAGES = ("Overlap", "Linkage", "Mobility graphs", "Verdict", "What if", "Report")
QUIET_MS = 500


def through_api(files, wanted, limit_s):
    for feature in FEATURES[:-1]:
        if wanted(feature) and (len(files) == 2 or feature not in TWO_FILES):
            script = Path(__file__).with_name("api_calls.py")
            cost = run(sys.executable, script, feature, *files, limit_s=limit_s)
            for name, seconds in zip(
                (feature, "report"), cost.output.split() or ["nan"], strict=False
            ):
                yield name, Cost(float(seconds), cost.peak_gb)


def through_command_line(files, wanted, limit_s):
    a = files[0]
    commands = {"reading": ["inspect", a]}
    if len(files) == 2:
        commands |= {
            name: ["link", *files, "--attack", name, "--out", "links.csv"] for name in ATTACKS
        }
    commands |= {
        "graphs": ["graphs", a],
        "unicity": ["unicity", a, "--points", 4, "--window-min", 60],
        "worst case": ["unicity", a, "--points", 2, "--worst-case"],
        "assess": ["assess", a],
    }
    with tempfile.TemporaryDirectory() as folder:
        for name in filter(wanted, commands):
            yield name, run(*LINKCORE, *commands[name], limit_s=limit_s, cwd=folder)


def through_pages(files, wanted, limit_s):
    with serve() as server, chromium() as browser:
        visitor = Visitor(browser, server.url)
        visitor.context.set_default_timeout(limit_s * 1000)
        visitor.open("data")
        visitor.page.get_by_text("Open a path").click()
        visitor.wait_until_idle()

        def load():
            for slot, path in zip("AB", files, strict=False):
                visitor.page.get_by_role("textbox", name=f"File {slot}").fill(str(path))
                visitor.page.keyboard.press("Enter")
                visitor.wait_until_idle(QUIET_MS)

        for title in ("Data", *filter(wanted, PAGES)):
            start, waits = time.perf_counter(), len(files) if title == "Data" else 1
            load() if title == "Data" else visitor.go_to(title)
            seconds = time.perf_counter() - start - waits * QUIET_MS / 1000
            if errors := visitor.errors():
                raise RuntimeError(f"{title}: {errors}")
            status = Path(f"/proc/{server.pid}/status").read_text()
            yield title, Cost(seconds, int(status.split("VmHWM:")[1].split()[0]) / 1e6)


INTERFACES = {"api": through_api, "command": through_command_line, "page": through_pages}


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("scratch", type=Path, help="keeps the simulated files between runs")
    parser.add_argument("--people", type=int, nargs="*", default=[1000, 10_000, 100_000])
    parser.add_argument("--data", type=Path, help="also time the real files in this folder")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--only", nargs="+", help="these features or pages")
    parser.add_argument("--limit-s", type=float, default=900, help="give up on one after this long")
    args = parser.parse_args(words)

    pairs = {f"{people:,}": town(people, args.scratch.resolve()) for people in args.people}
    inputs = {}
    if args.data:
        pairs["fb_tw"] = args.data.resolve() / "fb_tw"
        inputs = {
            name: [args.data.resolve() / f"{name}.parquet"]
            for name in ("foursquare_nyc", "geolife")
        }
    inputs = {name: [at / "a.parquet", at / "b.parquet"] for name, at in pairs.items()} | inputs
    table = {}
    for size, files in inputs.items():
        for interface in args.through:
            costs = INTERFACES[interface](
                files, lambda name: name in (args.only or [name]), args.limit_s
            )
            for feature, cost in costs:
                table.setdefault((interface, feature), {})[size] = str(cost)
                print(size, interface, feature, cost, file=sys.stderr, flush=True)
    print(pd.DataFrame.from_dict(table, orient="index").fillna("").to_string())


if __name__ == "__main__":
    main()
