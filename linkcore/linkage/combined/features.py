"""The inputs of the pair network: a pair's evidence, and summaries of its accounts and files."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.parallel import map_blocks
from linkcore.linkage.combined import evidence
from linkcore.linkage.combined.distances import SCALE_NAMES, nearness
from linkcore.linkage.combined.traces import TracePair, Traces, by_person
from linkcore.records.time.local_time import is_weekend

_SUMMARY_SCALES = (1, 3, 5)
_SUMMARY = [
    "events",
    "places",
    "days",
    "period",
    "company",
    *(f"{what} {SCALE_NAMES[k]}" for k in _SUMMARY_SCALES for what in ("areas", "rarity")),
]
TIMING = ["days together", "days apart", "days between middles", "likeness of weeks"]
FILE_CONTEXT = ["place ids", "same period", "zoom"]
NAMES = [
    *evidence.NAMES,
    *(f"{whose}: {name}" for whose in ("quiet", "busy") for name in _SUMMARY),
    *TIMING,
    *FILE_CONTEXT,
]


@dataclass(frozen=True, eq=False)
class FileSummary:
    """One file, with a summary of each account."""

    traces: Traces
    own_nearness: Floats
    """The `nearness` of each person's frequent places to their own visits."""
    summary: Floats
    """A row of `_SUMMARY` for each person."""
    period_h: Floats
    """Each person's first, middle and last hour."""
    hours: Floats
    """Each person's share of events within about two hours of each hour of the day."""
    week: Floats
    """The square root of each person's share of events in each three hours of a weekday, and then
    of a weekend day."""

    @classmethod
    def of(cls, traces: Traces) -> "FileSummary":
        places, events = traces
        everyone, first, last = (
            np.arange(len(events.starts) - 1),
            events.starts[:-1],
            events.starts[1:],
        )
        near = nearness(places, everyone, places, everyone)[1]
        period = events.hour[np.stack([first, (first + last) // 2, last - 1], 1)]
        columns = [
            last - first,
            np.diff(places.starts),
            np.add.reduceat(events.weight**2, first),
            np.ptp(period, axis=1) / 24,
            10 * np.maximum.reduceat(events.company, first),
        ]
        for k in _SUMMARY_SCALES:
            for value in 1 / near[:, k], np.log1p(near[:, k] / places.crowd[:, k]):
                columns.append(np.add.reduceat(places.share * value, places.starts[:-1]))

        day, hour = np.divmod(np.floor(events.hour).astype(np.int64), 24)
        shares = by_person(events.starts, hour + 24 * is_weekend(day), events.weight, 48)
        shares = (shares.toarray() / shares.sum(axis=1)[:, None]).astype(np.float32)
        daily = shares[:, :24] + shares[:, 24:]
        hours = np.sum([np.roll(daily, h, axis=1) * (1 - abs(h) / 3) for h in range(-2, 3)], axis=0)
        week = np.sqrt(shares.reshape(-1, 16, 3).sum(axis=2))
        return cls(traces, near, np.stack(columns, axis=1, dtype=np.float32), period, hours, week)

    @property
    def event_counts(self) -> Floats:
        return self.summary[:, 0]

    @property
    def days(self) -> Floats:
        return self.summary[:, 2]


@dataclass(frozen=True, eq=False)
class FeatureBuilder:
    """Computes the features of any pairs of people from two files."""

    traces: TracePair
    sides: tuple[FileSummary, FileSummary]
    context: Floats
    """The values of `FILE_CONTEXT`."""

    @classmethod
    def of(cls, traces: TracePair) -> "FeatureBuilder":
        first, second = map_blocks(FileSummary.of, traces.sides, "Summarising accounts")
        context = traces.by_place, 10 * traces.same_period, traces.spots.zoom - 1
        return cls(traces, (first, second), np.array(context, np.float32))

    def is_first_busier(self, a: Ints, b: Ints) -> np.ndarray:
        """Which pairs to swap so that the quiet account comes first, whichever file it is in."""
        return self.sides[0].event_counts[a] > self.sides[1].event_counts[b]

    def features(self, a: Ints, b: Ints) -> Floats:
        """A row of `NAMES` for each pair."""
        (first, second), swap = self.sides, self.is_first_busier(a, b)
        rows = np.empty((len(a), len(NAMES)), np.float32)
        rows[~swap] = self._features(first, second, a[~swap], b[~swap])
        rows[swap] = self._features(second, first, b[swap], a[swap])
        return np.log1p(np.maximum(rows, 0, out=rows), out=rows)

    def _features(self, quiet: FileSummary, busy: FileSummary, a: Ints, b: Ints) -> Floats:
        ours, theirs = quiet.period_h[a] / 24, busy.period_h[b] / 24
        together = np.minimum(ours[:, 2], theirs[:, 2]) - np.maximum(ours[:, 0], theirs[:, 0])
        timing = [
            together,
            -together,
            np.abs(ours[:, 1] - theirs[:, 1]),
            np.einsum("ij,ij->i", quiet.week[a], busy.week[b]),
        ]
        parts = [
            evidence.measure_pairs(
                quiet.traces, busy.traces, (quiet.own_nearness, busy.own_nearness), a, b
            ),
            quiet.summary[a],
            busy.summary[b],
            np.stack(timing, axis=1),
            np.tile(self.context, (len(a), 1)),
        ]
        return np.concatenate(parts, axis=1, dtype=np.float32)


def in_blocks(size: int, *columns: np.ndarray) -> list[tuple[np.ndarray, ...]]:
    """Columns of equal length, cut into at least one block of at most `size` rows."""
    starts = range(0, max(len(columns[0]), 1), size)
    return [tuple(column[start : start + size] for column in columns) for start in starts]
