"""Invented files of the kinds that users bring. cases/expected.json has each one's outcome."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import linkcore

CASES = Path(__file__).with_name("cases")
EXPECTED = {case["file"]: case for case in json.loads((CASES / "expected.json").read_text("utf-8"))}


def summary(records):
    first, last = (f"{pd.Timestamp(us, unit='us'):%FT%TZ}" for us in records.extremes_us)
    found = {"people": records.people, "records": len(records), "first": first, "last": last}
    if records.lat is None:
        return found | {"places": len(records.place_ids)}
    return found | {"mean_lat": records.lat.mean(), "mean_lon": records.lon.mean()}


def check(name, **options):
    records, expected = linkcore.read(CASES / name, **options), EXPECTED[name]["read_as"]
    assert {key: summary(records)[key] for key in expected} == pytest.approx(expected, abs=1e-5)
    assert records.report.rows_read == len(records) + sum(records.report.dropped.values())


REFUSED = {
    "flag_as_person.txt": {"user_col": "file name"},
    "gpx_track_per_device.gpx": {"user_col": "track_id"},
    "spss_seconds.csv": {"epoch_unit": "spss"},
    "epoch_1960.csv": {"epoch_unit": "stata"},
    "nmea.csv": None,
} | {name: None for name, case in EXPECTED.items() if "read_as" not in case}
"""With the answer to the reader's question, if it has one."""


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - REFUSED.keys()))
def test_it_is_read_with_no_options(name):
    check(name)


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_for_its_real_cause(name):
    with pytest.raises(linkcore.LinkcoreError) as refusal:
        linkcore.read(CASES / name)
    cause = EXPECTED[name].get("refusal_matching") or EXPECTED[name]["or_refusal_matching"]
    assert re.search(cause, str(refusal.value).replace(name, ""), re.IGNORECASE)
    if REFUSED[name]:
        check(name, **REFUSED[name])
