"""Walks that could have made a weighted graph, drawn from the graph alone."""

import numpy as np

from linkcore.arrays import Ints, compiled
from linkcore.graphs.networks import Graphs


def draw_trails(graphs: Graphs, rng: np.random.Generator) -> Ints:
    """For each graph in turn, the nodes of a random walk that uses every transition once.

    If pruning has left no such walk, some steps jump.
    """
    weights, nodes = graphs.weights, len(graphs.owner)
    source = np.repeat(graphs.sources, weights.data)
    target = np.repeat(weights.indices, weights.data).astype(np.int64)
    target = target[np.argsort(source + rng.random(len(source)))]
    leaving = np.bincount(source, minlength=nodes)
    surplus = leaving - np.bincount(target, minlength=nodes)
    origins = np.lexsort((rng.random(nodes), -surplus, graphs.owner))
    return _follow(np.cumsum(leaving), leaving, target, origins)


@compiled
def _follow(ends: Ints, unused: Ints, target: Ints, origins: Ints) -> Ints:
    """Hierholzer's algorithm. Node v's transitions end at `ends[v]`, and `unused` counts down."""
    trail = np.empty(len(target) + len(origins), np.int64)
    stack = np.empty(len(target) + 1, np.int64)
    length = 0
    for origin in origins:
        if unused[origin] == 0:
            continue
        begin, depth = length, 1
        stack[0] = origin
        while depth:
            node = stack[depth - 1]
            if unused[node]:
                stack[depth] = target[ends[node] - unused[node]]
                unused[node] -= 1
                depth += 1
            else:
                trail[length] = node
                length += 1
                depth -= 1
        for i in range((length - begin) // 2):
            trail[begin + i], trail[length - 1 - i] = trail[length - 1 - i], trail[begin + i]
    return trail[:length]
