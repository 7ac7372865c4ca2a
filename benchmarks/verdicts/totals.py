"""What totals keep of the people in each 1 km cell, with a minimum and with noise.

python -m benchmarks.verdicts.totals [FILE]...

The error is the share of the map that would have to move, within the 64 km square round the file's
median position. With noise it is the mean of twenty exports. Without FILE, the sample is used.
"""

import sys
import time

import numpy as np
import pandas as pd

import linkcore
from linkcore.core.geometry import DEGREE_M
from linkcore.records.space.zoning import Squares
from linkcore.records.table import Records

CELLS, REACH_M = Squares(1000), 32_000


def people_by_cell(table: pd.DataFrame) -> pd.Series:
    """A merged square's count is spread evenly over its cells."""
    keys, parts = CELLS.keys(table.lat.to_numpy(), table.lon.to_numpy()), []
    for size_m, rows in table.groupby("size_m").indices.items():
        times = round(np.log2(size_m / 1000))
        counts = np.repeat(table["count"].to_numpy()[rows], 4**times) / 4**times
        parts.append(pd.Series(counts, CELLS.split(CELLS.merged(keys[rows], times), times)))
    return pd.concat(parts)


def error(records: Records, published: pd.Series, true: pd.Series) -> float:
    both = pd.concat([published, true], axis=1).fillna(0)
    lat, lon = CELLS.centres(both.index.to_numpy())
    north, east = lat - np.median(records.lat), lon - np.median(records.lon)
    both = both[np.maximum(abs(north), abs(east) * np.cos(np.radians(lat))) * DEGREE_M < REACH_M]
    return float((both / both.sum()).diff(axis=1).abs().sum().sum() / 2)


def exported(records: Records, **plan) -> pd.Series:
    review = linkcore.assess(records, release="totals", cell_m=1000, **plan)
    return people_by_cell(review.publication.to_frame())


def main(records: Records, exports: int = 20) -> None:
    true, start = exported(records), time.perf_counter()
    review = linkcore.assess(records, release="totals", cell_m=1000, find_mildest=True)
    print(f"{records.name}: the search takes {time.perf_counter() - start:.1f} s")
    found = {
        "Dropping cells under 10": [true[true >= 10]],
        "A minimum of 10": [exported(records, min_people=10)],
        f"The search ({review.plan.method.describe('people')})": [
            people_by_cell(review.publication.to_frame())
        ],
        **{f"ε = {e}": [exported(records, epsilon=e) for _ in range(exports)] for e in (1, 3)},
    }
    for name, tables in found.items():
        print(f"  {name}: {np.mean([error(records, table, true) for table in tables]):.3f}")


if __name__ == "__main__":
    for file in map(linkcore.read, sys.argv[1:]) if sys.argv[1:] else [linkcore.load_sample().a]:
        main(file)
