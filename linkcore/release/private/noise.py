"""Gaussian noise, and the account of what it costs. Both come from OpenDP.

Every query takes a matrix with a row for each person. `bounded` cuts each row to a length of 1, so
that adding or removing a person moves the column sums by at most that.
"""

import math
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri

from linkcore.core.arrays import Floats, Ints
from linkcore.release.guarantee import DELTA, Guarantee
from linkcore.release.secret import Seeded

_GRAIN = 2**16
"""The whole numbers that stand for 1. OpenDP's samplers are exact on whole numbers."""
_SELECTIONS = 3
_SELECTION_DELTA = 0.2 * DELTA
"""For each; the rest of δ pays for stating ρ as ε."""


def bounded(matrix: csr_array, length: float) -> Ints:
    """The column sums in grains, after each row is cut to `length` and divided by it."""
    norms = np.sqrt(matrix.astype(float).power(2).sum(axis=1))
    scale = np.repeat(_GRAIN * (1 - 1e-9) / np.maximum(norms, length), np.diff(matrix.indptr))
    return np.bincount(matrix.indices, np.floor(matrix.data * scale), matrix.shape[1]).astype(
        np.int64
    )


@dataclass(eq=False)
class Budget:
    """With a `Seeded` secret the noise is an imitation from NumPy, which is quick and repeatable.
    Otherwise OpenDP draws it from the operating system's randomness."""

    epsilon: float
    secret: bytes = field(repr=False)
    share_left: float = 1.0
    _selections_left: int = _SELECTIONS

    def __post_init__(self) -> None:
        self._rehearsal = (
            np.random.default_rng(list(self.secret)) if isinstance(self.secret, Seeded) else None
        )

    @property
    def guarantee(self) -> Guarantee:
        return guarantee_of(self.epsilon)

    def add_noise(self, matrix: csr_array, length: float, share: float) -> tuple[Floats, float]:
        """The noisy column sums, and the noise's standard deviation."""
        rho, sums = self._spend(share), bounded(matrix, length)
        scale = _scale_for(rho)
        if self._rehearsal:
            noisy = sums + self._rehearsal.normal(0, scale, len(sums))
        else:
            measurement = _gaussian(scale)
            _check(measurement.map(float(_GRAIN)) <= rho)
            noisy = np.array(measurement(sums), float)
        return noisy * length / _GRAIN, scale * length / _GRAIN

    def select(self, votes: csr_array, most: int, share: float) -> Ints:
        """The columns that many people vote for, when the list of columns is itself private.

        Nobody may vote for more than `most`. A column with one voter is chosen with a chance that
        is part of δ.
        """
        self._selections_left -= 1
        _check(self._selections_left >= 0 and np.diff(votes.indptr).max(initial=0) <= most)
        rho, sums = self._spend(share), bounded(votes, 1e-9)
        scale, voted = _scale_for(rho), np.flatnonzero(sums)
        threshold = math.ceil(_GRAIN - scale * ndtri(0.9 * _SELECTION_DELTA / most))
        if self._rehearsal:
            return voted[sums[voted] + self._rehearsal.normal(0, scale, len(voted)) > threshold]
        measurement = _gaussian(scale, threshold)
        spent_rho, spent_delta = measurement.map((most, float(_GRAIN), float(_GRAIN)))
        _check(spent_rho <= rho and spent_delta <= _SELECTION_DELTA)
        return np.array(
            sorted(measurement(dict(zip(voted.tolist(), sums[voted].tolist(), strict=True)))), int
        )

    def _spend(self, share: float) -> float:
        _check(0 < share <= self.share_left)
        self.share_left -= share
        return share * self.guarantee.rho


@cache
def guarantee_of(epsilon: float) -> Guarantee:
    """With the largest ρ that OpenDP counts as within ε."""
    from opendp.combinators import make_zCDP_to_approxDP

    profile = make_zCDP_to_approxDP(_gaussian(1.0))
    low, high = 0.0, math.sqrt(2 * epsilon)
    for _ in range(20):
        middle = (low + high) / 2
        is_within = (
            profile.map(middle).delta(float(epsilon)) <= DELTA - _SELECTIONS * _SELECTION_DELTA
        )
        low, high = (middle, high) if is_within else (low, middle)
    return Guarantee(epsilon, DELTA, low**2 / 2 * (1 - 1e-9))


def _scale_for(rho: float) -> float:
    return _GRAIN / math.sqrt(2 * rho) * (1 + 1e-9)


def _gaussian(scale: float, threshold: int | None = None) -> Any:
    from opendp import domains, measurements, metrics, mod

    mod.enable_features("contrib")
    number = domains.atom_domain(T="i64")
    if threshold is None:
        return measurements.make_gaussian(
            domains.vector_domain(number), metrics.l2_distance(T="f64"), scale
        )
    distance = metrics.l02inf_distance(metrics.absolute_distance(T="f64"))
    return measurements.make_gaussian_threshold(
        domains.map_domain(number, number), distance, scale, threshold
    )


def _check(holds: bool) -> None:
    if not holds:
        raise RuntimeError("A query would cost more privacy than its share of the budget.")
