"""Tests of the Poisson model's assumptions that need no truth."""

import math
from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.paper.poisson import PoissonModel, pair_scores
from linkcore.linkage.paper.theory import draw_scores, total_gap
from linkcore.linkage.paper.visits import Visits

PAIRS = 4000
FEWEST_PEOPLE = 20
_SPREAD_TOLERANCE = 1.5
"""The factor by which an observed spread, or number of returns, may differ from the prediction."""
_SHIFT_TOLERANCE_SD = 0.5


@dataclass(frozen=True, eq=False)
class Comparison:
    """Predicted and observed total scores of one kind of pair."""

    predicted: Floats
    observed: Floats
    predicted_mean: float
    predicted_sd: float
    people: int
    """How many independent people the observed scores rest on."""

    @property
    def spread_ratio(self) -> float:
        return float(self.observed.std()) / self.predicted_sd

    @property
    def shift_sd(self) -> float:
        """How far the observed mean is above the predicted one, in predicted deviations."""
        return (float(self.observed.mean()) - self.predicted_mean) / self.predicted_sd

    @property
    def is_centred(self) -> bool:
        return abs(self.shift_sd) <= _SHIFT_TOLERANCE_SD + self._noise

    @property
    def agrees(self) -> bool:
        """Whether mean and spread are near enough the prediction, allowing for few people."""
        widest = _SPREAD_TOLERANCE + self._noise
        return self.is_centred and 1 / widest <= self.spread_ratio <= widest

    @property
    def _noise(self) -> float:
        return 2 / math.sqrt(self.people)


@dataclass(frozen=True)
class Returns:
    """Pairs of one person's visits that are to the same place.

    Where files seldom coincide, every score is near zero whether the model holds or not. This
    tests its main assumption directly: that everyone visits places at the same rates.
    """

    observed: float
    predicted: float

    @property
    def agrees(self) -> bool:
        noise = 4 * math.sqrt(self.predicted + 1)
        return self.observed <= _SPREAD_TOLERANCE * self.predicted + noise


def count_returns(counted: Visits) -> Returns:
    def pairs(counts: Ints) -> float:
        return float(counts @ (counts - 1.0)) / 2

    observed = predicted = 0.0
    for visits in counted.in_places:
        same_place = pairs(visits.sum(axis=0)) / max(pairs(visits.data.sum(keepdims=True)), 1)
        observed += pairs(visits.data)
        predicted += pairs(visits.sum(axis=1)) * same_place
    return Returns(observed, predicted)


def compare_pairs(model: PoissonModel, a: Ints, b: Ints, same: bool, seed: int) -> Comparison:
    """These pairs' scores against those predicted for one person (`same`) or for two."""
    parameters = model.rate, model.bins.clock.count, model.p1, model.p2
    gap = total_gap(*parameters)
    drawn_true, drawn_false = draw_scores(*parameters, pairs=PAIRS, seed=seed)
    observed = pair_scores(model, a, b) if len(a) else np.zeros(0)
    people = min(*model.scores.shape, len(a))
    if same:
        return Comparison(drawn_true, observed, gap.true_mean, gap.true_sd, people)
    return Comparison(drawn_false, observed, gap.false_mean, gap.false_sd, people)


def random_pairs(model: PoissonModel, rng: np.random.Generator) -> tuple[Ints, Ints]:
    rows, columns = model.scores.shape
    return np.divmod(rng.choice(rows * columns, min(rows * columns, PAIRS), replace=False), columns)
