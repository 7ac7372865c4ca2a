"""A simulated study as the files that a user would bring."""

import gzip
from pathlib import Path
from typing import Literal

import pandas as pd

from linkcore.io.write import csv_bytes, write_atomically
from linkcore.records.study import Study


def study_tables(study: Study) -> dict[str, pd.DataFrame]:
    """The tables `a`, and where the study has them `towers`, `b` and `truth`."""
    tables = {"a": study.a.to_frame()}
    if towers := study.a.towers:
        tables["a"] = tables["a"][["user", "time", "place"]].rename(columns={"place": "tower"})
        tables["towers"] = pd.DataFrame({"tower": towers.ids, "lat": towers.lat, "lon": towers.lon})
    if study.b is not None:
        tables["b"] = study.b.to_frame()
        if study.truth is not None:
            tables["truth"] = pd.DataFrame(
                {
                    "user_a": study.a.user_ids[study.truth.a],
                    "user_b": study.b.user_ids[study.truth.b],
                }
            )
    return tables


def write_tables(
    tables: dict[str, pd.DataFrame], folder: Path, suffix: Literal["csv", "csv.gz", "parquet"]
) -> dict[str, Path]:
    """Write each table and return its path. Only `a` and `b` take the suffix; the rest are CSV."""
    paths = {}
    for stem, table in tables.items():
        path = paths[stem] = folder / f"{stem}.{suffix if stem in ('a', 'b') else 'csv'}"
        if path.suffix == ".parquet":
            # As a category, the whole list of ids would be stored again in every row group.
            data = table.astype({"user": "str"}).to_parquet(index=False)
        else:
            data = csv_bytes(table)
        write_atomically(path, gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)
    return paths
