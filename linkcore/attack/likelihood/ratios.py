"""The likelihood attacker: how much likelier each pseudonym's records are if it is a known person.

The log likelihood ratio has three parts: where and when the person tends to be (`habits`), events
that both sides saw (`coincidences`) and the number of records (`activity`). Each is worked out
through the channel.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.likelihood.activity import CLASSES, activity_ratios, size_class
from linkcore.attack.likelihood.blocking import keep_best_people, shortlist
from linkcore.attack.likelihood.categories import category_trees
from linkcore.attack.likelihood.coincidences import Coincidences, fit_coincidences
from linkcore.attack.likelihood.habits import Habits, fit_habits
from linkcore.attack.likelihood.routines import routine_trees
from linkcore.attack.likelihood.transitions import place_transitions
from linkcore.attack.likelihood.trees import date_tree, place_tree, undoes_scatter
from linkcore.core.arrays import Flags, Floats, Ints, compiled_in_place
from linkcore.core.cluster import map_anywhere
from linkcore.core.runs import opens_run, starts_of
from linkcore.records.binning import number_values, tally
from linkcore.records.build import reorder_people
from linkcore.release.publication import Traces

_BLOCK_SCORES = 8_000_000
_BLOCK_PEOPLE = 16, 128
_PARTS, _PEOPLE_OF_EACH_PART = 4, 4
_HOPELESS = 9.0
"""A person whose log ratio is this far below the best for a pseudonym is no candidate for it."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """A seat is a known person in a pseudonym period. It has room for one pseudonym."""

    person: Ints
    crowd: Ints
    """For each seat, the pseudonyms of its period."""
    seat: Ints
    pseudonym: Ints
    log_ratio: Floats
    """The last three are the candidate pairs, in order of seat."""


@dataclass(frozen=True, eq=False)
class _Model:
    habits: list[Habits]
    coincidences: Coincidences | None
    activity: Floats
    size_class: Ints
    period_starts: Ints
    known_class: Ints
    is_sought: Flags
    """Both by person and period."""
    keep: int


def find_candidates(traces: Traces, known: Auxiliary, keep: int) -> Candidates:
    """Up to `keep` pseudonyms for each seat. Both sides must have records.

    Where nothing shows who was about in which period, most seats are empty. Then the candidates are
    each pseudonym's likeliest people instead.
    """
    channel, published = traces.channel, traces.records
    stamps = [published.time_us[published.starts[:-1]]]
    if known.overlap:
        stamps.append(channel.stamp(known.records.time_us))
    values, periods = number_values([channel.pseudonym_period(stamp) for stamp in stamps])
    order = np.argsort(periods[0], kind="stable")
    if len(values) > 1:
        traces = replace(traces, records=reorder_people(published, order)[0])
    model = _fit(traces, known, (periods[0][order], *periods[1:]), len(values), keep)
    choose = _for_pseudonyms if len(values) > 1 and known.overlap < 1 else _for_seats
    found = choose(model, known.records.people)
    return replace(found, pseudonym=order[found.pseudonym])


def _for_seats(model: _Model, people: int) -> Candidates:
    parts = map_anywhere(_best_of_seats, model, _blocks(model, 0, people), "Weighing the evidence")
    sizes, pseudonym, log_ratio = (np.concatenate(part) for part in zip(*parts, strict=True))
    person, period = np.nonzero(sizes)
    seat = np.repeat(np.arange(len(person)), sizes[person, period])
    return Candidates(person, np.diff(model.period_starts)[period], seat, pseudonym, log_ratio)


def _for_pseudonyms(model: _Model, people: int) -> Candidates:
    bounds = list(pairwise(people * part // _PARTS for part in range(_PARTS + 1)))
    parts = map_anywhere(_best_of_pseudonyms, model, bounds, "Weighing the evidence")
    listed, scores = (np.concatenate(part) for part in zip(*parts, strict=True))
    rank, pseudonym = np.nonzero(scores > scores.max(axis=0) - _HOPELESS)
    order = np.argsort(listed[rank, pseudonym] * np.int64(scores.shape[1]) + pseudonym)
    rank, pseudonym, crowd = rank[order], pseudonym[order], np.diff(model.period_starts)
    person, period = listed[rank, pseudonym], np.repeat(np.arange(len(crowd)), crowd)[pseudonym]
    opens = opens_run(person, period)
    seat = np.cumsum(opens) - 1
    return Candidates(person[opens], crowd[period[opens]], seat, pseudonym, scores[rank, pseudonym])


def _blocks(model: _Model, first: int, stop: int) -> list[slice]:
    size = int(np.clip(_BLOCK_SCORES // len(model.size_class), *_BLOCK_PEOPLE))
    return [slice(start, min(start + size, stop)) for start in range(first, stop, size)]


def _best_of_seats(model: _Model, people: slice) -> tuple[Ints, Ints, Floats]:
    scores, is_sought = _log_ratios(model, people), model.is_sought[people]
    return shortlist(scores, model.period_starts, is_sought, model.keep, people.start)


def _best_of_pseudonyms(model: _Model, bounds: tuple[int, int]) -> tuple[Ints, Floats]:
    shape = _PEOPLE_OF_EACH_PART, len(model.size_class)
    listed, scores = np.zeros(shape, np.int32), np.full(shape, -np.inf, np.float32)
    for people in _blocks(model, *bounds):
        keep_best_people(_log_ratios(model, people), people.start, listed, scores)
    return listed, scores


def _fit(
    traces: Traces, known: Auxiliary, periods: tuple[Ints, ...], count: int, keep: int
) -> _Model:
    channel, records, published = traces.channel, known.records, traces.records.records_per_person
    # Visits from before or after the published dates still show habits.
    during = channel.spans(records.time_us) | (not known.overlap)
    counted = np.bincount(records.person, during, records.people)
    sizes = counted / known.share if known.share else np.full(records.people, known.typical_records)
    shown = known.overlap * np.minimum(channel.survival, channel.row_limit / np.maximum(sizes, 1))
    # Where a visit is likely to be published in its own bin, finding it there says more than any
    # habit, and errors in the model of habits would only cloud that.
    places = place_transitions(traces, known)
    is_undone = undoes_scatter(traces, known, places)
    is_halved = is_undone or (not channel.displacement_m and shown.mean() >= 0.45)
    weight = 0.5 if is_halved else 1.0
    trees, coincidences = [place_tree(traces, known, places, weight)], None
    if known.is_mostly_other_visits:
        trees = routine_trees(traces, known, places, trees[0])
    trees += category_trees(traces, known)
    known_sizes = counted[:, None] if count == 1 else None
    if known.overlap:
        coincidences = fit_coincidences(
            traces, known, places, periods, during, shown, 0.0 if is_undone else weight
        )
        known_sizes = tally(records.starts, periods[1], count, during.astype(np.int32)).toarray()
        if count == 1 and during.all() and known.overlap == 1:
            trees.append(date_tree(traces, known, 1.0 if is_undone else weight))
    is_sought = np.ones((records.people, count), bool)
    if known_sizes is not None and count > 1 and during.all() and known.overlap == 1:
        is_sought = known_sizes > 0
    activity: Floats = np.zeros((CLASSES, CLASSES))
    if known.share and known_sizes is not None:
        trust = float(shown.mean()) if known.overlap else 0.5
        activity = activity_ratios(max(counted.sum(), 1) / known.coverage, published, trust)
    return _Model(
        [fit_habits(tree) for tree in trees if tree.shown.shape[1] > 1],
        coincidences,
        activity.astype(np.float32),
        size_class(published),
        starts_of(np.bincount(periods[0], minlength=count)),
        size_class(is_sought * 0 if known_sizes is None else known_sizes),
        is_sought,
        keep,
    )


def _log_ratios(model: _Model, people: slice) -> Floats:
    """Of these known people (rows) and every pseudonym."""
    rows, periods = people.stop - people.start, len(model.period_starts) - 1
    scores = np.zeros((rows, len(model.size_class)), np.float32)
    for habits in model.habits:
        habits.add_to(scores, people)
    by_seat, by_pseudonym = np.zeros((rows, periods)), np.zeros(scores.shape[1], np.float32)
    if model.coincidences:
        by_seat, by_pseudonym = model.coincidences.add_to(scores, people, periods)
    is_sought, classes = model.is_sought[people], (model.known_class[people], model.size_class)
    starts = model.period_starts
    _complete(scores, starts, is_sought, by_seat, by_pseudonym, model.activity, classes)
    return scores


@compiled_in_place
def _complete(
    scores: Floats,
    period_starts: Ints,
    is_sought: Flags,
    by_seat: Floats,
    by_pseudonym: Floats,
    activity: Floats,
    classes: tuple[Ints, Ints],
) -> None:
    for row in range(len(scores)):
        for period in range(len(period_starts) - 1):
            if is_sought[row, period]:
                ratios, base = activity[classes[0][row, period]], np.float32(by_seat[row, period])
                for i in range(period_starts[period], period_starts[period + 1]):
                    scores[row, i] += base + by_pseudonym[i] + ratios[classes[1][i]]
