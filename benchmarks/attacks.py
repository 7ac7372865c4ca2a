"""Correct links and time of the paper's four attacks on real pairs of files.

python -m benchmarks.attacks DATA_FOLDER

The folder holds fs_tw, fb_tw and fs_fb, each with a.parquet, b.parquet and truth.csv.
"""

import sys
import time
from pathlib import Path

import pandas as pd

import linkcore

PAIRS = ("fs_tw", "fb_tw", "fs_fb")
ATTACKS = ("poisson", "hist", "wyci", "nflx")


def measure(folder: Path) -> list[dict[str, object]]:
    a, b = linkcore.read(folder / "a.parquet"), linkcore.read(folder / "b.parquet")
    truth = linkcore.read_truth(folder / "truth.csv", a, b, complete=True)
    rows: list[dict[str, object]] = []
    for attack in ATTACKS:
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            linkage = linkcore.link(a, b, attack, cell_m=1000, time_bins=4096)
            seconds.append(time.perf_counter() - start)
        evaluation = linkcore.evaluate(linkage, truth)
        rows.append(
            {
                "attack": attack,
                "pair": folder.name,
                "correct": evaluation.correct,
                "at 90% precision": evaluation.correct_at_precision(0.9),
                "median seconds": round(sorted(seconds)[1], 2),
            }
        )
    return rows


def main(folders: list[Path]) -> None:
    table = pd.DataFrame([row for folder in folders for row in measure(folder)])
    print("1 km cells, 4,096 time bins")
    print(table.to_string(index=False), end="\n\n")
    print(table.groupby("attack", sort=False)[["correct", "at 90% precision"]].sum().to_string())


if __name__ == "__main__":
    main([Path(sys.argv[1], pair) for pair in PAIRS])
