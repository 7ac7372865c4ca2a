"""A simulated study as the files that a user would bring."""

from pathlib import Path
from typing import Literal

import pandas as pd

from linkcore.io.outputs import write_files
from linkcore.io.write import table_bytes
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
    paths = {stem: folder / f"{stem}.{suffix if stem in ('a', 'b') else 'csv'}" for stem in tables}
    write_files({path: table_bytes(tables[stem], path) for stem, path in paths.items()})
    return paths
