"""Moves each position by planar Laplace noise (Andrés et al. 2013)."""

import numpy as np

from linkcore.core.geometry import EARTH_RADIUS_M
from linkcore.core.units import length_label
from linkcore.records.space.areas import rounded
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection, has_coordinates
from linkcore.release.secret import uniform

_DECIMALS = 5


def add_noise(draft: Draft, mean_m: float, secret: bytes) -> Draft:
    """Any bearing, and a distance that is Gamma(2, 1/ε), where ε = 2 / `mean_m`.

    The result is rounded to about a metre, as the last digits of a float can betray its origin.
    """
    lat, lon = np.radians(draft.position())
    first, second, turn = uniform(secret, 3 * len(draft)).reshape(3, -1)
    arc, bearing = -np.log(first * second) * mean_m / 2 / EARTH_RADIUS_M, 2 * np.pi * turn
    north, east = np.sin(arc) * np.cos(bearing), np.sin(arc) * np.sin(bearing)
    outward = np.cos(arc) * np.cos(lat) - north * np.sin(lat)
    upward = np.cos(arc) * np.sin(lat) + north * np.cos(lat)
    new_lat = np.degrees(np.arctan2(upward, np.hypot(outward, east)))
    new_lon = (np.degrees(lon + np.arctan2(east, outward)) + 180) % 360 - 180
    moved = draft.moved_to(*rounded(new_lat, new_lon, _DECIMALS))
    return moved.through(displacement_m=mean_m, areas=None)


PROTECTION = Protection(
    "noise_m",
    add_noise,
    Limits(1, 1e6),
    "Noise",
    length_label,
    "{} of noise",
    "Each position is moved at random, this far on average (planar Laplace noise, ε = 2 "
    "divided by this distance). An attacker can average it away where someone often returns.",
    (50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000),
    has_coordinates,
)
