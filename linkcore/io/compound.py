"""Joins columns that only mean something together: a cell and its area, or the parts of a time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.io.formats.raw import RawTable, Rows, as_text
from linkcore.io.names import squashed
from linkcore.io.options import ReadOptions
from linkcore.records.table import Towers

CELL = "cell id (with its area code)"
_TIME = "time (from its parts)"
_TIME_PARTS = ("year", "month", "day", "hours?", "min(ute)?s?", "sec(ond)?s?")


def with_compounds(table: RawTable, options: ReadOptions) -> RawTable:
    """The user's own choice of a column stands."""
    if options.place_col in (None, CELL) and (options.towers is None or options.towers.with_areas):
        table = with_cell_areas(table)
    parts = [_named(table, part) for part in _TIME_PARTS]
    found = parts[: [*parts, ""].index("")]
    others = (column for column in table.columns if column not in found)
    if (
        len(found) >= 3
        and options.time_col in (None, _TIME)
        and not any(re.search("time|date|^ts$", squashed(column)) for column in others)
    ):
        table = _joined(table, _TIME, found, "-- ::", ":00" if len(found) == 4 else "")
    return table


def with_cell_areas(table: RawTable) -> RawTable:
    """Mobile networks reuse cell numbers in every area. OpenCelliD calls the code `area`."""
    area = _named(table, "lac|tac|(location|tracking)areacode") or (
        _named(table, "mcc") and _named(table, "area")
    )
    cell = _named(table, "cell(id)?|cid?")
    return _joined(table, CELL, [area, cell], "-") if area and cell else table


def towers_for(table: RawTable, towers: Towers | None) -> Towers | None:
    """Towers without their area codes, if the records have none and need none."""
    if towers is None or not towers.with_areas or CELL in table.columns:
        return towers
    bare = np.array([name.split("-", 1)[-1] for name in towers.ids], object)
    return replace(towers, ids=bare) if len(set(bare)) == len(bare) else towers


def _named(table: RawTable, pattern: str) -> str:
    return next((column for column in table.columns if re.fullmatch(pattern, squashed(column))), "")


def _joined(table: RawTable, name: str, parts: list[str], marks: str, ending: str = "") -> RawTable:
    """The column `name` in place of `parts`. It is empty where the last part is."""

    def join(columns: dict[str, pa.Array]) -> pa.Array:
        first, *rest = (pc.utf8_trim_whitespace(as_text(columns[part])) for part in parts)
        pieces = [piece for pair in zip(marks, rest, strict=False) for piece in pair]
        whole = pc.binary_join_element_wise(first, *pieces, ending, "")
        return pc.if_else(pc.equal(rest[-1], ""), "", whole)

    def load(original: Callable[[Sequence[str]], Rows], needed: Sequence[str]) -> Rows:
        rows = original([*(column for column in needed if column != name), *parts])
        return replace(rows, columns=rows.columns | {name: join(rows.columns)})

    sample = {column: values for column, values in table.sample.items() if column not in parts}
    sample[name] = join(
        {part: pa.array(table.sample[part], pa.string()) for part in parts}
    ).tolist()
    blocks = [replace(block, load=partial(load, block.load)) for block in table.blocks]
    return replace(table, sample=sample, blocks=blocks)
