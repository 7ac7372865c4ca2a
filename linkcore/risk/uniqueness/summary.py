"""How many people are the only ones of their kind in a release. None of it decides the verdict."""

from dataclasses import dataclass

import numpy as np

from linkcore.attack.traces.addresses import shown_addresses
from linkcore.core.arrays import Flags
from linkcore.core.hashing import fingerprints
from linkcore.graphs.analysis import unique_graph_count
from linkcore.records.binning import assign_places, count_matrix
from linkcore.records.space.areas import Grid
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Count
from linkcore.risk.scene import Scene
from linkcore.risk.traces.inference import joined
from linkcore.risk.uniqueness.holders import Holders, bin_of_records, index_holders
from linkcore.risk.uniqueness.unicity import random_matches
from linkcore.risk.uniqueness.worst_case import fewest_matches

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


def measure_uniqueness(scene: Scene, settings: RiskSettings, singled_out: int) -> Uniqueness:
    """A person is unique if any of their pseudonyms is. The most telling sightings single out at
    least the `singled_out`, whom as many random ones do."""
    records, people = scene.release.traces.records, int(scene.is_released.sum())
    bins = bin_of_records(records, settings.sighting_m, settings.sighting_min)
    index, offsets, item = index_holders(records, bins, POINTS[-1])
    offset, size = offsets[bins], records.records_per_person
    total = np.maximum(np.bincount(scene.owner, size), 1)
    unicity = []
    for points in POINTS:
        is_alone = random_matches(records, index, offset, item, points, settings.seed)[0]
        exposure = np.bincount(scene.owner, is_alone * size) / total
        unicity.append(Count.of_people(exposure[scene.is_released[: len(total)]], 0))
    graphs = min(unique_graph_count(records, settings.graph_places, settings.sighting_m), people)
    return Uniqueness(
        unicity=tuple(unicity),
        worst_case=tuple(
            count.at_least(singled_out * (points >= settings.sightings))
            for points, count in zip(POINTS, _worst_case(scene, index), strict=True)
        ),
        top_places=_top_places(scene, settings),
        home_and_work=Count.exactly(_unique_addresses(scene, settings), people),
        graphs=Count.exactly(graphs, people),
    )


def _worst_case(scene: Scene, index: Holders) -> list[Count]:
    pseudonyms, counts = len(scene.owner), []
    matches = np.full(pseudonyms, min(2, pseudonyms))
    for points in POINTS:
        effort = max(_EFFORT // max(int((matches > 1).sum()), 1), _LEAST_EFFORT)
        matches, is_sure = fewest_matches(index, points, matches, effort)
        low, high = (_owners(scene, flags) for flags in (matches == 1, (matches == 1) | ~is_sure))
        counts.append(Count(high, int(scene.is_released.sum()), low, high))
    return counts


def _unique_addresses(scene: Scene, settings: RiskSettings) -> int:
    traces, owner = joined(scene)
    grid = Grid(max(settings.address_m, traces.channel.blur_m))
    cells = [grid.keys(*np.nan_to_num([at.lat, at.lon])) for at in shown_addresses(traces)]
    _, kind, alike = np.unique(cells, axis=1, return_inverse=True, return_counts=True)
    return len(np.unique(owner[alike[kind] == 1]))


def _top_places(scene: Scene, settings: RiskSettings) -> tuple[Count, ...]:
    records = scene.release.traces.records
    places = assign_places(records, cell_m=settings.sighting_m)
    visits = count_matrix(records, places.of_records[0], places.count).tocoo()
    keys = fingerprints(visits.col + np.int64(settings.seed % 2**32))
    order = np.lexsort((keys, -visits.data, visits.row))
    starts = np.flatnonzero(np.diff(visits.row, prepend=-1))
    rank, counts = np.arange(len(order)) - starts[visits.row], []
    for top in POINTS:
        digest = np.add.reduceat(np.where(rank < top, keys[order], 0), starts)
        _, kind, alike = np.unique(digest, return_inverse=True, return_counts=True)
        counts.append(Count.exactly(_owners(scene, alike[kind] == 1), int(scene.is_released.sum())))
    return tuple(counts)


def _owners(scene: Scene, pseudonyms: Flags) -> int:
    return len(np.unique(scene.owner[pseudonyms]))
