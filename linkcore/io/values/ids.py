"""Numbers the ids of people and places. Ids are text: 007 and 7 differ, and NA is a name."""

import hashlib
import re
import threading
import uuid
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Ints, Texts
from linkcore.io.formats.raw import as_text, flags
from linkcore.io.write import unguard

BLANK = 0
_LOOKED_UP, _MOST_WAITING = 2**18, 2**20
_NEVER_IDS = (
    r"(?i)^[{(<\[]?([0:-]{12,}|0+(-0+)+|[f:-]{12,}|[x:-]{12,}|9{12,}|02(:00){5}|\\N|#N/A|[-?]+"
    r"|null[)>\]]|none[)>\]]|not[ _](set|available|provided)|unknown|undefined|anonymous|missing"
    r"|redacted|opt(ed)?[ _-]?out|unbekannt|inconnu)[})>\]]?$"
)
_HASHES_OF_NOTHING = [
    hashlib.new(method, text.encode(), usedforsecurity=False).hexdigest()
    for method in ("md5", "sha1", "sha256")
    for text in ("", str(uuid.UUID(int=0)))
]
_MAYBE_NO_IDS = (
    r"(?i)^(<?(null|nil|none|nan|n\W?a\.?)>?|0+|-1|-9+|9{3,}|65535|2147483647|4294967295)$"
)
_HEX = r"^[0-9a-fA-F:-]{12,}$"


def clean_ids(values: pa.Array, from_text: bool) -> pa.Array:
    """Without the spaces around them, nor the wrapping that keeps them text in a spreadsheet."""
    texts = pc.utf8_trim_whitespace(pc.ascii_rtrim(as_text(values), "\0"))
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():  # macOS stores ë as e and ¨
        texts = pc.utf8_normalize(texts, "NFC")
    if from_text and pc.any(pc.starts_with(texts, '="')).as_py():
        texts = pc.replace_substring_regex(texts, r'^="([^"]*)"$', r"\1")
    return unguard(texts) if from_text else texts


class IdColumn:
    """Numbers ids as blocks arrive from any thread: `BLANK`, then the `known` ones, then others.

    The earliest ids, which in most files are all, are looked up. Any other gets a new number in
    each block, and `settle` finds out which of those numbers are the same id.
    """

    def __init__(self, from_text: bool, known: Iterable[str] = ()) -> None:
        self._from_text, self._lock = from_text, threading.Lock()
        self.distinct = pa.array(["", *known], pa.string())
        self._known, self._issued = len(self.distinct), len(self.distinct) + _LOOKED_UP
        self._positions, self._waiting = [np.arange(self._issued, dtype=np.int32)], list[pa.Array]()

    def number(self, values: pa.Array) -> Ints:
        texts = clean_ids(values, self._from_text)
        earliest = self.distinct[: self._known + min(4 * len(texts), _LOOKED_UP)]
        numbers = np.array(pc.index_in(texts, earliest).fill_null(-1))
        rest = texts.filter(numbers < 0).dictionary_encode()
        with self._lock:
            numbers[numbers < 0] = self._issued + rest.indices.to_numpy()
            self._issued += len(rest.dictionary)
            self._waiting += [rest.dictionary] * bool(rest)
            most = min(len(self.distinct), _MOST_WAITING)
            if len(self._waiting) > 1000 or sum(map(len, self._waiting)) > most:
                self.settle()
        return numbers

    def settle(self) -> None:
        waiting = pa.concat_arrays([self.distinct[:0], *self._waiting]).dictionary_encode()
        met = pc.index_in(self.distinct, waiting.dictionary)  # only the few go in a hash table
        is_new = np.ones(len(waiting.dictionary), bool)
        is_new[again := met.drop_null().to_numpy()] = False
        positions = np.cumsum(is_new, dtype=np.int32) + (len(self.distinct) - 1)
        positions[again] = pc.indices_nonzero(met.is_valid()).to_numpy()
        self._positions.append(positions[waiting.indices.to_numpy()])
        self.distinct = pa.concat_arrays([self.distinct, waiting.dictionary.filter(is_new)])
        self._waiting = []

    def in_order(self, merge_spellings: bool) -> tuple[Texts, Ints]:
        """Once settled: the ids sorted as text, and for each number its position among them.

        Two spellings of one id are 41 and 41.0, a phone number with and without its +, or a long
        hexadecimal number in either case.
        """
        ids = self.distinct
        if merge_spellings:
            usual = pc.replace_substring_regex(ids, r"^(-?\d+)[.,]0+$|^\+(\d{9,})$", r"\1\2")
            usual = pc.if_else(pc.match_substring_regex(ids, _HEX), pc.ascii_lower(ids), usual)
            ids = pc.if_else(pc.is_in(usual, ids), usual, ids)
        ordered = pc.unique(ids).sort()
        positions = (
            pc.index_in(ids, ordered).to_numpy().take(np.concatenate(self._positions), mode="clip")
        )
        return ordered.to_numpy(zero_copy_only=False), positions


def are_placeholders(ids: Texts) -> Flags:
    """Ids that stand for nobody. NULL, 0, -1 and 9999 do only if they are unlike the other ids."""
    texts = pa.array(ids, pa.large_string())
    found = flags(pc.match_substring_regex(texts, _NEVER_IDS))
    found = found | flags(pc.is_in(pc.ascii_lower(texts), pa.array(_HASHES_OF_NOTHING)))
    suspect = flags(pc.match_substring_regex(texts, _MAYBE_NO_IDS))
    is_key = flags(pc.match_substring_regex(texts, _HEX))
    rest = ids[~(found | suspect | is_key) & (ids != "")]
    if len(rest) <= 2 <= is_key.sum() - len(rest) and not re.search(r"\d", "".join(rest)):
        found = found | np.isin(ids, rest)  # a word such as guest among hashes
    others = pd.Series(ids[~found & ~suspect & (ids != "")] if suspect.any() else [], dtype=str)
    if len(others) < 2:
        return found
    is_numeric = others.str.fullmatch(r"\d+").all()
    lengths = set(others.str.len())
    for at in np.flatnonzero(suspect):
        if is_numeric and ids[at].isdigit():  # apart from a row of numbers, or a part of it?
            numbers = np.sort(others.to_numpy(float))
            gap = max(np.median(np.diff(numbers)), 1)
            found[at] = abs(numbers - float(ids[at])).min() > 20 * gap
        elif ids[at].upper() == "NA":  # which can also be initials
            found[at] = min(lengths) > 8 and not is_numeric
        else:
            is_uniform = is_numeric or (len(lengths) == 1 and len(ids[at]) not in lengths)
            found[at] = is_uniform or (ids[at] in ("0", "-1") and min(lengths) > 4)
    return found
