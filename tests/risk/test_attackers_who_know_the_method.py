"""Protections that only remove rows or cut traces up get no credit for an attacker's ignorance."""

from dataclasses import replace

import numpy as np
import pytest
from crowds import at_places, commuters

import linkcore
from linkcore.attack import stitching as rejoin
from linkcore.records.study import Truth
from linkcore.release.protect import protect
from linkcore.release.protections import Protections
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk import attackers, links, sightings
from linkcore.risk.adapt import as_published, rejoined
from linkcore.risk.assessment import conclude, run_attacker, single_out
from linkcore.risk.counts import Finding
from linkcore.risk.draws import sample_of_people
from linkcore.risk.simulated import other_period

USUAL = RiskSettings()


def release(records, **protections):
    return protect(records, Protections(**protections), b"test")


def untold(released):
    return replace(released, in_period=None, in_scope=None, scope_of=None)


def only_attack(monkeypatch, name):
    monkeypatch.setattr(links, "DEFAULT_ATTACK", name)
    monkeypatch.setattr(links, "ATTACKS", {name: links.ATTACKS[name]})
    monkeypatch.setattr(links, "_BY_TIME", name)


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(100, seed=1).a


@pytest.mark.parametrize(
    "protections",
    [
        {"last_days": 3, "noise_m": 5000},
        {"hide_top_places": 4, "window_min": 43_200},
        {"drop_night_hours": 22, "cell_m": 20_000},
        {"min_visitors": 50},
    ],
    ids=["period", "top places", "hours", "rare places"],
)
def test_sightings_that_cannot_be_in_the_release_are_not_wasted(town, protections):
    released = release(town, **protections)
    told, ignorant = (single_out(r, USUAL).count.share for r in (released, untold(released)))
    assert told > max(0.6, ignorant + 0.3)


def test_which_records_were_sampled_stays_a_secret(town):
    assert release(town, sampled_share=0.1, max_records=5).publishable is None
    whole, thinned = (release(town, last_days=7, sampled_share=s) for s in (None, 0.1))
    assert np.array_equal(whole.publishable, thinned.publishable)
    assert np.array_equal(np.flatnonzero(whole.publishable), np.sort(whole.source_row))


def test_sightings_may_all_fall_under_one_pseudonym(town):
    finding = single_out(release(town, cell_m=20_000, rotation_days=1), USUAL)
    assert "one pseudonym" in finding.basis
    assert finding.count.share > 0.5


def test_many_noisy_records_together_give_their_places_away(monkeypatch):
    released = release(commuters(300, 14, width_m=10_000)[0], noise_m=3000, window_min=43_200)
    finding = single_out(released, USUAL)
    assert "where the noisy records came from" in finding.basis
    monkeypatch.setattr(sightings, "_DEBLURRED_ODDS", ())
    assert finding.count.share > 1.5 * single_out(released, USUAL).count.share


def test_identical_people_are_not_singled_out_and_the_rest_are():
    twins_and_others = [[i // 2] * 4 for i in range(60)] + [[i] * 4 for i in range(100, 140)]
    finding = single_out(Released.unprotected(at_places(twins_and_others)), USUAL)
    assert finding.exposure.tolist() == [0] * 60 + [1] * 40


def test_with_homes_hidden_the_workplace_is_enough():
    released = release(commuters(days=7, width_m=100_000)[0], hide_top_places=1)
    assert run_attacker("home_work", released, USUAL).count.share > 0.9
    assert run_attacker("home_work", untold(released), USUAL).count.share < 0.3


@pytest.mark.parametrize("name", ["same_period", "other_period", "second_file"])
def test_companies_set_aside_the_places_that_are_hidden(monkeypatch, name):
    """Each person's top place is a neighbour's second, so it points to the wrong trace."""
    only_attack(monkeypatch, "wyci")
    records = at_places([[i, i, i, (i + 1) % 80] * 40 for i in range(80)])
    released, everyone = release(records, hide_top_places=1), np.arange(80)
    told, ignorant = (
        run_attacker(name, r, USUAL, records, Truth(everyone, everyone)).count.share
        for r in (released, untold(released))
    )
    assert told > 0.9 > 0.1 > ignorant


def test_a_company_with_history_attacks_all_of_a_short_period(town):
    released = release(town, last_days=3)
    assert other_period(released, USUAL)[1][released.source_row].all()


def test_pseudonyms_that_cannot_be_rejoined_are_linked_one_by_one(monkeypatch):
    monkeypatch.setattr(links, "views_to_link", lambda released, seed: [])
    records, everyone = at_places(np.arange(800).reshape(80, 10)), np.arange(80)
    released = release(records, rotation_days=1)
    finding = run_attacker("second_file", released, USUAL, records, Truth(everyone, everyone))
    assert finding.count.share == 1


def test_without_true_pairs_pseudonyms_are_linked_term_by_term(monkeypatch):
    records = commuters(40, days=4)[0]
    released = release(records, rotation_days=1)
    scrap = as_published(released).keep(released.records.person == 0)
    monkeypatch.setattr(links, "views_to_link", lambda released, seed: [scrap])
    assert run_attacker("second_file", released, USUAL, records).count.share > 0.7


def test_regrouping_mends_mistakes_in_rejoining(town, monkeypatch):
    def purity():
        view = rejoined(release(town, rotation_days=1), 0)
        return np.average(view.purity, weights=view.records.records_per_person)

    mended = purity()
    monkeypatch.setattr(rejoin, "_ROUNDS", 0)
    assert mended > purity() + 0.03


def test_on_a_large_file_the_shape_attacker_seeks_some_people_among_all(town, monkeypatch):
    real, sizes = attackers.rank_by_shape, []

    def watched(known, released, *others):
        sizes.append((known.people, released.people))
        return real(known, released, *others)

    monkeypatch.setattr(attackers, "rank_by_shape", watched)
    monkeypatch.setattr(attackers, "MOST_TARGETS", 30)
    finding = run_attacker("shape", Released.unprotected(town), USUAL)
    assert sizes == [(30, 100)]
    assert finding.count.of == 100 and finding.count.high > 10
    assert "30 people drawn at random" in finding.basis


def test_on_a_large_file_other_attacks_step_in_if_the_default_links_few(monkeypatch):
    monkeypatch.setattr(links, "DEFAULT_ATTACK", "poisson")
    monkeypatch.setattr(links, "MOST_TARGETS", 30)
    finding = run_attacker("other_period", Released.unprotected(commuters(every_h=5)[0]), USUAL)
    assert np.isfinite(finding.exposure).sum() == 30
    assert finding.count.share > 0.9


def test_people_who_were_not_sought_do_not_count_as_safe():
    released = Released.unprotected(commuters(days=3)[0])
    nobody = Finding.measured("acquaintance", np.zeros(100), 1, "")
    some = Finding.measured("shape", np.where(sample_of_people(100, 30, 0), 1, np.nan), 1, "")
    assert conclude(released, USUAL, (nobody, some)).inference.share == 1
