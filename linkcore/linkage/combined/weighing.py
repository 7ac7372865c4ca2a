"""From candidates to plausible pairs with a likelihood ratio each, spending effort on the doubtful."""

from dataclasses import dataclass, replace

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.network import Network
from linkcore.core.parallel import report_progress
from linkcore.core.runs import lead_over_rivals
from linkcore.linkage.combined.features import Describer, describe_pairs
from linkcore.linkage.engine.beliefs import believe

_FIRST_RANKS = 3
_SETTLED_LEAD, _SETTLED_LOG_ODDS = 7.0, 4.0
_ASSUMED_OVERLAP = 0.6
_PLAUSIBLE_FROM, _DOUBTFUL_FROM, _DOUBTFUL_TO = -8.0, -5.5, 7.0
"""Log-odds, if the files were known to overlap widely."""
_DOUBTFUL_EACH, _DOUBTFUL_BUDGET = 10, 100_000


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of person `a[i]` and person `b[i]`, with a row of features each."""

    a: Ints
    b: Ints
    features: Floats
    log_ratio: Floats
    """How much likelier the evidence is for one person than for two."""
    people: tuple[int, int]

    def __len__(self) -> int:
        return len(self.a)

    def take(self, rows: Ints | Flags) -> "Candidates":
        a, b = self.a[rows], self.b[rows]
        return Candidates(a, b, self.features[rows], self.log_ratio[rows], self.people)

    def hopeful_log_odds(self) -> Floats:
        """A fixed, wide overlap shows the likeliest pairs even in files that share no one."""
        overlap = _ASSUMED_OVERLAP * min(self.people)
        return believe(self.log_ratio, self.a, self.b, self.people, overlap).log_odds

    def leads(self, score: Floats, floor: float = -np.inf) -> Floats:
        """Each pair's lead over the best rival of its first person, and then of its second."""
        return np.array([lead_over_rivals(person, score, floor) for person in (self.a, self.b)])


def score_candidates(
    describer: Describer, network: Network, a: Ints, b: Ints, rank: Ints
) -> Candidates:
    """Score everyone's first few candidates, and the rest only for people who are still open."""
    people = len(describer.sides[0].days), len(describer.sides[1].days)

    def score(rows: Flags) -> Candidates:
        features = describe_pairs(describer, a[rows], b[rows])
        report_progress("Weighing the evidence", 0.0)
        return Candidates(a[rows], b[rows], features, network(features)[:, 0], people)

    early = score(rank < _FIRST_RANKS)
    settled = (early.leads(early.log_ratio).min(axis=0) >= _SETTLED_LEAD) & (
        early.log_ratio >= np.log(max(people)) + _SETTLED_LOG_ODDS
    )
    is_open = ~np.isin(a, early.a[settled]) & ~np.isin(b, early.b[settled])
    late = score((rank >= _FIRST_RANKS) & is_open)
    columns = ((each.a, each.b, each.features, each.log_ratio) for each in (early, late))
    first, second, features, log_ratio = map(np.concatenate, zip(*columns, strict=True))
    return Candidates(first, second, features, log_ratio, people)


def narrow(found: Candidates, log_odds: Floats) -> tuple[Candidates, Ints]:
    """The pairs that are at all plausible, and those of them that deserve a closer look."""
    log_odds = log_odds.round(4)
    plausible = log_odds >= min(_PLAUSIBLE_FROM, log_odds.max())
    found, log_odds = found.take(plausible), log_odds[plausible]
    doubt = np.where(
        (log_odds > _DOUBTFUL_FROM) & (log_odds < _DOUBTFUL_TO), -abs(log_odds), -np.inf
    )
    smaller = min(found.people)
    most = min(_DOUBTFUL_EACH * smaller, _DOUBTFUL_BUDGET + smaller // 2)
    least = np.sort(doubt)[-most - 1] if len(doubt) > most else -np.inf
    return found, np.flatnonzero(doubt > least)


def corrected(found: Candidates, rows: Ints, change: Floats) -> Candidates:
    log_ratio = found.log_ratio.copy()
    log_ratio[rows] += change
    return replace(found, log_ratio=log_ratio)
