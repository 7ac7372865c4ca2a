"""Simulated files to time things on, and the time and peak memory of a process."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

SEED = 2027
"""Not a seed that anything was tuned on."""
LINKCORE = (sys.executable, "-m", "linkcore")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float
    output: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_gb:.2f} GB"


def run(*command: object, limit_s: float = 3600, **options) -> Cost:
    """The time is NaN if the command was stopped at the limit."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], stdout=output, stderr=errors, **options)
        alarm = threading.Timer(limit_s, process.kill)
        alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        alarm.cancel()
        output.seek(0)
        errors.seek(0)
        if status and seconds < limit_s:
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
        return Cost(float("nan") if status else seconds, usage.ru_maxrss / 1e6, output.read())


def town(people: int, scratch: Path) -> Path:
    """A folder with a.parquet and b.parquet, rows shuffled, and truth.csv. It is made once."""
    folder = scratch / f"town-{people}"
    if not (folder / "truth.csv").exists():
        run(sys.executable, __file__, people, folder)
    return folder


if __name__ == "__main__":
    import linkcore
    from linkcore.simulation.files import study_tables, write_tables

    tables = study_tables(linkcore.simulate_town(int(sys.argv[1]), seed=SEED))
    for name in list(tables):
        shuffled = tables.pop(name).sample(frac=1, random_state=0)
        write_tables({name: shuffled}, Path(sys.argv[2]), "parquet")
