"""The real files that are fitted on, with every person in one of two folds wherever they appear."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np

import linkcore
from linkcore.core.arrays import Ints
from linkcore.records.binning import coordinates
from linkcore.records.study import Study
from linkcore.records.table import Records

CLOSED_PAIRS = ("fs_tw", "fb_tw", "fs_fb")
OPEN_PAIR = "fs_tw_open"
NEW_YORK = "foursquare_nyc"
FOLDS, NO_FOLD = (0, 1), -1


@dataclass(frozen=True)
class Pair:
    a: Records
    b: Records
    true_a: Ints
    true_b: Ints

    @classmethod
    def of(cls, study: Study) -> "Pair":
        assert study.b is not None and study.truth is not None
        return cls(study.a, study.b, study.truth.a, study.truth.b)


@dataclass(frozen=True)
class RealData:
    pairs: dict[str, Pair]
    new_york: Records
    fold_of: dict[str, int]

    def folds(self, records: Records) -> Ints:
        """The fold of each person, or `NO_FOLD` for those who are in none of these files."""
        return np.array([self.fold_of.get(mark, NO_FOLD) for mark in _marks(records)])


def weights_to_fit(attack: str) -> list[tuple[str, tuple[int, ...]]]:
    """Each file's name and its folds: one a fold for measuring, and then the one that ships."""
    return [*((f"{attack}_{fold}.npz", (fold,)) for fold in FOLDS), (f"{attack}.npz", FOLDS)]


def read_pair(folder: Path) -> Pair:
    a, b = (linkcore.read(folder / f"{side}.parquet") for side in "ab")
    return Pair.of(Study(a, b, linkcore.read_truth(folder / "truth.csv", a, b, complete=True)))


def load(folder: Path) -> RealData:
    """Only these files are read, so whatever else the folder holds can serve as a test."""
    pairs = {name: read_pair(folder / name) for name in (*CLOSED_PAIRS, OPEN_PAIR)}
    new_york = linkcore.read(folder / f"{NEW_YORK}.parquet")
    same: nx.Graph[str] = nx.Graph()
    same.add_nodes_from(_marks(new_york))
    for pair in pairs.values():
        marks_a, marks_b = np.array(_marks(pair.a)), np.array(_marks(pair.b))
        same.add_nodes_from([*marks_a, *marks_b])
        same.add_edges_from(zip(marks_a[pair.true_a], marks_b[pair.true_b], strict=True))
    fold_of = {
        mark: zlib.crc32(min(person).encode()) % len(FOLDS)
        for person in nx.connected_components(same)
        for mark in person
    }
    return RealData(pairs, new_york, fold_of)


def _marks(records: Records) -> list[str]:
    """Ids are fresh in each pair, so an account is known by its positions."""
    sums = [np.add.reduceat(np.round(v * 1e4), records.starts[:-1]) for v in coordinates(records)]
    return [f"{lat:.0f} {lon:.0f}" for lat, lon in zip(*sums, strict=True)]
