"""Samples each account's events, and describes each one before it is compared with anyone."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.combined.distances import SCALE_NAMES
from linkcore.linkage.combined.events.measures import measure_events
from linkcore.linkage.combined.features import FILE_CONTEXT, FeatureBuilder, FileSummary
from linkcore.linkage.combined.traces import (
    SCALES_M,
    TracePair,
    cells_at_times,
    owners,
    people_per_key,
)

SHARE, METRES2, HOURS, COUNT = 1e-3, 400.0, 0.01, 1.0
"""The floor that is added to each kind of measure before its logarithm is taken."""
_OWN_SCALES, _LATELY_SCALES = [0, 2, 3, 4, 5, 6, 7], [3, 5, 6]
_AREAS_M = (20, 2000, 10_000, 50_000)
_PRESENCE_CELLS = ((50_000, 48), (50_000, 720), (2e7, 720))
"""Sizes in metres and hours. The last covers the globe, so it counts everyone who is active."""
FLOORS = {
    **{f"own visits near {SCALE_NAMES[k]}": SHARE for k in _OWN_SCALES},
    **{f"own visits lately near {SCALE_NAMES[k]}": SHARE for k in _LATELY_SCALES},
    **{f"crowd {scale}": 1e-6 for scale in SCALE_NAMES},
    **{f"{file} file's visitors {size} m": COUNT for size in _AREAS_M for file in ("own", "other")},
    **{f"company {size:.0f} m, {hours} h": SHARE for size, hours in _PRESENCE_CELLS},
    "company": 2 * SHARE,
    "weight": 0.0,
    "hours to own neighbours": HOURS,
    "hours to own fourth neighbours": HOURS,
    "distance to nearer own neighbour": METRES2,
    "distance to further own neighbour": METRES2,
    "own hour of day": 0.02,
    "own days": 0.0,
    "own coarseness": 0.05,
    "other file's people": 0.0,
    **dict.fromkeys(FILE_CONTEXT, COUNT),
}
"""Each feature is the logarithm of a measure plus this much."""
POOLS = 3
"""The events' outputs are summed with three weightings: by share of the account's days, by distinct
area, and by count."""
_EVENTS_EACH = 36
"""About this many events are sampled from a longer trace."""
_UNITS = 4096
"""A chance of being sampled is rounded up to a whole number of 1/4096ths."""


@dataclass(frozen=True, eq=False)
class EventSample:
    """A sample of each person's events in one file. It favours places that they seldom visit."""

    starts: Ints
    event: Ints
    weights: Floats
    """A column for each of the `POOLS`."""
    context: Floats
    """A column for each of the `FLOORS`."""
    coarseness: Floats
    """For each person, from 0 to 1. A service that records a whole town as one point gives 1."""


def sample_events(builder: FeatureBuilder, people: tuple[Ints, Ints]) -> tuple[EventSample, ...]:
    """A sample for each file, with events only for the given `people` of that file."""
    traces = builder.traces
    visitors, presence = _visitors(traces), _presence(traces)
    samples = []
    for i, side in enumerate(builder.sides):
        places, events = side.traces
        event, weights = _draw_events(side, people[i])
        person, spot = owners(events.starts)[event], events.spot[event]
        at_spot, in_town = visitors[[0, 2], i][:, places.spot]
        coarseness = np.add.reduceat(places.share * (at_spot - 1) / in_town, places.starts[:-1])
        lately = measure_events(events, event, events, person.astype(np.int64))
        columns = [
            *side.own_nearness[events.place[event]].T[_OWN_SCALES],
            *lately.T[_LATELY_SCALES],
            *places.crowd[events.place[event]].T,
            *(area[file, spot] for area in visitors for file in (i, 1 - i)),
            *(shares[i][event] for shares in presence),
            events.company[event],
            events.weight[event],
            *_neighbours(side, person, event),
            side.hours[person, (np.floor(events.hour[event]) % 24).astype(np.int64)],
            side.days[person],
            coarseness[person],
            min(traces.people[1 - i], 1000),
            *builder.context,
        ]
        context = np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.float32)
        context += np.array(list(FLOORS.values()), np.float32)
        starts = np.searchsorted(event, events.starts)
        samples.append(
            EventSample(starts, event, weights, np.log(context, out=context), coarseness)
        )
    return tuple(samples)


def _draw_events(side: FileSummary, people: Ints) -> tuple[Ints, Floats]:
    """The events of a systematic sample, and their weights divided by their chance of selection."""
    events = side.traces.events
    person, first = owners(events.starts), events.starts[:-1]
    share = events.weight**2 / side.days[person]
    priority = share / np.sqrt(side.own_nearness[events.place, 2])
    chance = np.minimum(_EVENTS_EACH * priority / np.add.reduceat(priority, first)[person], 1)
    chance[side.event_counts[person] <= _EVENTS_EACH] = 1
    # Whole numbers add up exactly, so no one's sample depends on who comes before them.
    units = np.ceil(chance * _UNITS).astype(np.int64)
    cumulative = np.cumsum(units)
    cumulative -= (cumulative[first] - units[first])[person] - _UNITS // 2
    chosen = np.flatnonzero(cumulative // _UNITS > (cumulative - units) // _UNITS)
    chosen = chosen[np.isin(person[chosen], people)]
    share, areas = share[chosen], side.own_nearness[events.place[chosen], 3]
    pools = np.stack([share, share / areas, events.weight[chosen] / 4], axis=1)
    pools /= units[chosen, None] / _UNITS
    return chosen, pools


def _neighbours(side: FileSummary, person: Ints, event: Ints) -> list[Floats]:
    """The time and the squared distance from each event to the same person's neighbouring
    events."""
    events = side.traces.events
    first, last = events.starts[person], events.starts[person + 1] - 1
    around = [(np.maximum(event - n, first), np.minimum(event + n, last)) for n in (1, 4)]
    here = events.position[:, event]
    distance2 = [((events.position[:, other] - here) ** 2).sum(axis=0) for other in around[0]]
    return [
        *(events.hour[after] - events.hour[before] for before, after in around),
        *np.minimum(np.sort(distance2, axis=0), SCALES_M[-1] ** 2),
    ]


def _visitors(traces: TracePair) -> Floats:
    """By size of area, file and spot: the people who have a place in that area."""
    counts = np.empty((len(_AREAS_M), 2, len(traces.spots)), np.float32)
    for k, size_m in enumerate(_AREAS_M):
        cell = traces.spots.cells(size_m, 0.6) if k else np.arange(len(traces.spots))
        for i, (places, _) in enumerate(traces.sides):
            counts[k, i] = people_per_key(places.starts, cell[places.spot], len(cell))[cell]
    return counts


def _presence(traces: TracePair) -> list[list[Floats]]:
    """By size of cell, file and event: the share of the other file's people who are in its cell."""
    shares = []
    for size_m, hours in _PRESENCE_CELLS:
        codes, count = cells_at_times(traces.events, traces.spots, size_m, hours)
        present = [
            people_per_key(side.starts, code, count) / people
            for side, code, people in zip(traces.events, codes, traces.people, strict=True)
        ]
        shares.append([present[1 - i].astype(np.float32)[codes[i]] for i in (0, 1)])
    return shares
