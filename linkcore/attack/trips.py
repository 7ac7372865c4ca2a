"""Finds a trip from a sighting of one end, and joins trips into traces (Ströbl and Kapp 2025)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.categories import joint_categories
from linkcore.attack.likelihood.transitions import place_transitions, time_transitions
from linkcore.core.arrays import Floats, Ints
from linkcore.core.hashing import Words, fingerprints
from linkcore.core.runs import best_of_each, expand_runs, opens_run, rank_within
from linkcore.records.joining import concatenate, in_time_order
from linkcore.records.table import Records
from linkcore.release.channel import Channel
from linkcore.release.publication import Traces, Trips

_SPOTS, _SLOTS = 24, 5
"""The likeliest that are searched for each sighting."""
_MISS = 0.02


@dataclass(frozen=True, eq=False)
class Matches:
    """A bin is a place, a time and kept values, as finely as the attacker knows them."""

    bin_of_trip: Ints
    bin: Ints
    """For each sighting, the bin that fits best; -1 if none does."""
    probability: Floats
    """That one given trip of that bin is the one that was seen."""


def match_ends(
    ends: Records, channel: Channel, known: Auxiliary, also: tuple[Words, Words] | None = None
) -> Matches:
    """`ends` has one end of every published trip. `also` has, for each of them and each sighting,
    a fingerprint of whatever else is known exactly."""
    traces = Traces(ends, channel)
    places, times = place_transitions(traces, known), time_transitions(traces, known)
    rest = [
        codes.astype(np.uint64)
        for codes in joint_categories(
            ends.kept, channel.categories(known.records), len(ends), len(known.records)
        )
    ]
    if also:
        rest = [fingerprints(codes, words) for codes, words in zip(rest, also, strict=True)]
    bin_of_trip, bins = pd.factorize(fingerprints(places.spot, times.spot, rest[0]))
    row, spot, at_spot = _likeliest(places.matrix, places.source, _SPOTS)
    pair, slot, in_slot = _likeliest(times.matrix, times.source[row], _SLOTS)
    row, chance = row[pair], at_spot[pair] * in_slot
    found = pd.Index(bins).get_indexer(pd.Index(fingerprints(spot[pair], slot, rest[1][row])))
    row, chance, found = row[found >= 0], chance[found >= 0], found[found >= 0]
    total = np.bincount(row, chance * np.bincount(bin_of_trip)[found], len(known.records))
    best, matched = best_of_each(row, chance), np.full(len(known.records), -1)
    probability = np.zeros(len(matched))
    matched[row[best]] = found[best]
    probability[row[best]] = chance[best] / (total[row[best]] + _MISS * chance.max(initial=0))
    return Matches(bin_of_trip, matched, probability)


def _likeliest(matrix: csr_array, source: Ints, most: int) -> tuple[Ints, Ints, Floats]:
    """For each of `source` in turn, its position, its likeliest spots and their chances."""
    matrix = matrix.copy()
    row = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data *= rank_within(row, -matrix.data) < most
    matrix.eliminate_zeros()
    position, entry = expand_runs(matrix.indptr[source], np.diff(matrix.indptr)[source])
    return position, matrix.indices[entry], matrix.data[entry]


def join_trips(trips: Trips) -> tuple[Traces, Ints]:
    """The traces, and the one that each trip went into.

    A trip leads to the next that starts where it ended with the same kept values, unless another
    such trip arrives in between.
    """
    both, count = concatenate(trips.ends, trips.starts), len(trips)
    station = fingerprints(*both.location, *(column.codes for column in both.kept))
    order = np.lexsort((both.time_us, station))
    leads_on = (order[:-1] < count) & (order[1:] >= count) & ~opens_run(station[order])[1:]
    links = order[:-1][leads_on], order[1:][leads_on] - count
    graph = coo_array((np.ones(len(links[0])), links), (count, count))
    chains, chain = connected_components(graph, directed=False)
    both = replace(both, user_ids=np.arange(chains).astype(object), person=chain[both.person])
    return Traces(in_time_order(both), trips.channel), chain
