"""Measures what two accounts have in common, and where they contradict each other.

The compiled loops share their helpers, and so must share a file: numba's cache does not notice
changes to another.
"""

import math
from itertools import product
from typing import Any

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled_in_place
from linkcore.core.runs import starts_of
from linkcore.linkage.combined.spots import FARTHEST_M
from linkcore.linkage.combined.traces import CELL_PER_SCALE, SCALES_M, Events, Places, Traces

_SCALES = len(SCALES_M)
_REACH = (1 / SCALES_M**2).astype(np.float32)
SCALE_NAMES = [f"{scale:.0f} m" for scale in SCALES_M]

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
SOON = [*_BY_GAP[: 2 * len(_PER_GAP)], *_COINCIDENCES]
MEETINGS = [*_BY_GAP, *_COINCIDENCES, "rare day"]
_GAP_WIDTH, _EXTRAS = len(_PER_GAP), len(_BY_GAP)

SPEEDS_M_PER_H = np.array([15e3, 120e3, 1000e3])
SLACKS_M = np.array([500.0, 3e3, 40e3])
CLASHES = ["too far to walk", "too far to drive", "too far to fly"]

_ERRORS_M, _DRIFTS_M_PER_H = np.array([40.0, 120.0, 300.0]), np.array([1500.0, 5000.0, 13_000.0])
"""How far a sighting may be from a track: at a fix, and for each hour from the nearest fix."""
_LONGEST_DRIFT_H, _LONGEST_GAP_H = 0.4, 1.0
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

_MOST_EVENTS = 400
_NEIGHBOURS, _MOST_NEIGHBOURS = 2, 12
_WINDOW, _LATELY_H = 24, 240.0
_FARTHEST2 = FARTHEST_M**2


def nearness(ours: Places, us: Ints, theirs: Places, them: Ints) -> tuple[Ints, Floats]:
    """For each pair, a row for each of our places: their share of visits near it at each scale,
    and then the least distance². Returns where each pair's rows start, and the rows."""
    starts = starts_of(ours.starts[us + 1] - ours.starts[us])
    near = np.empty((starts[-1], _SCALES + 1), np.float32)
    _places_near(ours, us, theirs, them, near)
    return starts, near


def measure_pairs(
    quiet: Traces, busy: Traces, own: tuple[Floats, Floats], a: Ints, b: Ints
) -> Floats:
    """A row of `NAMES` for each pair. `own` has each side's nearness to itself.

    Meetings, clashes and routes are counted over the events of the quieter account.
    """
    forward, backward = np.zeros((2, len(a), len(HABITS)), np.float32)
    timed = np.zeros((len(a), len(NAMES) - 2 * len(HABITS)), np.float32)
    _habits(busy.places, b, own[1], nearness(busy.places, b, quiet.places, a)[1], backward)
    starts, near = nearness(quiet.places, a, busy.places, b)
    _habits(quiet.places, a, own[0], near, forward)
    shift, gaps = starts[:-1] - quiet.places.starts[a], np.empty(len(_MEETING_SCALES))
    _meetings(quiet.events, a, busy.events, b, quiet.places.crowd, near, shift, gaps, timed)
    by_gap = timed[:, :_EXTRAS].reshape(len(a), len(_GAPS_H), _GAP_WIDTH)
    timed[:, :_EXTRAS] = by_gap.cumsum(axis=1).reshape(len(a), _EXTRAS)
    return np.hstack([forward, backward, timed])


def measure_events(ours: Events, events: Ints, theirs: Events, them: Ints) -> Floats:
    """A row of `EVENT_NAMES` for each of our events, against the person `them` beside it."""
    out = np.zeros((len(events), len(EVENT_NAMES)), np.float32)
    _events(ours, events, theirs, them, np.empty(2 * _WINDOW, np.float32), out)
    return out


