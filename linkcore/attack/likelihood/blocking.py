"""Keeps the likeliest pseudonyms of each person, or the likeliest people of each pseudonym."""

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints, compiled_in_place

_DEPTH, _STEPS = 30, 4
"""Scores more than this far below the best are dropped; they are ranked in quarters."""
_LEAST_RIVALS = 16


def shortlist(
    scores: Floats, period_starts: Ints, is_sought: Flags, keep: int, first: int
) -> tuple[Ints, Ints, Floats]:
    """The candidates' number for each person and period, then the pseudonyms and their scores.

    Pseudonyms are in order of period. Ties go to a pseudonym that differs from person to person.
    """
    seats, crowd = np.ascontiguousarray(np.argwhere(is_sought)), np.diff(period_starts)
    # Some pseudonyms suit everyone and would fill every list, so each is judged by its own appeal.
    best, appeal = np.full((2, scores.shape[1]), -1e9, np.float32)
    _two_best(scores, period_starts, seats[: len(seats) * (keep > 1)], best, appeal)
    appeal[np.repeat((is_sought.sum(axis=0) < _LEAST_RIVALS) | (keep == 1), crowd)] = 0
    room = np.minimum(crowd, keep)[seats[:, 1]].sum()
    sizes, found = np.zeros(is_sought.shape, np.int32), np.empty(room, np.int32)
    kept, steps = np.empty(room, np.float32), np.empty(_DEPTH * _STEPS + 1, np.int64)
    listed = _list(scores, period_starts, seats, appeal, keep, first, steps, (sizes, found, kept))
    return sizes, found[:listed].copy(), kept[:listed].copy()


@compiled_in_place
def _list(
    scores: Floats,
    period_starts: Ints,
    seats: Ints,
    appeal: Floats,
    keep: int,
    first: int,
    steps: Ints,
    lists: tuple[Ints, Ints, Floats],
) -> int:
    (sizes, found, kept), listed = lists, 0
    for seat in range(len(seats)):
        row, period = seats[seat, 0], seats[seat, 1]
        low, high = np.uint64(period_starts[period]), np.uint64(period_starts[period + 1])
        score, least, limit = scores[row], np.float32(3e38), 1e-4
        for i in range(low, high):
            least = min(least, appeal[i] - score[i])
        if keep > 1:
            for step in range(len(steps)):
                steps[step] = 0
            for i in range(low, high):
                steps[int(min(appeal[i] - score[i] - least, _DEPTH) * _STEPS)] += 1
            step, closer = 1, steps[0] + steps[1]
            while step < len(steps) - 1 and closer <= keep:
                step += 1
                closer += steps[step]
            limit = step / _STEPS
        turn = low + np.uint64((first + row) * 7919 % max(np.int64(high - low), 1))
        for start, stop in (turn, high), (low, turn):
            for i in range(start, stop):
                if appeal[i] - score[i] - least < limit and sizes[row, period] < keep:
                    found[listed], kept[listed] = i, score[i]
                    listed += 1
                    sizes[row, period] += 1
    return listed


@compiled_in_place
def _two_best(
    scores: Floats, period_starts: Ints, seats: Ints, best: Floats, second: Floats
) -> None:
    """Each pseudonym's best and second-best score."""
    for seat in range(len(seats)):
        score, period = scores[seats[seat, 0]], seats[seat, 1]
        for i in range(np.uint64(period_starts[period]), np.uint64(period_starts[period + 1])):
            second[i] = max(second[i], min(best[i], score[i]))
            best[i] = max(best[i], score[i])


@compiled_in_place
def keep_best_people(scores: Floats, first: int, people: Ints, kept: Floats) -> None:
    """Bring each pseudonym's list up to date with these rows, which start at person `first`.

    `people` and `kept` have a column for each pseudonym, with its best people and their scores.
    """
    last = len(kept) - 1
    for row in range(len(scores)):
        for i in range(scores.shape[1]):
            if scores[row, i] > kept[last, i]:
                rank = last
                while rank and scores[row, i] > kept[rank - 1, i]:
                    kept[rank, i], people[rank, i] = kept[rank - 1, i], people[rank - 1, i]
                    rank -= 1
                kept[rank, i], people[rank, i] = scores[row, i], first + row
