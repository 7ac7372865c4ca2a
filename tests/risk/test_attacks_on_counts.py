"""Totals and flows are attacked, and a minimum is tested rather than trusted."""

import numpy as np
import pandas as pd
import pytest
from tables import cells_of, rows_of, stays, town

import linkcore
from benchmarks.verdicts.membership import areas_under_curve
from linkcore.records.binning import Resolution, bin_records


@pytest.fixture(scope="module")
def records():
    return town(300, seed=4, days=14)


def test_fine_totals_with_no_minimum_fail_and_the_lone_people_are_those_of_pandas(records):
    assessment = linkcore.assess(records, release="totals", cell_m=500, period="hour").assessment
    rows = rows_of(records)
    figures = rows.groupby([cells_of(rows, 500), rows.time.dt.floor("h")]).user
    assert assessment.verdict == "above_threshold"
    assert assessment.singling_out.exposed == rows.user[figures.transform("nunique") == 1].nunique()


def test_a_minimum_that_leaves_nobody_alone_can_still_fail(records):
    review = linkcore.assess(records, release="totals", cell_m=500, period="day", min_people=2)
    assert review.assessment.singling_out.exposed == 0
    assert review.assessment.linkability.exposed > 5 and not review.has_passed


def test_coarse_totals_with_a_minimum_pass(records):
    assert linkcore.assess(records, release="totals", cell_m=2000, min_people=10).has_passed


def test_people_are_followed_through_sparse_hourly_counts():
    """Each sleeps in a village of their own, and spends the day in the next cell."""
    rows = pd.concat(
        stays(f"u{i}", 50 + i / 5, 8 + part / 50, f"2024-06-0{day} {12 * part}:00", 12, "h")
        for i in range(30)
        for day in (1, 2, 3)
        for part in (0, 1)
    )
    review = linkcore.assess(linkcore.read(rows), release="totals", cell_m=1000, period="hour")
    assert review.assessment.inference.exposed == 30


def test_membership_is_found_and_is_at_chance_among_outsiders():
    records = town(900, seed=5, days=14)
    bins = bin_records(records, resolution=Resolution(500, 1440)).of_records[0]
    members, outsiders = np.mean([areas_under_curve(records, bins, 1, s) for s in range(5)], 0)
    assert members > 0.7 and outsiders == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(("epsilon", "passes"), [(1, True), (2, True), (10, False)])
def test_under_a_guarantee_the_verdict_follows_epsilon(records, epsilon, passes):
    review = linkcore.assess(records, release="totals", cell_m=2000, epsilon=epsilon)
    assert review.has_passed == passes


@pytest.mark.parametrize("kind", ["totals", "flows", "trips"])
def test_an_empty_release_does_not_pass(records, kind):
    review = linkcore.assess(records, release=kind, cell_m=1000, min_people=1000)
    assert review.verdict == "cannot_assess"
