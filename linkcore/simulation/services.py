"""Services that record the residents: how often, where and how precisely."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.simulation.layout import Positions
from linkcore.simulation.routines import Residents, Situation, whereabouts

# How readily people use a phone in each hour of the day, from midnight.
_USE_BY_HOUR = np.array(
    [18, 10, 6, 4, 4, 8, 22, 55, 85, 70, 65, 72, 95, 92, 72, 72, 80, 100, 98, 92, 85, 75, 58, 35]
)
_SHARE_BEFORE_HOUR = np.append(0, np.cumsum(_USE_BY_HOUR)) / _USE_BY_HOUR.sum()


@dataclass(frozen=True)
class Service:
    records_per_person: float = 60.0
    """The mean. Activity is log-normal, so most people have fewer."""
    activity_spread: float = 0.9
    """The standard deviation of the logarithm of activity."""
    use: tuple[float, float, float, float] = (0.6, 0.6, 1.0, 1.0)
    """How readily it is used, from 0 to 1: at home, at work, travelling and out."""
    error_m: float = 25.0
    """The usual error of a position, east and north. One fix in thirty is ten times worse."""
    round_the_clock: float = 0.0
    """The share of records made by the device itself, at any hour."""

    def __post_init__(self) -> None:
        if not 1 <= self.records_per_person <= 1e6:
            raise SettingsError("The mean number of records a person must be from 1 to 1,000,000.")
        if min(self.use) < 0 or max(self.use) > 1 or self.use[Situation.OUT] < 0.05:
            raise SettingsError("A service's use must be from 0 to 1, and at least 0.05 when out.")


def record_counts(service: Service, keenness: Floats, rng: np.random.Generator) -> Ints:
    """The number of records of each person, at least 1.

    `keenness` is standard normal, and makes a person's activity in the two services correlate.
    """
    own = rng.normal(size=len(keenness))
    activity = np.exp(service.activity_spread * (0.6 * keenness + 0.8 * own).clip(-3.5, 3.5))
    return 1 + rng.poisson((service.records_per_person - 1) * activity / activity.mean())


def draw_records(
    service: Service,
    residents: Residents,
    who: Ints,
    days: int,
    rng: np.random.Generator,
    prompted_hours: Floats | None = None,
) -> tuple[Floats, Positions]:
    """An hour and a position for each of `who`. Moments are drawn until the service is used.

    The first moment tried is the one in `prompted_hours`, where that is not NaN.
    """
    hours, position = np.empty(len(who)), np.empty(len(who), complex)
    use = np.array(service.use)
    waiting = np.arange(len(who))
    while len(waiting):
        moment = _draw_hours(service, len(waiting), days, rng)
        if prompted_hours is not None:
            moment = np.where(np.isnan(prompted_hours), moment, prompted_hours)
            prompted_hours = None
        place, situation = whereabouts(residents, who[waiting], moment)
        hours[waiting], position[waiting] = moment, place
        waiting = waiting[rng.random(len(waiting)) >= use[situation]]
    error_m = service.error_m * np.where(rng.random(len(who)) < 1 / 30, 10, 1)
    return hours, position + error_m * rng.normal(size=2 * len(who)).view(complex)


def _draw_hours(service: Service, count: int, days: int, rng: np.random.Generator) -> Floats:
    steady = service.round_the_clock
    quantiles = (1 - steady) * _SHARE_BEFORE_HOUR + steady * np.linspace(0, 1, 25)
    edges = np.interp(np.linspace(0, 1, 4097), quantiles, np.arange(25.0))
    step = rng.integers(4096, size=count)
    hour = edges[step] + rng.random(count) * np.diff(edges)[step]
    return 24 * rng.integers(days, size=count) + hour
