"""Where a table can come from."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import pandas as pd

from linkcore.core.errors import InputError


@dataclass(frozen=True)
class Upload:
    """A file held in memory. It is never written to disk."""

    name: str
    data: bytes = field(repr=False)


Source = str | PathLike[str] | Upload | pd.DataFrame
"""The path of a file or folder, an upload, or a data frame."""


def to_path(name: str | PathLike[str]) -> Path:
    """With ~ expanded. Asking the result whether it exists raises no error."""
    if not isinstance(name, str | PathLike):
        raise InputError(f"This needs the path of a file, not a {type(name).__name__}.")
    try:
        path = Path(name).expanduser()
        path.resolve().exists()
    except (OSError, RuntimeError, ValueError) as error:
        why = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        raise InputError(f"The path {str(name)!r} cannot be used: {why}.") from None
    return path


def name_of(source: Source) -> str:
    if isinstance(source, pd.DataFrame):
        return "data frame"
    return source.name if isinstance(source, Upload) else to_path(source).absolute().name


def path_of(source: Source) -> Path | None:
    if isinstance(source, pd.DataFrame | Upload):
        return None
    return to_path(source).absolute()
