"""Finds the trace under which a few sightings are likeliest. No exact match is needed.

A sighting comes from one of a trace's records, from its habit of visiting that place, or from
anywhere that the crowd goes. The fit of a trace is the product over sightings of that mixture,
relative to the crowd's term.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, hstack

from linkcore.core.arrays import Floats, Ints, compiled
from linkcore.core.geometry import EARTH_RADIUS_M, cell_centres, cell_keys, unit_vectors
from linkcore.records.binning import Places, assign_places, coordinates, count_matrix
from linkcore.records.table import HOUR_US, Records

_NEAREST_CELLS = 48
_REACH = 7
_HABIT_ODDS = 4.0
_LONGEST_SHIFT_US = 26 * HOUR_US


@dataclass(frozen=True, eq=False)
class Index:
    """For each bin, and then each place: the traces in it, with what share of their records."""

    lists: csc_array
    bins: pd.Index
    crowd: Floats
    """Each place's share of the records."""
    slot_share: pd.Series
    likeness: Ints
    """Equal for traces that have the same records in every bin."""


@dataclass(frozen=True, eq=False)
class Clues:
    """For each sighting, its time slot and the places where its record may have been published."""

    slot: Ints
    spot: Ints
    """A row of `places` and `weights`."""
    places: Ints
    weights: Floats
    haunt: Ints | None = None
    """For each sighting, a list of habits that stands in for those of its places."""


