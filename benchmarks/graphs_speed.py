"""Identifiability against NetworkX, and the shortest-path kernel against grakel.

python -m benchmarks.graphs_speed

The people are synthetic. Times are CPU seconds over all threads, after compilation. NetworkX and
grakel are handed finished graphs, while Linkcore's time for the curves includes making them.
"""

import time
import warnings
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
from grakel import ShortestPath

from linkcore.graphs.identity.identifiability import measure_identifiability
from linkcore.graphs.matching.kernels import as_grakel, compare_graphs
from linkcore.graphs.networks import GraphSettings, build_graphs
from linkcore.graphs.walks import Walks, rank_places

MAX_N, PATH_NODES = 25, 200


def zipf_walks(people: int, places: int, visits: int) -> Walks:
    """People who pick among their places by Zipf's law, with records of unequal length."""
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(people), rng.integers(visits // 2, visits * 3 // 2, people))
    chances = 1 / np.arange(1, places + 1)
    place = rng.choice(places, len(person), p=chances / chances.sum())
    moved = np.r_[True, (np.diff(place) != 0) | (np.diff(person) != 0)]
    return rank_places(people, person[moved], place[moved])


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def networkx_classes(graphs: list[nx.Graph]) -> list[int]:
    buckets: dict[str, list[int]] = {}
    classes = []
    for person, graph in enumerate(graphs):
        leaders = buckets.setdefault(nx.weisfeiler_lehman_graph_hash(graph), [])
        classes.append(next((i for i in leaders if nx.is_isomorphic(graph, graphs[i])), person))
        if classes[-1] == person:
            leaders.append(person)
    return classes


def curves(people: int) -> tuple[float, float, bool]:
    walks = zipf_walks(people, 60, 150)
    result, ours = timed(measure_identifiability, walks, MAX_N)
    theirs, equal = 0.0, True
    for classes in result.directed + result.undirected:
        graphs = build_graphs(walks, GraphSettings(classes.n, classes.directed))
        expected, seconds = timed(networkx_classes, [graphs.to_networkx(i) for i in range(people)])
        theirs, equal = theirs + seconds, equal and expected == classes.leader.tolist()
    return ours, theirs, equal


def shortest_paths(count: int) -> tuple[float, float, bool]:
    graphs = build_graphs(zipf_walks(count, 400, 1500), GraphSettings(PATH_NODES))
    a, b = (graphs.take(half) for half in np.split(np.arange(count), 2))

    def compare() -> np.ndarray:
        return compare_graphs("sp", a, b).of(np.arange(len(a)))

    compare()
    scores, ours = timed(compare)
    asked, known = ([as_grakel(g, i, g.labels) for i in range(len(g))] for g in (a, b))
    expected, theirs = timed(lambda: ShortestPath(normalize=True).fit(known).transform(asked))
    return ours, theirs, np.allclose(scores, expected) and (graphs.sizes == PATH_NODES).all()


def main(people: int = 1500, graphs: int = 40) -> None:
    print(f"{'':58}{'Linkcore':>9}{'Library':>9}{'Ratio':>7}  Equal")
    with warnings.catch_warnings(action="ignore"):  # NetworkX warns that its hashes have changed
        results = {
            f"Shortest-path kernel, {graphs} graphs (grakel)": shortest_paths(graphs),
            f"Both curves, N to {MAX_N}, {people:,} people (NetworkX)": curves(people),
        }
    for title, (ours, theirs, equal) in results.items():
        print(f"{title:58}{ours:9.3f}{theirs:9.1f}{theirs / ours:7.0f}  {equal}")


if __name__ == "__main__":
    main()
