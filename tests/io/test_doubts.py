"""Files that could be misread unseen. Each holds the visits of test_kinds.py."""

import json

import numpy as np
import pandas as pd
import pytest
from test_exports import workbook
from test_kinds import (
    OTHERS,
    POINTS,
    SECONDS,
    TIMES,
    VISITS,
    WHO_WHEN,
    check,
    csv,
    files,
    gpx,
    parquet,
    with_rows,
)
from test_reading_files import read, said, zipped

from linkcore.core.errors import InputError

GPS_SECONDS = SECONDS - 315_964_800 + 18
UNSIGNED = VISITS.assign(lat=-VISITS.lat, lon=-VISITS.lon)
TYPES = np.resize(["MOC", "SMS", "MTC", "SMS"], 60)
DAY_PARTS = {part: getattr(TIMES.dt, part) for part in ("year", "month", "day")}
STATIONS = "id,installed,lat,lon\n1,2020-01-05,-33.4,-70.6\n2,2021-02-06,-33.5,-70.7\n"
DEVICES = "device,last_seen,lat,lon\na,2023-05-15 10:00,-33.4,-70.6\nb,2023-05-15 11:00,-33.5,-70.7"


def pairs(name, form):
    return csv(WHO_WHEN.assign(**{name: [form.format(row) for row in VISITS.itertuples()]}))


def sheet(text):
    return [line.split(",") for line in text.split()]


def by_person(make):
    return json.dumps([make(user, rows) for user, rows in POINTS.groupby(VISITS.user)])


READ = {
    "GPS in the name of recent Unix times": lambda: csv(
        VISITS.assign(time=SECONDS, day=TIMES.dt.date).rename(columns={"time": "gps_time"})
    ),
    "an account that is ten years older": lambda: csv(
        VISITS.assign(time=SECONDS, joined="2013-01-20")
    ),
    "times in digits beside a date": lambda: csv(
        VISITS.assign(time=TIMES.dt.strftime("%Y%m%d%H%M%S"), date=TIMES.dt.date)
    ),
    "a pair named lon, lat": lambda: pairs("Position (lon, lat)", "{0.lon} {0.lat}"),
    "a list named lat, lng": lambda: pairs("latlng", "[{0.lat}, {0.lon}]"),
    "a plain pair": lambda: pairs("where", "({0.lat}, {0.lon})"),
    "both hemispheres": lambda: csv(UNSIGNED.assign(hemisphere="SW")),
    "both hemispheres beside signs": lambda: csv(VISITS.assign(quadrant="S/W")),
    "both hemispheres with no header": lambda: csv(UNSIGNED.assign(h="SW"), header=False),
    "hemispheres in Spanish": lambda: csv(UNSIGNED.assign(a="Sur", b="Oeste")),
    "hemispheres in the names": lambda: csv(
        UNSIGNED, header=["user", "time", "Lat (S)", "Lon (W)"]
    ),
    "a slip and a gap among hemispheres": lambda: (
        csv(UNSIGNED.assign(ns="S", ew="W"))
        + "ann,2023-05-14,33.5,70.5,S,?\nann,2023-05-15,33.5,70.5,,W\n"
    ),
    "a home beside the positions": lambda: csv(
        WHO_WHEN.assign(
            home_lat=1.5, home_lon=2.5, at=VISITS.lat.astype(str) + " " + VISITS.lon.astype(str)
        )
    ),
    "a wind from the south-west": lambda: csv(VISITS.assign(wind="SW")),
    "degrees and minutes apart": lambda: csv(
        WHO_WHEN.assign(
            lat_deg=-33,
            lat_min=-60 * (VISITS.lat + 33),
            lon_deg=-70,
            lon_min=-60 * (VISITS.lon + 70),
        )
    ),
    "Armenia after the time": lambda: csv(
        WHO_WHEN.assign(iso="AM", lat=VISITS.lat, lon=VISITS.lon)
    ),
    "calls in a file for each region": lambda: zipped(
        {
            f"{region}.csv": csv(POINTS.assign(user_id=VISITS.user, type=TYPES)[i::2])
            for i, region in enumerate(["north", "south"])
        }
    ),
    "a code after the id": lambda: csv(VISITS.assign(code=TYPES), header=False),
    "a speed before the coordinates": lambda: csv(
        WHO_WHEN.assign(speed=12.5, lat=VISITS.lat, lon=VISITS.lon), header=False
    ),
    "Spark's names for no names": lambda: csv(VISITS, header=["_c0", "_c1", "_c2", "_c3"]),
    "stations beside each person's file": lambda: files("{u}.csv", **{"stations.csv": STATIONS}),
    "stations beside the records": lambda: zipped({"a.csv": csv(VISITS), "b.csv": STATIONS}),
    "stations on another sheet": lambda: workbook(
        Stations=sheet(STATIONS), Log=sheet(csv(VISITS, header=False))
    ),
    "two exports with other names": lambda: zipped(
        {"a.csv": csv(VISITS[:30]), "b.csv": csv(VISITS[30:], header=["uid", "ts", "y", "x"])}
    ),
    "a folder for each export": lambda: files("export_{t:%Y-%m-%d}/{u}.csv"),
    "partitions with no header": lambda: files(
        "user={u}/part-0.csv", lambda rows: csv(rows, header=False)
    ),
    "a day in parts beside whole times": lambda: csv(
        VISITS.rename(columns={"time": "recorded_at"}).assign(**DAY_PARTS)
    ),
    "a day in parts and a clock": lambda: csv(VISITS.assign(time=TIMES.dt.time, **DAY_PARTS)),
    "a date, an hour and a minute": lambda: csv(
        VISITS.drop(columns="time").assign(
            date=TIMES.dt.date, hour=TIMES.dt.hour, minute=TIMES.dt.minute
        )
    ),
    "AM and PM apart": lambda: csv(
        VISITS.drop(columns="time").assign(
            date=TIMES.dt.date, time=TIMES.dt.strftime("%I:%M"), half=TIMES.dt.strftime("%p")
        )
    ),
    "a length of stay beside the times": lambda: csv(
        VISITS.rename(columns={"time": "date"}).assign(dwell_time=480)
    ),
    "a user's name and a device": lambda: csv(POINTS.assign(username=VISITS.user, device="phone")),
    "names in other languages": lambda: csv(VISITS, header=["Proband", "Zeit", "纬度", "经度"]),
    "a pole for no fix": lambda: with_rows(lat=90, lon=0),
    "an id in a structure": lambda: parquet(
        POINTS.assign(device=[{"id": user, "battery": i} for i, user in enumerate(VISITS.user)])
    ),
    "JSON in wrappers": lambda: json.dumps(
        {"took": 3, "hits": {"hits": [{"_source": row} for row in VISITS.to_dict("records")]}}
    ),
    "JSON beside a longer list of no records": lambda: json.dumps(
        {"sites": [{"id": 1, "lat": 1.5, "lon": 2.5}] * 70, "data": VISITS.to_dict("records")}
    ),
    "JSON with a time for each person": lambda: by_person(
        lambda user, rows: {"user": user, "ts": 1_600_000_000, "fixes": rows.to_dict("records")}
    ),
    **{f"JSON by {way}": lambda way=way: VISITS.to_json(orient=way) for way in ("split", "index")},
    "JSON with no names": lambda: VISITS.to_json(orient="values"),
    "Takeout with several times a fix": lambda: files(
        "{u}/Records.json",
        lambda rows: json.dumps(
            {
                "locations": [
                    {"latitudeE7": round(r.lat * 1e7), "longitudeE7": round(r.lon * 1e7)}
                    | {"timestamp": r.time, "serverTimestamp": "2023-06-01T00:00:00Z"}
                    for r in rows.itertuples()
                ]
            }
        ),
    ),
}


