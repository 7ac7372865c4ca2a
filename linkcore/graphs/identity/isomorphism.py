"""Exact isomorphism classes of unlabelled, unweighted graphs, for a whole population at once.

Graphs whose colour-refinement hashes differ are not isomorphic. Graphs that have the same edges
once their nodes are put in order are isomorphic. NetworkX decides the few pairs that neither test
settles, so no result rests on a hash being free of collisions.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.core.arrays import Ints
from linkcore.core.hashing import run_hashes, scramble
from linkcore.core.runs import opens_run, positions_within, starts_of
from linkcore.graphs.networks import Graphs

_FIRST_ROUNDS = 3
_MOST_ROUNDS = 30


def isomorphism_classes(graphs: Graphs) -> Ints:
    """For each graph, the first graph that is isomorphic to it."""
    classes = np.arange(len(graphs))
    hashes = run_hashes(_refined(graphs, _FIRST_ROUNDS), graphs.starts)
    alike = np.flatnonzero(pd.Series(hashes).duplicated(keep=False))
    if len(alike):
        classes[alike] = alike[_exact_classes(graphs.take(alike))]
    return classes


def _refine(edges: csr_array, colours: Ints, directed: bool) -> Ints:
    """Recolour each node by its own colour and those of its neighbours."""
    around = scramble(edges @ colours)
    if directed:
        around = scramble(around + edges.T @ colours)
    return scramble(around + colours)


def _refined(graphs: Graphs, rounds: int) -> Ints:
    edges = graphs.unweighted()
    colours: Ints = scramble(np.zeros(len(graphs.owner), np.uint64))
    for _ in range(rounds):
        colours = _refine(edges, colours, graphs.directed)
    return colours


def _node_order(graphs: Graphs, colours: Ints) -> Ints:
    """A nearly canonical position for each node in its graph, by individualisation and refinement.

    Whenever refinement stops splitting a graph's colours, one node of the first tied colour gets a
    new colour.
    """
    edges, owner = graphs.unweighted(), graphs.owner
    ties_before = np.full(len(graphs), -1)
    for _ in range(2 * int(graphs.sizes.max()) + 1):
        # Sort by graph, and then by the top 36 bits of the colour.
        keys = (owner << 36) | (colours >> np.uint64(28)).astype(np.int64)
        order = np.argsort(keys)
        tied = order[np.flatnonzero(np.diff(keys[order]) == 0)]
        if not len(tied):
            break
        ties = np.bincount(owner[tied], minlength=len(graphs))
        first = tied[opens_run(owner[tied])]
        chosen = first[(ties == ties_before)[owner[first]]]
        colours = colours.copy()
        colours[chosen] = scramble(colours[chosen])
        colours, ties_before = _refine(edges, colours, graphs.directed), ties
    position = np.empty(len(owner), np.int64)
    position[order] = positions_within(graphs.sizes)
    return position


def _exact_classes(graphs: Graphs) -> Ints:
    colours = _refined(graphs, min(int(graphs.sizes.max()), _MOST_ROUNDS))
    hashes = run_hashes(colours, graphs.starts)
    classes = _first_with_same_edges(graphs, hashes, _node_order(graphs, colours))

    leaders = np.flatnonzero(classes == np.arange(len(graphs)))
    doubtful = leaders[pd.Series(hashes[leaders]).duplicated(keep=False)]
    merged = np.arange(len(graphs))
    if len(doubtful):
        from networkx import is_isomorphic

        distinct: dict[int, list] = {}
        for leader in doubtful:
            graph, rivals = graphs.to_networkx(leader), distinct.setdefault(hashes[leader], [])
            merged[leader] = next((i for i, rival in rivals if is_isomorphic(graph, rival)), leader)
            if merged[leader] == leader:
                rivals.append((leader, graph))
    return merged[classes]


def _first_with_same_edges(graphs: Graphs, hashes: Ints, position: Ints) -> Ints:
    """For each graph, the first with the same edges between the same positions, or itself."""
    width, counts = int(graphs.sizes.max()) + 1, graphs.edge_counts
    owner = graphs.owner[graphs.sources]
    edges = position[graphs.sources] * width + position[graphs.weights.indices]
    edges = np.sort(owner * width**2 + edges) % width**2
    starts = starts_of(counts)
    digests = hashes + run_hashes(scramble(edges), starts)
    _, first, group = np.unique(digests, return_index=True, return_inverse=True)
    own, first = np.arange(len(graphs)), first[group]
    first = np.where((counts == counts[first]) & (graphs.sizes == graphs.sizes[first]), first, own)
    differing = owner[edges != edges[starts[first][owner] + positions_within(counts)]]
    first[differing] = differing
    return first
