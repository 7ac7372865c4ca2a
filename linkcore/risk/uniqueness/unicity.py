"""Singling out by exact match: with points drawn at random, and with the most telling ones."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints, compiled
from linkcore.core.errors import SettingsError, check_seed
from linkcore.records.binning import DEFAULT_CELL_M
from linkcore.records.table import Records, check_records
from linkcore.risk.counts import Count
from linkcore.risk.draws import draw_rows, draw_targets
from linkcore.risk.uniqueness.holders import Holders, bin_of_records, index_holders, ones
from linkcore.risk.uniqueness.worst_case import fewest_matches

MOST_POINTS = 100
_LEAST_TRIALS = 20_000


@dataclass(frozen=True, eq=False)
class Unicity:
    records: Records
    points: int
    count: Count
    """The people whom nobody else matches."""
    unicity: float
    """Their share of all people."""
    risk: Floats = field(repr=False)
    """For each person, 1 / the people who match: at its highest, or its mean over the draws."""

    def to_frame(self) -> pd.DataFrame:
        """`user` and `risk`."""
        return pd.DataFrame({"user": self.records.user_ids, "risk": self.risk})


def measure_unicity(
    records: Records,
    points: int = 4,
    *,
    cell_m: float = DEFAULT_CELL_M,
    window_min: float | None = None,
    worst_case: bool = False,
    seed: int = 0,
) -> Unicity:
    """How many people `points` of their own records tell apart from everyone else.

    Records are compared by cell, and by time slot too if `window_min` is given. The points are
    random (de Montjoye et al. 2013) or, with `worst_case`, the most telling. Someone with fewer
    records is known by all of them, and two known records in one bin match only two or more.
    """
    check_records(records)
    if not 1 <= points <= MOST_POINTS:
        raise SettingsError(f"The number of points must be from 1 to {MOST_POINTS}.")
    check_seed(seed)
    bins = bin_of_records(records, cell_m, window_min)
    index, offsets, item = index_holders(records, bins, points)
    if worst_case:
        matches = fewest_matches(index, points)[0]
        alone = int((matches == 1).sum())
        count = Count(alone, records.people, alone, alone)
        return Unicity(records, points, count, alone / records.people, 1 / matches)
    is_alone, risk = random_matches(records, index, offsets[bins], item, points, seed)
    count = Count.of_people(is_alone, 0)
    return Unicity(records, points, count, float(is_alone.mean()), risk)


def random_matches(
    records: Records, index: Holders, offset: Ints, item: Ints, points: int, seed: int
) -> tuple[Floats, Floats]:
    """For each person, the share of draws that nobody else matches, and the mean of 1 / matches."""
    rng = np.random.default_rng([seed, 7])
    targets = draw_targets(records.people, _LEAST_TRIALS, rng)
    rows = draw_rows(records.starts, targets, points, rng)
    known = np.sort(np.where(rows < 0, offset[rows[:, -1:]], offset[rows]), axis=1)
    repeats = np.zeros_like(known)
    for step in range(1, points):
        repeats[:, step] = (known[:, step] == known[:, step - 1]) * (repeats[:, step - 1] + 1)
    # Padding repeats the last point, which must not then count as a second visit.
    padding = (rows < 0).sum(axis=1, keepdims=True) * (known == offset[rows[:, -1:]])
    matches = _count_matches(index, np.sort(item[known + np.maximum(repeats - padding, 0)], axis=1))
    draws = len(targets) / records.people
    return np.bincount(targets, matches == 1) / draws, np.bincount(targets, 1 / matches) / draws


@compiled
def _count_matches(index: Holders, trials: Ints) -> Ints:
    """The holders of all the items in each row, which starts with the rarest."""
    matches = np.zeros(len(trials), np.int64)
    starts, common = index.holder_starts, index.first_common
    for trial, items in enumerate(trials):
        if items[0] >= common:
            for column in range(index.bits.shape[1]):
                word = ~np.uint64(0)
                for item in items:
                    word &= index.bits[item - common, column]
                matches[trial] += ones(word)
            continue
        for person in index.holders[starts[items[0]] : starts[items[0] + 1]]:
            holds_all = True
            for item in items[1:]:
                low, high = starts[item], starts[item + 1] - 1
                while low < high:
                    middle = (low + high) // 2
                    low, high = (
                        (middle + 1, high) if index.holders[middle] < person else (low, middle)
                    )
                if index.holders[low] != person:
                    holds_all = False
                    break
            matches[trial] += holds_all
    return matches
