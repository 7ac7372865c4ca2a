"""How many people have a top-N graph whose shape nobody else's has.

Uniqueness is within this one file. It does not say that the shape would recur in another period:
privacy loss measures that.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints
from linkcore.core.errors import SettingsError
from linkcore.core.parallel import report_progress
from linkcore.graphs.identity.isomorphism import isomorphism_classes
from linkcore.graphs.networks import Graphs, GraphSettings, build_graphs
from linkcore.graphs.walks import Walks

DEFAULT_MAX_N = 25
LARGEST_MAX_N = 1000
DIRECTED_SHAPES = (1, 3, 16, 218, 9608, 1_540_944, 882_033_440)
UNDIRECTED_SHAPES = (1, 2, 4, 11, 34, 156, 1044, 12_346, 274_668, 12_005_168, 1_018_997_864)
"""The numbers of graphs on 1, 2, 3… unlabelled nodes."""


@dataclass(frozen=True, eq=False)
class Classes:
    """The people whose top-N graphs are isomorphic."""

    n: int
    directed: bool
    leader: Ints
    """For each person, the first person of their class."""

    @cached_property
    def size(self) -> Ints:
        """For each person, the people in their class, themselves included."""
        return np.bincount(self.leader).astype(np.int32)[self.leader]

    @property
    def unique(self) -> int:
        return int(np.count_nonzero(self.size == 1))

    @property
    def k(self) -> int:
        """Graph k-anonymity: the size of the smallest class."""
        return int(self.size.min())

    @property
    def median_class(self) -> float:
        """The size of the median person's class."""
        return float(np.median(self.size))

    def commonest(self, count: int) -> Ints:
        """The leaders of the largest classes, largest first."""
        leaders = np.unique(self.leader)
        return leaders[np.argsort(-self.size[leaders], kind="stable")[:count]]

    def members(self, person: int) -> Ints:
        """The person, and then the others of their class."""
        others = np.flatnonzero(self.leader == self.leader[person])
        return np.r_[person, others[others != person]]


@dataclass(frozen=True, eq=False)
class Identifiability:
    """The classes for each N from 1, directed and undirected."""

    directed: tuple[Classes, ...]
    undirected: tuple[Classes, ...]

    @property
    def people(self) -> int:
        return len(self.directed[0].leader)

    @property
    def max_n(self) -> int:
        return len(self.directed)

    def curve(self, directed: bool) -> tuple[Classes, ...]:
        return self.directed if directed else self.undirected

    def at(self, n: int, directed: bool = True) -> Classes:
        if not 1 <= n <= self.max_n:
            raise SettingsError(f"The curves run from 1 to {self.max_n:,} places.")
        return self.curve(directed)[n - 1]

    def all_unique_at(self, directed: bool = True) -> int | None:
        """The first N at which everyone is unique, or None if none up to `max_n` is."""
        return next((c.n for c in self.curve(directed) if c.unique == self.people), None)

    def bound(self, directed: bool = True) -> int:
        return fewest_places(self.people, directed)

    def to_frame(self) -> pd.DataFrame:
        columns = ["n", "directed", "unique", "k", "median_class"]
        rows = [[getattr(c, name) for name in columns] for c in self.directed + self.undirected]
        return pd.DataFrame(rows, columns=columns)


def fewest_places(people: int, directed: bool) -> int:
    """The theoretical bound: the first N with as many possible graphs as there are people."""
    return 1 + sum(count < people for count in (DIRECTED_SHAPES if directed else UNDIRECTED_SHAPES))


def classify(graphs: Graphs, n: int) -> Classes:
    return Classes(n, graphs.directed, isomorphism_classes(graphs).astype(np.int32))


def measure_identifiability(walks: Walks, max_n: int = DEFAULT_MAX_N) -> Identifiability:
    if not 1 <= max_n <= LARGEST_MAX_N:
        raise SettingsError(f"The curves must end at from 1 to {LARGEST_MAX_N:,} places.")
    last = int(np.clip(walks.sizes.max(), 1, max_n))
    directed, undirected = [], []
    for n in range(last, 0, -1):
        walks = walks.top(n)
        graphs = build_graphs(walks, GraphSettings(n, labelled=False))
        directed.append(classify(graphs, n))
        undirected.append(classify(graphs.undirected(), n))
        report_progress("Sorting graphs by shape", 1 - (n - 1) / last)

    def to_the_end(curve: list[Classes]) -> tuple[Classes, ...]:
        """Nothing changes once N passes everybody's number of places."""
        return *curve[::-1], *(replace(curve[0], n=n) for n in range(last + 1, max_n + 1))

    return Identifiability(to_the_end(directed), to_the_end(undirected))
