from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from crowds import MONDAY_US, clones, ids

from linkcore.linkage.engine.beliefs import given_rivals
from linkcore.records.build import build_records
from linkcore.records.table import DAY_US, HOUR_US
from linkcore.release.protect import protect
from linkcore.release.protections import Protections
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk import elimination, links
from linkcore.risk.assessment import run_attacker
from linkcore.risk.elimination import eliminate


def on_one_day(traces):
    person = np.repeat(np.arange(len(traces)), [len(trace) for trace in traces])
    place = np.concatenate(traces).astype(np.int32)
    time_us = np.full(len(person), MONDAY_US)
    return build_records(ids(len(traces)), person, time_us, place=place, place_ids=ids(9, "p"))


def claimed(published, seen):
    pieces = on_one_day(published)
    claims = eliminate(pieces, on_one_day(seen), Released.unprotected(pieces), 0.97, 0)
    assert claims.person.tolist() == list(range(len(seen)))
    return claims.pseudonym.tolist(), 1 / (1 + np.exp(-claims.log_odds))


def wanderers(seed, people=300, days=84):
    """With no habits to know them by: each visit is to any of six places."""
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), days)
    time_us = MONDAY_US + rng.integers(0, days * 24, len(person)) * HOUR_US
    place = rng.integers(0, 6, len(person)).astype(np.int32)
    return build_records(ids(people), person, time_us, place=place, place_ids=ids(6, "p"))


def test_only_one_pseudonym_is_in_both_crowds():
    pseudonyms, chance = claimed([[0, 2], [0, 3], [0, 1], [1, 2], [1, 3]], [[0, 1]])
    hit, nobody = 1 + 0.97 / 0.03 / (3 / 5), 0.05 * 5 / 0.03**2
    assert pseudonyms == [2]
    assert chance[0] == pytest.approx(hit**2 / (hit**2 + 4 * hit + nobody))


def test_a_pseudonym_that_is_taken_leaves_the_other():
    published = [[0, 1, 2], [0, 3, 4], [5, 6, 7]]
    assert claimed(published, [[0]])[1][0] < 0.5
    pseudonyms, chance = claimed(published, [[0], [1, 2]])
    assert pseudonyms == [1, 0] and chance.min() > 0.85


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
    believed = 1 / (1 + np.exp(-given_rivals(np.log(odds), a, b, (3, 3))))
    assert believed == pytest.approx(exact)


def test_overwhelming_evidence_keeps_its_order():
    found = given_rivals(np.array([900.0, 905.0]), np.array([0, 0]), np.array([0, 1]), (1, 2))
    assert found == pytest.approx([-5, 5])


def test_coarse_times_with_rotation_stop_a_company_only_if_it_cannot_eliminate(monkeypatch):
    protections = Protections(window_min=7 * 24 * 60, rotation_days=42)
    released, settings = protect(wanderers(0), protections, b"test"), RiskSettings()
    found = run_attacker("same_period", released, settings)
    monkeypatch.setattr(links, "shares_shown", lambda released: [])
    without = run_attacker("same_period", released, settings)
    assert without.count.share < settings.threshold < found.count.share / 2
    assert "elimination" in found.basis


def test_where_crowds_are_too_large_to_search_some_people_are_sought_in_full(monkeypatch):
    released = protect(wanderers(0), Protections(window_min=24 * 60, rotation_days=28), b"test")
    monkeypatch.setattr(elimination, "_PAIRS", 0)
    monkeypatch.setattr(elimination, "usual_budget", lambda seen: 10_000)
    monkeypatch.setattr(links, "views_to_link", lambda released, seed: [])
    monkeypatch.setattr(links, "_directly", lambda *arguments: [])
    cut_short = run_attacker("same_period", released, RiskSettings())
    monkeypatch.setattr(links, "MOST_TARGETS", 10)
    sampled = run_attacker("same_period", released, RiskSettings())
    assert cut_short.count.share < 0.5 and sampled.count.share > 0.9
    assert "10 people drawn at random" in sampled.basis


@pytest.mark.parametrize("crowd", ["strangers", "clones"])
def test_people_who_cannot_be_told_apart_are_not_linked(crowd):
    protections = Protections(window_min=DAY_US / 60e6, rotation_days=7)
    if crowd == "clones":
        released = protect(clones(), protections, b"test")
    else:
        released = replace(protect(wanderers(0), protections, b"test"), original=wanderers(1))
    assert run_attacker("same_period", released, RiskSettings()).count.exposed <= 2
