"""Training pairs from every simulator, with settings drawn from wide ranges."""

from dataclasses import replace
from typing import Any

import numpy as np

from linkcore.core.geometry import offset
from linkcore.records.build import build_records
from linkcore.records.table import HOUR_US, Records
from linkcore.simulation.accounts import START_US, numbered_ids
from linkcore.simulation.fleet import simulate_fleet
from linkcore.simulation.journeys import Tracker
from linkcore.simulation.phones import simulate_phones
from linkcore.simulation.pure_model import simulate_pure_model
from linkcore.simulation.services import Service
from linkcore.simulation.sites import simulate_building, simulate_crowd
from linkcore.simulation.town import simulate_town, through_towers
from training.changes import (
    Rng,
    by_ids,
    choose_people,
    degrade,
    gather,
    log_uniform,
    position_in_trace,
    shift_period,
    simulation_seed,
    split,
    thin,
    with_companions,
    with_files,
    with_staggered_periods,
)
from training.data import Pair

_MOST_FIXES = 150_000


def _people(rng: Rng, low: int, high: int, most: int) -> int:
    return min(int(log_uniform(rng, low, high)), most)


def town(rng: Rng, most: int) -> Pair:
    def service() -> Service:
        home, pairs, travel = rng.random(3) ** 2
        clock = rng.random() * rng.integers(2)
        records, spread = log_uniform(rng, 8, 160), rng.uniform(0.3, 1.3)
        return Service(records, spread, (home, pairs, travel, 1.0), log_uniform(rng, 3, 200), clock)

    people = _people(rng, 100, 2000, most)
    study = simulate_town(
        people,
        seed=simulation_seed(rng),
        days=int(log_uniform(rng, 5, 200)),
        overlap=1.0,
        a=service(),
        b=service(),
        prompted=rng.random() * 0.4 * rng.integers(2),
    )
    pair = _sometimes_by_period(Pair.of(study), rng, 0.2)
    if rng.random() < 0.1:
        pair = gather(
            pair, rng, rng.uniform(0.1, 1.3), log_uniform(rng, 1, 200), log_uniform(rng, 1, 120)
        )
    if rng.random() < 0.15:
        pair = replace(pair, a=through_towers(pair.a, int(people * log_uniform(rng, 0.1, 1))))
    return degrade(choose_people(pair, rng, people), rng, chance=0.2)


def pure_model(rng: Rng, most: int) -> Pair:
    places, hours = int(log_uniform(rng, 5, 1500)), int(log_uniform(rng, 50, 3000))
    popularity = rng.lognormal(0, rng.uniform(0, 2), places)
    study = simulate_pure_model(
        _people(rng, 100, 900, most),
        places=places,
        time_bins=hours,
        rate=popularity / popularity.sum() * log_uniform(rng, 15, 200) / hours,
        p1=log_uniform(rng, 0.08, 0.7),
        p2=log_uniform(rng, 0.08, 0.7),
        seed=simulation_seed(rng),
    )
    way, located = rng.choice(3, p=[0.25, 0.25, 0.5]), rng.random() < 0.5
    lat, lon = rng.uniform(0, log_uniform(rng, 0.05, 1), (2, places))

    def recorded(file: Records) -> Records:
        hour = file.time_us // HOUR_US * HOUR_US
        time_us = (file.time_us, hour, hour + rng.integers(HOUR_US, size=len(file)))[way]
        where: dict[str, Any] = {"place": file.place, "place_ids": file.place_ids}
        if located:
            where = {"lat": lat[file.place], "lon": lon[file.place]}
        return build_records(file.user_ids, file.person, time_us, **where)

    pair = Pair.of(study)
    return choose_people(with_files(pair, recorded(pair.a), recorded(pair.b)), rng, 900)


def _trackers(rng: Rng, people: int, hours: float, error_m: float) -> dict[str, Any]:
    """A logger or sightings for the first file, and mostly sparser sightings for the second."""

    def tracker(interval_s: float, worst_m: float, is_regular: bool) -> Tracker:
        share_on = min(rng.uniform(0.2, 2), 1)
        least_s = people * hours * 3600 * share_on / _MOST_FIXES
        return Tracker(
            float(np.clip(interval_s, least_s, max(hours * 3600 * share_on / 2, least_s))),
            log_uniform(rng, worst_m / 40, worst_m),
            log_uniform(rng, 3, 150) * (rng.random() < 0.6),
            is_regular,
            min(log_uniform(rng, 1, 12), hours / 3),
            share_on,
        )

    interval_s = log_uniform(rng, 20, 3000)
    return {
        "a": tracker(interval_s, error_m / 4, rng.random() < 0.4),
        "b": tracker(log_uniform(rng, max(interval_s, 300), 20_000), error_m, rng.random() < 0.15),
    }


