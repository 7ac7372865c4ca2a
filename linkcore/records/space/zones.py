"""The user's own zones, as named polygons in degrees."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints, Texts
from linkcore.core.geometry import DEGREE_M, position_keys, positions_of
from linkcore.records.binning import coordinates
from linkcore.records.table import Records


@dataclass(frozen=True, eq=False)
class Zones:
    """Named polygons. Where two overlap or touch, a position belongs to the first."""

    names: Texts
    shapes: np.ndarray = field(repr=False)
    name: str = "zones"
    sha256: str | None = None
    path: Path | None = None

    @cached_property
    def width_m(self) -> float:
        """The side of a square with the median zone's area."""
        import shapely

        area = shapely.area(self.shapes) * np.cos(np.radians(self._inner[0]))
        return max(float(np.sqrt(np.median(area))) * DEGREE_M, 1.0)

    @cached_property
    def _inner(self) -> tuple[Floats, Floats]:
        """A point of each zone that no earlier one covers."""
        import shapely

        inner = shapely.point_on_surface(self.shapes)
        for zone, earlier in shapely.STRtree(self.shapes).query(inner, "intersects").T:
            if earlier < zone:
                rest = self.shapes[zone].difference(shapely.union_all(self.shapes[:zone]))
                inner[zone] = inner[zone] if rest.is_empty else rest.point_on_surface()
        return shapely.get_y(inner), shapely.get_x(inner)

    def find(self, lat: Floats, lon: Floats) -> Ints:
        """The zone of each position; -1 outside every zone."""
        import shapely

        position, keys = pd.factorize(position_keys(lat, lon), sort=True)
        (lat, lon), zone = positions_of(keys), np.full(len(keys), -1)
        shapely.prepare(self.shapes)
        for number, (west, south, east, north) in enumerate(shapely.bounds(self.shapes)):
            band = slice(*np.searchsorted(lat, [south - 1e-7, north + 1e-7]))
            is_near = (lon[band] >= west) & (lon[band] <= east) & (zone[band] < 0)
            near = band.start + np.flatnonzero(is_near)
            zone[near[shapely.intersects_xy(self.shapes[number], lon[near], lat[near])]] = number
        return zone[position]

    def locate(self, records: Records) -> Ints:
        return self.find(*coordinates(records))

    def snap(self, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
        return self.centres(self.find(lat, lon))

    def centres(self, keys: Ints, level: Ints | int = 0) -> tuple[Floats, Floats]:
        lat, lon = (np.append(degrees, np.nan)[keys] for degrees in self._inner)
        return lat, lon

    def columns(self, keys: Ints, level: Ints | int = 0) -> dict[str, Any]:
        return {"zone": self.names[keys]}

    def outlines(self, keys: Ints) -> tuple[Floats, Floats]:
        """Latitudes and longitudes round these zones, simplified, with NaN between the rings."""
        import shapely

        parts = shapely.get_parts(shapely.simplify(self.shapes[keys], self.width_m / DEGREE_M / 40))
        points, ring = shapely.get_coordinates(shapely.get_exterior_ring(parts), return_index=True)
        lon, lat = np.insert(points, np.flatnonzero(np.diff(ring)) + 1, np.nan, axis=0).T
        return lat, lon
