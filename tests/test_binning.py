import numpy as np
import pandas as pd
import pytest

import linkcore
from linkcore.core.errors import InputError
from linkcore.core.geometry import cell_centres, cell_keys, distance_m
from linkcore.records.binning import Clock, Resolution, assign_places, bin_records


def table(times, **location):
    when = pd.to_datetime(times, format="ISO8601", utc=True)
    return pd.DataFrame({"user": "u", "time": when, **location})


def hours(count):
    return pd.date_range("2024-03-04", periods=count, freq="h")


def test_a_degree_of_latitude_is_111_km():
    assert distance_m(*np.array([[10.0], [5.0], [11.0], [5.0]])) == pytest.approx(111_195, abs=1)


@pytest.mark.parametrize(("lat", "lon"), [(0, 0), (52, 13), (-17, 180), (89.9, 40), (-89.95, -180)])
def test_cells_have_their_stated_size_anywhere(lat, lon):
    rng = np.random.default_rng(0)
    lats = np.clip(lat + rng.uniform(-0.1, 0.1, 20_000), -90, 90)
    lons = (lon + rng.uniform(-3, 3, 20_000) + 180) % 360 - 180
    offsets = distance_m(lats, lons, *cell_centres(cell_keys(lats, lons, 500.0), 500.0))
    assert 280 < offsets.max() < 450
    assert 150 < np.median(offsets) < 250


def test_both_names_of_the_antimeridian_are_one_cell():
    assert len(set(cell_keys(np.array([5.0, 5.0]), np.array([180.0, -180.0]), 500.0))) == 1


def test_bins_count_what_a_group_by_counts():
    study = linkcore.simulate_town(40, seed=1)
    bins = bin_records(study.a, study.b, resolution=Resolution(800, window_min=180))
    for file, counts in zip((study.a, study.b), bins.counts, strict=True):
        cell, slot = cell_keys(file.lat, file.lon, 800.0), file.time_us // (180 * 60_000_000)
        expected = pd.DataFrame({"who": file.person, "cell": cell, "slot": slot}).value_counts()
        found = counts.tocoo()
        cells = cell_keys(bins.places.lat, bins.places.lon, 800.0)[bins.place[found.col]]
        slots = bins.slot[found.col] + bins.clock.origin_us // bins.clock.length_us
        keys = zip(found.row, cells, slots, strict=True)
        assert dict(zip(keys, found.data, strict=True)) == expected.to_dict()


@pytest.mark.parametrize("stray", ["1971-01-01", "2035-06-01"])
def test_a_stray_date_stretches_no_time_bin(stray):
    clean = linkcore.read(table(hours(100), place="p"))
    dirty = linkcore.read(table([*hours(100), pd.Timestamp(stray)], place="p"))
    resolution = Resolution(time_bins=16)
    clock = Clock.covering(clean, resolution=resolution)
    assert Clock.covering(dirty, resolution=resolution) == clock
    assert set(clock.slots(clean.time_us)) == set(range(16))


def test_place_ids_are_matched_by_name_across_files():
    a = linkcore.read(table(hours(2), place=["inn", "mill"]))
    b = linkcore.read(table(hours(2), place=["mill", "quay"]))
    places = assign_places(a, b)
    assert [places.names[side].tolist() for side in places.of_records] == [
        ["inn", "mill"],
        ["mill", "quay"],
    ]


def test_positions_go_to_the_nearest_tower():
    towers = pd.DataFrame({"tower": ["west", "east"], "lat": [50.0, 50.0], "lon": [8.0, 8.1]})
    calls = linkcore.read(table(hours(2), tower=["east", "west"]), towers=towers)
    cards = linkcore.read(table(hours(2), lat=[50.02, 49.99], lon=[8.049, 8.051]))
    places = assign_places(calls, cards)
    assert [places.names[side].tolist() for side in places.of_records] == [
        ["east", "west"],
        ["west", "east"],
    ]


def test_place_ids_cannot_be_compared_with_coordinates():
    named = linkcore.read(table(hours(1), place="inn"))
    located = linkcore.read(table(hours(1), lat=50.1, lon=8.1))
    with pytest.raises(InputError, match="table of towers"):
        assign_places(named, located)
