"""Records to sparse person-by-bin counts. A bin is a place during a slot of time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints, Texts, compiled_in_place
from linkcore.core.errors import InputError, SettingsError
from linkcore.core.geometry import cell_centres, cell_keys
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import distinct, starts_of
from linkcore.records.space.areas import Coverage
from linkcore.records.table import MINUTE_US, Records

WIDEST_CELL_M = 2e7
DEFAULT_CELL_M = 500.0
DEFAULT_WINDOW_MIN = 60.0


@dataclass(frozen=True)
class Resolution:
    """How large the bins are. Time is cut by length (an hour by default) or by count."""

    cell_m: float = DEFAULT_CELL_M
    window_min: float | None = None
    time_bins: int | None = None

    def __post_init__(self) -> None:
        check_cell_size(self.cell_m)
        if self.window_min is not None and self.time_bins is not None:
            raise SettingsError("Give either the length of a time bin or their number, not both.")
        if self.window_min is not None and not 1 / 60 <= self.window_min <= 1e8:
            raise SettingsError("A time bin must last from a second (0.017 minutes) to 190 years.")
        if self.time_bins is not None and not 1 <= self.time_bins <= 1e9:
            raise SettingsError("The number of time bins must be from 1 to 1,000,000,000.")


def check_cell_size(cell_m: float) -> None:
    if not 1 <= cell_m <= WIDEST_CELL_M:
        raise SettingsError(f"The cell size must be from 1 to {WIDEST_CELL_M:,.0f} metres.")


@dataclass(frozen=True, eq=False)
class Places:
    """Places that one or more files have in common, numbered from 0."""

    of_records: tuple[Ints, ...]
    """For each file, the place of each record."""
    count: int
    lat: Floats | None = None
    lon: Floats | None = None
    names: Texts | None = None
    """Place or tower ids; grid cells have none."""


def assign_places(*files: Records, cell_m: float = DEFAULT_CELL_M) -> Places:
    """Place ids if a file asks for them, else nearest towers if it has any, else grid cells."""
    check_cell_size(cell_m)
    if any(file.by_place for file in files):
        return _named_places(files)
    if towers := next((file.towers for file in files if file.towers), None):
        used, codes = number_values([Coverage(towers).nearest(*coordinates(f)) for f in files])
        return Places(codes, len(used), towers.lat[used], towers.lon[used], towers.ids[used])
    keys = map_blocks(lambda file: cell_keys(*coordinates(file), float(cell_m)), files, "Binning")
    used, codes = number_values(keys)
    return Places(codes, len(used), *cell_centres(used, float(cell_m)))


def places_of(records: Records, cell_m: float) -> Ints:
    """The place of each record of one file."""
    return assign_places(records, cell_m=cell_m).of_records[0]


def coordinates(records: Records) -> tuple[Floats, Floats]:
    if records.lat is None or records.lon is None:
        raise InputError(f"{records.name} has place ids but no coordinates.")
    return records.lat, records.lon


def _named_places(files: tuple[Records, ...]) -> Places:
    columns = []
    for file in files:
        if file.place is None or file.place_ids is None:
            raise InputError(
                f"{file.name} has coordinates and the other file is read by place id, so their "
                "places cannot be compared. Add a table of towers that gives each id's position."
            )
        columns.append((file.place, file.place_ids))
    names, renumbered = number_values([ids for _, ids in columns])
    used, codes = number_values(
        [new[place] for new, (place, _) in zip(renumbered, columns, strict=True)]
    )
    return Places(codes, len(used), names=names[used])


def number_values(columns: list[np.ndarray]) -> tuple[np.ndarray, tuple[Ints, ...]]:
    """The sorted distinct values of all columns, and each column as positions among them."""
    factors = map_blocks(lambda column: pd.factorize(column, size_hint=1024), columns, "Binning")
    values = distinct(np.concatenate([seen for _, seen in factors]))
    return values, tuple(
        np.searchsorted(values, seen).astype(np.int32)[codes] for codes, seen in factors
    )


@dataclass(frozen=True)
class Clock:
    """Cuts time into slots. Stray dates get slots of their own, outside the `count` usual ones."""

    origin_us: int
    length_us: int
    count: int

    @classmethod
    def covering(cls, *files: Records, resolution: Resolution) -> "Clock":
        start = min(file.period_us[0] for file in files)
        end = max(file.period_us[1] for file in files)
        if resolution.time_bins is not None:
            length = math.ceil((end - start + 1) / resolution.time_bins)
            return cls(start, length, resolution.time_bins)
        length = round((resolution.window_min or DEFAULT_WINDOW_MIN) * MINUTE_US)
        return cls(start // length * length, length, end // length - start // length + 1)

    def slots(self, time_us: Ints) -> Ints:
        return (time_us - self.origin_us) // self.length_us


@dataclass(frozen=True, eq=False)
class Bins:
    """The occupied bins of one or more files, numbered from 0 in order of place."""

    files: tuple[Records, ...]
    places: Places
    clock: Clock
    of_records: tuple[Ints, ...]
    """For each file, the bin of each record."""
    place: Ints
    """The place of each bin."""
    slot: Ints
    """The time slot of each bin."""

    @cached_property
    def counts(self) -> tuple[csr_array, ...]:
        """For each file, the records of each person (rows) in each bin (columns)."""
        return tuple(
            map_blocks(
                lambda i: count_matrix(self.files[i], self.of_records[i], len(self.place)),
                range(len(self.files)),
                "Binning",
            )
        )


def bin_records(*files: Records, resolution: Resolution) -> Bins:
    places = assign_places(*files, cell_m=resolution.cell_m)
    clock = Clock.covering(*files, resolution=resolution)
    slots, slot_codes = number_values([clock.slots(file.time_us) for file in files])
    codes, place, slot = number_pairs(places.of_records, slot_codes)
    return Bins(files, places, clock, codes, place, slots[slot])


def number_pairs(
    majors: Sequence[Ints], minors: Sequence[Ints]
) -> tuple[tuple[Ints, ...], Ints, Ints]:
    """Number the distinct pairs of two kinds of code, across several columns, in order of major.

    Returns each column's numbers, then the major and the minor code of each number.
    """
    major, minor = (np.concatenate(codes, dtype=np.int32) for codes in (majors, minors))
    starts = starts_of(np.bincount(major))
    latest = np.full(minor.max(initial=0) + 1, -1, np.int32)
    grouped, codes, pair_major, pair_minor = (np.empty(len(major), np.int32) for _ in range(4))
    filled = grouped, codes, pair_major, pair_minor
    pairs = _number_pairs(major, minor, starts, starts.copy(), latest, filled)
    columns = np.split(codes, np.cumsum([len(column) for column in majors])[:-1])
    return tuple(columns), pair_major[:pairs].copy(), pair_minor[:pairs].copy()


def count_matrix(records: Records, labels: Ints, label_count: int) -> csr_array:
    """How many of each person's records (rows) carry each label (columns)."""
    return tally(records.starts, labels, label_count)


