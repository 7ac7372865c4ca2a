"""An attacker who ignored the protection would report too little in each of these."""

from dataclasses import replace

import numpy as np
import pytest
from crowds import at_places, clones, commuters

import linkcore
from linkcore.records.study import Truth
from linkcore.records.table import HOUR_US
from linkcore.release.protect import protect
from linkcore.release.protections import Protections
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk import links
from linkcore.risk.adapt import rejoined
from linkcore.risk.assessment import conclude, run_attacker, single_out
from linkcore.risk.simulated import same_period

USUAL = RiskSettings()


def release(records, **protections):
    return protect(records, Protections(**protections), b"test")


def share(released, **settings):
    return single_out(released, RiskSettings(**settings)).count.share


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(100, seed=1).a


def test_sightings_are_coarsened_to_match_the_release():
    records = commuters(width_m=200_000, every_h=5)[0]
    released = release(records, cell_m=5000, window_min=1440)
    assert share(released) > 0.95
    assert share(replace(released, cell_m=None, window_min=None)) < 0.2


def test_no_single_attack_is_relied_on(monkeypatch):
    released = Released.unprotected(commuters(every_h=5)[0])
    monkeypatch.setattr(links, "DEFAULT_ATTACK", "poisson")
    assert run_attacker("other_period", released, USUAL).count.share > 0.9


def test_a_company_coarsens_its_own_data_too():
    records = commuters(width_m=6_000_000, every_h=5)[0]
    released = release(records, cell_m=1_000_000)
    assert run_attacker("same_period", released, USUAL).count.share > 0.9
    assert run_attacker("same_period", replace(released, cell_m=None), USUAL).count.share < 0.5


def test_noise_needs_no_exact_match(town):
    released = release(town, noise_m=1500)
    assert share(released) > 0.9
    assert share(replace(released, noise_m=None)) < 0.6


def test_a_sighting_that_was_sampled_away_still_fits_a_habit():
    assert share(release(commuters()[0], sampled_share=0.02)) > 0.9


def test_a_cap_leaves_the_habits():
    assert share(release(commuters()[0], max_records=10)) > 0.9


def test_repeated_noise_is_averaged_away():
    released = release(commuters(width_m=8000)[0], noise_m=2500)
    finding = single_out(released, USUAL)
    assert "averaging" in finding.basis
    assert conclude(released, USUAL, (finding,)).inference.share > 0.7
    unaware = replace(released, noise_m=None)
    assert conclude(unaware, USUAL, (finding,)).inference.share < 0.4


def test_a_clock_shift_is_undone(town):
    shifted = replace(town, time_us=town.time_us + 7 * HOUR_US)
    assert share(replace(Released.unprotected(town), records=shifted)) > 0.98


def test_a_second_file_with_a_shifted_clock_is_linked():
    rng = np.random.default_rng(0)
    records = at_places([rng.permutation(60) for _ in range(80)])
    known = same_period(records, replace(USUAL, seen_share=0.5))
    second = replace(known.records, time_us=known.records.time_us + 15 * HOUR_US)
    truth = Truth(known.person, np.arange(second.people))
    finding = run_attacker("second_file", Released.unprotected(records), USUAL, second, truth)
    assert finding.count.share > 0.9


def test_rotated_pseudonyms_are_rejoined_without_the_truth():
    released = release(commuters(days=14)[0], rotation_days=1)
    view = rejoined(released, 0)
    assert view.records.people == 100
    assert view.purity.min() == 1
    misled = rejoined(replace(released, owner=released.owner[::-1]), 0)
    assert np.array_equal(misled.records.person, view.records.person)
    assert np.array_equal(misled.source_row, view.source_row)


def test_rotation_does_not_hide_people_from_a_company():
    released = release(commuters(days=14)[0], rotation_days=1)
    assert run_attacker("other_period", released, USUAL).count.share > 0.9
    assert run_attacker("home_work", released, USUAL).count.share > 0.9


def test_finding_any_one_pseudonym_exposes_a_person():
    never_twice = at_places(np.arange(1000).reshape(100, 10))
    assert share(release(never_twice, rotation_days=1)) == 1


def test_tied_traces_share_the_credit_whatever_their_order():
    alike_but_for_the_hour = clones(200)
    late_us = (np.arange(8000) % 40 == 39) * alike_but_for_the_hour.person * np.int64(HOUR_US)
    records = replace(alike_but_for_the_hour, time_us=alike_but_for_the_hour.time_us + late_us)
    finding = single_out(Released.unprotected(records), RiskSettings(sightings=1))
    assert finding.exposure.min() == pytest.approx(1 / 200)


def test_an_unrelated_release_scores_chance():
    records, other = (commuters(seed=seed, every_h=5)[0] for seed in (0, 1))
    released = replace(Released.unprotected(records), records=other)
    assert share(released) < 0.05
    for attacker in ("home_work", "same_period", "other_period", "shape"):
        assert run_attacker(attacker, released, USUAL).count.share < 0.05
