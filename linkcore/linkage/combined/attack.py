"""Puts the steps of the combined attack together."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from linkcore.arrays import Floats, Ints
from linkcore.linkage.assignment import assign
from linkcore.linkage.combined.adaptation import final_log_odds, form_opinion
from linkcore.linkage.combined.clock import find_offset
from linkcore.linkage.combined.features import Candidates, describe_candidates
from linkcore.linkage.combined.network import Network, Weights, load_weights
from linkcore.linkage.combined.reasons import reasons
from linkcore.linkage.combined.traces import TracePair, trace_pair
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.parallel import report_progress
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class CombinedModel:
    overlap: float
    """The estimated number of people in both files whose two accounts have anything in common."""
    traces: TracePair = field(repr=False)
    candidates: tuple[Ints, Ints] = field(repr=False)
    general: Network = field(repr=False)

    @property
    def parameters(self) -> dict[str, float]:
        return {"overlap": self.overlap}

    def evidence(self, a: int, b: int) -> pd.DataFrame:
        return reasons(self.traces, self.candidates, self.general, a, b)


def combined(
    first: Records, second: Records, settings: LinkSettings, weights: Weights | None = None
) -> Linkage:
    """The attacker weighs all that two accounts share, and all that sets them apart.

    They know how one person's two accounts usually look, learn how they look in these two files,
    and allow for people who are in only one. A probability is the attacker's own estimate. It is
    not a guarantee, least of all on data unlike any that the weights were fitted on.
    """
    weights = weights or load_weights()
    traces = trace_pair(first, second, settings.seed)
    offset = find_offset(traces)
    if offset:
        second = offset.correct(second)
        traces = trace_pair(first, second, settings.seed)
    found = describe_candidates(traces)
    rows: Ints = np.arange(0)
    score = np.zeros(0)
    log_odds: Floats = np.zeros(0)
    overlap = 0.0
    if len(found.a):
        report_progress("Weighing the evidence", 0.0)
        opinion = form_opinion(found, weights.general)
        report_progress("Weighing the evidence", 0.7)
        rows, score = opinion.rows, opinion.log_ratio.astype(float)
        log_odds = final_log_odds(found, opinion, weights.adapting)
        overlap = min(float(expit(log_odds).sum()), min(traces.people))

    links = _likeliest_matching(found, rows, expit(log_odds), traces.lots)
    a, b = found.a[rows[links]], found.b[rows[links]]
    order = np.lexsort((traces.lots[0][a], -score[links].round(4), -log_odds[links].round(4)))
    links, a, b = links[order], a[order], b[order]
    odds = log_odds[links].round(4)
    spread = max(log_odds.std(), 1) if len(links) else 1
    probability = expit(odds)
    model = CombinedModel(overlap, traces, (found.a, found.b), weights.general)
    return Linkage(
        "combined", first, second, a, b, score[links], odds / spread, model, probability, offset
    )


def _likeliest_matching(
    found: Candidates, rows: Ints, probability: Floats, lots: tuple[Ints, Ints]
) -> Ints:
    """The one-to-one links, as positions in `rows`, with the most expected to be right."""
    ends = lots[0][found.a[rows]], lots[1][found.b[rows]]
    # A square graph has no surplus of people, so no one's partner is held back for them.
    side = max(found.people)
    graph = csr_array((np.arange(1.0, len(rows) + 1), ends), shape=(side, side))
    position = graph.data.astype(np.int64) - 1
    graph.data = probability[position].round(6) + 1e-9
    edge = assign(graph, np.zeros(side)).edge
    return position[edge[edge >= 0]]
