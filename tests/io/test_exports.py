"""Files as spreadsheets, databases, phones and telecom systems write them."""

import bz2
import gzip
import io
import json
import lzma
import sqlite3
import tarfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from test_reading_files import at, read, rows, said, zipped

from linkcore.core.errors import InputError
from linkcore.io import problems
from linkcore.io.read import read_records
from linkcore.io.source import Upload
from linkcore.io.towers import read_towers

VISITS = [
    ("17", datetime(2024, 3, 13, 10, 0, 5), 48.8575, 2.3525),
    ("17", datetime(2024, 3, 14, 0, 0, 0), 48.86, -2.335),
    ("42", datetime(2024, 3, 2, 23, 30, 0), -33.9, 18.42),
    ("42", datetime(2024, 3, 25, 12, 15, 0), -33.925, 18.425),
]
FRAME = pd.DataFrame(VISITS, columns=["user", "time", "lat", "lon"])
EXPECTED = [[user, pd.Timestamp(time, tz="UTC"), lat, lon] for user, time, lat, lon in VISITS]


def text(header, line, footer="", mark="."):
    lines = []
    for i, (user, time, lat, lon) in enumerate(VISITS):
        seconds = int(pd.Timestamp(time).timestamp())
        y, x = (str(value).replace(".", mark) for value in (lat, lon))
        fields = {"s": seconds, "serial": seconds / 86_400 + 25_569, "ye": round(lat * 1e7)}
        fields["day"], fields["part"] = int(fields["serial"]), fields["serial"] % 1
        lines.append(line.format(i=i + 1, u=user, t=time, y=y, x=x, xe=round(lon * 1e7), **fields))
    return "\n".join([*filter(None, [header]), *lines, footer])


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(buffer)
    return buffer.getvalue()


def tarred(name, data):
    buffer, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


