"""Runs the steps of the combined attack. The package's docstring lists them."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from linkcore.core.arrays import Flags, Floats, Ints, compiled_in_place
from linkcore.core.blas import on_one_blas_thread
from linkcore.core.network import Network
from linkcore.core.parallel import report_progress
from linkcore.core.runs import lead_over_rivals
from linkcore.linkage.combined.adaptation import adapt_to_files, final_log_odds
from linkcore.linkage.combined.candidates import find_candidates
from linkcore.linkage.combined.clock import find_offset
from linkcore.linkage.combined.events.model import corrections
from linkcore.linkage.combined.features import FeatureBuilder
from linkcore.linkage.combined.poisson_mixture import (
    add_poisson_candidates,
    average_with_poisson,
    poisson_if_it_fits,
)
from linkcore.linkage.combined.reasons import reasons
from linkcore.linkage.combined.scoring import Candidates, corrected, prune, score_candidates
from linkcore.linkage.combined.traces import TracePair, trace_pair
from linkcore.linkage.combined.weights import Weights, load_weights
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class CombinedModel:
    overlap: float
    """The estimated number of people in both files whose two accounts have anything in common."""
    traces: TracePair = field(repr=False)
    candidates: tuple[Ints, Ints] = field(repr=False)
    network: Network = field(repr=False)
    scored: tuple[Ints, Ints, Floats] = field(repr=False)
    """The pairs that were scored, with their log likelihood ratios before any matching."""

    @property
    def parameters(self) -> dict[str, float]:
        return {"overlap": self.overlap}

    def evidence(self, a: int, b: int) -> pd.DataFrame:
        return reasons(self.traces, self.candidates, self.network, a, b)


@on_one_blas_thread
def combined(
    first: Records, second: Records, settings: LinkSettings, weights: Weights | None = None
) -> Linkage:
    """Link accounts by the evidence for and against each pair, allowing for people in one file.

    The attacker has weights that were fitted on other data, and adapts them to these two files. A
    probability is the attacker's own estimate. It may be wrong, especially on data unlike any that
    the weights were fitted on.
    """
    weights = weights or load_weights()
    traces = trace_pair(first, second, settings.seed)
    offset = find_offset(traces)
    if offset:
        second = offset.correct(second)
        traces = trace_pair(first, second, settings.seed)
    poisson = poisson_if_it_fits(first, second, settings.seed)
    a, b, rank = add_poisson_candidates(poisson, *find_candidates(traces))
    nothing = np.zeros(0)
    model = CombinedModel(0.0, traces, (a, b), weights.pair, (a, b, nothing))
    if len(a) == 0:
        return Linkage("combined", first, second, a, b, nothing, nothing, model, nothing, offset)

    builder = FeatureBuilder.of(traces)
    found = score_candidates(builder, weights.pair, a, b, rank)
    model = replace(model, scored=(found.a, found.b, found.log_ratio))
    found, doubtful = prune(found, average_with_poisson(poisson, found).log_odds_at_wide_overlap())
    pairs = found.a[doubtful], found.b[doubtful], found.log_ratio[doubtful]
    found = corrected(found, doubtful, corrections(builder, weights.events, *pairs))
    found = average_with_poisson(poisson, found)
    report_progress("Weighing the evidence", 0.5)
    adaptation = adapt_to_files(found)
    report_progress("Weighing the evidence", 0.8)
    log_odds = final_log_odds(found, adaptation, weights.adapting).round(4)

    links = _likeliest_links(found, log_odds, traces.tie_keys)
    return Linkage(
        "combined",
        first,
        second,
        found.a[links],
        found.b[links],
        score=log_odds[links],
        eccentricity=eccentricities(found.a, log_odds)[links],
        model=replace(model, overlap=min(float(expit(log_odds).sum()), *traces.people)),
        probability=expit(log_odds[links]),
        clock=offset,
    )


def eccentricities(person: Ints, log_odds: Floats) -> Floats:
    """Each pair's lead over its person's best other candidate, in standard deviations of all
    pairs' log-odds. Having no partner counts as a candidate."""
    no_partner = logit(np.clip(1 - np.bincount(person, expit(log_odds)), 1e-9, 1 - 1e-9))
    lead = np.minimum(lead_over_rivals(person, log_odds), log_odds - no_partner[person])
    return lead / max(log_odds.std(), 1)


def _likeliest_links(found: Candidates, log_odds: Floats, tie_keys: tuple[Ints, Ints]) -> Ints:
    """A greedy one-to-one matching, from the most probable pair down."""
    ties = tie_keys[1][found.b], tie_keys[0][found.a]
    order = np.lexsort((*ties, -found.log_ratio.round(3), -log_odds))
    taken, is_link = np.zeros((2, max(found.people)), bool), np.zeros(len(order), bool)
    _match_greedily(found.a[order], found.b[order], taken, is_link)
    return order[is_link]


@compiled_in_place
def _match_greedily(a: Ints, b: Ints, taken: Flags, is_link: Flags) -> None:
    for pair in range(len(a)):
        if not (taken[0, a[pair]] or taken[1, b[pair]]):
            taken[0, a[pair]] = taken[1, b[pair]] = is_link[pair] = True
