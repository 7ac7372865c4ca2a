"""What the networks read about a pair: the evidence, with the context that gives it meaning."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.cluster import map_anywhere
from linkcore.core.parallel import map_blocks
from linkcore.core.runs import distinct
from linkcore.linkage.combined import evidence
from linkcore.linkage.combined.candidates import candidate_keys
from linkcore.linkage.combined.traces import TracePair, Traces, by_person
from linkcore.linkage.result import Linkage

_DAY_PARTS = 8
_PORTRAIT = 10
TIMING = evidence.WIDTH + 2 * _PORTRAIT + np.arange(4)
"""The features that compare the two accounts' periods and rhythms."""
WIDTH = int(TIMING[-1]) + 3
_BLOCK_PAIRS = 10_000


@dataclass(frozen=True, eq=False)
class Side:
    traces: Traces
    nearness: Floats
    portrait: Floats
    """How many visits and places each person has, how varied and rare, and over how long."""
    period_h: Floats
    """Each person's first, middle and last hour."""
    rhythm: Floats
    """The root of each person's share of events in each part of a weekday and of a weekend day."""

    @classmethod
    def of(cls, traces: Traces) -> "Side":
        near = evidence.nearness(traces)
        haunts, events = traces.haunt_starts[:-1], traces.event_starts
        outings = np.add.reduceat(traces.weight**2, events[:-1])
        period = traces.hour[
            np.stack([events[:-1], (events[:-1] + events[1:]) // 2, events[1:] - 1], 1)
        ]
        columns = [
            np.diff(events),
            np.diff(traces.haunt_starts),
            outings,
            np.ptp(period, axis=1) / 24,
        ]
        for k in (1, 3, 5):
            columns.append(np.add.reduceat(traces.share / near[:, k], haunts))
            rarity = np.log1p(near[:, k] / traces.crowd[:, k])
            columns.append(np.add.reduceat(traces.share * rarity, haunts))
        weekend = (traces.hour // 24 + 3) % 7 >= 5
        part = (traces.hour % 24 * (_DAY_PARTS / 24)).astype(np.int32) + _DAY_PARTS * weekend
        rhythm = by_person(events, part, traces.weight, 2 * _DAY_PARTS).toarray()
        rhythm = np.sqrt(rhythm / rhythm.sum(axis=1, keepdims=True)).astype(np.float32)
        return cls(traces, near, np.stack(columns, axis=1).astype(np.float32), period, rhythm)


@dataclass(frozen=True, eq=False)
class Describer:
    sides: tuple[Side, Side]
    by_place: bool
    same_period: float

    @classmethod
    def of(cls, traces: TracePair) -> "Describer":
        first, second = map_blocks(Side.of, traces.sides, "Tracing")
        return cls((first, second), traces.by_place, traces.same_period)

    def features(self, a: Ints, b: Ints) -> Floats:
        """One row a pair, with the quieter account first, so that the files' order is no matter."""
        first, second = self.sides
        swap = first.portrait[a, 0] > second.portrait[b, 0]
        rows = np.empty((len(a), WIDTH), np.float32)
        rows[~swap] = self._features(first, second, a[~swap], b[~swap])
        rows[swap] = self._features(second, first, b[swap], a[swap])
        return np.log1p(np.maximum(rows, 0, out=rows), out=rows)

    def _features(self, quiet: Side, busy: Side, a: Ints, b: Ints) -> Floats:
        ours, theirs = quiet.period_h[a] / 24, busy.period_h[b] / 24
        together = np.minimum(ours[:, 2], theirs[:, 2]) - np.maximum(ours[:, 0], theirs[:, 0])
        context = [
            together,
            -together,
            np.abs(ours[:, 1] - theirs[:, 1]),
            np.einsum("ij,ij->i", quiet.rhythm[a], busy.rhythm[b]),
            np.full(len(a), self.by_place),
            np.full(len(a), 10 * self.same_period),
        ]
        measured = evidence.measure(
            quiet.traces, busy.traces, (quiet.nearness, busy.nearness), a, b
        )
        parts = [measured, quiet.portrait[a], busy.portrait[b], np.stack(context, axis=1)]
        return np.concatenate(parts, axis=1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of person `a[i]` and person `b[i]`, with a row of features each."""

    a: Ints
    b: Ints
    features: Floats
    people: tuple[int, int]


def describe_candidates(
    traces: TracePair, most: int = 40, also: Linkage | None = None
) -> Candidates:
    """The indexes' candidates, and the links of `also`."""
    width, keys = traces.people[1], candidate_keys(traces, most)
    if also is not None:
        keys.append(also.a * np.int64(width) + also.b)
    a, b = np.divmod(distinct(np.concatenate(keys)), width)
    cuts = np.arange(_BLOCK_PAIRS, len(a), _BLOCK_PAIRS)
    blocks = np.split(np.stack([a, b]), cuts, axis=1)
    parts = map_anywhere(_describe_block, Describer.of(traces), blocks, "Measuring the evidence")
    return Candidates(a, b, np.concatenate(parts), traces.people)


def _describe_block(describer: Describer, pairs: Ints) -> Floats:
    return describer.features(pairs[0], pairs[1]).astype(np.float16)
