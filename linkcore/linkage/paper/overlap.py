"""Where and when two files meet: the bins that hold records of one, the other or both.

Two files can meet in a bin through different people, and can be linked without meeting at all.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Ints, entries_per_column
from linkcore.core.geometry import cell_keys
from linkcore.core.parallel import report_progress
from linkcore.records.binning import Bins, Resolution, bin_records
from linkcore.records.table import MINUTE_US, Records

CELLS_M = (50.0, 150.0, 500.0, 1500.0, 5000.0, 15000.0)
WINDOWS_MIN = (5.0, 15.0, 60.0, 360.0, 1440.0, 10080.0)
SIDES = ("a", "b", "both")
"""Columns that count bins. A bin that is in both files counts in all three."""
_MOST_SPOTS = 2500
_MOST_STEPS = 400
_ROUND_STEPS_MIN = (1, 5, 15, 60, 180, 360, 1440, 10080, 40320)


@dataclass(frozen=True)
class BinCounts:
    a: int
    b: int
    both: int
    people_a: int
    """People of the first file who share a bin with anyone in the second."""
    people_b: int
    crowd: float
    """People of the second file that someone from the first meets in a shared bin, on average."""

    @property
    def share(self) -> float:
        """The share of the occupied bins that are in both files."""
        return self.both / (self.a + self.b - self.both)


@dataclass(frozen=True, eq=False)
class Overlap:
    counts: BinCounts
    shared_places: int
    """Places that are in both files, at the same time or not."""
    by_place: pd.DataFrame
    """`SIDES`, with `lat` and `lon` (neighbours merged if there are very many) or else `place`."""
    by_time: pd.DataFrame
    """`SIDES`, with the `time` at which each step begins. Stray dates are left out."""
    step_min: float
    window_min: float
    """The length of a time bin; a step is one or more of them."""


def measure_overlap(first: Records, second: Records, resolution: Resolution) -> Overlap:
    bins = bin_records(first, second, resolution=resolution)
    people = _people_per_bin(bins)
    occupied = dict(zip(SIDES, (people[0] > 0, people[1] > 0, np.all(people, 0)), strict=True))
    places = _count_by(bins.place, bins.places.count, occupied)
    shared_places = int(((places["a"] > 0) & (places["b"] > 0)).sum())
    return Overlap(
        _count_bins(bins, people),
        shared_places,
        _by_location(places, bins),
        *_over_time(bins, occupied),
        window_min=bins.clock.length_us / MINUTE_US,
    )


def overlap_by_size(first: Records, second: Records, resolution: Resolution) -> pd.DataFrame:
    """The overlap as one of the cell and the time bin changes size, and the other stays.

    Columns: `varied` ("cell_m" or "window_min"), `size`, `a`, `b`, `both`, `share`, `crowd`. Cells
    are not varied when the places are ids or towers.
    """
    trials = [("window_min", size, Resolution(resolution.cell_m, size)) for size in WINDOWS_MIN]
    if not any(file.by_place or file.towers for file in (first, second)):
        trials += [("cell_m", size, replace(resolution, cell_m=size)) for size in CELLS_M]
    rows = []
    for done, (varied, size, trial) in enumerate(trials):
        report_progress("Trying other bin sizes", done / len(trials))
        bins = bin_records(first, second, resolution=trial)
        counts = _count_bins(bins, _people_per_bin(bins))
        rows.append((varied, size, counts.a, counts.b, counts.both, counts.share, counts.crowd))
    return pd.DataFrame(rows, columns=["varied", "size", *SIDES, "share", "crowd"])


def _people_per_bin(bins: Bins) -> list[Ints]:
    """For each file, the number of its people in each bin."""
    return [entries_per_column(side) for side in bins.counts]


def _count_bins(bins: Bins, people: list[Ints]) -> BinCounts:
    in_a, in_b = people
    shared = (in_a > 0) & (in_b > 0)
    people_a, people_b = (
        int(np.logical_or.reduceat(shared[side.indices], side.indptr[:-1]).sum())
        for side in bins.counts
    )
    crowd = float(in_a @ in_b / in_a[shared].sum()) if shared.any() else math.nan
    a, b, both = (int(np.count_nonzero(side)) for side in (in_a, in_b, shared))
    return BinCounts(a, b, both, people_a, people_b, crowd)


def _count_by(label: Ints, labels: int, occupied: dict[str, Flags]) -> pd.DataFrame:
    return pd.DataFrame(
        {side: np.bincount(label[flags], minlength=labels) for side, flags in occupied.items()}
    )


def _by_location(table: pd.DataFrame, bins: Bins) -> pd.DataFrame:
    lat, lon = bins.places.lat, bins.places.lon
    if lat is None or lon is None:
        return table.assign(place=bins.places.names)
    spot, cell_m = np.arange(len(lat), dtype=np.int64), 50.0
    while len(pd.unique(spot)) > _MOST_SPOTS:
        spot, cell_m = cell_keys(lat, lon, cell_m).astype(np.int64), cell_m * 1.6
    merge = dict.fromkeys(SIDES, "sum") | {"lat": "mean", "lon": "mean"}
    return table.assign(lat=lat, lon=lon).groupby(spot).agg(merge).reset_index(drop=True)


def _over_time(bins: Bins, occupied: dict[str, Flags]) -> tuple[pd.DataFrame, float]:
    clock = bins.clock
    slot_min = clock.length_us / MINUTE_US
    fewest = math.ceil(clock.count / _MOST_STEPS)
    round_steps = (int(step / slot_min) for step in _ROUND_STEPS_MIN if step % slot_min == 0)
    slots = 1 if fewest == 1 else next((n for n in round_steps if n >= fewest), fewest)
    steps = math.ceil(clock.count / slots)
    usual = (bins.slot >= 0) & (bins.slot < clock.count)
    table = _count_by(
        bins.slot // slots, steps, {side: flags & usual for side, flags in occupied.items()}
    )
    start_us = clock.origin_us + np.arange(steps) * slots * clock.length_us
    return table.assign(time=pd.to_datetime(start_us, unit="us", utc=True)), slots * slot_min
