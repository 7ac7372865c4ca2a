"""Gives candidates a likelihood ratio each, and picks those that deserve more work."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.cluster import map_anywhere
from linkcore.core.network import Network
from linkcore.core.runs import lead_over_rivals
from linkcore.linkage.combined.features import NAMES, Describer, in_blocks
from linkcore.linkage.engine.beliefs import believe

_STAGES = (0, 3, 10, np.inf)
"""Candidates are scored in stages, which these ranks divide."""
_PAIRS_AT_ONCE = 1500
_HOPELESS_OVERLAP = 0.002
_SETTLED_LEAD, _SETTLED_LOG_ODDS = 4.0, 1.5
_ASSUMED_OVERLAP = 0.6
_PLAUSIBLE_FROM, _DOUBTFUL_FROM, _DOUBTFUL_TO = -8.0, -5.5, 7.0
"""Log-odds, if the files were known to overlap widely."""
_DOUBTFUL_EACH, _DOUBTFUL_BUDGET = 10, 30_000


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

    def leads(self, score: Floats) -> Floats:
        """Each pair's lead over the best rival of its first person, and then of its second."""
        return np.array([lead_over_rivals(person, score) for person in (self.a, self.b)])


def score_candidates(
    describer: Describer, network: Network, a: Ints, b: Ints, rank: Ints
) -> Candidates:
    """Score everyone's first few candidates, and later ones only for people who are still open.

    If the better candidates show no sign that anyone is in both files, the worst are left out.
    """
    people = describer.traces.people
    found = Candidates(a[:0], b[:0], np.zeros((0, len(NAMES)), np.float16), np.zeros(0), people)
    for low, high in pairwise(_STAGES):
        if high == np.inf and _is_hopeless(found):
            break
        settled = found.take(_is_settled(found))
        rows = (rank >= low) & (rank < high) & ~np.isin(a, settled.a) & ~np.isin(b, settled.b)
        blocks = in_blocks(_PAIRS_AT_ONCE, a[rows], b[rows])
        scored = map_anywhere(_score, (describer, network), blocks, "Measuring the evidence")
        features, log_ratios = zip(*scored, strict=True)
        found = Candidates(
            np.append(found.a, a[rows]),
            np.append(found.b, b[rows]),
            np.vstack([found.features, *features]),
            np.concatenate([found.log_ratio, *log_ratios]),
            people,
        )
    return found


def _score(shared: tuple[Describer, Network], pairs: tuple[Ints, ...]) -> tuple[Floats, Floats]:
    """The features, kept at half precision, and the log ratios."""
    describer, network = shared
    features = describer.features(*pairs)
    return features.astype(np.float16), network(features)[:, 0]


def _is_settled(found: Candidates) -> Flags:
    """Whether each pair is likely, and far ahead of both its people's other candidates."""
    is_likely = found.log_ratio >= np.log(max(found.people)) + _SETTLED_LOG_ODDS
    return is_likely & (found.leads(found.log_ratio).min(axis=0) >= _SETTLED_LEAD)


def _is_hopeless(found: Candidates) -> bool:
    overlap = believe(found.log_ratio, found.a, found.b, found.people).overlap
    return overlap < _HOPELESS_OVERLAP * min(found.people)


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
