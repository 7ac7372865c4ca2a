"""Reduces each account to its frequent places, and its events in order of time."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from linkcore.core.arrays import Floats, Ints, entries_per_column
from linkcore.core.hashing import scramble
from linkcore.core.parallel import map_blocks, report_progress
from linkcore.core.runs import expand_runs, opens_run, rank_within, starts_of
from linkcore.linkage.combined.spots import MOST_FREQUENT_PLACES, Spots, find_spots
from linkcore.records.binning import number_pairs, number_values, tally
from linkcore.records.build import take_rows
from linkcore.records.table import DAY_US, HOUR_US, MINUTE_US, SECOND_US, Records
from linkcore.records.tie_breaks import tie_break_keys

SCALES_M = np.array([40, 150, 500, 1500, 5000, 20_000, 100_000, 600_000], np.float32)
"""The distances at which two positions are compared."""
CELL_PER_SCALE = 1.5
"""The crowd near a spot is counted in cells this many times as wide as the scale."""
_GRID_SHIFTS = (0.13, 0.47, 0.81)
"""Crowds are averaged over grids shifted by these shares of a cell, to soften the cell borders."""
_FIX_US = 15 * SECOND_US
_EVENT_US = 10 * MINUTE_US
_COMPANY_M = 300.0
"""People are in each other's company within one cell of this size and one slot of `_EVENT_US`."""


class FrequentPlaces(NamedTuple):
    """The spots that each person of one file uses most."""

    starts: Ints
    """Person i's places run from `starts[i]` up to `starts[i + 1]`."""
    spot: Ints
    position: Floats
    share: Floats
    """The place's share of its person's visits, counting at most one visit a day."""
    crowd: Floats
    """For each place and scale, the share of the other file's visits that are near it."""


class Events(NamedTuple):
    """One file's records in order of time, without those that only repeat the last position."""

    starts: Ints
    spot: Ints
    position: Floats
    place: Ints
    """The event's place. If its spot was not kept as a place, that of an event close in time."""
    hour: Floats
    """Hours since 1970."""
    weight: Floats
    """1/√n for each of a person's n events on one day."""
    company: Floats
    """The share of the other file's people who were there at the time. One person is not counted,
    as they may be the partner."""


class Traces(NamedTuple):
    places: FrequentPlaces
    events: Events


@dataclass(frozen=True, eq=False)
class TracePair:
    sides: tuple[Traces, Traces]
    spots: Spots
    tie_keys: tuple[Ints, Ints]
    same_period: float
    """How much of their time the files have in common, from 0 to 1."""

    @property
    def people(self) -> tuple[int, int]:
        return len(self.tie_keys[0]), len(self.tie_keys[1])

    @property
    def events(self) -> tuple[Events, Events]:
        return self.sides[0].events, self.sides[1].events

    @property
    def by_place(self) -> bool:
        return self.spots.degrees is None


def trace_pair(first: Records, second: Records, seed: int) -> TracePair:
    files = _thinned(first), _thinned(second)
    spots, codes = find_spots(*files)
    sides = map_blocks(
        lambda i: _traces(files[i], codes[i], spots), (0, 1), "Finding frequent places"
    )
    places, events = zip(*sides, strict=True)
    a, b = (
        Traces(places[i]._replace(crowd=crowd), events[i]._replace(company=company))
        for i, (crowd, company) in enumerate(
            zip(_crowds(places, spots), _company(events, spots), strict=True)
        )
    )
    tie_keys = tie_break_keys(files[0], seed, 0), tie_break_keys(files[1], seed, 1)
    return TracePair((a, b), spots, tie_keys, _same_period(a.events, b.events))


