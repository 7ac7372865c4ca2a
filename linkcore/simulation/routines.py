"""The residents' habits, and where those put each of them at any moment."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.simulation.layout import Layout, Positions


class Situation(IntEnum):
    HOME = 0
    WORK = 1
    TRAVEL = 2
    OUT = 3


# A day has eight spells. Each person shifts these hours by their own `late_h`.
_SPELL_ENDS_H = np.array([7.75, 8.75, 12.25, 13.5, 17.0, 18.0, 21.5])
_MORNING, _TO_WORK, _FORENOON, _LUNCH, _AFTERNOON, _FROM_WORK, _EVENING, _NIGHT = range(8)
_CHANCE_OUT = np.array(
    [
        [0, 0.0, 0.35, 0.45, 0.5, 0.35, 0.45, 0],  # a free day
        [0, 0.0, 0.00, 0.55, 0.0, 0.00, 0.35, 0],  # a working day
    ]
)
_DAYS_OFF = 0.07
"""The share of working days that are taken off."""
_FAVOURITES = 10
_EXPLORING = 0.3
"""The share of outings that go to any venue instead of a favourite."""
_FRIDAY, _SATURDAY = 4, 5


@dataclass(frozen=True, eq=False)
class Residents:
    """One row a resident. Housemates share a home, and some outings."""

    town: Layout
    household: Ints
    home: Ints
    work: Ints
    workdays: Ints
    """One bit for each day of the week, Monday lowest."""
    by_train: Floats
    """The chance of travelling to work through the stations."""
    late_h: Floats
    lunch_spots: Ints
    favourites: Ints
    """Venues, the best liked first."""
    club: Ints
    """A venue visited every week, on the evening of `club_day`."""
    club_day: Ints
    supporter: Floats
    """The chance of being at the stadium on a Saturday afternoon."""
    salt: int
    """Seeds the random choices, which depend only on a person and a moment."""


def settle_residents(count: int, town: Layout, rng: np.random.Generator) -> Residents:
    household = (rng.random(count) < 0.7).astype(np.int64).cumsum()
    home = town.homes.anywhere(rng.random(count + 1))[household]
    near_home = town.homes.district[home]
    work = np.where(
        rng.random(count) < 0.25,
        town.workplaces.within(near_home, rng.random(count)),
        town.workplaces.anywhere(rng.random(count)),
    )
    near_work = town.workplaces.district[work]
    favourites = town.venues.anywhere(rng.random((count, _FAVOURITES)))
    for ranks, district in (([0, 2, 5, 8], near_home), ([3, 6], near_work)):
        favourites[:, ranks] = town.venues.within(
            district[:, None], rng.random((count, len(ranks)))
        )
    weeks = [0b0011111, 0b0001111, 0b0010101, 0b1111100, 0]
    return Residents(
        town,
        household,
        home,
        work,
        workdays=rng.choice(weeks, count, p=[0.66, 0.08, 0.06, 0.06, 0.14]),
        by_train=np.where(rng.random(count) < 0.45, 0.9, 0.05),
        late_h=rng.normal(0, 0.6, count).clip(-1.5, 1.5),
        lunch_spots=town.venues.within(near_work[:, None], rng.random((count, 3))),
        favourites=favourites,
        club=town.venues.within(near_home, rng.random(count)),
        club_day=rng.integers(7, size=count),
        supporter=np.where(rng.random(count) < 0.12, 0.8, 0.01),
        salt=int(rng.integers(2**62)),
    )


def whereabouts(residents: Residents, who: Ints, hours: Floats) -> tuple[Positions, Ints]:
    """Where each of `who` is, and their `Situation`, that many hours after the start.

    The answer depends only on the person and the moment, so two services that ask about the same
    moment agree, and no diary has to be stored.
    """
    town = residents.town
    day = (hours / 24).astype(np.int64)
    weekday = day % 7
    spell = np.searchsorted(_SPELL_ENDS_H, hours - 24 * day - residents.late_h[who])
    working = (residents.workdays[who] >> weekday) & 1
    working &= _hashed_uniform(residents.salt, who, day) > _DAYS_OFF
    uniform = _hashed_uniform(residents.salt + 1, who, 8 * day + spell)

    position = town.homes.position[residents.home[who]]
    situation = np.full(len(who), Situation.HOME, np.int8)

    def move(rows: Ints, to: Positions | complex, now: Situation) -> None:
        position[rows], situation[rows] = to, now

    on_duty = working == 1
    rows = np.flatnonzero(on_duty & (spell >= _FORENOON) & (spell <= _FROM_WORK))
    move(rows, town.workplaces.position[residents.work[who[rows]]], Situation.WORK)

    commuting = on_duty & ((spell == _TO_WORK) | (spell == _FROM_WORK))
    rows = np.flatnonzero(commuting & (uniform < residents.by_train[who]))
    move(rows, _station(residents, who[rows], uniform[rows]), Situation.TRAVEL)

    evening = spell == _EVENING
    party = evening & ((weekday == _FRIDAY) | (weekday == _SATURDAY))
    rows = np.flatnonzero(uniform < _CHANCE_OUT[working, spell] + 0.25 * party)
    venue = _outing(residents, who[rows], 8 * day[rows] + spell[rows])
    lunching = on_duty[rows] & (spell[rows] == _LUNCH)
    spot = (3 * (uniform[rows[lunching]] / _CHANCE_OUT[1, _LUNCH]) ** 2).astype(int)
    venue[lunching] = residents.lunch_spots[who[rows[lunching]], spot]
    move(rows, town.venues.position[venue], Situation.OUT)

    rows = np.flatnonzero(evening & (weekday == residents.club_day[who]) & (uniform < 0.85))
    move(rows, town.venues.position[residents.club[who[rows]]], Situation.OUT)

    match = (weekday == _SATURDAY) & (spell == _AFTERNOON) & ~on_duty
    move(np.flatnonzero(match & (uniform < residents.supporter[who])), town.stadium, Situation.OUT)
    return position, situation


def _station(residents: Residents, who: Ints, uniform: Floats) -> Positions:
    """One end of the journey, or the central station, where people change trains."""
    town = residents.town
    stage = uniform / residents.by_train[who]
    district = np.where(
        stage < 0.5,
        town.homes.district[residents.home[who]],
        town.workplaces.district[residents.work[who]],
    )
    return town.stations[np.where(stage > 0.88, 0, district)]


def _outing(residents: Residents, who: Ints, occasion: Ints) -> Ints:
    """A favourite venue or a new one. At times a household follows one member's choice."""
    household = residents.household[who]
    together = _hashed_uniform(residents.salt + 2, household, occasion) < 0.35
    chooser = who.copy()
    chooser[together] = np.searchsorted(residents.household, household[together])
    uniform = _hashed_uniform(residents.salt + 3, chooser, occasion)
    liking = (uniform - _EXPLORING).clip(0) / (1 - _EXPLORING)
    venue = residents.favourites[chooser, ((_FAVOURITES + 1) ** liking).astype(int) - 1]
    exploring = uniform < _EXPLORING
    venue[exploring] = residents.town.venues.anywhere(uniform[exploring] / _EXPLORING)
    return venue


def _hashed_uniform(salt: int, who: Ints, occasion: Ints) -> Floats:
    """A number uniform in [0, 1) that is fixed by its arguments (SplitMix64's mixing step)."""
    bits = ((who.astype(np.int64) << 24) + occasion).view(np.uint64)
    bits += np.uint64(salt * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return (bits >> np.uint64(32)) / 2.0**32
