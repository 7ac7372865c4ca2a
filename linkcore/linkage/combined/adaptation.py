"""Learns from the two files themselves what tells their true pairs from near misses.

The general network's beliefs stand in for the truth. A linear discriminant is fitted between the
pairs that it believes and their rivals, so that evidence which is unusually telling in these files
gains weight, and evidence that is useless here loses it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.combined.features import Candidates
from linkcore.linkage.combined.network import Network
from linkcore.linkage.engine.beliefs import believe

_ASSUMED_OVERLAP = 0.6
_LEAST_LOG_ODDS = -8.0
_SURE_LOG_ODDS = 12.0
_MOST_FITTED = 100_000
_TRUSTED_FROM, _TRUSTED_AT = 0.04, 0.15
"""With an overlap below the first share nothing is learnt, and above the second all is."""


@dataclass(frozen=True, eq=False)
class Opinion:
    """What the general network and the two files say of the pairs that are at all plausible."""

    rows: Ints
    """Positions among the candidates."""
    log_ratio: Floats
    log_odds: Floats
    hope: Floats
    """The probability if the files were known to overlap widely."""
    overlap: float
    lessons: Floats
    """For each pair, the inputs of the adapting network that follow its features."""
    trust: float
    """From 0 to 1: what is learnt from a handful of doubtful links only confirms them."""


def form_opinion(found: Candidates, log_ratio: Floats) -> Opinion:
    smaller = min(found.people)
    belief = believe(log_ratio, found.a, found.b, found.people)
    # A fixed overlap picks the likeliest pairs to learn from, even in files that share no one.
    hopeful = believe(
        log_ratio, found.a, found.b, found.people, _ASSUMED_OVERLAP * smaller
    ).log_odds
    rows = np.flatnonzero(hopeful >= min(_LEAST_LOG_ODDS, hopeful.max()))
    a, b, log_ratio, hopeful = found.a[rows], found.b[rows], log_ratio[rows], hopeful[rows]
    log_odds = np.clip(belief.log_odds[rows], -_SURE_LOG_ODDS, _SURE_LOG_ODDS)

    chance = expit(hopeful)
    discriminant, separation = _discriminant(found.features, rows, chance)
    local = discriminant(found.features)[rows]
    typical = np.average(log_ratio, weights=chance)
    spread = np.sqrt(np.average((log_ratio - typical) ** 2, weights=chance) + 1)
    of_pairs = [
        log_ratio / 4,
        (log_ratio - typical) / spread,
        np.clip(hopeful, None, _SURE_LOG_ODDS) / 3,
        log_odds / 3,
        np.clip(local, -20, 20) / 3,
        local / (separation + 1),
        *_margins(log_ratio, a, b),
        *_margins(local, a, b),
    ]
    share = belief.overlap / smaller
    of_files: list[Any] = [
        share,
        np.average(chance, weights=chance),
        np.count_nonzero(chance > 0.9) / smaller,
        typical / 5,
        np.log1p(separation),
        np.log(np.clip(smaller, 50, 2000)),
        np.log(min(max(found.people) / smaller, 6)),
    ]
    lessons = np.stack(np.broadcast_arrays(*of_pairs, *of_files), axis=1, dtype=np.float32)
    trust = np.interp(share, (_TRUSTED_FROM, _TRUSTED_AT), (0, 1)) * min(belief.overlap / 30, 1)
    return Opinion(rows, log_ratio, log_odds, chance, belief.overlap, lessons, float(trust))


def final_log_odds(found: Candidates, opinion: Opinion, adapting: Network) -> Floats:
    """Of each plausible pair, such that no person's probabilities add up to more than 1."""
    blocks = np.array_split(np.arange(len(opinion.rows)), 1 + len(opinion.rows) // 100_000)
    change = [
        adapting(np.hstack([found.features[opinion.rows[i]], opinion.lessons[i]])) for i in blocks
    ]
    chance = expit(opinion.log_odds + opinion.trust * np.concatenate(change))
    a, b = found.a[opinion.rows], found.b[opinion.rows]
    claimed = np.maximum(np.bincount(a, chance)[a], np.bincount(b, chance)[b])
    chance = np.clip(chance / np.maximum(claimed, 1), 1e-12, 1 - 1e-9)
    return np.log(chance) - np.log1p(-chance)


def _discriminant(features: Floats, rows: Ints, chance: Floats) -> tuple[Network, float]:
    """Fisher's direction from the rivals to the believed pairs, and their squared distance."""
    every = 1 + len(rows) // _MOST_FITTED
    sample, chance = features[rows[::every]].astype(np.float32), chance[::every]
    means, scatter = [], np.zeros((sample.shape[1],) * 2)
    for weight in (chance, (1 - chance) * np.minimum(chance + 0.02, 0.1)):
        weight = ((weight + 1e-12) / (weight + 1e-12).sum()).astype(np.float32)
        means.append(weight @ sample)
        deviations = (sample - means[-1]) * np.sqrt(weight)[:, None]
        scatter += deviations.T @ deviations / 2
    scatter += np.diag(0.1 * np.diag(scatter) + 0.01)
    direction = np.linalg.solve(scatter, means[0] - means[1])
    layer = np.append(direction, -direction @ (means[0] + means[1]) / 2).astype(np.float32)
    return Network((layer[:, None],)), float(direction @ (means[0] - means[1]))


def _margins(scores: Floats, a: Ints, b: Ints) -> tuple[Floats, Floats]:
    """Each pair's lead over the best rival of either person: the smaller lead, then the larger."""
    leads = []
    for person in (a, b):
        best, second = np.full((2, person.max() + 1), -99, scores.dtype)
        np.maximum.at(best, person, scores)
        top = scores == best[person]
        alone = top & (np.bincount(person, top)[person] == 1)
        np.maximum.at(second, person[~alone], scores[~alone])
        leads.append(np.clip(scores - np.where(alone, second[person], best[person]), -8, 8) / 3)
    return np.minimum(*leads), np.maximum(*leads)
