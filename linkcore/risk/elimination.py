"""Links by elimination: whoever was seen somewhere must be among the pseudonyms shown there.

Coarse cells and times hide each visit in a crowd, but few pseudonyms are in all the crowds that one
person was seen in during a term. As each pseudonym is one person, every link narrows the others.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkcore.attack.evidence import (
    HABIT_ODDS,
    best_profiles,
    habit_evidence,
    stretches,
    usual_budget,
)
from linkcore.core.arrays import Floats, Ints
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import opens_run
from linkcore.linkage.engine.beliefs import given_rivals
from linkcore.linkage.engine.sparse_scores import PRODUCT, SparseScores
from linkcore.records.binning import (
    DEFAULT_CELL_M,
    DEFAULT_WINDOW_MIN,
    assign_places,
    count_matrix,
    number_pairs,
    tally,
)
from linkcore.records.table import DAY_US, MINUTE_US, Records
from linkcore.release.released import Released
from linkcore.risk.adapt import blur_m

_SHORTLIST = 12
_SHOWN = 0.97
"""The chance that a sighting's bin is in the person's trace, if the release holds every record."""
_SHOWN_UNDER_NOISE = 0.4
_SELDOM_SHOWN = 0.15
_LEAST_MISS = 0.005
_COST_OF_A_BIN = 0.2
"""In log odds: a long trace holds more sightings by chance."""
_HABIT_WEIGHT = 0.5
_NOBODY = 0.05
"""The odds that someone who was seen has no pseudonym in that term."""
_PAIRS = 2_000_000_000
"""Beyond the usual budget, since here even crowded bins tell much when taken together."""
_BLOCK_PAIRS = 200_000


@dataclass(frozen=True, eq=False)
class Claims:
    """For each of the attacker's people in each term, the likeliest pseudonym."""

    pseudonym: Ints
    person: Ints
    log_odds: Floats


def shares_shown(released: Released) -> list[float]:
    """Guesses at how many sightings the release shows. The lower allows for a cap on records, and
    for an attacker who saw other visits than the file did."""
    usual = released.sampled_share * (_SHOWN_UNDER_NOISE if released.noise_m else _SHOWN)
    return [usual, *[_SELDOM_SHOWN] * (usual > 2 * _SELDOM_SHOWN)]


def eliminate(pieces: Records, own: Records, released: Released, shown: float, seed: int) -> Claims:
    """`released` gives only the method. `own` has been through the same grid and clock."""
    rng = np.random.default_rng([seed, 11])
    places = assign_places(pieces, own, cell_m=max(DEFAULT_CELL_M, blur_m(released))).of_records
    slot_us = round(max(DEFAULT_WINDOW_MIN, released.window_min or 0) * MINUTE_US)
    bins, in_use, _ = number_pairs(places, stretches(pieces, own, slot_us))
    term, own_term = stretches(pieces, own, round((released.rotation_days or 0) * DAY_US))
    term, first = term[pieces.starts[:-1]], np.flatnonzero(opens_run(own.person, own_term))
    crowd = np.maximum(np.bincount(term, minlength=own_term.max() + 1), 1)

    present = count_matrix(pieces, bins[0], len(in_use)).sign().astype(float)
    sightings = tally(np.append(first, len(own)), bins[1], len(in_use))
    hits, all_missed = _weigh(sightings, present, crowd[own_term[first]], shown)
    size = present.sum(axis=1)
    cost = _COST_OF_A_BIN * (size - (np.bincount(term, size, len(crowd)) / crowd)[term])
    found = best_profiles(hits, present, _SHORTLIST, _PAIRS + usual_budget(hits), rng, cost)

    row, choice = np.nonzero(found.columns >= 0)
    pseudonym, person = found.columns[row, choice], own.person[first][row]
    # The search leaves out the most crowded bins if it must, but the shortlist is scored in full.
    fit = _products(hits, present, row, pseudonym)
    left_out = np.bincount(row, fit - found.shared[row, choice], len(first)) / _SHORTLIST
    fit -= cost[pseudonym]
    if released.rotation_days:
        fit += _HABIT_WEIGHT * _habits(pieces, own, places, pseudonym, person)
    # The rivals to a shortlist are those left off it, and nobody at all.
    unlisted = found.ceiling + left_out + np.log(_SHORTLIST / 2)
    rivals = np.logaddexp(unlisted, np.log(_NOBODY) - all_missed)
    log_odds = given_rivals(fit - rivals[row], row, pseudonym, (len(first), pieces.people))
    best = np.lexsort((rng.random(len(row)), -log_odds, row))[opens_run(row)]
    return Claims(pseudonym[best], person[best], log_odds[best])


def _weigh(
    sightings: csr_array, present: csr_array, crowd: Ints, shown: float
) -> tuple[csr_array, Floats]:
    """What it adds, in log odds, that a pseudonym is in a sighted bin rather than absent from it;
    and for each row, the log odds of one pseudonym in its crowd that is absent from them all."""
    row = np.repeat(np.arange(len(crowd)), np.diff(sightings.indptr))
    miss = np.maximum((1 - shown) ** sightings.data, _LEAST_MISS)
    by_chance = np.maximum(present.sum(axis=0), 1)[sightings.indices] / crowd[row]
    hits = sightings.astype(float)
    hits.data = np.log1p((1 / miss - 1) / by_chance)
    return hits, np.add.reduceat(np.log(miss), sightings.indptr[:-1]) - np.log(crowd)


def _habits(
    pieces: Records, own: Records, places: tuple[Ints, ...], pseudonym: Ints, person: Ints
) -> Floats:
    """How well the places of each pseudonym suit those of the person in all terms. A place that
    is no likelier for them than for the crowd comes out near 0, and one new to them below it."""
    seen, weights = habit_evidence(pieces, own, places, HABIT_ODDS)
    return _products(seen, weights, pseudonym, person) - seen.sum(axis=1)[pseudonym]


def _products(these: csr_array, those: csr_array, this: Ints, that: Ints) -> Floats:
    """The dot product of each pair of rows."""
    lots = np.arange(these.shape[0]), np.arange(those.shape[0])
    scores = SparseScores.plain(PRODUCT, these, those, lots)
    blocks = [slice(i, i + _BLOCK_PAIRS) for i in range(0, len(this), _BLOCK_PAIRS)]
    parts = map_blocks(lambda pairs: scores.of_pairs(this[pairs], that[pairs]), blocks, "Scoring")
    return np.concatenate([np.zeros(0), *parts])
