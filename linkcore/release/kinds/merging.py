"""Applies a minimum of people to figures, merging squares where that keeps more of the map."""

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints
from linkcore.records.space.zoning import Squares
from linkcore.release.kinds.tally import Tally, regrouped

_LEAST_IN_PLACE = 0.1
"""A merged figure must put at least this share of what it counts in the right square."""


def merge_levels(tally: Tally, by_person: csr_array, as_people: bool, least: int) -> Ints:
    """How often to merge each figure; -1 to leave it out.

    Published squares never overlap, so none can be subtracted from another. Going up from the
    smallest, four are merged if spreading their joint count evenly puts more in the right place
    than the best that could be done with them apart.
    """
    figures, events = tally.figures, tally.events.sign() if as_people else tally.events
    exact, is_large = events.sum(axis=0), by_person.sign().sum(axis=0) >= least
    level = np.where(is_large, 0, -1)
    in_place: Floats = np.where(is_large, exact, 0.0)
    if not isinstance(tally.zoning, Squares) or is_large.all():
        return level
    square: Ints = np.arange(len(figures))
    for times in range(1, tally.zoning.levels + 1):
        figures, parent = figures.merged(tally.zoning, 1).distinct()
        square = parent[square]
        events = regrouped(events, parent, len(figures), as_people)
        by_person = regrouped(by_person, parent, len(figures), as_people=True)
        count = events.sum(axis=0)
        if_merged = np.minimum(exact, (count / 4 ** (times * len(figures.zones)))[square])
        together, apart = (np.bincount(square, part) for part in (if_merged, in_place))
        is_better = (together > apart) & (together >= _LEAST_IN_PLACE * count)
        merges = (is_better & (by_person.sum(axis=0) >= least))[square]
        level[merges], in_place[merges] = times, if_merged[merges]
    return level
