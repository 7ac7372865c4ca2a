import csv
import gzip
import io
import random
import zipfile

import pandas as pd
import pytest

import linkcore
from linkcore.cli import main
from linkcore.core.errors import InputError
from linkcore.io import problems
from linkcore.io.formats import delimited
from linkcore.io.options import ReadOptions
from linkcore.io.read import read_records
from linkcore.io.source import Upload
from linkcore.io.towers import read_towers
from linkcore.io.truth import read_truth
from linkcore.io.write import csv_bytes, write_table
from linkcore.records.pairing import pair_notices

HEAD = "user,time,lat,lon\n"
BODY = "Zoë,2024-03-13 10:00:00,51.5,-0.12\n7,2024-03-02 11:30:00,51.48,0.0\n"
BODY += "7,2024-03-14 18:05:00,51.52,-0.09\n"
CLEAN = HEAD + BODY
DATE_FORMS = [
    "%d/%m/%Y %H:%M",
    "%m/%d/%Y %I:%M %p",
    "%d-%b-%y %H:%M",
    "%Y%m%d%H%M%S",
    "%Y-%m-%dT%XZ",
]


def read(data, name="f.csv", **options):
    data = data.encode() if isinstance(data, str) else data
    records = read_records(Upload(name, data), ReadOptions(**options))
    assert records.report.rows_read == len(records) + sum(records.report.dropped.values())
    return records


def rows(records):
    return records.to_frame().to_numpy().tolist()


def said(records):
    return " ".join(records.report.notices)


def at(*times, **options):
    return read(HEAD + "".join(f'a,"{time}",1.5,2.5\n' for time in times), **options)


def saved(method):
    buffer = io.BytesIO()
    getattr(pd.read_csv(io.StringIO(CLEAN), parse_dates=["time"]), method)(buffer, index=False)
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


SAME = {
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Export, March\n\n" + CLEAN,
    "blank rows": HEAD + "\n,,,\n" + BODY + "\n\n",
    "trailing separator": HEAD + BODY.replace("\n", ",\n"),
    "synonyms": "User ID,checkin_time,Latitude,lng\n" + BODY,
    "row numbers": "ID," + HEAD + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.splitlines())),
    "date and time": "user,date,time,lat,lon\n" + BODY.replace(" ", ","),
    "no header": BODY.replace(",", "\t"),
    "duplicates": CLEAN + BODY * 50,
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped({"a.csv": CLEAN}),
    "workbook": saved("to_excel"),
    "parquet": saved("to_parquet"),
}


@pytest.mark.parametrize("kind", SAME)
def test_ordinary_files_equal_the_clean_one(kind):
    assert rows(read(SAME[kind])) == rows(read(CLEAN))


