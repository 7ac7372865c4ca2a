"""Tables of trips, files with no id, and kept columns."""

import json

import pandas as pd
import pytest
from test_reading_files import CLEAN, read, rows, said, zipped

import linkcore
from linkcore.cli import main
from linkcore.io.problems import ColumnError
from linkcore.io.write import csv_bytes
from linkcore.records.overview import describe_loading, describe_size
from linkcore.records.study import Study
from linkcore.release.plan import Plan, as_read, check_read_as, parse_plan, plan_text

TRIPS = [
    ("7", "2024-06-13 08:00", 10, 3, 40.71, -74.04, 5, 40.72, -74.05),
    ("7", "2024-06-13 08:10", 5, 5, 40.72, -74.05, 3, 40.71, -74.04),
    ("9", "2024-06-14 23:50", 20, 4, 40.73, -74.06, 3, 40.71, -74.04),
]
POINTS, PLACES = "{s},{e},{y},{x},{Y},{X}", "{s},{e},{p},{P}"


def table(header, line, trips=TRIPS):
    lines = [header]
    for n, (bike, start, minutes, p, y, x, P, Y, X) in enumerate(trips):
        s = pd.Timestamp(start)
        e = s + pd.Timedelta(minutes=minutes)
        values = dict(b=bike, s=s, e=e, m=minutes, sec=60 * minutes, p=p, P=P, n=900 + 7 * n)  # noqa: C408
        lines.append(line.format(**values, y=y, x=x, Y=Y, X=X))
    return "\n".join(lines) + "\n"


