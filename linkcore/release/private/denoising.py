"""Shrinks noisy counts towards what their neighbours suggest. It sees no data, and so is free."""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import unit_vectors

_STANDS_OUT = 4
"""In standard deviations of the noise."""
_WIDE_BLURS, _ROUNDS = 10, 4
_OWN_WEIGHT = 0.3
_EMPTY_BELOW = 0.17
"""In standard deviations of one count's noise: a wide average under this is taken as nothing."""


def shrink(noisy: Floats, level: Floats, sigma: float) -> Floats:
    """Each true count is taken to differ from its level by about that level's own size. One that
    stands far out of the noise is believed whatever its level."""
    variance = level**2
    estimate = level + variance / (variance + sigma**2) * (noisy - level)
    standing_out = noisy - (_STANDS_OUT * sigma) ** 2 / np.maximum(noisy, 1e-9 * sigma)
    return np.maximum(np.maximum(estimate, standing_out), 0)


def denoise_map(noisy: Floats, sigma: float, centres: tuple[Floats, Floats] | None) -> Floats:
    if centres is None or len(noisy) < 10:
        return shrink(noisy, np.full(len(noisy), max(noisy.mean(), 0)), sigma)
    points = unit_vectors(*centres)
    apart, near = map(np.asarray, KDTree(points).query(points, 9))
    weight = np.exp(-((apart / np.maximum(apart[:, 4:5], 1e-12)) ** 2) / 2)
    weight[:, 0] *= _OWN_WEIGHT
    weight /= weight.sum(axis=1, keepdims=True)
    blur = csr_array((weight.ravel(), near.ravel(), np.arange(len(noisy) + 1) * 9))
    level = noisy
    for _ in range(_WIDE_BLURS):
        level = blur @ level
    level = np.maximum(level - _EMPTY_BELOW * sigma, 0)
    for _ in range(_ROUNDS):
        estimate = shrink(noisy, level, sigma)
        level = blur @ estimate
    return estimate


def denoise_table(noisy: Floats, sigma: float, pattern: Floats, bands: Ints) -> Floats:
    """`noisy` has axes for places, periods and kept values. The level is a product of the places'
    `pattern`, a factor for each of their `bands`, and one for each period and each value."""
    level = pattern[:, None, None] * np.ones(noisy.shape)
    groups = [bands[:, None, None], np.arange(noisy.shape[1])[:, None], np.arange(noisy.shape[2])]
    for group in groups:
        label = np.broadcast_to(group, noisy.shape).ravel()
        weight = np.sqrt(np.maximum(np.bincount(label, level.ravel() ** 2), 1e-300))
        score = np.bincount(label, (level * noisy).ravel()) / weight
        level = level * (np.where(score > 3 * sigma, score, 0) / weight)[group]
    return shrink(noisy, level, sigma)
