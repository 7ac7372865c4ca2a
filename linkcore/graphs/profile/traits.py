"""The traits of a weighted graph that the profile attack compares.

They come from the edges and their weights alone. Most are shares of a person's visits or moves,
so that a longer record changes their noise more than their value.
"""

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.hashing import run_hashes, scramble
from linkcore.core.runs import positions_within
from linkcore.graphs.networks import Graphs

_PLACE_BANDS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35])
"""Places are grouped by rank: the first, the second, … the 5th and 6th, the 7th to 9th, and on."""
_HUB_BANDS = np.array([1, 2, 3, 5, 10])
"""A coarser grouping by rank. The traits call each of these groups a hub."""
_EDGE_BANDS = np.array([1, 2, 3, 4, 6, 9])
"""The same for edges, heaviest first."""
_STEPS_FROM_HUB, _ROW_LENGTHS = 5, (3, 4, 6)
_HUBS = range(len(_HUB_BANDS) + 1)
NAMES = [
    "visits",
    "places",
    "edges",
    *(f"at places visited at most {most} times" for most in (1, 2, 4, 8)),
    *(f"at places seen again in {draws} visits" for draws in (1, 4, 16, 64)),
    *(f"at places of band {band}" for band in range(len(_PLACE_BANDS) + 1)),
    *(f"{how} in {draws} moves" for draws in (1, 8, 64) for how in ("repeated", "reversed")),
    "predictable from the origin",
    "predictable from the destination",
    "there and back",
    "straight back",
    "one way",
    "between places visited once",
    "outings to places visited once",
    *(f"between hubs {i} and {j}" for i in _HUBS for j in _HUBS[i:]),
    *(f"on edges of band {band}" for band in range(len(_EDGE_BANDS) + 1)),
    *(f"{what} from hub {hub}" for what in ("there and back", "predictable") for hub in _HUBS),
    *(f"{what} of hub {hub}" for what in ("neighbours", "triangles") for hub in _HUBS),
    *(f"{steps} steps from the busiest place" for steps in range(1, _STEPS_FROM_HUB + 1)),
    *(f"in a row of {length} places visited once" for length in _ROW_LENGTHS),
]
"""The columns of `measure_traits`."""


def standardised(traits: Floats) -> Floats:
    return (traits - traits.mean(axis=0)) / (traits.std(axis=0) + 1e-3)


def by_weight_alone(graphs: Graphs) -> Graphs:
    """Renumber each graph's nodes, busiest first, forgetting all but its edges and weights.

    A node's neighbourhood settles ties, so that nothing of the order of visits remains.
    """
    edges = graphs.unweighted()
    edges.data = scramble(graphs.weights.data)
    visits, degrees = _visits(graphs), graphs.degrees()
    colours = scramble(scramble(visits) + degrees.astype(np.uint64))
    for _ in range(2):
        colours = scramble(colours + scramble(edges @ colours) + edges.T @ colours)
    ranked = graphs.with_nodes(np.lexsort((colours, -degrees, -visits, graphs.owner)), graphs.sizes)
    ranked.weights.sort_indices()
    labels = np.ones_like(graphs.labels)
    return Graphs(graphs.sizes, ranked.weights, _visits(ranked), labels, graphs.directed)


def graph_fingerprints(graphs: Graphs) -> Ints:
    """A number for each graph, the same for graphs with the same numbered, weighted edges."""
    rank, weights = positions_within(graphs.sizes), graphs.weights
    edges = (rank[graphs.sources] << 48) + (rank[weights.indices] << 32) + weights.data
    return run_hashes(scramble(edges), weights.indptr[graphs.starts])


def _visits(graphs: Graphs) -> Ints:
    """Each node's visits, estimated as half its moves in and out."""
    return np.maximum((graphs.degrees(weighted=True) + 1) // 2, 1)


def measure_traits(graphs: Graphs) -> Floats:
    """A row for each graph, whose nodes must be numbered busiest first."""
    visits = _visits(graphs)
    total = np.maximum(graphs.sums(visits), 1)
    sizes = np.log([total, np.maximum(graphs.sizes, 1), graphs.edge_counts + 1]).T
    of_places, of_moves = _of_places(graphs, visits, total), _of_moves(graphs, visits, total)
    shares = np.column_stack([*of_places, *of_moves, *_of_paths(graphs, visits)])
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


def _of_paths(graphs: Graphs, visits: Ints) -> list[Floats]:
    """Degrees and triangles by hub, distances from the busiest place, and chains of rare places."""
    rank, edges = positions_within(graphs.sizes), graphs.weights.sign().astype(np.float32)
    hub = np.searchsorted(_HUB_BANDS, rank, "right")
    triangles = ((edges @ edges) * edges.T).sum(axis=1)
    columns = [
        _by_band(len(graphs), graphs.owner, hub, len(_HUBS), values)
        for values in (graphs.degrees(), triangles)
    ]
    reached = rank == 0
    for _ in range(_STEPS_FROM_HUB):
        further = (edges @ reached + edges.T @ reached > 0) & ~reached
        columns.append(graphs.sums(further * visits))
        reached |= further
    in_row = rare = visits == 1
    for length in range(2, max(_ROW_LENGTHS) + 1):
        in_row = rare & (edges @ in_row > 0)
        columns += [graphs.sums(in_row)] * (length in _ROW_LENGTHS)
    return columns


def _by_band(people: int, owner: Ints, band: Ints, bands: int, values: Floats | Ints) -> Floats:
    sums = np.bincount(owner * bands + band, values, people * bands)
    return sums.astype(float).reshape(people, bands)
