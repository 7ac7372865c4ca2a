"""Links counted against the truth. No attack imports this."""

from dataclasses import dataclass, field

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints, pairs_in
from linkcore.linkage.result import Linkage
from linkcore.records.study import Truth

_SURE, _FEWEST_SURE_LINKS, _LEAST_CONFIRMED = 0.9, 10, 0.25
"""A truth is doubted if it confirms under a quarter of ten or more links above 90%."""


@dataclass(frozen=True)
class OperatingPoint:
    """What an attacker gets by accepting some of the links."""

    links: int
    correct: int
    true_pairs: int
    checked: int
    """The links that precision is measured on: all of them, if the truth is complete."""

    @property
    def precision(self) -> float:
        """The share of the checked links that are right; NaN if there are none."""
        return self.correct / self.checked if self.checked else float("nan")

    @property
    def recall(self) -> float:
        """The share of the true pairs that were linked; NaN if there are none."""
        return self.correct / self.true_pairs if self.true_pairs else float("nan")

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.checked + self.true_pairs, 1)


@dataclass(frozen=True, eq=False)
class Evaluation:
    linkage: Linkage
    right: Flags = field(repr=False)
    """Whether the truth lists each link."""
    true_pairs: int
    unknown: Flags = field(repr=False)
    """Whether the truth mentions neither of a link's people. It is then neither right nor wrong."""
    checked: Flags = field(repr=False)
    """The links that precision is measured on; see `Truth.samples`."""

    @property
    def correct(self) -> int:
        return int(self.right.sum())

    @property
    def chance(self) -> float:
        """The correct links expected from pairing everyone at random."""
        return self.true_pairs / max(self.linkage.first.people, self.linkage.second.people)

    @property
    def doubt(self) -> str:
        """A warning if the truth is probably wrong, or ""."""
        if (probability := self.linkage.probability) is None:
            return ""
        return doubt_about_truth(probability[~self.unknown], self.right[~self.unknown])

    def correct_at_precision(self, precision: float) -> int:
        """The most correct links that an attacker gets at this precision, taking links in order."""
        right = self.right[self.checked]
        return int(right[: precise_run(right, precision)].sum())

    def at(self, eccentricity: float) -> OperatingPoint:
        kept = self.linkage.eccentricity >= eccentricity
        correct, checked = int(self.right[kept].sum()), int(self.checked[kept].sum())
        return OperatingPoint(int(kept.sum()), correct, self.true_pairs, checked)

    def curve(self) -> tuple[Floats, Ints, Ints]:
        """Each distinct eccentricity from the highest down, with the checked and correct links."""
        order = np.argsort(-self.linkage.eccentricity, kind="stable")
        order = order[self.checked[order]]
        thresholds = self.linkage.eccentricity[order]
        last = np.flatnonzero(np.diff(thresholds, append=-np.inf))
        return thresholds[last], last + 1, np.cumsum(self.right[order], dtype=np.int64)[last]

    def best_trade_off(self) -> OperatingPoint:
        """The threshold with the highest F1, the harmonic mean of precision and recall."""
        thresholds, checked, correct = self.curve()
        if len(checked) == 0:
            return OperatingPoint(0, 0, self.true_pairs, 0)
        return self.at(thresholds[np.argmax(correct / (checked + self.true_pairs))])


def evaluate(linkage: Linkage, truth: Truth) -> Evaluation:
    """Count the links against true pairs that were read for the same two files."""
    truth.check_fits(linkage.first, linkage.second)
    right = pairs_in((linkage.a, linkage.b), (truth.a, truth.b))
    unknown, checked = ~truth.knows(linkage.a, linkage.b), truth.samples(linkage.a, linkage.b)
    return Evaluation(linkage, right, len(truth), unknown, checked)


def doubt_about_truth(probability: Floats, right: Flags) -> str:
    """A warning if the truth contradicts most of the links that `combined` is sure of, or "".

    If both files number their people from 1, a truth with its columns swapped fits their ids
    perfectly, and makes every attack look harmless. Only the links can show the mistake.
    """
    right = right[probability > _SURE]
    if len(right) < _FEWEST_SURE_LINKS or right.mean() >= _LEAST_CONFIRMED:
        return ""
    return (
        f"The truth file may be wrong: it confirms only {right.sum():,} of {len(right):,} links "
        f"that the attack rates above {_SURE:.0%}. Check that it is for these two files and that "
        "its columns are not swapped."
    )


def precise_run(right: Flags | Floats, precision: float) -> int:
    """The greatest n for which the first n links have at least this precision."""
    is_precise = np.cumsum(right) >= precision * np.arange(1, len(right) + 1) - 1e-9
    return int(np.flatnonzero(is_precise).max(initial=-1)) + 1
