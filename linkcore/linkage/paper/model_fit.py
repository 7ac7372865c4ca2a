"""The scores that Lemma 2 predicts for two files, beside the scores that they really give."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, pairs_in
from linkcore.core.units import number_label
from linkcore.linkage.paper.assumptions import (
    FEWEST_PEOPLE,
    PAIRS,
    Comparison,
    Returns,
    compare_pairs,
    count_returns,
    random_pairs,
)
from linkcore.linkage.paper.poisson import PoissonModel
from linkcore.linkage.paper.theory import Gap, total_gap
from linkcore.linkage.result import Linkage
from linkcore.records.study import Truth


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
        """The comparisons that test the model. The attack's links do not: they were chosen by
        score."""
        fair = (self.different, self.same) if self.has_truth else (self.different,)
        return tuple(one for one in fair if one.people >= FEWEST_PEOPLE)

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
    pairs = linkage if truth is None else truth
    some = rng.permutation(len(pairs))[:PAIRS]
    a, b = random_pairs(model, rng)
    if truth is not None:
        strangers = ~pairs_in((a, b), (truth.a, truth.b))
        a, b = a[strangers], b[strangers]
    return ModelFit(
        model,
        total_gap(model.rate, model.bins.clock.count, model.p1, model.p2),
        compare_pairs(model, pairs.a[some], pairs.b[some], same=True, seed=seed),
        compare_pairs(model, a, b, same=False, seed=seed),
        count_returns(model.visits),
        has_truth=truth is not None,
    )


def rates_if(model: PoissonModel, p1: float, p2: float) -> Floats:
    """The λ of each place that would explain the same records under other p1 and p2."""
    first, second = (file.people for file in model.bins.files)
    return model.rate * (first * model.p1 + second * model.p2) / (first * p1 + second * p2)


def describe_fit(fit: ModelFit) -> str:
    """Whether the prediction can be trusted, and why not, in plain words."""
    if fit.fits is None:
        return f"With fewer than {FEWEST_PEOPLE} people in a file, the model cannot be checked."
    if fit.fits:
        if fit.same in fit.checked:
            return (
                "These files fit the model: true and false pairs score much as it predicts. The "
                "gap describes the Poisson matcher alone, at this size of bin."
            )
        return (
            "Random pairs score much as the model predicts. Its prediction for one person's two "
            "accounts cannot be checked without a truth file of at least "
            f"{FEWEST_PEOPLE} pairs."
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
            faults.append(f"{kind} pairs {_departure(pairs)}.")
    return (
        f"These files do not fit the model. {' '.join(faults)} The model gives everyone the same "
        "habits and the same activity, so its gap is no measure of the risk here: attacks that use "
        "habits can link people even where the gap is small."
    )


def _departure(pairs: Comparison) -> str:
    """The mean is mentioned only if it is wrong: it may well agree while the spread does not."""
    spread = f"{number_label(pairs.spread_ratio)} times the predicted spread"
    observed, predicted = map(number_label, (pairs.observed.mean(), pairs.predicted_mean))
    if pairs.is_centred or observed == predicted:
        return f"have scores with {spread}"
    return f"average {observed} where it predicts {predicted}, with {spread}"
