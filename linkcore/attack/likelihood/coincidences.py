"""What the times add, once the places are explained.

A known visit and a published record that lie close in place and time may be one event. That is
weighed against the chance that the person, with their habits, had a record there and then anyway.
Summing over all ways of pairing the events is too slow, so it is bounded from both sides: each
known visit is explained by the pseudonym's records, and each record by the known visits.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.categories import split_by_category
from linkcore.attack.likelihood.transitions import Transitions, time_transitions
from linkcore.core.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    compiled_in_place,
    inlined,
    sparse_parts,
)
from linkcore.core.runs import distinct_rows, starts_of
from linkcore.records.binning import number_pairs
from linkcore.release.publication import Traces

_PRIOR_VISITS = 3.0
_BURSTS = 0.04
"""The chance that an unpublished visit has a published one close by all the same."""
_LEAST_MISS = 0.004
_SEEN_WITH_BURSTS = 1.4


class _Entries(NamedTuple):
    """The published records, in order of time slot and then spot. Equal ones are one entry."""

    slot_starts: Ints
    spot: Ints
    pseudonym: Ints
    records: Floats
    gain: Floats
    """The entry's share of its trace, over its bin's share of the crowd."""
    habit: Floats
    """The trace's other records at that spot over the spot's share, plus the prior visits."""
    size: Floats
    """The trace's other records, plus the prior visits."""
    spot_share: Floats


class _Visits(NamedTuple):
    """The known visits, in order of person. Those that go the same way are one."""

    starts: Ints
    place: Ints
    time: Ints
    period: Ints
    records: Floats
    weight: Floats
    miss: Floats
    """The chance that it is not published."""


class _Terms(NamedTuple):
    known_weight: float
    published_weight: float
    """Of the two sides' sums."""
    seen: float
    """The chance that a published record is known."""
    habit_power: float
    size: Floats
    period: Ints
    """Of each pseudonym."""


@dataclass(frozen=True, eq=False)
class Coincidences:
    visits: _Visits
    entries: _Entries
    places: Sparse
    times: Sparse
    terms: _Terms

    def add_to(self, scores: Floats, people: slice, periods: int) -> tuple[Floats, Floats]:
        """Add what each pseudonym gains over one that meets none of these people's visits.

        Returns the score of that one, in two parts: by person and period, and by pseudonym.
        """
        spots, entries, pseudonyms = map(
            len, (self.entries.spot_share, self.entries.spot, scores.T)
        )
        sums = tuple(np.zeros(size, np.float32) for size in (spots, spots, pseudonyms, entries))
        lists = tuple(np.zeros(size + 1, np.uint32) for size in (pseudonyms, entries))
        expected, missed = np.zeros((2, len(scores), periods))
        _add(
            scores, people.start, self.visits, self.entries, self.places, self.times, self.terms,
            sums, lists, expected, missed,
        )  # fmt: skip
        return missed, self.terms.published_weight * math.log1p(-self.terms.seen) * self.terms.size


def fit_coincidences(
    traces: Traces,
    known: Auxiliary,
    places: Transitions,
    periods: tuple[Ints, ...],
    during: Flags,
    shown: Floats,
    habit_power: float,
) -> Coincidences:
    """`periods` has each pseudonym's and each known record's, `during` flags the known records
    within the published dates, and `shown` is each person's chance that such a visit is published.
    `habit_power` is 1, 0.5 or 0: how far the habits already explain a shared place.
    """
    times = split_by_category(time_transitions(traces, known), traces, known)
    weight = (0.5 - 0.2 * float(shown.mean())) if known.share else 0.0
    seen = min((known.share or 0) * known.overlap * _SEEN_WITH_BURSTS, 0.95)
    size = traces.records.records_per_person.astype(np.float32)
    return Coincidences(
        _visits(known, places, times, periods[1], during, shown),
        _entries(traces, places, times, periods[0]),
        sparse_parts(places.matrix),
        sparse_parts(times.matrix),
        _Terms(1 - weight, weight, seen, habit_power, size, periods[0].astype(np.int32)),
    )


def _entries(traces: Traces, places: Transitions, times: Transitions, period: Ints) -> _Entries:
    records, rows = traces.records, len(traces)
    first, count = distinct_rows(times.spot, places.spot, records.person)
    slot, spot, pseudonym = times.spot[first], places.spot[first], records.person[first]
    known = np.bincount(places.source, minlength=places.matrix.shape[0]) @ places.matrix
    spot_share = (np.bincount(places.spot, minlength=places.spots) + known) / (rows + known.sum())
    others = np.bincount(times.spot)[times.spot] - 1.0
    slot_share = (0.9 * others[first] + 0.1 * others.mean() + 0.001) / rows
    period_share = np.bincount(period, records.records_per_person)[period[pseudonym]] / rows
    size = records.records_per_person[pseudonym]
    (visited,), *_ = number_pairs([records.person], [places.spot])
    # Scattered records seldom share a spot, so their number there says little of the habit.
    trust = 0.0 if traces.channel.displacement_m else 1.0
    repeats = np.bincount(visited)[visited[first]] - 1
    return _Entries(
        starts_of(np.bincount(slot, minlength=times.spots)),
        spot.astype(np.uint32),
        pseudonym.astype(np.uint32),
        count.astype(np.float32),
        (count / size * period_share / spot_share[spot] / slot_share).astype(np.float32),
        (_PRIOR_VISITS + trust * repeats / spot_share[spot]).astype(np.float32),
        (_PRIOR_VISITS + trust * (size - 1)).astype(np.float32),
        (spot_share + 1e-12).astype(np.float32),
    )


