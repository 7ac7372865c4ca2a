import numpy as np
import pytest

from linkcore.core.errors import SettingsError
from linkcore.core.geometry import distance_m
from linkcore.records.table import SECOND_US
from linkcore.simulation.fleet import simulate_fleet
from linkcore.simulation.journeys import Journeys, Tracker
from linkcore.simulation.phones import simulate_phones
from linkcore.simulation.sites import simulate_building, simulate_crowd

SIMULATORS = simulate_fleet, simulate_phones, simulate_crowd, simulate_building
EXACT = Tracker(interval_s=60, error_m=0)


def test_people_move_evenly_between_waypoints_and_are_not_seen_outside_them():
    journeys = Journeys(
        np.array([[0.0, 10, 20]]), np.array([[0, 100, 100j]]), np.ones((1, 3), bool)
    )
    position, seen = journeys.at(np.zeros(3, int), np.array([2.5, 15, 21]))
    assert position[:2] == pytest.approx([25, 50 + 50j])
    assert seen.tolist() == [True, True, False]


@pytest.mark.parametrize("simulate", SIMULATORS)
def test_a_true_pair_is_in_one_place_at_one_time(simulate):
    study = simulate(12, overlap=1, a=EXACT, b=EXACT)

    def apart_m(a, b):
        ours, theirs = study.a.person == a, study.b.person == b
        then = study.a.time_us[ours], study.b.time_us[theirs]
        there = (np.interp(*then, axis[theirs]) for axis in (study.b.lat, study.b.lon))
        return distance_m(study.a.lat[ours], study.a.lon[ours], *there).mean()

    same = np.median(list(map(apart_m, study.truth.a, study.truth.b)))
    assert 10 * same < np.median(list(map(apart_m, study.truth.a, np.roll(study.truth.b, 1))))


@pytest.mark.parametrize("simulate", SIMULATORS)
def test_the_seed_decides_everything(simulate):
    first, again, other = (simulate(10, seed=seed).b.to_frame() for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


@pytest.mark.parametrize(
    ("simulate", "slowest", "fastest"), [(simulate_fleet, 5, 30), (simulate_crowd, 0.4, 2)]
)
def test_speeds_suit_the_way_of_travelling(simulate, slowest, fastest):
    fixes = simulate(30, a=EXACT).a
    metres = distance_m(fixes.lat[:-1], fixes.lon[:-1], fixes.lat[1:], fixes.lon[1:])
    is_leg = np.diff(fixes.person) == 0
    speed = metres[is_leg] / (np.diff(fixes.time_us)[is_leg] / SECOND_US)
    assert slowest < np.quantile(speed, 0.95) < fastest


def test_impossible_settings_are_refused():
    with pytest.raises(SettingsError, match="second between fixes"):
        Tracker(interval_s=0)
    with pytest.raises(SettingsError, match="period"):
        simulate_fleet(10, hours=0)
