"""Times the reader against pandas reading and sorting shuffled files.

python -m benchmarks.reading
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from linkcore.io.read import read_records
from linkcore.io.source import Upload

ISO, DAY_FIRST = "%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M:%S"
SHORT_IDS, LONG_IDS = "u{:07d}", "u{:035x}"
FORMS = {
    "ISO": (ISO, SHORT_IDS),
    "day-first": (DAY_FIRST, SHORT_IDS),
    "long-ids": (ISO, LONG_IDS),
    "Parquet": (None, SHORT_IDS),
}


def table(rows: int, form: str | None, id_form: str) -> pa.Table:
    rng = np.random.default_rng(0)
    ids = pa.array([id_form.format(i) for i in range(rows // 120 + 1)])
    moments = pd.to_datetime(1_709_251_200 + rng.integers(0, 30 * 86_400, 200_000), unit="s")
    times = pa.array(moments.strftime(form) if form else moments)
    return pa.table(
        {
            "user": ids.take(rng.integers(0, len(ids), rows)),
            "time": times.take(rng.integers(0, len(times), rows)),
            "lat": rng.uniform(51, 52, rows).round(5),
            "lon": rng.uniform(-1, 0, rows).round(5),
        }
    )


def with_pandas(path: Path, form: str | None) -> object:
    frame = pd.read_csv(path) if form else pd.read_parquet(path)
    frame["time"] = pd.to_datetime(frame["time"], format=form)
    return frame.sort_values(["user", "time"])


def timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def peak_bytes_per_row(path: Path) -> float:
    """How far reading raises the peak memory of a new process. Linux only."""

    def status(key: str) -> int:
        return int(Path("/proc/self/status").read_text().split(f"{key}:")[1].split()[0]) * 1024

    read_records(Upload("warm-up.csv", b"user,time,lat,lon\na,2024-03-01,1.5,2.5\n"))
    before, rows = status("VmRSS"), len(read_records(path))
    return (status("VmHWM") - before) / rows


def write(path: Path, rows: int, form: str | None, id_form: str) -> None:
    if form:
        plain = pyarrow.csv.WriteOptions(quoting_style="none")
        pyarrow.csv.write_csv(table(rows, form, id_form), path, plain)
    else:
        pyarrow.parquet.write_table(table(rows, form, id_form), path)


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv-rows", type=int, default=10_000_000)
    parser.add_argument("--parquet-rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=5, help="each side's fastest run counts")
    parser.add_argument("--only", choices=FORMS)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the files for next time")
    args = parser.parse_args(words)
    print("| File | Rows | Linkcore | pandas | Ratio | Peak bytes a row |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in [args.only] if args.only else FORMS:
            form, id_form = FORMS[name]
            rows = args.csv_rows if form else args.parquet_rows
            path = Path(args.keep or scratch, f"{name}-{rows}")
            if not path.exists():
                write(path, rows, form, id_form)
            sides = partial(read_records, path), partial(with_pandas, path, form)
            runs = [[timed(side) for side in sides] for _ in range(args.repeats)]
            ours, theirs = map(min, zip(*runs, strict=True))
            cells = " | ".join(f"{wall:.2f} s ({cpu:.2f} s CPU)" for wall, cpu in (ours, theirs))
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                peak = pool.submit(peak_bytes_per_row, path).result()
            ratio = theirs[0] / ours[0]
            print(f"| {name} | {rows:,} | {cells} | {ratio:.1f} | {peak:.1f} |", flush=True)


if __name__ == "__main__":
    main()
