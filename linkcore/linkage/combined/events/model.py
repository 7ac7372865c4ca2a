"""Corrects the scores of doubtful pairs, by comparing each event with the other account.

Sums over a whole account cannot tell one strong coincidence from several weak ones. So one network
reads each event, its outputs are summed over the account, and a second network turns the sums into
a correction of the pair's log likelihood ratio.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints
from linkcore.core.cluster import map_anywhere
from linkcore.core.network import Network
from linkcore.core.runs import expand_runs, starts_of
from linkcore.linkage.combined.distances import SCALE_NAMES, nearness
from linkcore.linkage.combined.events.context import (
    COUNT,
    FLOORS,
    HOURS,
    METRES2,
    POOLS,
    SHARE,
    EventSample,
    sample_events,
)
from linkcore.linkage.combined.events.measures import EVENT_NAMES, measure_events
from linkcore.linkage.combined.features import FeatureBuilder, in_blocks

_FLOORS = {
    **{f"near {scale}": SHARE for scale in SCALE_NAMES},
    "nearest": METRES2,
    **dict(
        zip(
            EVENT_NAMES,
            [*[SHARE] * 8, METRES2, 0.01, *[COUNT] * 3, *[HOURS] * 5, *[METRES2] * 4],
            strict=True,
        )
    ),
    "their hour of day": 0.02,
    "their days": 0.0,
    "their coarseness": 0.05,
}
"""The floors of the measures that depend on the other account; see `FLOORS`."""
NAMES = [*_FLOORS, *FLOORS]
_PAIRS_AT_ONCE = 120


@dataclass(frozen=True, eq=False)
class EventRows:
    """Sampled events of some pairs. Run 2i is pair i's quieter account, and 2i + 1 the other."""

    starts: Ints
    features: Floats
    weights: Floats
    """A column for each of the `POOLS`."""

    def pooling(self) -> csr_array:
        """The matrix that adds up rows: `POOLS` sums for each run."""
        sizes = np.repeat(np.diff(self.starts), POOLS)
        run, row = expand_runs(np.repeat(self.starts[:-1], POOLS), sizes)
        parts = self.weights[row, run % POOLS], row, starts_of(sizes)
        return csr_array(parts, shape=(len(sizes), len(self.features)))


@dataclass(frozen=True, eq=False)
class EventModel:
    each: Network
    """Maps an event's features to the values that are summed."""
    summed: Network
    """Maps both accounts' sums and the pair's log ratio to a correction of that ratio."""

    def __call__(self, rows: EventRows, log_ratio: Floats) -> Floats:
        sums = rows.pooling() @ np.maximum(self.each(rows.features), 0)
        return self.summed(summed_inputs(sums, log_ratio))[:, 0]


def summed_inputs(sums: Floats, log_ratio: Floats) -> Floats:
    of_pairs = np.log1p(sums).reshape(len(log_ratio), -1)
    return np.column_stack([of_pairs, np.arcsinh(log_ratio / 4).astype(np.float32)])


@dataclass(frozen=True, eq=False)
class EventSampler:
    """Builds the features of sampled events, for pairs of the people that `of` was given."""

    builder: FeatureBuilder
    samples: tuple[EventSample, ...]

    @classmethod
    def of(cls, builder: FeatureBuilder, a: Ints, b: Ints) -> "EventSampler":
        return cls(builder, sample_events(builder, (a, b)))

    def rows(self, a: Ints, b: Ints) -> EventRows:
        swap, people = self.builder.is_first_busier(a, b), (a, b)
        runs = 2 * np.arange(len(a)) + swap, 2 * np.arange(len(a)) + ~swap
        sizes = np.empty(2 * len(a), np.int64)
        for run, us, sample in zip(runs, people, self.samples, strict=True):
            sizes[run] = sample.starts[us + 1] - sample.starts[us]
        starts = starts_of(sizes)
        features = np.empty((starts[-1], len(NAMES)), np.float32)
        weights = np.empty((starts[-1], POOLS), np.float32)
        for i, (run, us, sample) in enumerate(zip(runs, people, self.samples, strict=True)):
            pair, chosen = expand_runs(sample.starts[us], sizes[run])
            at = chosen + (starts[run] - sample.starts[us])[pair]
            compared = self._compare(i, us, people[1 - i], pair, sample.event[chosen])
            features[at, : len(_FLOORS)] = compared
            features[at, len(_FLOORS) :] = sample.context.take(chosen, axis=0)
            weights[at] = sample.weights.take(chosen, axis=0)
        return EventRows(starts, features, weights)

    def _compare(self, file: int, us: Ints, them: Ints, pair: Ints, event: Ints) -> Floats:
        (places, events), theirs = self.builder.sides[file].traces, self.builder.sides[1 - file]
        starts, near = nearness(places, us, theirs.traces.places, them)
        other, hour = them[pair], (np.floor(events.hour[event]) % 24).astype(np.int64)
        parts = [
            near.take((starts[:-1] - places.starts[us])[pair] + events.place[event], axis=0),
            measure_events(events, event, theirs.traces.events, other),
            theirs.hours[other, hour, None],
            theirs.days[other, None],
            self.samples[1 - file].coarseness[other, None],
        ]
        measures = np.concatenate(parts, axis=1, dtype=np.float32)
        measures += np.array(list(_FLOORS.values()), np.float32)
        return np.log(measures, out=measures)


def corrections(
    builder: FeatureBuilder, model: EventModel, a: Ints, b: Ints, log_ratio: Floats
) -> Floats:
    """What to add to each pair's log likelihood ratio."""
    if not len(a):
        return np.zeros(0)
    shared = EventSampler.of(builder, a, b), model
    blocks = in_blocks(_PAIRS_AT_ONCE, a, b, log_ratio)
    return np.concatenate(map_anywhere(_correct, shared, blocks, "Comparing doubtful pairs"))


def _correct(shared: tuple[EventSampler, EventModel], block: tuple[np.ndarray, ...]) -> Floats:
    (sampler, model), (a, b, log_ratio) = shared, block
    return model(sampler.rows(a, b), log_ratio)