def _as_seen(pair: Pair, rng: Rng, people: int, scale: float = 1.0) -> Pair:
    """The two trackers' files, or two parts of the first."""
    if rng.random() < 0.12:
        pair = by_ids(*(thin(pair.a, rng, log_uniform(rng, 0.02, most)) for most in (1.3, 0.4)))
    pair = _sometimes_by_period(pair, rng, 0.18)
    return degrade(choose_people(pair, rng, people), rng, 0.12, scale)


def _sometimes_by_period(pair: Pair, rng: Rng, chance: float) -> Pair:
    if rng.random() >= chance:
        return pair
    return _by_period(pair.a, rng)


def _by_period(records: Records, rng: Rng) -> Pair:
    """Two halves of the whole period, or of each person's own."""
    if rng.random() < 0.5:
        return shift_period(split(records, records.time_us < np.median(records.time_us)), rng, 0.4)
    return shift_period(split(records, position_in_trace(records) < 0.5), rng, 0.4)


def fleet(rng: Rng, most: int) -> Pair:
    people, hours = _people(rng, 80, 900, most), log_uniform(rng, 3, 48)
    study = simulate_fleet(
        people,
        seed=simulation_seed(rng),
        hours=hours,
        overlap=1.0,
        town_size=int(log_uniform(rng, 100, 6000)),
        speed_m_per_s=log_uniform(rng, 3, 14),
        **_trackers(rng, people, hours, 500),
    )
    return _as_seen(Pair.of(study), rng, people)


def phones(rng: Rng, most: int) -> Pair:
    people, days = _people(rng, 50, 500, most), int(log_uniform(rng, 1, 25))
    study = simulate_phones(
        people,
        seed=simulation_seed(rng),
        days=days,
        overlap=1.0,
        town_size=int(log_uniform(rng, 30, 3000)),
        share_of_stays=min(log_uniform(rng, 0.02, 3), 1),
        **_trackers(rng, people, 24 * days, 400),
    )
    return _as_seen(Pair.of(study), rng, people)


def volunteer_study(rng: Rng, most: int) -> Pair:
    """Two periods of a small group's loggers. They share workplaces, routes and some outings."""
    people, days = _people(rng, 60, 300, most), int(log_uniform(rng, 10, 80))
    share_on = rng.uniform(0.05, 0.5)
    interval_s = max(people * days * 86_400 * share_on / (3 * _MOST_FIXES), 60)
    study = simulate_phones(
        people,
        seed=simulation_seed(rng),
        days=days,
        a=Tracker(interval_s, 15, session_h=log_uniform(rng, 1, 8), share_on=share_on),
        town_size=int(log_uniform(rng, 10, 300)),
        share_of_stays=log_uniform(rng, 0.02, 0.5),
    )
    pair = _by_period(with_staggered_periods(with_companions(study.a, rng), rng), rng)
    return degrade(choose_people(pair, rng, people) if rng.random() < 0.5 else pair, rng, 0.1)


def site(rng: Rng, most: int) -> Pair:
    people, hours = _people(rng, 60, 1500, most), log_uniform(rng, 2, 48)
    simulate, widths = ((simulate_crowd, (150, 1500)), (simulate_building, (30, 300)))[
        rng.integers(2)
    ]
    width_m = log_uniform(rng, *widths)
    trackers = _trackers(rng, people, hours, width_m / 8)
    study = simulate(
        people, seed=simulation_seed(rng), hours=hours, overlap=1.0, width_m=width_m, **trackers
    )
    return _as_seen(Pair.of(study), rng, people, width_m / 20_000)


def at_random(people: int, each: int, width_m: float, hours: float, rng: Rng) -> Pair:
    """Two files with nobody in common, and `each` records a person anywhere at any time."""

    def file(prefix: str) -> Records:
        person = np.repeat(np.arange(people, dtype=np.int32), each)
        north, east = rng.uniform(0, width_m, (2, len(person)))
        lat, lon = offset(np.full(len(person), 40.0), np.zeros(len(person)), north, east)
        time_us = START_US + rng.integers(int(hours * HOUR_US), size=len(person))
        return build_records(numbered_ids(prefix, people), person, time_us, lat=lat, lon=lon)

    return by_ids(file("a"), file("b"))


def strangers(rng: Rng, most: int) -> Pair:
    """Unrelated people, many of whom pass one spot at about one time."""
    people, each = _people(rng, 200, 3000, most), int(log_uniform(rng, 1, 25))
    width_m, hours = log_uniform(rng, 50, 300_000), log_uniform(rng, 1, 3000)
    pair = at_random(people, each, width_m, hours, rng)
    for _ in range(rng.choice(4, p=[0.15, 0.55, 0.15, 0.15])):
        metres = log_uniform(rng, 1, 200) * rng.integers(2)
        pair = gather(pair, rng, rng.uniform(0.1, 2), metres, log_uniform(rng, 0.5, 180))
    return degrade(pair, rng, 0.1, min(width_m / 20_000, 1))
