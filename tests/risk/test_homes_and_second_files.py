from dataclasses import replace

import numpy as np
import pytest
from crowds import at_places, commuters, local_hours

import linkcore
from linkcore.attack.traces.homes import find_addresses
from linkcore.core.errors import InputError
from linkcore.core.geometry import distance_m
from linkcore.records.table import DAY_US, HOUR_US
from linkcore.records.time.local_time import find_local_clock
from linkcore.release.plan import Plan
from linkcore.release.settings import RiskSettings
from linkcore.risk.simulated import simulate_second_file

USUAL = RiskSettings()
QUICK = RiskSettings(attackers=("acquaintance",))


@pytest.mark.parametrize(
    ("lon", "utc_offset_h"),
    [(0, 0), (-74, -5), (116, 8), (179.8, 12), (116, 0), (-150, 0)],
    ids=["Greenwich", "west", "east", "date line", "local times in the east", "and in the west"],
)
def test_homes_are_where_local_nights_are_spent(lon, utc_offset_h):
    records, homes = commuters(30, 7, lon=lon, utc_offset_h=utc_offset_h)
    records = replace(records, lon=(records.lon + 180) % 360 - 180)
    home, work = find_addresses(records, find_local_clock(records)(records))
    assert distance_m(home.lat, home.lon, *homes.T).max() < 250
    assert np.nanmin(distance_m(work.lat, work.lon, *homes.T)) > 400


def test_place_ids_get_their_local_time_from_when_people_move():
    records = commuters(30, 7, utc_offset_h=10)[0]
    names, place = np.unique(records.lat.astype(str), return_inverse=True)
    named = replace(records, lat=None, lon=None, place=place, place_ids=names, by_place=True)
    error = (local_hours(named) - (records.time_us / HOUR_US + 10) + 12) % 24 - 12
    assert np.abs(error).max() < 2.01


def test_a_named_zone_is_believed():
    records = replace(commuters(2, 1)[0], timezone="Asia/Tokyo")
    assert local_hours(records) == pytest.approx((records.time_us / HOUR_US + 9) % 24)


@pytest.mark.parametrize(
    ("protections", "homes_found"),
    [({"drop_night_hours": 8}, True), ({"cell_m": 5000}, False), ({"hide_top_places": 1}, False)],
)
def test_only_some_protections_hide_a_home(protections, homes_found):
    records = commuters(days=7, width_m=100_000)[0]
    assessment = linkcore.assess(records, plan=Plan(QUICK), **protections).assessment
    assert assessment.singling_out.share > 0.6
    assert (assessment.inference.share > 0.9) if homes_found else (assessment.inference.share < 0.1)


def test_repeated_noise_is_averaged_away():
    review = linkcore.assess(commuters(width_m=8000)[0], plan=Plan(QUICK), noise_m=2500)
    assert review.assessment.inference.share > 0.7


def test_a_simulated_company_holds_no_copy_of_a_dense_track():
    hourly = commuters(20, 7)[0]
    track = replace(hourly, time_us=hourly.time_us // 30)
    pair = simulate_second_file(track, "same_period", USUAL)
    assert len(pair.b) < len(track) / 60
    assert not np.isin(pair.b.time_us, track.time_us).any()
    assert not np.isin(pair.b.lat, track.lat).any()
    assert set(pair.b.user_ids).isdisjoint(track.user_ids)
    assert not np.array_equal(pair.truth.a, np.sort(pair.truth.a))


def test_the_other_period_shares_no_visit_with_what_is_attacked():
    records = at_places(np.arange(600).reshape(30, 20))
    pair = simulate_second_file(records, "other_period", USUAL)
    assert pair.b.time_us.max() < pair.a.time_us.min() - DAY_US
    assert set(pair.a.place).isdisjoint(pair.b.place)
    assert np.array_equal(pair.b.place[pair.b.starts[pair.truth.b]] // 20, pair.truth.a)


def test_a_stray_date_changes_little():
    records = commuters(days=7, every_h=2)[0]
    time_us = records.time_us.copy()
    time_us[0], time_us[-1] = -(10**15), 7 * 10**15
    assessment = linkcore.assess(replace(records, time_us=time_us)).assessment
    found = {finding.attacker: finding.count.share for finding in assessment.findings}
    assert min(found["acquaintance"], found["same_period"], found["other_period"]) > 0.9


def test_single_records_leave_no_other_period():
    with pytest.raises(InputError, match="too few records"):
        simulate_second_file(at_places([[0], [1]]), "other_period", USUAL)
