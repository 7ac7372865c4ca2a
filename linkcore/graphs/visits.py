"""Records to visits: who was where, in what order."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Flags, Ints
from linkcore.core.runs import opens_run
from linkcore.graphs.walks import Walks, rank_places
from linkcore.records.binning import places_of
from linkcore.records.table import MINUTE_US, Records
from linkcore.records.tie_breaks import tie_break_keys

DENSE_GAP_US = 10 * MINUTE_US
SHORTEST_STAY_US = 15 * MINUTE_US
SPLIT_BETWEEN = (0.3, 0.7)


@dataclass(frozen=True, eq=False)
class Visits:
    """Visits in order of person and time. A person may have none."""

    people: int
    person: Ints
    place: Ints
    first_us: Ints
    last_us: Ints
    stays_only: bool
    """Whether the records were dense, so that passing through a place did not count."""

    def walks(self) -> Walks:
        return rank_places(self.people, self.person, self.place)

    def notices(self) -> tuple[str, ...]:
        """Warnings about anything that could make the risk look lower than it is."""
        counts = np.bincount(self.person, minlength=self.people)
        notices = []
        if self.stays_only:
            notices.append(
                "The records are dense, so only stays of 15 minutes or more count as visits. "
                f"{np.count_nonzero(counts == 0):,} of {self.people:,} people have none."
            )
        if np.median(counts) < 3:
            notices.append(
                "Most people have fewer than three visits, so their graphs have almost no shape. "
                "That says nothing of the risk from their places and times."
            )
        return tuple(notices)

    def take(self, rows: Flags) -> "Visits":
        columns = self.person, self.place, self.first_us, self.last_us
        person, place, first_us, last_us = (column[rows] for column in columns)
        return Visits(self.people, person, place, first_us, last_us, self.stays_only)


def find_visits(records: Records, cell_m: float) -> Visits:
    """Join consecutive records at one place. In a dense trace, keep only the stays.

    A trace is dense if most gaps between records are ten minutes or less, both in it and in the
    file as a whole. So a burst of check-ins still counts, as does a file with no stay at all.
    """
    person, time_us = records.person, records.time_us
    if not len(records):
        return Visits(records.people, person, person, time_us, time_us, False)
    place = places_of(records, cell_m)
    gaps, same_person = np.diff(time_us), np.diff(person) == 0
    place = _order_simultaneous(place, same_person & (gaps == 0))
    apart = same_person & (gaps > 0)
    # The short gaps less the long ones: positive if the median gap is short.
    votes = np.bincount(person[1:][apart], 2 * (gaps[apart] <= DENSE_GAP_US) - 1, records.people)
    visits = _join_repeats(Visits(records.people, person, place, time_us, time_us, False))
    stays = visits.last_us - visits.first_us >= SHORTEST_STAY_US
    if votes.sum() <= 0 or not stays.any():
        return visits
    return _join_repeats(visits.take(stays | (votes <= 0)[visits.person]), stays_only=True)


def find_walks(records: Records, cell_m: float) -> Walks:
    return find_visits(records, cell_m).walks()


def _order_simultaneous(place: Ints, as_next: Flags) -> Ints:
    """Put records that share an instant in order of place."""
    as_previous = np.r_[False, as_next]
    rows = np.flatnonzero(as_previous | np.r_[as_next, False])
    ordered = place.copy()
    ordered[rows] = place[rows][np.lexsort((place[rows], np.cumsum(~as_previous[rows])))]
    return ordered


def _join_repeats(visits: Visits, stays_only: bool = False) -> Visits:
    first = opens_run(visits.person, visits.place)
    last = np.append(first[1:], True)
    person, place, first_us = visits.person[first], visits.place[first], visits.first_us[first]
    return Visits(visits.people, person, place, first_us, visits.last_us[last], stays_only)


def split_visits(records: Records, visits: Visits, seed: int) -> tuple[Visits, Visits]:
    """Cut each person's own period at a random point from 30% to 70% of the way through.

    Stray dates do not stretch the period, and a visit that spans the cut is in both parts.
    """
    shares = np.random.default_rng(seed).uniform(*SPLIT_BETWEEN, records.people)
    low, high = records.period_us
    usual = (records.time_us >= low) & (records.time_us <= high)
    starts = records.starts[:-1]
    usual |= ~np.logical_or.reduceat(usual, starts)[records.person]
    limits = np.iinfo(np.int64)
    first = np.minimum.reduceat(np.where(usual, records.time_us, limits.max), starts)
    last = np.maximum.reduceat(np.where(usual, records.time_us, limits.min), starts)
    cuts = first + (shares[tie_break_keys(records, seed, 0)] * (last - first)).astype(np.int64)
    cut = cuts[visits.person]
    return visits.take(visits.first_us <= cut), visits.take(visits.last_us > cut)
