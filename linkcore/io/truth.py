"""Reads the table that says who in one file is who in the other."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcore.core.arrays import Ints, Texts
from linkcore.core.errors import InputError
from linkcore.io.columns.names import squashed
from linkcore.io.formats.detect import load_whole, open_small_table
from linkcore.io.formats.raw import RawTable
from linkcore.io.problems import listed
from linkcore.io.source import Source
from linkcore.io.values.ids import clean_ids
from linkcore.records.study import Truth
from linkcore.records.table import Records, check_records

_SIDES = (
    r"(user|id|userid|uid)?(a|1|left)|a(user|id)",
    r"(user|id|userid|uid)?(b|2|right)|b(user|id)",
)
_SLIPS = (
    (r"[.,]0+$", "one has a decimal ending such as .0, as spreadsheets and pandas add"),
    (r"^0+(?=.)|[.,]0+$", "one has lost its leading zeros"),
)


def read_truth(source: Source, a: Records, b: Records, complete: bool = False) -> Truth:
    """The pairs in the columns `user_a` and `user_b`, or in a table's only two columns.

    Unless the table is `complete`, it says nothing about people whom it does not mention. Someone
    whose partner is left blank, or is not in the data, has none.
    """
    check_records(a, b)
    table = open_small_table(source)
    pairs = load_whole(table)[columns := _two_columns(table)]
    if table.has_header and columns[0] in a.user_ids and columns[1] in b.user_ids:
        pairs.loc[0] = columns
    ids = {c: clean_ids(pa.array(pairs[c].tolist(), pa.string()), table.is_text) for c in columns}
    left, right = pa.table(ids).to_pandas().drop_duplicates().to_numpy(object).T
    if not len(left):
        raise InputError(f"{table.name} lists no pairs.")
    notices = []
    orders = [(_positions(x, a), _positions(y, b)) for x, y in ((left, right), (right, left))]
    straight, swapped = (np.sum(np.minimum(*order) >= 0) for order in orders)
    if swapped > straight:
        notices.append(f"{table.name} has its columns in the other order, and was read that way.")
    elif swapped == straight > 0 and not _are_named(columns) and (left != right).any():
        notices.append(
            f"The ids in {table.name} fit the files in either order. Its first column was taken "
            f"for {a.name}. To be sure, name the columns user_a and user_b."
        )
    in_a, in_b = orders[int(swapped > straight)]
    if not (found := (in_a >= 0) & (in_b >= 0)).any():
        raise InputError(
            f"None of the {len(left):,} pairs in {table.name} matched people in both files, so "
            f"accuracy cannot be measured. {_why(left, a) or _why(right, b)}".strip()
        )
    for people, records in (in_a[found], a), (in_b[found], b):
        for twice in records.user_ids[np.flatnonzero(np.bincount(people) > 1)]:
            raise InputError(
                f"{table.name} pairs {twice!r} of {records.name} with more than one person. "
                "Keep one pair for each person."
            )
    if missing := int((~found & (left != "") & (right != "")).sum()):
        absent = f"{missing:,} of the {len(left):,} pairs in {table.name} name someone"
        notices.append(f"{absent} who is not in the data, and were left out.")
    listed_a, listed_b = np.isin(np.arange(a.people), in_a), np.isin(np.arange(b.people), in_b)
    mentioned = None if complete or listed_a.all() or listed_b.all() else (listed_a, listed_b)
    if mentioned:
        notices.append(
            f"{table.name} does not mention {(~listed_a).sum():,} people of {a.name} and "
            f"{(~listed_b).sum():,} of {b.name}. Links between them count as unknown, unless you "
            "say that it lists every true pair (--complete-truth)."
        )
    pair = np.flatnonzero(found)[np.argsort(in_a[found])]
    return Truth(in_a[pair], in_b[pair], tuple(notices), (a.user_ids, b.user_ids), mentioned)


def _two_columns(table: RawTable) -> list[str]:
    named = [[c for c in table.columns if re.fullmatch(side, squashed(c))] for side in _SIDES]
    if all(len(columns) == 1 for columns in named):
        return [columns[0] for columns in named]
    columns = [c for c in table.columns if any(table.sample[c]) or not c.startswith("column ")]
    if len(columns) != 2:
        needs = f"{table.name} needs the columns user_a and user_b"
        raise InputError(f"{needs}. Its columns are {listed(table.columns)}.")
    return columns


def _are_named(columns: list[str]) -> bool:
    return all(map(re.fullmatch, _SIDES, map(squashed, columns)))


def _positions(ids: Texts, records: Records) -> Ints:
    return pd.Index(records.user_ids, dtype=object).get_indexer(pd.Index(ids, dtype=object))


def _why(ids: Texts, records: Records) -> str:
    """Why none of the ids is in the records; "" if some are."""
    if (_positions(ids, records) >= 0).any():
        return ""
    for pattern, slip in _SLIPS:
        known = {re.sub(pattern, "", name): name for name in records.user_ids}
        for name in ids[:100]:
            if alike := known.get(re.sub(pattern, "", name)):
                return (
                    f"It has {name!r} where {records.name} has {alike!r}: {slip}. "
                    "Export the ids of both as text."
                )
    return f"It has ids such as {ids[0]!r}, and {records.name} such as {records.user_ids[0]!r}."