@pytest.mark.parametrize("seed", range(60))
def test_random_dialects_orders_and_blocks_read_back_equal(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", rng.choice([300, 10**6]))
    mark = rng.choice(",;\t|")
    ids = ["Zoë", "007", "7", "NA", 'a "b"', "x,y;z", "3f2a9c1e-77b0-4c55-9d1e-0a6b"]
    visits = {
        (
            rng.choice(ids),
            pd.Timestamp(2024, rng.randint(1, 12), day, rng.randrange(24), rng.randrange(60)),
            round(rng.uniform(-89, 89), 5),
            round(rng.uniform(-179, 179), 5),
        )
        for day in range(1, 29)
    }
    good = sorted(visits)
    user, time, lat, lon = good[0]
    faulty = [good[1], ("", time, lat, lon), (user, None, lat, lon), (user, time, 95.5, lon)]
    faulty = rng.sample(faulty, rng.randint(0, 4))
    frame = pd.DataFrame(good + faulty, columns=["user", "time", "lat", "lon"])
    text = frame.sample(frac=1, random_state=seed)[rng.sample(list(frame), 4)].to_csv(
        index=False,
        sep=mark,
        decimal=rng.choice(".,"),
        date_format=rng.choice(DATE_FORMS),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    records = read(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    assert rows(records) == [[u, t.tz_localize("UTC"), y, x] for u, t, y, x in good]
    assert records.report.rows_read == len(frame)


def test_upload_path_api_and_command_agree_and_export_no_extra_column(tmp_path, capsys):
    path, out = tmp_path / "in.csv", tmp_path / "out.csv"
    path.write_text("user;time;lat;lon;name\n" + BODY.replace(",", ";").replace("\n", ";Ann\n"))
    assert main(["inspect", str(path), "--out", str(out)]) == 0
    assert "not assessed" in capsys.readouterr().err
    assert "Ann" not in out.read_text()
    for records in read(path.read_bytes()), linkcore.read(path), read_records(out):
        assert rows(records) == rows(read(CLEAN))


@pytest.mark.parametrize("kind", ["title", "gzip", "zip", "workbook", "parquet"])
def test_damage_gives_records_or_a_plain_message(kind):
    rng = random.Random(0)
    for _ in range(25):
        data = bytearray(SAME[kind].encode() if kind == "title" else SAME[kind])
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert len(read(bytes(data[: rng.choice([None, len(data) // 2])])))
        except InputError as error:
            assert "f.csv" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "2012-04-03T20:00:09+02:00",
        "2012-04-03 18:00:09.000 UTC",
        "Tue Apr 03 18:00:09 +0000 2012",
        "April 3, 2012 6:00:09 PM",
        "03-APR-12 06.00.09.000000 PM",
        "20120403180009",
        "1333476009",
        "1333476009000",
        "1333476009000000",
    ],
)
def test_time_forms_give_the_right_instant(text):
    assert at(text).time_us.tolist() == [1333476009 * 10**6]


def test_clock_changes_take_the_earlier_offset():
    records = at("2024-03-31 02:30", "2024-10-27 02:30", timezone="Europe/Paris")
    assert rows(records) == rows(at("2024-03-31 01:30", "2024-10-27 00:30"))
    assert "2 rows fell" in said(records)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        (HEAD + "a,03/04/2024,1,2", problems.DateOrderError, "day or the month"),
        (HEAD + "a,2024-03-01,139.69,35.68", problems.SwappedError, "line 2"),
        (HEAD + "a,2024-03-01,6167667.82,711385.82", InputError, "degrees"),
        ("user,lat,lon\na,1.5,2.5", problems.ColumnError, "no column for the time"),
        (CLEAN + "a,soon,1,2\n" * 20, InputError, "20 of 23"),
        ("", InputError, "empty"),
    ],
)
def test_refusals_name_the_cause(text, error, words):
    with pytest.raises(error, match=words):
        read(text)


def test_bad_rows_are_counted_with_their_lines():
    bad = 'a,2024-02-31,1,2\na,2024-03-01,1,2,3\n"a,2024-03-01,1,2\na,2024-03-01,0,0\n'
    report = read(CLEAN + bad + BODY).report
    assert {row.line: row.reason for row in report.examples} == {
        5: "unreadable time",
        6: "too many fields",
        7: "unclosed quotation mark",
        8: "position (0, 0)",
    }


def test_odd_ids_stay_distinct_and_survive_export():
    ids = ["007", "7", "NA", "1e5", "1" * 18, "1" * 17 + "2", "=1+1", "'=x", "-5", 'a,"b']
    frame = pd.DataFrame({"user": ids, "time": "2024-03-01 10:00", "lat": 1.5, "lon": 2.5})
    data = csv_bytes(read_records(frame).to_frame())
    assert b"\n=" not in data
    assert read(data).user_ids.tolist() == sorted(ids)


def test_files_of_a_folder_name_people(tmp_path):
    files = {
        "ann.csv": "time,lat,lon\n2024-03-01 10:00,1.5,2.5\n",
        "bob.gpx": '<gpx version="1.1"><trk><trkseg><trkpt lat="1" lon="2">'
        "<time>2024-03-01T10:00:00Z</time></trkpt></trkseg></trk></gpx>",
        "007/Trajectory/1.plt": "x\n" * 6 + "39.9,116.3,0,492,39744.1,2024-03-01,02:53:04\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert read_records(tmp_path).user_ids.tolist() == ["007", "ann", "bob"]
    assert rows(read(zipped(files), "f.zip")) == rows(read_records(tmp_path))
    with pytest.raises(InputError, match="input"):
        write_table(pd.DataFrame(), tmp_path / "ann.csv", [tmp_path])


def test_towers_are_joined_and_unknown_ones_counted():
    towers = read_towers(Upload("t.csv", b"tower,lat,lon\n01,1.5,2.5\n"))
    records = read("imsi,time,cell_id\na,2024-03-01,01\nb,2024-03-01,1\n", towers=towers)
    assert (records.lat.tolist(), records.report.dropped) == ([1.5], {"unknown tower": 1})


def test_truth_that_matches_nobody_says_why():
    with pytest.raises(InputError, match="decimal ending"):
        read_truth(Upload("t.csv", b"user_a,user_b\n7.0,7.0\n"), read(CLEAN), read(CLEAN))


def test_notices_name_what_could_mislead():
    assert "Stray" in said(at("1970-01-01", *(f"2024-03-0{day}" for day in range(1, 8))))
    assert "one person" in said(at("2024-03-01"))
    assert "own id" in said(read(CLEAN.replace("7,2024-03-02", "8,2024-03-02")))
    assert "'age'" in said(read("user,time,lat,lon,age\n" + BODY.replace("\n", ",40\n")))
    assert "same records" in pair_notices(read(CLEAN), read(CLEAN))[0]
    assert "swapped" in pair_notices(read(CLEAN), read(CLEAN, swap_lat_lon=True))[0]


def test_messages_for_a_page_name_no_flags():
    notice = pair_notices(read(CLEAN), read(CLEAN, swap_lat_lon=True))[0]
    assert problems.without_flags(notice).endswith("the file that is wrong.")
    for text in HEAD + "a,03/04/2024,1,2", HEAD + "a,5,1,2", "user,time\na,2024-03-01":
        with pytest.raises(InputError, match="--") as caught:
            read(text)
        assert "--" not in problems.without_flags(str(caught.value))
