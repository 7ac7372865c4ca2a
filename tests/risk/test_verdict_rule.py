from dataclasses import replace

import numpy as np
import pytest
from crowds import at_places, clones, commuters, ids

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.records.build import build_records, take_rows
from linkcore.release.protect import protect
from linkcore.release.protections import Protections
from linkcore.release.released import Released
from linkcore.release.settings import RiskSettings
from linkcore.risk import sightings
from linkcore.risk.assessment import Count, assess_risk, conclude, run_attacker, single_out
from linkcore.risk.verdict import decide
from linkcore.risk.wording import lead_sentence, reasons

USUAL = RiskSettings()
QUICK = RiskSettings(attackers=("acquaintance", "home_work"))


def assess(records, settings=QUICK, *others):
    return assess_risk(Released.unprotected(records), settings, *others)


def count(exposed):
    return Count.of_people((np.arange(1000) < exposed) * 1.0, 1)


@pytest.mark.parametrize(
    ("exposed", "verdict"),
    [
        ((0, 0, 0), "below_threshold"),
        ((35, 0, 0), "below_threshold"),
        ((40, 0, 0), "cannot_assess"),
        ((50, 0, 0), "cannot_assess"),
        ((0, 51, 0), "above_threshold"),
        ((40, 0, 51), "above_threshold"),
    ],
)
def test_the_rule(exposed, verdict):
    assert decide(tuple(map(count, exposed)), 0.05) == verdict


def test_the_interval_is_wilsons():
    assert (count(100).low, count(100).high) == (82, 121)


def test_a_crowd_of_identical_people_is_below_the_threshold():
    assessment = assess(clones(), USUAL)
    assert assessment.verdict == "below_threshold"
    assert "worst case" in " ".join(reasons(assessment))


def test_distinct_commuters_are_exposed_in_all_three_ways():
    assessment = assess(commuters(every_h=3)[0], USUAL)
    assert assessment.verdict == "above_threshold"
    assert min(count.share for count in assessment.counts.values()) > 0.9
    assert lead_sentence(assessment).startswith("100 of 100 people")


@pytest.mark.parametrize("people", [1, 2, 10, 19])
def test_too_few_people_cannot_be_assessed(people):
    assert assess(clones(people), USUAL).verdict == "cannot_assess"
    assert assess(clones(people), replace(QUICK, threshold=0.9)).verdict == "cannot_assess"


def test_a_few_people_who_are_all_found_are_above_the_threshold():
    assert assess(commuters(5)[0]).verdict == "above_threshold"


def test_a_fresh_id_on_every_row_cannot_be_assessed():
    crowd = clones()
    rows = np.arange(len(crowd))
    records = build_records(ids(len(rows)), rows, crowd.time_us, lat=crowd.lat, lon=crowd.lon)
    assessment = assess(records)
    assert assessment.singling_out.high < 0.05 * assessment.people
    assert assessment.verdict == "cannot_assess"
    assert "id of its own" in " ".join(reasons(assessment))


def test_an_empty_release_cannot_be_assessed():
    assessment = assess_risk(protect(clones(), Protections(min_visitors=1000)), USUAL)
    assert assessment.verdict == "cannot_assess"
    assert assessment.people_removed == 200
    assert [count.exposed for count in assessment.counts.values()] == [None] * 3


def test_a_second_file_from_elsewhere_cannot_reassure():
    crowd = clones()
    assessment = assess(crowd, QUICK, replace(crowd, lon=crowd.lon + 90))
    assert assessment.verdict == "cannot_assess"
    assert "no area or place in common" in assessment.obstacles[0]
    assert {f.attacker: f.count.exposed for f in assessment.findings}["second_file"] is None


def test_a_second_file_from_elsewhere_does_not_hide_a_high_count():
    records = commuters(every_h=5)[0]
    assert (
        assess(records, QUICK, replace(records, lon=records.lon + 90)).verdict == "above_threshold"
    )


def test_no_verdict_is_below_while_an_attacker_is_outstanding():
    released = Released.unprotected(clones())
    assert conclude(released, USUAL, (single_out(released, USUAL),)).verdict == "cannot_assess"
    assert assess(clones(), RiskSettings(attackers=())).verdict == "cannot_assess"


def test_suppression_keeps_the_denominator_and_is_reported():
    loners = [[100 + person] * 4 for person in range(150)]
    pairs = [[person, (person + 1) % 50] * 2 for person in range(50)]
    released = protect(at_places(loners + pairs), Protections(min_visitors=2))
    assessment = assess_risk(released, QUICK)
    assert (assessment.people, assessment.people_removed) == (200, 150)
    assert (assessment.singling_out.exposed, assessment.singling_out.of) == (50, 200)
    assert "remove 150 of the 200 people" in " ".join(reasons(assessment))


def test_drawing_fewer_targets_never_thins_the_crowd(monkeypatch):
    records = at_places([[person // 40] * 4 for person in range(4000)])
    monkeypatch.setattr(sightings, "_WORK", 0)
    finding = single_out(Released.unprotected(records), USUAL)
    assert np.isfinite(finding.exposure).sum() == 2000
    assert (finding.count.exposed, finding.count.of) == (0, 4000)
    assert "2,000 people drawn at random" in finding.basis
    thinned = take_rows(records, records.person % 40 == 0)
    assert single_out(Released.unprotected(thinned), USUAL).count.share == 1


def test_equal_ids_in_two_files_are_not_taken_as_truth():
    town = linkcore.simulate_town(100, seed=3)
    released = Released.unprotected(town.a)
    same_ids = replace(town.b, user_ids=town.a.user_ids)
    estimate = run_attacker("second_file", released, USUAL, same_ids)
    checked = run_attacker("second_file", released, USUAL, town.b, town.truth)
    assert estimate.count == run_attacker("second_file", released, USUAL, town.b).count
    assert estimate.count.exposed == pytest.approx(checked.count.exposed, abs=15)
    assert checked.count.exposed > 50
    assert "summed probabilities" in estimate.basis
    assert "true pairs that were given" in checked.basis


@pytest.mark.parametrize(
    "fields",
    [
        {"threshold": 5},
        {"threshold": float("nan")},
        {"sightings": 2.5},
        {"seed": True},
        {"attackers": "shape"},
        {"attackers": ["spy"]},
    ],
)
def test_bad_settings_are_refused_by_name(fields):
    with pytest.raises(SettingsError, match=next(iter(fields))):
        RiskSettings(**fields)
