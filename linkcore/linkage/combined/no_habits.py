"""Where people have no habits, the paper's score is the true likelihood ratio, so it is heard."""

import numpy as np

from linkcore.core.arrays import Floats
from linkcore.linkage.combined.features import Candidates
from linkcore.linkage.paper.assumptions import (
    FEWEST_PEOPLE,
    compare_pairs,
    count_returns,
    random_pairs,
)
from linkcore.linkage.paper.poisson import PoissonModel, fit_model, link_with, pair_scores
from linkcore.linkage.paper.visits import Visits
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.table import Records


def poisson_if_it_fits(first: Records, second: Records, seed: int) -> Linkage | None:
    """The Poisson matcher's links, if the files behave as its model says."""
    settings = LinkSettings(seed=seed)
    visits = Visits.count(first, second, settings)
    if not count_returns(visits).agrees:
        return None
    model = fit_model(visits, settings)
    strangers = compare_pairs(
        model, *random_pairs(model, np.random.default_rng(seed)), same=False, seed=seed
    )
    return link_with(model) if strangers.people >= FEWEST_PEOPLE and strangers.agrees else None


def mixed_with(log_ratio: Floats, found: Candidates, poisson: Linkage | None) -> Floats:
    """The likelihood ratio if the network and the paper's model are equally likely to be right."""
    if poisson is None or not isinstance(poisson.model, PoissonModel):
        return log_ratio
    return np.logaddexp(log_ratio, pair_scores(poisson.model, found.a, found.b)) - np.log(2)
