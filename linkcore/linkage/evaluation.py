"""Links counted against the truth. No attack imports this."""

from dataclasses import dataclass, field

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.linkage.result import Linkage
from linkcore.records.study import Truth


@dataclass(frozen=True)
class OperatingPoint:
    """What an attacker gets by accepting some of the links."""

    links: int
    correct: int
    true_pairs: int

    @property
    def precision(self) -> float:
        """The share of the accepted links that are right; NaN if there are none."""
        return self.correct / self.links if self.links else float("nan")

    @property
    def recall(self) -> float:
        return self.correct / self.true_pairs

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.links + self.true_pairs)


@dataclass(frozen=True, eq=False)
class Evaluation:
    linkage: Linkage
    right: Flags = field(repr=False)
    """Whether each link is a true pair. A link that the truth does not list counts as wrong."""
    true_pairs: int

    @property
    def correct(self) -> int:
        return int(self.right.sum())

    @property
    def chance(self) -> float:
        """The correct links expected from pairing everyone at random."""
        return self.true_pairs / max(self.linkage.first.people, self.linkage.second.people)

    def correct_at_precision(self, precision: float) -> int:
        """Correct links in the longest run, from the most confident down, that is this precise."""
        return int(self.right[: precise_run(self.right, precision)].sum())

    def at(self, eccentricity: float) -> OperatingPoint:
        kept = self.linkage.eccentricity >= eccentricity
        return OperatingPoint(int(kept.sum()), int(self.right[kept].sum()), self.true_pairs)

    def curve(self) -> tuple[Floats, Ints, Ints]:
        """Each distinct eccentricity from the highest down, with the links and the correct ones."""
        order = np.argsort(-self.linkage.eccentricity, kind="stable")
        thresholds = self.linkage.eccentricity[order]
        last = np.flatnonzero(np.diff(thresholds, append=-np.inf))
        return thresholds[last], last + 1, np.cumsum(self.right[order], dtype=np.int64)[last]

    def best_trade_off(self) -> OperatingPoint:
        """The threshold with the highest F1, the harmonic mean of precision and recall."""
        _, links, correct = self.curve()
        if len(links) == 0:
            return OperatingPoint(0, 0, self.true_pairs)
        best = np.argmax(correct / (links + self.true_pairs))
        return OperatingPoint(int(links[best]), int(correct[best]), self.true_pairs)


def evaluate(linkage: Linkage, truth: Truth) -> Evaluation:
    """Count the links against true pairs that were read for the same two files."""
    truth.check_fits(linkage.first, linkage.second)
    width = np.int64(linkage.second.people)
    right = np.isin(linkage.a * width + linkage.b, truth.a * width + truth.b)
    return Evaluation(linkage, right, len(truth))


def precise_run(right: Flags | Floats, precision: float) -> int:
    """The length of the longest run of links, from the first, that is this precise."""
    is_precise = np.cumsum(right) >= precision * np.arange(1, len(right) + 1) - 1e-9
    return int(np.flatnonzero(is_precise).max(initial=-1)) + 1
