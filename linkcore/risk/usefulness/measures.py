"""What a release is still good for, in plain units.

Each error is a total variation distance: the share of a picture that would have to move to make it
match the original's.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcore.core.cache import kept_with_first
from linkcore.core.geometry import distance_m
from linkcore.core.units import duration_label, length_label
from linkcore.records.moves import trips_in
from linkcore.records.table import HOUR_US, MINUTE_US
from linkcore.release.context import Need
from linkcore.release.publication import Counts, Traces
from linkcore.risk.scene import Scene
from linkcore.risk.usefulness.pictures import Pictures, before_and_after, error

_HALF_LOST_M, _HALF_LOST_MIN = 2000.0, 360.0
_MOST_OF_ONE_LOSS = 0.85
"""So that two releases which both lose one thing entirely can still be ranked by the rest."""
_MEAN_TO_MIDDLE = 0.3826
"""The mean distance from a point of a square to its middle, in widths."""
_MOST_ROWS = 200_000


@dataclass(frozen=True)
class Usefulness:
    kind: str
    people: int
    people_kept: int
    pseudonyms: int
    records: int
    """For trips and flows, the trips or moves."""
    records_kept: int
    records_outside: int
    """Outside every zone."""
    rows: int
    """Of the export."""
    moved_m: float | None
    """The mean distance from a released position to the true one; None for place ids."""
    moved_min: float
    """The mean gap between a released time and the true one."""
    heat_map_error: float
    """Of the shares by 1 km cell, zone or place id, from 0 to 1."""
    hourly_error: float
    """Of the shares by hour of the day."""
    has_time_of_day: bool
    flow_error: float
    """Of the shares of moves between places; 1 for totals."""
    figure_error: float | None
    """For totals and flows, of the published table beside the exact one."""
    loss: float
    """One figure to rank releases by, from 0 (all that is needed is there) to 1 (nothing is)."""

    @property
    def is_worth_releasing(self) -> bool:
        """False if it is nearly empty: of people, of records, or of anything that they show."""
        if self.figure_error is not None:
            return bool(self.rows) and self.figure_error <= 0.8
        return (
            2 * self.people_kept >= self.people
            and self.records_kept >= min(self.records / 20, 20 * self.people)
            and self.records_kept >= min(self.records / 2, 2 * self.people)
            and self.heat_map_error <= 0.8
        )


@kept_with_first
def pictures_of(scene: Scene) -> tuple[Pictures, Pictures]:
    """Of the original and of the release."""
    return before_and_after(scene.release, scene.study.zones)


def measure_usefulness(scene: Scene, need: Need) -> Usefulness:
    publication, provenance, kind = (
        scene.release.publication,
        scene.release.provenance,
        scene.method.kind,
    )
    (before, after), original = pictures_of(scene), scene.original
    people, people_kept = scene.population.people, int(scene.is_released.sum())
    records = (
        provenance.available
        if kind == "flows"
        else len(trips_in(original)[0] if kind == "trips" else original)
    )
    kept, (moved_m, moved_min) = len(provenance.source_row), _moved(scene)
    heat, hourly = error(before.heat_map, after.heat_map), error(before.hourly, after.hourly)
    figure_error = _figure_error(scene) if isinstance(publication, Counts) else None
    flow_error = {"totals": 1.0, "flows": figure_error}.get(kind, error(before.flows, after.flows))

    calendar = scene.channel.calendar
    has_clock = scene.channel.length_us < 24 * HOUR_US and bool(calendar or figure_error is None)
    losses = [max(heat, (moved_m or 0) / ((moved_m or 0) + _HALF_LOST_M) * (kind != "totals"))]
    if figure_error is None:
        losses += [
            1 - people_kept / people,
            (1 - kept / max(records, 1)) / (2 if kind == "traces" else 1),
        ]
    else:
        losses = [heat, figure_error] if kind == "flows" else [max(heat, figure_error)]
    if kind == "traces":
        losses.append((1 - people_kept / max(len(provenance.owner), 1)) / 2)
    if need.period in ("hour", "hour_of_day") or (need.period is None and figure_error is None):
        flat = error(before.hourly, pd.Series(1 / 24, range(24)))
        losses.append(min(hourly / max(flat, 0.05), 1) if has_clock else 1)
    if need.period is None and kind == "traces":
        losses.append(moved_min / (moved_min + 20 * _HALF_LOST_MIN) / 2)
    return Usefulness(
        kind=kind,
        people=people,
        people_kept=people_kept,
        pseudonyms=len(provenance.owner) if kind == "traces" else 0,
        records=records,
        records_kept=kept,
        records_outside=provenance.outside,
        rows=len(publication),
        moved_m=moved_m,
        moved_min=moved_min,
        heat_map_error=heat,
        hourly_error=hourly,
        has_time_of_day=has_clock,
        flow_error=1.0 if flow_error is None else flow_error,
        figure_error=figure_error,
        loss=_overall(losses) if len(publication) else 1.0,
    )


def _overall(losses: list[float]) -> float:
    """A release is only as useful as the worst of what it keeps, so the shares kept multiply."""
    return 1 - math.prod(1 - min(max(loss, 0), _MOST_OF_ONE_LOSS + loss / 20) for loss in losses)


def _moved(scene: Scene) -> tuple[float | None, float]:
    """In metres and in minutes."""
    publication, original, channel = scene.release.publication, scene.original, scene.channel
    step = len(scene.release.provenance.source_row) // _MOST_ROWS + 1
    row = scene.release.provenance.source_row[::step]
    if not len(row):
        return None, 0.0
    moved_min = channel.length_us / 2 / MINUTE_US
    if (isinstance(publication, Counts) and not channel.calendar) or (
        channel.calendar and channel.calendar.is_cyclic
    ):
        moved_min = original.days * 1440 / 2
    if original.by_place:
        return None, moved_min
    if isinstance(publication, Counts):
        width_m = np.average(
            channel.width_m * 2.0**publication.figures.level, weights=publication.count
        )
        return float(np.hypot(_MEAN_TO_MIDDLE * width_m, channel.displacement_m)), moved_min
    shown = publication.records if isinstance(publication, Traces) else publication.starts
    (lat, lon), (true_lat, true_lon) = shown.location, original.location
    return float(
        distance_m(true_lat[row], true_lon[row], lat[::step], lon[::step]).mean()
    ), moved_min


def _figure_error(scene: Scene) -> float:
    """A merged figure is spread evenly over the squares that it stands for."""
    counts, exact = scene.release.counts, scene.release.provenance.exact
    if not len(counts) or exact is None:
        return 1.0
    figures, true = exact
    holder = counts.figures.find(figures, counts.zoning)
    spread = counts.count / 4.0 ** (counts.figures.level * len(figures.zones)) / counts.count.sum()
    return max(
        0.0,
        round(1 - float(np.minimum(true / true.sum(), spread[holder] * (holder >= 0)).sum()), 12),
    )


def describe_usefulness(usefulness: Usefulness, unit: str = "people") -> dict[str, str]:
    """The name and value of each measure that means something for this kind of release."""
    u, moved_m = usefulness, usefulness.moved_m
    rows = {"trips": "Trips", "flows": "Moves"}.get(u.kind, "Records")
    is_counted = u.figure_error is not None
    kept = "counted" if is_counted else "kept"
    facts = {
        "Figures": is_counted and f"{u.rows:,}",
        f"{unit.capitalize()} {kept}": f"{u.people_kept:,} of {u.people:,}",
        f"{rows} {kept}": f"{u.records_kept:,} of {u.records:,}",
        "Records outside every zone": u.records_outside and f"{u.records_outside:,}",
        "Pseudonyms": u.pseudonyms > u.people_kept and f"{u.pseudonyms:,}",
        "Places moved by": not is_counted and moved_m and length_label(_rounded(moved_m, 1000)),
        "Times moved by": u.kind == "traces"
        and u.moved_min
        and duration_label(_rounded(u.moved_min, 60, 1440)),
        "Heat map error": f"{u.heat_map_error:.0%}",
        "Daily rhythm error": u.has_time_of_day and f"{u.hourly_error:.0%}",
        "Time of day": not u.has_time_of_day and "Not shown",
        "Flow error": u.kind != "totals" and f"{u.flow_error:.0%}",
        "Error in the figures": u.kind == "totals" and f"{u.figure_error:.0%}",
        "Usefulness lost": f"{u.loss:.0%}",
    }
    return {name: value for name, value in facts.items() if isinstance(value, str)}


def _rounded(value: float, *larger_units: int) -> float:
    """To a tenth of the largest unit that it reaches, or else to a whole number."""
    step = max((unit / 10 for unit in larger_units if value >= unit), default=1)
    return round(value / step) * step
