"""The Poisson matcher of Riederer et al. (2016), with its parameters estimated from the files."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.engine.matching import best_matching
from linkcore.linkage.engine.sparse_scores import LOOKUP, SparseScores
from linkcore.linkage.paper.baselines import hist_scores
from linkcore.linkage.paper.score import log_phi
from linkcore.linkage.paper.visits import Visits, with_values
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import Bins, number_values
from linkcore.records.table import Records

_LEAST_P, _GREATEST_P = 1e-6, 0.99
_STABLE = 0.02
"""The estimates are stable once a round changes them by less than this share."""
_MOST_ROUNDS = 8
_SAMPLE_WORK = 2e7
"""The terms that one round may spend. Large files are estimated from a sample of their people."""


@dataclass(frozen=True, eq=False)
class PoissonModel:
    visits: Visits
    p1: float
    p2: float
    rate: Floats
    """λ of each place: one person's expected visits to it in one time bin."""
    scores: SparseScores
    estimates: tuple[tuple[float, float], ...]
    """(p1, p2) after each round. The first, from HIST's matching, is the paper's estimate."""

    @property
    def bins(self) -> Bins:
        return self.visits.bins

    @property
    def parameters(self) -> dict[str, float]:
        found = {"p1": self.p1, "p2": self.p2}
        if self.estimates:
            found["p1_one_pass"], found["p2_one_pass"] = self.estimates[0]
        return found

    def evidence(self, a: int, b: int) -> pd.DataFrame:
        _, bins, weights = self.scores.shared_terms(np.array([a]), np.array([b]))
        return self.visits.describe(a, b, bins, weights, by_bin=True)


def poisson(first: Records, second: Records, settings: LinkSettings) -> Linkage:
    """The attacker counts the times two accounts were in one place at once, and the times not.

    A coincidence at a quiet place weighs most. The matching of everyone at once that has the
    highest total score is the likeliest under the model.
    """
    model = fit_model(Visits.count(first, second, settings), settings)
    return link_with(model, settings.rounds)


def link_with(model: PoissonModel, rounds: float | None = None) -> Linkage:
    first, second = model.bins.files
    return Linkage.of_pairs("poisson", first, second, best_matching(model.scores, rounds), model)


def pair_scores(model: PoissonModel, people_a: Ints, people_b: Ints) -> Floats:
    """Σ ln φ over all bins, empty ones included, for each given pair."""
    return model.scores.of_pairs(people_a, people_b)


def fit_model(visits: Visits, settings: LinkSettings) -> PoissonModel:
    """Estimate p1 and p2 from HIST's matching, then from the model's own until they are stable.

    The paper stops after the first step, whose estimates are far too low if HIST links few people.

    The estimates treat every link as right. The matching prefers pairs that met, even by chance, so
    they are too high if many links are wrong. They are too low if many people of the smaller file
    are missing from the larger. The links hardly depend on either error, but the gap that Lemma 2
    predicts does.
    """
    table = _ScoreTable.of(visits)
    if settings.p1 is not None and settings.p2 is not None:
        return table.model(settings.p1, settings.p2, settings)

    estimates = [_estimate_by_matching(visits, hist_scores(visits), settings, at_least=100)]
    for _ in range(_MOST_ROUNDS):
        scores = table.model(*estimates[-1], settings).scores
        estimates.append(_estimate_by_matching(visits, scores, settings, at_least=1000))
        if np.allclose(estimates[-1], estimates[-2], rtol=_STABLE, atol=0):
            break
    return replace(table.model(*estimates[-1], settings), estimates=tuple(estimates))


def estimate_from_pairs(visits: Visits, a: Ints, b: Ints, people: float) -> tuple[float, float]:
    """Estimate p1 and p2 from the visits that the pairs (a[i], b[i]) share.

    `people` is the number of true pairs that they stand for, including any that share nothing. p1
    is the share of the second file's visits that the first also saw, and p2 the reverse. No shared
    visit at all counts as half of one.
    """
    first, second = visits.in_bins
    both = max(first[a].minimum(second[b]).sum(), 0.5) / people
    p1, p2 = (both * side.shape[0] / side.data.sum() for side in (second, first))
    return float(np.clip(p1, _LEAST_P, _GREATEST_P)), float(np.clip(p2, _LEAST_P, _GREATEST_P))


