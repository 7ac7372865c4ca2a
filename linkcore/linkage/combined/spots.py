"""The spots of two files: the smallest cells, towers or place ids that the attack tells apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import DEGREE_M, EARTH_RADIUS_M, unit_vectors
from linkcore.records.binning import assign_places, coordinates, count_matrix
from linkcore.records.space.areas import Grid
from linkcore.records.table import Records

MOST_PLACES = 320
"""The spots that are kept for one person's habits."""
FARTHEST_M = 3e6
"""All greater distances are alike. Place ids are set further apart than this."""
_SIZES_M = (20.0, 60.0, 180.0)
_TOWN_RADIUS_M, _GREATEST_ZOOM = 2000.0, 20.0


@dataclass(frozen=True, eq=False)
class Spots:
    position: Floats
    """x, y and z in magnified metres, as three rows."""
    degrees: tuple[Floats, Floats] | None
    """Latitudes and longitudes. Place ids have none."""
    zoom: float = 1.0
    """A building or a field is magnified to the size of a town, so that one ladder of distances
    serves for all."""

    def __len__(self) -> int:
        return self.position.shape[1]

    def cells(self, size_m: float, shift: float = 0.0) -> Ints:
        """Each spot's cell, numbered from 0, in a grid that is moved by `shift` of a cell."""
        if self.degrees is None:
            return np.arange(len(self))
        step = shift * size_m / self.zoom / DEGREE_M
        lat, lon = self.degrees
        return pd.factorize(self.grid(size_m).keys(lat + step, lon + step))[0]

    def grid(self, size_m: float) -> Grid:
        return Grid(size_m / self.zoom)


def find_spots(first: Records, second: Records) -> tuple[Spots, tuple[Ints, ...]]:
    """The spots, and each file's spot for each record."""
    files = first, second
    if first.by_place or second.by_place:
        places = assign_places(*files)
        lattice = np.stack(np.unravel_index(np.arange(places.count), (1024,) * 3))
        return Spots((lattice * 2 * FARTHEST_M).astype(np.float32), None), places.of_records
    centre, zoom = _centre_and_zoom(files)
    for size_m in _SIZES_M:
        places = assign_places(*files, cell_m=size_m / zoom)
        counts = [
            np.diff(count_matrix(file, codes, places.count).indptr)
            for file, codes in zip(files, places.of_records, strict=True)
        ]
        if max(np.quantile(each, 0.75) for each in counts) <= MOST_PLACES:
            break
    degrees = np.asarray(places.lat), np.asarray(places.lon)
    position = (unit_vectors(*degrees) - centre).T * (EARTH_RADIUS_M * zoom)
    return Spots(np.ascontiguousarray(position, np.float32), degrees, zoom), places.of_records


def _centre_and_zoom(files: tuple[Records, Records]) -> tuple[Floats, float]:
    """From each person's first, middle and last record, which no order of rows can change."""
    parts = []
    for file in files:
        first, last = file.starts[:-1], file.starts[1:] - 1
        rows = np.concatenate([first, (first + last) // 2, last])
        parts.append(unit_vectors(*(axis[rows] for axis in coordinates(file))))
    points = np.vstack(parts)
    centre = np.median(points, axis=0)
    radius_m = np.quantile(np.linalg.norm(points - centre, axis=1), 0.98) * EARTH_RADIUS_M
    return centre, float(np.clip(_TOWN_RADIUS_M // max(radius_m, 1), 1, _GREATEST_ZOOM))