def tally(
    starts: Ints, labels: Ints, label_count: int, weights: Ints | Floats | None = None
) -> csr_array:
    """Count the labels (columns) in each run (rows) that `starts` marks off."""
    values = np.ones(len(labels), np.int32) if weights is None else weights.copy()
    parts = values, labels.astype(np.int32), starts.astype(np.int32)
    counts = csr_array(parts, shape=(len(starts) - 1, label_count))
    counts.sum_duplicates()
    return counts


@compiled_in_place
def _number_pairs(
    major: Ints, minor: Ints, cursor: Ints, ends: Ints, latest: Ints, filled: tuple[Ints, ...]
) -> int:
    """Number the distinct (major, minor) pairs in linear time, and return how many there are.

    The rows are grouped by major with a counting sort, numbered within each group, and put back in
    their order. `cursor` and `ends` must both hold the start of each group. `latest` is scratch
    space for the last number given to each minor.
    """
    (grouped, codes, pair_major, pair_minor), pairs = filled, 0
    for i in range(len(major)):
        grouped[ends[major[i]]] = minor[i]
        ends[major[i]] += 1

    for value in range(len(cursor) - 1):
        first = pairs
        for j in range(cursor[value], ends[value]):
            if latest[grouped[j]] < first:
                latest[grouped[j]] = pairs
                pair_major[pairs], pair_minor[pairs] = value, grouped[j]
                pairs += 1
            grouped[j] = latest[grouped[j]]

    for i in range(len(major)):
        codes[i] = grouped[cursor[major[i]]]
        cursor[major[i]] += 1
    return pairs
