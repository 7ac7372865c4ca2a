"""Works out where each noisy trace really spends its time, from all its records together.

Expectation maximisation shares each record among the places that it may have come from, in
proportion to the noise's density and to how much of the trace each place already explains. It
starts from a map of where people go in general, which is the same for every trace.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csc_array, hstack

from linkcore.core.arrays import Floats, Ints, compiled
from linkcore.core.geometry import unit_vectors
from linkcore.records.binning import assign_places, count_matrix
from linkcore.records.table import Records
from linkcore.risk.best_fit import Clues, Index, within_reach

_NEAREST_PLACES = 128
_PLACES_PER_NOISE = 4
_ROUNDS = 12
_HABIT_ODDS = 10.0
_LEAST_SHARE = 0.001


def with_deblurred_habits(
    index: Index, clues: Clues, records: Records, seen: Records, known_m: float, noise_m: float
) -> tuple[Index, Clues]:
    """The same, with a further list for each sighted place: the traces that seem to frequent it."""
    size_m = max(known_m, noise_m / _PLACES_PER_NOISE)
    places, cells = (
        assign_places(replace(file, towers=None), cell_m=size_m) for file in (seen, records)
    )
    spots = unit_vectors(np.asarray(cells.lat), np.asarray(cells.lon))
    near, density = within_reach(spots, places, noise_m, size_m**2 / 6, _NEAREST_PLACES)
    crowd = np.bincount(places.of_records[0]) / len(seen)
    visits = count_matrix(records, cells.of_records[0], cells.count)
    trace, place, share = _unmix(
        visits.indptr.astype(np.int64), visits.indices.astype(np.int64), visits.data.astype(float),
        near, density, crowd,
    )  # fmt: skip
    usual = np.bincount(place, share) / records.people
    habits = csc_array(
        (_HABIT_ODDS * share / usual[place], (trace, place)), (records.people, places.count)
    )
    lists = csc_array(hstack([index.lists, habits], format="csc"))
    haunt = index.lists.shape[1] + places.of_records[0]
    return replace(index, lists=lists), replace(clues, haunt=haunt)


@compiled
def _unmix(
    starts: Ints, cell: Ints, count: Floats, near: Ints, density: Floats, crowd: Floats
) -> tuple[Ints, Ints, Floats]:
    """Trace, place and the share of the trace's records that came from there."""
    traces, places, shares = [], [], []
    weight, gain = np.zeros(len(crowd)), np.zeros(len(crowd))
    touched = np.empty(len(crowd), np.int64)
    for trace in range(len(starts) - 1):
        used, records = 0, 0.0
        for i in range(starts[trace], starts[trace + 1]):
            records += count[i]
            for place in near[cell[i]]:
                if weight[place] == 0:
                    weight[place], touched[used] = crowd[place], place
                    used += 1
        for _ in range(_ROUNDS):
            for i in range(starts[trace], starts[trace + 1]):
                sources, chances, total = near[cell[i]], density[cell[i]], 1e-100
                for j in range(len(sources)):
                    total += weight[sources[j]] * chances[j]
                part = count[i] / records / total
                for j in range(len(sources)):
                    gain[sources[j]] += part * chances[j]
            for place in touched[:used]:
                weight[place] *= gain[place]
                gain[place] = 0
        for place in touched[:used]:
            if weight[place] > _LEAST_SHARE:
                traces.append(trace)
                places.append(place)
                shares.append(weight[place])
            weight[place] = 0
    return np.array(traces), np.array(places), np.array(shares)
