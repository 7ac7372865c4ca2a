"""Turns the public sources into the files that the weights are fitted on.

python -m training.prepare XSITETRAJ STAN_DATA OUT

README.md in this folder says where to get them.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

import linkcore
from linkcore.linkage.combined.clock import find_offset
from linkcore.linkage.combined.traces import trace_pair
from linkcore.records.table import Records
from training.data import CLOSED_PAIRS, NEW_YORK, OPEN_PAIR

_LEAST_RECORDS = 10
_NEW_YORK_START = pd.Timestamp("2012-04-03 18:00", tz="UTC")


def read_service(folder: Path) -> pd.DataFrame:
    """XSiteTraj has a file for each account, named after a number that is the person's."""
    columns = {"time": "time", "latitude": "lat", "longitude": "lon"}
    accounts = {
        path.stem: pd.read_csv(path, usecols=list(columns), encoding_errors="replace")
        for path in sorted(folder.glob("*.csv"))
    }
    rows = pd.concat(accounts, names=["user"]).reset_index("user").rename(columns=columns)
    rows["time"] = pd.to_datetime(rows["time"], format="mixed", utc=True, errors="coerce")
    rows = rows.dropna().round({"lat": 4, "lon": 4})
    return rows[rows.groupby("user")["user"].transform("size") >= _LEAST_RECORDS]


def on_the_clock_of(reference: Records, records: Records) -> Records:
    """The source names no time zones, so the offset between two services is inferred."""
    return find_offset(trace_pair(reference, records, 0)).correct(records)


def read_new_york(folder: Path) -> pd.DataFrame:
    """STAN has rows of user, place and minute, and rows of place, latitude and longitude."""
    user, place, minute = np.load(folder / "NYC.npy").T
    places = pd.DataFrame(np.load(folder / "NYC_POI.npy"), columns=["place", "lat", "lon"])
    time = _NEW_YORK_START + pd.to_timedelta(minute - minute.min(), unit="min")
    rows = pd.DataFrame({"user": user, "time": time, "place": place})
    return rows.merge(places.astype({"place": int}).round(4), on="place")


def write_pair(folder: Path, a: pd.DataFrame, b: pd.DataFrame, is_closed: bool) -> None:
    """A closed pair has only the people who use both services."""
    a, b = (rows.astype({"user": str}) for rows in (a, b))
    both = sorted(set(a["user"]) & set(b["user"]))
    folder.mkdir(parents=True, exist_ok=True)
    for side, rows in ("a", a), ("b", b):
        rows = rows[rows["user"].isin(both)] if is_closed else rows
        rows.assign(user=side + rows["user"]).to_parquet(folder / f"{side}.parquet", index=False)
    truth = pd.DataFrame({f"user_{side}": [side + user for user in both] for side in "ab"})
    truth.to_csv(folder / "truth.csv", index=False)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Prepare the data that weights are fitted on.")
    parser.add_argument("xsitetraj", type=Path, help="the folder with locations_fb, _fs and _tw")
    parser.add_argument("stan", type=Path, help="the folder with NYC.npy and NYC_POI.npy")
    parser.add_argument("out", type=Path)
    args = parser.parse_args(arguments)
    services = {
        name: linkcore.read(read_service(args.xsitetraj / f"locations_{name}"))
        for name in ("fs", "fb", "tw")
    }
    tables = {
        name: (records if name == "tw" else on_the_clock_of(services["tw"], records)).to_frame()
        for name, records in services.items()
    }
    for name in (*CLOSED_PAIRS, OPEN_PAIR):
        first, second = name.split("_")[:2]
        write_pair(args.out / name, tables[first], tables[second], name != OPEN_PAIR)
    read_new_york(args.stan).to_parquet(args.out / f"{NEW_YORK}.parquet", index=False)


if __name__ == "__main__":
    main()
