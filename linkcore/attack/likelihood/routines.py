"""The trees for auxiliary data that holds other visits than the publication does.

With no events in common, the evidence is a person's routine: where they go, and at what hours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.habits import Tree
from linkcore.attack.likelihood.transitions import Transitions
from linkcore.attack.likelihood.trees import count_visits
from linkcore.core.arrays import Ints, grouping
from linkcore.records.binning import number_pairs
from linkcore.records.table import HOUR_US
from linkcore.records.time.local_time import is_weekend
from linkcore.release.publication import Traces

_COARSEST_US = 6 * HOUR_US
"""Longer periods show no hours of the day."""
_MOST_VISITS = 100
_DRIFT_VISITS = 3
"""Routines drift, so beyond about this many, a trace's evidence grows as the root of its visits."""
_SHORT_VISITS = 6
_WEIGHT_OF_HOURS_AT_PLACES = 0.7


def routine_trees(
    traces: Traces, known: Auxiliary, places: Transitions, of_places: Tree
) -> list[Tree]:
    """The tree of places and those of hours, each weighted by the length of the traces."""
    visits = of_places.shown.sum(axis=1)
    trust = np.sqrt((_DRIFT_VISITS + 1) / (_DRIFT_VISITS + visits))
    # A trace of one or two visits stands out only if people are taken to keep to few places.
    doubt = of_places.doubt * float(np.clip(visits.mean() / _SHORT_VISITS, 0.5, 1))
    trees = replace(of_places, doubt=doubt), *_hour_trees(traces, known, places)
    return [replace(tree, weight=tree.weight * trust) for tree in trees]


def _hour_trees(traces: Traces, known: Auxiliary, places: Transitions) -> Iterator[Tree]:
    """The hours of a person's weekdays and weekends, and their hours at each place."""
    channel, files = traces.channel, (traces.records, known.records)
    if channel.length_us > _COARSEST_US:
        return

    def tree(leaves: Sequence[Ints], parent: Ints, weight: float) -> Tree:
        shown, seen = (
            count_visits(file, leaf, len(parent), _MOST_VISITS, stays=True)
            for file, leaf in zip(files, leaves, strict=True)
        )
        same = np.arange(len(parent))
        return Tree(shown, seen, grouping(same), same, [parent], weight, doubt=1)

    hours = files[0].time_us // HOUR_US, channel.stamp(files[1].time_us) // HOUR_US
    slots = [hour % 24 // 2 + 12 * is_weekend(hour // 24) for hour in hours]
    yield tree(slots, np.zeros(24, int), 1.0)
    if not channel.displacement_m:
        spots = places.spot, places.likeliest[places.source]
        leaves, spot, _ = number_pairs(spots, [hour % 24 // 4 for hour in hours])
        yield tree(leaves, np.unique(spot, return_inverse=True)[1], _WEIGHT_OF_HOURS_AT_PLACES)
