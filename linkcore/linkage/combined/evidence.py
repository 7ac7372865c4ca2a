"""Measures what two accounts have in common, and where they contradict each other."""

import math
from itertools import product

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled_in_place
from linkcore.linkage.combined.distances import (
    INVERSE_SCALES2,
    SCALE_COUNT,
    SCALE_NAMES,
    distance2,
    first_from,
    nearness,
    route_distance2,
)
from linkcore.linkage.combined.traces import (
    CELL_PER_SCALE,
    SCALES_M,
    Events,
    FrequentPlaces,
    Traces,
)

_PER_SCALE = ("affinity", "likelihood", "visits", "places", "rare places")
HABITS = [*(f"{what} {scale}" for scale, what in product(SCALE_NAMES, _PER_SCALE)), "mixture"]
"""The measures of one person's places against the other's."""
_MIXTURE, _SCALE_WIDTH = len(HABITS) - 1, len(_PER_SCALE)

_GAPS_H = np.array([1 / 12, 1, 6, 36, 240, 1440])
_MEETING_SCALES = np.array([1, 3, 5, 6])
"""Positions in SCALES_M."""
_PER_GAP = [
    *(f"{what} {SCALE_NAMES[k]}" for k in _MEETING_SCALES for what in ("met", "met unusually")),
    "both active",
]
_BY_GAP = [f"{what} within {gap:.3g} h" for gap, what in product(_GAPS_H, _PER_GAP)]
_COINCIDENCES = ["rare hour", "same hour", "rare same hour", "rare second", "alone", "in a crowd"]
"""Sums over the meetings within 150 m and an hour. "Rare" weighs each by how few people visit the
place, "same hour" needs the same clock hour, and "second" a gap under a second. The last two weigh
each by how few, and how many, other people were there."""
SOON = [*_BY_GAP[: 2 * len(_PER_GAP)], *_COINCIDENCES]
"""The measures of meetings within an hour."""
MEETINGS = [*_BY_GAP, *_COINCIDENCES, "rare day"]
_GAP_WIDTH, _GAP_COLUMNS = len(_PER_GAP), len(_BY_GAP)
_RARE_HOUR, _SAME_HOUR, _RARE_SAME_HOUR, _RARE_SECOND, _ALONE, _IN_A_CROWD, _RARE_DAY = range(
    _GAP_COLUMNS, len(MEETINGS)
)

SPEEDS_M_PER_H = np.array([15e3, 120e3, 1000e3])
SLACKS_M = np.array([500.0, 3e3, 40e3])
"""Two events clash if they are further apart than speed × time + slack."""
CLASHES = ["too far to walk", "too far to drive", "too far to fly"]

_ERRORS_M, _DRIFTS_M_PER_H = np.array([40.0, 120.0, 300.0]), np.array([1500.0, 5000.0, 13_000.0])
"""How far a sighting may be from a track: at a fix, and for each hour from the nearest fix."""
_LONGEST_DRIFT_H, _LONGEST_GAP_H = 0.4, 1.0
"""The drift stops growing after the first time. Beyond the second, no route is compared."""
ROUTES = [
    *(f"{what} {error:.0f} m" for error in _ERRORS_M for what in ("on route", "off route")),
    "beside a fix",
]
_FIRST_CLASH, _FIRST_ROUTE = len(MEETINGS), len(MEETINGS) + len(CLASHES)

NAMES = [
    *(f"{whose}: {name}" for whose in ("quiet", "busy") for name in HABITS),
    *MEETINGS,
    *CLASHES,
    *ROUTES,
]
"""The columns that `measure_pairs` fills."""

_MOST_EVENTS = 400
"""A longer trace is sampled evenly."""
_NEIGHBOURS, _MOST_NEIGHBOURS = 2, 12
"""How many of the other account's events are compared on each side of ours: the first number at any
gap, and up to the second within an hour."""


