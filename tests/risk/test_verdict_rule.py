from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from crowds import commuters, ids, lookalikes

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.records.build import build_records
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.counts import Count, pooled
from linkcore.risk.explanation.wording import beside_the_verdict, lead_sentence, reasons
from linkcore.risk.verdict import decide, standing
from linkcore.risk.workbench import Workbench

QUICK = Plan(RiskSettings(attackers=("acquaintance", "partner")))
HOURS = {"window_min": 60}


def assess(records, *others, plan=QUICK, **options):
    return linkcore.assess(records, *others, plan=plan, **options).assessment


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
    assert decide(standing(count(n), 0.05, 1000) for n in exposed) == verdict


def test_the_interval_is_wilsons():
    assert (count(100).low, count(100).high) == (82, 121)


def test_draws_that_disagree_leave_room_for_the_export_to_be_a_bad_one():
    assert (
        pooled([count(20)] * 3, 1000).high < 50 < pooled([count(0), count(5), count(55)], 1000).high
    )


def test_a_crowd_that_cannot_be_told_apart_is_below_the_threshold():
    assessment = assess(lookalikes(), plan=None, **HOURS)
    assert assessment.verdict == "below_threshold"
    assert assessment.unique_traces.exposed == 0
    assert "personal data" not in " ".join(reasons(assessment))


def test_a_pass_with_unique_traces_is_still_personal_data():
    assessment = assess(lookalikes(), noise_m=100, **HOURS)
    assert (assessment.verdict, assessment.unique_traces.exposed) == ("below_threshold", 200)
    assert "lower in risk, and still personal data" in " ".join(reasons(assessment))
    assert "Unique traces: 200 of 200" in beside_the_verdict(assessment)


def test_distinct_commuters_are_exposed_in_all_three_ways():
    assessment = assess(commuters(every_h=3)[0], plan=None)
    assert assessment.verdict == "above_threshold"
    assert min(count.share for count in assessment.counts.values()) > 0.9
    assert lead_sentence(assessment).startswith("100 of 100 people")


@pytest.mark.parametrize(
    "protections", [{"noise_m": 3000, "window_min": 1440}, {"cell_m": 5000, "window_min": 4320}]
)
def test_the_headline_is_the_largest_count_and_no_worst_case_is_below_it(protections):
    found = assess(linkcore.simulate_town(100, seed=1).a, **protections)
    largest = max(count.exposed for count in found.counts.values())
    assert lead_sentence(found).startswith(f"{largest} of 100")
    assert found.ceiling.exposed >= largest
    assert found.uniqueness.worst_case[3].exposed >= found.singling_out.exposed


@pytest.mark.parametrize("people", [1, 2, 10, 19])
def test_too_few_people_cannot_be_assessed(people):
    for threshold in 0.05, 0.9:
        assert assess(lookalikes(people), threshold=threshold, **HOURS).verdict == "cannot_assess"


def test_a_few_people_who_are_all_found_are_above_the_threshold():
    assert assess(commuters(5)[0]).verdict == "above_threshold"


def test_a_fresh_id_on_every_row_cannot_be_assessed():
    crowd = lookalikes()
    rows = np.arange(len(crowd))
    records = build_records(ids(len(rows)), rows, crowd.time_us, lat=crowd.lat, lon=crowd.lon)
    assessment = assess(records, **HOURS)
    assert assessment.singling_out.high < 0.05 * assessment.people
    assert assessment.verdict == "cannot_assess"
    assert "id of its own" in " ".join(reasons(assessment))


def test_an_empty_release_cannot_be_assessed():
    assessment = assess(lookalikes(), min_visitors=1000)
    assert assessment.verdict == "cannot_assess"
    assert assessment.people_removed == 200
    assert [count.exposed for count in assessment.counts.values()] == [None] * 3


def test_a_second_file_from_elsewhere_cannot_reassure():
    crowd = lookalikes()
    assessment = assess(crowd, replace(crowd, lon=crowd.lon + 90), **HOURS)
    assert assessment.verdict == "cannot_assess"
    assert "no area or place in common" in assessment.obstacles[0]
    assert {f.attacker: f.count.exposed for f in assessment.findings}["second_file"] is None


def test_a_second_file_from_elsewhere_does_not_hide_a_high_count():
    records = commuters(every_h=5)[0]
    assert assess(records, replace(records, lon=records.lon + 90)).verdict == "above_threshold"


def test_no_verdict_is_below_while_an_attacker_is_outstanding():
    bench, plan = Workbench(Study(lookalikes())), Plan(protections=Protections(**HOURS))
    for attacker in "acquaintance", "partner":
        bench.finding(attacker, plan)
    assert bench.so_far(plan).verdict == "cannot_assess"


@pytest.mark.parametrize(
    "run", [(), ("shape",), ("acquaintance", "home_work"), ("partner", "same_period")]
)
def test_no_pass_without_the_acquaintance_and_a_company_or_the_partner(run):
    assessment = assess(lookalikes(), plan=Plan(RiskSettings(attackers=run)), **HOURS)
    assert assessment.verdict == "cannot_assess"
    assert "A pass needs" in " ".join(reasons(assessment))


