"""What every attack returns."""

from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.combined.clock import ClockOffset
from linkcore.linkage.engine.matching import Pairs
from linkcore.records.pairing import pair_notices
from linkcore.records.table import Records


class Model(Protocol):
    """What an attack worked out about the two files."""

    @property
    def parameters(self) -> dict[str, float]:
        """What it estimated, or was given."""
        ...

    def evidence(self, a: int, b: int) -> pd.DataFrame:
        """What made the score of one pair, strongest first, with each part's `weight`."""
        ...


@dataclass(frozen=True, eq=False)
class Linkage:
    """Claims that person `a[i]` of `first` is person `b[i]` of `second`, most confident first."""

    attack: str
    first: Records
    second: Records
    a: Ints = field(repr=False)
    b: Ints = field(repr=False)
    score: Floats = field(repr=False)
    """In the attack's own unit. Where there are probabilities, their log-odds."""
    eccentricity: Floats = field(repr=False)
    """By how many standard deviations the score beats that of the person's best other candidate.

    The paper's attacks use the standard deviation of that person's scores. `combined` uses that of
    all plausible pairs' log-odds, and counts having no partner as a candidate.
    """
    model: Model = field(repr=False)
    probability: Floats | None = field(default=None, repr=False)
    clock: ClockOffset | None = None
    """The offset between the files' clocks, if one was sought. `second` is already corrected."""
    shortfall: float = 0.0
    """The best possible matching scores at most this much more; 0 when this one is proved best."""

    @classmethod
    def of_pairs(
        cls,
        attack: str,
        first: Records,
        second: Records,
        pairs: Pairs,
        model: Model,
        rows_are_second: bool = False,
    ) -> "Linkage":
        order = np.lexsort((pairs.tie_keys, -pairs.eccentricity.round(10)))
        a, b = (pairs.columns, pairs.rows) if rows_are_second else (pairs.rows, pairs.columns)
        columns = a[order], b[order], pairs.score[order], pairs.eccentricity[order]
        return cls(attack, first, second, *columns, model, shortfall=pairs.shortfall)

    def __len__(self) -> int:
        return len(self.a)

    def __repr__(self) -> str:
        files = f"{self.first.name!r} and {self.second.name!r}"
        return f"<Linkage by {self.attack}: {len(self):,} links between {files}>"

    @property
    def expected_correct(self) -> float | None:
        """How many of the links the attack itself expects to be right, if it can tell."""
        return None if self.probability is None else float(self.probability.sum())

    @property
    def notices(self) -> tuple[str, ...]:
        """Warnings about the two files, such as that they share no area or no period."""
        return pair_notices(self.first, self.second)

    def at_least(self, eccentricity: float) -> "Linkage":
        """The links whose eccentricity is this or more."""
        kept = self.eccentricity >= eccentricity
        return replace(
            self,
            a=self.a[kept],
            b=self.b[kept],
            score=self.score[kept],
            eccentricity=self.eccentricity[kept],
            probability=None if self.probability is None else self.probability[kept],
        )

    def to_frame(self) -> pd.DataFrame:
        """`user_a`, `user_b`, `score`, `eccentricity`, and any `probability`."""
        frame = pd.DataFrame(
            {
                "user_a": self.first.user_ids[self.a],
                "user_b": self.second.user_ids[self.b],
                "score": self.score,
                "eccentricity": self.eccentricity,
            }
        )
        return frame if self.probability is None else frame.assign(probability=self.probability)
