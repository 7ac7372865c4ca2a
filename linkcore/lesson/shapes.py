"""The residents' routines with the map taken away."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from linkcore.core.arrays import Ints
from linkcore.graphs.identity.identifiability import classify
from linkcore.graphs.matching.shape_match import rank_by_shape
from linkcore.graphs.networks import GraphSettings, build_graphs
from linkcore.graphs.visits import find_visits
from linkcore.lesson.town import DAYS, SEED, from_centre_km, town
from linkcore.records.binning import DEFAULT_CELL_M, assign_places
from linkcore.records.build import take_rows
from linkcore.records.table import DAY_US, Records
from linkcore.simulation.accounts import START_US
from linkcore.simulation.layout import Positions

PLACES_DRAWN = 6
_PLACES_COUNTED = (4, 5, 6, 8)
_PEOPLE_DRAWN = 3


@dataclass(frozen=True, eq=False)
class Routine:
    person: int
    positions_km: Positions
    """The person's top places, most visited first."""
    source: Ints
    target: Ints
    """Each move goes from a place in `source` to the place in `target`."""
    others_alike: int


@dataclass(frozen=True, eq=False)
class Shapes:
    routines: tuple[Routine, ...]
    town_km: Positions
    """Every place where anyone was seen."""
    unique: dict[int, int]
    """By the number of places kept, the residents whose shape nobody else has."""
    recognised: int
    """The residents whose second fortnight is picked out by the graph of their first."""


@cache
def shapes() -> Shapes:
    records = town()
    visits, places = find_visits(records, DEFAULT_CELL_M), assign_places(records)
    walks, town_km = visits.walks(), from_centre_km(places.lat, places.lon)
    graphs = {n: build_graphs(walks, GraphSettings(n, labelled=False)) for n in _PLACES_COUNTED}
    classes = {n: classify(graphs[n], n) for n in graphs}

    def routine(person: int) -> Routine:
        own = walks.person == person
        first_visits = np.unique(walks.rank[own], return_index=True)[1][:PLACES_DRAWN]
        source, target, _ = graphs[PLACES_DRAWN].take(np.array([person])).edges()
        others = int(classes[PLACES_DRAWN].size[person]) - 1
        return Routine(person, town_km[visits.place[own][first_visits]], source, target, others)

    # Few moves make a drawing that the back row can read.
    drawable = (classes[PLACES_DRAWN].size == 1) & (graphs[PLACES_DRAWN].sizes == PLACES_DRAWN)
    simplest = np.lexsort((graphs[PLACES_DRAWN].edge_counts, ~drawable))[:_PEOPLE_DRAWN]
    unique = {n: found.unique for n, found in classes.items()}
    routines = tuple(map(routine, sorted(simplest.tolist())))
    return Shapes(routines, town_km, unique, _recognised(records))


def _recognised(records: Records) -> int:
    is_early = records.time_us < START_US + DAYS // 2 * DAY_US
    early, late = take_rows(records, is_early), take_rows(records, ~is_early)
    guesses = rank_by_shape(early, late, seed=SEED).best
    return int((late.user_ids[guesses] == early.user_ids).sum())
