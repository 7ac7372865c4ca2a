import numpy as np
import pytest

from linkcore.records.build import build_records
from linkcore.records.overview import count_over_time, gather_spots, overview
from linkcore.records.study import Study
from linkcore.records.table import DAY_US

NEW_YEAR_US = 19_723 * DAY_US


def records(person, days, lat, lon):
    ids = np.array([f"u{i}" for i in range(max(person) + 1)], object)
    time_us = NEW_YEAR_US + np.array(days) * DAY_US
    return build_records(ids, np.array(person), time_us, lat=np.array(lat), lon=np.array(lon))


def test_the_overview_of_four_records():
    file = records([0, 0, 0, 1], [0, 1, 2, 2], [1.0, 1.00001, 2.0, 1.0], [5.0, 5.0, 5.0, -5.0])
    assert list(overview(Study(file)).iloc[0, 1:]) == [2, 4, 2, 3, "2024-01-01 to 2024-01-03"]


def test_a_stray_date_does_not_stretch_the_timeline():
    days = [*range(200), -19_000]
    timeline = count_over_time(Study(records([0] * 201, days, [1.0] * 201, [1.0] * 201)))
    assert timeline.step == "day"
    assert list(timeline.records["A"]) == [1] * 200


def test_spots_are_few_and_keep_every_record_and_the_mean_position():
    lat, lon = np.random.default_rng(0).uniform(40, 41, (2, 3000))
    spots = gather_spots(records([0] * 3000, range(3000), lat, lon), 100.0, most=50)
    assert 10 < len(spots.lat) <= 50
    assert spots.records.sum() == 3000
    assert np.average(spots.lat, weights=spots.records) == pytest.approx(lat.mean())
