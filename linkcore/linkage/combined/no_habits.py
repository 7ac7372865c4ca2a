"""Where people have no habits, the paper's score is the true likelihood ratio, so it is heard."""

import numpy as np

from linkcore.arrays import Floats
from linkcore.linkage.combined.features import Candidates
from linkcore.linkage.model_fit import check_fit, count_returns
from linkcore.linkage.poisson import PoissonModel, fit_model, link_with, pair_scores
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.linkage.visits import Visits
from linkcore.records.table import Records


def poisson_if_it_fits(first: Records, second: Records, seed: int) -> Linkage | None:
    """The Poisson matcher's links, if the files behave as its model says."""
    settings = LinkSettings(seed=seed)
    visits = Visits.count(first, second, settings)
    if not count_returns(visits).agrees:
        return None
    linkage = link_with(fit_model(visits, settings))
    return linkage if check_fit(linkage, seed=seed).fits else None


def mixed_with(log_ratio: Floats, found: Candidates, poisson: Linkage | None) -> Floats:
    """The likelihood ratio if the network and the paper's model are equally likely to be right."""
    if poisson is None or not isinstance(poisson.model, PoissonModel):
        return log_ratio
    return np.logaddexp(log_ratio, pair_scores(poisson.model, found.a, found.b)) - np.log(2)
