"""A hash table that gives each distinct text a number, and lasts from one block to the next.

Arrow's own encoder starts afresh on every call. In a shuffled file each block holds nearly
everybody, so most of the reading time would go into inserting the same ids again.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from linkcore.arrays import Ints

_STEP_ROWS = 2**15
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FILLERS = np.array([2**64 - 256**kept for kept in range(9)], np.uint64)
"""Sets the bytes of a word beyond the text's end to 255, which UTF-8 never uses."""


class Numbering:
    """For one thread at a time."""

    def __init__(self) -> None:
        self.count = 0
        self._by_width: dict[int, _Table] = {}

    def number(self, texts: pa.Array) -> tuple[Ints, pa.Array]:
        """Each text's number, and the texts that are new, in the order of their numbers."""
        codes = np.empty(len(texts), np.int32)
        new: list[Ints] = [np.empty(0, np.intp)]
        for first in range(0, len(texts), _STEP_ROWS):
            for rows, words in _as_words(texts[first : first + _STEP_ROWS]):
                table = self._by_width.setdefault(len(words), _Table(len(words)))
                codes[first:][rows], added = table.find(words, self.count)
                self.count += len(added)
                new.append(first + (added if isinstance(rows, slice) else rows[added]))
        return codes, texts.take(np.concatenate(new))


def _as_words(texts: pa.Array) -> Iterator[tuple[Ints | slice, Ints]]:
    """For each width in 8-byte words: the rows of that width, and a column of words for each."""
    _, ends, data = texts.buffers()
    offsets = np.frombuffer(ends, np.int32, len(texts) + 1, 4 * texts.offset)
    size = int(offsets[-1] - offsets[0])
    padded = np.zeros(size + 8, np.uint8)
    padded[:size] = np.frombuffer(data or b"", np.uint8, size, int(offsets[0]))
    lengths = np.diff(offsets)
    if (length := int(lengths[0])) and (lengths == length).all():
        width = (length + 7) // 8
        words = np.ndarray((width, len(texts)), "<u8", padded, strides=(8, length)).copy()
        words[-1] |= _FILLERS[length - 8 * (width - 1)]
        yield slice(len(texts)), words
        return
    widths = np.maximum(lengths + 7 >> 3, 1)
    for width in np.flatnonzero(np.bincount(widths)).tolist():
        rows = np.flatnonzero(widths == width)
        from_byte = np.ndarray((width, size + 9 - 8 * width), "<u8", padded, strides=(8, 1))
        words = from_byte[:, offsets.take(rows) - offsets[0]]
        words[-1] |= _FILLERS.take(lengths.take(rows) - 8 * (width - 1))
        yield rows, words


class _Table:
    """Linear probing, with one round of array operations for each step of the probe."""

    def __init__(self, width: int) -> None:
        self.size = 0
        self.slots = np.zeros((0, 1 + width), np.uint64)
        """A text's number plus one, or 0 in a free slot, and then its words."""

    def find(self, words: Ints, next_number: int) -> tuple[Ints, Ints]:
        """The number of each column of `words`, and the columns that took new numbers."""
        spare = max(self.size // 2, min(2 * self.size, 2**19))  # speed if small, memory if large
        if len(self.slots) < (needed := self.size + words.shape[1] + spare + 1):
            old = self.slots
            self.slots = np.zeros((1 << needed.bit_length(), old.shape[1]), np.uint64)
            for first in range(0, len(old), _STEP_ROWS):
                part = old[first : first + _STEP_ROWS]
                kept = part[part[:, 0] > 0].T
                self._probe(kept[1:], 0, kept[0])
        found, added = self._probe(words, next_number + 1)
        self.size += len(added)
        return found - 1, added

    def _probe(self, words: Ints, next_tag: int, tags: Ints | None = None) -> tuple[Ints, Ints]:
        factors = np.cumprod(np.full((len(words), 1), _MIX), axis=0)
        mixed = ((words ^ words >> np.uint64(29)) * factors).sum(axis=0)
        mixed ^= mixed >> np.uint64(32)
        slot = (mixed * _MIX >> np.uint64(32)).view(np.int64)
        rows, found = np.arange(len(slot)), np.empty(len(slot), np.int32)
        added = [rows[:0]]
        while len(rows):
            slot &= len(self.slots) - 1
            held = self.slots.take(slot, axis=0)
            other = np.flatnonzero((held.T[1:] != words).any(axis=0) | (held[:, 0] == 0))
            found[rows if len(rows) < len(found) else slice(None)] = held[:, 0]
            is_free = held[other, 0] == 0
            if len(free := other[is_free]):
                self.slots[slot[free], 0] = free  # of the rows that want one slot, one remains
                won = free[self.slots[slot[free], 0] == free]
                fresh = np.arange(next_tag, next_tag := next_tag + len(won))
                self.slots[slot[won], 0] = fresh if tags is None else tags[rows[won]]
                self.slots[slot[won], 1:] = words[:, won].T
                added.append(rows[won])
            rows, words, slot = rows[other], words.take(other, axis=1), slot[other] + ~is_free
        return found, np.concatenate(added)
