"""Worst-case risk: agreement with fastmob, and the processor time of both.

python -m benchmarks.unicity [PEOPLE ...]

It needs fastmob 0.3.2. Both get the middles of the cells of a simulated town. Above 400 people,
fastmob is run on a sample of targets, and its time beyond loading is scaled up to everyone.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd
from fastmob.privacy import location_risk, location_time_risk

import linkcore
from linkcore.core.geometry import cell_centres, cell_keys
from linkcore.records.table import Records
from linkcore.risk.uniqueness.unicity import measure_unicity

CASES = ((250.0, None), (10_000.0, None), (250.0, "Hour"), (10_000.0, "Day"))
WINDOWS_MIN = {None: None, "Hour": 60, "Day": 1440}
TARGETS_TIMES_PEOPLE = 160_000
_Result = TypeVar("_Result")


def timed(work: Callable[[], _Result]) -> tuple[_Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def compare(records: Records, cell_m: float, precision: str | None) -> dict[str, object]:
    print(f"{records.people:,} people, {cell_m:g} m, {precision or 'no time'}", file=sys.stderr)
    lat, lon = cell_centres(cell_keys(records.lat, records.lon, cell_m), cell_m)
    records = replace(records, lat=lat, lon=lon)
    ours = partial(
        measure_unicity, records, cell_m=cell_m, window_min=WINDOWS_MIN[precision], worst_case=True
    )
    ours(2)
    result, seconds = timed(lambda: ours(2))

    times = records.time_us.view("datetime64[us]")
    frame = pd.DataFrame({"uid": records.person, "datetime": times, "lat": lat, "lng": lon})
    attack = partial(location_time_risk, time_precision=precision) if precision else location_risk
    count = min(records.people, max(TARGETS_TIMES_PEOPLE // records.people, 10))
    targets = np.random.default_rng(0).permutation(records.people)[:count].tolist()
    attack(frame, 1, targets=targets[:1])
    loading = timed(lambda: attack(frame, 1, targets=targets[:1]))[1]
    theirs, their_seconds = timed(lambda: attack(frame, 2, targets=targets))
    their_seconds = loading + (their_seconds - loading) * records.people / count
    return {
        "people": records.people,
        "targets": count,
        "cell m": int(cell_m),
        "time": precision or "-",
        "unique": f"{result.unicity:.1%}",
        "equal": np.allclose(result.risk[theirs["uid"]], theirs["risk"], rtol=1e-9, atol=0),
        "Linkcore s": round(seconds, 3),
        "fastmob s": round(their_seconds, 1),
        "ratio": round(their_seconds / seconds),
        "5 points s": round(timed(lambda: ours(5))[1], 2),
    }


def main(*sizes: int) -> None:
    towns = [linkcore.simulate_town(people, days=7).a for people in sizes or (1000, 10_000)]
    print("Worst case with 2 points")
    rows = [compare(town, *case) for town in towns for case in CASES]
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