def index_and_clues(
    records: Records,
    seen: Records,
    *,
    known_m: float,
    cell_m: float,
    slot_us: int,
    noise_m: float | None,
) -> tuple[Index, Clues]:
    """Bin the release, and say where to look for each sighting, which is known to `known_m`."""
    places = assign_places(records, seen, cell_m=cell_m)
    place, spot = places.of_records
    slot = records.time_us // slot_us
    code, bins = pd.factorize(_bin_keys(place, slot))
    counts = [count_matrix(records, code, len(bins)), count_matrix(records, place, places.count)]
    lists = csc_array(hstack(counts, format="csr"), dtype=float)
    lists.data /= records.records_per_person[lists.indices]
    crowd = np.bincount(place, minlength=places.count) / len(place)
    lots = np.random.default_rng(0).integers(2**63, size=len(bins))
    likeness = pd.factorize(np.add.reduceat(lots[code], records.starts[:-1]))[0]
    busy = pd.Series(slot).value_counts(normalize=True)
    index = Index(lists, pd.Index(bins), crowd, busy, likeness)

    slot = seen.time_us // slot_us
    slot = slot + _clock_shift(index, spot, slot, _LONGEST_SHIFT_US // slot_us)
    if noise_m is None:
        return index, Clues(slot, spot, np.arange(places.count)[:, None], np.ones((len(crowd), 1)))
    spot, cells = pd.factorize(cell_keys(*coordinates(seen), known_m))
    blur_m2 = (known_m**2 + cell_m**2) / 12
    near = within_reach(unit_vectors(*cell_centres(cells, known_m)), places, noise_m, blur_m2)
    return index, Clues(slot, spot, *near)


def _bin_keys(place: Ints, slot: Ints) -> Ints:
    return place.astype(np.int64) << 34 | slot & (2**34 - 1)


def _clock_shift(index: Index, place: Ints, slot: Ints, most: int) -> int:
    """The shift in slots under which clearly the most sightings fall in an occupied bin."""
    place, slot = place[:: len(place) // 2000 + 1], slot[:: len(slot) // 2000 + 1]
    shifts = np.arange(-min(most, 200), min(most, 200) + 1)
    keys = _bin_keys(place[None, :], slot[None, :] + shifts[:, None])
    misses = (index.bins.get_indexer(pd.Index(keys.ravel())) < 0).reshape(keys.shape).sum(axis=1)
    unshifted = misses[len(shifts) // 2]
    spread = np.sqrt(unshifted * (1 - unshifted / len(slot)) + 1)
    return int(shifts[misses.argmin()]) if unshifted - misses.min() > 4 * spread else 0


def within_reach(
    spots: Floats, places: Places, noise_m: float, blur_m2: float, most: int = _NEAREST_CELLS
) -> tuple[Ints, Floats]:
    """The places round each spot, weighted by Laplace noise with its peak rounded by the cells."""
    from scipy.spatial import KDTree

    tree = KDTree(unit_vectors(np.asarray(places.lat), np.asarray(places.lon)))
    chord, near = tree.query(spots, range(1, min(most, places.count) + 1))
    scale_m = noise_m / 2
    decay = np.hypot(chord * EARTH_RADIUS_M, blur_m2 / scale_m) / scale_m
    decay -= decay[:, :1]
    return np.asarray(near), np.where(decay < _REACH, np.exp(-decay), 0)


def look_up(
    index: Index, clues: Clues, sightings: Ints, record_odds: float, with_habits: bool
) -> tuple[Ints, Floats]:
    """The lists to read for each sighting, and their weights.

    `record_odds` are those that the sighted record was published at all.
    """
    places, weights = clues.places[clues.spot[sightings]], clues.weights[clues.spot[sightings]]
    slot = clues.slot[sightings]
    weights = weights / np.maximum((weights * index.crowd[places]).sum(1, keepdims=True), 1e-9)
    keys = _bin_keys(places, slot[:, None])
    bins = index.bins.get_indexer(pd.Index(keys.ravel())).reshape(keys.shape)
    busy = index.slot_share.reindex(slot, fill_value=1.0).to_numpy()[:, None]
    exact = np.where(bins < 0, 0, weights / busy * record_odds * (1 + _HABIT_ODDS))
    if not with_habits:
        return bins, exact
    if clues.haunt is not None:
        haunt = clues.haunt[sightings]
        return np.column_stack([bins, haunt]), np.column_stack([exact, np.ones(len(haunt))])
    return np.hstack([bins, places + len(index.bins)]), np.hstack([exact, weights * _HABIT_ODDS])


@compiled
def credit_best_fits(
    sightings: Ints,
    lists: Ints,
    weights: Floats,
    index: tuple[Ints, Ints, Floats],
    targets: Ints,
    owner: Ints,
    purity: Floats,
) -> tuple[Floats, int]:
    """For each trial, the chance that the best fit is the target's; and the entries read.

    Traces that tie share the credit. `owner` and `purity` play no part in choosing.
    """
    starts, trace, share = index
    fit, term = np.zeros(len(owner)), np.zeros(len(owner))
    touched, hit = np.empty(len(owner) + 1, np.int64), np.empty(len(owner) + 1, np.int64)
    credit, work = np.zeros(len(targets)), 0
    for trial in range(len(targets)):
        candidates = 0
        for sighting in sightings[trial]:
            if sighting < 0:
                continue
            hits = 0
            for j in range(lists.shape[1]):
                weight, column = weights[sighting, j], lists[sighting, j]
                if weight > 0:
                    work += starts[column + 1] - starts[column]
                    for i in range(starts[column], starts[column + 1]):
                        hit[hits] = trace[i]
                        hits += term[trace[i]] == 0
                        term[trace[i]] += weight * share[i]
            for v in hit[:hits]:
                if fit[v] == 0:
                    touched[candidates], fit[v] = v, 1e-300
                    candidates += 1
                fit[v] *= 1 + term[v]
                term[v] = 0
        best, tied = 0.0, 0
        for v in touched[:candidates]:
            best = max(best, fit[v])
        for v in touched[:candidates]:
            if fit[v] >= best * (1 - 1e-9):
                tied += 1
                credit[trial] += purity[v] * (owner[v] == targets[trial])
            fit[v] = 0
        credit[trial] /= max(tied, 1)
    return credit, work
