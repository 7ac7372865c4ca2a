"""Was this person in the file? Their sightings are set against the counts (Pyrgelis et al. 2018).

The attacker also holds the traces of a comparable crowd, which tell it what each count would be
without the person.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from linkcore.core.arrays import Floats, Ints

_GREATEST_LOG_RATIO = 4.0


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

    def scaled(self, factor: Floats) -> "Probes":
        """For a crowd that is this many times as large."""
        crowd = (factor * part for part in (self.expected, self.variance, self.expected_people))
        return Probes(self.person, self.added, *crowd)


def membership_scores(
    probes: Probes, counts: Floats, minimum: int, hit: float, people: int
) -> list[Floats]:
    """Two ways to rank the people, surest member first.

    `counts` has each probe's published count, or NaN if its figure is left out. `hit` is the chance
    that a member's sighting lies in a figure that they count towards.
    """
    excess = counts - probes.expected - probes.added / 2
    if_shown = probes.added * excess / (probes.variance + probes.added**2 / 2 + 0.5)
    room, spread = minimum - 0.5 - probes.expected_people, np.sqrt(probes.expected_people + 0.5)
    if_left_out = (
        log_ndtr((room - 1) / spread) - log_ndtr(room / spread) if minimum > 1 else -np.inf
    )
    ratio = np.where(np.isnan(counts), if_left_out, if_shown.clip(max=_GREATEST_LOG_RATIO))
    terms = np.log1p(hit * np.expm1(ratio))
    total = np.bincount(probes.person, terms, people).astype(float)
    # Neighbouring counts err together, so a sum over many of them is less sure than it looks.
    return [total, total / np.sqrt(np.bincount(probes.person, ~np.isnan(counts), people) + 1)]