def _estimate_by_matching(
    visits: Visits, scores: SparseScores, settings: LinkSettings, at_least: int
) -> tuple[float, float]:
    sample = scores.sample(_SAMPLE_WORK, at_least)
    pairs = best_matching(scores.take(sample), rounds=0)
    people = len(sample) * min(scores.shape) / scores.shape[0]
    p1, p2 = estimate_from_pairs(visits, sample[pairs.rows], pairs.columns, people)
    return settings.p1 or p1, settings.p2 or p2


@dataclass(frozen=True, eq=False)
class _ScoreTable:
    """A bin's score depends only on its place and two counts, so each such case is scored once.

    A *level* is a place with a count that occurs there. The table of cases has, for each level of
    the first file, a run with each level that the second file has at that place.
    """

    visits: Visits
    levels: tuple[tuple[Ints, Ints], ...]
    """For each file, the place and the count of each level."""
    codes: tuple[Ints, ...]
    """For each file, the level of each entry of its visits."""
    pairs: tuple[Ints, Ints]
    """The level in each file of each case."""
    index: SparseScores

    @classmethod
    def of(cls, visits: Visits) -> "_ScoreTable":
        levels, codes = [], []
        for side in visits.in_bins:
            base = np.int64(side.data.max()) + 1
            keys, (code,) = number_values([visits.bins.place[side.indices] * base + side.data])
            levels.append(np.divmod(keys, base))
            codes.append(code)
        (place_a, _), (place_b, _) = levels
        low, high = np.searchsorted(place_b, [place_a, place_a + 1])
        shift = np.cumsum(high - low) - high
        level_a = np.repeat(np.arange(len(place_a)), high - low)
        level_b = np.arange(len(level_a)) - shift[level_a]
        rows = with_values(visits.in_bins[0], shift.astype(float)[codes[0]])
        columns = with_values(visits.in_bins[1], codes[1].astype(float))
        index = SparseScores.plain(LOOKUP, rows, columns, visits.tie_keys)
        return cls(visits, tuple(levels), tuple(codes), (level_a, level_b), index)

    def model(self, p1: float, p2: float, settings: LinkSettings) -> PoissonModel:
        rate = _rates(self.visits, p1, p2, settings.rate)
        (place_a, count_a), (place_b, count_b) = self.levels
        level_a, level_b = self.pairs
        parameters = p1, p2, settings.terms
        neither = log_phi(0, 0, rate, *parameters)
        only_a = log_phi(count_a, 0, rate[place_a], *parameters) - neither[place_a]
        only_b = log_phi(0, count_b, rate[place_b], *parameters) - neither[place_b]
        place = place_a[level_a]
        both = log_phi(count_a[level_a], count_b[level_b], rate[place], *parameters)
        row_term, column_term = (
            np.add.reduceat(alone[codes], side.indptr[:-1])
            for alone, codes, side in zip(
                (only_a, only_b), self.codes, self.visits.in_bins, strict=True
            )
        )
        scores = replace(
            self.index,
            table=both - only_a[level_a] - only_b[level_b] - neither[place],
            row_term=row_term + neither.sum() * self.visits.bins.clock.count,
            column_term=column_term,
        )
        return PoissonModel(self.visits, p1, p2, rate, scores, ())


def _rates(visits: Visits, p1: float, p2: float, given: float | None) -> Floats:
    """λ of each place. The paper's printed estimate is too large by the number of places."""
    if given is not None:
        return np.full(visits.bins.places.count, given)
    first, second = visits.in_bins
    chances = (first.shape[0] * p1 + second.shape[0] * p2) * visits.bins.clock.count
    return visits.place_totals / chances
