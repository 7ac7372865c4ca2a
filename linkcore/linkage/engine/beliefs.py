"""From evidence about pairs to probabilities, given that a person has at most one partner."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled

_ROUNDS = 40
_SETTLED = 1e-3
"""Iteration stops once the expected number of links changes by less than this."""
_SPURIOUS_SHARE = 0.004
"""The share of people who may look linked by chance. It is subtracted from the estimated overlap,
so that the estimate for unrelated files falls to zero."""
_GREATEST_LOG_ODDS = 24.0
_GREATEST_EXPONENT = 300.0
_GREATEST_OVERLAP = 0.98


@dataclass(frozen=True, eq=False)
class Belief:
    log_odds: Floats
    """The log-odds that each pair is one person."""
    overlap: float
    """The expected number of true pairs among the candidates."""


def propagate_beliefs(
    log_ratio: Floats, a: Ints, b: Ints, people: tuple[int, int], overlap: float | None = None
) -> Belief:
    """Belief propagation over matchings in which anyone may stay unmatched.

    `log_ratio` is each pair's log likelihood ratio, for one person against two. `overlap` is the
    number of people in both files, and sets the prior odds of a pair. Unless it is given, each
    round estimates it as the sum of all pairs' probabilities.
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
        found = total - _SPURIOUS_SHARE * min(people) if overlap is None else overlap
    return Belief(np.log(odds * free_a * free_b), total)


def given_rivals(log_odds: Floats, a: Ints, b: Ints, people: tuple[int, int]) -> Floats:
    """Belief propagation for pairs whose prior is already in their log-odds.

    `log_odds` compares each pair with both its people staying unmatched. The result also allows for
    their other candidates.
    """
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
    # Each person's largest term is summed apart, or subtracting it would lose the small ones.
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
