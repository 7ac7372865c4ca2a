"""Measures what two accounts have in common, and where they contradict each other."""

import math

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled_in_place, inlined
from linkcore.linkage.combined.traces import SCALES_M, Traces

_SCALES = len(SCALES_M)
_REACH = (1 / SCALES_M**2).astype(np.float32)
_PER_SCALE = 5
HABITS = _SCALES * _PER_SCALE + 3
"""How many measures compare one person's haunts with the other's."""

GAPS_H = np.array([1 / 12, 1, 6, 36, 240, 1440])
MEETING_SCALES = np.array([1, 3, 5, 6])
"""Positions in SCALES_M."""
_PER_GAP = 2 * len(MEETING_SCALES) + 1
MEETINGS = len(GAPS_H) * _PER_GAP + 5
SPEEDS_M_PER_H = np.array([15e3, 120e3, 1000e3])
_SLACKS_M = np.array([500.0, 3e3, 40e3])
CLASHES = len(SPEEDS_M_PER_H)
WIDTH = 2 * HABITS + MEETINGS + CLASHES


def _habit_columns(first_scale: int, last_scale: int, *extras: int) -> Ints:
    ours = np.array([*range(first_scale * _PER_SCALE, (last_scale + 1) * _PER_SCALE), *extras])
    return np.append(ours, ours + HABITS)


_WITHIN_AN_HOUR = 2 * HABITS + np.r_[: 2 * _PER_GAP, MEETINGS - 5 : MEETINGS - 1]
GROUPS = {
    "The same places": _habit_columns(0, 1, HABITS - 3, HABITS - 2, HABITS - 1),
    "The same neighbourhoods": _habit_columns(2, 3),
    "The same towns and regions": _habit_columns(4, 6),
    "Together at the same time": _WITHIN_AN_HOUR,
    "Together on the same days": np.setdiff1d(2 * HABITS + np.arange(MEETINGS), _WITHIN_AN_HOUR),
    "Clashes": np.arange(WIDTH - CLASHES, WIDTH),
}
"""The measures behind each reason that is given for a link."""
_NEIGHBOURS, _MOST_NEIGHBOURS = 2, 12


def nearness(traces: Traces) -> Floats:
    """For each haunt and scale, the share of its own person's visits that are near it."""
    near = np.empty((len(traces.spot), _SCALES + 1), np.float32)
    _own_nearness(traces, near)
    return near


def measure(first: Traces, second: Traces, own: tuple[Floats, Floats], a: Ints, b: Ints) -> Floats:
    """For each pair: A's haunts against B's, B's against A's, their meetings, and their clashes.

    Meetings and clashes are counted over A's events.
    """
    out = np.zeros((len(a), WIDTH), np.float32)
    most = max(np.diff(side.haunt_starts).max() for side in (first, second))
    near = np.empty((most, _SCALES + 1), np.float32)
    _measure(first, second, own[0], own[1], a, b, near, np.empty(len(MEETING_SCALES)), out)
    return out


@compiled_in_place
def _own_nearness(traces: Traces, near: Floats) -> None:
    for person in range(len(traces.haunt_starts) - 1):
        _near(traces, person, traces, person, near[traces.haunt_starts[person] :])


@compiled_in_place
def _measure(
    first: Traces,
    second: Traces,
    own_first: Floats,
    own_second: Floats,
    a: Ints,
    b: Ints,
    near: Floats,
    gaps: Floats,
    out: Floats,
) -> None:
    for pair in range(len(a)):
        _near(second, b[pair], first, a[pair], near)
        _habits(second, b[pair], own_second, first, a[pair], near, out[pair, HABITS:])
        _near(first, a[pair], second, b[pair], near)
        _habits(first, a[pair], own_first, second, b[pair], near, out[pair])
        _meetings(first, a[pair], second, b[pair], near, gaps, out[pair, 2 * HABITS :])


@compiled_in_place
def _near(ours: Traces, us: int, theirs: Traces, them: int, near: Floats) -> None:
    """For each of our haunts: their share of visits near it by scale, then the least distance²."""
    low, high = theirs.haunt_starts[them], theirs.haunt_starts[them + 1]
    xs, ys, zs = (
        theirs.position[0, low:high],
        theirs.position[1, low:high],
        theirs.position[2, low:high],
    )
    shares = theirs.share[low:high]
    one, zero = np.float32(1), np.float32(0)
    for i in range(ours.haunt_starts[us + 1] - ours.haunt_starts[us]):
        haunt = ours.haunt_starts[us] + i
        x, y, z = ours.position[0, haunt], ours.position[1, haunt], ours.position[2, haunt]
        m0 = m1 = m2 = m3 = m4 = m5 = m6 = zero
        least = np.int32(0x7F000000)
        for j in range(high - low):
            dx, dy, dz = xs[j] - x, ys[j] - y, zs[j] - z
            d2 = dx * dx + dy * dy + dz * dz
            # Positive floats are ordered as their bits are, and a minimum of integers vectorises.
            least = min(least, np.float32(d2).view(np.int32))
            m0 += shares[j] * max(one - d2 * _REACH[0], zero)
            m1 += shares[j] * max(one - d2 * _REACH[1], zero)
            m2 += shares[j] * max(one - d2 * _REACH[2], zero)
            m3 += shares[j] * max(one - d2 * _REACH[3], zero)
            m4 += shares[j] * max(one - d2 * _REACH[4], zero)
            m5 += shares[j] * max(one - d2 * _REACH[5], zero)
            m6 += shares[j] * max(one - d2 * _REACH[6], zero)
        near[i, 0], near[i, 1], near[i, 2], near[i, 3] = m0, m1, m2, m3
        near[i, 4], near[i, 5], near[i, 6] = m4, m5, m6
        near[i, _SCALES] = np.int32(least).view(np.float32)


