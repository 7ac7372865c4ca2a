"""The kinds of file in cases/, with other details. Each holds the same 60 visits of 3 people."""

import http.server
import io
import json
import threading

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import pyproj
import pytest
import shapely
from test_reading_files import read, zipped

from linkcore.core.errors import InputError
from linkcore.io.problems import ColumnError, TimeUnitError
from linkcore.io.source import Upload
from linkcore.io.zones import read_zones

RNG = np.random.default_rng(1)
SECONDS = 1_684_000_020 + np.tile(np.arange(20), 3) * 14_400 + RNG.integers(0, 150, 60) * 60
VISITS = pd.DataFrame(
    {
        "user": np.repeat(["ann", "bob", "cy"], 20),
        "time": pd.to_datetime(SECONDS, unit="s").strftime("%Y-%m-%dT%H:%M:%SZ"),
        "lat": RNG.normal(-33.45, 0.02, 60).round(5),
        "lon": RNG.normal(-70.66, 0.02, 60).round(5),
    }
)
TIMES, WHO_WHEN, POINTS = pd.to_datetime(VISITS.time), VISITS[["user", "time"]], VISITS.iloc[:, 1:]
TO_METRES = pyproj.Transformer.from_crs(4326, 32719, always_xy=True)
IN_METRES = shapely.to_wkb(shapely.points(*TO_METRES.transform(VISITS.lon, VISITS.lat)))
OTHERS = RNG.choice(["A91", "B22", "C73", "D14"], 60)


def csv(frame, **options):
    return frame.to_csv(index=False, **options)


def files(name, write=csv, frame=POINTS, **more):
    """A zip with a file for each name that the person and the day give."""
    names = [name.format(u=user, t=time) for user, time in zip(VISITS.user, TIMES, strict=True)]
    return zipped({name: write(rows) for name, rows in frame.groupby(names)} | more)


