"""The export holds what was assessed, and no way back to the original."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import linkcore
from linkcore.core.errors import SettingsError
from linkcore.io.source import Upload
from linkcore.records.table import Towers
from linkcore.release.export import export_bytes
from linkcore.release.method import Method
from linkcore.release.protections import Protections
from linkcore.release.publish import publish


@pytest.fixture(scope="module")
def frame():
    table = linkcore.simulate_town(200, seed=1).a.to_frame().astype({"user": str})
    return table.assign(place="venue" + table.lat.round(3).astype(str), birth_year=1970)


@pytest.fixture(scope="module")
def records(frame):
    return linkcore.read(frame)


def exported(records, **protections):
    data = export_bytes(publish(records, Method(Protections(**protections))).publication)
    return pd.read_csv(io.BytesIO(data), dtype=str)


def test_only_the_location_that_was_assessed_is_exported(frame, records):
    assert records.place is not None
    assert list(exported(records, cell_m=10_000)) == ["user", "time", "lat", "lon"]
    assert list(exported(records)) == ["user", "time", "lat", "lon"]
    assert list(exported(linkcore.read(frame, place_col="place"))) == ["user", "time", "place"]


def test_positions_assessed_by_nearest_tower_are_exported_as_towers(records):
    towers = Towers(np.array(["n", "s"], object), np.array([52.3, 52.4]), np.array([-0.9, -0.9]))
    assert set(exported(replace(records, towers=towers)).lat) <= {"52.3", "52.4"}


@pytest.mark.parametrize(
    "protections", [{}, {"cell_m": 777, "window_min": 240}, {"noise_m": 200, "rotation_days": 7}]
)
def test_the_export_reads_back_as_exactly_the_measured_records(records, protections):
    released = publish(records, Method(Protections(**protections)))
    again = linkcore.read(Upload("release.csv", export_bytes(released.publication)))
    pd.testing.assert_frame_equal(
        again.to_frame(), released.publication.records.to_frame(), check_exact=True
    )


def test_no_seed_repeats_the_noise_the_sample_or_the_pseudonyms(records):
    def draw():
        np.random.seed(0)  # noqa: NPY002
        return exported(records, noise_m=300, sampled_share=0.5)

    first, second = draw(), draw()
    assert not set(first.user) & (set(second.user) | set(records.user_ids))
    assert set(first.time) != set(second.time)
    assert len(first.merge(second, on=["time", "lat", "lon"])) < 5


def test_the_order_of_people_tells_nothing(records):
    owner = publish(records, Method(Protections()), b"fixed").provenance.owner
    assert abs(stats.spearmanr(owner, np.arange(len(owner))).statistic) < 0.25


def test_the_order_within_a_window_does_not_give_the_finer_times_away(records):
    table = exported(records, window_min=1440).astype({"lat": float, "lon": float})
    assert table.equals(table.sort_values(list(table), ignore_index=True))


def test_noise_leaves_no_digits_of_the_original(records):
    marked = replace(records, lat=records.lat + 1.23e-9)
    assert exported(marked, noise_m=50).lat.str.split(".").str[1].str.len().max() == 5


def test_an_empty_release_is_not_exported(records):
    with pytest.raises(SettingsError, match="no records"):
        exported(records, min_visitors=10_000)
