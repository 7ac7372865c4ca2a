"""The scores that Lemma 2 predicts for two files, beside the scores that they really give."""

import math
from dataclasses import dataclass

import numpy as np

from linkcore.arrays import Floats, Ints
from linkcore.linkage.poisson import PoissonModel, pair_scores
from linkcore.linkage.result import Linkage
from linkcore.linkage.theory import Gap, draw_scores, total_gap
from linkcore.linkage.visits import Visits
from linkcore.records.study import Truth

_PAIRS = 4000
_FEWEST_PEOPLE = 20
_SPREAD_TOLERANCE = 1.5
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
    def agrees(self) -> bool:
        """Whether mean and spread are near enough the prediction, allowing for few people."""
        noise = 2 / math.sqrt(self.people)
        widest = _SPREAD_TOLERANCE + noise
        centred = abs(self.shift_sd) <= _SHIFT_TOLERANCE_SD + noise
        return centred and 1 / widest <= self.spread_ratio <= widest


@dataclass(frozen=True)
class Returns:
    """Pairs of one person's visits that are to the same place.

    Where files seldom coincide, every score is near zero whether the model holds or not. This
    tests its main assumption directly: that nobody has places of their own.
    """

    observed: float
    predicted: float

    @property
    def agrees(self) -> bool:
        noise = 4 * math.sqrt(self.predicted + 1)
        return self.observed <= _SPREAD_TOLERANCE * self.predicted + noise


@dataclass(frozen=True, eq=False)
class ModelFit:
    model: PoissonModel
    gap: Gap
    same: Comparison
    """True pairs if `has_truth`; otherwise the attack's own links, which may be wrong."""
    different: Comparison
    """Pairs drawn at random, leaving out any that the truth lists."""
    returns: Returns
    has_truth: bool

    @property
    def checked(self) -> tuple[Comparison, ...]:
        """Links are chosen for their high scores, so they cannot test the prediction."""
        fair = (self.different, self.same) if self.has_truth else (self.different,)
        return tuple(one for one in fair if one.people >= _FEWEST_PEOPLE)

    @property
    def fits(self) -> bool | None:
        """Whether the files behave as the model says. None if there are too few people to tell."""
        if not self.checked:
            return None
        return self.returns.agrees and all(one.agrees for one in self.checked)


def check_fit(linkage: Linkage, truth: Truth | None = None, seed: int = 0) -> ModelFit:
    """Compare a run of the Poisson attack with what its own model predicts."""
    model = linkage.model
    if not isinstance(model, PoissonModel):
        raise TypeError("Only the Poisson attack has a model that predicts its scores.")
    rng = np.random.default_rng(seed)
    parameters = model.rate, model.bins.clock.count, model.p1, model.p2
    gap = total_gap(*parameters)
    drawn_true, drawn_false = draw_scores(*parameters, pairs=_PAIRS, seed=seed)

    def observe(a: Ints, b: Ints) -> Floats:
        return pair_scores(model, a, b) if len(a) else np.zeros(0)

    pairs = linkage if truth is None else truth
    some = rng.permutation(len(pairs))[:_PAIRS]
    same = observe(pairs.a[some], pairs.b[some])

    people = linkage.first.people, linkage.second.people
    keys = rng.choice(math.prod(people), min(math.prod(people), _PAIRS), replace=False)
    if truth is not None:
        keys = keys[~np.isin(keys, truth.a.astype(np.int64) * people[1] + truth.b)]
    different = observe(*np.divmod(keys, people[1]))
    return ModelFit(
        model,
        gap,
        Comparison(drawn_true, same, gap.true_mean, gap.true_sd, len(same)),
        Comparison(drawn_false, different, gap.false_mean, gap.false_sd, min(*people, len(keys))),
        count_returns(model.visits),
        has_truth=truth is not None,
    )


def count_returns(counted: Visits) -> Returns:
    def pairs(counts: Ints) -> float:
        return float(counts @ (counts - 1.0)) / 2

    observed = predicted = 0.0
    for visits in counted.in_places:
        same_place = pairs(visits.sum(axis=0)) / max(pairs(visits.data.sum(keepdims=True)), 1)
        observed += pairs(visits.data)
        predicted += pairs(visits.sum(axis=1)) * same_place
    return Returns(observed, predicted)


def rates_if(model: PoissonModel, p1: float, p2: float) -> Floats:
    """The λ of each place that would explain the same records under other p1 and p2."""
    first, second = (file.people for file in model.bins.files)
    return model.rate * (first * model.p1 + second * model.p2) / (first * p1 + second * p2)


def describe_fit(fit: ModelFit) -> str:
    """Whether the prediction can be trusted, and why not, in plain words."""
    if fit.fits is None:
        return f"With fewer than {_FEWEST_PEOPLE} people in a file, the model cannot be checked."
    if fit.fits:
        if fit.same in fit.checked:
            return (
                "These files fit the model: true and false pairs score much as it predicts. The "
                "gap describes the Poisson matcher alone, at this size of bin."
            )
        return (
            "Random pairs score much as the model predicts. Its prediction for one person's two "
            "accounts cannot be checked without a truth file of at least "
            f"{_FEWEST_PEOPLE} pairs."
        )
    faults = []
    if not fit.returns.agrees:
        times = fit.returns.observed / fit.returns.predicted
        faults.append(
            f"People return to their own places {times:,.1f} times as often as predicted."
        )
    for pairs in fit.checked:
        if not pairs.agrees:
            kind = "True" if pairs is fit.same else "False" if fit.has_truth else "Random"
            faults.append(
                f"{kind} pairs average {pairs.observed.mean():,.2f} where it predicts "
                f"{pairs.predicted_mean:,.2f}, with {pairs.spread_ratio:,.1f} times its "
                "spread."
            )
    return (
        f"These files do not fit the model. {' '.join(faults)} The model gives everyone the same "
        "habits and the same activity, so its gap is no measure of the risk here: attacks that use "
        "habits can link people even where the gap is small."
    )
