"""The zones that totals and flows are counted in. Each has a whole number as its key."""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from linkcore.core.arrays import Floats, Ints, Texts
from linkcore.core.geometry import position_keys, positions_of, square_centres, square_keys
from linkcore.records.binning import coordinates
from linkcore.records.space.areas import Coverage, rounded
from linkcore.records.table import Records

_TILE_M = 16_000
_LOW_BITS = 2**32 - 1


class Zoning(Protocol):
    """A division of the map into zones. `level` is how many times a zone has been merged."""

    def locate(self, records: Records) -> Ints:
        """The key of each record's zone; -1 outside every zone."""

    def centres(self, keys: Ints, level: Ints | int = 0) -> tuple[Floats, Floats] | None:
        """The latitude and longitude of each zone; None if the zones are not on a map."""

    def columns(self, keys: Ints, level: Ints) -> dict[str, Any]:
        """The columns that name these zones in an export."""


@dataclass(frozen=True)
class Squares:
    """Squares that merge exactly, four at a time, up to tiles that are fixed to the globe."""

    width_m: float

    @property
    def levels(self) -> int:
        """How many merges turn a square into a tile."""
        return max(2, int(math.log2(_TILE_M / self.width_m)))

    def keys(self, lat: Floats, lon: Floats) -> Ints:
        return square_keys(lat, lon, float(self.width_m * 2**self.levels), 2**self.levels)

    def locate(self, records: Records) -> Ints:
        return self.keys(*coordinates(records))

    def merged(self, keys: Ints, times: Ints | int) -> Ints:
        return keys >> 32 >> times << 32 | (keys & _LOW_BITS) >> times

    def split(self, keys: Ints, times: int) -> Ints:
        """The squares inside these merged ones."""
        north, east = np.indices((2**times, 2**times)).reshape(2, -1)
        return ((keys[:, None] << times) + (north << 32 | east)).ravel()

    def centres(self, keys: Ints, level: Ints | int = 0) -> tuple[Floats, Floats]:
        across = 2 ** (self.levels - level) * np.ones(len(keys), np.int64)
        return rounded(*square_centres(keys, float(self.width_m * 2**self.levels), across), 6)

    def snap(self, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
        return self.centres(self.keys(lat, lon))

    def columns(self, keys: Ints, level: Ints) -> dict[str, Any]:
        lat, lon = self.centres(keys, level)
        size_m = int(self.width_m) if self.width_m % 1 == 0 else self.width_m
        return {"lat": lat, "lon": lon, "size_m": size_m * 2 ** level.astype(np.int64)}


@dataclass(frozen=True)
class Points:
    """Every distinct position is a zone."""

    def locate(self, records: Records) -> Ints:
        return position_keys(*coordinates(records))

    def centres(self, keys: Ints, level: Ints | int = 0) -> tuple[Floats, Floats]:
        return rounded(*positions_of(keys), 7)

    def columns(self, keys: Ints, level: Ints) -> dict[str, Any]:
        lat, lon = self.centres(keys)
        return {"lat": lat, "lon": lon, "size_m": np.zeros(len(keys), int)}


@dataclass(frozen=True, eq=False)
class PlaceIds:
    names: Texts

    def locate(self, records: Records) -> Ints:
        return np.asarray(records.place).astype(np.int64)

    def centres(self, keys: Ints, level: Ints | int = 0) -> None:
        return None

    def columns(self, keys: Ints, level: Ints) -> dict[str, Any]:
        return {"zone": self.names[keys]}


@dataclass(frozen=True)
class TowerAreas:
    coverage: Coverage

    @property
    def names(self) -> Texts:
        return self.coverage.towers.ids

    def locate(self, records: Records) -> Ints:
        return self.coverage.nearest(*coordinates(records))

    def centres(self, keys: Ints, level: Ints | int = 0) -> tuple[Floats, Floats]:
        return self.coverage.towers.lat[keys], self.coverage.towers.lon[keys]

    def columns(self, keys: Ints, level: Ints) -> dict[str, Any]:
        return {"zone": self.names[keys]}
