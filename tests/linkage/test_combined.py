from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import linkcore
from linkcore.io.samples import PAIRS
from linkcore.linkage.attacks import PAPER_ATTACKS
from linkcore.linkage.calibration import expected_curve, reliability
from linkcore.linkage.combined import evidence
from linkcore.linkage.combined.attack import eccentricities
from linkcore.linkage.combined.distances import nearness
from linkcore.linkage.combined.features import NAMES, FeatureBuilder
from linkcore.linkage.combined.reasons import GROUPS
from linkcore.linkage.combined.traces import SCALES_M, trace_pair
from linkcore.linkage.engine.beliefs import propagate_beliefs
from linkcore.records.build import build_records, take_rows
from linkcore.records.study import Study, Truth
from linkcore.records.table import HOUR_US
from linkcore.simulation.pure_model import simulate_pure_model


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(400, seed=11, overlap=0.6)


@pytest.fixture(scope="module")
def linked(town):
    return linkcore.link(town.a, town.b)


def correct(study, attack="combined", **settings):
    return linkcore.evaluate(
        linkcore.link(study.a, study.b, attack, **settings), study.truth
    ).correct


def shifted(study, hours):
    return replace(study, b=replace(study.b, time_us=study.b.time_us + int(hours * HOUR_US)))


def two_periods():
    records = linkcore.simulate_town(200, seed=4).a
    early = records.time_us < np.median(records.time_us)
    a, b = take_rows(records, early), take_rows(records, ~early)
    return Study(a, b, Truth(*np.intersect1d(a.user_ids, b.user_ids, return_indices=True)[1:]))


STUDIES = {name: lambda name=name: linkcore.load_sample(name) for name in PAIRS} | {
    "two periods": two_periods,
    "pure model": lambda: simulate_pure_model(
        300, places=80, time_bins=200, rate=0.002, p1=0.3, p2=0.3
    ),
}


@pytest.mark.parametrize("name", STUDIES)
def test_it_finds_as_many_as_the_best_of_the_paper(name):
    study = STUDIES[name]()
    assert correct(study) >= max(correct(study, attack) for attack in PAPER_ATTACKS)


def test_faint_coincidences_alone_are_not_mistaken_for_no_overlap():
    study = simulate_pure_model(600, places=30, time_bins=500, rate=0.01, p1=0.2, p2=0.1)
    rng = np.random.default_rng(0)
    a, b = (
        build_records(
            file.user_ids,
            file.person,
            file.time_us // HOUR_US * HOUR_US + rng.integers(HOUR_US, size=len(file)),
            place=file.place,
            place_ids=file.place_ids,
        )
        for file in (study.a, study.b)
    )
    linkage = linkcore.link(a, b)
    found = linkcore.evaluate(linkage, study.truth).correct
    assert found >= 0.97 * correct(replace(study, a=a, b=b), "poisson")
    assert linkage.expected_correct == pytest.approx(found, rel=0.2)


def test_probabilities_and_overlap_are_honest(town, linked):
    found = linkcore.evaluate(linked, town.truth)
    assert linked.expected_correct == pytest.approx(found.correct, rel=0.2)
    assert linked.model.overlap == pytest.approx(len(town.truth), rel=0.15)
    assert found.right[linked.probability > 0.9].mean() > 0.9
    assert (np.diff(linked.probability) <= 0).all()
    assert len(set(linked.a)) == len(set(linked.b)) == len(linked)


def test_eccentricity_is_the_lead_over_the_best_other_candidate():
    chance = np.array([0.7, 0.2, 0.6, 1e-4])
    score = logit(chance)
    # The best rivals: the second pair, the first pair, and twice having no partner.
    rival = logit([0.2, 0.7, 0.4, 1 - 1e-4])
    found = eccentricities(np.array([0, 0, 1, 2]), score)
    assert found == pytest.approx((score - rival) / score.std())


def test_files_of_different_people_promise_almost_no_links():
    study = linkcore.simulate_town(400, seed=12, overlap=0.0)
    assert linkcore.link(study.a, study.b).expected_correct < 0.02 * 400


@pytest.mark.parametrize("hours", [-15, 5.5, 23])
def test_a_clock_offset_is_found_and_undone(town, linked, hours):
    assert not linked.clock
    study = shifted(town, hours)
    linkage = linkcore.link(study.a, study.b)
    assert linkage.clock.hours == hours
    assert linkage.to_frame().equals(linked.to_frame())


