import hashlib
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

import linkcore
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.report.html import render_report
from linkcore.risk.review import Review
from linkcore.risk.workbench import Workbench

PLAN = Plan(RiskSettings(attackers=("acquaintance", "home_work")), Protections(noise_m=100))
SECRET = b"a secret that must stay out"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    frame = linkcore.simulate_town(40, days=7).a.to_frame()
    frame["user"] = "<i>who-" + frame["user"].astype(str)
    path = tmp_path_factory.mktemp("report") / "town.csv"
    path.write_text(frame.to_csv(index=False) + "<i>who-dropped,never,1.2345,6.789\n")
    return path


@pytest.fixture(scope="module")
def review(path):
    records = replace(linkcore.read(path), name="<img src=x>{{ 7 * 7 }}.csv")
    return Review.of(Workbench(Study(records), SECRET), PLAN)


def own_part(review, **options):
    html = render_report(review, **options)
    assert html.count(get_plotlyjs()) <= 1
    return html.replace(get_plotlyjs(), "")


def test_the_report_records_the_file_the_settings_and_the_result(review, path):
    html = own_part(review, export_sha256="ab" * 32)
    for expected in (
        hashlib.sha256(path.read_bytes()).hexdigest(),
        "ab" * 32,
        "Above your threshold",
        f"{review.assessment.singling_out.exposed} of 40 people",
        "noise_m = 100",
        "Records kept",
        "Attackers switched off",
        "Limits",
        "Unique traces",
        "The ceiling",
        "stricter than any threshold",
        "Signature and date",
    ):
        assert expected in html


def test_the_report_gives_the_digest_of_a_file_as_it_was_read(path, tmp_path):
    copy = tmp_path / "copy.csv"
    copy.write_bytes(path.read_bytes())
    records = linkcore.read(copy)
    copy.write_bytes(b"changed")
    html = own_part(linkcore.assess(records, plan=PLAN))
    assert hashlib.sha256(path.read_bytes()).hexdigest() in html


def test_the_report_holds_no_ids_coordinates_or_secret(review):
    html = own_part(review)
    assert "who-" not in html
    assert not any(name in html for name in review.publication.records.user_ids)
    assert not any(f"{lat:.3f}" in html for lat in set(review.study.a.lat.round(3)))
    assert SECRET.decode() not in html
    assert SECRET.hex() not in html


def test_ids_appear_on_request_as_text(review):
    html = own_part(review, with_ids=True)
    assert "&lt;i&gt;who-" in html
    assert "<i>who-" not in html


def test_the_report_fetches_nothing_and_keeps_names_as_text(review):
    html = own_part(review)
    assert "&lt;img src=x&gt;{{ 7 * 7 }}.csv" in html
    assert not re.search(r"<\w+[^>]*\s(src|href)=|url\(|@import", html)


def test_an_empty_release_gets_a_report(review):
    html = own_part(linkcore.assess(review.study.a, plan=PLAN, min_visitors=1000))
    assert "Cannot assess" in html
    assert "The release is empty" in html


def test_the_report_counts_a_table_of_trips_in_its_own_rows(tmp_path):
    trips = pd.read_csv(Path(__file__).parents[2] / "sample_data/bikes/a.csv.gz").head(300)
    pd.concat([trips, trips.head(7)]).to_csv(tmp_path / "trips.csv", index=False)
    review = linkcore.assess(linkcore.read(tmp_path / "trips.csv"), release="totals", cell_m=1000)
    assert "307 read; dropped: 7 " in own_part(review)