CLEAN = text("user,time,lat,lon", "{u},{t},{y},{x}")
SHEET = [list(FRAME), *VISITS]
EXPORTS = {
    "excel-de.csv": text("Nutzer;Zeit;Breite;Länge", "{u};{t:%d.%m.%Y %H:%M:%S};{y};{x}", mark=","),
    "excel-us.csv": text("User ID,Date,Time,Lat,Long", "{u},{t:%m/%d/%y,%I:%M:%S %p},{y},{x}"),
    "excel-serial.csv": text("user,time,lat,lon", "{u},{serial:.8f},{y},{x}"),
    "excel-serial-date.csv": text("user,date,time,lat,lon", "{u},{day},{t:%H:%M:%S},{y},{x}"),
    "excel-serial-both.csv": text("user,date,time,lat,lon", "{u},{day},{part:.9f},{y},{x}"),
    "fixed-width-ids.csv": text("user,time,lat,lon", "{u}\0\0,{t},{y},{x}"),
    "fractional-epoch.txt": text("", "{u} {s}.00 {y} {x}"),
    "excel-text-ids.csv": text("user,time,lat,lon", '="{u}",{t},{y},{x}'),
    "r.csv": text('"","user","time","lat","lon"', '"{i}","{u}",{t},{y},{x}'),
    "pandas.csv": FRAME.to_csv(),
    "postgres.csv": text("id,user_id,created_at,lat,lng", "{i},{u},{t}+00,{y},{x}"),
    "postgis.csv": text("user_id,ts,geom", "{u},{t}+00,SRID=4326;POINT({x} {y})"),
    "psql.txt": text(
        " user_id | ts | lat | lon\n---------+----+-----+----", " {u} | {t} | {y} | {x}", "(4 rows)"
    ),
    "mysql.txt": text(
        "+---+---+\n| uid | ts | lat | lon |\n+---+---+", "| {u} | {t} | {y} | {x} |", "+---+---+"
    ),
    "sqlcmd.csv": text(
        "UserId,EventTime,Latitude,Longitude\n------,---------,--------,---------",
        "{u},{t}.0000000,{y},{x}",
        "\n(4 rows affected)",
    ),
    "oracle.csv": text('"USER_ID","TS","LAT","LON"', '"{u}",{t:%d-%b-%y %I.%M.%S.0 %p},{y},{x}'),
    "bigquery.csv": text("user_pseudo_id,event_timestamp,lat,lon", "{u},{s}000000,{y},{x}"),
    "hive.txt": text("", "{u}\x01{t}\x01{y}\x01{x}"),
    "qgis.csv": text("X,Y,fid,user,time", "{x},{y},{i},{u},{t:%Y/%m/%d %H:%M:%S}"),
    "movebank.csv": text(
        "event-id,timestamp,location-long,location-lat,individual-local-identifier",
        "{i},{t}.000,{x},{y},{u}",
    ),
    "broker.csv": text(
        "maid,id_type,latitude,longitude,horizontal_accuracy,utc_timestamp",
        "{u},idfa,{y},{x},12.5,{s}000",
    ),
    "form.csv": text("Timestamp,Participant,Location", '{t},{u},"{y}, {x}"'),
    "t-drive.txt": text("", "{u},{t},{x},{y}"),
    "snap.txt": text("", "{u}\t{t:%Y-%m-%dT%H:%M:%SZ}\t{y}\t{x}\t22847"),
    "foursquare.txt": text(
        "", "{u}\t49bbd6c0\t4bf58dd8\tArts & Crafts\t{y}\t{x}\t-240\t{t:%a %b %d %X +0000 %Y}"
    ),
    "parts.csv": text(
        "user,year,month,day,hour,minute,second,lat,lon", "{u},{t:%Y,%m,%d,%H,%M,%S},{y},{x}"
    ),
    "e7.csv": text("device,timestampMs,latitudeE7,longitudeE7", "{u},{s}000,{ye},{xe}"),
    "records.json": FRAME.to_json(orient="records", date_format="iso"),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True, date_format="iso"),
    "nested.json": json.dumps(
        {"data": [{"uid": u, "ts": str(t), "pos": {"lat": y, "lng": x}} for u, t, y, x in VISITS]}
    ),
    "points.geojson": json.dumps(
        {
            "type": "FeatureCollection",
            "features": [
                {
                    "properties": {"user": u, "time": str(t)},
                    "geometry": {"type": "Point", "coordinates": [x, y]},
                }
                for u, t, y, x in VISITS
            ],
        }
    ),
    "a.csv.xz": lzma.compress(CLEAN.encode()),
    "a.csv.bz2": bz2.compress(CLEAN.encode(), 1),
    "a.tar.gz": tarred("export/a.csv", CLEAN.encode()),
    "spark.zip": zipped(
        {
            "_SUCCESS": "",
            "part-0.csv.gz": gzip.compress(FRAME[:3].to_csv(index=False).encode()),
            "part-1.csv": FRAME[3:].to_csv(index=False),
        }
    ),
    "titled.xlsx": workbook(Notes=[["Made by", "IT"]], Data=[["Export"], [], *SHEET]),
    "split.xlsx": workbook(
        Data=[
            ["User", "Date", "Time", "Lat", "Lon"],
            *((int(u), t.date(), t.time(), y, x) for u, t, y, x in VISITS),
        ]
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports_give_the_same_records(name):
    records = read(EXPORTS[name], name, swap_lat_lon=name == "t-drive.txt")
    assert [row[:4] for row in rows(records)] == EXPECTED
    rules_and_totals = 2 if name.startswith(("psql", "mysql", "sqlcmd")) else 0
    assert sum(records.report.dropped.values()) == rules_and_totals


def test_a_file_without_a_header_says_what_was_assumed_and_keeps_its_places():
    records = read(EXPORTS["snap.txt"])
    assert (records.place_ids.tolist(), records.by_place) == (["22847"], False)
    assert "no header" in said(records)
    assert "'column 5' as the place id" in said(records)


def test_ids_written_as_decimals_are_not_taken_for_latitudes():
    records = read(text("", "{u}.0,{t},{y},{x}"))
    assert [row[1:] for row in rows(records)] == [row[1:] for row in EXPECTED]


def test_accents_count_the_same_however_they_are_stored():
    assert read(CLEAN.replace("\n17", "\nZoë").replace("\n42", "\nZoe\u0308")).people == 1


def test_a_database_mark_for_no_value_is_pointed_out():
    assert "'NULL' counts as one person" in said(read(CLEAN.replace("\n42", "\nNULL")))


@pytest.mark.parametrize("name", ["part-0000{}.csv", "calls_2024-03-0{}.csv"])
def test_the_pieces_of_one_export_are_never_taken_for_people(name):
    pieces = {name.format(i): CLEAN.replace("user", "sub") for i in (1, 2)}
    with pytest.raises(problems.ColumnError, match="no column for the person"):
        read(zipped(pieces), "export.zip")


def test_guesses_are_shown():
    assert "'user_id' as the person's id" in said(read(EXPORTS["postgres.csv"]))
    assert "milliseconds" in said(read(EXPORTS["broker.csv"]))
    assert "day first" in said(read(EXPORTS["excel-de.csv"]))


def test_equally_likely_sheets_are_not_chosen_silently():
    data = workbook(March=SHEET, April=SHEET[:2])
    with pytest.raises(problems.SheetError, match="'March', 'April'"):
        read(data)
    assert len(read(data, sheet="April")) == 1


def test_long_ids_that_a_workbook_rounded_are_refused():
    data = workbook(Data=[SHEET[0], *((262011234567890123 + i, *VISITS[0][1:]) for i in range(3))])
    with pytest.raises(InputError, match="rounded"):
        read(data)


def test_offsets_and_fractions_may_vary_in_a_column():
    mixed = at("2024-03-31T01:30:00+01:00", "2024-03-31 03:30:00.25+02:00", "2024-03-31T02:00Z")
    assert (mixed.time_us - 1_711_845_000 * 10**6).tolist() == [0, 3_600_250_000, 5_400 * 10**6]


@pytest.mark.parametrize(
    "written",
    ["3. März 2024 14:05", "3 mars 2024 14h05", "3 de marzo de 2024 14:05", "2024年3月3日 14:05"],
)
def test_months_in_other_languages(written):
    assert rows(at(written)) == rows(at("2024-03-03 14:05"))


@pytest.mark.parametrize(
    "position", ["51°30'36\"N,0°7'30\"W", "N 51 30.6,W 0 7.5", "51.51 N,0.125 W", "51.51,−0.125"]
)
def test_angles_with_minutes_or_compass_points(position):
    records = read(f"user,time,lat,lon\na,2024-03-01,{position}\n")
    assert (records.lat[0], records.lon[0]) == pytest.approx((51.51, -0.125))


def test_a_column_of_offsets_is_named_as_unused():
    data = "user,local_time,utc_offset,lat,lon\na,2024-03-01 10:00,+02:00,1.5,2.5\n"
    assert "utc_offset" in said(read(data))


def test_cells_are_told_apart_by_their_area_code():
    data = "imsi,start_time,mcc,mnc,lac,cell_id\na,2024-03-01,262,1,10,5\nb,2024-03-01,262,1,11,5\n"
    towers = b"mcc,net,area,cell,lon,lat\n262,1,10,5,2.5,1.5\n262,1,11,5,4.5,3.5\n"
    assert len(read(data).place_ids) == 2
    assert read(data, towers=read_towers(Upload("t.csv", towers))).lat.tolist() == [1.5, 3.5]


def test_area_codes_on_one_side_only_are_not_needed():
    with_area = read_towers(Upload("t.csv", b"lac,cell_id,lat,lon\n10,5,1.5,2.5\n"))
    without = read_towers(Upload("t.csv", b"cell_id,lat,lon\n5,1.5,2.5\n"))
    assert read("imsi,time,ci\na,2024-03-01,5", towers=with_area).lat.tolist() == [1.5]
    assert read("imsi,time,lac,ci\na,2024-03-01,10,5", towers=without).lat.tolist() == [1.5]


def test_call_records_are_of_the_caller():
    data = "caller_id,callee_id,call_time,duration,antenna_id\na,b,2024-03-01 10:00,60,T1\n"
    assert read(data).report.used == {
        "user": "caller_id",
        "time": "call_time",
        "place": "antenna_id",
    }


def test_phone_logs_of_one_person_each(tmp_path):
    logs = {
        "ann/20240301.csv": "time,lat,lon,elevation,accuracy,provider\n"
        "2024-03-01T10:00:00.000Z,1.5,2.5,30,5,gps\n",
        "bob/Records.json": '{"locations": [{"latitudeE7": 15000000, "longitudeE7": 25000000, '
        '"deviceTag": 5, "timestamp": "2024-03-01T10:00:00Z"}]}',
        "cy/run.gpx": '<?xml version="1.0" encoding="ISO-8859-1"?><gpx version="1.1" '
        'xmlns="http://www.topografix.com/GPX/1/1"><wpt lat="9" lon="9"/><trk><trkseg>'
        '<trkpt lat="1.5" lon="2.5"><time>2024-03-01T11:00:00+01:00</time></trkpt>'
        "</trkseg></trk></gpx>",
        "cy/photo.jpg": "x",
    }
    records = read(zipped(logs), "phones.zip")
    moment = pd.Timestamp("2024-03-01T10:00Z")
    assert rows(records) == [[name, moment, 1.5, 2.5] for name in ("ann", "bob", "cy")]
    assert "photo.jpg" in said(records)


def test_a_database_file_is_refused_plainly(tmp_path):
    with sqlite3.connect(tmp_path / "a.db") as database:
        FRAME.to_sql("visits", database)
    with pytest.raises(InputError, match="Save it as CSV"):
        read_records(tmp_path / "a.db")
