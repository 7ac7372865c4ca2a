"""The real files, with every person in one of two folds wherever they appear."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np

import linkcore
from linkcore.records.build import take_rows
from linkcore.records.study import Study, Truth
from linkcore.records.table import Records

CLOSED_PAIRS = ("fs_tw", "fb_tw", "fs_fb")
PAIRS = (*CLOSED_PAIRS, "fs_tw_open", "fs_tw_clock")
SINGLES = ("foursquare_nyc", "geolife")


@dataclass(frozen=True)
class RealData:
    pairs: dict[str, Study]
    singles: dict[str, Records]
    fold_of: dict[str, int]

    def folds(self, records: Records) -> np.ndarray:
        return np.array([self.fold_of[mark] for mark in _marks(records)])


def _marks(records: Records) -> list[str]:
    """Ids are fresh in each pair, so an account is known by its positions."""
    sums = [
        np.add.reduceat(np.round(v * 1e4), records.starts[:-1]) for v in (records.lat, records.lon)
    ]
    return [f"{lat:.0f} {lon:.0f}" for lat, lon in zip(*sums, strict=True)]


def load(folder: Path) -> RealData:
    pairs, same = {}, nx.Graph()
    for name in PAIRS:
        a, b = (linkcore.read(folder / name / f"{side}.parquet") for side in "ab")
        truth = linkcore.read_truth(folder / name / "truth.csv", a, b)
        pairs[name] = Study(a, b, truth)
        marks_a, marks_b = np.array(_marks(a)), np.array(_marks(b))
        same.add_nodes_from([*marks_a, *marks_b])
        same.add_edges_from(zip(marks_a[truth.a], marks_b[truth.b], strict=True))
    singles = {name: linkcore.read(folder / f"{name}.parquet") for name in SINGLES}
    for records in singles.values():
        same.add_nodes_from(_marks(records))
    fold_of = {
        mark: zlib.crc32(min(person).encode()) % 2
        for person in nx.connected_components(same)
        for mark in person
    }
    return RealData(pairs, singles, fold_of)


def only(records: Records, people: np.ndarray) -> Records:
    return take_rows(records, np.isin(records.person, people))


def split(records: Records, to_first: np.ndarray) -> Study:
    """One file's rows dealt into two."""
    a, b = take_rows(records, to_first), take_rows(records, ~to_first)
    _, in_a, in_b = np.intersect1d(a.user_ids, b.user_ids, return_indices=True)
    return Study(a, b, Truth(in_a, in_b))


def earlier_half(records: Records) -> np.ndarray:
    """Whether each row is among the earlier half of its person's."""
    middle = (records.starts[:-1] + records.starts[1:]) // 2
    return np.arange(len(records)) < middle[records.person]


def with_files(study: Study, a: Records, b: Records) -> Study:
    """The study, once its files have been changed and may have lost people."""
    found = [{name: i for i, name in enumerate(file.user_ids)} for file in (a, b)]
    names = zip(study.a.user_ids[study.truth.a], study.b.user_ids[study.truth.b], strict=True)
    pairs = [(found[0][x], found[1][y]) for x, y in names if x in found[0] and y in found[1]]
    return Study(a, b, Truth(*np.array(pairs, int).reshape(-1, 2).T))
