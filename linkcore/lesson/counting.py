"""The same table of counts three ways: as it is, with a minimum, and with noise."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from linkcore.lesson.town import SEED, from_centre_km, town
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.workbench import Workbench

MINIMUM, EPSILON, CELL_M = 10, 1, 1000
_DAY_SHOWN = "2024-02-13"


@dataclass(frozen=True, eq=False)
class CountedTown:
    squares: pd.DataFrame
    """One day's `count` in each square, with its `size_km` and its centre's `position_km`."""
    alone: int
    """The people who have a count to themselves on some day."""
    detected: int
    """The people whose presence is plain to someone who knows everyone else's data."""
    heat_map_error: float


@cache
def counted_towns() -> tuple[CountedTown, ...]:
    bench, risk = Workbench(Study(town())), RiskSettings(attackers=("acquaintance",), seed=SEED)
    plain = Protections(cell_m=CELL_M, period="day")
    return tuple(
        _counted(bench, Plan(risk, protections, release="totals"))
        for protections in (
            plain,
            plain.updated(min_people=MINIMUM),
            plain.updated(epsilon=EPSILON),
        )
    )


def _counted(bench: Workbench, plan: Plan) -> CountedTown:
    found = bench.assess(plan)
    table = found.scene.release.publication.to_frame()
    day = table[table["period"] == _DAY_SHOWN]
    squares = day[["count"]].assign(
        size_km=day["size_m"] / 1000,
        position_km=from_centre_km(day["lat"].to_numpy(), day["lon"].to_numpy()),
    )
    assert found.ceiling is not None
    return CountedTown(
        squares,
        found.singling_out.exposed or 0,
        found.ceiling.exposed or 0,
        bench.usefulness(plan).heat_map_error,
    )
