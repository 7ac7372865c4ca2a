"""How long whole verdicts take, beside another checkout of Linkcore if one is given.

python -m benchmarks.verdicts.speed SCRATCH DATA [CHECKOUT]

Each is timed in a fresh process, with the file already read and the compiled code loaded.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.scale.timing import run, town

ROOT = Path(__file__).parents[2]
PLANS = (
    {},
    {"noise_m": 5000},
    {"noise_m": 10_000, "window_min": 1440, "max_records": 20},
    {"cell_m": 2000, "window_min": 1440},
    {"rotation_days": 1},
)
VERDICT = """
import json, sys, time, linkcore
records, plan = linkcore.read(sys.argv[1]), json.loads(sys.argv[2])
town = linkcore.simulate_town(60)
linkcore.assess(town.a, town.b, **plan)
start = time.perf_counter()
linkcore.assess(records, **plan)
print(time.perf_counter() - start)
"""
TOTALS = """
import sys, time, linkcore
start = time.perf_counter()
linkcore.assess(linkcore.read(sys.argv[1]), release="totals", cell_m=1000, min_people=10)
print(time.perf_counter() - start)
"""
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_parquet(sys.argv[1]).sort_values(["user", "time"])
print(time.perf_counter() - start)
"""


def seconds(program: str, *arguments: object, checkout: Path = ROOT) -> float:
    return float(run(sys.executable, "-c", program, *arguments, cwd=checkout).output)


def field(people: int, scratch: Path) -> Path:
    """Twenty records a person, anywhere in one 400 m square during three days."""
    rng, rows = np.random.default_rng(0), 20 * people
    time = pd.to_datetime(1.7e9 + rng.integers(3 * 86_400, size=rows), unit="s", utc=True)
    lat, lon = (rng.random((rows, 2)) * [0.0036, 0.0056] + [50, 8]).T
    frame = pd.DataFrame({"user": np.arange(rows) // 20, "time": time, "lat": lat, "lon": lon})
    frame.to_parquet(path := scratch / f"field-{people}.parquet")
    return path


def main(scratch: Path, files=(), other: Path | None = None, people=10_000, plans=PLANS) -> None:
    named = {file.stem: file for file in files} | {"town": town(people, scratch) / "a.parquet"}
    for name, file in named.items():
        for plan in map(json.dumps, plans):
            times = (seconds(VERDICT, file, plan, checkout=at) for at in (ROOT, other) if at)
            print(name, plan, *(f"{time:.1f} s" for time in times), flush=True)
    for crowd in people // 20, people // 2:
        print(f"{crowd:,} in a field: {seconds(VERDICT, field(crowd, scratch), '{}'):.1f} s")
    file = town(10 * people, scratch) / "a.parquet"
    print(f"Totals of {10 * people:,}, with reading: {seconds(TOTALS, file):.1f} s")
    print(f"pandas reads and sorts that file in {seconds(PANDAS, file):.1f} s")


if __name__ == "__main__":
    folder, data, *checkout = (Path(word).resolve() for word in sys.argv[1:])
    main(folder, [data / "foursquare_nyc.parquet"], *checkout)
