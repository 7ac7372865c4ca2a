"""Gives each candidate pair a log likelihood ratio, and picks the pairs for the later stages."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.cluster import map_anywhere
from linkcore.core.network import Network
from linkcore.core.runs import lead_over_rivals
from linkcore.linkage.combined.features import NAMES, FeatureBuilder, in_blocks
from linkcore.linkage.engine.beliefs import propagate_beliefs

_STAGES = (0, 3, 10, np.inf)
"""Candidates are scored in stages: ranks 0 to 2, then 3 to 9, then the rest."""
_PAIRS_AT_ONCE = 1500
_NEGLIGIBLE_OVERLAP = 0.002
"""As a share of the smaller file."""
_SETTLED_LEAD, _SETTLED_LOG_ODDS = 4.0, 1.5
"""What a pair needs for its people to skip the later stages; see `_is_settled`."""
_ASSUMED_OVERLAP = 0.6
"""As a share of the smaller file."""
_PLAUSIBLE_FROM, _DOUBTFUL_FROM, _DOUBTFUL_TO = -8.0, -5.5, 7.0
"""Limits on the log-odds at the assumed overlap."""
_DOUBTFUL_EACH, _DOUBTFUL_BUDGET = 10, 30_000
"""Limits on the number of doubtful pairs: for each person, and roughly in all."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of person `a[i]` and person `b[i]`, with a row of features each."""

    a: Ints
    b: Ints
    features: Floats
    log_ratio: Floats
    """The log of how much likelier the evidence is for one person than for two."""
    people: tuple[int, int]

    def __len__(self) -> int:
        return len(self.a)

    def take(self, rows: Ints | Flags) -> "Candidates":
        a, b = self.a[rows], self.b[rows]
        return Candidates(a, b, self.features[rows], self.log_ratio[rows], self.people)

    def log_odds_at_wide_overlap(self) -> Floats:
        """The log-odds at `_ASSUMED_OVERLAP`. They rank pairs even if the files share nobody."""
        overlap = _ASSUMED_OVERLAP * min(self.people)
        return propagate_beliefs(self.log_ratio, self.a, self.b, self.people, overlap).log_odds

    def leads(self, score: Floats) -> Floats:
        """Each pair's lead over the best rival of its first person, and then of its second."""
        return np.array([lead_over_rivals(person, score) for person in (self.a, self.b)])


def score_candidates(
    builder: FeatureBuilder, network: Network, a: Ints, b: Ints, rank: Ints
) -> Candidates:
    """Score the candidates in stages by rank, skipping people who already have a clear partner.

    The last stage is skipped if the earlier ones show no sign that anyone is in both files.
    """
    people = builder.traces.people
    found = Candidates(a[:0], b[:0], np.zeros((0, len(NAMES)), np.float16), np.zeros(0), people)
    for low, high in pairwise(_STAGES):
        if high == np.inf and _shows_no_overlap(found):
            break
        settled = found.take(_is_settled(found))
        rows = (rank >= low) & (rank < high) & ~np.isin(a, settled.a) & ~np.isin(b, settled.b)
        blocks = in_blocks(_PAIRS_AT_ONCE, a[rows], b[rows])
        scored = map_anywhere(_score, (builder, network), blocks, "Measuring the evidence")
        features, log_ratios = zip(*scored, strict=True)
        found = Candidates(
            np.append(found.a, a[rows]),
            np.append(found.b, b[rows]),
            np.vstack([found.features, *features]),
            np.concatenate([found.log_ratio, *log_ratios]),
            people,
        )
    return found


def _score(
    shared: tuple[FeatureBuilder, Network], pairs: tuple[Ints, ...]
) -> tuple[Floats, Floats]:
    """The features, kept at half precision, and the log ratios."""
    builder, network = shared
    features = builder.features(*pairs)
    return features.astype(np.float16), network(features)[:, 0]


def _is_settled(found: Candidates) -> Flags:
    """Whether each pair is likely, and far ahead of both its people's other candidates."""
    is_likely = found.log_ratio >= np.log(max(found.people)) + _SETTLED_LOG_ODDS
    return is_likely & (found.leads(found.log_ratio).min(axis=0) >= _SETTLED_LEAD)


def _shows_no_overlap(found: Candidates) -> bool:
    overlap = propagate_beliefs(found.log_ratio, found.a, found.b, found.people).overlap
    return overlap < _NEGLIGIBLE_OVERLAP * min(found.people)


def prune(found: Candidates, log_odds: Floats) -> tuple[Candidates, Ints]:
    """The plausible pairs, and the positions among them of those nearest to even odds."""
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
