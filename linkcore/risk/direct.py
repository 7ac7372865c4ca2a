"""Links short-lived pseudonyms straight to an attacker's people, many to one, without rejoining."""

import numpy as np
from scipy.sparse import hstack

from linkcore.attack.evidence import (
    HABIT_ODDS,
    best_profiles,
    habit_evidence,
    stretches,
    usual_budget,
)
from linkcore.core.arrays import Floats, Ints
from linkcore.records.binning import assign_places, number_pairs
from linkcore.records.table import HOUR_US, MINUTE_US, Records

_SCALES_M = (150.0, 500.0, 2000.0)
_MEETING_ODDS = 0.3
_SLOTS_US = (HOUR_US // 2, 2 * HOUR_US)


def likeliest_owners(
    pieces: Records, own: Records, blur_m: float, window_min: float | None, seed: int
) -> tuple[Ints, Floats]:
    """For each pseudonym of `pieces`, the person of `own` whom it fits best, and that person's
    lead over the next in log-likelihood; 0 for a tie.

    Each place, and each place at a time, counts by how much more of the person's records it holds
    than of the crowd's.
    """
    sizes_m = sorted({max(size_m, blur_m) for size_m in _SCALES_M})
    slots_us = {max(slot_us, round((window_min or 0) * MINUTE_US)) for slot_us in _SLOTS_US}
    slots = [stretches(pieces, own, slot_us) for slot_us in sorted(slots_us)]
    parts = []
    for cell_m in sizes_m[: 1 if own.by_place or own.towers else None]:
        places = assign_places(pieces, own, cell_m=cell_m).of_records
        parts.append(habit_evidence(pieces, own, places, HABIT_ODDS))
        for slot in slots:
            parts.append(habit_evidence(pieces, own, number_pairs(places, slot)[0], _MEETING_ODDS))
    seen, weights = (hstack(side, format="csr") for side in zip(*parts, strict=True))
    found = best_profiles(seen, weights, 1, usual_budget(seen), np.random.default_rng([seed, 9]))
    lead = found.best - np.maximum(found.second, 0)
    return found.best_column, np.where(lead > 1e-9, lead, 0)