def trips_of(records):
    """Each trip as its two times and its two locations."""
    frame = records.to_frame().sort_values(["trip", "trip_end"])
    where = ["place"] if records.by_place else ["lat", "lon"]
    return frame[["time", *where]].to_numpy().reshape(len(frame) // 2, -1).tolist()


def expected(by_place):
    found = []
    for _, start, minutes, p, y, x, P, Y, X in TRIPS:
        s = pd.Timestamp(start, tz="UTC")
        e = s + pd.Timedelta(minutes=minutes)
        found.append([s, str(p), e, str(P)] if by_place else [s, y, x, e, Y, X])
    return found


BIKES = table("bike_id,start_time,end_time,start_lat,start_lon,end_lat,end_lon", "{b}," + POINTS)
OPERATORS = [
    ("ride_id,started_at,ended_at,start_lat,start_lng,end_lat,end_lng", "R{n}," + POINTS, "trips"),
    ("id,starttime,stoptime,startlat,startlon,endlat,endlon", "{n}," + POINTS, "trips"),
    (
        "medallion,pickup_datetime,dropoff_datetime,pickup_latitude,pickup_longitude,"
        "dropoff_latitude,dropoff_longitude,trip_time_in_secs",
        "{b}," + POINTS + ",{sec}",
        "vehicles",
    ),
    (
        "VendorID,tpep_pickup_datetime,tpep_dropoff_datetime,PULocationID,DOLocationID",
        "2," + PLACES,
        "trips",
    ),
    ("card_id,tap_in_time,tap_out_time,origin,destination", "{b}," + PLACES, "people"),
    ("Departure,Return,Departure station id,Return station id", PLACES, "trips"),
    ("user,start_time,stop_time,from_stop_id,to_stop_id", "{b}," + PLACES, "people"),
    ("uid,stime,etime,slat,slon,elat,elon", "{b}," + POINTS, "people"),
    ("id_usager,date_debut,date_fin,station_depart,station_arrivee", "{b}," + PLACES, "people"),
    ("idBike,Ausleihzeit,Rückgabezeit,Ausleihstation,Rückgabestation", "{b}," + PLACES, "vehicles"),
    ("user,t1,t2,lat1,lon1,lat2,lon2", "{b}," + POINTS, "people"),
    ("user,time,end_time,lat,lon,dest_lat,dest_lon", "{b}," + POINTS, "people"),
    ("user,o_time,d_time,origin,destination", '{b},{s},{e},"{y}, {x}",POINT({X} {Y})', "people"),
    ("Rental Id,Bike Id,Start Date,Duration,from,to", "{n},{b},{s},{sec},{p},{P}", "vehicles"),
    ("start,duration (min),start_station,end_station", "{s},{m},{p},{P}", "trips"),
    ("start,duration,start_station,end_station", "{s},0:{m:02}:00,{p},{P}", "trips"),
    (
        "date,start_time,end_time,origin_zone,destination_zone",
        "{s:%d.%m.%Y},{s:%H:%M},{e:%H:%M},{p},{P}",
        "trips",
    ),
    (
        "Bici,Fecha_Retiro,Hora_Retiro,Fecha_Arribo,Hora_Arribo,Estacion_Retiro,Estacion_Arribo",
        "{b},{s:%d/%m/%Y,%X},{e:%d/%m/%Y,%X},{p},{P}",
        "vehicles",
    ),
]


@pytest.mark.parametrize(("header", "line", "unit"), OPERATORS)
def test_trips_are_read_with_no_options_and_read_back_from_their_frame(header, line, unit):
    records = read(table(header, line))
    assert trips_of(records) == expected(by_place="{p}" in line)
    assert (records.unit, records.people) == (unit, 3 if unit == "trips" else 2)
    again = read(csv_bytes(records.to_frame()))
    assert (rows(again), again.has_ids) == (rows(records), records.has_ids)


def test_columns_with_unknown_names_can_be_named():
    names = dict(zip(["user", "time", "end_time", "place", "end_place"], "abcde", strict=True))
    options = {f"{role}_col": column for role, column in names.items()}
    records = read(table("a,b,c,d,e", "{b},{s},{sec},{p},{P}"), **options)
    assert (trips_of(records), records.report.used) == (expected(by_place=True), names)


def test_stays_and_calls_are_no_trips():
    stays = table("user,start_time,end_time,lat,lon", "{b},{s},{e},{y},{x}")
    calls = table("user,from,to,time,duration,cell_id", "{b},{b},{n},{s},{sec},{p}")
    assert [len(read(text)) for text in (stays, calls)] == [3, 3]


def test_naming_an_id_and_one_location_reads_that_end_alone():
    records = read(BIKES, user_col="bike_id", lat_col="start_lat", lon_col="start_lon")
    assert (len(records), records.trip_end) == (3, None)
    assert "Only one end" in said(records)


def test_a_bad_end_drops_its_trip_and_a_repeated_trip_counts_once():
    bad = "9,2024-06-15 10:00,2024-06-15 10:05,40.7,-74.0,,\n"
    bad += "9,2024-06-15 10:00,2024-06-15 09:00,40.7,-74.0,40.7,-74.0\n"
    records = read(BIKES + bad + BIKES.splitlines()[1])
    assert trips_of(records) == expected(by_place=False)
    assert records.trip_end.tolist() == [0, 1, 2, 3, 4, 5]
    assert records.report.dropped == {"missing location": 2, "end before start": 2, "duplicate": 2}
    assert "3 of 6 rows were dropped" in describe_loading(Study(records))


def test_without_an_id_equal_trips_are_kept_in_an_order_of_their_own():
    header = "started_at,ended_at,start_station_id,end_station_id"
    one, other = (read(table(header, PLACES, trips * 2)) for trips in (TRIPS, TRIPS[::-1]))
    assert (rows(one), one.people, describe_size(one)) == (rows(other), 6, "6 trips")


def test_the_months_of_a_table_of_trips_are_not_people():
    text = table("started_at,ended_at,start_station_id,end_station_id", PLACES)
    assert read(zipped({"june.csv": text, "july.csv": text}), "a.zip").unit == "trips"


@pytest.mark.parametrize(
    "text",
    [
        table("who,time,lat,lon", "{b},{s},{y},{x}"),
        table("abo_nr,start,end,origin,destination", "{b}," + PLACES),
    ],
)
def test_a_column_that_could_be_an_id_is_asked_about(text):
    with pytest.raises(ColumnError, match="--no-id"):
        read(text)
    assert not read(text, no_id=True).has_ids


def test_points_with_no_id_count_as_records():
    records = read(table("time,lat,lon,speed,mode", "{s},{y},{x},4,bike", TRIPS * 2))
    assert (records.unit, records.people) == ("records", 6)
    assert describe_loading(Study(records)).startswith("Read 6 records")


def test_what_an_id_stands_for_is_guessed_shown_and_can_be_said():
    assert read(BIKES).report.guessed["id_is"] == "vehicle"
    assert read(BIKES, id_is="person").unit == "people"
    assert read(CLEAN, id_is="vehicle").unit == "vehicles"


def test_kept_columns_are_text_in_the_order_asked_and_tell_rows_apart():
    text = "user,time,lat,lon,age,mode,name\n" + "".join(
        f"a,2024-03-01,1.5,2.5,{rest},Ann\n" for rest in ("07,bus", "07,", "07,bus")
    )
    records = read(text, keep=("Mode", "age"))
    assert [row[4:] for row in rows(records)] == [["", "07"], ["bus", "07"]]
    assert [column.name for column in records.kept] == ["mode", "age"]
    assert records.report.unassessed == ("name",)
    for name, cause in ("sex", "no column 'sex'"), ("lat", "read as the latitude"):
        with pytest.raises(ColumnError, match=cause):
            read(text, keep=(name,))


def test_inspect_and_a_plan_agree_on_trips_with_kept_columns(tmp_path, capsys):
    path, out = tmp_path / "trips.csv", tmp_path / "out.parquet"
    path.write_text(table("bike,start,end,from,to,kind", "{b}," + PLACES + ",k{m}"))
    assert main(["inspect", str(path), "--keep", "kind", "--out", str(out)]) == 0
    summary = capsys.readouterr().out
    assert "Vehicles" in summary and "People" not in summary
    records = linkcore.read(path, keep=["kind"], no_id=True)
    assert records.to_frame()["kind"].tolist() == ["k10", "k10", "k5", "k5", "k20", "k20"]
    assert trips_of(linkcore.read(out)) == trips_of(records)
    plan = parse_plan(plan_text(Plan(columns=as_read(records))))
    check_read_as(plan.columns, records)
    assert rows(linkcore.read(path, plan=plan)) == rows(records)
    assert main(["inspect", str(path), "--no-id", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert [facts[key] for key in ("records", "users", "unit")] == [6, 3, "trips"]