def test_the_papers_attacks_can_have_the_same_correction(town):
    study = shifted(town, 7)
    assert correct(study, "poisson", align_clocks=True) == correct(town, "poisson")
    assert correct(study, "poisson") < 0.7 * correct(town, "poisson")


def test_local_time_taken_for_utc_is_undone_across_summer_time():
    study = linkcore.simulate_town(300, seed=5, days=84)
    utc = pd.to_datetime(study.b.time_us, unit="us", utc=True)
    local = utc.tz_convert("America/New_York").tz_localize(None).as_unit("us").asi8
    clock = linkcore.link(study.a, replace(study.b, time_us=local)).clock
    assert (clock.hours, clock.summer_hours, clock.zone) == (-5, 1, "America/New_York")
    assert "5 h behind" in str(clock)


def test_the_order_of_the_files_makes_no_difference(town, linked):
    sure = linked.probability > 0.8
    turned = linkcore.link(town.b, town.a)
    pairs = set(zip(turned.b, turned.a, strict=True))
    assert set(zip(linked.a[sure], linked.b[sure], strict=True)) <= pairs


def test_nearness_equals_a_plain_sum_over_places(town):
    side, person = trace_pair(town.a, town.b, 0).sides[0].places, np.array([3])
    own = slice(*side.starts[3:5])
    position = side.position[:, own].astype(float)
    apart2 = ((position[:, :, None] - position[:, None]) ** 2).sum(axis=0)
    expected = (
        np.maximum(1 - apart2[..., None] / SCALES_M**2, 0).transpose(0, 2, 1) @ side.share[own]
    )
    assert nearness(side, person, side, person)[1][:, :-1] == pytest.approx(expected, abs=1e-5)


def test_a_meeting_and_a_clash_are_told_apart():
    def seen(*rows):
        return linkcore.read(pd.DataFrame(rows, columns=["user", "time", "lat", "lon"]))

    a = seen(("ann", "2024-03-04 10:00", 50.1, 8.1))
    b = seen(("beside", "2024-03-04 10:02", 50.1, 8.1), ("far", "2024-03-04 10:02", 52.1, 8.1))
    beside, far = FeatureBuilder.of(trace_pair(a, b, 0)).features(
        np.array([0, 0]), np.array([0, 1])
    )
    clashes, first_meeting = np.isin(NAMES, evidence.CLASHES), NAMES.index(evidence.MEETINGS[0])
    assert np.expm1([beside[first_meeting], far[first_meeting]]) == pytest.approx([1, 0])
    assert np.expm1([beside[clashes], far[clashes]]) == pytest.approx(np.array([[0] * 3, [1] * 3]))


def test_beliefs_equal_a_sum_over_all_matchings_on_a_tree():
    a, b = np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 2])
    log_ratio = np.random.default_rng(0).normal(1, 2, 5)
    odds = np.exp(log_ratio) * 1.5 / (1.5 * 1.5)
    total, held = 0.0, np.zeros(5)
    for links in map(list, (c for size in range(4) for c in combinations(range(5), size))):
        if all(a[i] != a[j] and b[i] != b[j] for i, j in permutations(links, 2)):
            total += odds[links].prod()
            held[links] += odds[links].prod()
    assert expit(propagate_beliefs(log_ratio, a, b, (3, 3), 1.5).log_odds) == pytest.approx(
        held / total
    )


def test_the_reasons_for_a_sure_link_speak_for_it(linked):
    reasons = linked.model.evidence(linked.a[0], linked.b[0])
    assert set(GROUPS) == set(reasons["reason"])
    assert reasons["weight"].sum() > 5
    assert "of A's visits" in reasons.set_index("reason")["found"]["The same places"]


def test_expected_curve_and_reliability_by_hand():
    probability = np.array([1.0, 0.55, 0.55])
    recall, precision = expected_curve(probability, overlap=4)
    assert recall == pytest.approx([0.25, 0.3875, 0.525])
    assert precision == pytest.approx([1, 0.775, 0.7])
    bands = reliability(probability, np.array([True, True, False]))
    assert bands.to_numpy().tolist() == [[0.55, 0.5, 2], [1, 1, 1]]
