import os
from hashlib import sha256

import pytest

from linkcore.io import files
from linkcore.io.read import read_records

TABLE = b"user,time,lat,lon\na,2024-03-01 10:00,51.5,0.1\nb,2024-03-01 11:00,51.6,0.2\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "records.csv").write_bytes(TABLE)
    os.utime(tmp_path / "records.csv", (0, 0))  # some disks' clocks tick too slowly for a test
    return tmp_path / "records.csv"


def test_a_small_file_keeps_its_digest_whatever_becomes_of_it(path):
    report = read_records(path).report
    path.unlink()
    assert report.sha256 == sha256(TABLE).hexdigest()


def test_a_large_file_is_hashed_once_when_asked(path, monkeypatch):
    monkeypatch.setattr(files, "_MAP_FROM_BYTES", 1)
    monkeypatch.chdir(path.parent)
    report = read_records(path.name).report
    monkeypatch.chdir(path.parent.parent)
    assert report.sha256 == sha256(TABLE).hexdigest()
    path.unlink()
    assert report.sha256 == sha256(TABLE).hexdigest()


@pytest.mark.parametrize("fate", ["rewritten", "replaced", "deleted"])
def test_a_large_file_that_changed_is_never_vouched_for(path, fate, monkeypatch):
    monkeypatch.setattr(files, "_MAP_FROM_BYTES", 1)
    report = read_records(path).report
    if fate == "deleted":
        path.unlink()
    else:
        changed = path if fate == "rewritten" else path.with_suffix(".new")
        changed.write_bytes(TABLE.replace(b"51.5", b"52.5"))
        changed.replace(path)
    assert report.sha256 is None
