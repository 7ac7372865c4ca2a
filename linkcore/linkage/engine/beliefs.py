"""From evidence about pairs to probabilities, given that a person has at most one partner."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled

_ROUNDS = 40
_SETTLED = 1e-3
"""In links: the beliefs have settled once their sum moves by less."""
_DOUBT = 0.004
"""A prior for no overlap at all: this share of people may look linked and yet prove none."""
_GREATEST_LOG_ODDS = 24.0
_GREATEST_EXPONENT = 300.0
_GREATEST_OVERLAP = 0.98


@dataclass(frozen=True, eq=False)
class Belief:
    log_odds: Floats
    """Of each pair being one person."""
    overlap: float
    """The expected number of true pairs among the candidates."""


def believe(
    log_ratio: Floats, a: Ints, b: Ints, people: tuple[int, int], overlap: float | None = None
) -> Belief:
    """Belief propagation over matchings in which anyone may stay unmatched.

    `log_ratio` is how much likelier each pair's evidence is for one person than for two. The
    overlap sets the prior odds of a pair. Unless given, it is estimated along the way, as the sum
    of the probabilities that it leads to.
    """
    found = min(people) / 2 if overlap is None else overlap
    ratio = np.exp(np.clip(log_ratio, -60, 60), dtype=float)
    free_a, free_b = np.ones(len(a)), np.ones(len(a))
    for _ in range(_ROUNDS):
        both = np.clip(found, 0.05, _GREATEST_OVERLAP * min(people))
        prior = both / ((people[0] - both) * (people[1] - both))
        odds = np.minimum(ratio * prior, np.exp(_GREATEST_LOG_ODDS))
        _pass_messages(odds, a, people[0], free_b, free_a)
        total = _pass_messages(odds, b, people[1], free_a, free_b)
        found = total - _DOUBT * min(people) if overlap is None else overlap
    return Belief(np.log(odds * free_a * free_b), total)


def given_rivals(log_odds: Floats, a: Ints, b: Ints, people: tuple[int, int]) -> Floats:
    """The log odds of each pair among its rivals, from its log odds against neither having a
    partner."""
    excess = np.zeros(people[0])
    np.maximum.at(excess, a, log_odds - _GREATEST_EXPONENT)
    odds = np.exp(np.maximum(log_odds - excess[a], -_GREATEST_EXPONENT))
    free_a, free_b = np.ones(len(a)), np.ones(len(a))
    totals = [-1.0]
    for _ in range(_ROUNDS):
        by_a = _pass_messages(odds, a, people[0], free_b, free_a)
        totals.append(_pass_messages(odds, b, people[1], free_a, free_b))
        if max(abs(totals[-1] - by_a), abs(totals[-1] - totals[-2])) < _SETTLED:
            break
    return np.log(odds) + np.log(free_a) + np.log(free_b)


@compiled
def _pass_messages(
    odds: Floats, person: Ints, people: int, partner_free: Floats, free: Floats
) -> float:
    """Set `free` to the chance that each pair's person has no other partner; sum the beliefs.

    `partner_free` holds the same chance for the pair's person in the other file.
    """
    # The strongest demand is kept apart from the rest, which its rounding error would swamp.
    strongest, rest = np.zeros(people), np.ones(people)
    for pair in range(len(odds)):
        own = odds[pair] * partner_free[pair]
        rest[person[pair]] += min(own, strongest[person[pair]])
        strongest[person[pair]] = max(own, strongest[person[pair]])
    total = 0.0
    for pair in range(len(odds)):
        own = odds[pair] * partner_free[pair]
        others = strongest[person[pair]] - own + rest[person[pair]]
        free[pair] = 1 / others
        total += own / (others + own)
    return total
