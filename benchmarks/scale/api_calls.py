"""Times one feature of the Python API on files that are already read, in a process of its own."""

import sys
import time
from functools import partial

import linkcore
from linkcore.linkage.attacks import ATTACKS
from linkcore.linkage.engine.matching import best_matching
from linkcore.records.binning import Resolution, bin_records
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.report.html import render_report
from linkcore.risk.workbench import Workbench

TWO_FILES = ("binning", *ATTACKS, "matching")
FEATURES = ("reading", *TWO_FILES, "graphs", "unicity", "worst case", "what-if", "assess", "report")


def timed(call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def what_if(records) -> None:
    bench, plan = Workbench(Study(records)), Plan(protections=Protections(cell_m=2000, noise_m=300))
    bench.usefulness(plan)
    bench.finding("acquaintance", plan)


def seconds(feature: str, a, b) -> list[float]:
    """The feature's time. A report needs an assessment, so those two are timed together."""
    if feature == "assess":
        start = time.perf_counter()
        review = linkcore.assess(a)
        return [
            time.perf_counter() - start,
            timed(lambda: render_report(review)),
        ]
    if feature == "matching":
        return [timed(partial(best_matching, linkcore.link(a, b, "poisson").model.scores))]
    calls = {name: partial(linkcore.link, a, b, name) for name in ATTACKS} | {
        "binning": lambda: bin_records(a, b, resolution=Resolution()).counts,
        "graphs": lambda: linkcore.analyse_graphs(a),
        "unicity": lambda: linkcore.measure_unicity(a, 4, window_min=60),
        "worst case": lambda: linkcore.measure_unicity(a, 2, worst_case=True),
        "what-if": lambda: what_if(a),
    }
    return [timed(calls[feature])]


if __name__ == "__main__":
    feature, *paths = sys.argv[1:]
    read = linkcore.read
    if feature == "reading":
        print(timed(lambda: [read(path) for path in paths]))
    else:
        print(*seconds(feature, read(paths[0]), read(paths[1]) if feature in TWO_FILES else None))
