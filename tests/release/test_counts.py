"""Totals and flows count what pandas counts, in the user's zones and calendar."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from pyproj import Transformer
from tables import boxes, cells_of, exported, rows_of, stays, town

import linkcore
from linkcore.core.errors import InputError
from linkcore.core.geometry import DEGREE_M
from linkcore.io.zones import read_zones

LABELS = {
    "hour_of_day": "%H:00",
    "day": "%Y-%m-%d",
    "weekday": "%A",
    "week": "%G-W%V",
    "month": "%Y-%m",
}


@pytest.fixture(scope="module")
def frame():
    """Over the night when New York's clocks went forward."""
    rows = rows_of(town(60, seed=1, days=35))
    return rows.assign(place=pd.factorize(cells_of(rows, 2000))[0].astype(str))


@pytest.fixture(scope="module")
def by_place(frame):
    return linkcore.read(frame[["user", "time", "place"]], timezone="America/New_York")


def as_dict(table):
    keys = table.drop(columns="count").astype(str).itertuples(index=False, name=None)
    return dict(zip(keys, table["count"], strict=True))


@pytest.mark.parametrize("period", LABELS)
@pytest.mark.parametrize(("count", "least"), [("people", 1), ("people", 4), ("records", 4)])
def test_totals_equal_pandas_in_the_local_calendar(frame, by_place, period, count, least):
    label = frame.time.dt.tz_convert("America/New_York").dt.strftime(LABELS[period])
    users = frame.groupby([frame.place, label]).user
    expected = (users.nunique() if count == "people" else users.size())[users.nunique() >= least]
    table = exported(by_place, "totals", count, period=period, min_people=max(least, 1))
    assert as_dict(table) == expected.to_dict()


@pytest.mark.parametrize("count", ["people", "trips"])
def test_flows_equal_pandas(frame, by_place, count):
    moves = frame.assign(to=frame.groupby("user").place.shift(-1)).dropna().query("place != to")
    users = moves.groupby(["place", "to"]).user
    expected = (users.nunique() if count == "people" else users.size())[users.nunique() >= 3]
    assert as_dict(exported(by_place, "flows", count, min_people=3)) == expected.to_dict()


@pytest.mark.parametrize("least", [1, 8])
def test_totals_by_cell_equal_pandas_on_the_squares_that_the_export_names(frame, least):
    records = linkcore.read(frame.drop(columns="place"))
    table = exported(records, "totals", cell_m=700, min_people=least)
    for square in table.itertuples():
        north_m = (frame.lat - square.lat) * DEGREE_M
        east_m = (frame.lon - square.lon) * DEGREE_M * np.cos(np.radians(square.lat))
        reach = np.maximum(north_m.abs(), east_m.abs()) / (square.size_m / 2)
        assert frame.user[reach < 0.99].nunique() <= square.count
        assert frame.user[reach < 1.01].nunique() >= square.count >= least
    if least == 1:
        expected = frame.groupby(cells_of(frame, 700)).user.nunique()
        assert dict(zip(cells_of(table, 700), table["count"], strict=True)) == expected.to_dict()


def test_small_cells_are_merged_and_no_figure_is_under_the_minimum():
    """Two people in each of 16 by 16 cells."""
    spots = [(50 + 0.009 * (i % 16), 8 + 0.014 * (i // 16)) for i in range(256)]
    rows = [stays(f"{i}-{j}", *spot, "2024-06-01", 2) for i, spot in enumerate(spots) for j in "ab"]
    table = exported(linkcore.read(pd.concat(rows)), "totals", cell_m=1000, min_people=5)
    assert table["count"].min() >= 5 and table["count"].sum() >= 400
    assert table.size_m.min() > 1000


def test_one_commuter_is_one_person_however_many_records(frame):
    rows = pd.concat([frame.drop(columns="place"), stays("z", 40.0, 3.0, "2024-03-05", 500)])
    table = exported(linkcore.read(rows), "totals", "records", cell_m=1000, min_people=2)
    assert table.lat.min() > 50


@pytest.fixture(scope="module")
def halves(frame, tmp_path_factory):
    west, middle, east = frame.lon.quantile([0.1, 0.5, 1]) + 1.1e-7
    path = tmp_path_factory.mktemp("zones") / "zones.geojson"
    boxes(path, **{"=West": (west, 50, middle, 55), "Öst": (middle, 50, east, 55)})
    return path, pd.cut(frame.lon, [west, middle, east], labels=["=West", "Öst"])


def test_totals_by_polygon_equal_pandas_and_the_rest_is_reported(frame, halves):
    path, zone = halves
    review = linkcore.assess(
        linkcore.read(frame.drop(columns="place")), release="totals", count="records", zones=path
    )
    found = review.publication.to_frame().set_index("zone")["count"]
    assert found.to_dict() == zone.value_counts().to_dict()
    assert review.usefulness.records_outside == zone.isna().sum()


@pytest.mark.parametrize("name", ["zones.gpkg", "zones.shp", "zones.zip"])
def test_projected_zones_in_other_formats_are_the_same_zones(frame, halves, tmp_path, name):
    zones = read_zones(halves[0])
    to_metres = Transformer.from_crs(4326, 3857, always_xy=True).transform
    shapes = shapely.to_wkb(shapely.transform(zones.shapes, to_metres, interleaved=False))
    written = tmp_path / name.replace(".zip", ".shp")
    pyogrio.raw.write(
        written, shapes, [zones.names], ["NAME"], geometry_type="Polygon", crs="EPSG:3857"
    )
    if name.endswith(".zip"):
        parts = list(tmp_path.iterdir())
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for part in parts:
                archive.write(part, part.name)
    records = linkcore.read(frame.drop(columns="place"))
    pd.testing.assert_frame_equal(
        exported(records, "totals", zones=read_zones(tmp_path / name)),
        exported(records, "totals", zones=zones),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lat,lon\n1,2", "cannot be read as GeoJSON"),
        ('{"type": "Point", "coordinates": [1, 2]}', "must be a polygon"),
        ('{"type": "Polygon", "coordinates": [[[0,0],[1,0],[1,1],[0,0]]]}', "needs a name"),
        ('{"type": "Polygon", "coordinates": [[[0,0],[900,0],[1,1],[0,0]]]}', "not degrees"),
    ],
)
def test_bad_zones_are_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "zones.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_zones(tmp_path / "zones.json")


def test_kept_columns_split_the_totals_in_bands(frame):
    ages = frame.assign(age=20 + pd.factorize(frame.user)[0])[["user", "time", "place", "age"]]
    table = exported(linkcore.read(ages, keep=["age"]), "totals", bands={"age": 30}, min_people=3)
    people = ages.groupby(["place", ages.age // 30]).user.nunique()
    assert sorted(table["count"]) == sorted(people[people >= 3])
    assert table.age.nunique() == 3


def test_the_order_of_rows_tells_nothing_about_the_ids(by_place):
    renamed = replace(by_place, user_ids=np.array([f"x{i:03}" for i in range(60)], object))
    table = exported(by_place, "flows", period="weekday")
    assert table.equals(exported(renamed, "flows", period="weekday"))
