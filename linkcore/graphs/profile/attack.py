"""The profile attack: recognise people by the traits of their weighted graphs.

The attacker has two sets of graphs and no true pairs. A shipped network, fitted on other people,
embeds each graph's traits. A second network is trained on the graphs at hand: a random walk is
drawn from each graph and cut in two, and the two parts form a training pair. No place, time or
label is used.
"""

import numpy as np

from linkcore.core.arrays import Floats
from linkcore.core.blas import on_one_blas_thread
from linkcore.core.network import Network
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import positions_within
from linkcore.graphs.matching.ranking import Similarity
from linkcore.graphs.networks import MOST_PLACES, Graphs, GraphSettings, build_graphs, side_by_side
from linkcore.graphs.profile.embedding import learn_embedding
from linkcore.graphs.profile.trails import draw_trails
from linkcore.graphs.profile.traits import (
    by_weight_alone,
    graph_fingerprints,
    measure_traits,
    standardised,
)
from linkcore.graphs.profile.weights import load_profile_weights, network_inputs
from linkcore.graphs.visits import SPLIT_BETWEEN
from linkcore.graphs.walks import rank_places

_GRAPHS_AT_ONCE = 4000
_TRAINING_PAIRS, _TRAINING_MOVES, _MOST_WALKS_PER_GRAPH = 10_000, 1_500_000, 12
_FITTED_WEIGHT, _LEARNT_WEIGHT = 0.7, 0.4
"""The weights of the squared distances under the shipped network and under the second one."""
_SAMPLE = 2000
_BALANCING_ROUNDS = 10


@on_one_blas_thread
def compare_profiles(
    people: Graphs, candidates: Graphs, seed: int = 0, fitted: Network | None = None
) -> Similarity:
    """The log-odds that each candidate is each person, up to a constant for each person."""
    rng, fitted = np.random.default_rng(seed), fitted or load_profile_weights()
    (a, sample_a, pool_a), (b, sample_b, pool_b) = _describe(people), _describe(candidates)
    early, late = _simulate_training_pairs(side_by_side(pool_a, pool_b), rng)
    embedding = learn_embedding(standardised(early), standardised(late), rng)
    # Each side has its own scale, since one may be recorded more thinly than the other.
    left, right = (
        np.hstack(
            [
                np.sqrt(_FITTED_WEIGHT) * fitted(network_inputs(side)),
                np.sqrt(_LEARNT_WEIGHT) * embedding(standardised(side)),
            ],
            dtype=float,
        )
        for side in (a, b)
    )

    a, b = np.split(standardised(np.vstack([a, b])), [len(a)])
    if weight := _raw_trait_weight(a[sample_a], b):
        left, right = np.hstack([left, weight * a]), np.hstack([right, weight * b])

    bias = _sinkhorn_bias(left[sample_a], right, sample_b)
    left, right = np.column_stack([left, np.ones(len(left))]), np.column_stack([right, bias])
    return Similarity(lambda rows: left[rows] @ right.T, len(candidates), tolerance=1e-7)


def _describe(graphs: Graphs) -> tuple[Floats, np.ndarray, Graphs]:
    """Everybody's traits, a sample of people, and some of that sample's graphs for training.

    The sample is chosen by the graphs' fingerprints, so the order of people does not matter.
    """

    def describe(first: int) -> tuple[Floats, np.ndarray]:
        block = graphs.take(np.arange(first, min(first + _GRAPHS_AT_ONCE, len(graphs))))
        block = by_weight_alone(block)
        return measure_traits(block), graph_fingerprints(block)

    blocks = map_blocks(describe, range(0, len(graphs), _GRAPHS_AT_ONCE), "Measuring habits")
    traits, fingerprints = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    sample = np.argsort(fingerprints)[:: -(-len(graphs) // _SAMPLE)]
    moves = int(graphs.sums(graphs.degrees(weighted=True))[sample].sum())
    pool = sample[:: 1 + moves // _TRAINING_MOVES]
    return traits, sample, by_weight_alone(graphs.take(pool))


def _simulate_training_pairs(graphs: Graphs, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The traits of the earlier and the later part of random walks, several for each graph."""
    settings = GraphSettings(MOST_PLACES, graphs.directed, labelled=False)

    def split_one_walk_each(rng: np.random.Generator) -> list[Floats]:
        node = draw_trails(graphs, rng)
        person = graphs.owner[node]
        lengths = np.bincount(person, minlength=len(graphs))
        cuts = lengths * rng.uniform(*SPLIT_BETWEEN, len(graphs))
        early = positions_within(lengths) + 0.5 < cuts[person]
        parts = (rank_places(len(graphs), person[part], node[part]) for part in (early, ~early))
        return [measure_traits(by_weight_alone(build_graphs(part, settings))) for part in parts]

    affordable = _TRAINING_MOVES // (int(graphs.weights.data.sum()) + 1)
    times = max(1, min(_TRAINING_PAIRS // len(graphs), affordable, _MOST_WALKS_PER_GRAPH))
    first, second = zip(
        *map_blocks(split_one_walk_each, rng.spawn(times), "Drawing training pairs"), strict=True
    )
    return np.vstack(first), np.vstack(second)


def _closeness(left: Floats, right: Floats) -> Floats:
    """Minus half the squared distance between each row of `left` and each of `right`."""
    return left @ right.T - (left**2).sum(axis=1)[:, None] / 2 - (right**2).sum(axis=1) / 2


def _raw_trait_weight(sample: Floats, candidates: Floats) -> float:
    """The weight of the raw traits. It is 0 unless both sides hold the same visits.

    If they do, a person's nearest candidate is far nearer than the next, and exact values identify
    them. Between two periods the two candidates are about as near, and exact values are noise. The
    weight is positive once the median ratio of the two squared distances is under 2/3.
    """
    if len(candidates) < 2:
        return 0.0
    parts = np.array_split(sample[:: 1 + len(sample) // 400], 10)
    two = [np.partition(-_closeness(part, candidates), 1)[:, :2] for part in parts]
    nearest, following = np.vstack(two).T
    distinct = following > 1e-6
    if not distinct.any():
        return 0.0
    ratio = max(float(np.median(nearest[distinct] / following[distinct])), 1e-3)
    return float(np.sqrt(max(1 / ratio - 1.5, 0) * 10 / np.median(following[distinct])))


def _sinkhorn_bias(left: Floats, right: Floats, sample: np.ndarray) -> Floats:
    """A bias for each candidate's inner product, so that no candidate is close to everyone.

    Sinkhorn scaling gives every candidate the same total probability. It is fitted on a sample.
    """

    def odds(scores: Floats) -> Floats:
        return np.exp(np.clip(scores, -60, 60))

    scores = _closeness(left, right[sample])
    best = scores.max(axis=1, keepdims=True)
    kernel, columns = odds(scores - best), np.ones(len(sample))
    for _ in range(_BALANCING_ROUNDS):
        rows = 1 / (kernel @ columns)
        columns = 1 / (rows @ kernel)
    blocks = np.array_split(right, 1 + len(right) // _SAMPLE)
    belief = np.concatenate([rows @ odds(_closeness(left, block) - best) for block in blocks])
    return -np.log(belief) - (right**2).sum(axis=1) / 2
