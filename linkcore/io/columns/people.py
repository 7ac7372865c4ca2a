"""Names the person of each file, for sources that have no column of ids."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from urllib.parse import unquote

FILE_NAME = "file name"
"""Stands for these names wherever a column of ids can be chosen."""

_MONTH = (
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?"
)
_PIECE = re.compile(
    r"(?i)(?<!\d)(19|20)\d\d[-_.]?(0[1-9]|1[0-2])"
    r"([-_.]?[0-3]\d([-_ T]?[0-2]\d([-_:.]?[0-5]\d){0,2}Z?)?)?(?!\d)"
    r"|(?<!\d)[0-3]\d[-_.][0-3]\d[-_.](20)?\d\d(?!\d)|^20\d\d/"
    rf"|(?<![a-z])((20\d\d[-_ ]?)?({_MONTH}|q[1-4])([-_ ]?(20)?\d\d)?"
    r"|(day|tag|jour|week|month|run|session|batch|data|tripdata|export)[-_ ]?\d+)(?![a-z\d])"
    r"|(?<![a-z])(part|chunk|shard)[-_. ]?\d[^/]*| ?\(\d+\)$"
)
"""Dates and numbers that tell the pieces of one person's records, or of one export, apart."""


def partition_keys(name: str) -> dict[str, str]:
    """Folders named `key=value` hold columns, as Spark and Hive write them."""
    pairs = re.findall(r"([^/=]+)=([^/]*)(?=/)", name.replace("=__HIVE_DEFAULT_PARTITION__", "="))
    return {key: unquote(value) for key, value in pairs}


def people_of_files(names: Sequence[str]) -> list[str]:
    """The first folder or file name that tells the files apart, leaving out dates and parts."""
    paths = [re.sub(r"[^/]*=[^/]*/|(?<=/)Trajectory/.*|\.\w+$", "", name) for name in names]
    paths = [re.sub(r"\b(20\d\d)/\d\d?/(\d\d?/)?", r"\1-01/", path) for path in paths]
    shared = names[0]
    for level in zip_longest(*(re.findall(r"[^/]+/?", path) for path in paths), fillvalue=""):
        are_pieces = all(map(_PIECE.search, level))
        labels = [(_PIECE.sub("", name) if are_pieces else name).strip("/-_. ") for name in level]
        if len(set(labels)) > 1:
            return labels
        shared = labels[0] or shared
    return [shared] * len(names)


def are_doubtful(people: Sequence[str]) -> bool:
    """Whether names such as ann_1, ann_2 and bob_1 could stand for fewer people."""
    stems = {re.sub(r"[-_. ]+\d+$", "", _PIECE.sub("", name)).strip("-_. ") for name in people}
    return 1 < len(stems) < len(set(people))
