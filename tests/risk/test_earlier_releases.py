"""Two releases that each pass can fail together."""

import pandas as pd
import pytest
from tables import rows_of, town

import linkcore
from linkcore.core.errors import InputError
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.explanation.wording import guarantee_sentence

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
    first = export(linkcore.assess(linkcore.read(shorter), **TOTALS), tmp_path / name)
    if not has_note:
        (tmp_path / f"{name}.note.txt").unlink()
    records = linkcore.read(month)
    assert linkcore.assess(records, **TOTALS).has_passed
    together = linkcore.assess(records, previous=first, **TOTALS)
    assert not together.has_passed and together.assessment.singling_out.exposed > 0
    assert "undoes the minimum" in together.assessment.obstacles[0]


def test_totals_of_separate_weeks_pass_together(month, tmp_path):
    week = (month.time - month.time.min()).dt.days // 14
    first = export(linkcore.assess(linkcore.read(month[week == 0]), **TOTALS), tmp_path / "1.csv")
    assert linkcore.assess(linkcore.read(month[week == 1]), previous=first, **TOTALS).has_passed


def test_the_same_totals_again_add_nothing(month, tmp_path):
    records = linkcore.read(month)
    first = export(linkcore.assess(records, **TOTALS), tmp_path / "first.csv")
    assert linkcore.assess(records, previous=first, **TOTALS).has_passed


def test_two_noisy_draws_of_one_file_fail_together(tmp_path):
    records = town(300, seed=3, days=7)
    risk = RiskSettings(threshold=0.22, attackers=("acquaintance", "partner"))
    plan = Plan(risk, Protections(noise_m=3000, period="month"))
    first = export(linkcore.assess(records, plan=plan), tmp_path / "first.csv")
    together = linkcore.assess(records, previous=first, plan=plan)
    assert not together.has_passed and together.assessment.linkability.exposed > 45


def test_guarantees_add_up(month, tmp_path):
    records, plan = linkcore.read(month), {"release": "totals", "cell_m": 2000, "epsilon": 2}
    earlier = [export(linkcore.assess(records, **plan), tmp_path / f"{i}.csv") for i in range(4)]
    together = linkcore.assess(records, previous=earlier, **plan)
    assert together.assessment.scene.guarantee.epsilon == 10 and not together.has_passed


def test_a_guarantee_does_not_claim_to_cover_earlier_exact_totals(month, tmp_path):
    records = linkcore.read(month)
    first = export(linkcore.assess(records, **TOTALS), tmp_path / "exact.csv")
    together = linkcore.assess(records, previous=first, release="totals", cell_m=2000, epsilon=1)
    assert "are not covered" in guarantee_sentence(together.assessment)


def test_a_file_that_is_no_release_is_refused(month, tmp_path):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="columns of a release"):
        linkcore.assess(linkcore.read(month), previous=tmp_path / "other.csv", **TOTALS)


def test_no_guarantee_is_credited_to_a_release_without_its_note(month, tmp_path):
    records = linkcore.read(month)
    first = export(linkcore.assess(records, **TOTALS), tmp_path / "exact.csv")
    (tmp_path / "exact.csv.note.txt").unlink()
    together = linkcore.assess(records, previous=first, release="totals", cell_m=2000, epsilon=1)
    assert not together.has_passed and "no note" in together.assessment.obstacles[0]
    assert "are not covered" in guarantee_sentence(together.assessment)


DAILY_TRIPS = {"release": "trips", "cell_m": 20_000, "period": "day"}


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (TOTALS | {"bands": {"age": 40}}, {"bands": {"age": 41}}, "'age' differently"),
        (TOTALS | {"window_min": 1440}, {"window_min": 1500}, "rounds times"),
        (DAILY_TRIPS, {"period": "week", "cell_m": 5000}, "rounds times"),
        (DAILY_TRIPS | {"sampled_share": 0.5}, {}, "random draw"),
    ],
)
def test_rows_that_cannot_be_subtracted_are_no_proof_of_safety(month, tmp_path, old, new, why):
    rows = month.assign(age=30 + pd.factorize(month.user)[0] % 20)
    linkcore.write_release(
        linkcore.assess(linkcore.read(rows[rows.time < "2024-02-08"], keep=["age"]), **old),
        tmp_path / "old.csv",
        even_if_failed=True,
    )

    def obstacles(first, last):
        records = linkcore.read(rows[rows.time.between(first, last)], keep=["age"])
        review = linkcore.assess(records, previous=tmp_path / "old.csv", **old | new)
        return " ".join(review.assessment.obstacles)

    assert why in obstacles("2024-02-05", "2024-02-08")
    if "bands" not in old:
        assert why not in obstacles("2024-02-13", "2024-02-15")


@pytest.mark.parametrize("period", ["05/02/2024", "2024-13-45", ""])
def test_an_export_whose_periods_were_rewritten_is_refused(month, tmp_path, period):
    (tmp_path / "saved.csv").write_text(f"lat,lon,size_m,period,count\n1,1,1000,{period},12\n")
    with pytest.raises(InputError, match="as it was exported"):
        linkcore.assess(linkcore.read(month), previous=tmp_path / "saved.csv", **TOTALS)


def test_trips_that_were_rounded_otherwise_are_noticed_without_their_note(month, tmp_path):
    records = linkcore.read(month[month.time < "2024-02-08"])
    linkcore.write_release(
        linkcore.assess(records, **DAILY_TRIPS), tmp_path / "old.csv", even_if_failed=True
    )
    (tmp_path / "old.csv.note.txt").unlink()
    for cell_m, is_noticed in (20_000, False), (5000, True):
        plan = DAILY_TRIPS | {"cell_m": cell_m, "previous": tmp_path / "old.csv"}
        obstacles = " ".join(linkcore.assess(records, **plan).assessment.obstacles)
        assert ("'start_lat' differently" in obstacles) == is_noticed
