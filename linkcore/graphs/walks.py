"""Visits with map and clock removed: each person's places are numbered by how often they come."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints
from linkcore.core.runs import opens_run, positions_within, starts_of


@dataclass(frozen=True, eq=False)
class Walks:
    """Each person's sequence of places, where 0 is the place that they visit most."""

    person: Ints
    rank: Ints
    sizes: Ints
    """The number of places of each person."""
    visits: Ints
    """The visits to each place, by person and then rank, counted before any pruning."""

    @property
    def people(self) -> int:
        return len(self.sizes)

    @property
    def nodes(self) -> Ints:
        """The place of each step, as a position in `visits`."""
        return starts_of(self.sizes)[self.person] + self.rank

    def top(self, count: int) -> "Walks":
        """Keep each person's `count` most visited places, and join what is left."""
        if count >= self.sizes.max(initial=0):
            return self
        kept = self.rank < count
        person, rank = self.person[kept], self.rank[kept]
        moved = opens_run(person, rank)
        visits = self.visits[positions_within(self.sizes) < count]
        return Walks(person[moved], rank[moved], np.minimum(self.sizes, count), visits)


def rank_places(people: int, person: Ints, place: Ints) -> Walks:
    """The walks of visits that are in order of person and time. Ties go to the earlier place."""
    width = int(place.max(initial=0)) + 1
    node, keys = pd.factorize(person.astype(np.int64) * width + place)
    owner, visits = keys // width, np.bincount(node)
    order = np.argsort(owner * (visits.max(initial=0) + 1) - visits, kind="stable")
    sizes = np.bincount(owner, minlength=people)
    rank = np.empty(len(order), np.int32)
    rank[order] = positions_within(sizes)
    return Walks(person, rank[node], sizes, visits[order])
