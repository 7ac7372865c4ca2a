"""Each attacker's count over a grid of plans, beside that of version 0.1.0.

python -m benchmarks.verdicts.grid [DATA]

counts_of_0.1.0.csv has the counts of the release before the likelihood attacker, with the low end
of each 95% interval. Without DATA, only the samples are run.
"""

import json
import sys
from pathlib import Path

import pandas as pd

import linkcore
from linkcore.records.study import Study


def study_named(name: str, data: Path | None) -> Study | None:
    if name in ("dense", "calls", "sparse"):
        return linkcore.load_sample(name)
    if data is None:
        return None
    if (folder := data / name).is_dir():
        a, b = (linkcore.read(folder / f"{side}.parquet") for side in "ab")
        return Study(a, b, linkcore.read_truth(folder / "truth.csv", a, b, complete=True))
    stem, _, place = name.partition(" by ")
    return Study(linkcore.read(data / f"{stem}.parquet", place_col=place or None))


def main(data: Path | None, plans: int | None = None) -> None:
    table = pd.read_csv(Path(__file__).with_name("counts_of_0.1.0.csv"))
    for name, of_file in table.groupby("file", sort=False):
        if study := study_named(name, data):
            for plan, rows in list(of_file.groupby("plan", sort=False))[:plans]:
                review = linkcore.assess(study.a, study.b, truth=study.truth, **json.loads(plan))
                found = {f.attacker: f.count for f in review.assessment.findings}
                found |= review.assessment.counts
                table.loc[rows.index, "now"] = [found[c].exposed or 0 for c in rows["count"]]
                table.loc[rows.index, "high"] = [found[c].high or 0 for c in rows["count"]]
    table = table.dropna(subset="now")
    print(table.groupby("count")[["exposed", "now"]].sum().astype(int))
    print(f"Of {len(table)} counts, these are under the old interval:")
    print(table[table.now < table.low].to_string(index=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
