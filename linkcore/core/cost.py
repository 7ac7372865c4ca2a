"""What a step will cost in time and memory, worked out before it starts."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from linkcore.core.errors import LinkcoreError
from linkcore.core.parallel import core_count

OUT_OF_MEMORY = "This step needs more memory than is free. Close other programs, or use less data."

_LEAST_BYTES_PER_RECORD = 100
"""For the table, its bins and one sort. It is a lower bound, so nothing that fits is refused."""
_USEFUL_CORES = 4
"""Time estimates assume that further cores do not help."""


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


def expected_seconds(records: int, cpu_us_per_record: float) -> float:
    return records * cpu_us_per_record / 1e6 / min(core_count(), _USEFUL_CORES)


def check_memory(needed_bytes: float, step: str) -> None:
    if needed_bytes > (limit := memory_bytes()):
        raise TooLargeError(
            f"{step} needs about {needed_bytes / 1e9:,.1f} GB of memory, and this computer allows "
            f"{limit / 1e9:,.1f} GB. Use a larger computer, or export a shorter period."
        )
