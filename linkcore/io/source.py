"""Where a table can come from."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Upload:
    """A file held in memory. It is never written to disk."""

    name: str
    data: bytes = field(repr=False)


Source = str | PathLike[str] | Upload | pd.DataFrame
"""The path of a file or folder, an upload, or a data frame."""


def name_of(source: Source) -> str:
    if isinstance(source, pd.DataFrame):
        return "data frame"
    return source.name if isinstance(source, Upload) else Path(source).absolute().name


def path_of(source: Source) -> Path | None:
    if isinstance(source, pd.DataFrame | Upload):
        return None
    return Path(source).expanduser().absolute()