@inlined
def _log(value: float | np.float32) -> np.float32:
    """The natural logarithm to within 0.03, read off the bits of a float."""
    return np.float32(np.float32(value).view(np.int32)) * np.float32(8.262958e-8) - np.float32(88)


@compiled_in_place
def _habits(
    ours: Traces, us: int, own: Floats, theirs: Traces, them: int, near: Floats, out: Floats
) -> None:
    start = ours.haunt_starts[us]
    for i in range(ours.haunt_starts[us + 1] - start):
        haunt, d2 = start + i, near[i, _SCALES]
        share, mixture = ours.share[haunt], np.float32(0.05)
        for k in range(_SCALES - 1, -1, -1):
            if near[i, k] <= 0:
                break
            ratio, part = near[i, k] / ours.crowd[haunt, k], share / own[haunt, k]
            hit = np.float32(1) - d2 * _REACH[k]
            mixture += ratio
            at = k * _PER_SCALE
            out[at] += share * math.sqrt(near[i, k] / own[haunt, k])
            out[at + 1] += share * _log(np.float32(1) + ratio)
            out[at + 2] += share * hit
            out[at + 3] += part * hit
            out[at + 4] -= part * hit * _log(ours.crowd[haunt, k])
        out[HABITS - 3] += share * (_log(mixture) + np.float32(3.03))
        if near[i, 1] > 0:
            days = _days_apart(ours, haunt, theirs, them)
            surprise = -share / own[haunt, 1] * _log(ours.crowd[haunt, 1])
            out[HABITS - 2] += surprise * (days <= 7)
            out[HABITS - 1] += surprise * (days <= 90)


@inlined
def _days_apart(ours: Traces, haunt: int, theirs: Traces, them: int) -> np.float32:
    """The days between our use of a haunt and their use of any within the second scale."""
    least = np.float32(1e6)
    for j in range(theirs.haunt_starts[them], theirs.haunt_starts[them + 1]):
        if _distance2(ours, haunt, theirs, j) * _REACH[1] < 1:
            before = ours.first_day[haunt] - theirs.last_day[j]
            least = min(least, max(before, theirs.first_day[j] - ours.last_day[haunt]))
    return least


@inlined
def _distance2(ours: Traces, i: int, theirs: Traces, j: int) -> float:
    dx = ours.position[0, i] - theirs.position[0, j]
    dy = ours.position[1, i] - theirs.position[1, j]
    dz = ours.position[2, i] - theirs.position[2, j]
    return dx * dx + dy * dy + dz * dz


@compiled_in_place
def _meetings(
    ours: Traces, us: int, theirs: Traces, them: int, near: Floats, gaps: Floats, out: Floats
) -> None:
    """Compare each of our events with theirs just before and after it."""
    low, high = theirs.event_starts[them], theirs.event_starts[them + 1]
    after = low
    extras = len(GAPS_H) * _PER_GAP
    for event in range(ours.event_starts[us], ours.event_starts[us + 1]):
        hour, haunt, weight = ours.hour[event], ours.haunt[event], ours.weight[event]
        while after < high and theirs.hour[after] < hour:
            after += 1
        soonest, clash, same_hour, same_moment = math.inf, 0, False, False
        for k in range(len(gaps)):
            gaps[k] = math.inf
        for step in (-1, 1):
            other = after - 1 if step < 0 else after
            for seen in range(_MOST_NEIGHBOURS):
                if not low <= other < high:
                    break
                gap = abs(theirs.hour[other] - hour)
                if gap > GAPS_H[-1] or (seen >= _NEIGHBOURS and gap > 1):
                    break
                d2 = _distance2(ours, haunt, theirs, theirs.haunt[other])
                soonest = min(soonest, gap)
                for k in range(len(gaps)):
                    if d2 * _REACH[MEETING_SCALES[k]] < 1:
                        gaps[k] = min(gaps[k], gap)
                if gap < 1 and d2 * _REACH[1] < 1:
                    same_hour |= math.floor(theirs.hour[other]) == math.floor(hour)
                    same_moment |= gap < 1 / 3600
                while (
                    clash < CLASHES and d2 > (SPEEDS_M_PER_H[clash] * gap + _SLACKS_M[clash]) ** 2
                ):
                    clash += 1
                other += step

        if soonest == math.inf:
            continue
        out[_gap_band(soonest) * _PER_GAP + _PER_GAP - 1] += weight
        for k in range(len(gaps)):
            if gaps[k] < math.inf:
                at = _gap_band(gaps[k]) * _PER_GAP + 2 * k
                habit = near[haunt - ours.haunt_starts[us], MEETING_SCALES[k]]
                out[at] += weight
                out[at + 1] -= weight * _log(min(habit + np.float32(1e-3), np.float32(0.96)))
        if gaps[0] < 1:
            surprise = -_log(ours.crowd[haunt, 1])
            out[extras] += surprise
            out[extras + 1] += same_hour
            out[extras + 2] += same_hour * surprise
            out[extras + 3] += same_moment * surprise
        if gaps[1] < 36:
            out[extras + 4] -= weight * _log(ours.crowd[haunt, 3])
        for k in range(clash):
            out[MEETINGS + k] += weight

    for at in range(_PER_GAP, extras):
        out[at] += out[at - _PER_GAP]


@inlined
def _gap_band(hours: float) -> int:
    band = 0
    for k in range(len(GAPS_H) - 1):
        band += hours > GAPS_H[k]
    return band