def _visits(
    known: Auxiliary,
    places: Transitions,
    times: Transitions,
    period: Ints,
    during: Flags,
    shown: Floats,
) -> _Visits:
    person = known.records.person
    first, count = distinct_rows(person, places.source, times.source)
    first, count = first[during[first]], count[during[first]]
    # Visits that fall in one published bin stand or fall together, so n count as √n.
    (visited,), *_ = number_pairs([person], [places.likeliest[places.source]])
    (bins,), *_ = number_pairs([visited], [times.likeliest[times.source]])
    alike = np.sqrt(np.bincount(bins)[bins[first]])
    miss = ((1 - shown) * (1 - _BURSTS))[person[first]] ** alike
    return _Visits(
        starts_of(np.bincount(person[first], minlength=known.records.people)),
        places.source[first].astype(np.int32),
        times.source[first].astype(np.int32),
        period[first].astype(np.int32),
        count.astype(np.float32),
        (count / alike).astype(np.float32),
        np.maximum(miss, _LEAST_MISS).astype(np.float32),
    )


@compiled_in_place
def _add(
    scores: Floats,
    first: int,
    visits: _Visits,
    entries: _Entries,
    places: Sparse,
    times: Sparse,
    terms: _Terms,
    sums: tuple[Floats, ...],
    lists: tuple[Ints, ...],
    expected: Floats,
    missed: Floats,
) -> None:
    (place_starts, spots, at_spot), (time_starts, slots, in_slot) = places, times
    (habit, near, by_pseudonym, by_entry), (pseudonyms, used) = sums, lists
    tiny = np.float32(1e-20)
    for row in range(len(scores)):
        own = range(visits.starts[first + row], visits.starts[first + row + 1])
        score, size, uses = scores[row], np.float32(0), 0
        for visit in own:
            size += visits.records[visit]
            for i in range(
                place_starts[visits.place[visit]], place_starts[visits.place[visit] + 1]
            ):
                habit[spots[i]] += visits.records[visit] * at_spot[i] / entries.spot_share[spots[i]]

        for visit in own:
            south, north = place_starts[visits.place[visit]], place_starts[visits.place[visit] + 1]
            weight, miss, hits = visits.weight[visit], visits.miss[visit], 0
            shown = weight * (np.float32(1) - miss)
            for i in range(south, north):
                near[spots[i]] = at_spot[i]
            for i in range(time_starts[visits.time[visit]], time_starts[visits.time[visit] + 1]):
                low, high = entries.slot_starts[slots[i]], entries.slot_starts[slots[i] + 1]
                low = _first_from(entries.spot, low, high, spots[south])
                high = _first_from(entries.spot, low, high, spots[north - 1] + 1)
                for j in range(np.uint64(low), np.uint64(high)):
                    spot, pseudonym = entries.spot[j], entries.pseudonym[j]
                    if near[spot] > 0:
                        rarity = (entries.size[j] + size) / (entries.habit[j] + habit[spot])
                        if terms.habit_power < 1:
                            rarity = np.sqrt(rarity) if terms.habit_power else np.float32(1)
                        odds = near[spot] * in_slot[i] * entries.gain[j] * rarity + tiny
                        pseudonyms[hits] = pseudonym
                        hits += by_pseudonym[pseudonym] == 0
                        by_pseudonym[pseudonym] += odds
                        if terms.published_weight:
                            used[uses] = j
                            uses += by_entry[j] == 0
                            by_entry[j] += odds * shown + tiny
            for i in range(south, north):
                near[spots[i]] = 0
            for pseudonym in pseudonyms[:hits]:
                ratio = np.float32(1 + (1 - miss) / miss * by_pseudonym[pseudonym])
                score[pseudonym] += terms.known_weight * weight * np.log(ratio)
                by_pseudonym[pseudonym] = 0
            expected[row, visits.period[visit]] += shown
            missed[row, visits.period[visit]] += terms.known_weight * weight * math.log(miss)

        for j in used[:uses]:
            pseudonym = entries.pseudonym[j]
            odds = by_entry[j] / entries.records[j] * terms.size[pseudonym]
            odds /= max(expected[row, terms.period[pseudonym]], 0.01)
            ratio = np.float32(1 + odds * terms.seen / (1 - terms.seen))
            score[pseudonym] += terms.published_weight * entries.records[j] * np.log(ratio)
            by_entry[j] = 0
        for visit in own:
            for i in range(
                place_starts[visits.place[visit]], place_starts[visits.place[visit] + 1]
            ):
                habit[spots[i]] = 0


@inlined
def _first_from(ordered: Ints, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low
