"""The one attacker, against each kind of channel, on crowds whose exposure is known."""

from dataclasses import replace

import numpy as np
import pytest
from crowds import MONDAY_US, at_places, commuters, ids, lookalikes, share_exposed, wanderers

import linkcore
from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.linking import link
from linkcore.attack.traces.stitching import stitch
from linkcore.core.geometry import DEGREE_M
from linkcore.records.build import build_records, reorder_people
from linkcore.records.study import Study
from linkcore.records.table import HOUR_US
from linkcore.release.method import Method
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.publish import publish
from linkcore.release.settings import RiskSettings
from linkcore.risk.simulated import simulate_second_file
from linkcore.risk.workbench import Workbench

LINKERS = ("partner", "same_period", "other_period", "home_work")


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(100, seed=1).a


@pytest.mark.parametrize("attacker", ["acquaintance", *LINKERS])
@pytest.mark.parametrize(
    "protections",
    [
        {"cell_m": 5000, "window_min": 1440},
        {"noise_m": 2000},
        {"sampled_share": 0.1},
        {"max_records": 20},
        {"rotation_days": 1},
        {"hide_top_places": 1},
        {"last_days": 3},
        {"noise_m": 1000, "cell_m": 2000, "window_min": 360, "max_records": 60, "rotation_days": 7},
    ],
    ids=lambda protections: "+".join(protections),
)
def test_commuters_who_live_far_apart_are_found_whatever_the_channel(attacker, protections):
    records = commuters(60, 14, width_m=200_000, every_h=2)[0]
    assert share_exposed(attacker, records, **protections) > 0.85


@pytest.mark.parametrize(
    ("protections", "least"),
    [
        ({"last_days": 3, "noise_m": 5000}, 0.6),
        ({"hide_top_places": 4, "window_min": 43_200}, 0.6),
        ({"drop_night_hours": 22, "cell_m": 20_000}, 0.6),
        ({"min_visitors": 50}, 0.6),
        ({"cell_m": 20_000, "rotation_days": 1}, 0.5),
    ],
    ids=["period", "top places", "hours", "rare places", "one pseudonym"],
)
def test_sightings_that_cannot_help_are_not_wasted(town, protections, least):
    assert share_exposed("acquaintance", town, **protections) > least


def test_seconds_that_survive_are_used(town):
    assert share_exposed("partner", town, cell_m=100_000, sampled_share=0.2) > 0.7
    assert share_exposed("partner", lookalikes()) > 0.98
    assert share_exposed("partner", lookalikes(), window_min=60) < 0.03


def test_people_at_desks_a_few_metres_apart_are_told_apart():
    rng, person = np.random.default_rng(0), np.repeat(np.arange(200), 100)
    lat, lon = (rng.random((2, 200))[:, person] * 100 + rng.normal(0, 2, (2, 20_000))) / DEGREE_M
    time_us = MONDAY_US + np.tile(np.arange(100), 200) * HOUR_US
    desks = build_records(ids(200), person, time_us, lat=lat, lon=lon)
    assert share_exposed("other_period", desks) > 0.9
    assert linkcore.assess(desks).verdict == "above_threshold"


def test_noisy_records_together_give_their_places_away():
    records = commuters(300, 14, width_m=10_000)[0]
    assert share_exposed("acquaintance", records, noise_m=3000, window_min=43_200) > 0.4
    assert share_exposed("same_period", records, noise_m=5000, window_min=43_200) > 0.3


def test_few_pseudonyms_are_in_all_the_crowds_that_one_person_was_seen_in():
    assert share_exposed("same_period", wanderers(0), window_min=10_080, rotation_days=42) > 0.1


def test_finding_any_one_pseudonym_exposes_a_person():
    never_twice = at_places(np.arange(1000).reshape(100, 10))
    assert share_exposed("acquaintance", never_twice, rotation_days=1) == 1


def test_people_with_one_published_trace_are_not_singled_out_and_the_rest_are():
    records = at_places([[i // 2] * 4 for i in range(60)] + [[i] * 4 for i in range(100, 140)])
    records = replace(records, time_us=records.time_us + records.person)
    review = linkcore.assess(records, window_min=60)
    assert review.assessment.findings[0].exposure.tolist() == [0] * 60 + [1] * 40
    assert review.assessment.unique_traces.exposed == 40


def test_rotated_pseudonyms_are_stitched_without_the_truth():
    release = publish(commuters(days=14)[0], Method(Protections(rotation_days=1)))
    group = stitch(release.publication).group
    assert len(set(zip(group, release.provenance.owner, strict=True))) == group.max() + 1 == 100


@pytest.mark.parametrize(
    "protections", [{}, {"noise_m": 1000}, {"window_min": 1440, "rotation_days": 7}]
)
def test_strangers_are_linked_by_chance_alone(protections):
    records, others = (commuters(seed=seed, every_h=5)[0] for seed in (0, 1))
    release = publish(records, Method(Protections(**protections)), b"test")
    claims = link(release.publication, Auxiliary(others, share=1))
    assert (release.provenance.owner[claims.pseudonym] == claims.person).mean() < 0.06
    assert len(claims.person) >= 100


def test_the_order_of_people_changes_no_sure_claim(town):
    release, order = publish(town, Method(Protections(cell_m=2000)), b"test"), np.arange(100)[::-1]
    pairs = []
    for known, person in (town, np.arange(100)), (reorder_people(town, order)[0], order):
        claims = link(release.publication, Auxiliary(known, share=1))
        pairs.append(set(zip(person[claims.person], claims.pseudonym, strict=True)))
    assert pairs[0] == pairs[1] == set(zip(release.provenance.owner, range(100), strict=True))


def test_a_second_file_with_a_shifted_clock_is_linked():
    rng = np.random.default_rng(0)
    records = at_places([rng.permutation(60) for _ in range(80)])
    pair = simulate_second_file(records, "same_period", RiskSettings(seen_share=0.5))
    second = replace(pair.b, time_us=pair.b.time_us + 15 * HOUR_US)
    findings = linkcore.assess(records, second, truth=pair.truth).assessment.findings
    assert {f.attacker: f.count.share for f in findings}["second_file"] > 0.9


def test_a_rotated_release_meets_the_same_attack_with_or_without_true_pairs():
    pair = simulate_second_file(wanderers(0), "same_period", RiskSettings(seen_share=0.5))
    checked, estimated = (
        share_exposed("second_file", pair.a, pair.b, truth, window_min=1440, rotation_days=14)
        for truth in (pair.truth, None)
    )
    assert checked > 0.9 and estimated > 0.8


def test_in_a_large_file_some_people_are_sought_in_the_whole_release():
    records = at_places([[person // 40] * 4 for person in range(6000)])
    records = replace(records, time_us=records.time_us + records.person)
    bench, plan = Workbench(Study(records)), Plan(protections=Protections(window_min=60))
    for attacker in "acquaintance", "partner":
        finding = bench.glance(attacker, plan)
        assert 2000 <= np.isfinite(finding.exposure).sum() < 6000
        assert finding.count.of == 6000 and finding.count.exposed < 10
        assert "people drawn at random" in finding.basis