@pytest.mark.parametrize("kind", READ)
def test_clear_evidence_needs_no_options(kind):
    check(read(READ[kind](), "export"))


ASKED = {
    "GPS seconds": (
        lambda: csv(VISITS.assign(time=GPS_SECONDS).rename(columns={"time": "gps_time"})),
        "GPS",
        {"epoch_unit": "gps"},
    ),
    "GPS milliseconds beside a date": (
        lambda: csv(VISITS.assign(time=GPS_SECONDS * 1000, date=TIMES.dt.date)),
        "GPS",
        {"epoch_unit": "gps"},
    ),
    "a list with the longitude first": (
        lambda: pairs("coordinates", "[{0.lon}, {0.lat}]"),
        "longitude first",
        {"swap_lat_lon": True},
    ),
    "a list with the latitude first": (
        lambda: pairs("loc", "[{0.lat}, {0.lon}]"),
        "longitude first",
        {"lat_col": "loc", "lon_col": "loc"},
    ),
    "a list that is named as the latitude alone": (
        lambda: pairs("loc", "[{0.lat}, {0.lon}]"),
        "longitude first",
        {"lat_col": "loc"},
    ),
    "a type before the id": (
        lambda: csv(VISITS.assign(code=TYPES)[["code", *VISITS]], header=False),
        "beyond doubt",
        {"user_col": "2"},
    ),
    "one type before the id": (
        lambda: csv(VISITS.assign(code="POS")[["code", *VISITS]], header=False),
        "beyond doubt",
        {"user_col": "2"},
    ),
    "a type in digits, and the id last": (
        lambda: csv(
            VISITS.assign(code=np.resize([1, 2, 3], 60))[["code", *POINTS, "user"]], header=False
        ),
        "beyond doubt",
        {"user_col": "5"},
    ),
    "a model of device beside the id": (
        lambda: csv(POINTS.assign(device="Pixel", abo_nr=VISITS.user)),
        "beyond doubt",
        {"user_col": "abo_nr"},
    ),
    "the other party as a participant": (
        lambda: files("{u}.csv", frame=POINTS.assign(Art="eingehend", Teilnehmer=OTHERS)),
        "beyond doubt",
        {"user_col": "file name"},
    ),
    "several phones in OwnTracks' JSON": (
        lambda: POINTS.assign(_type="location", tid=VISITS.user).to_json(orient="records"),
        "beyond doubt",
        {"user_col": "tid"},
    ),
    "a list of devices with times": (
        lambda: zipped({"log.csv": csv(VISITS), "devices.csv": DEVICES}),
        "devices.csv",
        {"time_col": "time"},
    ),
}


