"""Drops each person's records at their most visited places."""

from functools import partial

import numpy as np

from linkcore.core.arrays import Flags
from linkcore.core.hashing import scramble
from linkcore.core.runs import rank_within
from linkcore.records.binning import DEFAULT_CELL_M, number_pairs
from linkcore.records.table import Records
from linkcore.release.draft import Draft
from linkcore.release.protections.protection import Limits, Protection


def hide_top_places(draft: Draft, count: int, secret: bytes) -> Draft:
    cell_m = max(draft.chosen.get("cell_m", 0), DEFAULT_CELL_M)
    return draft.under(partial(_away_from_top_places, count, cell_m))


def _away_from_top_places(count: int, cell_m: float, records: Records) -> Flags:
    """Ties are settled by a hash of the first visit's time, so the rule needs no secret."""
    (visited,), person, _ = number_pairs([records.person], [Draft.of(records, {}).places(cell_m)])
    first_us = np.full(len(person), np.iinfo(np.int64).max)
    np.minimum.at(first_us, visited, records.time_us)
    order = scramble(first_us) / 2.0**65 - np.bincount(visited)
    return rank_within(person, order)[visited] >= count


PROTECTION = Protection(
    "hide_top_places",
    hide_top_places,
    Limits(1, 1e6, whole=True),
    "Top places hidden",
    "{:,.0f}".format,
    "each person's top {} hidden",
    "Each person's records at their most visited places are dropped. The top two are usually "
    "home and work. A place is a place id, or a cell of at least 500 m.",
    (1, 2, 3, 4, 5, 7, 10, 20),
)
