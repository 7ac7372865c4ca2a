"""Small populations, written as walks or as NetworkX graphs."""

import networkx as nx
import numpy as np
from scipy.sparse import block_diag, csr_array

from linkcore.graphs.networks import Graphs, GraphSettings, build_graphs
from linkcore.graphs.walks import rank_places
from linkcore.records.build import build_records
from linkcore.records.table import MINUTE_US


def records_of(*routes, gap_min=60):
    """A person for each route, with a record for each of its letters or numbers."""
    names, place = np.unique([str(p) for route in routes for p in route], return_inverse=True)
    return build_records(
        np.array([f"p{i:04}" for i in range(len(routes))], object),
        np.repeat(np.arange(len(routes)), [len(route) for route in routes]),
        np.concatenate([np.arange(len(route)) for route in routes]) * gap_min * MINUTE_US,
        place=place.astype(np.int32),
        place_ids=names.astype(object),
    )


def walks_of(*routes):
    person = np.repeat(np.arange(len(routes)), [len(route) for route in routes])
    return rank_places(len(routes), person, np.concatenate(routes).astype(int))


def graphs_of(routes, **settings):
    return build_graphs(walks_of(*routes), GraphSettings(**settings))


def from_networkx(graphs):
    blocks = [nx.to_numpy_array(graph, sorted(graph), dtype=np.int32) for graph in graphs]
    weights = csr_array(block_diag(blocks))
    weights.eliminate_zeros()
    ones = np.ones(weights.shape[0], np.int8)
    sizes = np.array([len(graph) for graph in graphs])
    return Graphs(sizes, weights, ones, ones, graphs[0].is_directed())


def habitual_routes(people, length, seed):
    """Each person follows a Markov chain of their own."""
    rng = np.random.default_rng(seed)
    routes = []
    for _ in range(people):
        places = rng.integers(4, 16)
        chances = rng.gamma(0.4, 1, (places, places)) / np.arange(1, places + 1) + 1e-6
        np.fill_diagonal(chances, 0)
        ladders = np.cumsum(chances / chances.sum(axis=1, keepdims=True), axis=1)
        route = [0]
        for draw in rng.random(length - 1):
            route.append(int(ladders[route[-1]].searchsorted(draw)))
        routes.append(route)
    return routes


def renumbered(graphs, seed):
    shuffled = np.argsort(graphs.owner + np.random.default_rng(seed).random(len(graphs.owner)))
    return graphs.with_nodes(shuffled, graphs.sizes)