def measure_pairs(
    quiet: Traces, busy: Traces, own: tuple[Floats, Floats], a: Ints, b: Ints
) -> Floats:
    """A row of `NAMES` for each pair. `own` is each file's `nearness` of its people to themselves.

    Meetings, clashes and routes are counted over the events of the quiet account.
    """
    forward, backward = np.zeros((2, len(a), len(HABITS)), np.float32)
    timed = np.zeros((len(a), len(NAMES) - 2 * len(HABITS)), np.float32)
    _habits(busy.places, b, own[1], nearness(busy.places, b, quiet.places, a)[1], backward)
    starts, near = nearness(quiet.places, a, busy.places, b)
    _habits(quiet.places, a, own[0], near, forward)
    shift, gaps = starts[:-1] - quiet.places.starts[a], np.empty(len(_MEETING_SCALES))
    _meetings(quiet.events, a, busy.events, b, quiet.places.crowd, near, shift, gaps, timed)
    by_gap = timed[:, :_GAP_COLUMNS].reshape(len(a), len(_GAPS_H), _GAP_WIDTH)
    timed[:, :_GAP_COLUMNS] = by_gap.cumsum(axis=1).reshape(len(a), _GAP_COLUMNS)
    return np.hstack([forward, backward, timed])


@compiled_in_place
def _fast_log(value: np.float32) -> np.float32:
    """The natural logarithm to within 0.03, read off the bits of a float."""
    return np.float32(np.float32(value).view(np.int32)) * np.float32(8.262958e-8) - np.float32(88)


@compiled_in_place
def _habits(ours: FrequentPlaces, us: Ints, own: Floats, near: Floats, out: Floats) -> None:
    """Add up `HABITS` over our places. At each scale they are, in order:

    - affinity: the Bhattacharyya coefficient of the two people's visits;
    - likelihood: how much likelier our visits are under their habits than under the crowd's;
    - visits, places: how many of ours lie near a place of theirs;
    - rare places: the same places, each weighted by how few people visit it.

    The mixture is the likelihood over all scales together. Its constant 3.03 offsets
    `_fast_log(0.05)`, so that a place with nothing near it adds about 0.
    """
    row, one = 0, np.float32(1)
    for pair in range(len(us)):
        for place in range(ours.starts[us[pair]], ours.starts[us[pair] + 1]):
            share, mixture = ours.share[place], np.float32(0.05)
            for k in range(SCALE_COUNT - 1, -1, -1):
                theirs, crowd = near[row, k], ours.crowd[place, k]
                if theirs <= 0:
                    break
                ratio, part = theirs / crowd, share / own[place, k]
                hit, at = one - near[row, SCALE_COUNT] * INVERSE_SCALES2[k], k * _SCALE_WIDTH
                mixture += ratio
                out[pair, at] += math.sqrt(theirs * part * share)
                out[pair, at + 1] += share * _fast_log(one + ratio)
                out[pair, at + 2] += share * hit
                out[pair, at + 3] += part * hit
                out[pair, at + 4] -= part * hit * _fast_log(crowd)
            out[pair, _MIXTURE] += share * (_fast_log(mixture) + np.float32(3.03))
            row += 1


