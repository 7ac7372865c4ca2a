"""A witness recalls one sighting after another, until only one resident fits them all."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from linkcore.core.arrays import Flags
from linkcore.lesson.town import SEED, from_centre_km, town
from linkcore.records.binning import Resolution, bin_records
from linkcore.risk.uniqueness.unicity import measure_unicity

SIGHTINGS = 4
VAGUE = Resolution(cell_m=1000, window_min=24 * 60)
SHARP = Resolution(cell_m=500, window_min=60)
_EVEN_FALL = 3
"""The example is one in which each sighting divides the candidates by at least this."""


@dataclass(frozen=True, eq=False)
class Sighting:
    day: int
    """The first day is 1."""
    position_km: complex
    fits: Flags
    """The residents who fit this sighting and all those before it."""

    @property
    def candidates(self) -> int:
        return int(self.fits.sum())


@dataclass(frozen=True, eq=False)
class Narrowing:
    target: int
    sightings: tuple[Sighting, ...]
    alone_if_vague: int
    """The residents whom as many sightings, drawn at random, single out."""
    alone_if_sharp: int


@cache
def narrowing() -> Narrowing:
    """An example in which every sighting rules out many people, and the whole town's counts."""
    records = town()
    bins = bin_records(records, resolution=VAGUE)
    was_in = bins.counts[0].toarray() > 0
    rng = np.random.default_rng(SEED)
    while True:
        target = int(rng.integers(records.people))
        seen = np.sort(rng.choice(np.flatnonzero(was_in[target]), SIGHTINGS))
        seen = seen[np.argsort(bins.slot[seen], kind="stable")]
        fits = np.logical_and.accumulate(was_in[:, seen].T)
        left = fits.sum(axis=1)
        if left[-1] == 1 and (left[:-1] >= _EVEN_FALL * left[1:]).all():
            break
    positions = from_centre_km(bins.places.lat, bins.places.lon)[bins.place[seen]]
    sightings = map(Sighting, (bins.slot[seen] + 1).tolist(), positions.tolist(), fits)
    return Narrowing(target, tuple(sightings), _alone(VAGUE), _alone(SHARP))


def _alone(known: Resolution) -> int:
    found = measure_unicity(
        town(), SIGHTINGS, cell_m=known.cell_m, window_min=known.window_min, seed=SEED
    )
    return found.count.exposed or 0
