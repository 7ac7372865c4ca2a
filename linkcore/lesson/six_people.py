"""Six people and six accounts, few enough for a class to link by hand."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.linkage.engine.matching import Pairs, best_matching, best_of_each_row
from linkcore.linkage.paper.poisson import fit_model
from linkcore.linkage.paper.score import log_phi
from linkcore.linkage.paper.visits import Visits
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import Resolution
from linkcore.records.build import build_records
from linkcore.records.table import DAY_US, Records
from linkcore.simulation.accounts import START_US

PEOPLE, ACCOUNTS = "ABCDEF", "123456"
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri")
PLACES = ("Café", "Clinic", "Station")
CAFE, CLINIC, STATION = range(len(PLACES))
UNSEEN = -1
RECORDED_SHARE = 0.5
"""The chance that either file records a visit."""
SETTINGS = LinkSettings(Resolution(window_min=24 * 60), p1=RECORDED_SHARE, p2=RECORDED_SHARE)

# Everyone has three records, so that the days which a pair does not share cost every pair the same.
_PEOPLE_WEEKS = (
    (STATION, STATION, CLINIC, UNSEEN, UNSEEN),
    (UNSEEN, UNSEEN, STATION, STATION, CAFE),
    (UNSEEN, STATION, CAFE, UNSEEN, STATION),
    (UNSEEN, STATION, UNSEEN, STATION, CAFE),
    (CAFE, UNSEEN, STATION, CAFE, UNSEEN),
    (STATION, STATION, STATION, UNSEEN, UNSEEN),
)
_ACCOUNT_WEEKS = (
    (CAFE, UNSEEN, STATION, UNSEEN, STATION),
    (STATION, STATION, STATION, UNSEEN, UNSEEN),
    (CAFE, UNSEEN, UNSEEN, STATION, CAFE),
    (UNSEEN, UNSEEN, CLINIC, CAFE, STATION),
    (CAFE, STATION, CAFE, UNSEEN, UNSEEN),
    (STATION, UNSEEN, STATION, STATION, UNSEEN),
)
_OWN_ACCOUNTS = "465312"


@dataclass(frozen=True, eq=False)
class Puzzle:
    people: Ints
    """The place of each person (rows) on each day (columns), or `UNSEEN`."""
    accounts: Ints
    truth: Ints
    """Each person's account."""
    visits: Ints
    """The records at each place, in both files together."""
    points: Floats
    """What a day shared at each place adds to ln φ, to one decimal so that sums can be checked."""
    one_by_one: Ints
    """The account that each person scores best with."""
    all_at_once: Ints
    """Each person's account in the one-to-one matching with the highest total."""

    def shared_days(self, person: int, account: int) -> Flags:
        return (self.people[person] == self.accounts[account]) & (self.people[person] != UNSEEN)

    def terms(self, person: int, account: int) -> Floats:
        """The points of each day that a pair shares."""
        return self.points[self.people[person, self.shared_days(person, account)]]

    @property
    def scores(self) -> Floats:
        """The points of each person (rows) with each account (columns)."""
        everyone = range(len(PEOPLE))
        return np.array([[self.terms(a, b).sum() for b in everyone] for a in everyone]).round(1)

    def right(self, choices: Ints) -> int:
        return int((choices == self.truth).sum())

    def total(self, choices: Ints) -> float:
        return float(self.scores[np.arange(len(choices)), choices].sum())

    @property
    def rare_visitor(self) -> int:
        """The person who was seen at the clinic."""
        return int((self.people == CLINIC).any(axis=1).argmax())

    def runner_up(self, person: int) -> int:
        return int(np.argsort(-self.scores[person], kind="stable")[1])

    @property
    def rivals(self) -> tuple[int, int]:
        """The person who is matched wrongly one by one, and the owner of the account they take."""
        loser = int((self.one_by_one != self.truth).argmax())
        return loser, int((self.truth == self.one_by_one[loser]).argmax())


def puzzle_files() -> tuple[Records, Records]:
    return _records(PEOPLE, np.array(_PEOPLE_WEEKS)), _records(ACCOUNTS, np.array(_ACCOUNT_WEEKS))


@cache
def six_people() -> Puzzle:
    """The puzzle, scored and matched by the Poisson attack."""
    model = fit_model(Visits.count(*puzzle_files(), SETTINGS), SETTINGS)
    both, first, second, neither = (
        log_phi(a1, a2, model.rate, model.p1, model.p2)
        for a1, a2 in ((1, 1), (1, 0), (0, 1), (0, 0))
    )
    return Puzzle(
        people=np.array(_PEOPLE_WEEKS),
        accounts=np.array(_ACCOUNT_WEEKS),
        truth=np.array([ACCOUNTS.index(account) for account in _OWN_ACCOUNTS]),
        visits=model.visits.place_totals,
        points=(both - first - second + neither).round(1),
        one_by_one=_choices(best_of_each_row(model.scores)),
        all_at_once=_choices(best_matching(model.scores)),
    )


def _choices(pairs: Pairs) -> Ints:
    return pairs.columns[np.argsort(pairs.rows)]


def _records(labels: str, weeks: Ints) -> Records:
    person, day = np.nonzero(weeks != UNSEEN)
    return build_records(
        np.array(list(labels), object),
        person.astype(np.int32),
        START_US + day * DAY_US + DAY_US // 2,
        place=weeks[person, day].astype(np.int32),
        place_ids=np.array(PLACES, object),
    )
