"""Many people on one small site: a crowd in a field, or the staff of a building."""

import numpy as np

from linkcore.core.arrays import Floats
from linkcore.records.study import Study
from linkcore.simulation.accounts import check_population, choose_owners
from linkcore.simulation.journeys import Journeys, Tracker, track
from linkcore.simulation.layout import Positions

WRISTBAND = Tracker(interval_s=1400, error_m=8, is_regular=False)
BADGE = Tracker(interval_s=1800, error_m=1.5, is_regular=False)
WIFI = Tracker(interval_s=600, error_m=4)
_WALK_M_PER_S = 1.0


def simulate_crowd(
    people: int,
    *,
    seed: int = 0,
    hours: float = 8,
    overlap: float = 0.9,
    a: Tracker = WRISTBAND,
    b: Tracker = WRISTBAND,
    width_m: float = 400.0,
) -> Study:
    """Everyone comes through one gate in ten minutes, and then drifts between stages and stalls.

    >>> study = simulate_crowd(50, overlap=0)
    >>> study.a.people, len(study.truth)
    (50, 0)
    """
    check_population(people, overlap, seed)
    rng = np.random.default_rng(seed)
    owners = choose_owners(people, overlap, rng)
    shape = len(np.union1d(*owners)), 4 + int(8 * max(hours, 0))
    stages = _scattered(6, rng) * 0.7
    at_stage = stages[rng.zipf(2, shape) % len(stages)] + 0.2 * _scattered(shape, rng)
    stops: Positions = np.where(rng.random(shape) < 0.6, at_stage, _scattered(shape, rng))
    stops *= width_m
    stops[:, 0] = -width_m / 2
    wait_s = rng.exponential(1200, shape)
    wait_s[:, 0] = rng.uniform(0, 600, shape[0])
    return track(_walks(stops, wait_s, rng), owners, (a, b), hours, "Simulated crowd", rng)


def simulate_building(
    people: int,
    *,
    seed: int = 0,
    hours: float = 8,
    overlap: float = 0.9,
    a: Tracker = WIFI,
    b: Tracker = BADGE,
    width_m: float = 80.0,
) -> Study:
    """Everyone has a desk, and leaves it for meeting rooms, the canteen and others' desks.

    >>> study = simulate_building(30, overlap=1)
    >>> len(study.truth)
    30
    """
    check_population(people, overlap, seed)
    rng = np.random.default_rng(seed)
    owners = choose_owners(people, overlap, rng)
    shape = len(np.union1d(*owners)), 4 + int(6 * max(hours, 0))
    desks, rooms = _scattered(shape[0], rng), _scattered(3 + shape[0] // 20, rng)
    choices = [desks[:, None], rng.choice(rooms, shape), rooms[0], rng.choice(desks, shape)]
    kind = rng.choice(4, shape, p=[0.5, 0.25, 0.1, 0.15])
    wait_s = rng.exponential(np.array([2700, 1800, 1200, 400])[kind])
    wait_s[:, 0] = 0
    stops = width_m * np.choose(kind, choices)
    return track(_walks(stops, wait_s, rng), owners, (a, b), hours, "Simulated building", rng)


def _scattered(shape: int | tuple[int, int], rng: np.random.Generator) -> Positions:
    """Uniform in a square of side 1."""
    return rng.uniform(-0.5, 0.5, shape) + 1j * rng.uniform(-0.5, 0.5, shape)


def _walks(stops: Positions, wait_s: Floats, rng: np.random.Generator) -> Journeys:
    walk_s = 1.25 * np.abs(np.diff(stops, axis=1)) / _WALK_M_PER_S
    arrive_s = np.cumsum(wait_s[:, :-1] + walk_s, axis=1)
    return Journeys.between_stops(stops, arrive_s - walk_s, arrive_s, rng)
