"""From where someone was seen to where they went, by the counts alone (Xu et al. 2017)."""

import numpy as np
from scipy.spatial import KDTree

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import EARTH_RADIUS_M, unit_vectors
from linkcore.core.hashing import fingerprints
from linkcore.core.runs import best_of_each
from linkcore.release.publication import Counts

_NEAREST = 8
_BALANCING_ROUNDS = 8
_FAR_M = 1e9


def next_figures(counts: Counts) -> tuple[Ints, Floats]:
    """For each figure, the one that most likely tells its people's next zone, and how likely.

    For flows that is the largest flow from the same origin. For totals it is a figure of the next
    period, and -1 if there is none.
    """
    figures = counts.figures
    others = [figures.stamp_us * 0, *(column.codes for column in figures.kept)]
    if figures.are_flows:
        keys = fingerprints(figures.zones[0], figures.level, figures.stamp_us, *others)
        origin = np.unique(keys, return_inverse=True)[1]
        order = np.argsort(origin, kind="stable")
        best = order[best_of_each(origin[order], counts.count[order])][origin]
        return best, counts.count[best] / (
            np.bincount(origin, counts.count)[origin] + counts.channel.minimum - 1
        )
    period = np.unique(figures.stamp_us, return_inverse=True)[1]
    if period.max() == 0:
        return np.full(len(figures), -1), np.zeros(len(figures))
    centres = counts.zoning.centres(figures.zones[0], figures.level)
    place = (
        np.zeros((len(figures), 3)) if centres is None else unit_vectors(*centres) * EARTH_RADIUS_M
    )
    kind = np.unique(fingerprints(*others), return_inverse=True)[1]
    now, later = (np.c_[place, (period + step) * _FAR_M, kind * _FAR_M] for step in (0, 1))
    apart_m, near = map(
        np.asarray, KDTree(now).query(later, _NEAREST, distance_upper_bound=_FAR_M / 2)
    )
    return _transport(counts.count, apart_m, near)


def _transport(count: Ints, apart_m: Floats, near: Ints) -> tuple[Ints, Floats]:
    """People move as little as they can while filling the next period's counts."""
    is_found = np.isfinite(apart_m)
    steps_m = apart_m[is_found & (apart_m > 0)]
    scale_m = np.quantile(steps_m, 0.25) if len(steps_m) else 1.0
    near, weight = np.where(is_found, near, 0), (1 + apart_m / scale_m) ** -3
    for _ in range(_BALANCING_ROUNDS):
        weight *= (count / (weight.sum(axis=1) + 1e-12))[:, None]
        weight *= (count / (np.bincount(near.ravel(), weight.ravel(), len(count)) + 1e-12))[near]
    choice, rows = weight.argmax(axis=1), np.arange(len(count))
    chance = weight[rows, choice] / np.maximum(weight.sum(axis=1), count)
    return np.where(is_found[rows, choice], near[rows, choice], -1), chance
