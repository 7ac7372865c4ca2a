"""The model of Riederer et al. (2016), in which Lemma 2 holds exactly."""

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.records.build import build_records
from linkcore.records.study import Study
from linkcore.records.table import HOUR_US, Records
from linkcore.simulation.accounts import (
    START_US,
    check_population,
    choose_owners,
    common_owners,
    numbered_ids,
)


def simulate_pure_model(
    people: int,
    *,
    places: int,
    time_bins: int,
    rate: float | Floats,
    p1: float,
    p2: float,
    overlap: float = 1.0,
    seed: int = 0,
) -> Study:
    """People with no habits: everyone visits each place Poisson(`rate`) times in each hour.

    `rate` is one number, or one for each place. A records each visit with probability `p1` and B,
    independently, with `p2`. Anyone whom a service never records is missing from its file.

    >>> study = simulate_pure_model(50, places=20, time_bins=100, rate=0.02, p1=0.4, p2=0.2)
    >>> study.a.people, len(study.truth)
    (50, 50)
    """
    check_population(people, overlap, seed)
    if min(places, time_bins) < 1:
        raise SettingsError("There must be at least one place and one time bin.")
    if not (0 < p1 <= 1 and 0 < p2 <= 1):
        raise SettingsError("p1 and p2 must be above 0 and at most 1.")
    if np.shape(rate) not in ((), (places,)) or not (np.min(rate) >= 0 and np.max(rate) > 0):
        raise SettingsError("Give one positive rate of visits, or one rate for each place.")

    rng = np.random.default_rng(seed)
    owners = choose_owners(people, overlap, rng)
    residents = len(np.union1d(*owners))
    rates = np.broadcast_to(rate, places)
    place = np.repeat(np.arange(places, dtype=np.int32), rng.poisson(rates * time_bins * residents))
    visitor = rng.integers(residents, size=len(place))
    time_us = START_US + rng.integers(time_bins * HOUR_US, size=len(place))

    def record(side: str, owner: Ints, probability: float) -> tuple[Records, Ints]:
        account = np.full(residents, -1, np.int32)
        account[owner] = np.arange(people)
        seen = (rng.random(len(place)) < probability) & (account[visitor] >= 0)
        if not seen.any():
            raise SettingsError(f"File {side} would be empty. Raise the rate of visits.")
        person = account[visitor[seen]]
        records = build_records(
            numbered_ids(side.lower(), people),
            person,
            time_us[seen],
            place=place[seen],
            place_ids=numbered_ids("place", places),
            name=side,
        )
        return records, owner[np.unique(person)]

    a, seen_by_a = record("A", owners[0], p1)
    b, seen_by_b = record("B", owners[1], p2)
    return Study(a, b, common_owners(seen_by_a, seen_by_b), "The paper's model", synthetic=True)
