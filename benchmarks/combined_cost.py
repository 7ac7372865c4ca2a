"""Measures what linking costs on a crowd in one field, and on tracks with a fix every second.

python -m benchmarks.combined_cost [--tiny]

Times are seconds of processor time. Memory is the peak of a fresh process that reads two Parquet
files and links them.
"""

import argparse
import resource
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import linkcore
from linkcore.simulation.fleet import simulate_fleet
from linkcore.simulation.journeys import Tracker
from linkcore.simulation.sites import simulate_crowd

ATTACKS = ("combined", "poisson", "hist")


def seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def field(people: int) -> dict[str, float]:
    """About 20 records a person in a field of 400 m."""
    study = simulate_crowd(people)
    times = {attack: seconds(linkcore.link, study.a, study.b, attack) for attack in ATTACKS}
    return times | {"verdict": seconds(linkcore.assess, study.a)}


def peak_mb(folder: Path, attack: str) -> float:
    linkcore.link(*(linkcore.read(folder / f"{side}.parquet") for side in "ab"), attack)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write_tracks(folder: Path, vehicles: int, hours: float) -> None:
    study = simulate_fleet(vehicles, hours=hours, a=Tracker(1), b=Tracker(1))
    for side, records in ("a", study.a), ("b", study.b):
        records.to_frame().to_parquet(folder / f"{side}.parquet")
    print(f"Tracks: {len(study.a):,} and {len(study.b):,} fixes")
    for attack in ATTACKS[:2]:
        linkcore.link(study.a, study.b, attack)  # so that compiling is not measured


def in_fresh_process(function: Callable[..., object], *arguments: object) -> object:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Measure the cost of linking.")
    parser.add_argument("--tiny", action="store_true", help="use very small files")
    is_tiny = parser.parse_args(arguments).tiny
    # A child's peak includes its parent's size, so memory comes first, while this one is small.
    with TemporaryDirectory() as name:
        in_fresh_process(write_tracks, Path(name), *((5, 0.2) if is_tiny else (100, 3.3)))
        for attack in ATTACKS[:2]:
            print(f"{attack}: {in_fresh_process(peak_mb, Path(name), attack):,.0f} MB")

    people = 6 if is_tiny else 500
    field(people)
    few, many = field(people), field(10 * people)
    print(f"One field, {people:,} and {10 * people:,} people")
    for name in few:
        print(f"{name}: {few[name]:.2f} s, {many[name]:.2f} s, {many[name] / few[name]:.1f} times")


if __name__ == "__main__":
    main()
