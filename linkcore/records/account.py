"""What happened to every row of a file."""

from dataclasses import dataclass, field, replace
from typing import Any

from linkcore.core.units import rows_label


@dataclass(frozen=True)
class DroppedRow:
    """One example of a row that was left out."""

    reason: str
    line: int
    """The line of a text file or sheet; in Parquet files and data frames, the row, from 1."""
    column: str
    value: str
    file: str = ""
    """The file inside a folder or archive, if there are several."""

    def __str__(self) -> str:
        where = [self.file, f"line {self.line:,}", self.column and f"column {self.column!r}"]
        return f"{', '.join(filter(None, where))}: {self.value!r}"


@dataclass(frozen=True)
class Preview:
    """The top of a file as it stands. It holds values of every column, read or not."""

    rows: tuple[tuple[str, ...], ...]
    has_lines: bool
    """Whether they are lines of a text file or sheet, any of which may be the header. If not, the
    first row is the header."""


@dataclass(frozen=True)
class LoadReport:
    """`rows_read` is always the number of records plus all that were dropped.

    In a table of trips, each end counts as a row.
    """

    rows_read: int
    dropped: dict[str, int]
    """Rows left out, by reason."""
    notices: tuple[str, ...] = ()
    """Sentences for the user. They quote the file, so show them as plain text."""
    examples: tuple[DroppedRow, ...] = ()
    """The first few rows dropped for each reason, except duplicates."""
    columns: tuple[str, ...] = ()
    """All columns of the file. Without a header they are `column 1`, `column 2` and so on."""
    used: dict[str, str] = field(default_factory=dict)
    """The column read for each of `user`, `date`, `time`, `lat`, `lon` and `place`, if any;
    for trips, also for `end_date`, `end_time`, `end_lat`, `end_lon` and `end_place`."""
    unassessed: tuple[str, ...] = ()
    """Columns that were not read, and could be kept."""
    day_first: bool | None = None
    """The order in which dates such as 03/04/2024 were read; None if there are none."""
    timezone: str | None = None
    """The zone in which times that state none were read; None if all state theirs."""
    epoch_unit: str | None = None
    """The unit in which times given as numbers were read; None if there are none."""
    guessed: dict[str, str] = field(default_factory=dict)
    """Each `ReadOptions` field that the reader had to choose, with its choice in words."""
    options: dict[str, Any] = field(default_factory=dict, repr=False)
    """The fields of the `ReadOptions` that were given."""
    sha256: str | None = field(default=None, repr=False)
    """The digest of the file's bytes, or of the names and digests of a folder's files."""
    preview: Preview | None = field(default=None, repr=False)
    """The top of the file, or of the largest one if there are several."""

    def noting(self, *notices: str) -> "LoadReport":
        return replace(self, notices=(*self.notices, *notices))

    def dropping(self, reason: str, rows: int, detail: str = "") -> "LoadReport":
        notice = f"Dropped {rows_label(rows)}: {reason}{f' ({detail})' if detail else ''}."
        dropped = self.dropped | {reason: self.dropped.get(reason, 0) + rows}
        return replace(self, dropped=dropped).noting(notice) if rows else self

    @property
    def are_trips(self) -> bool:
        return "end_time" in self.used

    def in_file(self, rows: int) -> int:
        """A count of rows as the file has them, where a trip's two ends are one."""
        return rows // 2 if self.are_trips else rows
