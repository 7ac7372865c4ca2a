"""Linking large files, beside plain ways of doing part of the job.

python -m benchmarks.scale.linking SCRATCH_FOLDER [city] [dense] [country]
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import linkcore
from benchmarks.scale.timing import LINKCORE, run, town
from linkcore.linkage.paper.visits import with_values

PANDAS = """
import sys, time, pandas
start = time.perf_counter()
for path in sys.argv[1:]:
    pandas.read_parquet(path).sort_values(["user", "time"])
print(time.perf_counter() - start)
"""


def link(folder: Path, *flags: object):
    files = folder / "a.parquet", folder / "b.parquet"
    truth, out = folder / "truth.csv", folder / "links.csv"
    against = "--truth", truth, "--complete-truth"
    cost = run(*LINKCORE, "link", *files, *against, "--out", out, "--json", *flags)
    return cost, json.loads(cost.output)["correct"]


def city(scratch: Path, people: int = 100_000) -> None:
    folder = town(people, scratch)
    plain = float(
        run(sys.executable, "-c", PANDAS, folder / "a.parquet", folder / "b.parquet").output
    )
    print(f"{people:,} a side. pandas reads and sorts both files in {plain:.2f} s")
    for flags in (["poisson"], ["poisson", "--exact"], ["combined"]):
        cost, correct = link(folder, "--attack", *flags)
        print(
            f"  {' '.join(flags)}: {cost}, {cost.seconds / plain:.2f} times, {correct:,} correct",
            flush=True,
        )


def dense(scratch: Path, people: int = 20_000) -> None:
    """The plain way is given the bins and the fitted parameters; ours has to find them."""
    a, b = (linkcore.read(town(people, scratch) / f"{side}.parquet") for side in "ab")
    linkcore.link(a, b, "poisson")
    start = time.perf_counter()
    linkage = linkcore.link(a, b, "poisson")
    ours = time.perf_counter() - start

    model = linkage.model
    first, second = model.visits.in_bins
    start = time.perf_counter()
    bonus = np.log1p(1 / (model.rate * (1 - model.p1) * (1 - model.p2)))[model.bins.place]
    shared = (with_values(first, bonus[first.indices]) @ second.T).toarray()
    best = shared[linear_sum_assignment(shared, maximize=True)].sum()
    plain = time.perf_counter() - start
    print(f"{people:,} a side. Dense assignment: {plain:.1f} s, weight {best:,.4f}")
    total = shared[linkage.a, linkage.b].sum()
    print(
        f"  poisson: {ours:.2f} s, weight {total:,.4f}, {plain / ours:.1f} times faster", flush=True
    )


def country(scratch: Path, people: int = 1_000_000) -> None:
    cost, correct = link(town(people, scratch), "--attack", "poisson")
    print(f"{people:,} a side. poisson: {cost}, {correct:,} correct")


if __name__ == "__main__":
    for part in (city, dense, country):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]))
