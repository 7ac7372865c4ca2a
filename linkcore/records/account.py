"""What happened to every row of a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LoadReport:
    rows_read: int
    dropped: dict[str, int]
    """Rows left out, by reason."""
    notices: tuple[str, ...] = ()
