import numpy as np
import pandas as pd

import linkcore
from linkcore.figures.linking.pair import pair_map, shared_area

PARIS, LIMA, TOKYO = (48.85, 2.35), (-12.05, -77.04), (35.68, 139.69)


def account(*towns):
    lat, lon = np.repeat(towns, 10, axis=0).T
    day = np.arange(len(lat))
    time = pd.Timestamp("2024-03-01") + pd.to_timedelta(day, "D")
    return linkcore.read(
        pd.DataFrame({"user": "x", "time": time, "lat": lat + day % 10 / 100, "lon": lon})
    )


def test_a_travellers_map_opens_on_the_town_that_both_accounts_use():
    linkage = linkcore.link(account(LIMA, LIMA, PARIS), account(TOKYO, PARIS), "hist")
    area = shared_area(linkage, 0)
    assert area.share == 20 / 50
    figure = pair_map(linkage, 0, pd.DataFrame(), area)
    assert 48.7 < figure.layout.yaxis.range[0] < figure.layout.yaxis.range[1] < 49.1
    assert sum(len(trace.x) for trace in figure.data) == 50


def test_a_map_of_one_town_is_left_whole():
    assert shared_area(linkcore.link(account(PARIS), account(PARIS), "hist"), 0) is None
