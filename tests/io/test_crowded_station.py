import tracemalloc

import numpy as np

import linkcore
from linkcore.core.parallel import watching
from linkcore.records.build import build_records
from linkcore.records.table import HOUR_US


def commuters(people):
    """Everyone passes the station at hour 0, and is then seen once at a spot of their own."""
    own = np.arange(people)
    return build_records(
        np.array([f"p{i:05}" for i in own], object),
        np.tile(own, 2),
        1_709_280_000 * 10**6 + np.append(0 * own, 2 + own % 100) * HOUR_US,
        lat=np.append(np.full(people, 48.0), 48.1 + own // 100 * 0.03),
        lon=np.full(2 * people, 2.0),
    )


def test_twenty_thousand_people_at_one_station_take_bounded_memory_and_show_progress():
    linkcore.link(commuters(50), commuters(50), "poisson")  # compiling is not measured
    a, b, progress = commuters(20_000), commuters(20_000), []
    tracemalloc.start()
    try:
        with watching(lambda step, done: progress.append(done)):
            links = linkcore.link(a, b, "poisson").to_frame()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 400e6  # one byte for each pair of people
    assert any(0 < done < 1 for done in progress)
    assert (links["user_a"] == links["user_b"]).sum() == 20_000