def parquet(frame, metadata=None, **options):
    table = pa.table(frame).replace_schema_metadata(metadata)
    pq.write_table(table, buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def layer(driver):
    values = [VISITS[column].to_numpy(object) for column in WHO_WHEN]
    kind = {"driver": driver, "crs": "EPSG:32719", "geometry_type": "Point"}
    pyogrio.raw.write(buffer := io.BytesIO(), IN_METRES, values, list(WHO_WHEN), **kind)
    return buffer.getvalue()


def gpx(rows):
    point = '<trkpt lat="{0.lat}" lon="{0.lon}"><time>{0.time}</time></trkpt>'
    track = f"<trk><trkseg>{''.join(map(point.format, rows.itertuples()))}</trkseg></trk>"
    return f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">{track}</gpx>'


def kml(rows):
    mark = (
        "<Placemark><TimeStamp><when>{0.time}</when></TimeStamp>"
        "<Point><coordinates>{0.lon},{0.lat}</coordinates></Point></Placemark>"
    )
    return f"<kml><Document>{''.join(map(mark.format, rows.itertuples()))}</Document></kml>"


def takeout(rows):
    visits = [
        {
            "location": {"latitudeE7": round(r.lat * 1e7), "longitudeE7": round(r.lon * 1e7)},
            "duration": {"startTimestamp": r.time},
        }
        for r in rows.itertuples()
    ]
    return json.dumps({"timelineObjects": [{"placeVisit": visit} for visit in visits]})


def merged_ids():
    book = openpyxl.Workbook()
    for row in [list(VISITS), *VISITS.to_numpy().tolist()]:
        book.active.append(row)
    for top in 2, 22, 42:
        book.active.merge_cells(f"A{top}:A{top + 19}")
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def with_rows(ids=VISITS.user, **values):
    return csv(pd.concat([VISITS.assign(user=ids), VISITS[::6].assign(**values)]))


GEO = {"primary_column": "shape", "columns": {"shape": {"crs": pyproj.CRS(32719).to_json_dict()}}}
NESTED = POINTS[["lon", "lat"]].to_dict("records")
UNSIGNED = VISITS.assign(lat=-VISITS.lat, ns="S", lon=-VISITS.lon, ew="West")
READ = {
    "GeoPackage in metres": lambda: layer("GPKG"),
    "GeoJSON in metres": lambda: layer("GeoJSON"),
    "GeoParquet in metres": lambda: parquet(
        WHO_WHEN.assign(shape=IN_METRES), {"geo": json.dumps(GEO)}
    ),
    "Parquet with nested points": lambda: parquet(WHO_WHEN.assign(location=NESTED)),
    "JSON in a cell": lambda: csv(WHO_WHEN.assign(location=list(map(json.dumps, NESTED)))),
    "JSON by column": VISITS.to_json,
    "JSON by person": lambda: json.dumps(
        [{"user": u, "points": rows.to_dict("records")} for u, rows in POINTS.groupby(VISITS.user)]
    ),
    "GPX in UTF-16": lambda: files("{u}.gpx", lambda rows: gpx(rows).encode("utf-16")),
    "KML": lambda: files("{u}.kml", kml),
    "Takeout": lambda: files("{u}/Takeout/History/{t:%d}.json", takeout),
    "merged cells": merged_ids,
    "call logs": lambda: files("{u}.csv", frame=POINTS.assign(direction="in", peer_id=OTHERS)),
    "served subscriber": lambda: csv(POINTS.assign(other_imsi=OTHERS, served_imsi=VISITS.user)),
    "a folder a day": lambda: files("{t:%Y/%m/%d}/{u}.csv"),
    "a folder a wave": lambda: files("wave{t:%d}/{u}.csv"),
    "a file a day": lambda: files("{u}/{t:%d}.csv"),
    "dated names": lambda: files("{u}_{t:%d%b%Y}.csv"),
    "weekdays": lambda: files("{u} {t:%A}.csv"),
    "partitions": lambda: files("uid={u}/day={t:%d}/part-0.csv"),
    "side files": lambda: files("{u}.csv", **{"ids.csv": "id,age\nann,31", "a.json": "[1, 2]"}),
    "hemispheres": lambda: csv(UNSIGNED) + "ann,2023-05-14,,,-,-\n",
    "nines for no fix": lambda: with_rows(lat=99.999999, lon=999.999999),
    "18 h 57": lambda: csv(VISITS.assign(time=TIMES.dt.strftime("%d/%m/%Y %H h %M"))),
    "18h57m00s": lambda: csv(
        VISITS.assign(date=TIMES.dt.date, time=TIMES.dt.strftime("%Hh%Mm%Ss"))
    ),
}


def check(records):
    frame = records.to_frame()
    assert frame.user.tolist() == VISITS.user.tolist()
    assert (records.time_us // 10**6).tolist() == SECONDS.tolist()
    assert frame[["lat", "lon"]].to_numpy() == pytest.approx(VISITS[["lat", "lon"]].to_numpy())


@pytest.mark.parametrize("kind", READ)
def test_it_is_read_with_no_options(kind):
    check(read(READ[kind](), "export"))


ASKED = {
    "groups": (
        lambda: zipped({f"{u == 'ann'}/{u}.csv": csv(r) for u, r in POINTS.groupby(VISITS.user)}),
        "file name",
    ),
    "named files": (lambda: files("{u}/{u}'s list {t:%d}.csv"), "folder name"),
    "a number in each log": (
        lambda: files("{u}.csv", frame=POINTS.assign(direction="in", msisdn=OTHERS)),
        "file name",
    ),
    "a code in the first column": (
        lambda: files(
            "{u}.txt",
            lambda rows: csv(rows, header=False),
            POINTS.assign(code=RNG.choice(["3G", "4G"], 60))[["code", *POINTS]],
        ),
        "file name",
    ),
    "lists by key": (
        lambda: json.dumps({u: rows.to_dict("records") for u, rows in POINTS.groupby(VISITS.user)}),
        "key",
    ),
}


@pytest.mark.parametrize("kind", ASKED)
def test_a_doubt_about_who_is_who_is_a_question(kind):
    write, answer = ASKED[kind]
    with pytest.raises(ColumnError, match="beyond doubt"):
        read(write(), "export")
    check(read(write(), "export", user_col=answer))


@pytest.mark.parametrize("name", ["{u}_w{t:%d}.csv", "{u}{t:%y%m%d}.csv", "{t:%d}-{u}.csv"])
def test_names_that_may_be_pieces_are_not_taken_for_people(name):
    with pytest.raises(ColumnError, match="may not each be one person"):
        read(files(name), "export")


@pytest.mark.parametrize(
    "placeholder",
    ["{00000000-0000}", "d41d8cd98f00b204e9800998ecf8427e", "(not set)", "NA", "null", "0"],
)
def test_a_placeholder_among_long_ids_is_nobody(placeholder):
    records = read(with_rows(VISITS.user.str.pad(32, fillchar="e"), user=placeholder))
    assert (records.people, records.report.dropped) == (3, {"placeholder for an id": 10})


@pytest.mark.parametrize("counted", [SECONDS - 978_307_200, (SECONDS + 62_135_596_800) * 10**7])
def test_times_counted_from_2001_or_from_the_year_1_are_not_taken_as_from_1970(counted):
    with pytest.raises(TimeUnitError, match="before 1997"):
        read(csv(VISITS.assign(time=counted)))


def test_sparks_times_are_not_shifted_by_a_named_zone():
    frame = VISITS.assign(time=TIMES.dt.tz_localize(None))
    check(read(parquet(frame, use_deprecated_int96_timestamps=True), timezone="Asia/Tokyo"))


def test_a_wide_title_above_unfamiliar_names_is_skipped():
    data = "Export,Mai,v2\nWer,Wann,Nord,Ost\n" + csv(VISITS, header=False)
    for header_row in None, 2:
        check(read(data, header_row=header_row, user_col="Wer", lat_col="Nord", lon_col="Ost"))


def test_o_is_east_in_german():
    records = read("Nutzer;Zeit;Breite;Länge\na;2024-03-01;52,5° N;13,3022° O\n")
    assert (records.lat[0], records.lon[0]) == (52.5, 13.3022)


def test_a_malformed_feature_is_not_lost_silently():
    with pytest.raises(InputError, match="1 of its 60 features"):
        read(layer("GeoJSON").replace(b'"Feature"', b'"point"', 1))


def test_broken_json_is_refused_with_its_line():
    lines = VISITS.to_json(orient="records", lines=True)
    check(read(lines.replace("\n", "\r")))
    with pytest.raises(InputError, match="line 21"):
        read(lines.replace('"bob"', "bob"))


@pytest.mark.parametrize(
    ("name", "encoding"), [("3f2a€", "utf-8"), ("Jos耙", "utf-8"), ("3f2a–è", "cp1252")]
)
def test_ids_that_are_no_words_keep_their_letters(name, encoding):
    assert read(csv(VISITS.assign(user=name)[:20]).encode(encoding)).user_ids.tolist() == [name]


def test_raw_nmea_is_named():
    with pytest.raises(InputError, match="NMEA"):
        read("$GPRMC,123519,A,4807.038,N,01131.000,E,022.4,084.4,230324,,*6A\n")


def test_an_address_in_a_geographic_file_is_not_fetched():
    asked = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    def linking(geometry):
        link = {"href": f"http://127.0.0.1:{server.server_port}/crs", "type": "proj4"}
        properties = {"id": "a", "time": "2024-03-01"}
        feature = {"type": "Feature", "properties": properties, "geometry": geometry}
        crs = {"type": "link", "properties": link}
        return json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature]}).encode()

    with http.server.HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        records = read(linking({"type": "Point", "coordinates": [2.5, 1.5]}), user_col="id")
        zones = read_zones(Upload("z.geojson", linking(shapely.box(0, 0, 1, 1).__geo_interface__)))
        server.shutdown()
    assert (len(records), zones.name, asked) == (1, "z.geojson", [])