def test_attackers_who_know_next_to_nothing_cannot_stand_in_for_the_partner():
    blind = {"sighting_m": 1e5, "sighting_min": 1e5, "error_m": 1e5, "seen_share": 0.01}
    plan = Plan(RiskSettings(attackers=("acquaintance", "same_period"), **blind))
    assert "Switch the partner on" in assess(lookalikes(), plan=plan).obstacles[0]


def test_the_threshold_applies_to_the_people_released():
    records = commuters(200, 7, every_h=6)[0]
    late_us = (records.person == 0) * np.int64(5 * 24 * 3_600_000_000)
    assessment = assess(replace(records, time_us=records.time_us + late_us), last_days=3)
    assert (assessment.people, assessment.people_removed) == (200, 199)
    assert (assessment.singling_out.exposed, assessment.singling_out.of) == (1, 1)
    assert assessment.verdict == "above_threshold"
    assert "leaves out 199 of the 200 people" in " ".join(reasons(assessment))


@pytest.mark.parametrize("kept", [1, 0.9], ids=["identical", "a few rows missing"])
def test_one_person_under_two_ids_does_not_hide_behind_themselves(kept):
    frame = commuters(100, 7, every_h=4)[0].to_frame().astype({"user": str})
    copy = (
        frame.assign(user="copy of " + frame.user).groupby("user").sample(frac=kept, random_state=0)
    )
    assessment = assess(linkcore.read(pd.concat([frame, copy])), cell_m=500, window_min=1440)
    assert (assessment.verdict, assessment.people) == ("above_threshold", 100)
    assert assessment.singling_out.share > 0.9


@pytest.mark.parametrize(("late_s", "north"), [(1, 0), (-20, 0.00005)])
def test_nor_does_one_whose_two_ids_were_recorded_a_little_apart(late_s, north):
    frame = commuters(100, 7, every_h=4)[0].to_frame().astype({"user": str})
    later = frame.time + pd.Timedelta(seconds=late_s)
    copy = frame.assign(user="copy of " + frame.user, time=later, lat=frame.lat + north)
    assessment = assess(linkcore.read(pd.concat([frame, copy])), cell_m=500, window_min=1440)
    assert assessment.verdict == "above_threshold"
    assert 100 <= assessment.people <= 105


def test_ids_that_change_every_day_do_not_make_one_person_a_crowd():
    frame = commuters(30, 20, every_h=4)[0].to_frame().astype({"user": str})
    daily = linkcore.read(frame.assign(user=frame.user + frame.time.dt.strftime(" on day %j")))
    assessment = linkcore.assess(daily, release="totals", cell_m=100, epsilon=1).assessment
    assert assessment.verdict == "cannot_assess"
    assert "longer than a day" in " ".join(assessment.obstacles)


def test_the_widest_cells_can_be_assessed_with_rotation():
    records = commuters(30, 3, every_h=4)[0]
    assert assess(records, cell_m=2e7, noise_m=300, rotation_days=1).people_released == 30


def test_the_same_seed_gives_the_same_figures_from_several_draws():
    records, plan = (
        linkcore.simulate_town(300, days=7, seed=2).a,
        {"cell_m": 20_000, "sampled_share": 0.004},
    )
    first, second = (assess(records, threshold=0.3, **plan) for _ in range(2))
    assert [f.count for f in first.findings] == [f.count for f in second.findings]
    assert max(finding.draws for finding in first.findings) > 2


def test_a_join_on_the_exact_time_fails_a_thin_sample_of_coarse_places():
    assessment = assess(linkcore.load_sample("dense").a, cell_m=20_000, sampled_share=0.03)
    assert assessment.verdict == "above_threshold"
    assert assessment.linkability.exposed > 240


def test_equal_ids_in_two_files_are_not_taken_as_truth():
    town = linkcore.simulate_town(100, seed=3)
    estimate, renamed, checked = (
        assess(town.a, second, truth=truth).findings[-1]
        for second, truth in (
            (town.b, None), (replace(town.b, user_ids=town.a.user_ids), None), (town.b, town.truth)
        )
    )  # fmt: skip
    assert estimate.count == renamed.count
    assert estimate.count.exposed == pytest.approx(checked.count.exposed, abs=15)
    assert checked.count.exposed > 50
    assert "summed probabilities" in estimate.basis
    assert "true pairs that were given" in checked.basis


def test_a_truth_file_that_names_the_wrong_people_cannot_reassure():
    town = linkcore.simulate_town(100, seed=3)
    wrong = replace(town.truth, b=np.roll(town.truth.b, 1))
    found = {f.attacker: f for f in assess(town.a, town.b, truth=wrong).findings}["second_file"]
    assert found.count.exposed > 50
    assert "truth file may be wrong" in found.basis
    assert linkcore.evaluate(linkcore.link(town.a, town.b), wrong).doubt
    assert not linkcore.evaluate(linkcore.link(town.a, town.b), town.truth).doubt


def test_a_home_is_given_away_as_a_place_id():
    records = commuters(40, 7, lon=100, utc_offset_h=7)[0].to_frame()
    by_id = linkcore.read(records.assign(place="at " + records.lat.astype(str)), place_col="place")
    assert assess(by_id).inference.share == 1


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
