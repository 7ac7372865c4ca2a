"""Everybody's mobility graph, held as the blocks of one sparse matrix."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import block_diag, csr_array

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.core.runs import expand_runs, positions_within, starts_of
from linkcore.graphs.walks import Walks

if TYPE_CHECKING:
    import networkx as nx

DEFAULT_TOP_N = 200
MOST_PLACES = 10_000


@dataclass(frozen=True)
class GraphSettings:
    """What is kept of each person's graph."""

    top_n: int = DEFAULT_TOP_N
    directed: bool = True
    labelled: bool = True
    """Whether places are labelled 3 (the top 20% by visits), 2 (to 80%) or 1."""
    drop_share: float = 0.0
    """The share of edges to drop, lightest first. Only the largest component is then kept."""

    def __post_init__(self) -> None:
        if not 1 <= self.top_n <= MOST_PLACES:
            raise SettingsError(f"The number of places must be from 1 to {MOST_PLACES:,}.")
        if not 0 <= self.drop_share < 1:
            raise SettingsError("The share of transitions to drop must be from 0 to under 1.")


@dataclass(frozen=True, eq=False)
class Graphs:
    """One graph a person. Nodes are numbered straight through, person by person."""

    sizes: Ints
    """The number of nodes of each graph."""
    weights: csr_array
    """Transitions from node (row) to node (column). Symmetric if the graphs are undirected."""
    visits: Ints
    labels: Ints
    directed: bool

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Ints:
        return starts_of(self.sizes)

    @cached_property
    def owner(self) -> Ints:
        """The graph that each node is in."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def sources(self) -> Ints:
        """The node that each edge leaves. `weights.indices` has the node that it enters."""
        return np.repeat(np.arange(len(self.owner)), np.diff(self.weights.indptr))

    @property
    def edge_counts(self) -> Ints:
        """The stored edges of each graph: an undirected edge counts in both directions."""
        return np.diff(self.weights.indptr[self.starts])

    def edges(self) -> tuple[Ints, Ints, Ints]:
        """The source, target and weight of each edge. An undirected edge comes once."""
        source, target = self.sources, self.weights.indices
        once = self.directed | (source < target)
        return source[once], target[once], self.weights.data[once]

    def unweighted(self) -> csr_array:
        """The adjacency matrix as uint64, so that multiplying by it sums hashes."""
        ones = np.ones(self.weights.nnz, np.uint64)
        return csr_array((ones, self.weights.indices, self.weights.indptr), self.weights.shape)

    def reverse_weights(self) -> Ints:
        """For each stored edge, the weight of the edge that runs the other way."""
        if not self.weights.nnz:
            return self.weights.data
        return np.asarray(self.weights[self.weights.indices.astype(int), self.sources])

    def degrees(self, weighted: bool = False) -> Ints:
        """The edges at each node, in and out together, or the sum of their weights."""
        counts, nodes = self.weights.data if weighted else None, len(self.owner)
        total = np.bincount(self.sources, counts, nodes)
        if self.directed:
            total += np.bincount(self.weights.indices, counts, nodes)
        return total.astype(np.int64)

    def sums(self, values: Floats | Ints | Flags) -> Floats:
        """The sum over each graph of a value at each node."""
        return np.bincount(self.owner, values, len(self)).astype(float)

    def undirected(self) -> "Graphs":
        if not self.directed:
            return self
        return replace(self, weights=csr_array(self.weights + self.weights.T), directed=False)

    def take(self, people: Ints) -> "Graphs":
        """The graphs of some people, each named once."""
        sizes = self.sizes[people]
        return self.with_nodes(expand_runs(self.starts[people], sizes)[1], sizes)

    def with_nodes(self, nodes: Ints, sizes: Ints) -> "Graphs":
        """The chosen nodes in the order given, as graphs of these sizes."""
        weights = csr_array(self.weights[nodes][:, nodes])
        return Graphs(sizes, weights, self.visits[nodes], self.labels[nodes], self.directed)

    def without_rare_edges(self, share: float) -> "Graphs":
        """Drop a share of each graph's edges, lightest first, and keep its largest component.

        Among equally light edges, those between the least visited places go first.
        """
        from scipy.sparse.csgraph import connected_components

        source, target, weight = self.edges()
        owner = self.owner[source]
        busy = self.visits[source] * self.visits[target]
        order = np.lexsort((-source - target, busy, weight, owner))
        counts = np.bincount(owner, minlength=len(self))
        kept = order[positions_within(counts) >= np.floor(share * counts + 1e-9)[owner]]
        weights = csr_array((weight[kept], (source[kept], target[kept])), self.weights.shape)
        weights = weights if self.directed else csr_array(weights + weights.T)

        part = connected_components(weights, directed=False)[1]
        by_size = np.lexsort((-np.bincount(part)[part], self.owner))
        largest = part == part[by_size[self.starts[self.owner]]]
        sizes = self.sums(largest).astype(np.int64)
        return replace(self, weights=weights).with_nodes(np.flatnonzero(largest), sizes)

    def to_networkx(self, person: int) -> "nx.Graph[int]":
        """One graph, with `visits` and `label` on its nodes and `weight` on its edges."""
        import networkx as nx

        low, high = int(self.starts[person]), int(self.starts[person + 1])
        graph: nx.Graph[int] = nx.DiGraph() if self.directed else nx.Graph()
        for node in range(low, high):
            graph.add_node(node - low, visits=int(self.visits[node]), label=int(self.labels[node]))
        edges = slice(*self.weights.indptr[[low, high]])
        ends = self.sources[edges] - low, self.weights.indices[edges] - low
        columns = (column.tolist() for column in (*ends, self.weights.data[edges]))
        graph.add_weighted_edges_from(zip(*columns, strict=True))
        return graph


def build_graphs(walks: Walks, settings: GraphSettings) -> Graphs:
    """Each person's top-N graph: a node a place, and an edge for each move between two."""
    walks = walks.top(settings.top_n)
    node, count = walks.nodes.astype(np.int32), len(walks.visits)
    step = np.flatnonzero((np.diff(walks.person) == 0) & (np.diff(node) != 0))
    weights = csr_array(
        (np.ones(len(step), np.int32), (node[step], node[step + 1])), (count, count)
    )
    labels = np.ones(count, np.int8)
    if settings.labelled:
        fifths, size = 5 * positions_within(walks.sizes), np.repeat(walks.sizes, walks.sizes)
        labels += (fifths < size).astype(np.int8) + (fifths < 4 * size)
    graphs = Graphs(walks.sizes, weights, walks.visits, labels, directed=True)
    graphs = graphs if settings.directed else graphs.undirected()
    return graphs.without_rare_edges(settings.drop_share) if settings.drop_share else graphs


def side_by_side(first: Graphs, second: Graphs) -> Graphs:
    """Two populations as one."""
    return Graphs(
        np.r_[first.sizes, second.sizes],
        csr_array(block_diag([first.weights, second.weights], format="csr")),
        np.r_[first.visits, second.visits],
        np.r_[first.labels, second.labels],
        first.directed,
    )
