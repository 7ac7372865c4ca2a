"""The spots of two files: the smallest cells, towers or place ids that the attack tells apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import DEGREE_M, EARTH_RADIUS_M, unit_vectors
from linkcore.records.binning import assign_places, coordinates, count_matrix
from linkcore.records.space.areas import Grid
from linkcore.records.table import Records

MOST_FREQUENT_PLACES = 320
"""The most spots that are kept as one person's frequent places."""
FARTHEST_M = 3e6
"""Distances are capped at this. Place ids get made-up positions that are further apart."""
_SIZES_M = (20.0, 60.0, 180.0)
"""Cell sizes. The first is used at which three quarters of each file's people keep all their
spots."""
_TOWN_RADIUS_M, _GREATEST_ZOOM = 2000.0, 20.0


@dataclass(frozen=True, eq=False)
class Spots:
    position: Floats
    """x, y and z in metres times `zoom`, as three rows."""
    degrees: tuple[Floats, Floats] | None
    """Latitudes and longitudes. Place ids have none."""
    zoom: float = 1.0
    """The factor that enlarges a small site to the size of a town, so that the same `SCALES_M` suit
    both."""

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
        if max(np.quantile(each, 0.75) for each in counts) <= MOST_FREQUENT_PLACES:
            break
    degrees = np.asarray(places.lat), np.asarray(places.lon)
    position = (unit_vectors(*degrees) - centre).T * (EARTH_RADIUS_M * zoom)
    return Spots(np.ascontiguousarray(position, np.float32), degrees, zoom), places.of_records


def _centre_and_zoom(files: tuple[Records, Records]) -> tuple[Floats, float]:
    """The centre of both files as a unit vector, and the zoom.

    They are estimated from each person's first, middle and last record, so the order of people does
    not matter.
    """
    parts = []
    for file in files:
        first, last = file.starts[:-1], file.starts[1:] - 1
        rows = np.concatenate([first, (first + last) // 2, last])
        parts.append(unit_vectors(*(axis[rows] for axis in coordinates(file))))
    points = np.vstack(parts)
    centre = np.median(points, axis=0)
    radius_m = np.quantile(np.linalg.norm(points - centre, axis=1), 0.98) * EARTH_RADIUS_M
    return centre, float(np.clip(_TOWN_RADIUS_M // max(radius_m, 1), 1, _GREATEST_ZOOM))
