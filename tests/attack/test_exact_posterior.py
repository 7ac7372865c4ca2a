"""The attacker's probabilities beside a sum over every matching of people and of events."""

from itertools import permutations
from math import comb, factorial

import numpy as np
import pytest
from crowds import MONDAY_US, ids
from scipy.special import expit, gammaln

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.linking import link
from linkcore.linkage.engine.beliefs import given_rivals
from linkcore.records.build import build_records
from linkcore.records.table import DAY_US
from linkcore.records.time.calendars import Windows
from linkcore.release.channel import Channel
from linkcore.release.publication import Traces

PEOPLE, PLACES, DAYS, SHAPE, SCALE = 6, 3, 3, 1.0, 0.5


def population(rng, shown, known):
    """Each person visits each place at a gamma rate a day. Counts by person, place and day."""
    rate = rng.gamma(SHAPE, SCALE, (PEOPLE, PLACES, 1)) * np.ones(DAYS)
    shares = shown * known, shown * (1 - known), (1 - shown) * known
    both, published, held = (rng.poisson(rate * share) for share in shares)
    return both + published, both + held


def exact_likelihood(published, held, shown, known):
    """Of one person's two sets of counts, summed over the events that they may share."""
    total = 1.0
    for counts in zip(published, held, strict=True):
        by_events = np.ones(1)
        for a, b in zip(*counts, strict=True):
            day = np.zeros(a + b + 1)
            for j in range(min(a, b) + 1):
                ways = comb(a, j) * comb(b, j) * factorial(j) / factorial(a) / factorial(b)
                alone = (shown * (1 - known)) ** (a - j) * ((1 - shown) * known) ** (b - j)
                day[a + b - j] = ways * (shown * known) ** j * alone
            by_events = np.convolve(by_events, day)
        events, exposure = np.arange(len(by_events)), DAYS * (shown + known - shown * known)
        moments = gammaln(SHAPE + events) - (SHAPE + events) * np.log(1 / SCALE + exposure)
        total *= by_events @ np.exp(moments)
    return total


def exact_posterior(published, held, shown, known):
    fit = np.array([[exact_likelihood(q, p, shown, known) for q in published] for p in held])
    posterior = np.zeros((PEOPLE, PEOPLE))
    for matching in permutations(range(PEOPLE)):
        posterior[range(PEOPLE), matching] += fit[range(PEOPLE), matching].prod()
    return posterior / posterior[0].sum()


def records_of(counts):
    person, place, day = (np.repeat(axis, counts[counts > 0]) for axis in np.nonzero(counts))
    time_us = MONDAY_US + day * DAY_US
    return build_records(ids(PEOPLE), person, time_us, place=place, place_ids=ids(PLACES, "p"))


@pytest.mark.parametrize(("shown", "known"), [(1, 0.25), (0.6, 0.4), (0.3, 0.6)])
def test_the_probabilities_agree_with_the_exact_posterior(shown, known):
    rng, claimed, exact, best = np.random.default_rng(0), [], [], []
    channel = Channel(lambda records: records.time_us, survival=shown, calendar=Windows(DAY_US))
    while len(claimed) < 300:
        published, held = population(rng, shown, known)
        if published.any(axis=(1, 2)).all() and held.any(axis=(1, 2)).all():
            posterior = exact_posterior(published, held, shown, known)
            traces = Traces(records_of(published), channel)
            claims = link(traces, Auxiliary(records_of(held), share=known))
            claimed += list(claims.probability)
            exact += list(posterior[claims.person, claims.pseudonym])
            best += list(posterior[claims.person].max(axis=1))
    assert np.mean(claimed) == pytest.approx(np.mean(exact), abs=0.05)
    assert np.abs(np.subtract(claimed, exact)).mean() < 0.1
    assert np.mean(exact) > 0.97 * np.mean(best)


def test_beliefs_on_a_chain_equal_a_sum_over_all_matchings():
    a, b = np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 2])
    odds = np.random.default_rng(0).gamma(1, 5, 5)
    table = np.c_[np.zeros((3, 3)), np.eye(3)]  # a column of one's own stands for no partner
    table[a, b] = odds
    weights = {seats: table[range(3), seats].prod() for seats in permutations(range(6), 3)}
    exact = [
        sum(weight for seats, weight in weights.items() if seats[i] == j) / sum(weights.values())
        for i, j in zip(a, b, strict=True)
    ]
    assert expit(given_rivals(np.log(odds), a, b, (3, 3))) == pytest.approx(exact)


def test_overwhelming_evidence_keeps_its_order():
    found = given_rivals(np.array([900.0, 905.0]), np.array([0, 0]), np.array([0, 1]), (1, 2))
    assert found == pytest.approx([-5, 5])
