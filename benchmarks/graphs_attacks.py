"""Unique graphs, and how well each kernel recognises people, on real files.

python benchmarks/graphs_attacks.py DATA_FOLDER

The folder holds foursquare_nyc.parquet, geolife.parquet, and fb_tw with a.parquet and b.parquet.
"""

import sys
from pathlib import Path

import pandas as pd

import linkcore
from linkcore.graphs.identifiability import measure_identifiability
from linkcore.graphs.networks import GraphSettings
from linkcore.graphs.threat import measure_privacy_loss, split_threat
from linkcore.graphs.visits import find_walks

CASES = (
    ("foursquare_nyc.parquet", "place", 500),
    ("foursquare_nyc.parquet", None, 100),
    ("foursquare_nyc.parquet", None, 500),
    ("geolife.parquet", None, 500),
    ("fb_tw/a.parquet", None, 500),
    ("fb_tw/b.parquet", None, 500),
)
SPLITS = 5


def report(path: Path, place_col: str | None, cell_m: float) -> None:
    records = linkcore.read(path, place_col=place_col)
    places = place_col or f"{cell_m} m cell"
    print(f"\n{path.parent.name}/{path.name}, {records.people:,} people, by {places}")
    curves = measure_identifiability(find_walks(records, cell_m), 20).to_frame()
    unique = curves.pivot_table("unique", "directed", "n").astype(int)
    print(unique[[3, 4, 5, 6, 8, 10, 15, 20]].to_string())

    tables = []
    for seed in range(SPLITS):
        loss = measure_privacy_loss(split_threat(records, cell_m, seed), GraphSettings(), seed=seed)
        tables.append(pd.DataFrame(loss.summaries() | {"random": loss.uninformed.summary()}).T)
    table = pd.concat(tables).groupby(level=0, sort=False).mean()
    print(table.round(4).to_string())
    gain = table["top10"]["profile"] / table["top10"].drop(["profile", "random"]).max()
    print(f"profile puts {gain:.2f} times as many in the top 10 as the best kernel")


if __name__ == "__main__":
    for name, place_col, cell_m in CASES:
        report(Path(sys.argv[1], name), place_col, cell_m)
