"""Adapts the scores to the two files, by self-training.

The probabilities so far serve as soft labels. A linear discriminant is fitted between the likely
pairs and their rivals, which shows what evidence is informative in these files. A last network
reads the discriminant and corrects the likelihood ratios.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from linkcore.core.arrays import Floats
from linkcore.core.network import Network
from linkcore.linkage.combined.scoring import Candidates
from linkcore.linkage.engine.beliefs import propagate_beliefs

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
"""Subtracted from the log-odds, which were this much too high for held-out people."""
_MOST_FITTED = 100_000
"""The discriminant is fitted on a sample of at most this many pairs."""
_NEGLIGIBLE = 0.003
"""Pairs with less than this share of the greatest weight are left out of the fit."""
_TRUSTED_FROM, _TRUSTED_AT = 0.04, 0.15
"""The share of people in both files at which trust starts to rise, and at which it reaches 1."""
_TRUSTED_PAIRS = 30
"""With fewer expected true pairs than this, trust is reduced in proportion."""


@dataclass(frozen=True, eq=False)
class Adaptation:
    """What was learnt from the two files about each plausible pair."""

    log_odds: Floats
    """Before adaptation."""
    features: Floats
    """A row of `NAMES` for each pair."""
    trust: float
    """The share of the correction to apply. With few links, self-training would only reinforce its
    own errors."""


def adapt_to_files(found: Candidates) -> Adaptation:
    """The inputs of the last network. The clips and divisors bring each to a size of about 1."""
    smaller, log_ratio = min(found.people), found.log_ratio
    belief, wide_log_odds = (
        propagate_beliefs(log_ratio, found.a, found.b, found.people),
        found.log_odds_at_wide_overlap(),
    )
    log_odds = np.clip(belief.log_odds, -_SURE_LOG_ODDS, _SURE_LOG_ODDS)

    chance = expit(wide_log_odds)
    discriminant, separation = _discriminant(found.features, chance)
    local = discriminant(found.features)[:, 0]
    typical = np.average(log_ratio, weights=chance)
    spread = np.sqrt(np.average((log_ratio - typical) ** 2, weights=chance) + 1)
    leads = [np.clip(found.leads(score), -8, 8) / 3 for score in (log_ratio, local)]
    of_pairs = [
        np.arcsinh(log_ratio / 4),
        (log_ratio - typical) / spread,
        np.clip(wide_log_odds, -_SURE_LOG_ODDS, _SURE_LOG_ODDS) / 3,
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
    trust = np.interp(share, (_TRUSTED_FROM, _TRUSTED_AT), (0, 1)) * min(
        belief.overlap / _TRUSTED_PAIRS, 1
    )
    return Adaptation(belief.log_odds, features, float(trust))


def final_log_odds(found: Candidates, adaptation: Adaptation, adapting: Network) -> Floats:
    """Each pair's log-odds, scaled so that no person's probabilities add up to more than 1."""
    log_odds = adaptation.log_odds
    if adaptation.trust:
        change = adapting(np.hstack([found.features, adaptation.features]))[:, 0]
        log_odds = corrected_log_odds(found, adaptation.trust * change)
    chance = expit(log_odds)
    claimed = np.maximum(*(np.bincount(person, chance)[person] for person in (found.a, found.b)))
    return logit(np.clip(chance / np.maximum(claimed, 1), 1e-12, 1 - 1e-9)) - _OVERCONFIDENCE


def corrected_log_odds(found: Candidates, change: Floats) -> Floats:
    """The log-odds after adding `change` to the log ratios and propagating beliefs again."""
    return propagate_beliefs(found.log_ratio + change, found.a, found.b, found.people).log_odds


def _discriminant(features: Floats, chance: Floats) -> tuple[Network, float]:
    """Fisher's linear discriminant between the likely pairs and their rivals.

    Returns it as a one-layer network, and the squared Mahalanobis distance between the two classes.
    """
    every = 1 + len(chance) // _MOST_FITTED
    sample, chance = features[::every], chance[::every]
    means, scatter = [], np.zeros((sample.shape[1],) * 2)
    # A rival weighs more the nearer it comes to being a link, up to a cap.
    for weight in (chance, (1 - chance) * np.minimum(chance + 0.02, 0.1)):
        counts = weight >= _NEGLIGIBLE * weight.max()
        weight, deviations = weight[counts] + 1e-12, sample[counts].astype(np.float32)
        weight = (weight / weight.sum()).astype(np.float32)
        means.append(weight @ deviations)
        deviations -= means[-1]
        deviations *= np.sqrt(weight)[:, None]
        scatter += deviations.T @ deviations / 2
    scatter += np.diag(0.1 * np.diag(scatter) + 0.01)  # shrinkage, as features are correlated
    direction = np.linalg.solve(scatter, means[0] - means[1])
    layer = np.append(direction, -direction @ (means[0] + means[1]) / 2).astype(np.float32)
    return Network((layer[:, None],)), float(direction @ (means[0] - means[1]))
