"""Moves each position to the middle of its grid cell."""

from dataclasses import replace

import numpy as np

from linkcore.core.units import length_label
from linkcore.records.binning import WIDEST_CELL_M
from linkcore.records.space.areas import Grid
from linkcore.records.space.zoning import Squares
from linkcore.release.channel import Areas
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import COUNTED, Limits, Protection, has_coordinates


def snap_to_cells(draft: Draft, cell_m: float, secret: bytes) -> Draft:
    return snap_to_areas(draft, Squares(cell_m) if draft.kind in COUNTED else Grid(cell_m))


def snap_to_areas(draft: Draft, areas: Areas) -> Draft:
    lat, lon = areas.snap(*draft.position())
    moved, is_outside = draft.moved_to(lat, lon).through(areas=areas), np.isnan(lat)
    return (
        replace(moved.keep(~is_outside), outside=int(is_outside.sum()))
        if is_outside.any()
        else moved
    )


PROTECTION = Protection(
    "cell_m",
    snap_to_cells,
    Limits(1, WIDEST_CELL_M),
    "Cell size",
    length_label,
    "cells of {}",
    "Each position is moved to the middle of its square of this width.",
    (100, 250, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000, 100_000),
    has_coordinates,
)
