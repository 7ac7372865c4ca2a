"""Where each person probably lives and works: where their nights and working hours cluster."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.geometry import DEGREE_M, cell_keys
from linkcore.core.runs import opens_run
from linkcore.records.binning import coordinates
from linkcore.records.table import DAY_US, HOUR_US, Records
from linkcore.records.time.local_time import is_weekend

_HOUR = np.arange(24)
IS_NIGHT = (_HOUR >= 22) | (_HOUR < 6)
IS_OFFICE_HOUR = (_HOUR >= 9) & (_HOUR < 17)
# Other hours count a little, so that an attacker falls back on them when a file has no nights.
_HOME_WEIGHT = np.select([IS_NIGHT, (_HOUR >= 19) | (_HOUR < 8)], [1, 0.05], 0.002)
_OFF_DUTY_WEIGHT = 0.01
_PLACE_M = 250.0
_APART_M = 500.0


@dataclass(frozen=True, eq=False)
class Spots:
    """One position for each group of records; NaN where there is none."""

    lat: Floats
    lon: Floats

    def __getitem__(self, rows: Ints | Flags) -> "Spots":
        return Spots(self.lat[rows], self.lon[rows])

    def within(self, lat: Floats, lon: Floats, radius_m: float) -> Flags:
        east = ((lon - self.lon + 180) % 360 - 180) * np.cos(np.radians(self.lat))
        return (lat - self.lat) ** 2 + east**2 <= (radius_m / DEGREE_M) ** 2


def positions(records: Records) -> tuple[Floats, Floats]:
    """Coordinates. Each place id gets an arbitrary point on the globe, the same in every file."""
    if not records.by_place:
        return coordinates(records)
    digest = pd.util.hash_array(np.asarray(records.place_ids))
    north, east = (digest >> np.uint64(32)) / 2**32, (digest & np.uint64(2**32 - 1)) / 2**32
    return (north * 120 - 60)[records.place], (east * 360 - 180)[records.place]


def densest(
    group: Ints, groups: int, lat: Floats, lon: Floats, weight: Floats, spread_m: float
) -> Spots:
    """The middle of each group's heaviest cluster, by mean shift. Averaging cancels scatter."""
    radius_m = cluster_radius_m(spread_m)
    cell = pd.factorize(cell_keys(lat, lon, radius_m))[0]
    pair, pairs = pd.factorize(group.astype(np.int64) << 32 | cell)
    mass, heaviest = np.bincount(pair, weight), np.zeros(groups)
    np.maximum.at(heaviest, pairs >> 32, mass)
    rows = np.flatnonzero((mass[pair] == heaviest[group]) & (weight > 0))
    spots = Spots(np.full(groups, np.nan), np.full(groups, np.nan))
    spots.lat[group[rows]], spots.lon[group[rows]] = lat[rows], lon[rows]

    rows = np.flatnonzero(spots[group].within(lat, lon, 3 * radius_m))
    group, lat, lon, weight = group[rows], lat[rows], lon[rows], weight[rows]
    for _ in range(5 if spread_m else 2):
        start = spots[group]
        pull = weight * start.within(lat, lon, radius_m)
        total = np.maximum(np.bincount(group, pull, groups), 1e-300)
        north = np.bincount(group, pull * (lat - start.lat), groups) / total
        east = np.bincount(group, pull * ((lon - start.lon + 180) % 360 - 180), groups) / total
        spots = Spots(spots.lat + north, (spots.lon + east + 180) % 360 - 180)
    return spots


def cluster_radius_m(spread_m: float) -> float:
    """Twice the mean length holds 91% of planar Laplace steps."""
    return max(_PLACE_M, 2 * spread_m)


def find_addresses(
    records: Records, local_us: Ints, spread_m: float = 0, slot_us: int = 0
) -> tuple[Spots, Spots]:
    """Each person's likeliest home, and likeliest workplace away from it.

    An hour counts once however many records it holds. Times rounded to more than eight hours say
    nothing of night and day, and then the two most visited places are taken.
    """
    lat, lon = positions(records)
    hour = local_us // HOUR_US
    run = np.cumsum(opens_run(records.person, hour))
    at_home = at_work = 1 / np.bincount(run)[run]
    if slot_us <= 8 * HOUR_US:
        hour = (local_us + slot_us // 2) // HOUR_US % 24
        is_weekday = ~is_weekend(local_us // DAY_US)
        at_work = at_work * np.where(IS_OFFICE_HOUR[hour] & is_weekday, 1, _OFF_DUTY_WEIGHT)
        at_home = at_home * _HOME_WEIGHT[hour]
    home = densest(records.person, records.people, lat, lon, at_home, spread_m)
    is_away = ~home[records.person].within(lat, lon, _APART_M)
    return home, densest(records.person, records.people, lat, lon, at_work * is_away, spread_m)
