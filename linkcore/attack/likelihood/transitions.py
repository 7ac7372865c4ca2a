"""Where and when a known visit would be published: its error and the channel, as a matrix.

Each known value is spread over a lattice of nearby ones, which then go through the channel's own
rounding. So any areas and any calendar are handled alike.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from linkcore.attack.auxiliary import Auxiliary
from linkcore.core.arrays import Floats, Ints, grouping
from linkcore.core.geometry import cells_around, position_keys
from linkcore.records.binning import assign_places, coordinates, number_values
from linkcore.records.space.areas import Grid
from linkcore.records.table import MINUTE_US
from linkcore.release.publication import Traces

_LATTICES = (0.35, 3), (0.35, 1), (0.5, 1), (0.7, 1), (1.0, 1)
"""From fine to coarse: the width of a spot in mean steps, and the sources across one spot.

Finer spots would tell little more. But the middle of many scattered records is known far more
finely than any one of them, so sources are finer where there is room.
"""
_LAPLACE_REACH, _NORMAL_REACH = 4.8, 2.2
"""In mean steps. Cutting a Laplace tail short makes far-flung records look like evidence."""
_MOST_PAIRS = 6_000_000
"""Of a source and a spot. Beyond this, a coarser lattice is used."""
_TIME_STEPS = np.arange(-10, 11)
"""In halves of the mean error."""
_LEAST_CHANCE = 3e-5
"""Beside that of the likeliest spot."""
_UNVISITED = 0.02
"""The records that an empty spot is credited with."""


@dataclass(frozen=True, eq=False)
class Transitions:
    """Spots are published places or times, in order. Sources are known ones."""

    matrix: csr_array
    """The chance of each spot (columns) from each source (rows)."""
    source: Ints
    """Of each known record."""
    spot: Ints
    """Of each published record."""
    values: Ints
    """Of each spot: a position key, a place's number or an instant."""
    origins: Ints | None = None
    """The position key of each source, if it is the channel that scatters them."""

    @property
    def spots(self) -> int:
        return len(self.values)

    @cached_property
    def likeliest(self) -> Ints:
        """The spot of each source."""
        is_best = self.matrix.data == _of_its_row(np.maximum, self.matrix)
        return np.maximum.reduceat(is_best * self.matrix.indices, self.matrix.indptr[:-1])


def place_transitions(traces: Traces, known: Auxiliary) -> Transitions:
    if traces.records.by_place:
        return _certain(*assign_places(traces.records, known.records).of_records)
    channel, position = traces.channel, coordinates(known.records)
    spread_m = float(np.hypot(known.error_m, channel.displacement_m))
    is_laplace = channel.displacement_m > known.error_m
    size_m = known.resolution_m
    for width, parts in _LATTICES[not is_laplace :] if spread_m else ():
        step_m = size_m = max(known.resolution_m, spread_m * width)
        if channel.width_m >= size_m:
            step_m = channel.width_m / np.ceil(channel.width_m / size_m)
        reach = int(np.ceil((_LAPLACE_REACH if is_laplace else _NORMAL_REACH) * spread_m / step_m))
        grid = Grid(max(known.resolution_m, step_m / parts))
        source, sources = pd.factorize(grid.keys(*position))
        if len(sources) * np.pi * reach**2 <= _MOST_PAIRS:
            break

    def spot_keys(lat: Floats, lon: Floats) -> Ints:
        lat, lon = np.nan_to_num(lat), np.nan_to_num(lon)  # outside every area: one spot
        return position_keys(
            *Grid(size_m).snap(lat, lon) if size_m > channel.width_m else (lat, lon)
        )

    published = spot_keys(*coordinates(traces.records))
    if not spread_m:
        return _certain(published, spot_keys(*channel.snap(*position)))
    starts, keys, apart_m = cells_around(*grid.centres(sources), float(step_m), reach)
    cell, cells = pd.factorize(keys)
    landed = spot_keys(*channel.snap(*Grid(step_m).centres(cells)))
    values, (spot, end) = number_values([published, landed])
    # An attacker's own error is undone towards where people go. The channel's scatter is not.
    pull = (
        (np.bincount(spot, minlength=len(values)) + _UNVISITED) ** (known.error_m / spread_m) ** 2
    )
    chance = _density(apart_m, spread_m, (step_m**2 + grid.width_m**2) / 12, is_laplace)
    matrix = csr_array((chance * pull[end][cell], end[cell], starts), (len(sources), len(values)))
    origins = position_keys(*grid.centres(sources)) if is_laplace else None
    return _tidied(Transitions(matrix, source, spot, values, origins))


def _density(apart_m: Floats, mean_m: float, blur_m2: float, is_laplace: bool) -> Floats:
    """Up to a factor. `blur_m2` is the variance that the cells add on each axis."""
    if is_laplace:
        return np.exp(-np.sqrt((apart_m**2 + blur_m2) / (mean_m**2 / 4 + blur_m2 / 3)))
    return np.exp(-(apart_m**2) / 2 / (mean_m**2 * 2 / np.pi + blur_m2))


def time_transitions(traces: Traces, known: Auxiliary) -> Transitions:
    channel, time_us = traces.channel, known.records.time_us
    error_us = round(known.error_min * MINUTE_US)
    size_us = max(round(known.resolution_min * MINUTE_US), error_us)

    def slots(time_us: Ints) -> Ints:
        return time_us // size_us * size_us if size_us > channel.length_us else time_us

    published = slots(traces.records.time_us)
    if not error_us:
        return _certain(published, slots(channel.stamp(time_us)))
    step_us = max(error_us // 2, 1)
    source, sources = pd.factorize(time_us // step_us)
    landed_us = ((sources[:, None] + _TIME_STEPS) * step_us + step_us // 2).ravel()
    values, (spot, end) = number_values([published, slots(channel.stamp(landed_us))])
    chance = np.tile(np.exp(-np.hypot(_TIME_STEPS, 0.6) / 2), len(sources))
    starts = np.arange(0, len(end) + 1, len(_TIME_STEPS))
    matrix = csr_array((chance, end, starts), (len(sources), len(values)))
    return _tidied(Transitions(matrix, source, spot, values))


def _certain(published: Ints, known: Ints) -> Transitions:
    values, (spot, source) = number_values([published, known])
    return Transitions(grouping(np.arange(len(values))), source, spot, values)


def _tidied(found: Transitions) -> Transitions:
    """With rows that sum to 1. Sources that go the same way, as inside one area, become one."""
    matrix = found.matrix
    matrix.sum_duplicates()
    matrix.data *= matrix.data >= _of_its_row(np.maximum, matrix) * _LEAST_CHANCE
    matrix.eliminate_zeros()
    matrix.data /= _of_its_row(np.add, matrix)
    probe = matrix @ np.random.default_rng(0).random(found.spots)
    _, first, kind = np.unique(probe.round(13), return_index=True, return_inverse=True)
    if len(first) == len(kind):
        return found
    origins = None if found.origins is None else found.origins[first]
    return replace(found, matrix=matrix[first], source=kind[found.source], origins=origins)


def _of_its_row(reduction: np.ufunc, matrix: csr_array) -> Floats:
    return np.repeat(reduction.reduceat(matrix.data, matrix.indptr[:-1]), np.diff(matrix.indptr))
