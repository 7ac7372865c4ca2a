"""Walks that could have made a weighted graph, drawn from the graph alone."""

import numpy as np

from linkcore.core.arrays import Ints, compiled
from linkcore.core.runs import starts_of
from linkcore.graphs.networks import Graphs


def draw_trails(graphs: Graphs, rng: np.random.Generator) -> Ints:
    """For each graph in turn, the nodes of a random walk that makes every recorded move once.

    If pruning has left no such walk, some steps jump.
    """
    nodes = len(graphs.owner)
    source, target, weight = graphs.edges()
    source, target = np.repeat(source, weight), np.repeat(target, weight).astype(np.int64)
    move = np.arange(len(source))
    surplus = np.bincount(source, minlength=nodes) - np.bincount(target, minlength=nodes)
    if not graphs.directed:
        source, target, move = np.r_[source, target], np.r_[target, source], np.r_[move, move]
        surplus %= 2
    shuffled = np.argsort(source + rng.random(len(source)))
    origins = np.argsort(2 * graphs.owner + (surplus <= 0) + rng.random(nodes))
    starts = starts_of(np.bincount(source, minlength=nodes))
    return _follow(starts, target[shuffled], move[shuffled], origins)


@compiled
def _follow(starts: Ints, target: Ints, move: Ints, origins: Ints) -> Ints:
    """Hierholzer's algorithm. Both directions of an undirected move have the same `move`."""
    trail = np.empty(len(target) + len(origins), np.int64)
    stack = np.empty(len(target) + 1, np.int64)
    made = np.zeros(len(target), np.int64)
    cursor = starts.copy()
    length = 0
    for origin in origins:
        begin, depth = length, int(cursor[origin] < starts[origin + 1])
        stack[0] = origin
        while depth:
            node = stack[depth - 1]
            way = cursor[node]
            if way == starts[node + 1]:
                trail[length] = node
                length += 1
                depth -= 1
                continue
            cursor[node] += 1
            if not made[move[way]]:
                made[move[way]] = 1
                stack[depth] = target[way]
                depth += 1
        for i in range((length - begin) // 2):
            trail[begin + i], trail[length - 1 - i] = trail[length - 1 - i], trail[begin + i]
    return trail[:length]
