"""The releases that a search may try, given what the recipient needs."""

from itertools import product
from typing import Any

from linkcore.records.study import Study
from linkcore.release.context import Need
from linkcore.release.plan import Plan

Options = dict[str, Any]
Ladder = list[Options]
"""From mild to strong."""

_CELLS_M = (1000, 2000, 5000, 10_000)
_TRACE_CELLS_M = (250, 1000, 2000, 5000, 10_000, 20_000, 50_000)
_NOISES_M = (500, 2000, 5000, 10_000, 20_000)
_CAPS = (200, 50, 20, 10, 7, 5)
_MINIMUMS = (5, 7, 10, 15, 20, 30, 50, 100)
_EPSILONS = (2, 1)
_ENOUGH = {
    "hour": ("hour",),
    "hour_of_day": ("hour", "hour_of_day"),
    "day": ("hour", "day"),
    "weekday": ("hour", "day", "weekday"),
    "week": ("hour", "day", "week"),
    "month": ("hour", "day", "month"),
}
"""The periods from which each can be worked out."""
_ANY_PERIOD = ("hour", "hour_of_day", "day", "weekday", "week", "month")


def need_of(plan: Plan) -> Need:
    """Except for traces, a plan's own cells and period stand in for a need that it leaves out."""
    if plan.release == "traces":
        return plan.need
    return Need(
        plan.need.cell_m or plan.protections.cell_m, plan.need.period or plan.protections.period
    )


def _cells(study: Study, need: Need, widths_m: tuple[float, ...]) -> Ladder:
    if study.zones or study.a.by_place:
        return [{}]
    within = [width for width in widths_m if width < (need.cell_m or float("inf"))]
    return [{"cell_m": width} for width in (*within, *filter(None, [need.cell_m]))]


def ladders_of_minimums(study: Study, plan: Plan) -> list[Ladder]:
    """For trips, totals and flows: at each size of cell, ever higher minimums, and then noise."""
    need, is_counted = plan.need, plan.method.is_counted
    periods = (need.period,) if is_counted else _ENOUGH.get(need.period or "", _ANY_PERIOD)[::-1]
    strengths = [[{"min_people": least} for least in (*[3] * (not is_counted), *_MINIMUMS)]]
    strengths += [[{"epsilon": epsilon} for epsilon in _EPSILONS]] * is_counted
    return [
        [cells | {"period": period} | strength for strength in ladder]
        for ladder, cells, period in product(strengths, _cells(study, need, _CELLS_M), periods)
    ]


def lattices_of_traces(study: Study, need: Need) -> list[list[Ladder]]:
    """Each lattice is some ladders, and a release takes one rung of each."""
    records, periods = study.a, _ENOUGH.get(need.period or "", _ANY_PERIOD)
    places = [[{}, *filter(None, _cells(study, need, _TRACE_CELLS_M))]]
    if not (study.zones or records.by_place):
        # The mean length of the noise is about what cells of twice that width move a position by.
        widest_m = (need.cell_m or float("inf")) / 2
        places += [[{"noise_m": mean} for mean in _NOISES_M if mean <= widest_m]]
    dated = [{}, *({"period": p} for p in ("hour", "day", "week", "month") if p in periods)]
    caps = [
        {},
        *({"max_records": most} for most in _CAPS if most < records.records_per_person.max()),
    ]
    rotations = [{}, *({"rotation_days": days} for days in (28, 7, 1) if days < records.days)]
    rare = [{}, *({"min_people": least} for least in (10, 50))]
    lattices = []
    for place in filter(None, places):
        is_scattered = "noise_m" in place[0]
        lattices.append(
            [place, dated, caps] if is_scattered else [place, dated, caps, rare, rotations]
        )
        for period in {"hour_of_day", "weekday"} & set(periods) if need.period else ["hour_of_day"]:
            lattices.append([place, [{"period": period}], caps, *[rare] * (not is_scattered)])
    return lattices
