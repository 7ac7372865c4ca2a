"""The combined attack on people in motion, on small sites and in crowds."""

import numpy as np
import pytest

import linkcore
from linkcore.linkage.combined.traces import trace_pair
from linkcore.simulation.fleet import simulate_fleet
from linkcore.simulation.journeys import Tracker
from linkcore.simulation.phones import simulate_phones
from linkcore.simulation.sites import simulate_building, simulate_crowd
from training.changes import gather
from training.simulated_pairs import at_random

SELDOM = Tracker(interval_s=1200, error_m=80, is_regular=False)
STUDIES = {
    "sightings of a fleet": lambda: simulate_fleet(150, hours=6),
    "a fleet seen seldom by both": lambda: simulate_fleet(150, a=SELDOM, b=SELDOM),
    "phones": lambda: simulate_phones(100, days=3),
    "a building": lambda: simulate_building(150),
    "a crowd": lambda: simulate_crowd(150),
}


@pytest.mark.parametrize("name", STUDIES)
def test_people_in_motion_are_linked_with_honest_probabilities(name):
    study = STUDIES[name]()
    linkage = linkcore.link(study.a, study.b)
    found = linkcore.evaluate(linkage, study.truth)
    assert found.correct_at_precision(0.9) > 0.85 * len(study.truth)
    assert linkage.expected_correct == pytest.approx(found.correct, rel=0.1)


def test_strangers_who_all_pass_one_spot_promise_no_links():
    rng = np.random.default_rng(0)
    pair = gather(at_random(1000, 3, 20_000, 168, rng), rng, share=1, metres=0, minutes=10)
    assert linkcore.link(pair.a, pair.b).expected_correct < 0.005 * 1000


def test_two_crowds_in_one_field_promise_no_links():
    study = simulate_crowd(600, overlap=0)
    assert linkcore.link(study.a, study.b).expected_correct < 0.005 * 600


def test_a_fix_every_second_is_thinned_and_still_linked():
    study = simulate_fleet(20, hours=1, overlap=1, a=Tracker(1), b=Tracker(1))
    assert len(trace_pair(study.a, study.b, 0).events[0].hour) < len(study.a) / 10
    assert linkcore.evaluate(linkcore.link(study.a, study.b), study.truth).correct == len(
        study.truth
    )
