"""Ways to divide the map: a grid of cells, and the areas that towers serve."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import EARTH_RADIUS_M, cell_centres, cell_keys, unit_vectors
from linkcore.records.table import Towers

if TYPE_CHECKING:
    from scipy.spatial import KDTree

_CENTRE_DECIMALS = 6


@dataclass(frozen=True)
class Grid:
    """Square cells, fixed to the globe."""

    width_m: float

    def keys(self, lat: Floats, lon: Floats) -> Ints:
        return cell_keys(lat, lon, float(self.width_m))

    def centres(self, keys: Ints) -> tuple[Floats, Floats]:
        return rounded(*cell_centres(keys, float(self.width_m)), _CENTRE_DECIMALS)

    def snap(self, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
        return self.centres(self.keys(lat, lon))


@dataclass(frozen=True)
class Coverage:
    """Each position belongs to the nearest tower."""

    towers: Towers

    @cached_property
    def width_m(self) -> float:
        """The median distance from a tower to the next."""
        if len(self.towers.ids) < 2:
            return EARTH_RADIUS_M
        chord = np.asarray(self._tree.query(self._tree.data, k=2)[0])[:, 1]
        return max(float(np.median(chord)) * EARTH_RADIUS_M, 1.0)

    def nearest(self, lat: Floats, lon: Floats) -> Ints:
        return np.asarray(self._tree.query(unit_vectors(lat, lon), workers=-1)[1])

    def snap(self, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
        tower = self.nearest(lat, lon)
        return self.towers.lat[tower], self.towers.lon[tower]

    @cached_property
    def _tree(self) -> "KDTree":
        from scipy.spatial import KDTree

        return KDTree(unit_vectors(self.towers.lat, self.towers.lon))


def rounded(lat: Floats, lon: Floats, decimals: int) -> tuple[Floats, Floats]:
    # Adding zero turns -0.0 into 0.0. The sign would reveal which side of zero the value was on.
    return lat.round(decimals) + 0.0, lon.round(decimals) + 0.0
