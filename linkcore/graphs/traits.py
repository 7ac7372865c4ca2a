"""The traits of a weighted graph that the profile attack compares.

They come from the edges and their weights alone. Most are shares of a person's visits or moves,
so that a longer record changes their noise more than their value.
"""

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.runs import positions_within
from linkcore.graphs.isomorphism import run_hashes, scramble, unweighted
from linkcore.graphs.networks import Graphs

_PLACE_BANDS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35])
"""Places are grouped by rank: the first, the second, … the 5th and 6th, the 7th to 9th, and on."""
_HUB_BANDS = np.array([1, 2, 3, 5, 10])
_EDGE_BANDS = np.array([1, 2, 3, 4, 6, 9])


def by_weight_alone(graphs: Graphs) -> Graphs:
    """Renumber each graph's nodes, busiest first, forgetting all but its edges and weights.

    A node's neighbourhood settles ties, so that nothing of the order of visits remains.
    """
    edges = unweighted(graphs)
    edges.data = scramble(graphs.weights.data)
    visits, degrees = _visits(graphs), graphs.degrees()
    colours = scramble(scramble(visits) + degrees.astype(np.uint64))
    for _ in range(2):
        colours = scramble(colours + scramble(edges @ colours) + edges.T @ colours)
    ranked = graphs.with_nodes(np.lexsort((colours, -degrees, -visits, graphs.owner)), graphs.sizes)
    ranked.weights.sort_indices()
    labels = np.ones_like(graphs.labels)
    return Graphs(graphs.sizes, ranked.weights, _visits(ranked), labels, graphs.directed)


def fingerprints(graphs: Graphs) -> Ints:
    """A number for each graph, the same for graphs with the same numbered, weighted edges."""
    rank, weights = positions_within(graphs.sizes), graphs.weights
    edges = (rank[graphs.sources] << 48) + (rank[weights.indices] << 32) + weights.data
    return run_hashes(scramble(edges), weights.indptr[graphs.starts])


def _visits(graphs: Graphs) -> Ints:
    """Each visit has a move in and a move out, but for a walk's first and last."""
    return np.maximum((graphs.degrees(weighted=True) + 1) // 2, 1)


def measure_traits(graphs: Graphs) -> Floats:
    """A row for each graph, whose nodes must be numbered busiest first."""
    visits = _visits(graphs)
    total = np.maximum(graphs.sums(visits), 1)
    sizes = np.log([total, np.maximum(graphs.sizes, 1), graphs.edge_counts + 1]).T
    shares = np.column_stack(
        [*_of_places(graphs, visits, total), *_of_moves(graphs, visits, total)]
    )
    return np.column_stack([sizes, np.sqrt(shares / total[:, None])])


def _of_places(graphs: Graphs, visits: Ints, total: Floats) -> list[Floats]:
    """The visits to rare places, to places that are soon seen again, and to each band."""
    elsewhere = 1 - (visits - 1) / total[graphs.owner]
    band = np.searchsorted(_PLACE_BANDS, positions_within(graphs.sizes), "right")
    return [
        *(graphs.sums(visits * (visits <= most)) for most in (1, 2, 4, 8)),
        *(graphs.sums(visits * (1 - elsewhere**draws)) for draws in (1, 4, 16, 64)),
        _by_band(len(graphs), graphs.owner, band, len(_PLACE_BANDS) + 1, visits),
    ]


def _of_moves(graphs: Graphs, visits: Ints, total: Floats) -> list[Floats]:
    """The moves that are repeated, reversed or predictable, and the flows between the hubs."""
    source, target = graphs.sources, graphs.weights.indices
    owner, weight = graphs.owner[source], graphs.weights.data.astype(float)
    back = graphs.reverse_weights()
    there_and_back, rare = np.minimum(weight, back), visits == 1
    onward, inward = (
        weight * (weight - 1) / np.maximum(visits[ends] - 1, 1) for ends in (source, target)
    )
    kinds = [
        weight * (1 - (1 - others / total[owner]) ** draws)
        for draws in (1, 8, 64)
        for others in (weight - 1, back)
    ]
    kinds += [
        onward,
        inward,
        there_and_back,
        weight * back / visits[target],
        np.abs(weight - back) * (weight + back > 2),
        weight * (rare[source] & rare[target]),
        weight * (rare[source] & (back > 0)),
    ]

    people, hubs = len(graphs), len(_HUB_BANDS) + 1
    hub = np.searchsorted(_HUB_BANDS, positions_within(graphs.sizes), "right")
    pair = np.minimum(hub[source], hub[target]) * hubs + np.maximum(hub[source], hub[target])
    flows = _by_band(people, owner, pair, hubs**2, weight)
    heaviest_first = np.argsort(owner * (weight.max(initial=0) + 1) - weight)
    edge_band = np.searchsorted(_EDGE_BANDS, positions_within(graphs.edge_counts), "right")
    return [
        *(np.bincount(owner, kind, people).astype(float) for kind in kinds),
        flows[:, np.triu(np.ones((hubs, hubs), bool)).ravel()],
        _by_band(people, owner, edge_band, len(_EDGE_BANDS) + 1, weight[heaviest_first] - 1),
        _by_band(people, owner, hub[source], hubs, there_and_back),
        _by_band(people, owner, hub[source], hubs, onward),
    ]


def _by_band(people: int, owner: Ints, band: Ints, bands: int, values: Floats | Ints) -> Floats:
    sums = np.bincount(owner * bands + band, values, people * bands)
    return sums.astype(float).reshape(people, bands)
