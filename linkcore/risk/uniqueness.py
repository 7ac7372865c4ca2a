"""How many people are the only ones of their kind in a release. None of it decides the verdict."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Flags
from linkcore.graphs.analysis import unique_graph_count
from linkcore.records.binning import assign_places, count_matrix
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk.adapt import rejoined
from linkcore.risk.counts import Count
from linkcore.risk.holders import bin_of_records, index_holders
from linkcore.risk.inference import match_addresses
from linkcore.risk.unicity import random_matches
from linkcore.risk.worst_case import fewest_matches

POINTS = (1, 2, 3, 4, 5)
_EFFORT = 2_000_000_000
"""Words that the worst case may compare for one number of points, shared among the people."""
_LEAST_EFFORT = 100_000


@dataclass(frozen=True)
class Uniqueness:
    """Each tuple has a count for each of `POINTS`, at the sightings' resolution."""

    unicity: tuple[Count, ...]
    worst_case: tuple[Count, ...]
    """Exact if `low` equals `high`. Otherwise `exposed` takes the undecided people as exposed."""
    top_places: tuple[Count, ...]
    """People whose set of most visited places nobody else has."""
    home_and_work: Count
    graphs: Count
    """People whose graph of top places has a shape of its own."""


def measure_uniqueness(released: Released, settings: RiskSettings) -> Uniqueness | None:
    """None for an empty release. A person is unique if any of their pseudonyms is."""
    records, people = released.records, released.original.people
    if not len(records):
        return None
    bins = bin_of_records(records, settings.sighting_m, settings.sighting_min)
    index, offsets, item = index_holders(records, bins, POINTS[-1])
    offset, size = offsets[bins], records.records_per_person
    total = np.maximum(np.bincount(released.owner, size, people), 1)
    unicity = []
    for points in POINTS:
        is_alone = random_matches(records, index, offset, item, points, settings.seed)[0]
        exposure = np.bincount(released.owner, is_alone * size, people) / total
        unicity.append(Count.of_people(exposure, 0))

    trace, margin = match_addresses(released, settings.address_m, settings.seed)
    is_found = (rejoined(released, settings.seed).owner[trace] == np.arange(people)) & (margin > 0)
    graphs = min(unique_graph_count(records, settings.graph_places, settings.sighting_m), people)
    return Uniqueness(
        unicity=tuple(unicity),
        worst_case=worst_case_counts(released, settings),
        top_places=_top_places(released, settings),
        home_and_work=_exactly(int(is_found.sum()), people),
        graphs=_exactly(graphs, people),
    )


def worst_case_counts(released: Released, settings: RiskSettings) -> tuple[Count, ...]:
    """For each of `POINTS`, the people whom their most telling points single out.

    It depends on the published records alone, so the exported file gives the same counts.
    """
    records, people = released.records, released.original.people
    if not len(records):
        return (Count(None, people),) * len(POINTS)
    bins = bin_of_records(records, settings.sighting_m, settings.sighting_min)
    index = index_holders(records, bins, POINTS[-1])[0]
    matches, counts = np.full(records.people, min(2, records.people)), []
    for points in POINTS:
        effort = max(_EFFORT // max(int((matches > 1).sum()), 1), _LEAST_EFFORT)
        matches, is_sure = fewest_matches(index, points, matches, effort)
        low, high = (
            _owners(released, flags) for flags in (matches == 1, (matches == 1) | ~is_sure)
        )
        counts.append(Count(high, people, low, high))
    return tuple(counts)


def _top_places(released: Released, settings: RiskSettings) -> tuple[Count, ...]:
    places = assign_places(released.records, cell_m=settings.sighting_m)
    visits = count_matrix(released.records, places.of_records[0], places.count).tocoo()
    lots = np.random.default_rng([settings.seed, 8]).integers(2**63, size=places.count)[visits.col]
    order = np.lexsort((lots, -visits.data, visits.row))
    starts = np.flatnonzero(np.diff(visits.row, prepend=-1))
    rank, counts = np.arange(len(order)) - starts[visits.row], []
    for top in POINTS:
        digest = np.add.reduceat(np.where(rank < top, lots[order], 0), starts)
        _, kind, alike = np.unique(digest, return_inverse=True, return_counts=True)
        counts.append(_exactly(_owners(released, alike[kind] == 1), released.original.people))
    return tuple(counts)


def _owners(released: Released, pseudonyms: Flags) -> int:
    return len(np.unique(released.owner[pseudonyms]))


def _exactly(exposed: int, people: int) -> Count:
    return Count(exposed, people, exposed, exposed)
