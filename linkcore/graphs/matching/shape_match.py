"""Matches the people of two files by their graphs alone."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.graphs.matching.ranking import best_candidates
from linkcore.graphs.networks import GraphSettings, build_graphs
from linkcore.graphs.profile.attack import compare_profiles
from linkcore.graphs.visits import find_walks
from linkcore.records.binning import DEFAULT_CELL_M
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class ShapeRanking:
    """The graph-only attacker's guess for each known person. Guesses need not be one-to-one."""

    best: Ints
    """The released person who is most alike, or -1 if nobody was released."""
    margin: Floats
    """The log-odds of that candidate against the next best. 0 means a tie, settled at random."""


def rank_by_shape(
    known: Records, released: Records, cell_m: float = DEFAULT_CELL_M, seed: int = 0
) -> ShapeRanking:
    """Match people by their weighted graphs alone, with the profile attack.

    The two files need share no place, period or kind of location.
    """
    if not (known.people and released.people):
        return ShapeRanking(np.full(known.people, -1), np.zeros(known.people))
    a, b = (build_graphs(find_walks(file, cell_m), GraphSettings()) for file in (known, released))
    return ShapeRanking(*best_candidates(compare_profiles(a, b, seed), known.people, seed))
