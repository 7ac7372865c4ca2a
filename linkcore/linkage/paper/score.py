"""The score of one bin in Riederer et al. (2016).

A person visits a bin Poisson(λ) times, and two services record each visit with probabilities p1
and p2. φ is how much likelier the counts (a1, a2) are for one person than for two.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from linkcore.core.arrays import Floats


def log_phi(
    a1: ArrayLike, a2: ArrayLike, rate: ArrayLike, p1: float, p2: float, terms: int | None = None
) -> Floats:
    """ln φ, exactly, or by Theorem 1's series cut off after `terms` terms.

    The counts are bivariate Poisson, so the paper's infinite series has a finite form, which is
    used here. Its Lemma 1 (iv) has a wrong sign; form (iii) is the one that this agrees with.

    >>> round(float(log_phi(1, 1, 0.01, 0.4, 0.2)), 6)
    4.610759
    """
    counts_1, counts_2, rates = np.broadcast_arrays(*(np.asarray(x, float) for x in (a1, a2, rate)))
    flat = counts_1.ravel(), counts_2.ravel(), rates.ravel()
    score = _exact(*flat, p1, p2) if terms is None else _truncated(*flat, p1, p2, terms)
    return score.reshape(rates.shape)


def _exact(a1: Floats, a2: Floats, rate: Floats, p1: float, p2: float) -> Floats:
    log_unseen = np.log(rate) + np.log1p(-p1) + np.log1p(-p2)
    log_sum, log_term = np.zeros(len(rate)), np.zeros(len(rate))
    most = np.minimum(a1, a2)
    live = np.arange(len(rate))
    for k in range(int(most.max(initial=0))):
        live = live[most[live] > k]
        log_term[live] += np.log((a1[live] - k) * (a2[live] - k) / (k + 1)) - log_unseen[live]
        log_sum[live] = np.logaddexp(log_sum[live], log_term[live])
    return rate * p1 * p2 + a1 * np.log1p(-p2) + a2 * np.log1p(-p1) + log_sum


def _truncated(a1: Floats, a2: Floats, rate: Floats, p1: float, p2: float, terms: int) -> Floats:
    """Theorem 1 gives the numerator at least 2·max(a1, a2) terms. Its bound needs λ < 1/2."""
    lengths = np.full(len(rate), terms)
    joint = _series(rate, np.maximum(lengths, 2 * np.maximum(a1, a2)), (a1, p1), (a2, p2))
    return rate + joint - _series(rate, lengths, (a1, p1)) - _series(rate, lengths, (a2, p2))


def _series(rate: Floats, lengths: np.ndarray, *seen: tuple[Floats, float]) -> Floats:
    """ln Σ_k λ^k/k! · Π C(k, a)(1 − p)^(k − a), from the least k that the counts allow."""
    first = np.max([count for count, _ in seen], axis=0)
    log_sum = np.full(len(rate), -np.inf)
    live = np.arange(len(rate))
    for step in range(int(lengths.max(initial=0))):
        live = live[lengths[live] > step]
        k = first[live] + step
        log_term = k * np.log(rate[live]) - gammaln(k + 1)
        for count, p in seen:
            missed = k - count[live]
            log_term += gammaln(k + 1) - gammaln(count[live] + 1) - gammaln(missed + 1)
            log_term += missed * np.log1p(-p)
        log_sum[live] = np.logaddexp(log_sum[live], log_term)
    return log_sum
