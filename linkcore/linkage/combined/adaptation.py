"""Learns from the two files themselves what tells their true pairs from near misses.

The beliefs so far stand in for the truth. A linear discriminant is fitted between the believed
pairs and their rivals, so that evidence which is unusually telling in these files gains weight,
and evidence that is useless here loses it. A last network then corrects the likelihood ratios.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from linkcore.core.arrays import Floats
from linkcore.core.network import Network
from linkcore.linkage.combined.weighing import Candidates
from linkcore.linkage.engine.beliefs import believe

NAMES = [
    "log ratio",
    "log ratio among believed pairs",
    "hopeful log-odds",
    "log-odds",
    "discriminant",
    "discriminant over separation",
    *(f"{size} lead in {what}" for what in ("ratio", "discriminant") for size in ("less", "more")),
    "share in both files",
    "mean belief",
    "share of sure links",
    "typical log ratio",
    "separation",
    "people",
    "ratio of people",
]
_SURE_LOG_ODDS = 12.0
_OVERCONFIDENCE = 0.35
"""By this much the log-odds ran too high for people who were not fitted on."""
_MOST_FITTED, _NEGLIGIBLE = 100_000, 0.003
_TRUSTED_FROM, _TRUSTED_AT = 0.04, 0.15
"""With an overlap below the first share nothing is learnt, and above the second all is."""


@dataclass(frozen=True, eq=False)
class Opinion:
    """What the two files say of each plausible pair."""

    log_odds: Floats
    features: Floats
    """A row of `NAMES` for each pair."""
    trust: float
    """From 0 to 1: what is learnt from a handful of doubtful links only confirms them."""


def form_opinion(found: Candidates) -> Opinion:
    smaller, log_ratio = min(found.people), found.log_ratio
    belief, hopeful = believe(log_ratio, found.a, found.b, found.people), found.hopeful_log_odds()
    log_odds = np.clip(belief.log_odds, -_SURE_LOG_ODDS, _SURE_LOG_ODDS)

    chance = expit(hopeful)
    discriminant, separation = _discriminant(found.features, chance)
    local = discriminant(found.features)[:, 0]
    typical = np.average(log_ratio, weights=chance)
    spread = np.sqrt(np.average((log_ratio - typical) ** 2, weights=chance) + 1)
    leads = [np.clip(found.leads(score), -8, 8) / 3 for score in (log_ratio, local)]
    of_pairs = [
        np.arcsinh(log_ratio / 4),
        (log_ratio - typical) / spread,
        np.clip(hopeful, -_SURE_LOG_ODDS, _SURE_LOG_ODDS) / 3,
        log_odds / 3,
        np.clip(local, -20, 20) / 3,
        local / (separation + 1),
        *(pick(*lead) for lead in leads for pick in (np.minimum, np.maximum)),
    ]
    share = belief.overlap / smaller
    of_files: list[Any] = [
        share,
        np.average(chance, weights=chance),
        np.count_nonzero(chance > 0.9) / smaller,
        np.arcsinh(typical / 5),
        np.log1p(separation),
        np.log(np.clip(smaller, 50, 2000)),
        np.log(min(max(found.people) / smaller, 6)),
    ]
    features = np.stack(np.broadcast_arrays(*of_pairs, *of_files), axis=1, dtype=np.float16)
    trust = np.interp(share, (_TRUSTED_FROM, _TRUSTED_AT), (0, 1)) * min(belief.overlap / 30, 1)
    return Opinion(belief.log_odds, features, float(trust))


def final_log_odds(found: Candidates, opinion: Opinion, adapting: Network) -> Floats:
    """Of each plausible pair, such that no person's probabilities add up to more than 1."""
    log_odds = opinion.log_odds
    if opinion.trust:
        change = adapting(np.hstack([found.features, opinion.features]))[:, 0]
        log_odds = believed_again(found, opinion.trust * change)
    chance = expit(log_odds)
    claimed = np.maximum(*(np.bincount(person, chance)[person] for person in (found.a, found.b)))
    return logit(np.clip(chance / np.maximum(claimed, 1), 1e-12, 1 - 1e-9)) - _OVERCONFIDENCE


def believed_again(found: Candidates, change: Floats) -> Floats:
    """The log-odds once each log ratio has changed: a pair's gain is its rivals' loss."""
    return believe(found.log_ratio + change, found.a, found.b, found.people).log_odds


def _discriminant(features: Floats, chance: Floats) -> tuple[Network, float]:
    """Fisher's direction from the rivals to the believed pairs, and their squared distance."""
    every = 1 + len(chance) // _MOST_FITTED
    sample, chance = features[::every], chance[::every]
    means, scatter = [], np.zeros((sample.shape[1],) * 2)
    for weight in (chance, (1 - chance) * np.minimum(chance + 0.02, 0.1)):
        counts = weight >= _NEGLIGIBLE * weight.max()
        weight, deviations = weight[counts] + 1e-12, sample[counts].astype(np.float32)
        weight = (weight / weight.sum()).astype(np.float32)
        means.append(weight @ deviations)
        deviations -= means[-1]
        deviations *= np.sqrt(weight)[:, None]
        scatter += deviations.T @ deviations / 2
    scatter += np.diag(0.1 * np.diag(scatter) + 0.01)
    direction = np.linalg.solve(scatter, means[0] - means[1])
    layer = np.append(direction, -direction @ (means[0] + means[1]) / 2).astype(np.float32)
    return Network((layer[:, None],)), float(direction @ (means[0] - means[1]))