@compiled_in_place
def _near(
    ours: Floats, i: int, theirs: Floats, low: int, weights: Floats, out: Floats, row: int
) -> None:
    """The weight of their positions, from `low` on, near our position i; then the least d²."""
    x, y, z = ours[0, i], ours[1, i], ours[2, i]
    one, zero = np.float32(1), np.float32(0)
    m0 = m1 = m2 = m3 = m4 = m5 = m6 = m7 = zero
    least = np.float32(_FARTHEST2).view(np.int32)
    for j in range(len(weights)):
        at = np.uint64(low + j)
        dx, dy, dz = theirs[0, at] - x, theirs[1, at] - y, theirs[2, at] - z
        d2, weight = dx * dx + dy * dy + dz * dz, weights[j]
        # Positive floats are ordered as their bits are, and a minimum of integers vectorises.
        least = min(least, np.float32(d2).view(np.int32))
        m0 += weight * max(one - d2 * _REACH[0], zero)
        m1 += weight * max(one - d2 * _REACH[1], zero)
        m2 += weight * max(one - d2 * _REACH[2], zero)
        m3 += weight * max(one - d2 * _REACH[3], zero)
        m4 += weight * max(one - d2 * _REACH[4], zero)
        m5 += weight * max(one - d2 * _REACH[5], zero)
        m6 += weight * max(one - d2 * _REACH[6], zero)
        m7 += weight * max(one - d2 * _REACH[7], zero)
    for k, value in enumerate((m0, m1, m2, m3, m4, m5, m6, m7, np.int32(least).view(np.float32))):
        out[row, k] = value


@compiled_in_place
def _places_near(ours: Places, us: Ints, theirs: Places, them: Ints, near: Floats) -> None:
    row: Any = np.int64(0)  # a plain 0 would make numba compile `_near` twice
    for pair in range(len(us)):
        low = theirs.starts[them[pair]]
        shares = theirs.share[low : theirs.starts[them[pair] + 1]]
        for place in range(ours.starts[us[pair]], ours.starts[us[pair] + 1]):
            _near(ours.position, place, theirs.position, low, shares, near, row)
            row += 1


@compiled_in_place
def _log(value: np.float32) -> np.float32:
    """The natural logarithm to within 0.03, read off the bits of a float."""
    return np.float32(np.float32(value).view(np.int32)) * np.float32(8.262958e-8) - np.float32(88)


@compiled_in_place
def _habits(ours: Places, us: Ints, own: Floats, near: Floats, out: Floats) -> None:
    row, one = 0, np.float32(1)
    for pair in range(len(us)):
        for place in range(ours.starts[us[pair]], ours.starts[us[pair] + 1]):
            share, mixture = ours.share[place], np.float32(0.05)
            for k in range(_SCALES - 1, -1, -1):
                theirs, crowd = near[row, k], ours.crowd[place, k]
                if theirs <= 0:
                    break
                ratio, part = theirs / crowd, share / own[place, k]
                hit, at = one - near[row, _SCALES] * _REACH[k], k * _SCALE_WIDTH
                mixture += ratio
                out[pair, at] += math.sqrt(theirs * part * share)
                out[pair, at + 1] += share * _log(one + ratio)
                out[pair, at + 2] += share * hit
                out[pair, at + 3] += part * hit
                out[pair, at + 4] -= part * hit * _log(crowd)
            out[pair, _MIXTURE] += share * (_log(mixture) + np.float32(3.03))
            row += 1


