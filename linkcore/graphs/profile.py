"""The profile attack."""

import numpy as np
from scipy.linalg import eigh

from linkcore.arrays import Floats
from linkcore.graphs.networks import MOST_PLACES, Graphs, GraphSettings, build_graphs
from linkcore.graphs.ranking import Similarity
from linkcore.graphs.trails import draw_trails
from linkcore.graphs.traits import measure_traits
from linkcore.graphs.walks import rank_places


def compare_profiles(people: Graphs, candidates: Graphs, seed: int) -> Similarity:
    rng = np.random.default_rng(seed)
    a, b = measure_traits(people), measure_traits(candidates)
    differences = np.vstack([_rehearse(graphs, rng) for graphs in (people, candidates)])
    both = np.vstack([a, b])
    total = np.cov(both.T) + 1e-6 * np.eye(both.shape[1])
    noise, axes = eigh(differences.T @ differences / (2 * len(differences)), total)
    kept = np.clip(0.85 * (1 - noise), 0, None)
    a, b = ((side - side.mean(axis=0)) @ axes for side in (a, b))
    left = a * kept / (1 - kept**2)
    own = -(b**2) @ (kept**2 / (1 - kept**2)) / 2
    return Similarity(lambda rows: left[rows] @ b.T + own, len(candidates), 1e-8)


def _rehearse(graphs: Graphs, rng: np.random.Generator) -> Floats:
    graphs = graphs.take(np.sort(rng.permutation(len(graphs))[:2000]))
    node = draw_trails(graphs, rng)
    person = graphs.owner[node]
    lengths = np.bincount(person, minlength=len(graphs))
    cut = np.cumsum(lengths) - lengths * rng.uniform(0.3, 0.7, len(graphs))
    early = np.arange(len(node)) < cut[person]
    settings = GraphSettings(MOST_PLACES, graphs.directed)
    first, second = (
        measure_traits(build_graphs(rank_places(len(graphs), person[part], node[part]), settings))
        for part in (early, ~early)
    )
    return first - second
