"""Joins the pseudonyms of successive periods into traces, by their habits."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array, hstack

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.linkage.engine.blocking import affordable, best_columns
from linkcore.records.binning import WIDEST_CELL_M, count_matrix, places_of
from linkcore.records.build import regroup
from linkcore.records.table import HOUR_US, Records
from linkcore.release.publication import Traces

_LEAST_SIMILARITY = 0.12
_PAIRS_PER_VISIT = 20
_PAIRS_ANYWAY = 1_000_000
_FOLDS, _ROUNDS, _CHOICES = 3, 2, 3
_PRIOR_VISITS = 100


@dataclass(frozen=True, eq=False)
class Stitched:
    traces: Traces
    """Under pseudonyms that last."""
    group: Ints
    """The trace that each published pseudonym went into."""


def stitch(traces: Traces) -> Stitched:
    if not traces.channel.pseudonym_us:
        return Stitched(traces, np.arange(traces.records.people))
    return _stitched(traces)


@kept_with_first
def _stitched(traces: Traces) -> Stitched:
    group = _groups(traces)
    names = traces.records.user_ids[np.unique(group, return_index=True)[1]]
    records = regroup(traces.records, group, names)[0]
    return Stitched(Traces(records, replace(traces.channel, pseudonym_us=None)), group)


def _groups(traces: Traces) -> Ints:
    """A group for each pseudonym, numbered from 0, that probably is one person.

    Neighbouring periods are joined in pairs, then pairs of pairs, so that profiles grow as the gaps
    do. Two groups join when each is the other's closest match. Then every pseudonym chooses
    its group afresh, which mends early mistakes.
    """
    records, rng = traces.records, np.random.default_rng(0)
    own_period = traces.channel.pseudonym_period(records.time_us[records.starts[:-1]])
    own_period = np.unique(own_period, return_inverse=True)[1]
    own_visits = _visits(records, traces.channel.blur_m)
    period, visits = own_period, own_visits
    group: Ints = np.arange(records.people)
    while period.max() > 0:
        joined = np.arange(len(period))
        earlier, later = _closest_pairs(_similarities(visits, period), rng)
        joined[later] = earlier
        kept, joined = np.unique(joined, return_inverse=True)
        members = csr_array((np.ones(len(period)), (joined, np.arange(len(period)))))
        visits, period, group = members @ visits, period[kept] // 2, joined[group]
    for turn in range(_FOLDS * _ROUNDS if own_period.max() >= _FOLDS else 0):
        group = _regrouped(own_visits, own_period, group, own_period % _FOLDS == turn % _FOLDS, rng)
    return np.unique(group, return_inverse=True)[1]


def _regrouped(
    visits: csr_array, period: Ints, group: Ints, may_move: Flags, rng: np.random.Generator
) -> Ints:
    """Those who may move go to the group whose other periods fit them best. A group has one seat in
    each period, as a person has one pseudonym."""
    seen, groups = visits.sqrt(), group.max() + 1
    moving, staying = np.flatnonzero(may_move), np.flatnonzero(~may_move)
    members = csr_array((np.ones(len(staying)), (group[staying], staying)), (groups, len(group)))
    weights = _log_ratios(members @ seen, seen.sum(axis=0) / seen.sum())
    budget = _PAIRS_ANYWAY + _PAIRS_PER_VISIT * seen.nnz
    tie_keys = rng.permutation(len(moving)), rng.permutation(groups)
    found = best_columns(seen[moving], weights, tie_keys, _CHOICES, budget)
    row, choice = np.nonzero(found.columns >= 0)
    wanted = period[moving[row]] * groups + found.columns[row, choice]
    seats, seat = np.unique(wanted, return_inverse=True)
    # Whoever has no good second choice has the better claim to a seat.
    claim = found.shared[row, choice] + 0.7 * (found.second.max() - found.second[row])
    size = len(moving) + len(seats)
    mover, taken = _closest_pairs(coo_array((claim, (row, len(moving) + seat)), (size, size)), rng)
    moved = group.copy()
    moved[moving[mover]] = seats[taken - len(moving)] % groups
    return moved


def _log_ratios(visits: csr_array, crowd: Floats) -> csr_array:
    """What a visit says for each group, by how much more of the group is there than of the crowd.

    Every group is given some visits elsewhere, so that a thin one claims little.
    """
    weights = visits.astype(float)
    share = weights.data / np.repeat(weights.sum(axis=1) + _PRIOR_VISITS, np.diff(weights.indptr))
    weights.data = np.log1p(share / crowd[weights.indices])
    return weights


def _visits(records: Records, blur_m: float) -> csr_array:
    """Records by place, at a fine and a coarser scale, the second split by time of day."""
    fine, coarse = (
        places_of(records, size_m)
        for size_m in (max(50, blur_m), np.clip(1.5 * blur_m, 500, WIDEST_CELL_M))
    )
    when_and_where = coarse * 3 + records.time_us // (8 * HOUR_US) % 3
    parts = [
        count_matrix(records, fine, fine.max() + 1),
        count_matrix(records, when_and_where, when_and_where.max() + 1),
    ]
    return hstack(parts, format="csr").astype(np.float64)


def _similarities(visits: csr_array, period: Ints) -> coo_array:
    """Cosines, weighted by rarity, between the groups of each even period and those of the next."""
    cells = visits.tocoo()
    rarity = np.log1p(len(period) / np.maximum(np.bincount(cells.col), 1))
    weight = np.sqrt(cells.data) * rarity[cells.col]
    is_later = period[cells.row] % 2 == 1
    column = np.unique(period[cells.row] // 2 * visits.shape[1] + cells.col, return_inverse=True)[1]
    pairs = np.bincount(column, is_later) * np.bincount(column, ~is_later)
    is_used = affordable(pairs, _PAIRS_ANYWAY + _PAIRS_PER_VISIT * len(weight))[column]
    scale = diags_array(np.bincount(cells.row, weight**2) ** -0.5)
    earlier, later = (
        scale
        @ csr_array((weight[side], (cells.row[side], column[side])), (len(period), len(pairs)))
        for side in (is_used & ~is_later, is_used & is_later)
    )
    return (earlier @ later.T).tocoo()


def _closest_pairs(similarity: coo_array, rng: np.random.Generator) -> tuple[Ints, Ints]:
    close = similarity.data >= _LEAST_SIMILARITY
    left, right = similarity.row[close], similarity.col[close]
    score = similarity.data[close] + rng.random(len(left)) * 1e-9
    partner, is_taken = np.full(similarity.shape[0], -1), np.zeros(similarity.shape[0], bool)
    for _ in range(3):
        best = np.zeros(len(partner))
        np.maximum.at(best, left, score)
        np.maximum.at(best, right, score)
        mutual = (score == best[left]) & (score == best[right])
        partner[left[mutual]] = right[mutual]
        is_taken[left[mutual]] = is_taken[right[mutual]] = True
        free = ~is_taken[left] & ~is_taken[right]
        left, right, score = left[free], right[free], score[free]
    earlier = np.flatnonzero(partner >= 0)
    return earlier, partner[earlier]
