"""Exposed people as counts with intervals, and what one attacker found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linkcore.core.arrays import Floats

_Z = 1.959964
NEARLY_ALL = 0.98
"""An attacker who has exposed this share of the people tries nothing further."""


@dataclass(frozen=True)
class Count:
    """People exposed, out of those in the release. None means not measured."""

    exposed: int | None
    of: int
    low: int | None = None
    high: int | None = None
    """With `low`, a 95% interval."""
    chance: float | None = None
    """The people whom guessing would expose."""

    @classmethod
    def of_people(cls, exposure: Floats, chance: float, people: int | None = None) -> "Count":
        """From each person's chance of exposure, NaN for those who were not looked for.

        The interval is Wilson's on the number of targets, however often each was tried.
        """
        people, tried = people or len(exposure), int(np.isfinite(exposure).sum())
        share = float(np.nanmean(exposure))
        low, high = _wilson(share, tried)
        low, high = math.floor(low * people + 1e-6), math.ceil(high * people - 1e-6)
        return cls(round(share * people), people, low, high, chance)

    @classmethod
    def exactly(cls, exposed: int, people: int) -> "Count":
        return cls(exposed, people, exposed, exposed)

    @property
    def share(self) -> float | None:
        return None if self.exposed is None else self.exposed / max(self.of, 1)

    def at_least(self, exposed: int) -> "Count":
        found, low, high = (max(n or 0, exposed) for n in (self.exposed, self.low, self.high))
        return self if found == self.exposed else replace(self, exposed=found, low=low, high=high)


def _wilson(share: float, tried: int) -> tuple[float, float]:
    pull = _Z**2 / tried
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(max(pull * share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    return middle - half, middle + half


def pooled(counts: Sequence[Count], people: int, is_random: bool = True) -> Count:
    """The mean share over draws, of `people`.

    If the release `is_random`, the export is one more draw, so the interval is widened until it
    would hold a new one. Otherwise it is widened by the error of the mean.
    """
    shares = np.array([[c.exposed, c.low, c.high] for c in counts], float)
    shares /= [[count.of] for count in counts]
    mean, low, high = shares.mean(axis=0) * people
    low_of_mean, high_of_mean = _wilson(mean / people, people)
    low, high = min(low, low_of_mean * people), max(high, high_of_mean * people)
    reach = _Z * shares[:, 0].std(ddof=1) * people if len(counts) > 1 else 0
    reach /= 1 if is_random else math.sqrt(len(counts))
    return Count(
        round(mean),
        people,
        max(math.floor(min(low, mean - reach) + 1e-6), 0),
        min(math.ceil(max(high, mean + reach) - 1e-6), people),
        counts[0].chance,
    )


@dataclass(frozen=True, eq=False)
class Finding:
    """What one attacker achieved."""

    attacker: str
    """One of the settings' attackers, or `second_file` for the holder of a real second file."""
    count: Count
    exposure: Floats | None = field(default=None, repr=False)
    """Each original person's chance of being exposed; NaN if not looked for."""
    basis: str = ""
    """Where the count comes from, or why the attacker was not run. Sentences."""
    obstacle: str = ""
    """Why a low count would prove nothing, if so. It rules out `below_threshold`."""
    method: str = ""
    """The attack that did best."""
    draws: int = 1
    is_bound: bool = False
    """Whether the count is proved rather than measured, so that further draws add nothing."""

    @classmethod
    def not_run(cls, attacker: str, people: int, why: str, obstacle: str = "") -> "Finding":
        return cls(attacker, Count(None, people), None, f"Not run: {why}", obstacle)

    @classmethod
    def over_draws(cls, findings: Sequence["Finding"], is_random: bool) -> "Finding":
        measured = [finding for finding in findings if finding.exposure is not None]
        if len(measured) < 2:
            return (measured or findings)[0]
        exposures = np.array([finding.exposure for finding in measured])
        tries = np.isfinite(exposures).sum(axis=0)
        return replace(
            measured[0],
            count=pooled([finding.count for finding in measured], findings[0].count.of, is_random),
            exposure=np.nansum(exposures, axis=0) / np.where(tries, tries, np.nan),
            basis=f"{measured[0].basis} The count is the mean of {len(measured)} draws.",
            draws=len(measured),
        )
