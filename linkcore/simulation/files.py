"""A simulated study as the files that a user would bring."""

import pandas as pd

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
