"""Distances and equal-sized cells on the globe."""

import math

import numpy as np

from linkcore.core.arrays import Floats, Ints, compiled

EARTH_RADIUS_M = 6_371_008.8
DEGREE_M = EARTH_RADIUS_M * math.pi / 180
_COLUMN_BITS = 32
"""A cell's key has its row in the high bits, and its column in this many low bits."""


def unit_vectors(lat: Floats, lon: Floats) -> Floats:
    """Points on the unit sphere, where the nearest in a straight line is the nearest over land."""
    phi, theta = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(theta), np.cos(phi) * np.sin(theta), np.sin(phi)], -1)


def distance_m(lat1: Floats, lon1: Floats, lat2: Floats, lon2: Floats) -> Floats:
    """Great-circle distance."""
    chord = np.linalg.norm(unit_vectors(lat1, lon1) - unit_vectors(lat2, lon2), axis=-1)
    return 2 * EARTH_RADIUS_M * np.arcsin(np.minimum(chord / 2, 1))


@compiled
def _band(row: int, cell_m: float) -> tuple[float, int]:
    """The middle latitude of a band of cells, and how many cells go round it."""
    height = cell_m / DEGREE_M
    south = row * height - 90
    middle = (south + min(south + height, 90.0)) / 2
    return middle, max(1, round(360 * math.cos(math.radians(middle)) / height))


def cell_keys(lat: Floats, lon: Floats, cell_m: float) -> Ints:
    """The grid cell of each point, as an int64.

    The grid is fixed to the globe, so no point's cell depends on the other points. It has bands
    `cell_m` high, each cut into as many cells of that width as fit round it.
    """
    return square_keys(lat, lon, cell_m, 1)


def cell_centres(keys: Ints, cell_m: float) -> tuple[Floats, Floats]:
    """Latitude and longitude of the middle of each cell."""
    return square_centres(keys, cell_m, np.ones(len(keys), np.int64))


def offset(lat: Floats, lon: Floats, north_m: Floats, east_m: Floats) -> tuple[Floats, Floats]:
    """Move each position north and east. The step must be much shorter than the Earth's radius."""
    east = east_m / DEGREE_M / np.maximum(np.cos(np.radians(lat)), 0.01)
    return np.clip(lat + north_m / DEGREE_M, -90, 90), (lon + east + 180) % 360 - 180


def position_keys(lat: Floats, lon: Floats) -> Ints:
    """Equal for positions that agree to seven decimals, and ordered from south to north."""
    north, east = (np.rint(degrees * 1e7).astype(np.int64) for degrees in (lat + 90, lon + 180))
    return north << _COLUMN_BITS | east


def positions_of(keys: Ints) -> tuple[Floats, Floats]:
    """The inverse of `position_keys`."""
    return (keys >> _COLUMN_BITS) / 1e7 - 90, (keys & (1 << _COLUMN_BITS) - 1) / 1e7 - 180


@compiled
def cells_around(lat: Floats, lon: Floats, cell_m: float, reach: int) -> tuple[Ints, Ints, Floats]:
    """The cells within `reach` cells of each point.

    Returns where each point's cells start, their keys, and the distances to their centres.
    """
    starts = np.zeros(len(lat) + 1, np.int64)
    keys = np.empty(len(lat) * (2 * reach + 1) ** 2, np.int64)
    apart_m, count = np.empty(len(keys), np.float32), 0
    for i in range(len(lat)):
        own = int((min(lat[i], 90 - 1e-9) + 90) * DEGREE_M / cell_m)
        for row in range(max(own - reach, 0), min(own + reach, int(180 * DEGREE_M / cell_m)) + 1):
            middle, columns = _band(row, cell_m)
            across, north = (lon[i] + 180) / 360 * columns, (middle - lat[i]) * DEGREE_M / cell_m
            for column in range(int(across) - reach, int(across) + reach + 1):
                apart = math.sqrt(north**2 + (column + 0.5 - across) ** 2)
                if apart <= reach + 0.25:
                    keys[count] = (row << _COLUMN_BITS) | column % columns
                    apart_m[count] = apart * cell_m
                    count += 1
        starts[i + 1] = count
    return starts, keys[:count], apart_m[:count]


@compiled
def square_keys(lat: Floats, lon: Floats, tile_m: float, across: int) -> Ints:
    """The square of each point, when each grid cell of `tile_m` is cut `across` by `across`."""
    keys = np.empty(len(lat), np.int64)
    last_band, columns = -1, 1
    for i in range(len(lat)):
        row = int((min(lat[i], 90 - 1e-9) + 90) * DEGREE_M / tile_m * across)
        if row // across != last_band:
            last_band, columns = row // across, _band(row // across, tile_m)[1] * across
        keys[i] = (row << _COLUMN_BITS) | int((lon[i] + 180) / 360 * columns) % columns
    return keys


@compiled
def square_centres(keys: Ints, tile_m: float, across: Ints) -> tuple[Floats, Floats]:
    lat, lon = np.empty(len(keys)), np.empty(len(keys))
    for i in range(len(keys)):
        row, column = keys[i] >> _COLUMN_BITS, keys[i] & ((1 << _COLUMN_BITS) - 1)
        height = tile_m / across[i] / DEGREE_M
        south = row * height - 90
        lat[i] = (south + min(south + height, 90.0)) / 2
        lon[i] = (column + 0.5) / (_band(row // across[i], tile_m)[1] * across[i]) * 360 - 180
    return lat, lon
