"""What a step will cost in time and memory, worked out before it starts."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from linkcore.core.errors import LinkcoreError
from linkcore.core.parallel import core_count

OUT_OF_MEMORY = "This step needs more memory than is free. Close other programs, or use less data."

_LEAST_BYTES_PER_RECORD = 100
"""The table, its bins and one sort. A floor, so that nothing that could fit is refused."""
_CPU_US_PER_RECORD = {
    "Verdict": (45, 42),
    "Overlap": (8, 4),
    "Linkage": (24, 24),
    "Mobility graphs": (6, 3),
    "What if": (45, 42),
    "Report": (45, 42),
}
"""Until a page is complete, with one file and with two. Rough rates, from benchmarks/scale."""
_USEFUL_CORES = 4
_WORTH_SAYING_S = 5


class TooLargeError(LinkcoreError):
    """The step cannot fit in this computer's memory."""


def memory_bytes() -> float:
    """The most that this process may use: the computer's memory, or a lower cap."""
    if sys.platform == "win32":
        return float("inf")
    import resource

    caps = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    caps += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    with suppress(OSError, ValueError):  # a container's cap
        caps.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(cap for cap in caps if cap > 0)


def check_analysis(records: int) -> None:
    check_memory(records * _LEAST_BYTES_PER_RECORD, f"Analysing {records:,} records")


def expected_seconds(page: str, records: int, two_files: bool) -> float:
    cpu_us = _CPU_US_PER_RECORD.get(page, (0, 0))[two_files]
    return records * cpu_us / 1e6 / min(core_count(), _USEFUL_CORES)


def announce(page: str, records: int, two_files: bool) -> str | None:
    """What to expect of a page that will take a while. Refuses one that cannot fit in memory."""
    if not (seconds := expected_seconds(page, records, two_files)):
        return None
    check_analysis(records)
    if seconds < _WORTH_SAYING_S:
        return None
    if seconds < 90:
        wait = f"{5 * round(seconds / 5)} seconds"
    else:
        wait = f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.0f} hours"
    return (
        f"With {records:,} records, this page takes roughly {wait} the first time. "
        "You can cancel, and your data stays loaded."
    )


def check_memory(needed_bytes: float, step: str) -> None:
    if needed_bytes > (limit := memory_bytes()):
        raise TooLargeError(
            f"{step} needs about {needed_bytes / 1e9:,.1f} GB of memory, and this computer allows "
            f"{limit / 1e9:,.1f} GB. Use a larger computer, or export a shorter period."
        )
