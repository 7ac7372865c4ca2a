"""Each protection does what it says, and the release tells nothing more."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from crowds import local_hours
from scipy import stats

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.core.geometry import cell_keys, distance_m
from linkcore.records.study import Study
from linkcore.records.table import DAY_US, HOUR_US
from linkcore.release.method import Method
from linkcore.release.plan import Plan
from linkcore.release.protections import PROTECTIONS, Protections
from linkcore.release.publish import publish
from linkcore.risk.workbench import Workbench

SECRET = b"fixed for the tests"
OF_BARE_TRACES = sorted(
    {*PROTECTIONS} - {"bands", "min_category", "min_people", "min_pair_people", "epsilon"}
)


@pytest.fixture(scope="module")
def town():
    return linkcore.simulate_town(60, seed=1).a


def release(records, **protections):
    return publish(records, Method(Protections(**protections)), SECRET)


def usefulness(records, **protections):
    return Workbench(Study(records)).usefulness(Plan(protections=Protections(**protections)))


def visits(**places_by_user):
    """One letter is one record at that place, an hour after the one before."""
    rows = [
        (user, pd.Timestamp("2024-03-01", tz="UTC") + pd.Timedelta(hours=hour), place)
        for user, places in places_by_user.items()
        for hour, place in enumerate(places)
    ]
    return linkcore.read(pd.DataFrame(rows, columns=["user", "time", "place"]))


def places_left(released):
    frame = released.publication.records.to_frame()
    owners = released.provenance.original.user_ids[
        released.provenance.owner[released.publication.records.person]
    ]
    return frame.place.astype(str).groupby(owners).agg("".join).to_dict()


def standing_at(lat, lon, count=4000):
    times = pd.date_range("2024-03-01", periods=count, freq="min", tz="UTC")
    return linkcore.read(pd.DataFrame({"user": "u", "time": times, "lat": lat, "lon": lon}))


def test_protections_are_described_in_words():
    assert Protections(cell_m=2000, drop_night_hours=8).describe() == (
        "22:00–06:00 dropped, cells of 2 km"
    )


@pytest.mark.parametrize("name", OF_BARE_TRACES)
def test_every_released_row_points_back_to_its_source(town, name):
    released = release(town, **{name: PROTECTIONS[name].stops[-2]})
    owners = released.provenance.owner[released.publication.records.person]
    assert (owners == town.person[released.provenance.source_row]).all()
    assert len(set(released.provenance.source_row)) == len(released.publication.records)


@pytest.mark.parametrize("name", OF_BARE_TRACES)
def test_the_channel_says_what_the_protection_did(town, name):
    released = release(town, **{name: PROTECTIONS[name].stops[-4]})
    channel, new = released.publication.channel, released.publication.records
    row, could = released.provenance.source_row, channel.admits(town) & channel.spans(town.time_us)
    assert could[row].all()
    assert (channel.stamp(town.time_us[row]) == new.time_us).all()
    moved_m = distance_m(*channel.snap(town.lat[row], town.lon[row]), new.lat, new.lon)
    assert moved_m.mean() == pytest.approx(channel.displacement_m, rel=0.05)
    if not (channel.areas or channel.calendar):
        expected = np.minimum(np.bincount(town.person, could) * channel.survival, channel.row_limit)
        assert len(new) == pytest.approx(expected.sum(), rel=0.15)
    assert (
        pd.Series(channel.pseudonym_period(new.time_us)).groupby(new.person).nunique() == 1
    ).all()


def test_no_protection_changes_only_the_names(town):
    released = release(town)
    assert sorted(released.provenance.source_row) == list(range(len(town)))
    for column in ("time_us", "lat", "lon"):
        assert (
            getattr(released.publication.records, column)
            == getattr(town, column)[released.provenance.source_row]
        ).all()
    assert usefulness(town).loss == 0


@pytest.mark.parametrize(
    "wrong",
    [{"cell_m": 0}, {"cell_m": "500"}, {"noise_m": float("nan")}, {"sampled_share": 50},
     {"max_records": 2.5}, {"drop_night_hours": True}],
)  # fmt: skip
def test_a_setting_out_of_range_is_refused_by_name(wrong):
    with pytest.raises(SettingsError, match=next(iter(wrong))):
        Protections(**wrong)


@pytest.mark.parametrize("name", ["cell_m", "noise_m"])
def test_place_ids_cannot_be_moved_even_when_no_row_is_left(name):
    with pytest.raises(SettingsError, match="place id"):
        release(visits(ann="ab", bob="bc"), **{name: 500}, sampled_share=1e-6)


def test_all_positions_in_a_cell_become_one_point_of_that_cell(town):
    released = release(town, cell_m=1000)
    new = released.publication.records
    cells = cell_keys(town.lat, town.lon, 1000.0)[released.provenance.source_row]
    assert (cell_keys(new.lat, new.lon, 1000.0) == cells).all()
    assert len(set(zip(new.lat, new.lon, strict=True))) == len(set(cells))


def test_times_are_rounded_down_and_equal_rows_merge():
    released = release(visits(ann="aaba"), window_min=180)
    assert places_left(released) == {"ann": "aba"}
    assert list(released.publication.records.time_us % DAY_US // HOUR_US) == [0, 0, 3]


@pytest.mark.parametrize(("lat", "lon"), [(48.1, 11.6), (0.5, 179.9999), (89.999, 20.0)])
def test_noise_is_planar_laplace_anywhere_on_the_globe(lat, lon):
    new = release(standing_at(lat, lon), noise_m=400).publication.records
    moved = distance_m(np.array(lat), np.array(lon), new.lat, new.lon)
    assert stats.kstest(moved, stats.gamma(2, scale=200).cdf).pvalue > 0.001
    assert np.abs(new.lat).max() <= 90 and np.abs(new.lon).max() <= 180


def test_noise_has_no_favourite_bearing():
    new = release(standing_at(60.0, 10.0), noise_m=400).publication.records
    bearing = np.arctan2((new.lon - 10) / 2, new.lat - 60)
    assert stats.kstest(bearing, stats.uniform(-np.pi, 2 * np.pi).cdf).pvalue > 0.001


def test_two_strengths_of_noise_cannot_be_combined_to_cancel_it():
    records = standing_at(48.1, 11.6)
    weak, strong = (release(records, noise_m=mean).publication.records.lat for mean in (200, 400))
    assert abs(np.corrcoef(weak, strong)[0, 1]) < 0.06


def test_sampling_keeps_the_share_asked_for(town):
    assert len(release(town, sampled_share=0.3).publication.records) / len(town) == pytest.approx(
        0.3, abs=0.02
    )


def test_a_cap_cuts_only_those_over_it(town):
    released = release(town, max_records=80)
    expected = np.minimum(town.records_per_person[released.provenance.owner], 80)
    assert (released.publication.records.records_per_person == expected).all()


def test_rare_places_are_counted_by_people_not_by_records_or_pseudonyms():
    records = visits(ann="aaab", bob="bc", cy="c", di="d")
    released = release(records, min_visitors=2, rotation_days=1 / 24)
    assert {user: sorted(left) for user, left in places_left(released).items()} == {
        "ann": ["b"], "bob": ["b", "c"], "cy": ["c"]
    }  # fmt: skip
    assert list(released.publication.records.place_ids) == ["b", "c"]
    assert len(set(released.provenance.owner)) == 3


def test_rare_places_are_judged_after_every_other_protection(town):
    new = release(
        town, min_visitors=5, sampled_share=0.3, noise_m=300, cell_m=500
    ).publication.records
    assert new.to_frame().groupby(["lat", "lon"]).user.nunique().min() == 5


def test_top_places_are_each_persons_own():
    assert places_left(release(visits(ann="aaabbc", bob="cccbba"), hide_top_places=1)) == {
        "ann": "bbc",
        "bob": "bba",
    }


def test_night_follows_a_named_zone():
    records = replace(visits(ann="abcdefghijklmnopqrstuvwx"), timezone="Asia/Tokyo")
    assert places_left(release(records, drop_night_hours=8)) == {"ann": "abcdefghijklmvwx"}


@pytest.mark.parametrize(("east", "clock_h"), [(120, -8), (120, 0), (-75, 5), (0, 9)])
def test_night_is_found_when_no_zone_is_named(town, east, clock_h):
    moved = replace(town, lon=town.lon + east, time_us=town.time_us + clock_h * HOUR_US)
    error = (local_hours(moved) - local_hours(town) + 12) % 24 - 12
    assert np.abs(error).max() <= 1.001


def test_the_period_ends_at_the_last_real_date_not_at_a_stray_one(town):
    times = town.time_us.copy()
    times[-1] += 4000 * DAY_US
    new = release(replace(town, time_us=times), last_days=7).publication.records
    assert len(new) > len(town) / 20
    assert 6 * DAY_US < np.ptp(new.time_us) <= 7 * DAY_US


def test_a_pseudonym_lasts_one_term(town):
    released = release(town, rotation_days=7)
    new = released.publication.records
    week = pd.Series(new.time_us // (7 * DAY_US))
    assert week.groupby(new.person).nunique().max() == 1
    assert new.people == len(set(zip(released.provenance.owner[new.person], week, strict=True)))


def test_usefulness_of_a_case_counted_by_hand():
    kept = usefulness(visits(ann="aba", bob="abc", cy="dd"), min_visitors=2)
    assert (kept.people_kept, kept.records_kept, kept.moved_m) == (2, 5, None)
    assert kept.heat_map_error == pytest.approx(3 / 8)
    assert kept.hourly_error == pytest.approx(2 / 8 - 1 / 5)
    assert kept.flow_error == pytest.approx(1 / 4)


def test_stronger_blurring_costs_more(town):
    for name in ("cell_m", "noise_m"):
        costs = [usefulness(town, **{name: size}) for size in (200, 2000, 8000)]
        assert costs[0].heat_map_error < costs[1].heat_map_error < costs[2].heat_map_error
    assert costs[1].moved_m == pytest.approx(2000, rel=0.05)


def test_an_empty_or_nearly_empty_release_is_not_worth_releasing(town):
    assert usefulness(town, sampled_share=1e-6).loss == 1
    assert not usefulness(town, max_records=2).is_worth_releasing
    assert usefulness(town, sampled_share=0.5).is_worth_releasing
