"""Samples each account's events, and describes each one before it is compared with anyone."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.linkage.combined import evidence
from linkcore.linkage.combined.features import FILE_CONTEXT, Describer, Side
from linkcore.linkage.combined.traces import (
    SCALES_M,
    TracePair,
    cells_at_times,
    owners,
    people_per_key,
)

SHARE, METRES2, HOURS, COUNT = 1e-3, 400.0, 0.01, 1.0
"""For each kind of measure, a value that is as good as nothing."""
_OWN_SCALES, _LATELY_SCALES = [0, 2, 3, 4, 5, 6, 7], [3, 5, 6]
_AREAS_M = (20, 2000, 10_000, 50_000)
_OCCASIONS = ((50_000, 48), (50_000, 720), (2e7, 720))
"""Cells of metres and hours. The last covers the globe, and so counts who is active at all."""
FLOORS = {
    **{f"own visits near {evidence.SCALE_NAMES[k]}": SHARE for k in _OWN_SCALES},
    **{f"own visits lately near {evidence.SCALE_NAMES[k]}": SHARE for k in _LATELY_SCALES},
    **{f"crowd {scale}": 1e-6 for scale in evidence.SCALE_NAMES},
    **{f"{file} file's visitors {size} m": COUNT for size in _AREAS_M for file in ("own", "other")},
    **{f"company {size:.0f} m, {hours} h": SHARE for size, hours in _OCCASIONS},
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
"""Events are added up as shares of the account, as distinct areas, and as a count."""
_EVENTS_EACH = 36


@dataclass(frozen=True, eq=False)
class EventSample:
    """Some events of each person of one file. Places where they seldom are are favoured."""

    starts: Ints
    event: Ints
    weights: Floats
    """A column for each of the `POOLS`."""
    context: Floats
    """A column for each of the `FLOORS`."""
    coarseness: Floats
    """For each person, from 0 to 1. A service that records a whole town as one point gives 1."""


def sample_events(describer: Describer, people: tuple[Ints, Ints]) -> tuple[EventSample, ...]:
    """For each file. Anyone who is not among its `people` gets no events."""
    traces = describer.traces
    visitors, occasions = _visitors(traces), _occasions(traces)
    samples = []
    for i, side in enumerate(describer.sides):
        places, events = side.traces
        event, weights = _draw(side, people[i])
        person, spot = owners(events.starts)[event], events.spot[event]
        at_spot, in_town = visitors[[0, 2], i][:, places.spot]
        coarseness = np.add.reduceat(places.share * (at_spot - 1) / in_town, places.starts[:-1])
        lately = evidence.measure_events(events, event, events, person.astype(np.int64))
        columns = [
            *side.nearness[events.place[event]].T[_OWN_SCALES],
            *lately.T[_LATELY_SCALES],
            *places.crowd[events.place[event]].T,
            *(area[file, spot] for area in visitors for file in (i, 1 - i)),
            *(occasion[i][event] for occasion in occasions),
            events.company[event],
            events.weight[event],
            *_neighbours(side, person, event),
            side.hours[person, (np.floor(events.hour[event]) % 24).astype(np.int64)],
            side.days[person],
            coarseness[person],
            min(traces.people[1 - i], 1000),
            *describer.context,
        ]
        context = np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.float32)
        context += np.array(list(FLOORS.values()), np.float32)
        starts = np.searchsorted(event, events.starts)
        samples.append(
            EventSample(starts, event, weights, np.log(context, out=context), coarseness)
        )
    return tuple(samples)


def _draw(side: Side, people: Ints) -> tuple[Ints, Floats]:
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
    chosen = chosen[np.isin(person[chosen], people)]
    share, areas = share[chosen], side.nearness[events.place[chosen], 3]
    pools = np.stack([share, share / areas, events.weight[chosen] / 4], axis=1)
    pools /= tickets[chosen, None] / 4096
    return chosen, pools


def _neighbours(side: Side, person: Ints, event: Ints) -> list[Floats]:
    """How far off, in time and in space, the person's own events before and after are."""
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


def _occasions(traces: TracePair) -> list[list[Floats]]:
    """By size of cell, file and event: the share of the other file's people who are in its cell."""
    shares = []
    for size_m, hours in _OCCASIONS:
        codes, count = cells_at_times(traces.events, traces.spots, size_m, hours)
        present = [
            people_per_key(side.starts, code, count) / people
            for side, code, people in zip(traces.events, codes, traces.people, strict=True)
        ]
        shares.append([present[1 - i].astype(np.float32)[codes[i]] for i in (0, 1)])
    return shares
