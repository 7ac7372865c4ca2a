"""What the user can say about a file. Whatever is left as None is worked out from the file."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from linkcore.core.errors import SettingsError
from linkcore.records.table import Towers

EPOCH_UNITS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
TIME_UNITS = {**EPOCH_UNITS, "excel": "spreadsheet days"}
"""The values of `ReadOptions.epoch_unit`, with their names."""


@dataclass(frozen=True)
class ReadOptions:
    """Columns are named as in `LoadReport.columns`."""

    user_col: str | None = None
    time_col: str | None = None
    lat_col: str | None = None
    lon_col: str | None = None
    place_col: str | None = None
    """Naming it makes analyses use place ids even if the file has coordinates."""
    date_col: str | None = None
    """The date, if `time_col` holds only the time of day."""
    timezone: str | None = None
    """The zone of times that state none, such as Europe/Paris. UTC by default."""
    day_first: bool | None = None
    """Whether 03/04/2024 is 3 April."""
    epoch_unit: str | None = None
    """What times given as plain numbers count: a key of `TIME_UNITS`."""
    swap_lat_lon: bool = False
    towers: Towers | None = None
    sheet: str | None = None
    """The sheet of a workbook."""
    encoding: str | None = None
    """The character set of a text file, such as cp1250."""

    def __post_init__(self) -> None:
        if self.epoch_unit is not None and self.epoch_unit not in TIME_UNITS:
            raise SettingsError(f"The unit of time must be one of {', '.join(TIME_UNITS)}.")
        if self.timezone is not None:
            try:
                ZoneInfo(self.timezone)
            except (KeyError, ValueError, OSError):
                raise SettingsError(
                    f"The time zone {self.timezone!r} is not known. "
                    "Use a name such as Europe/Paris, America/New_York or UTC."
                ) from None
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise SettingsError(
                    f"The character set {self.encoding!r} is not known. "
                    "Use a name such as utf-8, cp1252 or shift_jis."
                ) from None
