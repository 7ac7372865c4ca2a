"""What a population's mobility graphs look like."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.graphs.networks import GraphSettings, build_graphs
from linkcore.graphs.order import select_orders
from linkcore.graphs.walks import Walks


@dataclass(frozen=True, eq=False)
class GraphStatistics:
    """Statistics of the directed top-N graphs."""

    places: Ints
    """The nodes of each person's graph."""
    edges: Ints
    degrees: Ints
    """Position d holds the number of places, over all people, with d edges in and out."""
    weights: Ints
    """Position w holds the number of transitions that were made w times."""
    recurrence: Floats
    """For each person with a visit, the share of visits that return to a place seen before."""
    orders: Ints
    """Each person's network order."""

    def summary(self) -> dict[str, float]:
        return {
            "median_places": float(np.median(self.places)),
            "median_edges": float(np.median(self.edges)),
            "transitions_made_once": float(self.weights[1] / max(self.weights.sum(), 1)),
            "median_recurrence": float(np.median(self.recurrence)),
            "first_order": float(np.mean(self.orders == 1)),
        }


def describe_graphs(walks: Walks, top_n: int) -> GraphStatistics:
    settings = GraphSettings(top_n)
    walks = walks.top(top_n)
    graphs = build_graphs(walks, settings)
    visits = graphs.sums(graphs.visits)
    return GraphStatistics(
        graphs.sizes,
        graphs.edge_counts,
        np.bincount(graphs.degrees()),
        np.bincount(graphs.weights.data, minlength=2),
        1 - graphs.sizes[visits > 0] / visits[visits > 0],
        select_orders(walks),
    )