@compiled_in_place
def _meetings(
    ours: Events,
    us: Ints,
    theirs: Events,
    them: Ints,
    crowd: Floats,
    near: Floats,
    shift: Ints,
    gaps: Floats,
    out: Floats,
) -> None:
    """Compare each of our events with their events just before and after it.

    `out` gets `MEETINGS`, `CLASHES` and `ROUTES`. A meeting is counted in the shortest band of time
    that holds it; the caller accumulates the bands. Row `shift[pair] + place` of `near` is that
    place's nearness to the other person. `gaps` is scratch space.
    """
    for pair in range(len(us)):
        first, last = ours.starts[us[pair]], ours.starts[us[pair] + 1]
        low, high = theirs.starts[them[pair]], theirs.starts[them[pair] + 1]
        after, every = low, 1 + (last - first) // _MOST_EVENTS
        for event in range(first, last, every):
            hour, place, weight = ours.hour[event], ours.place[event], ours.weight[event] * every
            if after < high and theirs.hour[after] < hour:
                after = first_from(theirs.hour, after + 1, high, hour)
            earlier, later = max(after - 1, low), min(after, high - 1)
            soonest = min(abs(hour - theirs.hour[earlier]), abs(theirs.hour[later] - hour))
            if soonest > _GAPS_H[-1]:
                continue

            clash, same_hour = 0, False
            for k in range(len(gaps)):
                gaps[k] = math.inf
            for step in (-1, 1):
                other = after - 1 if step < 0 else after
                for seen in range(_MOST_NEIGHBOURS):
                    if other < low or other >= high:
                        break
                    gap = abs(theirs.hour[other] - hour)
                    if gap > (1.0 if seen >= _NEIGHBOURS else _GAPS_H[-1]):
                        break
                    d2 = distance2(ours.position, event, theirs.position, other)
                    for k in range(len(gaps)):
                        if d2 * INVERSE_SCALES2[_MEETING_SCALES[k]] < 1:
                            gaps[k] = min(gaps[k], gap)
                    if gap < 1 and d2 * INVERSE_SCALES2[1] < 1:
                        same_hour |= math.floor(theirs.hour[other]) == math.floor(hour)
                    while clash < 3 and d2 > (SPEEDS_M_PER_H[clash] * gap + SLACKS_M[clash]) ** 2:
                        clash += 1
                    other += step

            out[pair, _gap_band(soonest) + _GAP_WIDTH - 1] += weight
            for k in range(len(gaps)):
                if gaps[k] < math.inf:
                    at = _gap_band(gaps[k]) + 2 * k
                    habit = near[shift[pair] + place, _MEETING_SCALES[k]]
                    out[pair, at] += weight
                    out[pair, at + 1] -= weight * _fast_log(np.float32(min(habit + 1e-3, 0.96)))
            if gaps[0] < 1:
                rare, company = -_fast_log(crowd[place, 1]), ours.company[event]
                out[pair, _RARE_HOUR] += rare
                out[pair, _SAME_HOUR] += same_hour
                out[pair, _RARE_SAME_HOUR] += same_hour * rare
                out[pair, _RARE_SECOND] += (gaps[0] < 1 / 3600) * rare
                out[pair, _ALONE] -= _fast_log(company + np.float32(2e-3))
                out[pair, _IN_A_CROWD] += 10 * company
            if gaps[1] < 36:
                out[pair, _RARE_DAY] -= weight * _fast_log(crowd[place, 3])
            for k in range(clash):
                out[pair, _FIRST_CLASH + k] += weight

            if soonest <= _LONGEST_GAP_H:
                d2 = route_distance2(ours, event, theirs, earlier, later)
                for k in range(len(_ERRORS_M)):
                    spread = _ERRORS_M[k] + _DRIFTS_M_PER_H[k] * min(soonest, _LONGEST_DRIFT_H)
                    fit = _route_fit(d2, spread, crowd, place)
                    out[pair, _FIRST_ROUTE + 2 * k + (fit < 0)] += abs(fit)
                out[pair, _FIRST_ROUTE + 2 * len(_ERRORS_M)] += 1


@compiled_in_place
def _gap_band(hours: float) -> int:
    """The first column of the shortest band in `_GAPS_H` that holds this gap."""
    band = 0
    for k in range(len(_GAPS_H) - 1):
        band += hours > _GAPS_H[k]
    return band * _GAP_WIDTH


@compiled_in_place
def _route_fit(d2: float, spread: float, crowd: Floats, place: int) -> np.float32:
    """The log likelihood ratio of a sighting: made on this route, against made by anyone.

    The distance from the route has Student's distribution, as people take detours. The floor of
    0.05 limits what one stray sighting can cost.
    """
    k = 2
    while SCALES_M[k] < 2 * spread:
        k += 1
    tail = 1 + d2 / (3 * spread * spread)
    density = 1 / (2 * math.pi * spread * spread * tail * tail * math.sqrt(tail))
    return _fast_log(
        np.float32(0.05 + density * (CELL_PER_SCALE * SCALES_M[k]) ** 2 / crowd[place, k])
    )
