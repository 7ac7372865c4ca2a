"""Finds by how much one file's clock is ahead of the other's, as when their zones differ."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.ndimage import convolve1d

from linkcore.core.arrays import Floats, Ints
from linkcore.core.runs import expand_runs
from linkcore.linkage.combined.candidates import Cell, most_similar, vectors
from linkcore.linkage.combined.traces import TracePair, owners
from linkcore.records.build import take_rows
from linkcore.records.table import HOUR_US, Records

_STEP_H = 1 / 12
_REACH_H = 27
_LAGS_H = np.arange(-_REACH_H / _STEP_H, _REACH_H / _STEP_H + 1) * _STEP_H
_USUAL_DELAY_H = 0.1
"""People use one service minutes after another, so a lag this small says nothing of clocks."""
_GREATEST_H = 24.25
"""The greatest offset that is sought."""
_PAIRING_CELLS: list[Cell] = [(150, None), (2500, None), (500, 120), (10_000, 120)]
"""The cells by which people are paired. They are so coarse in time that no offset matters."""
_MOST_PAIRS, _MOST_EVENTS, _MOST_LAGS = 2000, 150_000, 600_000
_SUMMER_TIME_ZONES = ("America/New_York", "Europe/Berlin", "Australia/Sydney")
"""One zone for each common calendar of summer time."""
_LEAST_Z = 4.0
"""By how many standard errors an offset must fit better than no offset."""
_LEAST_SUMMER_Z = 2.5
"""The same for an offset that changes with summer time, against a constant one."""
_SMOOTHING = np.exp(-np.abs(np.arange(-18, 19)) * _STEP_H / 0.4)
"""Spreads a coincidence over nearby lags. It falls by a factor of e every 0.4 hours."""


@dataclass(frozen=True, eq=False)
class ClockOffset:
    """The second file's clock is `hours` ahead, plus `summer_hours` in `zone`'s summer time."""

    hours: float = 0.0
    summer_hours: float = 0.0
    zone: str | None = None
    lags_h: Floats = field(default_factory=lambda: _LAGS_H, repr=False)
    coincidences: Floats = field(default_factory=lambda: np.zeros(len(_LAGS_H)), repr=False)
    """How often likely pairs were at one place with each lag, before any correction."""

    def __bool__(self) -> bool:
        return bool(self.hours or self.summer_hours)

    def __str__(self) -> str:
        if not self:
            return "No difference between the two clocks was found."
        text = f"B's clock is {_ahead(self.hours)} A's"
        if self.zone:
            text += (
                f", and {_ahead(self.hours + self.summer_hours)} it in summer time ({self.zone})"
            )
        return f"{text}."

    def correct(self, second: Records) -> Records:
        """The second file on the first one's clock."""
        if not self:
            return second
        shift = self.hours + self.summer_hours * _in_summer(second.time_us / HOUR_US, self.zone)
        time_us = second.time_us - np.rint(shift * HOUR_US).astype(np.int64)
        return take_rows(replace(second, time_us=time_us), np.lexsort((time_us, second.person)))


def _ahead(hours: float) -> str:
    whole, minutes = divmod(round(abs(hours) * 60), 60)
    amount = " ".join(f"{n} {unit}" for n, unit in ((whole, "h"), (minutes, "min")) if n)
    return f"{amount} {'ahead of' if hours > 0 else 'behind'}" if amount else "level with"


