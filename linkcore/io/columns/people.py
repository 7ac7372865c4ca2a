"""Names the person of each file, for sources that have no column of ids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from urllib.parse import unquote

FILE_NAME, FOLDER_NAME = NAMES_AS_IDS = "file name", "folder name"
"""They can be chosen wherever a column of ids can."""

_MONTH = (
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?"
)
_COUNTED = "day|tag|jour|week|month|wave|round|phase|run|session|batch|data|tripdata|export|trip"
_COUNT = r"(?!20\d\d[-_.]?[01]\d)\d+"
_PIECE = re.compile(
    r"(?i)(?<!\d)(19|20)\d\d[-_.]?(0[1-9]|1[0-2])"
    r"([-_.]?[0-3]\d([-_ T]?[0-2]\d([-_:.]?[0-5]\d){0,2}Z?)?)?(?!\d)"
    rf"|(?<!\d)[0-3]\d([-_.][0-3]\d[-_.]|-?({_MONTH})-?)(20)?\d\d(?!\d)|^20\d\d/"
    rf"|(?<![a-z])((20\d\d[-_ ]?)?({_MONTH}|q[1-4])([-_ ]?(20)?\d\d)?|({_COUNTED})[-_ ]?{_COUNT}"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day)(?![a-z\d])"
    r"|(?<![a-z])(part|chunk|shard)[-_. ]?\d[^/]*| ?\(\d+\)$|^0000\d\d_\d$"
)
"""Dates and numbers that tell the pieces of one person's records, or of one export, apart."""
_NO_NAMES = re.compile(r"[^/]*=[^/]*/|(?<![^/])(Trajectory|Takeout)/.*|\.\w+$")
_WORD_BREAK = re.compile(r"[-_. ]+|(?<=[a-z]{2})(?=\d{4,}$)|(?<=\d)(?=20[0-3]\d[01]\d[0-3]\d$)")


@dataclass(frozen=True)
class PathNames:
    """For each file, the first and the last name in its path that tell the files apart."""

    outer: Sequence[str] = ()
    inner: Sequence[str] = ()

    @property
    def differ(self) -> bool:
        return len(set(self.outer)) > 1

    @property
    def likeliest(self) -> str:
        return FILE_NAME if self.outer == self.inner else FOLDER_NAME

    def of(self, column: str) -> Sequence[str]:
        return self.inner if column == FILE_NAME else self.outer

    @property
    def may_be_groups(self) -> bool:
        """Whether folders hold files with names of their own, as in north/ann and north/bob."""
        pairs = set(zip(self.outer, self.inner, strict=True))
        return len(set(self.outer)) < len(pairs) == len(set(self.inner))

    @property
    def may_be_pieces(self) -> bool:
        """Whether names such as ann_a, ann_b and bob_a could stand for fewer people."""
        names = [_WORD_BREAK.split(name) for name in set(self.outer)]
        counts = (len(set(words)) for words in zip(*names, strict=False))
        return any(1 < count <= len(names) / 1.5 for count in counts)


def partition_keys(name: str) -> dict[str, str]:
    """Folders named `key=value` hold columns, as Spark and Hive write them."""
    pairs = re.findall(r"([^/=]+)=([^/]*)(?=/)", name.replace("=__HIVE_DEFAULT_PARTITION__", "="))
    return {key: unquote(value) for key, value in pairs}


def without_pieces(name: str) -> str:
    return _PIECE.sub("", name).strip("/-_.: ")


def path_names(files: Sequence[str]) -> PathNames:
    """Dates and the numbers of parts are left out."""
    paths = [re.sub(r"\b(20\d\d)/\d\d?/(\d\d?/)?", r"\1-01/", _NO_NAMES.sub("", f)) for f in files]
    shared, telling = files[0], list[list[str]]()
    for level in zip_longest(*(re.findall(r"[^/]+/?", path) for path in paths), fillvalue=""):
        are_pieces = all(map(_PIECE.search, level))
        labels = [without_pieces(n) if are_pieces else n.strip("/-_. ") for n in level]
        if len(set(labels)) > 1 and (all(labels) or not telling):
            telling.append(labels)
        shared = labels[0] or shared
    telling = telling or [[shared] * len(files)]
    return PathNames(telling[0], telling[-1])