def owners(starts: Ints) -> Ints:
    """The person of each place or event."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def by_person(starts: Ints, keys: Ints, values: Floats, key_count: int) -> csr_array:
    """The sum of the values at each key (columns) for each person (rows)."""
    return tally(starts, keys, key_count, values.astype(float))


def people_per_key(starts: Ints, keys: Ints, key_count: int) -> Ints:
    """How many people have each key at least once."""
    return entries_per_column(tally(starts, keys, key_count))


def _thinned(records: Records) -> Records:
    """Keep a person's first record in each 15 seconds, and any that repeat the previous time."""
    kept = opens_run(records.person, records.time_us // _FIX_US) | ~opens_run(records.time_us)
    return records if kept.all() else take_rows(records, kept)


def _traces(records: Records, spot: Ints, spots: Spots) -> Traces:
    person, time_us = records.person, records.time_us
    # An event is an arrival, a departure, or the first record of a ten-minute slot.
    moved = opens_run(person, spot)
    leaving = np.append(moved[1:] & (np.diff(time_us) < _EVENT_US) & (np.diff(person) == 0), False)
    rows = moved | leaving | opens_run(time_us // _EVENT_US)
    person, spot, time_us = person[rows], spot[rows].astype(np.int32), time_us[rows]
    day = time_us // DAY_US

    # A place is a person and a spot. `heads` has its first event, and `days` its days with one.
    order = np.argsort(person * np.int64(len(spots)) + spot, kind="stable")
    opens = opens_run(person[order], spot[order])
    heads, place = order[opens], np.empty(len(order), np.int32)
    place[order] = np.cumsum(opens) - 1
    days = np.bincount(place[order][opens | opens_run(day[order])])

    # Keep the places with the most days. A hash of the spot breaks ties.
    kept = np.ones(len(heads), bool)
    over = np.flatnonzero(np.bincount(person[heads])[person[heads]] > MOST_FREQUENT_PLACES)
    priority = days[over] + scramble(spot[heads[over]].astype(np.int64)) / 2.0**64
    kept[over] = rank_within(person[heads[over]], -priority) < MOST_FREQUENT_PLACES
    if not kept.all():
        placed = np.flatnonzero(kept[place])
        before = np.maximum(np.cumsum(kept[place]) - 1, 0)
        before += person[placed[before]] != person
        place = (np.cumsum(kept, dtype=np.int32) - 1)[place[placed[before]]]
        heads, days = heads[kept], days[kept]

    person_day = np.cumsum(opens_run(person, day)) - 1
    everyone, not_yet = np.arange(records.people + 1), np.zeros(0, np.float32)
    places = FrequentPlaces(
        np.searchsorted(person[heads], everyone),
        spot[heads],
        spots.position.take(spot[heads], axis=1),
        share=(days / np.bincount(person[heads], days)[person[heads]]).astype(np.float32),
        crowd=not_yet,
    )
    events = Events(
        np.searchsorted(person, everyone),
        spot,
        spots.position.take(spot, axis=1),
        place,
        hour=time_us / HOUR_US,
        weight=(np.bincount(person_day) ** -0.5).astype(np.float32)[person_day],
        company=not_yet,
    )
    return Traces(places, events)


def _crowds(places: tuple[FrequentPlaces, ...], spots: Spots) -> list[Floats]:
    """`FrequentPlaces.crowd` for each file."""
    shares = [np.bincount(p.spot, p.share, len(spots)) / (len(p.starts) - 1) for p in places]
    near = np.zeros((2, len(SCALES_M), len(spots)), np.float32)
    for k, scale in enumerate(SCALES_M):
        report_progress("Measuring crowds", k / len(SCALES_M))
        for shift in _GRID_SHIFTS:
            cell = spots.cells(CELL_PER_SCALE * float(scale), shift)
            near[:, k] += [np.bincount(cell, side)[cell] / len(_GRID_SHIFTS) for side in shares]
    # A little of the person's own file is mixed in, so that no share is zero.
    blended = (near[::-1] + 0.1 * near) / 1.1
    return [np.ascontiguousarray(blended[i].T)[side.spot] for i, side in enumerate(places)]


def _company(events: tuple[Events, ...], spots: Spots) -> list[Floats]:
    """`Events.company` for each file."""
    codes, count = cells_at_times(events, spots, _COMPANY_M, _EVENT_US / HOUR_US)
    shares = []
    for side, code in zip(events, codes, strict=True):
        present = people_per_key(side.starts, code, count)
        shares.append((np.maximum(present - 1, 0) / (len(side.starts) - 1)).astype(np.float32))
    return [shares[1][codes[0]], shares[0][codes[1]]]


def cells_at_times(
    events: tuple[Events, ...], spots: Spots, size_m: float, hours: float
) -> tuple[tuple[Ints, ...], int]:
    """For each file, a number for each event's cell and time slot; and how many there are."""
    cell = spots.cells(size_m, 0.7).astype(np.int32)
    _, slots = number_values([np.floor(side.hour / hours) for side in events])
    codes, cells, _ = number_pairs([cell[side.spot] for side in events], slots)
    return codes, len(cells)


def _same_period(first: Events, second: Events) -> float:
    """The overlap of the files' histograms of time."""
    hours = [np.sort(side.hour) for side in (first, second)]
    pooled = np.concatenate([side[:: 1 + len(side) // 100_000] for side in hours])
    edges = np.quantile(pooled, np.linspace(0, 1, 21)[1:-1])
    below = [np.searchsorted(side, edges, "right") / len(side) for side in hours]
    return float(np.minimum(*np.diff(below, prepend=0, append=1)).sum())


def keep_people(traces: TracePair, people_a: Ints, people_b: Ints) -> TracePair:
    """Only these people, given in ascending order. Crowds and company still count everyone."""
    first, second = _of_people(traces.sides[0], people_a), _of_people(traces.sides[1], people_b)
    tie_keys = traces.tie_keys[0][people_a], traces.tie_keys[1][people_b]
    return replace(traces, sides=(first, second), tie_keys=tie_keys)


def _of_people(side: Traces, people: Ints) -> Traces:
    def rows_of(starts: Ints) -> tuple[Ints, Ints]:
        counts = np.diff(starts)[people]
        return starts_of(counts), expand_runs(starts[people], counts)[1]

    places, events = side
    (place_starts, at), (event_starts, when) = rows_of(places.starts), rows_of(events.starts)
    return Traces(
        FrequentPlaces(
            place_starts,
            places.spot[at],
            places.position.take(at, axis=1),
            places.share[at],
            places.crowd[at],
        ),
        Events(
            event_starts,
            events.spot[when],
            events.position.take(when, axis=1),
            np.searchsorted(at, events.place[when]).astype(np.int32),
            events.hour[when],
            events.weight[when],
            events.company[when],
        ),
    )
