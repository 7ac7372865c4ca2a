"""The map of an invented town: a centre, a river, and districts strung along its roads.

A position is a complex number: metres east of the centre, plus i times metres north.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkcore.core.arrays import Floats, Ints
from linkcore.core.geometry import DEGREE_M

Positions = NDArray[np.complex128]

CENTRE_LAT, CENTRE_LON = 52.35, -0.95
"""Near Greenwich's meridian, so that UTC is also the town's clock."""
_ROADS = 7
_RIVER_HALF_WIDTH_M = 170.0


@dataclass(frozen=True, eq=False)
class Sites:
    """Places of one kind, in order of district, some far more popular than others."""

    position: Positions
    district: Ints
    popularity_below: Floats
    """The share of all visits that go to earlier sites, followed by a final 1."""

    def anywhere(self, uniform: Floats) -> Ints:
        """Sites in proportion to their popularity, from numbers uniform in [0, 1)."""
        return np.searchsorted(self.popularity_below[:-1], uniform, "right") - 1

    def within(self, district: Ints, uniform: Floats) -> Ints:
        """The same, among the sites of the given districts."""
        first = np.searchsorted(self.district, np.arange(self.district[-1] + 2))
        edges = self.popularity_below[first]
        return self.anywhere(edges[district] + uniform * np.diff(edges)[district])


@dataclass(frozen=True, eq=False)
class Layout:
    """District 0 is the centre. Each district has a station in its middle."""

    radius_m: float
    stations: Positions
    stadium: complex
    homes: Sites
    workplaces: Sites
    venues: Sites


def lay_out_town(residents: int, rng: np.random.Generator) -> Layout:
    """A town that grows with its residents, and becomes somewhat denser as it does."""
    radius_m = 4200 * (max(residents, 100) / 500) ** 0.4
    districts = max(8, round(15 * (residents / 500) ** 0.7))
    road = 2 * np.pi * (np.arange(_ROADS) + rng.uniform(-0.25, 0.25, _ROADS)) / _ROADS
    outward = np.linspace(0, 1, districts) ** 0.7
    bearing = road[np.arange(districts) * 3 % _ROADS] + rng.normal(0, 0.05, districts)
    off_road = (np.arange(districts) > 2 * _ROADS) & (rng.random(districts) < 0.55)
    bearing[off_road] = rng.uniform(0, 2 * np.pi, off_road.sum())
    heading = np.exp(1j * bearing)
    stations = _onto_land(radius_m * outward * heading, radius_m)
    size = rng.lognormal(0, 0.35, districts)

    def sites(count: int, central: float, along_m: float, across_m: float, spread: float) -> Sites:
        attraction = size * (1 + central * np.exp(-6 * outward))
        extra = rng.multinomial(count, attraction / attraction.sum())
        district = np.repeat(np.arange(districts), 1 + extra)
        along, across = rng.normal(size=(2, len(district)))
        offset = (along * along_m + 1j * across * across_m) * heading[district]
        offset[district == 0] = (along + 1j * across)[district == 0] * 450
        popularity = np.cumsum(rng.lognormal(0, spread, len(district)))
        return Sites(
            _onto_land(stations[district] + offset, radius_m),
            district,
            np.append(0, popularity / popularity[-1]),
        )

    return Layout(
        radius_m,
        stations,
        complex(_onto_land(np.array([radius_m * (0.33 - 0.3j)]), radius_m)[0]),
        homes=sites(2 * residents, central=0, along_m=400, across_m=270, spread=0.6),
        workplaces=sites(residents // 4, central=9, along_m=330, across_m=200, spread=1.1),
        venues=sites(residents, central=6, along_m=420, across_m=50, spread=1.3),
    )


def _onto_land(position: Positions, radius_m: float) -> Positions:
    """Leave a gap for a winding river, by moving everything on either bank away from it."""
    east = position.real / radius_m
    river = radius_m * (0.13 * np.sin(4.5 * east + 0.9) + 0.2 * east)
    return position + 1j * np.where(position.imag > river, 1, -1) * _RIVER_HALF_WIDTH_M


def degrees(position: Positions) -> tuple[Floats, Floats]:
    """Latitude and longitude, to about a metre."""
    lat = CENTRE_LAT + position.imag / DEGREE_M
    lon = CENTRE_LON + position.real / (DEGREE_M * np.cos(np.radians(CENTRE_LAT)))
    return lat.round(5), lon.round(5)
