"""Trips keep their shape, and kept columns are released and attacked."""

import numpy as np
import pandas as pd
import pytest
from tables import exported, rows_of, town

import linkcore
from linkcore.release.plan import Plan
from linkcore.release.settings import RiskSettings
from linkcore.risk.explanation.wording import lead_sentence, reasons


@pytest.fixture(scope="module")
def rides():
    rng, size = np.random.default_rng(0), 3000
    start = pd.Timestamp("2024-06-01") + pd.to_timedelta(rng.integers(0, 30 * 86400, size), "s")
    stations = rng.zipf(1.5, (2, size)).clip(max=25)
    return pd.DataFrame(
        {
            "start_time": start,
            "end_time": start + pd.to_timedelta(rng.integers(120, 1500, size), "s"),
            "start_station_id": [f"s{number}" for number in stations[0]],
            "end_station_id": [f"s{number}" for number in stations[1]],
            "born": rng.integers(1950, 2005, size),
            "ticket": rng.choice(["day", "year", "staff"], size, p=[0.5, 0.499, 0.001]),
        }
    )


def read(rides, *keep):
    return linkcore.read(rides, timezone="America/New_York", no_id=True, keep=keep)


def test_a_trip_keeps_its_direction_and_its_local_month(rides):
    table = exported(read(rides), "trips", period="month")
    assert list(table) == ["start_time", "start_place", "end_time", "end_place"]
    assert set(table.start_time.str[:10]) == {"2024-06-01"}
    assert (
        table.groupby(["start_place", "end_place"]).size().to_dict()
        == rides.groupby(["start_station_id", "end_station_id"]).size().to_dict()
    )


def test_a_minimum_holds_for_each_pair_or_each_group(rides):
    pairs = exported(read(rides), "trips", min_pair_people=5).groupby(["start_place", "end_place"])
    sizes = rides.groupby(["start_station_id", "end_station_id"]).size()
    assert pairs.size().to_dict() == sizes[sizes >= 5].to_dict()
    groups = exported(read(rides, "ticket"), "trips", period="hour_of_day", min_people=4)
    assert groups.value_counts().min() == 4


def test_bands_and_rare_values_are_applied(rides):
    table = exported(read(rides, "born", "ticket"), "trips", bands={"born": 10}, min_category=20)
    assert table.born.nunique() == 6 and "staff" not in set(table.ticket)


def test_a_file_with_no_id_counts_trips_and_never_calls_them_people(rides):
    assessment = linkcore.assess(read(rides), release="trips").assessment
    words = " ".join([lead_sentence(assessment), *reasons(assessment)])
    assert assessment.verdict == "above_threshold"
    assert "of 3,000 trips" in words and "3,000 people" not in words


def test_the_attacker_uses_the_kept_columns(rides):
    bare, kept = (
        linkcore.assess(read(rides, *keep), release="trips", period="day").assessment
        for keep in ((), ("born",))
    )
    assert kept.singling_out.exposed > 2 * bare.singling_out.exposed


@pytest.mark.parametrize("kind", ["traces", "trips", "totals", "flows"])
@pytest.mark.parametrize("column", ["serial", "comment"])
def test_free_text_or_a_near_id_cannot_pass(kind, column):
    rows = rows_of(town(150, seed=1, days=7))
    number = pd.factorize(rows.user)[0]
    rows["serial"] = [f"SN{n}" for n in number]
    rows["comment"] = [f"rang about the bill, and said to ask for flat {n % 40}" for n in number]
    records = linkcore.read(rows, keep=[column])
    plan = Plan(RiskSettings(threshold=0.9, attackers=("acquaintance", "partner")))
    review = linkcore.assess(records, plan=plan, release=kind, cell_m=5000, period="month")
    assert not review.has_passed
    assert column in " ".join(review.assessment.obstacles)


def test_a_kept_column_makes_passing_traces_fail():
    rows = rows_of(town(200, seed=3))
    number = pd.factorize(rows.user)[0]
    rows = rows.assign(age=20 + number % 20, region=number // 20)
    bare, kept = (
        linkcore.assess(
            linkcore.read(rows, keep=keep), cell_m=50_000, period="month", threshold=0.3
        )
        for keep in ((), ("age", "region"))
    )
    assert bare.has_passed and kept.assessment.singling_out.exposed == 200


@pytest.mark.parametrize("protection", [{"min_people": 10}, {"epsilon": 1}])
@pytest.mark.parametrize(
    ("column", "form", "holders"),
    [("ref", "K{}", 60), ("customer_id", "{}", 60), ("contact", "a{}@example.org", 10)],
)
def test_an_id_cannot_pass_as_a_kept_column_of_a_file_with_no_id(
    rides, column, form, holders, protection
):
    rows = rides.assign(**{column: [form.format(n % holders) for n in range(len(rides))]})
    review = linkcore.assess(read(rows, column), release="totals", **protection)
    assert not review.has_passed
    if len(review.assessment.scene.release.publication):
        assert "may be an id" in " ".join(review.assessment.obstacles)


def test_a_birth_year_is_no_id(rides):
    assert linkcore.assess(read(rides, "born"), release="totals", min_people=10).has_passed


@pytest.mark.parametrize(
    "values",
    [["rang about her trips to the clinic"], ["ann@example.org"], ["Al", "Bo", "Cy", "Di", "Ed"]],
)
def test_a_column_that_names_just_a_few_cannot_pass(rides, values):
    rider = np.arange(len(rides)) % 300
    rows = rides.assign(user=rider, remark=[dict(enumerate(values)).get(n, "") for n in rider])
    records, plan = linkcore.read(rows, keep=["remark"]), {"release": "totals", "threshold": 0.9}
    assert "'remark'" in " ".join(linkcore.assess(records, **plan).assessment.obstacles)
    assert not linkcore.assess(records, min_category=10, **plan).assessment.obstacles
