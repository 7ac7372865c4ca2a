"""Two releases that each pass can fail together."""

import pandas as pd
import pytest
from tables import rows_of, town

import linkcore
from linkcore.core.errors import InputError

TOTALS = {"release": "totals", "count": "records", "cell_m": 1000, "min_people": 10}


def export(review, path):
    assert review.has_passed
    linkcore.write_release(review, path)
    return path


@pytest.fixture(scope="module")
def month():
    return rows_of(town(300, seed=6, days=31))


@pytest.mark.parametrize("has_note", [True, False])
@pytest.mark.parametrize("name", ["30.csv", "30.parquet"])
def test_totals_for_30_and_for_31_days_fail_together(month, tmp_path, name, has_note):
    shorter = month[month.time < month.time.min().floor("D") + pd.Timedelta(days=30)]
    first = export(
        linkcore.assess(linkcore.read(shorter), threshold=0.04, **TOTALS), tmp_path / name
    )
    if not has_note:
        (tmp_path / f"{name}.note.txt").unlink()
    records = linkcore.read(month)
    assert linkcore.assess(records, threshold=0.04, **TOTALS).has_passed
    together = linkcore.assess(records, threshold=0.04, previous=first, **TOTALS)
    print(together.assessment.counts)
    assert together.verdict == "above_threshold"


def test_the_same_totals_again_add_nothing(month, tmp_path):
    records = linkcore.read(month)
    first = export(linkcore.assess(records, **TOTALS), tmp_path / "first.csv")
    assert linkcore.assess(records, previous=first, **TOTALS).has_passed


def test_two_noisy_draws_of_one_file_fail_together(tmp_path):
    records = town(300, seed=3, days=7)
    plan = {"noise_m": 10_000, "period": "month", "threshold": 0.2}
    first = export(linkcore.assess(records, **plan), tmp_path / "first.csv")
    together = linkcore.assess(records, previous=first, **plan)
    print(together.assessment.counts)
    assert together.verdict == "above_threshold"


def test_guarantees_add_up(month, tmp_path):
    records, plan = linkcore.read(month), {"release": "totals", "cell_m": 2000, "epsilon": 2}
    earlier = [export(linkcore.assess(records, **plan), tmp_path / f"{i}.csv") for i in range(4)]
    together = linkcore.assess(records, previous=earlier, **plan)
    assert together.assessment.guarantee.epsilon == 10 and not together.has_passed


def test_exact_totals_beside_noisy_ones_void_the_guarantee(month, tmp_path):
    records = linkcore.read(month)
    first = export(linkcore.assess(records, **TOTALS), tmp_path / "exact.csv")
    together = linkcore.assess(records, previous=first, release="totals", cell_m=2000, epsilon=1)
    print(together.assessment.obstacles)
    assert together.assessment.guarantee is None


def test_a_file_that_is_no_release_is_refused(month, tmp_path):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="columns of a release"):
        linkcore.assess(linkcore.read(month), previous=tmp_path / "other.csv", **TOTALS)
