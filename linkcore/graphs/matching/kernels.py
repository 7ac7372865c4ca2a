"""How alike two mobility graphs are: the six kernels of Manousakas et al., and `profile`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from linkcore.core.arrays import Floats, Ints, entries_per_column
from linkcore.core.blas import on_one_blas_thread
from linkcore.core.errors import SettingsError
from linkcore.graphs.matching import substructures
from linkcore.graphs.matching.ranking import Similarity
from linkcore.graphs.networks import Graphs, side_by_side
from linkcore.graphs.profile.attack import compare_profiles

PROFILE = "profile"
GRAKEL_MOST_NODES = 150_000
GRAKEL_MOST_GRAPHS = 2000
"""grakel holds each node in Python dictionaries, and its time grows with the square of the graphs.
Larger populations use the feature maps."""
_VOCABULARY = 512
"""The most substructures that are embedded, or held in a dense matrix."""
_DIMENSIONS = 64
_DENSE_CELLS = 30_000_000
_PEOPLE_FOR_CO_OCCURRENCE = 10_000


@dataclass(frozen=True)
class Kernel:
    label: str
    story: str
    """What the kernel does, as a phrase that follows its name."""
    counts: Callable[[Graphs], csr_array] | None = None
    deep: bool = False
    in_grakel: bool = False


KERNELS = {
    "degree": Kernel(
        "Degree",
        "counts places by how many others they connect to",
        substructures.degree_counts,
        in_grakel=True,
    ),
    "weighted-degree": Kernel(
        "Weighted degree",
        "counts places by how many moves begin or end there",
        substructures.weighted_degree_counts,
        in_grakel=True,
    ),
    "wl": Kernel(
        "Weisfeiler-Lehman",
        "counts places by what lies within two moves of them",
        substructures.subtree_counts,
        in_grakel=True,
    ),
    "sp": Kernel(
        "Shortest path",
        "counts pairs of places by how many moves apart they are",
        substructures.path_counts,
    ),
    "deep-wl": Kernel(
        "Deep Weisfeiler-Lehman",
        "also credits neighbourhoods that tend to occur together",
        substructures.subtree_counts,
        deep=True,
    ),
    "deep-sp": Kernel(
        "Deep shortest path",
        "also credits paths that tend to occur together",
        substructures.path_counts,
        deep=True,
    ),
    PROFILE: Kernel(
        "Profile",
        "weighs habits, such as how often a person returns and explores, by how well they persist",
    ),
}


def kernel_named(name: str) -> Kernel:
    if name not in KERNELS:
        raise SettingsError(f"There is no kernel called {name}. Choose from {', '.join(KERNELS)}.")
    return KERNELS[name]


def has_grakel() -> bool:
    """Whether grakel is installed. It has no build for Python 3.13 or later."""
    return find_spec("grakel") is not None


def runs_in_grakel(name: str, people: Graphs, candidates: Graphs) -> bool:
    nodes = len(people.owner) + len(candidates.owner)
    is_small = nodes <= GRAKEL_MOST_NODES and len(candidates) <= GRAKEL_MOST_GRAPHS
    return kernel_named(name).in_grakel and is_small and has_grakel()


def describe_engines(by_grakel: Collection[str]) -> str:
    """What computed the kernels, given the names of those that grakel did."""
    if by_grakel:
        labels = ", ".join(KERNELS[name].label for name in by_grakel)
        return f"Computed by grakel: {labels}. Linkcore's feature maps computed any other kernel."
    why = "" if has_grakel() else ", as grakel is not installed (it needs Python 3.12 or earlier)"
    return f"Linkcore's feature maps computed the kernels{why}. They give grakel's values."


def compare_graphs(
    name: str, people: Graphs, candidates: Graphs, seed: int = 0, *, use_grakel: bool = True
) -> Similarity:
    """How alike each of `people` is to each candidate. The kernels are cosine-normalised.

    Without `use_grakel`, the same values come from the feature maps, many times sooner.
    """
    kernel = kernel_named(name)
    if kernel.counts is None:
        return compare_profiles(people, candidates, seed)
    if use_grakel and runs_in_grakel(name, people, candidates):
        return _by_grakel(name, people, candidates)
    counts = kernel.counts(side_by_side(people, candidates)).astype(float)
    return _cosines(_embed(counts) if kernel.deep else counts, len(people))


def _cosines(features: Any, people: int) -> Similarity:
    """Cosine similarities of the first `people` rows to the rest. A row of zeros scores 0."""
    lengths = np.sqrt((features * features).sum(axis=1))
    features = diags_array(1 / np.where(lengths > 0, lengths, 1)) @ features
    if isinstance(features, np.ndarray):
        return Similarity(lambda rows: features[rows] @ features[people:].T, len(lengths) - people)
    common = _commonest(features, min(_VOCABULARY, _DENSE_CELLS // len(lengths)))
    dense, rest = features[:, common].toarray(), features[:, ~common]
    rest_of_candidates = csr_array(rest[people:].T)

    def similarity(rows: Ints) -> Floats:
        scores = dense[rows] @ dense[people:].T
        shared = (rest[rows] @ rest_of_candidates).tocoo()
        scores[shared.coords] += shared.data
        return scores

    return Similarity(similarity, len(lengths) - people)


def _commonest(counts: csr_array, most: int) -> Any:
    """Flags for the substructures that most graphs hold, leaving out any tied at the limit."""
    holders = entries_per_column(counts)
    return holders > (np.sort(holders)[-most - 1] if len(holders) > most else 0)


@on_one_blas_thread
def _embed(counts: csr_array) -> Floats:
    """Embed the counts φ as φE, so that dot products give the deep kernel φᵀMφ with M = EEᵀ.

    A substructure's row of E is its positive pointwise mutual information with the others, from
    their presence in the same graphs. It is reduced by SVD and scaled to length 1.
    """
    counts = counts[:, _commonest(counts, _VOCABULARY)]
    if not counts.nnz:
        return np.zeros((counts.shape[0], 1))
    sample = counts[:: -(-counts.shape[0] // _PEOPLE_FOR_CO_OCCURRENCE)]
    present = (sample.toarray() > 0).astype(float)
    together = present.T @ present
    # Without the + 1, a substructure that is in every graph would get a row of zeros.
    expected = np.outer(together.diagonal(), together.diagonal()) / (len(present) + 1)
    information = np.log(np.maximum(together / np.maximum(expected, 1e-9), 1))
    values, vectors = np.linalg.eigh(information)
    strongest = np.argsort(-np.abs(values))[:_DIMENSIONS]
    rows = vectors[:, strongest] * np.sqrt(np.abs(values[strongest]))
    return counts @ (rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))


def _by_grakel(name: str, people: Graphs, candidates: Graphs) -> Similarity:
    from grakel.kernels import VertexHistogram, WeisfeilerLehman

    if name == "wl":
        kernel = WeisfeilerLehman(n_iter=substructures.WL_DEPTH, normalize=True)
    else:
        kernel = VertexHistogram(normalize=True, sparse=False)

    def convert(graphs: Graphs, rows: Ints) -> list[Any]:
        labels = graphs.labels if name == "wl" else graphs.degrees(name == "weighted-degree")
        return [as_grakel(graphs, row, labels) for row in rows]

    filled = np.flatnonzero(candidates.sizes)
    if len(filled):
        kernel.fit(convert(candidates, filled))

    def similarity(rows: Ints) -> Floats:
        scores = np.zeros((len(rows), len(candidates)))
        asked = np.flatnonzero(people.sizes[rows])
        if len(asked) and len(filled):
            scores[np.ix_(asked, filled)] = kernel.transform(convert(people, rows[asked]))
        return scores

    return Similarity(similarity, len(candidates))


def as_grakel(graphs: Graphs, person: int, labels: Ints) -> list[Any]:
    """One graph as grakel takes it. It would read weights as distances, so they are left out."""
    low, high = graphs.starts[person : person + 2].tolist()
    bounds = graphs.weights.indptr[low : high + 1]
    targets = (graphs.weights.indices[bounds[0] : bounds[-1]] - low).tolist()
    ends = (bounds - bounds[0]).tolist()
    edges = {i: dict.fromkeys(targets[ends[i] : ends[i + 1]], 1) for i in range(high - low)}
    return [edges, dict(enumerate(labels[low:high].tolist()))]
