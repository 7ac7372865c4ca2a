"""Lemma 2 of Riederer et al. (2016): true pairs expect a positive score, false pairs a negative.

The paper gives only a lower bound. The expectations here are exact: in one bin a true pair expects
the mutual information of the two counts, and a false pair −KL(independent ‖ joint). They describe
people without habits. A small gap does not mean that real people are hard to link.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from linkcore.core.arrays import Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.core.runs import positions_within
from linkcore.linkage.paper.score import log_phi

_RATES_ALIKE = 1.2
"""Places whose rates are within this factor are simulated together."""


@dataclass(frozen=True, eq=False)
class BinScores:
    """The mean and variance of one bin's score, at each of some rates."""

    true_mean: Floats
    true_variance: Floats
    false_mean: Floats
    false_variance: Floats


@dataclass(frozen=True)
class Gap:
    """The mean and standard deviation of a pair's score, summed over all bins."""

    true_mean: float
    true_sd: float
    false_mean: float
    false_sd: float

    @property
    def size(self) -> float:
        return self.true_mean - self.false_mean

    @property
    def separation(self) -> float:
        """The gap in standard deviations of the difference between a true and a false score."""
        spread = math.hypot(self.true_sd, self.false_sd)
        return self.size / spread if spread else 0.0


def expected_scores(rate: ArrayLike, p1: float, p2: float) -> BinScores:
    """What one bin adds to the score of a true pair and of a false one, for each λ in `rate`.

    >>> scores = expected_scores([0.5], 0.5, 0.5)
    >>> scores.true_mean.round(5), scores.false_mean.round(5)
    (array([0.10777]), array([-0.10501]))
    """
    case, score, *chances = _outcomes(np.atleast_1d(np.asarray(rate, float)), p1, p2)
    moments: list[Floats] = []
    for chance in chances:
        mean = np.bincount(case, chance * score).astype(float)
        moments += [mean, np.bincount(case, chance * (score - mean[case]) ** 2).astype(float)]
    return BinScores(*moments)


def paper_bound(rate: ArrayLike, p1: float, p2: float) -> Floats:
    """The paper's lower bound on a true pair's expected score. It can fail above `bound_limit`."""
    return 0.5 * (np.asarray(rate, float) * p1 * p2 * (p1 + p2 - p1 * p2)) ** 2


def bound_limit(p1: float, p2: float) -> float:
    """The λ below which the paper proves its bound."""
    return (p1 * p2 / (p1 + p2)) ** 2 / 8


def total_gap(rate: Floats, time_bins: int, p1: float, p2: float) -> Gap:
    """The sum over every bin, empty ones included, of places with these rates."""
    distinct, places = np.unique(rate, return_counts=True)
    scores, bins = expected_scores(distinct, p1, p2), places * float(time_bins)
    return Gap(
        float(bins @ scores.true_mean),
        math.sqrt(bins @ scores.true_variance),
        float(bins @ scores.false_mean),
        math.sqrt(bins @ scores.false_variance),
    )


def draw_scores(
    rate: Floats, time_bins: int, p1: float, p2: float, *, pairs: int, seed: int = 0
) -> tuple[Floats, Floats]:
    """Total scores of true pairs and of false ones, drawn from the model.

    A few coincidences make most of a score, so a normal curve would have the wrong shape. Places
    whose rates are within a fifth of each other are drawn together, at their mean rate.
    """
    step = np.round(np.log(rate) / math.log(_RATES_ALIKE))
    _, group, places = np.unique(step, return_inverse=True, return_counts=True)
    case, score, *chances = _outcomes(np.bincount(group, rate) / places, p1, p2)
    rng = np.random.default_rng(seed)
    totals = np.zeros((2, pairs))
    for i, count in enumerate(places):
        for total, chance in zip(totals, chances, strict=True):
            likeliest = np.flatnonzero(case == i)[np.argsort(-chance[case == i])]
            shares = chance[likeliest] / chance[likeliest].sum()
            total += rng.multinomial(int(count) * time_bins, shares, pairs) @ score[likeliest]
    return totals[0], totals[1]


def _outcomes(rate: Floats, p1: float, p2: float) -> tuple[Ints, Floats, Floats, Floats]:
    """Each pair of counts that matters: its rate's position, its score, and its two chances.

    The chances are for a true pair, then a false one. By the definition of φ, the first is φ times
    the second.
    """
    if not (0 < p1 < 1 and 0 < p2 < 1):
        raise SettingsError("p1 and p2 are probabilities: they must lie between 0 and 1.")
    if not np.all((rate > 0) & np.isfinite(rate)):
        raise SettingsError("The rate of visits must be a number above 0.")
    (least_1, width_1), (least_2, width_2) = _likely_counts(rate * p1), _likely_counts(rate * p2)
    sizes = width_1 * width_2
    case = np.repeat(np.arange(len(rate)), sizes)
    a1, a2 = np.divmod(positions_within(sizes), width_2[case])
    a1, a2, rates = a1 + least_1[case], a2 + least_2[case], rate[case]
    score = log_phi(a1, a2, rates, p1, p2)
    log_apart = _log_poisson(a1, rates * p1) + _log_poisson(a2, rates * p2)
    return case, score, np.exp(log_apart + score), np.exp(log_apart)


def _likely_counts(mean: Floats) -> tuple[Ints, Ints]:
    """The first, and the number, of the Poisson counts that hold all but 1e-13 of the chance."""
    reach = 5 + 9 * np.sqrt(mean)
    least = np.maximum(mean - reach, 0).astype(np.int64)
    return least, np.ceil(mean + reach).astype(np.int64) - least + 1


def _log_poisson(count: Ints, mean: Floats) -> Floats:
    return np.asarray(count * np.log(mean) - mean - gammaln(count + 1))