@pytest.mark.parametrize("kind", ASKED)
def test_a_doubt_is_a_question_that_names_its_answer(kind):
    write, cause, answer = ASKED[kind]
    with pytest.raises(InputError, match=cause) as question:
        read(write(), "export")
    assert "--" + next(iter(answer)).replace("_", "-") in str(question.value)
    check(read(write(), "export", **answer))


def test_a_first_value_that_is_no_latitude_is_the_longitude_with_or_without_the_swap():
    text = 'user,time,position\na,2024-03-01,"[139.69, 35.68, 40.0]"\n'
    for records in read(text), read(text, swap_lat_lon=True):
        assert (records.lat[0], records.lon[0]) == (35.68, 139.69)


def test_compass_points_under_an_unknown_name_are_asked_about():
    with pytest.raises(InputError, match="hemispheres"):
        read(text := csv(UNSIGNED.assign(part="SW")))
    assert read(text, lat_col="lat").lat.min() > 0


def test_small_numbers_in_runs_are_ids_even_before_a_place():
    frame = VISITS.assign(user=np.repeat([1, 2, 3], 20), venue=OTHERS)
    assert read(csv(frame[["user", "venue", *POINTS]], header=False)).people == 3


def test_a_side_table_is_named():
    assert "stations.csv" in said(read(READ["stations beside each person's file"](), "export"))


def test_a_file_with_no_ids_is_no_person_beside_a_file_of_many():
    with pytest.raises(InputError, match=r"weather\.csv"):
        read(zipped({"log.csv": csv(VISITS), "weather.csv": csv(POINTS)}), "export")


def tracks(*heads):
    """GPX with a track after each of these heads. They follow each other in time."""
    thirds = np.split(POINTS.sort_values("time").index, len(heads))
    bodies = (gpx(POINTS.loc[rows]).partition("<trk>")[2].removesuffix("</gpx>") for rows in thirds)
    parts = "".join(f"<trk>{head}{body}" for head, body in zip(heads, bodies, strict=True))
    return f'<gpx version="1.1">{parts}</gpx>'


@pytest.mark.parametrize(
    "heads",
    [
        ("<name>phone 410</name>", "<name>phone 417</name>", "<name>phone 410</name>"),
        (
            "<name>Ann 2023-05-13</name>",
            "<name>Bob 2023-05-14</name>",
            "<name>Ann 2023-05-16</name>",
        ),
        ("<src>Garmin 1</src>", "<src>Garmin 2</src>", "<src>Garmin 1</src>"),
    ],
)
def test_tracks_of_different_owners_are_asked_about_even_if_they_never_overlap(heads):
    with pytest.raises(InputError, match="track_id"):
        read(tracks(*heads), "a.gpx")
    people = [read(tracks(*heads), "a.gpx", user_col=c).people for c in ("track_id", "file name")]
    assert people == [2, 1]


@pytest.mark.parametrize(
    "titles",
    [
        ("Morning Run", "To work"),
        ("ACTIVE LOG 001", "ACTIVE LOG 002"),
        ("2023-05-13", "2023-05-15"),
    ],
)
def test_the_outings_of_one_person_are_one_person(titles):
    records = read(tracks(*(f"<name>{title}</name>" for title in titles)), "a.gpx")
    assert (records.people, len(records)) == (1, 60)


def test_a_word_among_hashes_is_nobody():
    hashes = VISITS.user.map({"ann": "a1" * 8, "bob": "b2" * 8, "cy": "c3" * 8})
    assert read(with_rows(hashes, user="guest")).report.dropped == {"placeholder for an id": 10}


def test_a_phone_number_is_one_person_with_or_without_its_plus():
    assert read(csv(VISITS[:20].assign(user=["+393330001", "393330001"] * 10))).people == 1


def test_a_time_zone_is_no_place():
    assert read(csv(VISITS.assign(timezone="America/Santiago"))).place is None


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (VISITS.assign(time=pd.Series(SECONDS * 1000).map("{:.5E}".format)), "rounded"),
        (
            WHO_WHEN.assign(lat_rad=np.radians(VISITS.lat), lon_rad=np.radians(VISITS.lon)),
            "radians",
        ),
    ],
)
def test_numbers_that_only_look_right_are_refused(frame, cause):
    with pytest.raises(InputError, match=cause):
        read(csv(frame))


def test_a_date_run_into_a_number_is_not_taken_for_a_person():
    names = {f"{410 + i % 3}2023051{i // 3}.csv": csv(POINTS[i::6]) for i in range(6)}
    with pytest.raises(InputError, match="may not each be one person"):
        read(zipped(names), "export")
