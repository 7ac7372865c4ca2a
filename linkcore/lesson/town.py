"""The invented town that the tour's larger examples share."""

from functools import cache

import numpy as np

from linkcore.core.arrays import Floats
from linkcore.core.geometry import DEGREE_M
from linkcore.records.table import Records
from linkcore.simulation.layout import CENTRE_LAT, CENTRE_LON, Positions
from linkcore.simulation.services import Service
from linkcore.simulation.town import simulate_town

SEED = 8
RESIDENTS = 500
DAYS = 28


@cache
def town() -> Records:
    """What a phone app recorded of the residents."""
    app = Service(120, activity_spread=0.4, use=(0.8, 0.9, 1, 1), round_the_clock=0.3)
    return simulate_town(RESIDENTS, seed=SEED, days=DAYS, overlap=1, a=app, b=Service(1)).a


def from_centre_km(lat: Floats | None, lon: Floats | None) -> Positions:
    """Kilometres east of the town's centre, plus i times kilometres north."""
    east = (np.asarray(lon) - CENTRE_LON) * np.cos(np.radians(CENTRE_LAT))
    return (east + 1j * (np.asarray(lat) - CENTRE_LAT)) * DEGREE_M / 1000
