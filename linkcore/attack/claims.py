"""What an attacker hands in."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Claims:
    """That known person `person[i]` is `pseudonym[i]`, most confident first."""

    person: Ints
    pseudonym: Ints
    probability: Floats | None = None
    """The attacker's own estimate, if it has one."""
    method: str = "Likelihood"

    @classmethod
    def by_margin(cls, pseudonym: Ints, margin: Floats, method: str) -> "Claims":
        """From each known person's best guess and its lead. A tie is no claim."""
        person = np.lexsort((pseudonym, -margin))[: np.count_nonzero(margin > 0)]
        return cls(person, pseudonym[person], None, method)
