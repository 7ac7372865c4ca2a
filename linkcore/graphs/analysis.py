"""The analyses of mobility graphs that scripts, the command line and the verdict call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linkcore.core.errors import InputError, SettingsError, check_seed
from linkcore.graphs.identity.identifiability import (
    DEFAULT_MAX_N,
    Identifiability,
    classify,
    measure_identifiability,
)
from linkcore.graphs.matching.kernels import KERNELS, kernel_named
from linkcore.graphs.matching.threat import (
    PrivacyLoss,
    measure_privacy_loss,
    split_threat,
    two_file_threat,
)
from linkcore.graphs.networks import DEFAULT_TOP_N, GraphSettings, build_graphs
from linkcore.graphs.statistics import GraphStatistics, describe_graphs
from linkcore.graphs.visits import find_visits, find_walks
from linkcore.records.binning import DEFAULT_CELL_M
from linkcore.records.study import Truth
from linkcore.records.table import Records, check_records

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class GraphAnalysis:
    identifiability: Identifiability
    privacy_loss: PrivacyLoss
    statistics: GraphStatistics
    notices: tuple[str, ...]
    """Warnings about how the records became visits, and about any sampling."""

    def __repr__(self) -> str:
        kernels = ", ".join(self.privacy_loss.ranks)
        return f"<GraphAnalysis of {self.identifiability.people:,} people, with {kernels}>"


def analyse_graphs(
    records: Records,
    *,
    cell_m: float = DEFAULT_CELL_M,
    max_n: int = DEFAULT_MAX_N,
    top_n: int = DEFAULT_TOP_N,
    kernels: str | Sequence[str] = tuple(KERNELS),
    directed: bool = True,
    labelled: bool = True,
    drop_share: float = 0.0,
    second: Records | None = None,
    truth: Truth | None = None,
    seed: int = 0,
) -> GraphAnalysis:
    """How unique the graphs of up to `max_n` places are, and how well kernels recognise people.

    The kernels compare graphs of `top_n` places from the two parts of each person's period or,
    given `second` and `truth`, from the two files.
    """
    check_records(records, second)
    settings = GraphSettings(top_n, directed, labelled, drop_share)
    kernels = [kernels] if isinstance(kernels, str) else list(kernels)
    if not kernels:
        raise SettingsError(f"Name at least one kernel. Choose from {', '.join(KERNELS)}.")
    for name in kernels:
        kernel_named(name)
    check_seed(seed)
    if not len(records):
        raise InputError(f"{records.name} has no records to make graphs from.")
    if second is not None and truth is not None:
        truth.check_fits(records, second)
        threat = two_file_threat(records, second, truth, cell_m)
    elif second is None and truth is None:
        threat = split_threat(records, cell_m, seed)
    else:
        raise SettingsError("To rank one file against another, give both it and the true pairs.")
    visits = find_visits(records, cell_m)
    walks = visits.walks()
    return GraphAnalysis(
        measure_identifiability(walks, max_n),
        measure_privacy_loss(threat, settings, kernels, seed),
        describe_graphs(walks, top_n),
        (*visits.notices(), *threat.truth.notices),
    )


def mobility_graphs(
    records: Records,
    *,
    cell_m: float = DEFAULT_CELL_M,
    top_n: int = DEFAULT_TOP_N,
    directed: bool = True,
    drop_share: float = 0.0,
) -> "dict[str, nx.Graph[int]]":
    """Each person's graph, by id, with the most visited place as its first node.

    Nodes have `visits` and `label`, and edges `weight`.
    """
    check_records(records)
    settings = GraphSettings(top_n, directed, drop_share=drop_share)
    graphs = build_graphs(find_walks(records, cell_m), settings)
    return {user: graphs.to_networkx(person) for person, user in enumerate(records.user_ids)}


def unique_graph_count(records: Records, top_n: int, cell_m: float = DEFAULT_CELL_M) -> int:
    """The people whose directed graph of `top_n` places has a shape that nobody else's has."""
    graphs = build_graphs(find_walks(records, cell_m), GraphSettings(top_n, labelled=False))
    return classify(graphs, top_n).unique
