"""Feature maps: how often each graph (rows) holds each substructure (columns)."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack, vstack

from linkcore.core.arrays import Ints, compiled
from linkcore.core.hashing import scramble
from linkcore.core.parallel import map_blocks
from linkcore.graphs.networks import Graphs
from linkcore.records.binning import tally

WL_DEPTH = 2
_LABELS = 3
_COUNTS_AT_ONCE = 500_000


def _histogram(graphs: Graphs, values: Ints) -> csr_array:
    codes, distinct = pd.factorize(values, sort=True)
    return tally(graphs.starts, codes, max(len(distinct), 1))


def degree_counts(graphs: Graphs) -> csr_array:
    return _histogram(graphs, graphs.degrees())


def weighted_degree_counts(graphs: Graphs) -> csr_array:
    return _histogram(graphs, graphs.degrees(weighted=True))


def subtree_counts(graphs: Graphs) -> csr_array:
    """Weisfeiler-Lehman: labels, then labels refined by those of the places that come next."""
    edges, colours = graphs.unweighted(), scramble(graphs.labels)
    levels = [_histogram(graphs, colours)]
    for _ in range(WL_DEPTH):
        colours = scramble(colours + scramble(edges @ colours))
        levels.append(_histogram(graphs, colours))
    return csr_array(hstack(levels))


def path_counts(graphs: Graphs) -> csr_array:
    """Shortest paths, by their number of hops and the labels of their two ends."""
    width = _LABELS**2 * max(int(graphs.sizes.max(initial=0)), 1)
    step = max(1, _COUNTS_AT_ONCE // width)
    parts = graphs.weights.indptr, graphs.weights.indices
    edges_from, targets = (part.astype(np.int64) for part in parts)

    def count(first: int) -> csr_array:
        starts = graphs.starts[first : first + step + 1]
        counts = np.zeros((len(starts) - 1, width), np.int64)
        _count_paths(starts, edges_from, targets, graphs.labels, counts)
        return csr_array(counts)

    counts = csr_array(vstack(map_blocks(count, range(0, len(graphs), step), "Counting paths")))
    return counts[:, : int(counts.indices.max(initial=0)) + 1]


@compiled
def _count_paths(starts: Ints, edges_from: Ints, targets: Ints, labels: Ints, counts: Ints) -> None:
    """A breadth-first search from every node."""
    most = counts.shape[1] // _LABELS**2
    queue, hops = np.empty(most, np.int64), np.empty(most, np.int64)
    for graph in range(len(starts) - 1):
        low, high = starts[graph], starts[graph + 1]
        for origin in range(low, high):
            hops[: high - low] = -1
            queue[0], hops[origin - low], done, found = origin, 0, 0, 1
            while done < found:
                node = queue[done]
                done += 1
                for edge in range(edges_from[node], edges_from[node + 1]):
                    target = targets[edge]
                    if hops[target - low] < 0:
                        hops[target - low] = hops[node - low] + 1
                        queue[found] = target
                        found += 1
                        kind = hops[node - low] * _LABELS + labels[origin] - 1
                        counts[graph, kind * _LABELS + labels[target] - 1] += 1
