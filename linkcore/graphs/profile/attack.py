"""The profile attack: recognise people by the habits that their weighted graphs show.

The attacker has two sets of graphs and no idea who is who. They know from other people's records
which traits of a graph last, and they learn more from these graphs: they draw a walk that fits a
graph, cut it in two, and see which traits of one part pick out the other. No place, time, label or
true pair is used.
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
_REHEARSED_PAIRS, _REHEARSED_MOVES, _MOST_REHEARSALS = 10_000, 1_500_000, 12
_FITTED_WEIGHT, _LEARNT_WEIGHT = 0.7, 0.4
"""Of the squared distances under the shipped network, and under the one learnt on these graphs."""
_SAMPLE = 2000
_BALANCING_ROUNDS = 10


@on_one_blas_thread
def compare_profiles(
    people: Graphs, candidates: Graphs, seed: int = 0, fitted: Network | None = None
) -> Similarity:
    """The log-odds that each candidate is each person, give or take a constant for the person."""
    rng, fitted = np.random.default_rng(seed), fitted or load_profile_weights()
    (a, sample_a, pool_a), (b, sample_b, pool_b) = _describe(people), _describe(candidates)
    early, late = _rehearse(side_by_side(pool_a, pool_b), rng)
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
    if weight := _weight_of_copying(a[sample_a], b):
        left, right = np.hstack([left, weight * a]), np.hstack([right, weight * b])

    bias = _balance(left[sample_a], right, sample_b)
    left, right = np.column_stack([left, np.ones(len(left))]), np.column_stack([right, bias])
    return Similarity(lambda rows: left[rows] @ right.T, len(candidates), tolerance=1e-7)


def _describe(graphs: Graphs) -> tuple[Floats, np.ndarray, Graphs]:
    """Everybody's traits, a sample of people that owes nothing to their order, and its graphs."""

    def describe(first: int) -> tuple[Floats, np.ndarray]:
        block = graphs.take(np.arange(first, min(first + _GRAPHS_AT_ONCE, len(graphs))))
        block = by_weight_alone(block)
        return measure_traits(block), graph_fingerprints(block)

    blocks = map_blocks(describe, range(0, len(graphs), _GRAPHS_AT_ONCE), "Measuring habits")
    traits, prints = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    sample = np.argsort(prints)[:: -(-len(graphs) // _SAMPLE)]
    moves = int(graphs.sums(graphs.degrees(weighted=True))[sample].sum())
    pool = sample[:: 1 + moves // _REHEARSED_MOVES]
    return traits, sample, by_weight_alone(graphs.take(pool))


def _rehearse(graphs: Graphs, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The traits of the two parts of made-up records, several for each graph."""
    settings = GraphSettings(MOST_PLACES, graphs.directed, labelled=False)

    def once(rng: np.random.Generator) -> list[Floats]:
        node = draw_trails(graphs, rng)
        person = graphs.owner[node]
        lengths = np.bincount(person, minlength=len(graphs))
        cuts = lengths * rng.uniform(*SPLIT_BETWEEN, len(graphs))
        early = positions_within(lengths) + 0.5 < cuts[person]
        parts = (rank_places(len(graphs), person[part], node[part]) for part in (early, ~early))
        return [measure_traits(by_weight_alone(build_graphs(part, settings))) for part in parts]

    affordable = _REHEARSED_MOVES // (int(graphs.weights.data.sum()) + 1)
    times = max(1, min(_REHEARSED_PAIRS // len(graphs), affordable, _MOST_REHEARSALS))
    first, second = zip(*map_blocks(once, rng.spawn(times), "Rehearsing"), strict=True)
    return np.vstack(first), np.vstack(second)


def _closeness(left: Floats, right: Floats) -> Floats:
    """Minus half the squared distance between each row of `left` and each of `right`."""
    return left @ right.T - (left**2).sum(axis=1)[:, None] / 2 - (right**2).sum(axis=1) / 2


def _weight_of_copying(sample: Floats, candidates: Floats) -> float:
    """How much the traits' fine detail counts: nothing, unless the sides share their visits.

    If they do, a person's nearest candidate is far nearer than the next. Between two periods the
    two are about as near, and the detail is noise.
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


def _balance(left: Floats, right: Floats, sample: np.ndarray) -> Floats:
    """What to add to each candidate's inner product, so that none is everybody's favourite.

    Sinkhorn's scaling gives every candidate the same total belief. It is fitted on a sample.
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
