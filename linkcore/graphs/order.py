"""Network order: how many earlier places it takes to predict a person's next one.

This is Scholtes' (2017) likelihood-ratio test between multi-order Markov models, run for each
person. A result of 1 does not show that there is no memory: short records cannot reveal any.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from linkcore.core.arrays import Ints
from linkcore.core.runs import positions_within
from linkcore.graphs.networks import MOST_PLACES, GraphSettings, build_graphs
from linkcore.graphs.walks import Walks

HIGHEST_ORDER = 3
SIGNIFICANCE = 0.01


def select_orders(walks: Walks) -> Ints:
    """Each person's order: the highest that explains their walk better than the one below it."""
    walks = walks.top(MOST_PLACES)
    graphs = build_graphs(walks, GraphSettings(MOST_PLACES))
    edges = graphs.unweighted().astype(float)
    node, width = walks.nodes, len(walks.visits)
    position = positions_within(np.bincount(walks.person, minlength=walks.people))
    orders = np.ones(walks.people, np.int64)
    history, log_chance = node, np.zeros(len(node))
    paths, onward = np.ones(width), (edges @ np.ones(width) > 0).astype(float)
    for order in range(1, HIGHEST_ORDER + 1):
        steps = np.flatnonzero(position >= order)
        context = history[steps - 1]
        path = pd.factorize(context * width + node[steps])[0]
        fitted = np.log(np.bincount(path)[path] / np.bincount(context)[context])
        gain = np.bincount(walks.person[steps], fitted - log_chance[steps], walks.people)
        # Degrees of freedom: the paths of this length, minus the contexts that can continue.
        paths = edges @ paths
        freedom = graphs.sums(paths - onward)
        onward = edges @ onward
        if order > 1:
            chance = chdtrc(np.maximum(freedom, 1), np.maximum(2 * gain, 0))
            orders[(freedom > 0) & (chance < SIGNIFICANCE)] = order
        history = np.zeros(len(node), np.int64)
        history[steps], log_chance[steps] = path, fitted
    return orders
