"""From likelihood ratios to claims, with the probability that each is right."""

import numpy as np
from scipy.special import expit

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.claims import Claims
from linkcore.attack.likelihood.ratios import Candidates, find_candidates
from linkcore.core.arrays import Ints
from linkcore.core.runs import best_of_each
from linkcore.linkage.engine.beliefs import given_rivals
from linkcore.release.publication import Traces

_PAIRS = 400_000
_KEEP = 6, 160
"""The fewest and the most candidates for a seat, as `_PAIRS` allows."""
_MOST_MATCHED = 0.95


def link(traces: Traces, known: Auxiliary) -> Claims:
    """Each pseudonym is one person, so every link narrows the others."""
    return claims_from(candidates_to_link(traces, known), traces, known)


def candidates_to_link(traces: Traces, known: Auxiliary) -> Candidates:
    seats = traces.records.people * known.coverage
    return find_candidates(traces, known, int(np.clip(_PAIRS // max(seats, 1), *_KEEP)))


def claims_from(found: Candidates, traces: Traces, known: Auxiliary) -> Claims:
    """For each seat, the pseudonym that is likeliest among one-to-one matchings."""
    people = known.records.people
    matched = _MOST_MATCHED * np.minimum(known.coverage * found.crowd, people)
    prior = np.log(matched / (people - matched) / (found.crowd - matched))
    if traces.channel.pseudonym_us and known.overlap < 1:
        # Nothing shows who was about in a period, and those with more records more often are.
        sizes = known.records.records_per_person
        prior += np.log(sizes / sizes.mean())[found.person]
    log_odds = found.log_ratio + prior[found.seat]
    seat, pseudonym = found.seat, found.pseudonym
    log_odds = given_rivals(log_odds, seat, pseudonym, (len(prior), traces.records.people))
    best = best_of_each(seat, log_odds)
    best = best[np.argsort(-log_odds[best], kind="stable")]
    return Claims(found.person[seat[best]], pseudonym[best], expit(log_odds[best]))


def pick_out(traces: Traces, known: Auxiliary) -> Ints:
    """For each known person, taken alone, the pseudonym that fits best; -1 if none could."""
    found, picked = find_candidates(traces, known, 1), np.full(known.records.people, -1)
    best = best_of_each(found.person, found.log_ratio)
    picked[found.person[best]] = found.pseudonym[best]
    return picked
