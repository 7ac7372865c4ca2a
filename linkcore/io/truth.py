"""Reads the table that says who in one file is who in the other."""

import re

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints, Texts
from linkcore.core.errors import InputError
from linkcore.io.formats.detect import read_small_table, whole_column
from linkcore.io.formats.raw import RawTable
from linkcore.io.ids import clean_ids, id_texts
from linkcore.io.names import squashed
from linkcore.io.source import Source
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


def read_truth(source: Source, a: Records, b: Records) -> Truth:
    """The pairs in the columns `user_a` and `user_b`, or in a table's only two columns.

    Pairs with someone who is not in the data are left out, with a notice.
    """
    check_records(a, b)
    table, parts = read_small_table(source)
    columns = _two_columns(table)
    ids = [id_texts(clean_ids(whole_column(parts, c), table.is_text)) for c in columns]
    if table.has_header and columns[0] in a.user_ids and columns[1] in b.user_ids:
        ids = [np.append(side, first) for side, first in zip(ids, columns, strict=True)]
    pairs = pd.DataFrame({"a": ids[0], "b": ids[1]}).drop_duplicates()
    left, right = (pairs[side].to_numpy(object) for side in "ab")
    if not len(pairs):
        raise InputError(f"{table.name} lists no pairs.")
    notices = []
    in_a, in_b = _positions(left, a), _positions(right, b)
    if not ((in_a >= 0) & (in_b >= 0)).any():
        in_a, in_b = _positions(right, a), _positions(left, b)
        notices.append(f"{table.name} has its columns in the other order, and was read that way.")
    found = (in_a >= 0) & (in_b >= 0)
    if not found.any():
        raise InputError(
            f"None of the {len(pairs):,} pairs in {table.name} matched people in both files, so "
            f"accuracy cannot be measured. {_why(left, a) or _why(right, b)}".strip()
        )
    for people, records in (in_a[found], a), (in_b[found], b):
        if len(twice := np.flatnonzero(np.bincount(people) > 1)):
            raise InputError(
                f"{table.name} pairs {records.user_ids[twice[0]]!r} of {records.name} with more "
                "than one person. Keep one pair for each person."
            )
    if missing := int((~found).sum()):
        notices.append(
            f"{missing:,} of the {len(pairs):,} pairs in {table.name} name someone who is not in "
            "the data, and were left out."
        )
    order = np.argsort(in_a[found])
    return Truth(in_a[found][order], in_b[found][order], tuple(notices), (a.user_ids, b.user_ids))


def _two_columns(table: RawTable) -> list[str]:
    named = [[c for c in table.columns if re.fullmatch(side, squashed(c))] for side in _SIDES]
    if all(len(columns) == 1 for columns in named):
        return [columns[0] for columns in named]
    columns = [c for c in table.columns if any(table.sample[c]) or not c.startswith("column ")]
    if len(columns) != 2:
        raise InputError(
            f"{table.name} needs the columns user_a and user_b. "
            f"Its columns are {', '.join(map(repr, table.columns))}."
        )
    return columns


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