def _in_summer(hours: Floats, zone: str | None) -> Floats:
    if zone is None:
        return np.zeros(len(hours))
    days, day = np.unique((hours // 24).astype(np.int64), return_inverse=True)
    noons = pd.to_datetime((days * 24 + 12) * 3600, unit="s", utc=True).tz_convert(zone)
    return np.array([bool(noon.dst()) for noon in noons], float)[day]


def find_offset(traces: TracePair) -> ClockOffset:
    """Pair people by their places, and find the lag at which they most often visit the same one.

    The lag must fit better than no lag, and better than the lag 24 hours away. The second test
    rules out services that are merely used at different times of day.
    """
    pair, hour, lag_h, weight = _lags(traces)
    if len(pair) == 0:
        return ClockOffset()

    def support(shift_h: Floats | float) -> Floats:
        """Each pair's evidence for each lag. The square root limits the weight of any one pair."""
        step = np.rint((lag_h - shift_h + _REACH_H) / _STEP_H).astype(int)
        inside = (step >= 0) & (step < len(_LAGS_H))
        cells = (pair * len(_LAGS_H) + step)[inside]
        counts = np.bincount(cells, weight[inside], (pair[-1] + 1) * len(_LAGS_H))
        return np.sqrt(convolve1d(counts.reshape(-1, len(_LAGS_H)), _SMOOTHING) + 0.25) - 0.5

    constant = support(0.0)
    found = ClockOffset(coincidences=constant.sum(axis=0))
    at_zero = constant[:, _step(0)]
    best, peak = constant, _peak(constant)
    for zone in _SUMMER_TIME_ZONES:
        summer = _in_summer(hour, zone)
        for sign in (1.0, -1.0) if np.ptp(summer) else ():
            trial = support(sign * summer)
            gain = trial[:, _peak(trial)]
            better = gain.sum() > best[:, peak].sum()
            if better and _z(gain - constant[:, _peak(constant)]) > _LEAST_SUMMER_Z:
                best, peak, found = (
                    trial,
                    _peak(trial),
                    replace(found, summer_hours=sign, zone=zone),
                )

    day_away = best[:, _step(_LAGS_H[peak] - np.copysign(24, _LAGS_H[peak]))]
    if min(_z(best[:, peak] - at_zero), _z(best[:, peak] - day_away)) < _LEAST_Z:
        return ClockOffset(coincidences=found.coincidences)
    # Zones differ by quarters of an hour, so take one if the evidence cannot tell them apart.
    for unit_h in (1, 0.25, _STEP_H):
        hours = round(_LAGS_H[peak] / unit_h) * unit_h
        close = abs(hours - _LAGS_H[peak]) < _USUAL_DELAY_H
        if close or _z(best[:, peak] - best[:, _step(hours)]) < _LEAST_Z:
            break
    return replace(found, hours=float(hours))


def _step(lag_h: float) -> int:
    return round((lag_h + _REACH_H) / _STEP_H)


def _peak(support: Floats) -> int:
    return int(np.argmax(support.sum(axis=0) * (np.abs(_LAGS_H) <= _GREATEST_H)))


def _z(differences: Floats) -> float:
    """The z-score of a sum of paired differences, against a mean of 0."""
    return float(differences.sum() / np.sqrt(np.sum(differences**2) + 1e-9))


def _lags(traces: TracePair) -> tuple[Ints, Floats, Floats, Floats]:
    """The coincidences of likely pairs: events that are close in space and at most `_REACH_H`
    apart.

    Returns each one's pair, its hour in the second file, its lag and its weight. A place weighs
    less the more of the person's visits it has.
    """
    (places, first), (_, second) = traces.sides
    rows, columns = vectors(traces, _PAIRING_CELLS)
    sample = np.flatnonzero(traces.tie_keys[0] < _MOST_PAIRS)
    tie_keys = traces.tie_keys[0][sample], traces.tie_keys[1]
    found, b, _ = most_similar(rows[sample], columns, tie_keys, 1)
    a = sample[found]
    pair, ours = _expand_thinned(first.starts[a], np.diff(first.starts)[a], _MOST_EVENTS)

    # The people's times are laid end to end on one axis, so that one search serves all pairs.
    span = max(first.hour.max(), second.hour.max()) - min(first.hour.min(), second.hour.min())
    span += 2 * _REACH_H + 1
    moment, moments = b[pair] * span + first.hour[ours], owners(second.starts) * span + second.hour
    low, high = np.searchsorted(moments, [moment - _REACH_H, moment + _REACH_H])
    # Each event is compared with all of theirs or with none, so that every lag has the same chance.
    sampled = slice(None, None, 1 + (high - low).sum() // _MOST_LAGS)
    event, theirs = expand_runs(low[sampled], (high - low)[sampled])
    pair, ours = pair[sampled][event], ours[sampled][event]

    distance2 = ((first.position[:, ours] - second.position[:, theirs]) ** 2).sum(axis=0)
    weight = sum(np.exp(-distance2 / reach_m**2) for reach_m in (150.0, 1500.0, 15_000.0))
    weight *= (1 - places.share[first.place[ours]]) * first.weight[ours] * second.weight[theirs]
    near = weight > 0.01
    hour = second.hour[theirs[near]]
    return pair[near], hour, hour - first.hour[ours[near]], weight[near]


def _expand_thinned(starts: Ints, counts: Ints, most: int) -> tuple[Ints, Ints]:
    """`expand_runs`, with long runs thinned so that about `most` numbers are left."""
    every = 1 + counts * len(counts) // most
    run, step = expand_runs(np.zeros_like(starts), -(-counts // every))
    return run, starts[run] + step * every[run]
