"""The recipient's note gives the dates and the method, and nobody's stray date."""

import pandas as pd
import pytest
from tables import boxes, rows_of, stays, town

import linkcore
from linkcore.report.note import note_text


@pytest.fixture(scope="module")
def records():
    """From 5 to 11 February 2024, with one stray visitor at a busy place the year before."""
    rows = rows_of(town(200, seed=2, days=7))
    stray = stays("stray", rows.lat.median(), rows.lon.median(), "2023-03-03", 50)
    return linkcore.read(pd.concat([rows[rows.time.between("2024-02-05", "2024-02-12")], stray]))


def note(records, **plan):
    review = linkcore.assess(records, **{"release": "totals", "cell_m": 20_000} | plan)
    return " ".join(note_text(review, "release.csv", "0").split())


@pytest.mark.parametrize(
    ("plan", "dates"),
    [
        ({"period": "day"}, "cover 2024-02-05 to 2024-02-11"),
        ({"period": "week"}, "cover 2024-02-05 to 2024-02-11"),
        ({"period": "month", "release": "trips"}, "cover 2024-02-01 to 2024-02-29"),
        ({"window_min": 1440}, "cover 2024-02-05 to 2024-02-11"),
        ({"period": "weekday"}, "from about 2024-02-05 to about 2024-02-11"),
        ({}, "from about 2024-02-05 to about 2024-02-11"),
    ],
)
def test_the_note_gives_the_dates(records, plan, dates):
    text = note(records, min_people=5, **plan)
    assert dates in text and "2023" not in text


def test_under_a_guarantee_the_only_dates_are_those_in_the_export(records):
    assert "2024" not in note(records, epsilon=3)
    assert "cover 2024-02-01 to 2024-02-29" in note(records, epsilon=8, period="month")


def test_cells_are_not_named_where_zones_replace_them(records, tmp_path):
    text = note(records, zones=boxes(tmp_path / "zones.geojson", all=(-179, -80, 179, 80)))
    assert "Totals of people: by zone." in text


def test_the_note_is_true_of_the_kind_of_file(records):
    assert "moves between stops" in note(records, release="trips", period="month")
    assert "cannot be added up" in note(records)
    assert "cannot be added up" not in note(linkcore.read(records.to_frame(), no_id=True))
