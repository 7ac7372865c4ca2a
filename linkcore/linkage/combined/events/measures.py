"""Measures one event of an account against the events of another account."""

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled_in_place
from linkcore.linkage.combined.distances import (
    INVERSE_SCALES2,
    SCALE_COUNT,
    SCALE_NAMES,
    distance2,
    first_from,
    route_distance2,
    sum_nearby,
)
from linkcore.linkage.combined.traces import Events

EVENT_NAMES = [
    *(f"lately near {scale}" for scale in SCALE_NAMES),
    "lately nearest",
    "lately active",
    "days within 48 h",
    "days within 480 h",
    "same minute of another hour",
    *(f"gap to their visit near {SCALE_NAMES[k]}" for k in (3, 5, 6)),
    "gap to nearer event",
    "gap to further event",
    "distance to nearer event",
    "distance to further event",
    "distance to route",
    "length of leg",
]
"""The columns that `measure_events` fills."""

_WINDOW = 24
"""How many of their events are read on each side of ours."""
_LATELY_H = 240.0
"""In the "lately" measures, an event this many hours from ours counts half."""
_NEVER_H = 1e5
"""The gap to an event that does not exist."""


def measure_events(ours: Events, events: Ints, theirs: Events, them: Ints) -> Floats:
    """A row of `EVENT_NAMES` for each of our `events[i]`, against their person `them[i]`."""
    out = np.zeros((len(events), len(EVENT_NAMES)), np.float32)
    _events(ours, events, theirs, them, np.empty(2 * _WINDOW, np.float32), out)
    return out


@compiled_in_place
def _events(
    ours: Events, events: Ints, theirs: Events, them: Ints, scratch: Floats, out: Floats
) -> None:
    never = np.float32(_NEVER_H)
    for row in range(len(events)):
        event, low, high = events[row], theirs.starts[them[row]], theirs.starts[them[row] + 1]
        hour = ours.hour[event]
        after = first_from(theirs.hour, low, high, hour)
        begin = max(after - _WINDOW, low)
        weights = scratch[: min(after + _WINDOW, high) - begin]
        lately = two_days = three_weeks = on_the_hour = np.float32(0)
        street = town = region = never
        for j in range(len(weights)):
            at = np.uint64(begin + j)
            gap, day = np.float32(abs(theirs.hour[at] - hour)), theirs.weight[at] ** 2
            weights[j] = day / (np.float32(1) + gap * np.float32(1 / _LATELY_H))
            lately += weights[j]
            two_days += day * (gap < 48)
            three_weeks += day * (gap < 480)
            # A gap of whole hours suggests one post to two services in different time zones.
            on_the_hour += (gap < 12) & (abs(gap - np.rint(gap)) < 0.04)
            d2 = distance2(ours.position, event, theirs.position, begin + j)
            street = min(street, gap if d2 * INVERSE_SCALES2[3] < 1 else never)
            town = min(town, gap if d2 * INVERSE_SCALES2[5] < 1 else never)
            region = min(region, gap if d2 * INVERSE_SCALES2[6] < 1 else never)
        sum_nearby(ours.position, event, theirs.position, begin, weights, out, row)
        for k in range(SCALE_COUNT):
            out[row, k] /= lately

        earlier, later = max(after - 1, low), min(after, high - 1)
        is_earlier = hour - theirs.hour[earlier] < theirs.hour[later] - hour
        nearer, further = (earlier, later) if is_earlier else (later, earlier)
        rest = (
            np.float64(lately),
            np.float64(two_days),
            np.float64(three_weeks),
            np.float64(on_the_hour),
            np.float64(street),
            np.float64(town),
            np.float64(region),
            abs(theirs.hour[nearer] - hour),
            abs(theirs.hour[further] - hour) if earlier < later else _NEVER_H,
            distance2(ours.position, event, theirs.position, nearer),
            distance2(ours.position, event, theirs.position, further),
            route_distance2(ours, event, theirs, earlier, later),
            distance2(theirs.position, earlier, theirs.position, later),
        )
        for k in range(len(rest)):
            out[row, SCALE_COUNT + 1 + k] = rest[k]