@compiled_in_place
def _first_from(hours: Floats, low: int, high: int, hour: float) -> int:
    """The first position, from `low` up to `high`, whose hour is not before this one."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if hours[middle] < hour else (low, middle)
    return low


@compiled_in_place
def _distance2(ours: Floats, i: int, theirs: Floats, j: int) -> float:
    dx, dy, dz = ours[0, i] - theirs[0, j], ours[1, i] - theirs[1, j], ours[2, i] - theirs[2, j]
    return min(dx * dx + dy * dy + dz * dz, _FARTHEST2)


@compiled_in_place
def _off_route2(ours: Events, event: int, theirs: Events, before: int, after: int) -> float:
    """The distance² from our event to where they were, if they moved evenly between two events."""
    span = theirs.hour[after] - theirs.hour[before]
    along = (ours.hour[event] - theirs.hour[before]) / span if span > 0 else 0.0
    if _distance2(theirs.position, before, theirs.position, after) >= _FARTHEST2:
        along = 1.0 * (along > 0.5)
    total = 0.0
    for axis in range(3):
        there = theirs.position[axis, before] * (1 - along) + theirs.position[axis, after] * along
        total += (ours.position[axis, event] - there) ** 2
    return min(total, _FARTHEST2)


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
    """Compare our events with theirs just before and after. A long trace is sampled evenly."""
    for pair in range(len(us)):
        first, last = ours.starts[us[pair]], ours.starts[us[pair] + 1]
        low, high = theirs.starts[them[pair]], theirs.starts[them[pair] + 1]
        after, every = low, 1 + (last - first) // _MOST_EVENTS
        for event in range(first, last, every):
            hour, place, weight = ours.hour[event], ours.place[event], ours.weight[event] * every
            if after < high and theirs.hour[after] < hour:
                after = _first_from(theirs.hour, after + 1, high, hour)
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
                    d2 = _distance2(ours.position, event, theirs.position, other)
                    for k in range(len(gaps)):
                        if d2 * _REACH[_MEETING_SCALES[k]] < 1:
                            gaps[k] = min(gaps[k], gap)
                    if gap < 1 and d2 * _REACH[1] < 1:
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
                    out[pair, at + 1] -= weight * _log(np.float32(min(habit + 1e-3, 0.96)))
            if gaps[0] < 1:
                rare, company = -_log(crowd[place, 1]), ours.company[event]
                out[pair, _EXTRAS] += rare
                out[pair, _EXTRAS + 1] += same_hour
                out[pair, _EXTRAS + 2] += same_hour * rare
                out[pair, _EXTRAS + 3] += (gaps[0] < 1 / 3600) * rare
                out[pair, _EXTRAS + 4] -= _log(company + np.float32(2e-3))
                out[pair, _EXTRAS + 5] += 10 * company
            if gaps[1] < 36:
                out[pair, _EXTRAS + 6] -= weight * _log(crowd[place, 3])
            for k in range(clash):
                out[pair, _FIRST_CLASH + k] += weight

            if soonest <= _LONGEST_GAP_H:
                d2 = _off_route2(ours, event, theirs, earlier, later)
                for k in range(len(_ERRORS_M)):
                    spread = _ERRORS_M[k] + _DRIFTS_M_PER_H[k] * min(soonest, _LONGEST_DRIFT_H)
                    fit = _route_fit(d2, spread, crowd, place)
                    out[pair, _FIRST_ROUTE + 2 * k + (fit < 0)] += abs(fit)
                out[pair, _FIRST_ROUTE + 2 * len(_ERRORS_M)] += 1


@compiled_in_place
def _gap_band(hours: float) -> int:
    """The first column of the shortest gap that is as long as this."""
    band = 0
    for k in range(len(_GAPS_H) - 1):
        band += hours > _GAPS_H[k]
    return band * _GAP_WIDTH


@compiled_in_place
def _route_fit(d2: float, spread: float, crowd: Floats, place: int) -> np.float32:
    """The log of how much likelier a sighting is beside the route than from the crowd there.

    Its distance from the route has Student's distribution, as people take detours.
    """
    k = 2
    while SCALES_M[k] < 2 * spread:
        k += 1
    tail = 1 + d2 / (3 * spread * spread)
    density = 1 / (2 * math.pi * spread * spread * tail * tail * math.sqrt(tail))
    return _log(np.float32(0.05 + density * (CELL_PER_SCALE * SCALES_M[k]) ** 2 / crowd[place, k]))


@compiled_in_place
def _events(
    ours: Events, events: Ints, theirs: Events, them: Ints, scratch: Floats, out: Floats
) -> None:
    never = np.float32(1e5)
    for row in range(len(events)):
        event, low, high = events[row], theirs.starts[them[row]], theirs.starts[them[row] + 1]
        hour = ours.hour[event]
        after = _first_from(theirs.hour, low, high, hour)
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
            # One post to two services, of which one has the wrong time zone.
            on_the_hour += (gap < 12) & (abs(gap - np.rint(gap)) < 0.04)
            d2 = _distance2(ours.position, event, theirs.position, begin + j)
            street = min(street, gap if d2 * _REACH[3] < 1 else never)
            town = min(town, gap if d2 * _REACH[5] < 1 else never)
            region = min(region, gap if d2 * _REACH[6] < 1 else never)
        _near(ours.position, event, theirs.position, begin, weights, out, row)
        for k in range(_SCALES):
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
            abs(theirs.hour[further] - hour) if earlier < later else 1e5,
            _distance2(ours.position, event, theirs.position, nearer),
            _distance2(ours.position, event, theirs.position, further),
            _off_route2(ours, event, theirs, earlier, later),
            _distance2(theirs.position, earlier, theirs.position, later),
        )
        for k in range(len(rest)):
            out[row, _SCALES + 1 + k] = rest[k]
