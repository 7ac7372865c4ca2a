"""`read` and `link` for scripts: plain arguments in place of objects of settings."""

from dataclasses import fields, replace
from typing import Any

from linkcore.core.errors import check_keywords
from linkcore.io.options import ReadOptions
from linkcore.io.read import read_records
from linkcore.io.towers import read_towers
from linkcore.linkage.attacks import DEFAULT_ATTACK, run_attack
from linkcore.linkage.result import Linkage
from linkcore.linkage.settings import LinkSettings
from linkcore.records.binning import DEFAULT_CELL_M, Resolution
from linkcore.records.table import Records, check_records
from linkcore.release.plan import plan_of


def read(source: Any, *, towers: Any = None, plan: Any = None, **options: Any) -> Records:
    """Read a file, a folder or a DataFrame. `options` are the fields of `ReadOptions`, and override
    the `[columns]` of a `plan`.

    The result's `report` accounts for every row.
    """
    check_keywords(options, [field.name for field in fields(ReadOptions)])
    table = None if towers is None else read_towers(towers)
    return read_records(source, replace(plan_of(plan).columns, towers=table, **options))


def link(
    a: Records,
    b: Records,
    attack: str = DEFAULT_ATTACK,
    *,
    cell_m: float = DEFAULT_CELL_M,
    window_min: float | None = None,
    time_bins: int | None = None,
    **settings: Any,
) -> Linkage:
    """Link the people of two files. `settings` are the fields of `LinkSettings`."""
    check_records(a, b)
    check_keywords(settings, [f.name for f in fields(LinkSettings) if f.name != "resolution"])
    resolution = Resolution(cell_m, window_min, time_bins)
    return run_attack(attack, a, b, LinkSettings(resolution, **settings))
