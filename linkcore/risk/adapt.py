"""What an attacker who knows the protections does before attacking: undo them, or match them."""

from dataclasses import dataclass, replace

import numpy as np

from linkcore.attack.homes import IS_NIGHT, IS_OFFICE_HOUR, cluster_radius_m, densest
from linkcore.attack.stitching import rejoin
from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.core.geometry import cell_centres, cell_keys
from linkcore.records.binning import coordinates
from linkcore.records.build import take_rows
from linkcore.records.local_time import LocalClock, find_local_clock
from linkcore.records.table import HOUR_US, MINUTE_US, Records
from linkcore.release.released import Released

_PART_OF_DAY = IS_NIGHT + 2 * IS_OFFICE_HOUR
_LEAST_REPEATS = 2
_LEAST_AVERAGED = 0.25


@dataclass(frozen=True, eq=False)
class View:
    """The release as an attacker has rearranged it. Only `records` and `noise_m` are theirs."""

    records: Records
    noise_m: float | None
    owner: Ints
    """The original person behind most of each trace."""
    purity: Floats
    """The share of each trace that is its owner's."""
    source_row: Ints

    def keep(self, rows: Flags) -> "View":
        left = np.bincount(self.records.person[rows], minlength=self.records.people) > 0
        records = take_rows(self.records, rows)
        return View(
            records, self.noise_m, self.owner[left], self.purity[left], self.source_row[rows]
        )


@kept_with_first
def local_clock(original: Records) -> LocalClock:
    return find_local_clock(original)


def as_published(released: Released) -> View:
    purity = np.ones(released.records.people)
    return View(released.records, released.noise_m, released.owner, purity, released.source_row)


@kept_with_first
def rejoined(released: Released, seed: int) -> View:
    """The release with rotated pseudonyms joined up again, rightly or wrongly."""
    records = released.records
    if not released.rotation_days:
        return as_published(released)
    group = rejoin(records, released.rotation_days, blur_m(released), seed)
    pairs, pair = np.unique(group.astype(np.int64) << 32 | released.owner, return_inverse=True)
    rows = np.bincount(pair, records.records_per_person)
    by_size = np.lexsort((np.random.default_rng(seed).random(len(pairs)), rows, pairs >> 32))
    largest = by_size[np.diff(pairs[by_size] >> 32, append=-1) != 0]
    purity = rows[largest] / np.bincount(group, records.records_per_person)

    names = records.user_ids[np.unique(group, return_index=True)[1]]
    renamed = replace(records, user_ids=names, person=group.astype(np.int32)[records.person])
    order = np.lexsort((renamed.time_us, renamed.person))
    owner = pairs[largest] & 0xFFFFFFFF
    return View(
        take_rows(renamed, order), released.noise_m, owner, purity, released.source_row[order]
    )


@kept_with_first
def averaged(released: Released, seed: int) -> View | None:
    """The rejoined release with each trace's nights, office hours and other hours each moved to
    the mean of their main cluster. None if there is no noise, or too little repetition."""
    if not released.noise_m:
        return None
    view = rejoined(released, seed)
    records, (lat, lon) = view.records, coordinates(view.records)
    hour = local_clock(released.original)(records) // HOUR_US % 24
    group = records.person.astype(np.int64) * 3 + _PART_OF_DAY[hour]
    spread_m = released.noise_m + (released.cell_m or 0) / 4
    middle = densest(group, 3 * records.people, lat, lon, np.ones(len(lat)), spread_m)[group]
    is_near = middle.within(lat, lon, cluster_radius_m(spread_m))
    repeats = np.bincount(group, is_near)[group]
    moves = is_near & (repeats >= _LEAST_REPEATS) & (2 * repeats >= np.bincount(group)[group])
    if moves.mean() < _LEAST_AVERAGED:
        return None
    lat, lon = np.where(moves, middle.lat, lat), np.where(moves, middle.lon, lon)
    left_m = 1.5 * spread_m / np.sqrt(np.median(repeats[moves]))
    return replace(view, records=replace(records, lat=lat, lon=lon), noise_m=float(left_m))


def blur_m(released: Released) -> float:
    """The finest cell in which two records of one place are still likely to meet."""
    return max(released.cell_m or 0, 2 * (released.noise_m or 0))


def located_like(known: Records, released: Released) -> Records:
    """The attacker's data with the kind of location that the release has."""
    return replace(known, by_place=released.records.by_place, towers=released.records.towers)


def coarsened(known: Records, released: Released) -> Records:
    """The attacker's data, put through the release's own grid and clock."""
    known = located_like(known, released)
    if released.cell_m and not known.by_place:
        cell_m = float(released.cell_m)
        lat, lon = cell_centres(cell_keys(*coordinates(known), cell_m), cell_m)
        known = replace(known, lat=lat.round(6), lon=lon.round(6))
    if released.window_min:
        length_us = round(released.window_min * MINUTE_US)
        known = replace(known, time_us=known.time_us // length_us * length_us)
    return known
