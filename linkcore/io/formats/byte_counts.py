"""Counts the bytes that shape a text file, in one pass, since files can be huge."""

from typing import NamedTuple

import numpy as np

from linkcore.core.arrays import Ints
from linkcore.core.parallel import map_blocks
from linkcore.io.files import Bytes

_PIECE_BYTES = 2**19
_PIECES_PER_TASK = 32


class Counts(NamedTuple):
    line_ends: int
    quotes: int
    foreign: int
    """Bytes that are not ASCII."""


class Census:
    """Keeps running totals at the start of every piece, and counts on from the nearest."""

    def __init__(self, data: Bytes) -> None:
        self.data = data
        self._codes = np.frombuffer(data, np.uint8)
        starts = range(0, len(data) - _PIECE_BYTES + 1, _PIECE_BYTES)
        tasks = [starts[i : i + _PIECES_PER_TASK] for i in range(0, len(starts), _PIECES_PER_TASK)]
        if len(tasks) > 1:
            counted = map_blocks(self._pieces, tasks, "Opening")
        else:  # a folder of small files reports its own progress
            counted = list(map(self._pieces, tasks))
        self._totals = np.concatenate([[Counts(0, 0, 0)], *counted]).cumsum(axis=0)

    def between(self, start: int, end: int) -> Counts:
        return Counts(*(self._before(end) - self._before(start)).tolist())

    def first_foreign(self) -> int:
        """Where the first byte that is not ASCII stands, or 0 if there is none."""
        start = (int(np.searchsorted(self._totals[:, -1], 1)) - 1) * _PIECE_BYTES
        found = np.flatnonzero(self._codes[start : start + _PIECE_BYTES] > 127)
        return start + int(found[0]) if len(found) else 0

    def _before(self, end: int) -> Ints:
        piece = end // _PIECE_BYTES
        return np.add(self._totals[piece], self._count(piece * _PIECE_BYTES, end))

    def _pieces(self, starts: range) -> list[Counts]:
        return [self._count(start, start + _PIECE_BYTES) for start in starts]

    def _count(self, start: int, end: int) -> Counts:
        codes = self._codes[start:end]
        foreign = np.count_nonzero(codes > 127) if codes.max(initial=0) > 127 else 0
        quotes = np.count_nonzero(codes == ord('"')) if self.data.find(b'"', start, end) >= 0 else 0
        return Counts(int(np.count_nonzero(codes == ord("\n"))), int(quotes), int(foreign))
