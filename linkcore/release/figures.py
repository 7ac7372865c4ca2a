"""What a count is a count of: a zone or two, a period, and the values of any kept columns."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Ints
from linkcore.core.hashing import Words, fingerprints
from linkcore.records.space.zoning import Squares, Zoning
from linkcore.records.table import Column, Records


@dataclass(frozen=True, eq=False)
class Figures:
    zones: tuple[Ints, ...]
    """One array of keys for totals; origins and destinations for flows."""
    stamp_us: Ints
    kept: tuple[Column, ...]
    level: Ints
    """How many times each one's squares have been merged."""

    @classmethod
    def of(cls, zoning: Zoning, has_periods: bool, *ends: Records) -> "Figures":
        """The figure that each row, or each pair of rows, counts towards."""
        stamp_us = ends[0].time_us if has_periods else np.zeros_like(ends[0].time_us)
        zones = tuple(map(zoning.locate, ends))
        return cls(zones, stamp_us, ends[0].kept, np.zeros(len(stamp_us), np.int8))

    def __len__(self) -> int:
        return len(self.level)

    @property
    def are_flows(self) -> bool:
        return len(self.zones) == 2

    def take(self, rows: Ints | Flags) -> "Figures":
        zones, kept = (keys[rows] for keys in self.zones), (c.take(rows) for c in self.kept)
        return Figures(tuple(zones), self.stamp_us[rows], tuple(kept), self.level[rows])

    def followed_by(self, other: "Figures") -> "Figures":
        zones = map(np.append, self.zones, other.zones)
        kept = (
            replace(a, codes=np.append(a.codes, b.codes))
            for a, b in zip(self.kept, other.kept, strict=True)
        )
        return Figures(
            tuple(zones),
            np.append(self.stamp_us, other.stamp_us),
            tuple(kept),
            np.append(self.level, other.level),
        )

    def merged(self, squares: Squares, times: Ints | int) -> "Figures":
        zones = tuple(squares.merged(keys, times) for keys in self.zones)
        return replace(self, zones=zones, level=(self.level + times).astype(np.int8))

    def fingerprints(self) -> Words:
        return fingerprints(*self.zones, self.stamp_us, *(c.codes for c in self.kept), self.level)

    def distinct(self) -> tuple["Figures", Ints]:
        """Each figure once, and the position of each of these among them."""
        position, found = pd.factorize(self.fingerprints())
        one = np.empty(len(found), np.int64)
        one[position] = np.arange(len(self))
        return self.take(one), position

    def order(self) -> Ints:
        """By published values alone: period, then zones, then kept values."""
        keys = self.stamp_us, self.level, *self.zones, *(column.codes for column in self.kept)
        return np.lexsort(keys[::-1])

    def find(self, small: "Figures", zoning: Zoning) -> Ints:
        """The position of the figure that holds each unmerged one; -1 if there is none."""
        index, found = pd.Index(self.fingerprints()), np.full(len(small), -1)
        for level in np.unique(self.level):
            sought = small.merged(zoning, level) if level and isinstance(zoning, Squares) else small
            found = np.maximum(found, index.get_indexer(pd.Index(sought.fingerprints())))
        return found
