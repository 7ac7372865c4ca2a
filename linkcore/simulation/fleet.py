"""A fleet of taxis. They have almost no habits: only being on the same route gives one away."""

import numpy as np

from linkcore.records.study import Study
from linkcore.simulation.accounts import check_population, choose_owners
from linkcore.simulation.journeys import Journeys, Tracker, track
from linkcore.simulation.layout import lay_out_town

LOGGER = Tracker(interval_s=60)
SIGHTINGS = Tracker(interval_s=3600, error_m=80, error_s=20, is_regular=False)
_VENUE, _HOME, _CRUISE, _AIRPORT, _DEPOT = range(5)
"""The kinds of stop."""
_FARES_PER_HOUR = 12
"""More than anyone can drive, so that the journeys outlast the period."""


def simulate_fleet(
    vehicles: int,
    *,
    seed: int = 0,
    hours: float = 12,
    overlap: float = 0.9,
    a: Tracker = LOGGER,
    b: Tracker = SIGHTINGS,
    town_size: int = 500,
    speed_m_per_s: float = 7.0,
) -> Study:
    """Taxis in a town of `town_size` residents, with an airport and a depot.

    >>> study = simulate_fleet(20, hours=6, overlap=1, b=LOGGER)
    >>> study.a.people, len(study.truth)
    (20, 20)
    """
    check_population(vehicles, overlap, seed)
    rng = np.random.default_rng(seed)
    owners, town = choose_owners(vehicles, overlap, rng), lay_out_town(town_size, rng)
    count, legs = len(np.union1d(*owners)), int(_FARES_PER_HOUR * (max(hours, 0) + 4))
    airport, depot = 3.5 * town.radius_m * np.exp(2j * np.pi * rng.random()), town.stadium

    kind = rng.choice(5, (count, legs + 1), p=[0.42, 0.18, 0.33, 0.05, 0.02])
    venue, home = (
        s.position[s.anywhere(rng.random(kind.shape))] for s in (town.venues, town.homes)
    )
    stops = np.choose(kind, [venue, home, venue, airport, depot])
    stops += rng.normal(0, 60, 2 * stops.size).view(complex).reshape(stops.shape)
    for k in range(1, legs + 1):
        # After a fare, drivers cruise part of the way back towards the busy venues.
        cruising = kind[:, k] == _CRUISE
        stops[cruising, k] += 0.6 * (stops[cruising, k - 1] - stops[cruising, k])

    metres = np.abs(np.diff(stops, axis=1))
    pace = speed_m_per_s * (0.5 + np.sqrt(metres / 5000)) * rng.lognormal(0, 0.25, metres.shape)
    drive_s = 1.25 * metres / pace + 20
    wait_s = rng.exponential(np.array([150, 60, 200, 2400, 9000])[kind[:, :-1]])
    arrive_s = np.cumsum(wait_s + drive_s, axis=1) - wait_s[:, :1] - 3 * 3600
    journeys = Journeys.between_stops(
        stops, arrive_s - drive_s, arrive_s, rng, kind[:, :-1] != _DEPOT
    )
    return track(journeys, owners, (a, b), hours, "Simulated fleet", rng)
