import numpy as np
import pandas as pd
import pytest

from linkcore.core.errors import SettingsError
from linkcore.core.geometry import distance_m
from linkcore.records.binning import Resolution, assign_places, bin_records
from linkcore.records.table import DAY_US, HOUR_US
from linkcore.simulation.accounts import START_US
from linkcore.simulation.pure_model import simulate_pure_model
from linkcore.simulation.town import simulate_town, through_towers


@pytest.fixture(scope="module")
def town():
    return simulate_town(2000, seed=4)


def usual_position(records, hours, weekdays=range(7)):
    hour, day = records.time_us // HOUR_US % 24, (records.time_us - START_US) // DAY_US % 7
    chosen = np.isin(hour, hours) & np.isin(day, weekdays)
    rows = pd.DataFrame({"lat": records.lat, "lon": records.lon})[chosen]
    return rows.groupby(records.person[chosen]).median().reindex(range(records.people)).to_numpy().T


def test_the_town_has_the_size_asked_for(town):
    assert (town.a.people, town.b.people, len(town.truth)) == (2000, 2000, 1800)
    for file in (town.a, town.b):
        assert len(file) == pytest.approx(120_000, rel=0.02)
        assert file.records_per_person.min() >= 1
        assert (np.lexsort((file.time_us, file.person)) == np.arange(len(file))).all()
        assert START_US <= file.time_us.min() <= file.time_us.max() < START_US + 28 * DAY_US


def test_a_seed_fixes_the_town(town):
    assert np.array_equal(simulate_town(2000, seed=4).b.lat, town.b.lat)
    assert not np.array_equal(simulate_town(2000, seed=5).b.lat[:99], town.b.lat[:99])


def test_ids_and_order_give_nothing_away(town):
    assert not set(town.a.user_ids) & set(town.b.user_ids)
    assert abs(np.corrcoef(town.truth.a, town.truth.b)[0, 1]) < 0.08


def test_true_pairs_sleep_at_one_home_and_work_elsewhere(town):
    home_a, home_b = (usual_position(file, [23, *range(6)]) for file in (town.a, town.b))
    work = usual_position(town.a, [10, 15], range(5))
    assert np.nanmedian(distance_m(*home_a[:, town.truth.a], *home_b[:, town.truth.b])) < 100
    assert np.nanmedian(distance_m(*home_a, *home_b)) > 2000
    assert np.nanmedian(distance_m(*home_a, *work)) > 1000


def test_activity_is_heavy_tailed_and_follows_the_day(town):
    assert town.b.records_per_person.max() > 15 * np.median(town.b.records_per_person)
    hourly = np.bincount(town.b.time_us // HOUR_US % 24)
    assert hourly[18] > 10 * hourly[3]


def test_hubs_are_crowded(town):
    bins = bin_records(town.a, resolution=Resolution(100, window_min=1e6))
    visitors = np.bincount(bins.counts[0].indices)
    assert visitors.max() > 300 > 50 * np.median(visitors)


def test_the_town_grows_with_its_people(town):
    small = simulate_town(200).a
    assert town.a.lat.std() > 1.8 * small.lat.std()
    assert assign_places(town.a).count > 3 * assign_places(small).count


def test_calls_are_placed_at_the_nearest_tower():
    exact = simulate_town(20).a
    calls = through_towers(exact, 15)
    towers = calls.towers
    metres = distance_m(exact.lat[:, None], exact.lon[:, None], towers.lat, towers.lon)
    assert np.array_equal(calls.place, metres.argmin(1))


@pytest.mark.parametrize(("people", "overlap", "pairs"), [(1, 0.9, 1), (2, 1, 2), (30, 0, 0)])
def test_tiny_and_unrelated_populations_work(people, overlap, pairs):
    study = simulate_town(people, overlap=overlap, days=1)
    assert (study.a.people, study.b.people, len(study.truth)) == (people, people, pairs)


@pytest.mark.parametrize("wrong", [{"people": 0}, {"overlap": 1.1}, {"days": 0}, {"seed": -1}])
def test_impossible_towns_are_refused(wrong):
    with pytest.raises(SettingsError):
        simulate_town(**{"people": 10} | wrong)


def test_the_pure_model_records_visits_at_the_planted_rates():
    study = simulate_pure_model(400, places=50, time_bins=200, rate=0.01, p1=0.4, p2=0.2)
    bins = bin_records(study.a, study.b, resolution=Resolution())
    both = bins.counts[0][study.truth.a].minimum(bins.counts[1][study.truth.b]).sum()
    assert (bins.places.count, bins.clock.count) == (50, 200)
    assert [len(study.a), len(study.b), both] == pytest.approx([16_000, 8_000, 3_200], rel=0.05)


def test_the_truth_holds_when_some_people_are_never_recorded():
    study = simulate_pure_model(200, places=5, time_bins=5, rate=0.04, p1=1, p2=1, overlap=0.5)
    assert len(study.truth) < 100 < study.a.people < 200
    first_a, first_b = (file.time_us[file.starts[:-1]] for file in (study.a, study.b))
    assert np.array_equal(first_a[study.truth.a], first_b[study.truth.b])
