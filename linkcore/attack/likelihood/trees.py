"""The trees that habits are measured on: one of places, and one of dates."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.deconvolution import deconvolve
from linkcore.attack.likelihood.habits import Tree
from linkcore.attack.likelihood.transitions import Transitions
from linkcore.core.arrays import Ints, grouping
from linkcore.core.geometry import position_keys, positions_of
from linkcore.core.runs import opens_run
from linkcore.records.binning import number_values, tally
from linkcore.records.space.areas import Grid
from linkcore.records.table import DAY_US, Records
from linkcore.release.publication import Traces

_STEP = 3
"""Each scale is this many times as wide as the one below."""
_LEAST_MERGED = 0.25
"""A scale is skipped unless it has this share fewer cells than the one below."""
_LOPSIDED = 8
_MOST_UNDONE, _MOST_DATES = 100, 120
"""The most visits that a trace counts for, once its scatter is undone and by date."""


def undoes_scatter(traces: Traces, known: Auxiliary, places: Transitions) -> bool:
    """Many scattered records say more of where they came from than a few known visits say of
    where the rest would land."""
    shown, seen = (len(file) / file.people for file in (traces.records, known.records))
    return places.origins is not None and shown >= _LOPSIDED * seen


def place_tree(traces: Traces, known: Auxiliary, places: Transitions, weight: float) -> Tree:
    published, scatter_m = traces.records, traces.channel.displacement_m
    is_undone = undoes_scatter(traces, known, places)
    most = min(known.most_visits, _MOST_UNDONE) if is_undone else known.most_visits
    stays = known.is_mostly_other_visits
    shown = count_visits(published, places.spot, places.spots, most, stays)
    seen = count_visits(known.records, places.source, places.matrix.shape[0], most, stays)
    if places.origins is None or not is_undone:
        flat = [np.zeros(places.spots, int)]
        parents = flat if published.by_place else _squares(places.values, 1.5 * scatter_m)
        return Tree(shown, seen, places.matrix, places.likeliest, parents, weight)
    # The longer the traces, the finer and the surer the result.
    length = float(np.clip(np.sqrt(len(published) / published.people) / 4, 3, 6))
    grid = Grid(scatter_m / length)
    leaf, keys = pd.factorize(grid.keys(*positions_of(places.origins)))
    usual = diags_array(np.bincount(places.source).astype(float)) @ grouping(leaf)
    crowd = usual.sum(axis=0)
    matrix = csr_array(diags_array(1 / crowd) @ usual.T @ places.matrix)
    shown = deconvolve(shown, matrix, crowd)
    parents = _squares(position_keys(*grid.centres(keys)), scatter_m / 2)
    return Tree(shown, seen, grouping(leaf), leaf, parents, length / 6, doubt=4)


def _squares(leaves: Ints, width_m: float) -> list[Ints]:
    """Ever wider cells above these positions, from `width_m` or a metre."""
    parents, (lat, lon), width_m = [], positions_of(leaves), max(width_m, 1)
    while len(lat) > 8 and width_m < 2e6:
        grid, width_m = Grid(width_m), width_m * _STEP
        parent, keys = pd.factorize(grid.keys(lat, lon))
        if 4 <= len(keys) <= (1 - _LEAST_MERGED) * len(lat):
            parents.append(parent)
            lat, lon = grid.centres(keys)
    return [*parents, np.zeros(len(lat), int)]


def date_tree(traces: Traces, known: Auxiliary, weight: float) -> Tree:
    """The stretches in which each person was recorded at all."""
    length_us = max(traces.channel.length_us, DAY_US)
    stamps = traces.records.time_us, traces.channel.stamp(known.records.time_us)
    cells, (published, seen) = number_values([time_us // length_us for time_us in stamps])
    parents, leaves = [], np.arange(len(cells))
    while len(cells) > 8:
        cells, parent = np.unique(cells // 4, return_inverse=True)
        parents.append(parent)
    return Tree(
        count_visits(traces.records, published, len(leaves), _MOST_DATES),
        count_visits(known.records, seen, len(leaves), _MOST_DATES),
        grouping(leaves),
        leaves,
        [*parents, np.zeros(len(cells), int)],
        weight,
    )


def count_visits(
    records: Records, leaf: Ints, leaves: int, most: float, stays: bool = False
) -> csr_array:
    """Each person's visits to each leaf, scaled down so that they add up to less than `most`.

    With `stays`, n records in a row in one leaf on one day count as √n visits.
    """
    weight = None
    if stays:
        stay = np.cumsum(opens_run(records.person, leaf, records.time_us // DAY_US)) - 1
        weight = (np.bincount(stay) ** -0.5)[stay]
    visits = tally(records.starts, leaf, leaves, weight).astype(float)
    visits.data /= np.repeat(1 + (visits.sum(axis=1) - 1) / most, np.diff(visits.indptr))
    return visits
