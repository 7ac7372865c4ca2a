"""Was this person in the file? Their sightings are set against the counts (Pyrgelis et al. 2018).

The attacker also holds the traces of a comparable crowd, which tell it what each count would be
without the person. Given the crowd's count, the number of other people is negative binomial.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from linkcore.core.arrays import Floats, Ints

_GREATEST_LOG_RATIO = 4.0
_PRIOR_PEOPLE = 0.2
"""Added to the crowd of every figure, as a place where it had nobody is not surely empty."""


@dataclass(frozen=True, eq=False)
class Probes:
    """One for each person and each figure that they were seen in."""

    person: Ints
    added: Floats
    """What the person would add to the count."""
    expected: Floats
    variance: Floats
    expected_people: Floats
    """The last three come from the comparable crowd."""
    are_of_people: bool = True
    """Whether the counts are of people, rather than of what they did."""

    def scaled(self, factor: Floats) -> "Probes":
        """For a crowd that is this many times as large."""
        crowd = self.expected, self.variance, self.expected_people
        expected, variance, people = (factor * part for part in crowd)
        return Probes(self.person, self.added, expected, variance, people, self.are_of_people)


def membership_scores(
    probes: Probes, counts: Floats, minimum: int, hit: float, people: int
) -> list[Floats]:
    """Two ways to rank the people, surest member first.

    `counts` has each probe's published count, or NaN if its figure is left out. `hit` is the chance
    that a member's sighting lies in a figure that they count towards.
    """
    is_shown, ratio = ~np.isnan(counts), np.zeros(len(counts))
    ratio[is_shown] = _if_shown(probes, np.nan_to_num(counts))[is_shown]
    if minimum > 1:
        crowd = probes.expected_people[~is_shown] + _PRIOR_PEOPLE
        with_them, without = (betainc(crowd, room, 0.5) + 1e-300 for room in (minimum - 1, minimum))
        ratio[~is_shown] = with_them / without
    terms = np.log1p(hit * (ratio - 1))
    total = np.bincount(probes.person, terms, people).astype(float)
    # Neighbouring counts err together, so a sum over many of them is less sure than it looks.
    return [total, total / np.sqrt(np.bincount(probes.person, minlength=people) + 1)]


def _if_shown(probes: Probes, counts: Floats) -> Floats:
    """How much likelier each count is with the person in it. Sums of records count as normal."""
    if probes.are_of_people:
        return 2 * counts / (np.maximum(counts - 1, 0) + probes.expected + _PRIOR_PEOPLE)
    excess = counts - probes.expected - probes.added / 2
    log_ratio = probes.added * excess / (probes.variance + probes.added**2 / 2 + 0.5)
    return np.exp(log_ratio.clip(max=_GREATEST_LOG_RATIO))
