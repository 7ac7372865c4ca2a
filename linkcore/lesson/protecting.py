"""Protections for a class to bet on, each tried against someone with a few sightings."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from linkcore.lesson.narrowing import SHARP, SIGHTINGS
from linkcore.lesson.town import SEED, town
from linkcore.records.study import Study
from linkcore.release.plan import Plan
from linkcore.release.protections import Protections
from linkcore.release.settings import RiskSettings
from linkcore.risk.workbench import Workbench

WITNESS = RiskSettings(
    sightings=SIGHTINGS, sighting_m=SHARP.cell_m, sighting_min=SHARP.window_min or 0, seed=SEED
)
PREDICTIONS = ("Under a third", "One to two thirds", "Over two thirds")

_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Trial:
    """A protection with a slider that runs from 0 to `strongest`."""

    action: str
    """What is done, with {} for the slider's value."""
    slider: str
    strongest: int
    step: int
    protections: Callable[[int], Protections]
    moral: str


TRIALS = {
    "Blur places": Trial(
        "Blur places to {} km squares",
        "Width of a square (km)",
        10,
        1,
        lambda km: Protections(cell_m=1000 * km or None),
        "The map is ruined, yet the times alone give people away.",
    ),
    "Drop records": Trial(
        "Drop {}% of the records",
        "Records dropped (%)",
        90,
        10,
        lambda percent: Protections(sampled_share=1 - percent / 100),
        "The records that remain still show each person's habits.",
    ),
    "Blur places and times": Trial(
        "Keep only dates and {} km squares",
        "Width of a square (km), with dates only",
        10,
        1,
        lambda km: Protections(cell_m=1000 * km or None, window_min=24 * 60),
        "Two protections together do far more, but little of the map is left.",
    ),
}


@dataclass(frozen=True)
class TrialResult:
    singled_out: int
    people: int
    heat_map_error: float
    records_kept: float
    """As a share of the original's."""

    @property
    def prediction(self) -> str:
        """The one of `PREDICTIONS` that came true."""
        return PREDICTIONS[min(3 * self.singled_out // self.people, 2)]


@cache
def try_protection(name: str, strength: int) -> TrialResult:
    plan, bench = Plan(WITNESS, TRIALS[name].protections(strength)), _bench()
    with _one_at_a_time:
        count, use = bench.glance("acquaintance", plan).count, bench.usefulness(plan)
    return TrialResult(
        count.exposed or 0, count.of, use.heat_map_error, use.records_kept / use.records
    )


@cache
def _bench() -> Workbench:
    return Workbench(Study(town()))
