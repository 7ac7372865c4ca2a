"""The exact worst case: the fewest traces that contain any k records of a person.

Branch and bound over a person's items, the most telling first. A branch is cut when even all its
remaining items together, or the best of them at their most effective, cannot beat the best so far.
"""

import numpy as np

from linkcore.core.arrays import Flags, Ints, compiled
from linkcore.core.hashing import Words, fingerprints
from linkcore.core.parallel import map_blocks
from linkcore.risk.uniqueness.holders import Holders, ones

_BLOCK = 256
_UNLIMITED = 2**62


def fewest_matches(
    index: Holders, points: int, start: Ints | None = None, effort: int = _UNLIMITED
) -> tuple[Ints, Flags]:
    """For each person, the fewest traces that match `points` of their records, and if that is sure.

    Only values under `start` are looked for. A person's search stops unsure after `effort` words.
    """
    people = len(index.item_starts) - 1
    best = np.full(people, people, np.int64) if start is None else start.astype(np.int64)
    is_sure = np.ones(people, bool)
    support = np.where(index.cost <= points, np.diff(index.holder_starts), people)
    best = np.minimum(best, np.minimum.reduceat(support[index.items], index.item_starts[:-1]))
    undecided = np.flatnonzero((best > 1) & (points > 1))
    # People with the same items have the same answer, and coarse cells make many such.
    items = np.add.reduceat(fingerprints(index.items), index.item_starts[:-1])
    kinds = fingerprints(items[undecided], best[undecided])
    _, first, alike = np.unique(kinds, return_index=True, return_inverse=True)
    searched = undecided[first]
    blocks = [searched[i : i + _BLOCK] for i in range(0, len(searched), _BLOCK)]
    map_blocks(
        lambda block: _search_people(index, block, points, effort, best, is_sure),
        blocks,
        "Searching for the worst case",
    )
    best[undecided], is_sure[undecided] = best[searched[alike]], is_sure[searched[alike]]
    return best, is_sure


@compiled
def _search_people(
    index: Holders, people: Ints, points: int, effort: int, best: Ints, is_sure: Flags
) -> None:
    for person in people:
        own = index.items[index.item_starts[person] : index.item_starts[person + 1]]
        left, at = effort, 0
        # A choice that starts with a rare item need only be tried among that item's few holders.
        while at < len(own) and own[at] < index.first_common and best[person] > 1 and left > 0:
            root, later = own[at], own[at + 1 :]
            at += 1
            holders = index.holders[index.holder_starts[root] : index.holder_starts[root + 1]]
            spare = points - index.cost[root]
            if spare >= 0:
                best[person] = min(best[person], len(holders))
            if spare > 0:
                bits, whole = _among(index, holders, later)
                rows, cost = np.arange(len(later)), index.cost[later]
                if whole < best[person]:
                    best[person], left = _search(
                        bits, rows, cost, len(holders), spare, best[person], left
                    )
                left -= len(holders) * len(later)
                if whole >= best[person]:
                    at = len(own)
        if at < len(own) and best[person] > 1 and left > 0:
            rows = own[at:].astype(np.int64) - index.first_common
            best[person], left = _search(
                index.bits, rows, index.cost[own[at:]], len(best), points, best[person], left
            )
        is_sure[person] = left > 0 or best[person] == 1


@compiled
def _among(index: Holders, people: Ints, items: Ints) -> tuple[Words, int]:
    """For each item, which of these people hold it; and how many hold them all."""
    bits, whole = np.zeros((len(items), (len(people) + 63) // 64), np.uint64), 0
    for column, person in enumerate(people):
        theirs, end, held = index.item_starts[person], index.item_starts[person + 1], 0
        for row, item in enumerate(items):
            if item >= index.first_common:
                word = index.bits[item - index.first_common, person >> 6]
                has = (word >> np.uint64(person & 63)) & np.uint64(1)
            else:
                while theirs < end and index.items[theirs] < item:
                    theirs += 1
                has = np.uint64(theirs < end and index.items[theirs] == item)
            bits[row, column >> 6] |= has << np.uint64(column & 63)
            held += int(has != 0)
        whole += held == len(items)
    return bits, whole


@compiled
def _search(
    bits: Words, rows: Ints, cost: Ints, people: int, points: int, best: int, left: int
) -> tuple[int, int]:
    """The smallest intersection of `rows` that costs `points` at most, and the effort left."""
    depths, width = points + 1, bits.shape[1]
    # At each depth: the words of the set that are not empty, and the items that still narrow it.
    where, words = np.empty((depths, width), np.int64), np.empty((depths, width), np.uint64)
    option, remains = (
        np.empty((depths, len(rows)), np.int64),
        np.empty((depths, len(rows)), np.int64),
    )
    floor, together = np.empty((depths, len(rows)), np.int64), np.empty(width, np.uint64)
    used, size, spare, options, at = np.zeros((5, depths), np.int64)
    for word in range(width):
        where[0, word], words[0, word] = word, ~np.uint64(0)
    for i in range(len(rows)):
        option[0, i] = i
    used[0], size[0], spare[0], options[0] = width, people, points, len(rows)
    depth, is_new = 0, True
    while depth >= 0 and best > 1 and left > 0:
        count = used[depth]
        if is_new:
            kept, is_new = 0, False
            left -= options[depth] * (count + 4)
            for i in range(options[depth]):
                item, matches = option[depth, i], 0
                if cost[item] > spare[depth]:
                    continue
                for j in range(count):
                    matches += ones(words[depth, j] & bits[rows[item], where[depth, j]])
                best = min(best, matches)
                if matches < size[depth] and spare[depth] > 1:
                    place = kept
                    while place and remains[depth, place - 1] > matches:
                        option[depth, place] = option[depth, place - 1]
                        remains[depth, place] = remains[depth, place - 1]
                        place -= 1
                    option[depth, place], remains[depth, place] = item, matches
                    kept += 1
            options[depth], at[depth] = kept, 0
            for j in range(count):
                together[j] = words[depth, j]
            for i in range(kept - 1, -1, -1):
                matches = 0
                for j in range(count):
                    together[j] &= bits[rows[option[depth, i]], where[depth, j]]
                    matches += ones(together[j])
                floor[depth, i] = matches

        i = at[depth]
        if i >= options[depth] or floor[depth, i] >= best:
            depth -= 1
            continue
        at[depth] += 1
        item, hope = option[depth, i], remains[depth, i]
        after = spare[depth] - cost[item]
        for j in range(i + 1, min(i + 1 + after, options[depth])):
            hope -= size[depth] - remains[depth, j]
        if hope >= best:
            continue
        below, filled = depth + 1, 0
        for j in range(count):
            where[below, filled] = where[depth, j]
            words[below, filled] = words[depth, j] & bits[rows[item], where[depth, j]]
            filled += words[below, filled] != 0
        for j in range(i + 1, options[depth]):
            option[below, j - i - 1] = option[depth, j]
        used[below], size[below], spare[below] = filled, remains[depth, i], after
        options[below], depth, is_new = options[depth] - i - 1, below, True
    return best, left
