"""Dense tracks of the town's residents, as a phone records them on the way from place to place."""

import numpy as np

from linkcore.records.study import Study
from linkcore.simulation.accounts import check_population, choose_owners
from linkcore.simulation.journeys import Journeys, Tracker, track
from linkcore.simulation.layout import lay_out_town
from linkcore.simulation.routines import settle_residents, whereabouts

NAVIGATION = Tracker(interval_s=60, session_h=3, share_on=0.4)
ADVERTS = Tracker(interval_s=3 * 3600, error_m=50, is_regular=False)
_STEP_S = 2700


def simulate_phones(
    people: int,
    *,
    seed: int = 0,
    days: int = 5,
    overlap: float = 0.9,
    a: Tracker = NAVIGATION,
    b: Tracker = ADVERTS,
    town_size: int = 500,
    share_of_stays: float = 1.0,
) -> Study:
    """With a low `share_of_stays`, phones mostly record while their owners travel.

    >>> study = simulate_phones(10, days=2, overlap=1)
    >>> len(study.truth), len(study.a) > 20 * len(study.b)
    (10, True)
    """
    check_population(people, overlap, seed)
    rng = np.random.default_rng(seed)
    owners = choose_owners(people, overlap, rng)
    count, steps = len(np.union1d(*owners)), max(days, 1) * 86_400 // _STEP_S + 1
    residents = settle_residents(count, lay_out_town(town_size, rng), rng)
    seconds = (np.arange(steps) + rng.random((count, 1))) * _STEP_S
    who = np.repeat(np.arange(count), steps)
    stops = whereabouts(residents, who, seconds.ravel() / 3600)[0].reshape(count, steps)

    metres = np.abs(np.diff(stops, axis=1))
    pace = (1.2 + metres / 900) * rng.lognormal(0, 0.3, (count, 1))
    travel_s = np.minimum(1.25 * metres / pace, 0.9 * _STEP_S)
    leave_s = seconds[:, :-1] + rng.random(metres.shape) * (_STEP_S - travel_s)
    at_stops = rng.random(metres.shape) < share_of_stays
    journeys = Journeys.between_stops(stops, leave_s, leave_s + travel_s, rng, at_stops)
    return track(journeys, owners, (a, b), 24 * days, "Simulated phones", rng)
