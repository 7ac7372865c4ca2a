"""Exposed people as counts with intervals, and what one attacker found."""

import math
from dataclasses import dataclass, field

import numpy as np

from linkcore.core.arrays import Floats

_Z = 1.959964
NEARLY_ALL = 0.98
"""An attacker who has exposed this share of those who can be found tries no further tactic."""


@dataclass(frozen=True)
class Count:
    """People exposed, out of all those in the original file. None means not measured."""

    exposed: int | None
    of: int
    low: int | None = None
    high: int | None = None
    """With `low`, a 95% interval."""
    chance: float | None = None
    """The people whom guessing would expose."""

    @classmethod
    def of_people(cls, exposure: Floats, chance: float) -> "Count":
        """From each person's chance of exposure, NaN for those who were not drawn as targets.

        The interval is Wilson's on the number of targets, however often each was tried.
        """
        people, tried = len(exposure), int(np.isfinite(exposure).sum())
        share, pull = float(np.nanmean(exposure)), _Z**2 / tried
        middle = (share + pull / 2) / (1 + pull)
        half = math.sqrt(max(pull * share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
        low = math.floor((middle - half) * people + 1e-6)
        high = math.ceil((middle + half) * people - 1e-6)
        return cls(round(share * people), people, low, high, chance)

    @property
    def share(self) -> float | None:
        return None if self.exposed is None else self.exposed / self.of


@dataclass(frozen=True, eq=False)
class Finding:
    """What one attacker achieved."""

    attacker: str
    """One of the settings' attackers, or `second_file` for the holder of a real second file."""
    count: Count
    exposure: Floats | None = field(default=None, repr=False)
    """Each original person's chance of being exposed; NaN if not drawn as a target."""
    basis: str = ""
    """Where the count comes from, or why the attacker was not run. A sentence."""
    obstacle: str = ""
    """Why a low count would prove nothing, if so. It rules out `below_threshold`."""

    @classmethod
    def measured(cls, attacker: str, exposure: Floats, chance: float, basis: str) -> "Finding":
        return cls(attacker, Count.of_people(exposure, chance), exposure, basis)

    @classmethod
    def not_run(cls, attacker: str, people: int, why: str, obstacle: str = "") -> "Finding":
        return cls(attacker, Count(None, people), None, f"Not run: {why}", obstacle)
