"""The traits of a weighted graph that the profile attack compares.

They come from the edges and their weights alone, and none depends on how the nodes are numbered.
Most are chances per visit or per step, so a longer record changes their noise and not their value.
"""

import numpy as np
from scipy.sparse import csr_array

from linkcore.arrays import Floats
from linkcore.graphs.isomorphism import scramble, unweighted
from linkcore.graphs.networks import Graphs
from linkcore.graphs.walks import positions_within

_BANDS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35])
"""Places are grouped by rank: the first, the second, … the 5th and 6th, the 7th to 9th, and on."""
_HUB_BANDS = np.array([1, 2, 3, 5, 10])


def measure_traits(graphs: Graphs) -> Floats:
    """A row for each graph. The first column is the logarithm of its number of visits."""
    people, owner, weights = len(graphs), graphs.owner, graphs.weights
    source, target, weight = graphs.sources, weights.indices, weights.data.astype(float)
    nodes, edge_owner = len(owner), owner[source]
    visits = np.maximum(np.bincount(source, weight, nodes), np.bincount(target, weight, nodes))
    visits = np.maximum(visits, 1)
    total = np.maximum(graphs.sums(visits), 1)
    share = visits / total[owner]
    degree = graphs.degrees()
    back = _reverse_weights(weights, graphs)
    rank = _ranks(graphs, visits, degree)

    def over_edges(values: Floats) -> Floats:
        return np.bincount(edge_owner, values, people) / total

    def by_band(who: np.ndarray, band: np.ndarray, bands: int, values: Floats) -> Floats:
        return np.bincount(who * bands + band, values, people * bands).reshape(people, bands)

    columns = [np.log(total), np.log(np.maximum(graphs.sizes, 1))]
    columns.append(np.log(total * over_edges(np.ones(len(weight))) + 1))
    shares = [graphs.sums(share * (visits <= most)) for most in (1, 2, 4, 8)]
    others = (visits - 1) / total[owner]
    shares += [graphs.sums(share * (1 - (1 - others) ** draws)) for draws in (1, 4, 16, 64)]
    repeats = (weight - 1) / total[edge_owner]
    for draws in 1, 8, 64:
        shares.append(over_edges(weight * (1 - (1 - repeats) ** draws)))
        shares.append(over_edges(weight * (1 - (1 - back / total[edge_owner]) ** draws)))
    for ends in source, target:
        shares.append(over_edges(weight * (weight - 1) / np.maximum(visits[ends] - 1, 1)))
    shares.append(over_edges(weight * back / visits[target]))
    shares.append(over_edges(np.minimum(weight, back)))
    shares.append(over_edges(np.abs(weight - back) * (weight + back > 2)))
    rare = visits <= 1
    shares.append(over_edges(weight * (rare[source] & rare[target])))
    shares.append(over_edges(weight * (rare[source] & (back > 0))))

    band = np.searchsorted(_BANDS, rank, "right")
    profile = by_band(owner, band, len(_BANDS) + 1, share)
    hub, hubs = np.searchsorted(_HUB_BANDS, rank, "right"), len(_HUB_BANDS) + 1
    low, high = np.minimum(hub[source], hub[target]), np.maximum(hub[source], hub[target])
    flows = by_band(edge_owner, low * hubs + high, hubs**2, weight / total[edge_owner])
    flows = flows[:, flows.any(axis=0) | True][
        :, [i * hubs + j for i in range(hubs) for j in range(i, hubs) if j > i or i > 2]
    ]
    order = np.lexsort((-weight, edge_owner))
    edge_band = np.searchsorted(_BANDS[:6], positions_within(graphs.edge_counts), "right")
    heaviest = by_band(edge_owner, edge_band, 7, repeats[order])[:, :6]
    returns = by_band(edge_owner, hub[source], hubs, np.minimum(weight, back) / total[edge_owner])
    habits = by_band(
        edge_owner,
        hub[source],
        hubs,
        weight * (weight - 1) / np.maximum(visits[source] - 1, 1) / total[edge_owner],
    )
    return np.column_stack(
        [*columns, np.sqrt(np.column_stack([*shares, profile, flows, heaviest, returns, habits]))]
    )


def _reverse_weights(weights: csr_array, graphs: Graphs) -> Floats:
    """For each edge, the weight of the edge that runs the other way."""
    if not weights.nnz:
        return np.zeros(0)
    return np.asarray(weights[weights.indices, graphs.sources], float)


def _ranks(graphs: Graphs, visits: Floats, degree: np.ndarray) -> np.ndarray:
    """Each node's place in its graph by visits. Its neighbourhood settles ties."""
    edges, colours = unweighted(graphs), scramble(visits.astype(np.int64) * 65_537 + degree)
    edges.data = scramble(graphs.weights.data)
    for _ in range(2):
        colours = scramble(colours + scramble(edges @ colours) + edges.T @ colours)
    rank = np.empty(len(visits), np.int64)
    rank[np.lexsort((colours, -degree, -visits, graphs.owner))] = positions_within(graphs.sizes)
    return rank
