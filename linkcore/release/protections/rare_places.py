"""Drops the places where the release would show few people."""

from functools import partial

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Ints
from linkcore.core.runs import distinct
from linkcore.records.binning import DEFAULT_CELL_M
from linkcore.records.space.areas import Grid
from linkcore.records.space.zones import Zones
from linkcore.records.table import Records
from linkcore.release.draft import Draft
from linkcore.release.kinds.groups import people_in
from linkcore.release.protections.protection import Limits, Protection


def drop_rare_places(draft: Draft, least: int, secret: bytes) -> Draft:
    """People are counted, not pseudonyms: one person under three names is one visitor."""
    grid = Grid(
        1 if isinstance(draft.channel.areas, Zones) else draft.chosen.get("cell_m", DEFAULT_CELL_M)
    )
    place = draft.places(grid.width_m)
    kept = draft.keep(people_in(place, draft.people)[place] >= least)
    rule = partial(_at_shown_places, grid, distinct(_place_keys(kept, grid)))
    if grid.width_m == 1:  # zones have no cells in which an attacker could look them up
        return kept
    return kept.through(rules=(*draft.channel.rules, rule))


def _place_keys(draft: Draft, grid: Grid) -> Ints:
    if draft.lat is not None:
        return grid.keys(*draft.position())
    return pd.util.hash_array(np.asarray(draft.original.place_ids))[draft.places(grid.width_m)]


def _at_shown_places(grid: Grid, shown: Ints, records: Records) -> Flags:
    """Under noise a record from anywhere may land in one, so those who visit none keep all."""
    is_shown = np.isin(_place_keys(Draft.of(records, {}), grid), shown)
    return is_shown | (np.bincount(records.person, is_shown) == 0)[records.person]


PROTECTION = Protection(
    "min_visitors",
    drop_rare_places,
    Limits(1, 1e9, whole=True),
    "Fewest visitors a place",
    "{:,.0f}".format,
    "only places with {} or more visitors",
    "Places where the release would show fewer people than this are dropped. A place is a "
    "place id, or a cell of the chosen size (500 m if there is none).",
    (2, 3, 5, 10, 20, 50, 100, 200),
)
