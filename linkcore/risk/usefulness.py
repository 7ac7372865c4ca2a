"""What a release is still good for, in plain units.

The three errors are total variation distances: the share of the picture that would have to be
moved to make it match the original's. Where the release gives only a cell or a window, each record
is spread evenly over it, as an analyst would.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import DEGREE_M, cell_keys, distance_m
from linkcore.core.units import duration_label, length_label
from linkcore.records.binning import coordinates
from linkcore.records.table import HOUR_US, MINUTE_US, Records
from linkcore.release.protections import Protections
from linkcore.release.provenance import Release
from linkcore.release.publish import publish

HEAT_CELL_M = 1000.0
FLOW_ZONE_M = 5000.0
_HALF_LOST_M = 1000.0
_HALF_LOST_MIN = 360.0


@dataclass(frozen=True)
class Usefulness:
    people: int
    people_kept: int
    pseudonyms: int
    records: int
    records_kept: int
    moved_m: float | None
    """The mean distance from a released position to the true one; None for place ids."""
    moved_min: float
    """The mean gap between a released time and the true one."""
    heat_map_error: float
    """Of the records' shares by 1 km cell or place id, from 0 to 1."""
    hourly_error: float
    """Of the records' shares by hour of the day."""
    flow_error: float
    """Of the shares of moves between 5 km zones or place ids."""

    @property
    def loss(self) -> float:
        """One figure to rank releases by, from 0 (untouched) to 1 (nothing left).

        It is the mean of people lost, records lost, traces broken by new pseudonyms, the three
        errors, the time moved, t / (t + 6 h), and for coordinates the distance, d / (d + 1 km).
        """
        if not self.records_kept:
            return 1.0
        parts = [1 - self.people_kept / self.people, 1 - self.records_kept / self.records]
        parts.append(1 - self.people_kept / self.pseudonyms)
        parts += [self.heat_map_error, self.hourly_error, self.flow_error]
        parts.append(self.moved_min / (self.moved_min + _HALF_LOST_MIN))
        if self.moved_m is not None:
            parts.append(self.moved_m / (self.moved_m + _HALF_LOST_M))
        return sum(parts) / len(parts)

    @property
    def is_worth_releasing(self) -> bool:
        """False if it is nearly empty: of people, of records, or of anything that they show."""
        return (
            2 * self.people_kept >= self.people
            and self.records_kept >= min(self.records / 20, 20 * self.people)
            and self.records_kept >= min(self.records / 2, 2 * self.people)
            and self.heat_map_error <= 0.8
        )


@dataclass(frozen=True, eq=False)
class Pictures:
    """What analysts draw from a file, each as shares that sum to 1."""

    heat_map: pd.Series
    hourly: pd.Series
    """By hour of the day in UTC."""
    flows: pd.Series


def original_pictures(records: Records) -> Pictures:
    """Those of a release with no protection, so that such a release has no error."""
    return released_pictures(publish(records, Protections()))


def released_pictures(release: Release) -> Pictures:
    records, channel = release.publication.records, release.publication.channel
    cell_m = None if records.towers else channel.width_m
    return _pictures(records, release.provenance.original, cell_m, channel.length_us / MINUTE_US)


def measure_usefulness(release: Release, before: Pictures | None = None) -> Usefulness:
    """`before` is `original_pictures` of the original, for callers who measure many releases."""
    records, provenance = release.publication.records, release.provenance
    original = provenance.original
    before, after = before or original_pictures(original), released_pictures(release)
    early_us = original.time_us[provenance.source_row] - records.time_us
    return Usefulness(
        people=original.people,
        people_kept=len(np.unique(provenance.owner)),
        pseudonyms=records.people,
        records=len(original),
        records_kept=len(records),
        moved_m=_moved_m(original, records, provenance.source_row),
        moved_min=float(early_us.mean()) / MINUTE_US if len(early_us) else 0.0,
        heat_map_error=_error(before.heat_map, after.heat_map),
        hourly_error=_error(before.hourly, after.hourly),
        flow_error=_error(before.flows, after.flows),
    )


def _moved_m(old: Records, new: Records, row: Ints) -> float | None:
    if old.lat is None or old.lon is None or new.lat is None or new.lon is None or not len(new):
        return None
    return float(distance_m(old.lat[row], old.lon[row], new.lat, new.lon).mean())


def _error(before: pd.Series, after: pd.Series) -> float:
    if before.empty or after.empty:
        return float(before.empty != after.empty)
    gaps = np.minimum(before.reindex(after.index, fill_value=0.0), after)
    return max(0.0, round(1 - float(gaps.sum()), 12))


def _pictures(
    records: Records, original: Records, cell_m: float | None, window_min: float | None
) -> Pictures:
    random = np.random.default_rng(0)
    cell: Ints
    zone: Ints
    if records.by_place and records.place is not None:
        known, kept = (pd.Index(np.asarray(file.place_ids)) for file in (original, records))
        cell = zone = known.get_indexer(kept)[records.place]
    else:
        lat, lon = _spread(records, cell_m, random)
        cell, zone = cell_keys(lat, lon, HEAT_CELL_M), cell_keys(lat, lon, FLOW_ZONE_M)
    time_us = records.time_us
    if window_min:
        time_us = time_us + random.integers(round(window_min * MINUTE_US), size=len(records))
    is_move = (np.diff(records.person) == 0) & (np.diff(zone) != 0)
    ends = pd.DataFrame({"from": zone[:-1][is_move], "to": zone[1:][is_move]})
    moves = pd.util.hash_pandas_object(ends, index=False).to_numpy()
    return Pictures(_shares(cell), _shares(time_us // HOUR_US % 24), _shares(moves))


def _spread(
    records: Records, cell_m: float | None, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """A point in each record's cell, the same while a person stays in it."""
    lat, lon = coordinates(records)
    if not cell_m or not len(records):
        return lat, lon
    arrives = np.ones(len(records), bool)
    arrives[1:] = (np.diff(records.person) != 0) | (np.diff(lat) != 0) | (np.diff(lon) != 0)
    stay = np.cumsum(arrives) - 1
    north, east = (random.random((2, stay[-1] + 1))[:, stay] - 0.5) * cell_m / DEGREE_M
    return np.clip(lat + north, -90, 90), (lon + east / np.cos(np.radians(lat)) + 180) % 360 - 180


def _shares(labels: Ints) -> pd.Series:
    return pd.Series(labels).value_counts(normalize=True, sort=False)


def describe_usefulness(usefulness: Usefulness) -> dict[str, str]:
    """Each measure's name and value."""
    moved = usefulness.moved_m
    return {
        "People kept": f"{usefulness.people_kept:,} of {usefulness.people:,}",
        "Records kept": f"{usefulness.records_kept:,} of {usefulness.records:,}",
        "Pseudonyms": f"{usefulness.pseudonyms:,}",
        "Places moved by": "–" if moved is None else length_label(_rounded(moved, 1000)),
        "Times moved by": duration_label(_rounded(usefulness.moved_min, 60, 1440)),
        "Heat map error": f"{usefulness.heat_map_error:.0%}",
        "Hourly profile error": f"{usefulness.hourly_error:.0%}",
        "Flow error": f"{usefulness.flow_error:.0%}",
        "Usefulness lost": f"{usefulness.loss:.0%}",
    }


def _rounded(value: float, *larger_units: int) -> float:
    """To a tenth of the largest unit that it reaches, or else to a whole number."""
    step = max((unit / 10 for unit in larger_units if value >= unit), default=1)
    return round(value / step) * step
