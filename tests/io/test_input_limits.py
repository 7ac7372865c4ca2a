"""The real limits, each met by `linkcore inspect` in a process that may use 2 GB."""

import gzip
import random
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from linkcore.io import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

# CPU time stands in for "within seconds", since it holds on a busy computer too.
CAPPED = """
import os, resource, sys
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from linkcore.cli import main
sys.exit(main(["inspect", sys.argv[1]]))
"""
HEAD = b"user,time,lat,lon\n"
ROW = b"a,2024-03-01,1.5,2.5\n"


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)


def huge_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.csv", HEAD + ROW)
        archive.filelist[0].file_size = limits.MAX_UNPACKED_BYTES + 1


def huge_gzip(path):
    """Packed about 130 times, which is within the limit on the ratio."""
    piece = ROW * 400_000 + random.Random(0).randbytes(40_000)
    path.write_bytes(gzip.compress(piece) * int(1.1 * limits.MAX_UNPACKED_BYTES / len(piece)))


def tight_gzip(path):
    path.write_bytes(gzip.compress(ROW * 400_000) * 100)


def many_rows(path):
    path.write_bytes(HEAD + ROW * 500 + b"\n" * limits.MAX_RECORDS)


def more_rows_than_memory(path):
    path.write_bytes(HEAD + ROW * 500 + b"\n" * (limits.MAX_RECORDS // 4))


def many_people(path):
    user = np.arange(limits.MAX_PEOPLE + 1, dtype=np.int32)
    same = {name: pa.repeat(value, len(user)) for name, value in (("time", 1.7e9), ("place", 1))}
    pq.write_table(pa.table({"user": user, **same}), path, use_dictionary=False)


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (huge_file, "the limit is 20 GB"),
        (huge_zip, "unpacks to about 20.0 GB, and the limit is 20 GB"),
        (huge_gzip, "the limit is 20 GB"),
        (tight_gzip, "200 times its size"),
        (many_rows, "rows, and the limit is 250,000,000"),
        (many_people, "people or more, and the limit is 10,000,000"),
        (more_rows_than_memory, "this computer allows 2.0 GB"),
    ],
)
def test_input_past_a_limit_is_refused_in_little_time_and_memory(write, words, tmp_path):
    path = tmp_path / "input"
    write(path)
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)
    path.unlink()
    assert words in done.stderr
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
