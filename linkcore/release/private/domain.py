"""Chooses which zones, periods and kept values get a figure, at a cost in privacy.

A list cut to the data would show where and when a lone person was. So people vote for large tiles,
weeks and values, and only those with many votes are used, whole, with their empty cells.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.core.arrays import Ints
from linkcore.core.errors import SettingsError
from linkcore.core.geometry import offset
from linkcore.core.hashing import scramble
from linkcore.core.runs import distinct, rank_within
from linkcore.records.space.zones import Zones
from linkcore.records.space.zoning import Squares, TowerAreas
from linkcore.records.table import HOUR_US, Column
from linkcore.records.time.calendars import WEEK_US, Period
from linkcore.release.channel import Calendar
from linkcore.release.kinds.tally import Tally, regrouped
from linkcore.release.private.noise import Budget

_MOST_SQUARES = 1_500_000
_TILE_LEVELS = 5
_LONGEST_GAP_WEEKS = 8
_MOST_PERIODS = 20_000


def _popular(
    budget: Budget, events: csr_array, keys: np.ndarray, most: int, share: float
) -> np.ndarray:
    """The keys, one for each column of `events`, that many people vote for."""
    column, values = pd.factorize(keys)
    votes = regrouped(events, column, len(values)).astype(float).sqrt()
    voter = np.repeat(np.arange(votes.shape[0]), np.diff(votes.indptr))
    # A person's ties are settled by the keys themselves, which no other person can change.
    tie_break = scramble(pd.util.hash_array(np.asarray(values)))[votes.indices] / 2.0**80
    votes.data *= rank_within(voter, tie_break - votes.data) < most
    votes.eliminate_zeros()
    return np.sort(np.asarray(values)[budget.select(votes, most, share)])


def choose_zones(budget: Budget, tally: Tally, events: csr_array) -> Ints:
    zoning, keys = tally.zoning, tally.figures.zones[0]
    if isinstance(zoning, Zones | TowerAreas):
        return np.arange(len(zoning.names))
    if not isinstance(zoning, Squares):
        names = zoning.columns(keys, tally.figures.level)["zone"]
        return distinct(keys[pd.Index(names).isin(_popular(budget, events, names, 16, 0.4))])
    times = min(zoning.levels, _TILE_LEVELS)
    tiles = _popular(budget, events, zoning.merged(keys, times), 4, 0.18)
    lat, lon = zoning.centres(tiles, times)
    steps_m = np.mgrid[-2:3, -2:3].reshape(2, -1) * 0.45 * zoning.width_m * 2**times
    around = offset(lat[:, None], lon[:, None], *steps_m)
    tiles = distinct(zoning.merged(zoning.keys(around[0].ravel(), around[1].ravel()), times))
    if len(tiles) * 4**times > _MOST_SQUARES:
        raise SettingsError("The area has too many cells to add noise to. Choose larger cells.")
    return np.sort(zoning.split(tiles, times))


def choose_periods(
    budget: Budget, tally: Tally, events: csr_array, calendar: Calendar | None
) -> Ints:
    if calendar is None:
        return np.zeros(1, np.int64)
    if calendar.is_cyclic:
        return distinct(calendar.stamp(np.arange(0, 2 * WEEK_US, HOUR_US)))
    if calendar.length_us >= WEEK_US:
        return _popular(budget, events, tally.figures.stamp_us, 64, 0.1)
    weeks = _popular(budget, events, Period("week").start_of(tally.figures.stamp_us), 64, 0.1)
    gaps = np.diff(weeks, append=np.iinfo(np.int64).max // 2)
    ends = weeks + np.where(gaps <= _LONGEST_GAP_WEEKS * WEEK_US, gaps, 2 * WEEK_US)
    if (ends - weeks).sum() > _MOST_PERIODS * calendar.length_us:
        raise SettingsError("There are too many periods to add noise to. Choose longer ones.")
    length_us = calendar.length_us
    spans = [
        np.arange((a - WEEK_US) // length_us, b // length_us)
        for a, b in zip(weeks, ends, strict=True)
    ]
    return distinct(np.concatenate([np.zeros(0, np.int64), *spans])) * length_us


def choose_values(budget: Budget, tally: Tally, events: csr_array) -> tuple[Column, ...]:
    """Combinations of the kept columns' values, a row for each."""
    kept = tally.figures.kept
    if not kept:
        return ()
    hashes = (pd.util.hash_array(column.labels)[column.codes] for column in kept)
    keys = sum((scramble(values + np.uint64(i)) for i, values in enumerate(hashes)), np.uint64(0))
    values, first = np.unique(keys, return_index=True)
    rows = first[np.isin(values, _popular(budget, events, np.asarray(keys), 8, 0.12))]
    return tuple(column.take(rows) for column in kept)
