"""Outputs have the format that they are named for, and appear whole, together or not at all."""

import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from linkcore.core.errors import LinkcoreError
from linkcore.io.outputs import write_files
from linkcore.io.write import write_table

FRAME = pd.DataFrame({"user": pd.Categorical(["a,b", "c"]), "lat": [1.5, 2.5]})


def python(code, **options):
    prelude = "from linkcore.io.outputs import write_files\n"
    return subprocess.run([sys.executable, "-c", prelude + code], check=False, **options)


@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz", "t.CSV.BZ2", "t.tsv.xz", "t.parquet", "t"])
def test_a_table_has_the_format_of_its_name(name, tmp_path):
    write_table(FRAME, path := tmp_path / name)
    if "parquet" in name:
        found = pd.read_parquet(path)
    else:
        found = pd.read_csv(path, sep="\t" if "tsv" in name else ",")
    assert found.to_dict("list") == FRAME.to_dict("list")


def test_a_program_that_is_told_to_stop_leaves_no_part_behind(tmp_path):
    code = (
        "import os, signal\n"
        "opened = os.fdopen\n"
        "os.fdopen = lambda *a: (signal.raise_signal(signal.SIGTERM), opened(*a))[1]\n"
        "write_files({'release.csv': b'places', 'report.html': b'report'})"
    )
    assert python(code, cwd=tmp_path).returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("mode", ["a", "w"])
def test_standard_output_is_added_to(mode, tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open(mode) as stream:
        python("write_files({'/dev/stdout': b'table\\n'}); print('summary')", stdout=stream)
    assert log.read_text() == "earlier\n" * (mode == "a") + "table\nsummary\n"


def test_if_the_last_file_cannot_be_replaced_the_first_is_put_back(tmp_path, monkeypatch):
    files = [tmp_path / name for name in ("release.csv", "new.txt", "report.html")]
    files[0].write_text("old")
    replace = Path.replace

    def locked(path, target):
        if target == files[-1]:
            raise PermissionError(13, "Permission denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(LinkcoreError, match=r"report\.html cannot be written"):
        write_files(dict.fromkeys(files, b"new"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"release.csv": "old"}
