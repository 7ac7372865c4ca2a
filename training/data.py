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
        return np.array([self.fold_of.get(key, NO_FOLD) for key in _account_keys(records)])


def weights_to_fit(attack: str) -> list[tuple[str, tuple[int, ...]]]:
    """The name of each weights file and its folds: one file a fold, and then the one that ships."""
    return [*((f"{attack}_{fold}.npz", (fold,)) for fold in FOLDS), (f"{attack}.npz", FOLDS)]


def read_pair(folder: Path) -> Pair:
    a, b = (linkcore.read(folder / f"{side}.parquet") for side in "ab")
    return Pair.of(Study(a, b, linkcore.read_truth(folder / "truth.csv", a, b, complete=True)))


def load(folder: Path) -> RealData:
    """Only these files are read, so whatever else the folder holds can serve as a test."""
    pairs = {name: read_pair(folder / name) for name in (*CLOSED_PAIRS, OPEN_PAIR)}
    new_york = linkcore.read(folder / f"{NEW_YORK}.parquet")
    same: nx.Graph[str] = nx.Graph()
    same.add_nodes_from(_account_keys(new_york))
    for pair in pairs.values():
        keys_a, keys_b = np.array(_account_keys(pair.a)), np.array(_account_keys(pair.b))
        same.add_nodes_from([*keys_a, *keys_b])
        same.add_edges_from(zip(keys_a[pair.true_a], keys_b[pair.true_b], strict=True))
    fold_of = {
        key: zlib.crc32(min(person).encode()) % len(FOLDS)
        for person in nx.connected_components(same)
        for key in person
    }
    return RealData(pairs, new_york, fold_of)


def _account_keys(records: Records) -> list[str]:
    """A key for each account, made from its positions, as its id differs between pairs of files."""
    sums = [np.add.reduceat(np.round(v * 1e4), records.starts[:-1]) for v in coordinates(records)]
    return [f"{lat:.0f} {lon:.0f}" for lat, lon in zip(*sums, strict=True)]
