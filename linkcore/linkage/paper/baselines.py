"""The three attacks that Riederer et al. compare theirs with. All match people by shared places."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats
from linkcore.linkage.engine.matching import best_matching, best_of_each_row
from linkcore.linkage.engine.sparse_scores import (
    JENSEN_SHANNON,
    PRODUCT,
    TIME_GAP,
    TIME_GAP_HEADER,
    SparseScores,
)
from linkcore.linkage.paper.visits import Visits, with_values
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.table import HOUR_US, Records

_LARGEST_EXPONENT = 20.0


@dataclass(frozen=True, eq=False)
class PlaceModel:
    visits: Visits
    scores: SparseScores
    rows_are_second: bool
    parameters: dict[str, float]

    def evidence(self, a: int, b: int) -> pd.DataFrame:
        row, column = (b, a) if self.rows_are_second else (a, b)
        _, places, weights = self.scores.shared_terms(np.array([row]), np.array([column]))
        return self.visits.describe(a, b, places, weights, by_bin=False)


def hist(first: Records, second: Records, settings: LinkSettings) -> Linkage:
    """The attacker pairs people who divide their visits among places in the same proportions.

    Naini et al. (2016). The score is minus the divergence between the two histograms.
    """
    visits = Visits.count(first, second, settings)
    scores = hist_scores(visits)
    model = PlaceModel(visits, scores, rows_are_second=False, parameters={})
    pairs = best_matching(scores, settings.rounds)
    return Linkage.of_pairs("hist", first, second, pairs, model)


def hist_scores(visits: Visits) -> SparseScores:
    rows, columns = (
        with_values(side, side.data / np.repeat(side.sum(axis=1), np.diff(side.indptr)))
        for side in visits.in_places
    )
    return SparseScores.plain(
        JENSEN_SHANNON, rows, columns, visits.tie_keys, row_term=np.full(rows.shape[0], -np.log(4))
    )


def wyci(first: Records, second: Records, settings: LinkSettings) -> Linkage:
    """The attacker gives each trace of the second file to the profile that makes it likeliest.

    Rossi and Musolesi (2014). Riederer et al. print the maximum the other way round, over traces,
    which would favour whoever has the fewest records.
    """
    visits = Visits.count(first, second, settings)
    profiles, traces = visits.in_places
    alpha = settings.alpha
    scores = SparseScores.plain(
        PRODUCT,
        traces.astype(float),
        with_values(profiles, np.log1p(profiles.data / alpha)),
        visits.tie_keys[::-1],
        row_scale=traces.sum(axis=1).astype(float),
        column_term=np.log(alpha / (profiles.sum(axis=1) + alpha * profiles.shape[1])),
    )
    return _best_for_each_trace("wyci", visits, scores, alpha=alpha)


def nflx(first: Records, second: Records, settings: LinkSettings) -> Linkage:
    """The attacker looks for rare places in common, visited often and at nearly the same times.

    Narayanan and Shmatikov (2008), as Riederer et al. adapt it. The sum here is over shared
    places, since over shared bins its time term would be constant; a place seen once counts as
    seen twice, and the exponent is capped, since both would be infinite.
    """
    visits = Visits.count(first, second, settings)
    profiles, traces = visits.in_places
    weight = (1 / np.log(np.maximum(traces.sum(axis=0), 2)))[profiles.indices]
    bonus = weight * np.exp(np.minimum(profiles.data / settings.n0, _LARGEST_EXPONENT))
    columns, column_runs = _time_runs(visits, 0, settings.tau_hours, weight, bonus)
    rows, row_runs = _time_runs(visits, 1, settings.tau_hours, 0.0, 0.0)
    rows.data += len(column_runs)
    table = np.concatenate([column_runs, row_runs])
    scores = SparseScores.plain(TIME_GAP, rows, columns, visits.tie_keys[::-1], table=table)
    return _best_for_each_trace(
        "nflx", visits, scores, n0=settings.n0, tau_hours=settings.tau_hours
    )


def _time_runs(
    visits: Visits, side: int, tau_hours: float, weight: Floats | float, bonus: Floats | float
) -> tuple[csr_array, Floats]:
    """The table that TIME_GAP reads, and where each person's run at each place starts in it."""
    bins, places = visits.bins, visits.in_places[side]
    entries = visits.in_bins[side].tocoo()
    slot = bins.slot[entries.col]
    order = np.lexsort((slot, entries.row * np.int64(places.shape[1]) + bins.place[entries.col]))
    times = np.repeat(slot[order], entries.data[order]) * (bins.clock.length_us / HOUR_US)
    lengths = places.data
    starts = np.cumsum(lengths + TIME_GAP_HEADER) - lengths - TIME_GAP_HEADER
    table = np.empty(len(times) + TIME_GAP_HEADER * len(lengths))
    table[starts], table[starts + 1], table[starts + 2] = lengths, weight, bonus
    run = np.repeat(np.arange(len(lengths)), lengths)
    table[np.arange(len(times)) + TIME_GAP_HEADER * (run + 1)] = times / tau_hours
    return with_values(places, starts.astype(float)), table


def _best_for_each_trace(
    name: str, visits: Visits, scores: SparseScores, **parameters: float
) -> Linkage:
    first, second = visits.bins.files
    model = PlaceModel(visits, scores, rows_are_second=True, parameters=parameters)
    return Linkage.of_pairs(
        name, first, second, best_of_each_row(scores), model, rows_are_second=True
    )
