"""Compiled distance measures that the features of pairs and of events share.

A name that ends in 2 is a squared distance, in square metres.
"""

from typing import Any

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled_in_place
from linkcore.core.runs import starts_of
from linkcore.linkage.combined.spots import FARTHEST_M
from linkcore.linkage.combined.traces import SCALES_M, Events, FrequentPlaces

SCALE_COUNT = len(SCALES_M)
INVERSE_SCALES2 = (1 / SCALES_M**2).astype(np.float32)
"""The kernel at each scale is max(1 − distance² / scale², 0)."""
SCALE_NAMES = [f"{scale:.0f} m" for scale in SCALES_M]

_FARTHEST2 = FARTHEST_M**2


def nearness(
    ours: FrequentPlaces, us: Ints, theirs: FrequentPlaces, them: Ints
) -> tuple[Ints, Floats]:
    """How much of the other person's visits lie near each of our frequent places.

    The pairs are (`us[i]`, `them[i]`). Returns where each pair's rows start, and a row for each of
    our places: their share of visits near it at each scale, then the squared distance to their
    nearest place.
    """
    starts = starts_of(ours.starts[us + 1] - ours.starts[us])
    near = np.empty((starts[-1], SCALE_COUNT + 1), np.float32)
    _places_near(ours, us, theirs, them, near)
    return starts, near


@compiled_in_place
def sum_nearby(
    ours: Floats, i: int, theirs: Floats, low: int, weights: Floats, out: Floats, row: int
) -> None:
    """Fill `out[row]` with kernel sums at each scale, and then the least squared distance.

    The sums compare our position `i` with their positions from `low` on, one for each of `weights`.
    The eight scales are written out so that the loop vectorises.
    """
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
        m0 += weight * max(one - d2 * INVERSE_SCALES2[0], zero)
        m1 += weight * max(one - d2 * INVERSE_SCALES2[1], zero)
        m2 += weight * max(one - d2 * INVERSE_SCALES2[2], zero)
        m3 += weight * max(one - d2 * INVERSE_SCALES2[3], zero)
        m4 += weight * max(one - d2 * INVERSE_SCALES2[4], zero)
        m5 += weight * max(one - d2 * INVERSE_SCALES2[5], zero)
        m6 += weight * max(one - d2 * INVERSE_SCALES2[6], zero)
        m7 += weight * max(one - d2 * INVERSE_SCALES2[7], zero)
    for k, value in enumerate((m0, m1, m2, m3, m4, m5, m6, m7, np.int32(least).view(np.float32))):
        out[row, k] = value


@compiled_in_place
def _places_near(
    ours: FrequentPlaces, us: Ints, theirs: FrequentPlaces, them: Ints, near: Floats
) -> None:
    row: Any = np.int64(0)  # a plain 0 would make numba compile `sum_nearby` twice
    for pair in range(len(us)):
        low = theirs.starts[them[pair]]
        shares = theirs.share[low : theirs.starts[them[pair] + 1]]
        for place in range(ours.starts[us[pair]], ours.starts[us[pair] + 1]):
            sum_nearby(ours.position, place, theirs.position, low, shares, near, row)
            row += 1


@compiled_in_place
def first_from(hours: Floats, low: int, high: int, hour: float) -> int:
    """The first position, from `low` up to `high`, whose hour is not before this one."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if hours[middle] < hour else (low, middle)
    return low


@compiled_in_place
def distance2(ours: Floats, i: int, theirs: Floats, j: int) -> float:
    dx, dy, dz = ours[0, i] - theirs[0, j], ours[1, i] - theirs[1, j], ours[2, i] - theirs[2, j]
    return min(dx * dx + dy * dy + dz * dz, _FARTHEST2)


@compiled_in_place
def route_distance2(ours: Events, event: int, theirs: Events, before: int, after: int) -> float:
    """The squared distance from our event to their position, interpolated between two events."""
    span = theirs.hour[after] - theirs.hour[before]
    along = (ours.hour[event] - theirs.hour[before]) / span if span > 0 else 0.0
    if distance2(theirs.position, before, theirs.position, after) >= _FARTHEST2:
        along = 1.0 * (along > 0.5)
    total = 0.0
    for axis in range(3):
        there = theirs.position[axis, before] * (1 - along) + theirs.position[axis, after] * along
        total += (ours.position[axis, event] - there) ** 2
    return min(total, _FARTHEST2)
