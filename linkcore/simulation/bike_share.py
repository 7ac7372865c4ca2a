"""A month of an invented town's bike-share scheme, as its operator would publish it."""

import heapq

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.simulation.layout import Positions, degrees

_FIRST_DAY, _DAYS = np.datetime64("2024-06-01", "s"), 30
_RADIUS_M, _LEAST_APART_M = 2300, 260
_SPEED_M_S = 3.2


def simulate_bike_share(
    members: int = 800, stations: int = 54, bikes: int = 320, seed: int = 0
) -> pd.DataFrame:
    """A row for each trip. Members commute and run errands from home; visitors ride for fun."""
    rng = np.random.default_rng(seed)
    position = _lay_out_stations(stations, rng)
    trips = pd.concat(
        [_members_trips(members, position, rng), _visitors_trips(members * 3, position, rng)]
    )
    trips = trips.sort_values("start_s", ignore_index=True)
    start_s, origin, destination = (trips[name].to_numpy() for name in ("start_s", "from", "to"))
    way_m = np.abs(position[origin] - position[destination])
    way_m = np.where(origin == destination, 4000, 1.3 * way_m)
    duration_s = (
        60 + way_m / _SPEED_M_S * trips["pace"] * rng.lognormal(0, 0.15, len(trips))
    ).astype(int)
    table = {
        "Trip Duration": duration_s,
        "Start Time": _FIRST_DAY + start_s,
        "Stop Time": _FIRST_DAY + start_s + duration_s.to_numpy(),
    }
    lat, lon = degrees(position)
    for end, station in ("Start", origin), ("End", destination):
        table[f"{end} Station ID"] = 101 + station
        table[f"{end} Station Latitude"] = lat[station]
        table[f"{end} Station Longitude"] = lon[station]
    table["Bike ID"] = 7001 + _assign_bikes(
        bikes, start_s, start_s + duration_s, origin, destination
    )
    riders = trips[["User Type", "Birth Year", "Gender"]].astype({"Birth Year": "Int64"})
    return pd.DataFrame(table).join(riders)


def _lay_out_stations(count: int, rng: np.random.Generator) -> Positions:
    """Denser towards the centre, where the first one stands."""
    placed = [0j]
    while len(placed) < count:
        spot = _RADIUS_M * rng.random() ** 0.8 * np.exp(2j * np.pi * rng.random())
        if np.abs(np.array(placed) - spot).min() > _LEAST_APART_M:
            placed.append(spot)
    return np.array(placed)


def _near(origin: Ints, attraction: Floats, position: Positions, rng: np.random.Generator) -> Ints:
    """For each origin, draw another station in proportion to its attraction and its nearness."""
    apart_m = np.abs(position[origin, None] - position)
    weight = attraction * np.exp(-apart_m / 900) * (apart_m > 0)
    return np.argmax(weight / rng.exponential(size=weight.shape), axis=1)


def _attraction(position: Positions) -> Floats:
    return 0.08 + np.exp(-np.abs(position) / 350) * 4


def _members_trips(count: int, position: Positions, rng: np.random.Generator) -> pd.DataFrame:
    homes = rng.lognormal(0, 0.7, len(position)) * (np.abs(position) > 500)
    home = rng.choice(len(position), count, p=homes / homes.sum())
    work, errand = (
        _near(home, attraction, position, rng) for attraction in (_attraction(position), homes + 1)
    )
    keenness = rng.beta(1.4, 1.6, count)
    leaves_h, works_h = rng.normal(8, 0.8, count), rng.normal(9.3, 0.9, count)
    riders = pd.DataFrame(
        {
            "pace": rng.lognormal(0, 0.15, count),
            "User Type": "Subscriber",
            "Birth Year": 2006 - rng.gamma(3, 6, count).clip(0, 62).astype(int),
            "Gender": rng.choice(["male", "female", "other"], count, p=[0.62, 0.36, 0.02]),
        }
    )
    rider, day = np.divmod(np.arange(count * _DAYS), _DAYS)
    is_weekday = np.is_busday(_FIRST_DAY.astype("datetime64[D]") + day)
    uniform = rng.random((2, len(day))) / keenness[rider]
    commutes, goes_out = (
        is_weekday & (uniform[0] < 0.95),
        uniform[1] < np.where(is_weekday, 0.1, 0.45),
    )
    out_h = np.where(is_weekday, rng.normal(20, 0.7, len(day)), rng.uniform(9, 19, len(day)))
    outings = (
        (commutes, work, leaves_h[rider] + rng.normal(0, 0.2, len(day)), works_h[rider]),
        (goes_out, errand, out_h, rng.uniform(0.8, 2, len(day))),
    )
    legs = []
    for goes, there, hour, stay_h in outings:
        back_h = hour + stay_h + rng.exponential(0.3, len(day))
        returns = goes & (rng.random(len(day)) < 0.85)
        for rides, at_h, origin, destination in (
            (goes, hour, home, there),
            (returns, back_h, there, home),
        ):
            leg = {"start_s": _seconds(day, at_h), "from": origin[rider], "to": destination[rider]}
            legs.append(riders.iloc[rider].assign(**leg)[rides])
    return pd.concat(legs)


def _visitors_trips(count: int, position: Positions, rng: np.random.Generator) -> pd.DataFrame:
    attraction = _attraction(position) + 0.2
    origin = rng.choice(len(position), count, p=attraction / attraction.sum())
    is_round_trip = rng.random(count) < 0.15
    hour = rng.normal(15, 3.5, count) % 24
    return pd.DataFrame(
        {
            "start_s": _seconds(rng.integers(0, _DAYS, count), hour),
            "from": origin,
            "to": np.where(is_round_trip, origin, _near(origin, attraction, position, rng)),
            "pace": rng.lognormal(0.4, 0.3, count),
            "User Type": "Customer",
        }
    )


def _seconds(day: Ints, hour: Floats) -> Ints:
    return np.rint((day * 24 + hour) * 3600).astype(np.int64)


def _assign_bikes(bikes: int, start_s: Ints, end_s: Ints, origin: Ints, destination: Ints) -> Ints:
    """Each trip takes the bike that has waited longest at its station, or else anywhere."""
    docks: list[list[tuple[int, int]]] = [[] for _ in range(origin.max() + 1)]
    for bike in range(bikes):
        docks[bike % len(docks)].append((0, bike))
    lent = []
    for start, end, here, there in zip(start_s, end_s, origin, destination, strict=True):
        dock = docks[here]
        if not dock or dock[0][0] > start:
            dock = min(filter(None, docks))
        lent.append(heapq.heappop(dock)[1])
        heapq.heappush(docks[there], (end, lent[-1]))
    return np.array(lent)
