"""A hash table that gives each distinct text a number, and lasts from one block to the next.

Arrow's own encoder starts afresh on every call. In a shuffled file each block holds nearly
everybody, so most of the reading time would go into inserting the same ids again.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from linkcore.core.arrays import Ints
from linkcore.core.runs import opens_run
from linkcore.io.formats.raw import text_bytes

_STEP_ROWS = 2**15
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FILLERS = np.array([2**64 - 256**kept for kept in range(9)], np.uint64)
"""Sets the bytes of a word beyond the text's end to 255, which UTF-8 never uses."""
_NO_TEXT = 254
"""UTF-8 never uses this byte either."""


class Numbering:
    """For one thread at a time."""

    def __init__(self) -> None:
        self.count = 0
        self._by_width: dict[int, _Table] = {}

    def number(self, texts: pa.Array) -> tuple[Ints, Ints]:
        """Each text's number, and a row for each new text, in the order of their numbers."""
        codes = np.empty(len(texts), np.int32)
        new: list[Ints] = [np.empty(0, np.intp)]
        for first in range(0, len(texts), _STEP_ROWS):
            for rows, words in _as_words(texts[first : first + _STEP_ROWS]):
                if (width := words.shape[1]) not in self._by_width:
                    self._by_width[width] = _Table(width)
                codes[first:][rows], added = self._by_width[width].find(words, self.count)
                self.count += len(added)
                new.append(first + (added if isinstance(rows, slice) else rows[added]))
        return codes, np.concatenate(new)


def _as_words(texts: pa.Array) -> Iterator[tuple[Ints | slice, Ints]]:
    """For each width in 8-byte words: the rows of that width, and the words of each."""
    offsets, codes = text_bytes(texts)
    padded = np.concatenate([codes, np.zeros(8, np.uint8)])
    lengths = np.diff(offsets)
    if (length := int(lengths[0])) and (lengths == length).all():
        width = (length + 7) // 8
        words = np.ndarray((len(texts), width), "<u8", padded, strides=(length, 8)).copy()
        words[:, -1] |= _FILLERS[length - 8 * (width - 1)]
        yield slice(len(texts)), words
        return
    widths = np.maximum(lengths + 7 >> 3, 1)
    for width in np.flatnonzero(np.bincount(widths)).tolist():
        rows = np.flatnonzero(widths == width)
        from_byte = np.ndarray(len(padded) + 1 - 8 * width, f"V{8 * width}", padded, strides=(1,))
        words = from_byte[offsets.take(rows)].view("<u8").reshape(-1, width)
        words[:, -1] |= _FILLERS.take(lengths.take(rows) - 8 * (width - 1))
        yield rows, words


def _hash(words: Ints) -> Ints:
    factors = np.cumprod(np.full(words.shape[1], _MIX))
    mixed: Ints = np.einsum("ij,j->i", words ^ words >> np.uint64(29), factors)
    mixed ^= mixed >> np.uint64(32)
    mixed *= _MIX
    mixed >>= np.uint64(32)
    return mixed.view(np.int64)


class _Table:
    """Linear probing, with one round of array operations for each step of the probe.

    The slots only point at the entries, so that both stay small enough for the processor's cache.
    No index is ever out of range: "wrap" is just NumPy's fastest way to take.
    """

    def __init__(self, width: int) -> None:
        self.size = 1
        self.slots = np.zeros(0, np.int32)
        """Free ones point at entry 0, which matches no text."""
        self.words: Ints = np.full((1, width), _NO_TEXT, np.uint64)
        self.numbers: Ints = np.zeros(1, np.int32)

    def find(self, words: Ints, next_number: int) -> tuple[Ints, Ints]:
        """The number of each row of `words`, and the rows that took new numbers."""
        self._make_room(self.size + len(words))
        entries, added = self._probe(words)
        self.numbers[self.size - len(added) : self.size] = next_number + np.arange(len(added))
        return self.numbers.take(entries, mode="wrap"), added

    def _make_room(self, most: int) -> None:
        if len(self.words) < most:
            spare = most + self.size // 2 - len(self.words)
            self.words = np.pad(self.words, ((0, spare), (0, 0)))
            self.numbers = np.pad(self.numbers, (0, spare))
        if len(self.slots) < (needed := most + min(4 * self.size, self.size // 2 + 2**19)):
            self.slots = np.zeros(1 << needed.bit_length(), np.int32)
            for first in range(1, self.size, _STEP_ROWS):
                self._place(np.arange(first, min(first + _STEP_ROWS, self.size)))

    def _place(self, entries: Ints) -> None:
        slot = _hash(self.words[entries])
        while len(entries):
            slot &= len(self.slots) - 1
            free = self.slots[slot] == 0
            self.slots[slot[free]] = entries[free]
            waiting = self.slots[slot] != entries
            entries, slot = entries[waiting], slot[waiting] + 1

    def _probe(self, words: Ints) -> tuple[Ints, Ints]:
        slot = _hash(words) & len(self.slots) - 1
        found = held = self.slots.take(slot, mode="wrap").astype(np.intp)
        rows = np.arange(len(slot))
        added = [rows[:0]]
        while len(other := _differing(self.words.take(held, axis=0, mode="wrap"), words)):
            rows, words, slot, held = rows[other], words[other], slot[other], held[other]
            if len(free := np.flatnonzero(held == 0)):
                self.slots[slot[free]] = free  # of the rows that want one slot, one remains
                won = free[self.slots[slot[free]] == free]
                fresh = np.arange(self.size, self.size + len(won))
                self.slots[slot[won]], self.words[fresh] = fresh, words[won]
                self.size += len(won)
                added.append(rows[won])
            slot = slot + (held != 0) & len(self.slots) - 1
            found[rows] = held = self.slots[slot]
        return found, np.concatenate(added)


def _differing(these: Ints, those: Ints) -> Ints:
    """The rows in which any word differs."""
    rows = np.flatnonzero(these != those) // these.shape[1]
    return rows[opens_run(rows)]
