"""Errors that one reading option mends, so that a page can offer that option."""

import re
from collections.abc import Sequence

from linkcore.core.errors import InputError

_FLAGS = re.compile(r" \(--[a-z-]+( FILE| or --[a-z-]+)?\)")


def without_flags(message: str) -> str:
    """For a page or a report, whose readers have no command line."""
    return _FLAGS.sub("", message)


def listed(names: Sequence[str], most: int = 40) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(repr(name[:100]) for name in names[:most]) + more


class ColumnError(InputError):
    """A column is missing or ambiguous. Set the reading option `option` to one of `columns`."""

    def __init__(self, message: str, option: str = "", columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.columns = tuple(columns)


class NoRecordsError(ColumnError):
    """A table has no column of times, or none of locations."""


class SheetError(InputError):
    """It is unclear which sheet holds the records. Set `ReadOptions.sheet` to one of `sheets`."""

    def __init__(self, message: str, sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.sheets = tuple(sheets)


class DateOrderError(InputError):
    """The dates can be read day first or month first. Set `ReadOptions.day_first`."""


class TimeUnitError(InputError):
    """The times are numbers in no evident unit. Set `ReadOptions.epoch_unit`."""


class SwappedError(InputError):
    """Latitude and longitude are the wrong way round. Flip `ReadOptions.swap_lat_lon`."""


class LimitError(InputError):
    """The input is past one of the stated limits."""
