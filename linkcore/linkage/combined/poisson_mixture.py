"""Mixes in the Poisson score of Riederer et al., if the two files fit its model.

That model has no personal habits. Where it holds, its score is the exact likelihood ratio. Its
candidates are then added to the others, and its ratio is averaged with the networks' ratio.
"""

from dataclasses import replace

import numpy as np

from linkcore.core.arrays import Ints, pairs_in
from linkcore.linkage.combined.scoring import Candidates
from linkcore.linkage.engine.scan import scan
from linkcore.linkage.paper.assumptions import (
    FEWEST_PEOPLE,
    compare_pairs,
    count_returns,
    random_pairs,
)
from linkcore.linkage.paper.poisson import PoissonModel, fit_model, pair_scores
from linkcore.linkage.paper.visits import Visits
from linkcore.linkage.settings import LinkSettings
from linkcore.records.table import Records

_CANDIDATES = 4
_WORK_PER_PERSON = 50_000


def poisson_if_it_fits(first: Records, second: Records, seed: int) -> PoissonModel | None:
    """The paper's model of the files, if they behave as it says."""
    settings = LinkSettings(seed=seed)
    visits = Visits.count(first, second, settings)
    if min(first.people, second.people) < FEWEST_PEOPLE or not count_returns(visits).agrees:
        return None
    model = fit_model(visits, settings)
    pairs = random_pairs(model, np.random.default_rng(seed))
    return model if compare_pairs(model, *pairs, same=False, seed=seed).agrees else None


def add_poisson_candidates(
    model: PoissonModel | None, a: Ints, b: Ints, rank: Ints
) -> tuple[Ints, Ints, Ints]:
    """Add the model's best candidates at rank 0, unless crowded bins make them too slow to find."""
    if model is None or model.scores.row_work.mean() > _WORK_PER_PERSON:
        return a, b, rank
    scores = model.scores
    best = scan(scores, np.arange(scores.shape[0]), -scores.column_term, _CANDIDATES).columns
    new_a, slot = np.nonzero(best >= 0)
    new_b = best[new_a, slot].astype(np.int64)
    others = ~pairs_in((a, b), (new_a, new_b))
    new_rank = np.zeros_like(new_b)
    return np.r_[a[others], new_a], np.r_[b[others], new_b], np.r_[rank[others], new_rank]


def average_with_poisson(model: PoissonModel | None, found: Candidates) -> Candidates:
    """The likelihood ratios if the networks and the model are equally likely to be right."""
    if model is None:
        return found
    theirs = pair_scores(model, found.a, found.b)
    return replace(found, log_ratio=np.logaddexp(found.log_ratio, theirs) - np.log(2))
