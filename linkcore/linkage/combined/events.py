"""A closer look at doubtful pairs: each event of one account is judged against the other account.

Sums over a whole account cannot tell a rare place that both visited in one week from two faint
likenesses. So one network reads each event by itself, its outputs are added up for the account,
and a second network turns the sums into a correction of the pair's log likelihood ratio.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints
from linkcore.core.cluster import map_anywhere
from linkcore.core.network import Network
from linkcore.core.runs import expand_runs, starts_of
from linkcore.linkage.combined import evidence
from linkcore.linkage.combined.features import FILE_CONTEXT, Describer, Side, in_blocks
from linkcore.linkage.combined.traces import owners

_OWN_SCALES = [0, 2, 3, 4, 5, 6, 7]
_SHARE, _METRES2, _HOURS, _COUNT = 1e-3, 400.0, 0.01, 1.0
_FLOORS = {
    **{f"near {scale}": _SHARE for scale in evidence.SCALE_NAMES},
    "nearest": _METRES2,
    **dict(
        zip(
            evidence.EVENT_NAMES,
            [*[_SHARE] * 8, _METRES2, 0.01, *[_COUNT] * 3, _HOURS, _HOURS, *[_METRES2] * 4],
            strict=True,
        )
    ),
    **{f"own visits near {evidence.SCALE_NAMES[k]}": _SHARE for k in _OWN_SCALES},
    **{f"crowd {scale}": 1e-6 for scale in evidence.SCALE_NAMES},
    "company": 2e-3,
    "weight": 0.0,
    "hours to own neighbours": _HOURS,
    "hours to own fourth neighbours": _HOURS,
    "own hour of day": 0.02,
    "their hour of day": 0.02,
    "own days": 0.0,
    "their days": 0.0,
    **dict.fromkeys(FILE_CONTEXT, _COUNT),
}
"""Each feature is the logarithm of a measure plus this much."""
NAMES = list(_FLOORS)
POOLS = 3
"""Events are added up as shares of the account, as distinct areas, and as a count."""
_EVENTS_EACH = 36
_PAIRS_AT_ONCE = 250


@dataclass(frozen=True, eq=False)
class EventRows:
    """The sampled events of some pairs. Run 2i is pair i's quieter account, and 2i + 1 the other."""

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
    """From an event's features to a few signs for or against the pair."""
    summed: Network
    """From both accounts' sums and the first log ratio to a correction of that ratio."""

    def __call__(self, rows: EventRows, log_ratio: Floats) -> Floats:
        sums = rows.pooling() @ np.maximum(self.each(rows.features), 0)
        return self.summed(summed_inputs(sums, log_ratio))[:, 0]


def summed_inputs(sums: Floats, log_ratio: Floats) -> Floats:
    of_pairs = np.log1p(sums).reshape(len(log_ratio), -1)
    return np.column_stack([of_pairs, np.arcsinh(log_ratio / 4).astype(np.float32)])


@dataclass(frozen=True, eq=False)
class EventSampler:
    """Each person's sampled events, which favour the places where they seldom are."""

    describer: Describer
    samples: tuple[tuple[Ints, Ints, Floats], ...]
    """For each file: where each person's begin, the events, and their weights in the pools."""

    @classmethod
    def of(cls, describer: Describer) -> "EventSampler":
        return cls(describer, tuple(map(_sample, describer.sides)))

    def rows(self, a: Ints, b: Ints) -> EventRows:
        (first, second), swap = self.describer.sides, self.describer.busier_first(a, b)
        runs = 2 * np.arange(len(a)) + swap, 2 * np.arange(len(a)) + ~swap
        sizes = np.empty(2 * len(a), np.int64)
        for run, people, (starts, _, _) in zip(runs, (a, b), self.samples, strict=True):
            sizes[run] = starts[people + 1] - starts[people]
        row_starts = starts_of(sizes)
        features = np.empty((row_starts[-1], len(NAMES)), np.float32)
        weights = np.empty((row_starts[-1], POOLS), np.float32)
        for i, (ours, us, theirs, them) in enumerate(
            ((first, a, second, b), (second, b, first, a))
        ):
            starts, events, pools = self.samples[i]
            pair, chosen = expand_runs(starts[us], sizes[runs[i]])
            at = chosen + (row_starts[runs[i]] - starts[us])[pair]
            features[at] = self._measures(ours, us, theirs, them, pair, events[chosen])
            weights[at] = pools[chosen]
        features += np.array(list(_FLOORS.values()), np.float32)
        return EventRows(row_starts, np.log(features, out=features), weights)

    def _measures(
        self, ours: Side, us: Ints, theirs: Side, them: Ints, pair: Ints, event: Ints
    ) -> Floats:
        places, events = ours.traces
        starts, near = evidence.nearness(places, us, theirs.traces.places, them)
        own, other, place = us[pair], them[pair], events.place[event]
        first, last = events.starts[own], events.starts[own + 1] - 1
        hour = (np.floor(events.hour[event]) % 24).astype(np.int64)
        singles = [
            events.company[event],
            events.weight[event],
            *(
                events.hour[np.minimum(event + n, last)] - events.hour[np.maximum(event - n, first)]
                for n in (1, 4)
            ),
            ours.hours[own, hour],
            theirs.hours[other, hour],
            ours.days[own],
            theirs.days[other],
        ]
        parts = [
            near.take((starts[:-1] - places.starts[us])[pair] + place, axis=0),
            evidence.measure_events(events, event, theirs.traces.events, other),
            ours.nearness.take(place, axis=0)[:, _OWN_SCALES],
            places.crowd.take(place, axis=0),
            np.array(singles, np.float32).T,
            np.broadcast_to(self.describer.context, (len(event), len(FILE_CONTEXT))),
        ]
        return np.concatenate(parts, axis=1)


def _sample(side: Side) -> tuple[Ints, Ints, Floats]:
    """Systematic sampling. Each weight is divided by the event's chance of being drawn."""
    events = side.traces.events
    person, first = owners(events.starts), events.starts[:-1]
    share = events.weight**2 / side.days[person]
    merit = share / np.sqrt(side.nearness[events.place, 2])
    chance = np.minimum(_EVENTS_EACH * merit / np.add.reduceat(merit, first)[person], 1)
    chance[side.event_counts[person] <= _EVENTS_EACH] = 1
    # Whole numbers add up exactly, so no one's sample depends on who comes before them.
    tickets = np.ceil(chance * 4096).astype(np.int64)
    held = np.cumsum(tickets)
    held -= (held[first] - tickets[first])[person] - 2048
    chosen = np.flatnonzero(held // 4096 > (held - tickets) // 4096)
    share, areas = share[chosen], side.nearness[events.place[chosen], 3]
    pools = np.stack([share, share / areas, events.weight[chosen] / 4], axis=1)
    pools /= tickets[chosen, None] / 4096
    return np.searchsorted(chosen, events.starts), chosen, pools


def corrections(
    describer: Describer, model: EventModel, a: Ints, b: Ints, log_ratio: Floats
) -> Floats:
    """What to add to each pair's log likelihood ratio."""
    if not len(a):
        return np.zeros(0)
    shared, blocks = (EventSampler.of(describer), model), in_blocks(_PAIRS_AT_ONCE, a, b, log_ratio)
    return np.concatenate(map_anywhere(_correct, shared, blocks, "Comparing doubtful pairs"))


def _correct(shared: tuple[EventSampler, EventModel], block: tuple[np.ndarray, ...]) -> Floats:
    (sampler, model), (a, b, log_ratio) = shared, block
    return model(sampler.rows(a, b), log_ratio)
