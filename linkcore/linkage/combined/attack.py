"""Puts the steps of the combined attack together."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from linkcore.core.arrays import Floats, Ints
from linkcore.core.parallel import report_progress
from linkcore.linkage.combined.adaptation import final_log_odds, form_opinion
from linkcore.linkage.combined.clock import find_offset
from linkcore.linkage.combined.features import Candidates, describe_candidates
from linkcore.linkage.combined.network import Network, Weights, load_weights
from linkcore.linkage.combined.no_habits import mixed_with, poisson_if_it_fits
from linkcore.linkage.combined.reasons import reasons
from linkcore.linkage.combined.traces import TracePair, trace_pair
from linkcore.linkage.engine.assignment import assign
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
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
    poisson = poisson_if_it_fits(first, second, settings.seed)
    found = describe_candidates(traces, also=poisson)
    model = CombinedModel(0.0, traces, (found.a, found.b), weights.general)
    if len(found.a) == 0:
        nothing = np.zeros(0)
        return Linkage(
            "combined", first, second, found.a, found.b, nothing, nothing, model, nothing, offset
        )

    report_progress("Weighing the evidence", 0.0)
    opinion = form_opinion(found, mixed_with(weights.general(found.features), found, poisson))
    report_progress("Weighing the evidence", 0.7)
    log_odds = final_log_odds(found, opinion, weights.adapting).round(4)
    model = replace(model, overlap=min(float(expit(log_odds).sum()), min(traces.people)))

    # Where every probability is tiny, the best guesses are still wanted.
    links = _likeliest_matching(
        found, opinion.rows, expit(log_odds) + opinion.hope / 100, traces.tie_keys
    )
    tie_keys = traces.tie_keys[0][found.a[opinion.rows[links]]]
    links = links[np.lexsort((tie_keys, -opinion.log_ratio[links].round(4), -log_odds[links]))]
    return Linkage(
        "combined",
        first,
        second,
        found.a[opinion.rows[links]],
        found.b[opinion.rows[links]],
        score=opinion.log_ratio[links].astype(float),
        eccentricity=log_odds[links] / max(log_odds.std(), 1),
        model=model,
        probability=expit(log_odds[links]),
        clock=offset,
    )


def _likeliest_matching(
    found: Candidates, rows: Ints, probability: Floats, tie_keys: tuple[Ints, Ints]
) -> Ints:
    """The one-to-one links, as positions in `rows`, with the most expected to be right."""
    ends = tie_keys[0][found.a[rows]], tie_keys[1][found.b[rows]]
    # A square graph has no surplus of people, so no one's partner is held back for them.
    side = max(found.people)
    graph = csr_array((np.arange(1.0, len(rows) + 1), ends), shape=(side, side))
    position = graph.data.astype(np.int64) - 1
    graph.data = probability[position].round(6) + 1e-9
    edge = assign(graph, np.zeros(side)).edge
    return position[edge[edge >= 0]]
