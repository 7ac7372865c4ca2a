"""Numbers the ids of people and places. Ids are text: 007 and 7 differ, and NA is a name."""

import threading
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Ints, Texts
from linkcore.io.formats.raw import as_text, flags
from linkcore.io.numbering import Numbering
from linkcore.io.write import unguard
from linkcore.records.table import Towers


def clean_ids(values: pa.Array, from_text: bool) -> pa.Array:
    """Without the spaces around them, nor the wrapping that keeps them text in a spreadsheet."""
    texts = pc.utf8_trim_whitespace(pc.ascii_rtrim(as_text(values), "\0"))
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():  # macOS stores ë as e and ¨
        texts = pa.array([unicodedata.normalize("NFC", text) for text in texts.to_pylist()])
    if not from_text:
        return texts
    if pc.any(pc.starts_with(texts, '="')).as_py():
        texts = pc.replace_substring_regex(texts, r'^="([^"]*)"$', r"\1")
    return unguard(texts)


class IdColumn:
    """The ids of one column, numbered as the blocks arrive from any thread."""

    def __init__(self, from_text: bool, towers: Towers | None = None) -> None:
        self._from_text = from_text
        self._towers = None if towers is None else pd.Index(towers.ids, dtype=object)
        self._numbering = Numbering()
        self._lock = threading.Lock()
        self._cleaned: list[pa.Array] = []
        self.blanks: list[int] = []
        """The numbers that stand for a missing id."""
        self.tower: Ints = np.empty(0, np.intp)
        """For each number, its position among the towers, or -1."""

    def __len__(self) -> int:
        return self._numbering.count - len(self.blanks)

    def number(self, values: pa.Array) -> Ints:
        if pa.types.is_integer(values.type):
            values = values.dictionary_encode()
        if pa.types.is_dictionary(values.type) and len(values.dictionary) <= len(values):
            codes = self.number(pa.concat_arrays([as_text(values.dictionary), pa.array([""])]))
            return codes.take(values.indices.cast(pa.int32()).fill_null(-1).to_numpy())
        texts = as_text(values)
        with self._lock:
            first = self._numbering.count
            codes, new = self._numbering.number(texts)
            if len(new):
                self._add(clean_ids(texts.take(new), self._from_text), first)
        return codes

    def _add(self, ids: pa.Array, first: int) -> None:
        self._cleaned.append(ids)
        self.blanks = self.blanks + (first + np.flatnonzero(flags(pc.equal(ids, "")))).tolist()
        if self._towers is not None:
            found = self._towers.get_indexer(pd.Index(id_texts(ids), dtype=object))
            self.tower = np.concatenate([self.tower, found])

    def in_order(self) -> tuple[Texts, Ints]:
        """The distinct ids sorted as text, and for each number its position among them."""
        ids = pa.chunked_array(self._cleaned, pa.string()).cast(pa.large_string()).combine_chunks()
        order = pc.sort_indices(ids)
        ids = ids.take(order)
        fresh = np.ones(len(ids), bool)
        fresh[1:] = flags(pc.not_equal(ids[1:], ids[:-1]))
        positions = np.empty(len(ids), np.int32)
        positions[order.to_numpy()] = np.cumsum(fresh) - 1
        return id_texts(ids.filter(fresh)), positions


def id_texts(ids: pa.Array) -> Texts:
    return ids.to_numpy(zero_copy_only=False)
