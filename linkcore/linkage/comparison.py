"""Several attacks on the same two files, side by side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.linkage.attacks import ATTACKS
from linkcore.linkage.evaluation import Evaluation
from linkcore.linkage.result import Linkage


@dataclass(frozen=True, eq=False)
class Contender:
    """One attack's links, and their evaluation."""

    linkage: Linkage
    evaluation: Evaluation | None
    """None without the truth."""
    tuned_with_truth: bool = False

    @property
    def label(self) -> str:
        name = ATTACKS[self.linkage.attack].label
        return f"{name} (tuned with the truth)" if self.tuned_with_truth else name


def standings(contenders: list[Contender], eccentricity: float) -> pd.DataFrame:
    """Each attack's `links` at a threshold and how many are `correct`, or else `expected` to be."""
    rows = []
    for each in contenders:
        kept = each.linkage.at_least(eccentricity)
        row: dict[str, object] = {"attack": each.label, "links": len(kept)}
        if each.evaluation:
            point = each.evaluation.at(eccentricity)
            row |= {"correct": point.correct, "precision": point.precision, "recall": point.recall}
        else:
            row["expected"] = kept.expected_correct
        rows.append(row)
    return pd.DataFrame(rows)


def eccentricity_range(contenders: list[Contender]) -> tuple[float, float]:
    """Whole numbers from below every link's eccentricity to above nearly every one's."""
    margins = [each.linkage.eccentricity for each in contenders if len(each.linkage)]
    low = min((values.min() for values in margins), default=0)
    high = max((np.quantile(values, 0.97) for values in margins), default=0)
    return float(np.floor(min(low, 0))), float(np.ceil(max(high, 1)))
