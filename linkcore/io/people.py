"""Names the person of each file when a folder has no column of ids."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

_DATE = re.compile(r"(19|20)\d\d([-_]?(0[1-9]|1[0-2])([-_]?\d\d)?)?")
_FOLDERS_OF_YEARS = re.compile(r"(year|month|date|day|dt)=.*")
_PIECE = re.compile(r"(part|chunk|shard)[-_. ]?\d.*|.*(19|20)\d\d-\d\d-\d\d")


def are_pieces(people: Sequence[str]) -> bool:
    """Whether the names are those of one export cut into parts or days, and not of people."""
    return all(map(_PIECE.fullmatch, people))


def people_of_files(names: Sequence[str]) -> list[str]:
    """The first folder that tells the files apart, unless it is a date; otherwise the file."""
    paths = [PurePosixPath(name) for name in names]
    levels = zip(*(path.parts[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    return [_person(path, path.parts[shared:-1]) for path in paths]


def _person(path: PurePosixPath, folders: Sequence[str]) -> str:
    if path.parent.name == "Trajectory" and path.parent.parent.name:  # GeoLife's layout
        return path.parent.parent.name
    if folders and not (_DATE.fullmatch(folders[0]) or _FOLDERS_OF_YEARS.fullmatch(folders[0])):
        return folders[0].split("=", 1)[-1]
    if path.parent.name and re.match(r"(19|20)\d\d-\d\d-\d\d|(19|20)\d{12}$", path.stem):
        return path.parent.name
    return path.stem
