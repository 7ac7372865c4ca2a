"""Tunes a baseline with the truth in hand, as Riederer et al. do. No real attacker could."""

from dataclasses import replace
from itertools import product
from typing import Any

from linkcore.linkage.attacks import run_attack
from linkcore.linkage.evaluation import evaluate
from linkcore.linkage.settings import LinkSettings
from linkcore.records.study import Truth
from linkcore.records.table import Records

_CELLS_M = (100.0, 1000.0, 10_000.0, 30_000.0)
_GRIDS: dict[str, list[dict[str, Any]]] = {
    "hist": [{}],
    "wyci": [{"alpha": alpha} for alpha in (0.001, 0.01, 0.1)],
    "nflx": [{"n0": n0, "tau_hours": tau} for n0, tau in product((30.0, 1000.0), (2.0, 720.0))],
}
TUNABLE = tuple(_GRIDS)


def tune_with_truth(
    name: str, first: Records, second: Records, truth: Truth, settings: LinkSettings
) -> LinkSettings:
    """The cell size and parameters with the best trade-off of precision and recall."""
    fixed_places = any(file.by_place or file.towers for file in (first, second))
    cells = (settings.resolution.cell_m,) if fixed_places else _CELLS_M
    trials = [settings] + [
        replace(settings, resolution=replace(settings.resolution, cell_m=cell_m), **parameters)
        for cell_m, parameters in product(cells, _GRIDS[name])
    ]
    return max(
        dict.fromkeys(trials),
        key=lambda trial: (
            evaluate(run_attack(name, first, second, trial), truth).best_trade_off().f1
        ),
    )
