"""On the very first launch, a second process compiles the loops that the front page needs last.

numba compiles one function at a time in a process, and shares the results through its cache.
"""

import subprocess
import sys

import numpy as np

from linkcore.api import link
from linkcore.core.geometry import cell_keys, square_keys
from linkcore.core.parallel import core_count
from linkcore.risk.uniqueness.unicity import measure_unicity
from linkcore.simulation.town import simulate_town


def compile_ahead_if_cold() -> None:
    cell_keys(np.zeros(1), np.zeros(1), 1000.0)
    if square_keys.stats.cache_misses and core_count() > 1:  # type: ignore[attr-defined]
        quiet = subprocess.DEVNULL
        subprocess.run([sys.executable, "-m", __name__], stdout=quiet, stderr=quiet, check=False)


if __name__ == "__main__":
    town = simulate_town(30)
    assert town.b is not None
    link(town.a, town.b)
    measure_unicity(town.a, 2)
