from datetime import date
from pathlib import Path

import pytest

from linkcore.core.errors import LinkcoreError
from linkcore.io.options import ReadOptions
from linkcore.release.context import Context, Need
from linkcore.release.plan import Plan, parse_plan, plan_text, read_plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings

STORED = Path(__file__).with_name("plan_format_1.toml")
SECOND = STORED.with_name("plan_format_2.toml")


def test_a_stored_plan_of_format_1_keeps_its_meaning():
    assert read_plan(STORED) == Plan(
        RiskSettings(
            threshold=0.09,
            attackers=(
                "acquaintance", "home_work", "partner", "same_period", "other_period", "shape"
            ),
            sightings=3, sighting_m=250, sighting_min=30, address_m=200, seen_share=0.4,
            error_m=100, error_min=5, history_share=0.6, graph_places=8, seed=7,
        ),
        Protections(
            cell_m=2000, window_min=360, noise_m=300, sampled_share=0.5, max_records=100,
            min_visitors=5, hide_top_places=2, drop_night_hours=8, last_days=28, rotation_days=7,
        ),
        ReadOptions(
            user_col="Kundennummer", time_col="Uhrzeit", date_col="Datum", lat_col="Breite",
            lon_col="Länge", place_col="Ort", timezone="Europe/Berlin", day_first=True,
            epoch_unit="ms", swap_lat_lon=True, sheet="März", encoding="cp1252",
        ),
        ReadOptions(user_col="account"),
    )  # fmt: skip


def test_a_plan_that_the_first_release_saved_keeps_its_meaning_and_gains_the_partner():
    assert read_plan(STORED.with_name("plan_saved_by_f610ec7.toml")) == Plan(
        RiskSettings(threshold=0.08, sightings=3, seed=4),
        Protections(cell_m=20_000, window_min=10_080, max_records=40, rotation_days=14),
        ReadOptions("user", "time", "lat", "lon", timezone="Europe/Paris"),
    )


def test_a_stored_plan_of_format_2_keeps_its_meaning():
    assert read_plan(SECOND) == Plan(
        RiskSettings(threshold=0.03, attackers=("acquaintance", "same_period")),
        Protections(period="weekday", bands={"Geburtsjahr": 10}, min_people=5, epsilon=1.5),
        ReadOptions(
            user_col="Rad", time_col="Start", end_time_col="Ende", place_col="Von",
            end_place_col="Nach", id_is="vehicle", keep=("Geburtsjahr", "Tarif"),
            timezone="Europe/Berlin",
        ),
        release="flows",
        count="trips",
        need=Need(2000, "weekday"),
        context=Context(
            'Stadtwerke "Süd"', "Planning", "contract", "Deleted after a year", date(2030, 6, 30)
        ),
    )  # fmt: skip


def test_the_partner_can_be_left_out_only_by_a_format_that_can_name_it():
    for version, attackers in (1, ("partner", "shape")), (2, ("shape",)):
        plan = parse_plan(f"format = {version}\n[attackers]\nrun = ['shape']")
        assert plan.risk.attackers == attackers


@pytest.mark.parametrize(
    "plan",
    [
        Plan(),
        read_plan(STORED),
        read_plan(SECOND),
        Plan(columns=ReadOptions('a"\n[b]', day_first=False)),
    ],
)
def test_a_saved_plan_loads_as_it_was(plan):
    assert parse_plan(plan_text(plan).encode()) == plan


def test_the_header_row_is_stored():
    assert parse_plan("format = 2\n[columns]\nheader_row = 3").columns.header_row == 3


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_plan_that_is_not_in_utf_8_is_refused_as_such(encoding):
    with pytest.raises(LinkcoreError, match="Save it as UTF-8"):
        parse_plan(STORED.read_text("utf-8").encode(encoding))


def test_a_plan_saved_by_a_windows_editor_is_the_same_plan():
    text = STORED.read_text("utf-8").replace("\n", "\r\n")
    assert parse_plan(text.encode("utf-8-sig")) == read_plan(STORED)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "format = 2"),
        ("format = true", "format = 2"),
        (f"format = 1\nthreshold = {'9' * 5000}", "too long"),
        (f"format = 1\n[protections]\ncell_m = 0x{'f' * 5000}", "very long number"),
        (f"format = 0x{'f' * 5000}", "Upgrade"),
        ("format = 3\nnovelty = 1", "Upgrade"),
        ("user,time\n1,2", "not valid TOML"),
        ("format = 1\n[protections]\nnoize_m = 5", "Did you mean noise_m"),
        ("format = 1\n[protection]\nnoise_m = 5", "Did you mean protections"),
        ("format = 1\ncell_m = 5", r"belongs under \[protections\]"),
        ("format = 1\n[protections]\nthreshold = 0.01", "belongs at the top"),
        ("format = 1\nprotections = 5", "must be a section"),
        ("format = 1\n[protections]\ncell_m = '2 km'", "cell_m must be a number"),
        ("format = 1\nthreshold = 5", "0.05"),
        ("format = 1\n[attackers]\nrun = ['spy']", "acquaintance"),
        ("format = 1\n[columns]\nuser = 3", "quotation marks"),
        ("format = 1\n[columns]\nday_first = 'no'", "true or false"),
    ],
    ids=lambda text: text[:40],
)
def test_what_is_not_understood_is_refused_with_the_cause(text, message):
    with pytest.raises(LinkcoreError, match=message):
        parse_plan(text.encode())


def test_a_missing_plan_is_named(tmp_path):
    with pytest.raises(LinkcoreError, match=r"gone\.toml"):
        read_plan(tmp_path / "gone.toml")
