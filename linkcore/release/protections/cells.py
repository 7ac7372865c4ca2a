"""Moves each position to the middle of its grid cell."""

from linkcore.core.units import length_label
from linkcore.records.areas import Grid
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection, has_coordinates


def snap_to_cells(draft: Draft, cell_m: float, secret: bytes) -> Draft:
    grid = Grid(cell_m)
    return draft.moved_to(*grid.snap(*draft.position())).through(areas=grid)


PROTECTION = Protection(
    "cell_m",
    snap_to_cells,
    Limits(1, 2e7),
    "Cell size",
    length_label,
    "cells of {}",
    "Each position is moved to the middle of its square of this width.",
    (100, 250, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000, 100_000),
    has_coordinates,
)
