"""Under a guarantee, the export hardly depends on any one person. OpenDP draws the noise here."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tables import boxes, cells_of, exported, rows_of, stays, town

import linkcore
from linkcore.io.zones import read_zones
from linkcore.release.method import Method
from linkcore.release.private import noise
from linkcore.release.protections import Protections
from linkcore.release.publish import publish
from linkcore.release.secret import seeded_secret


@pytest.fixture(scope="module")
def frame():
    return rows_of(town(600, seed=2, days=7))


@pytest.mark.parametrize("kind", ["totals", "flows"])
def test_a_person_far_from_everyone_leaves_no_trace(frame, kind):
    far = pd.concat(stays("z", 48.0 + i / 20, 11.0, f"2024-03-0{4 + i}", 2500) for i in range(2))
    table = exported(linkcore.read(pd.concat([frame, far])), kind, cell_m=2000, epsilon=2)
    assert len(table) and table.filter(like="lat").min(axis=None) > 50


def test_a_person_in_an_empty_cell_nearby_adds_no_more_than_noise(frame):
    alone = stays("z", frame.lat.max() + 0.05, frame.lon.mean(), "2024-03-05", 5000)
    records = linkcore.read(pd.concat([frame, alone]))
    method = Method(Protections(cell_m=1000, epsilon=1), "totals", "records")
    counts = publish(records, method).counts
    table = counts.to_frame()
    theirs = table["count"][cells_of(table, 1000) == cells_of(alone, 1000)[0]]
    assert len(table) and theirs.sum() < 1000


@pytest.mark.parametrize("period", ["hour", "day", "week", "month"])
def test_a_stray_date_leaves_no_trace(frame, period):
    stray = stays("z", frame.lat.median(), frame.lon.median(), "2023-07-04", 5000)
    records = linkcore.read(pd.concat([frame, stray]))
    table = exported(records, "totals", cell_m=5000, period=period, epsilon=2)
    assert set(table.period.str[:4]) == {"2024"}


def test_a_place_or_a_kept_value_of_one_person_is_not_named(frame):
    rows = frame[["user", "time"]].assign(place="centre", tariff="basic")
    rows.loc[rows.user == rows.user.iloc[0], ["place", "tariff"]] = "clinic", "gold"
    table = exported(linkcore.read(rows, keep=["tariff"]), "totals", epsilon=2)
    assert table[["zone", "tariff"]].to_numpy().tolist() == [["centre", "basic"]]


def least_epsilon(zones, draws):
    """What the counts of a zone prove, at 99.99%, of files with and without its only visitor."""
    crowd = pd.concat(stays(f"u{i}", 50.5, 8.5, f"2024-06-01 00:{i}", 2) for i in range(60))
    method = Method(Protections(epsilon=1), "totals", "records")
    counts = []
    for rows in crowd, pd.concat([crowd, stays("z", 50.5, 9.5, "2024-06-01", 300)]):
        records = linkcore.read(rows)
        tables = (publish(records, method, zones=zones).publication for _ in range(draws))
        counts.append(np.array([t.count[t.figures.zones[0] == 1].sum() for t in tables]))
    cuts = np.unique(np.quantile(np.concatenate(counts), np.linspace(0.05, 0.95, 19)))
    without, including = ((c[:, None] > cuts).sum(axis=0) for c in counts)
    at_least = np.nan_to_num(stats.beta.ppf(1e-4, including, draws - including + 1))
    at_most = np.nan_to_num(stats.beta.isf(1e-4, without + 1, draws - without), nan=1)
    return math.log(max((at_least / at_most).max(), 1))


@pytest.fixture
def zones(tmp_path):
    return read_zones(boxes(tmp_path / "z.json", west=(8, 50, 9, 51), east=(9, 50, 10, 51)))


def test_thousands_of_draws_on_neighbouring_files_stay_within_epsilon(zones):
    assert least_epsilon(zones, 1000) <= 1


def test_the_same_audit_catches_noise_without_a_bound(zones, monkeypatch):
    def unbounded(matrix, length):
        return np.rint(matrix.sum(axis=0) * 2**16 / length).astype(np.int64)

    monkeypatch.setattr(noise, "bounded", unbounded)
    assert least_epsilon(zones, 500) > 1


def test_the_guarantee_is_what_the_gaussian_curve_gives():
    """Balle and Wang (2018) give the exact δ of Gaussian noise."""
    for epsilon in 0.5, 1, 4:
        guarantee = noise.guarantee_of(epsilon)
        shift = math.sqrt(2 * guarantee.rho)
        exact = stats.norm.cdf(shift / 2 - epsilon / shift)
        exact -= math.exp(epsilon) * stats.norm.cdf(-shift / 2 - epsilon / shift)
        assert guarantee.delta / 100 < exact < guarantee.delta


def test_two_exports_are_different_draws_and_close_to_the_truth(frame):
    records = linkcore.read(frame)
    first, second = (exported(records, "totals", cell_m=5000, epsilon=2) for _ in range(2))
    assert not first.equals(second)
    review = linkcore.assess(records, release="totals", cell_m=5000, epsilon=2)
    assert review.usefulness.figure_error < 0.3


@pytest.mark.parametrize("count", ["people", "records"])
def test_a_small_file_is_never_drowned_by_an_unlucky_bound(count):
    records = town(120, seed=1)
    method = Method(Protections(cell_m=1000, epsilon=1), "totals", count)
    margins = [publish(records, method, seeded_secret(0, i)).counts.margin for i in range(30)]
    assert max(margins) < 3 * exported(records, "totals", count, cell_m=1000)["count"].max()
