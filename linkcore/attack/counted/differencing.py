"""Subtracts one table of counts from another, to find a single person in the difference."""

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints
from linkcore.records.space.zoning import Squares
from linkcore.records.time.calendars import Period

_ONE_SIDED = 0.95
_SLIGHT = 0.3
"""Two separate crowds would give differences whose mean square is about twice the mean count."""


def differences(new: pd.DataFrame, old: pd.DataFrame, nested_only: bool = False) -> Ints:
    """For each row of `new`, its count less the same figure's in `old`; 0 if that is not known.

    Both tables hold text, and a `count`. The finer is summed into the other's figures, and the
    difference stands in the first of the rows that make one up. Nothing is returned for tables
    that count different events, as their differences are nobody. With `nested_only`, one table
    must seem to count all that the other does, so that their difference is a table of counts too.
    """
    found = np.zeros(len(new), np.int64)
    keys = [name for name in new.columns if name in old.columns and name != "count"]
    for ours, theirs in (new, _as_in(old, new)), (_as_in(new, old), old):
        if not keys:
            break
        both = pd.concat([ours[keys], theirs[keys]], ignore_index=True)
        figure = both.groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
        here, there = np.split(figure, [len(ours)])
        sums = [
            np.bincount(at, table["count"].astype(int), len(both))
            for at, table in ((here, ours), (there, theirs))
        ]
        is_shared, gap = (sums[0] > 0) & (sums[1] > 0), (sums[0] - sums[1]).astype(np.int64)
        if is_shared.any() and (
            _is_one_sided(gap[is_shared])
            or (not nested_only and _is_slight(gap[is_shared], sums[0][is_shared]))
        ):
            figures, first = np.unique(here, return_index=True)
            found[first] = np.where(found[first] == 0, (gap * is_shared)[figures], found[first])
    return found


def _is_one_sided(gap: Ints) -> bool:
    return bool(max((gap >= 0).mean(), (gap <= 0).mean()) >= _ONE_SIDED)


def _is_slight(gap: Ints, count: np.ndarray) -> bool:
    return bool(np.median(gap**2 / count) < _SLIGHT / 2 and (gap**2).sum() < _SLIGHT * count.sum())


def _as_in(table: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """With each period and square replaced by the one of `other` that holds it, if there is one."""
    table = table.copy()
    if "period" in table and "period" in other:
        ours, theirs = (Period.of_label(frame["period"].iloc[0], None) for frame in (table, other))
        if ours and theirs and not ours.is_cyclic and ours.length_us <= theirs.length_us:
            table["period"] = theirs.labels(
                theirs.start_of(ours.stamps_of(table["period"].to_numpy()))
            )
    for end in ("", "from_", "to_"):
        names = [f"{end}{name}" for name in ("lat", "lon", "size_m")]
        if set(names) <= set(table) & set(other):
            table[names] = _holding_squares(table[names], other[names].drop_duplicates())
    return table


def _holding_squares(squares: pd.DataFrame, large: pd.DataFrame) -> np.ndarray:
    (lat, lon, size_m), (large_lat, large_lon, large_m) = (
        f.astype(float).to_numpy().T for f in (squares, large)
    )
    found, grid = squares.to_numpy().copy(), Squares(max(large_m.min(), 1))
    keys, large_keys = grid.keys(lat, lon), grid.keys(large_lat, large_lon)
    for width_m in np.unique(large_m[large_m > 0]):
        rows, times = np.flatnonzero(large_m == width_m), round(np.log2(width_m / grid.width_m))
        index, first = np.unique(grid.merged(large_keys[rows], times), return_index=True)
        holder = pd.Index(index).get_indexer(pd.Index(grid.merged(keys, times)))
        is_inside = (holder >= 0) & (size_m <= width_m)
        found[is_inside] = large.to_numpy()[rows[first[holder[is_inside]]]]
    return found
