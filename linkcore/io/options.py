"""What the user can say about a file. Whatever is left as None is worked out from the file."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from linkcore.core.errors import SettingsError
from linkcore.records.table import Towers, Unit
from linkcore.records.trips import END

TIME_UNITS = {
    "s": "seconds since 1970",
    "ms": "milliseconds since 1970",
    "us": "microseconds since 1970",
    "ns": "nanoseconds since 1970",
    "excel": "spreadsheet days",
    "sas": "seconds since 1960 (SAS)",
    "stata": "milliseconds since 1960 (Stata)",
    "spss": "seconds since 1582 (SPSS)",
    "gps": "GPS time, since 1980",
}
"""The values of `ReadOptions.epoch_unit`, with their names."""
_OF_A_POINT = {
    "date": "date",
    "time": "time",
    "lat": "latitude",
    "lon": "longitude",
    "place": "place id",
}
COLUMN_ROLES = (
    {"user": "the person's id"}
    | {role: f"the {meaning}" for role, meaning in _OF_A_POINT.items()}
    | {END + role: f"the end's {meaning}" for role, meaning in _OF_A_POINT.items()}
)
"""What a column can hold. Each role has the option `ROLE_col`."""
ID_KINDS: dict[str, Unit] = {"person": "people", "vehicle": "vehicles"}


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
    """The sheet of a workbook, or the layer of a GeoPackage."""
    encoding: str | None = None
    """The character set of a text file, such as cp1250."""
    end_time_col: str | None = None
    """When a trip ends, or how long it takes. The columns above are then those of its start."""
    end_date_col: str | None = None
    end_lat_col: str | None = None
    end_lon_col: str | None = None
    end_place_col: str | None = None
    no_id: bool = False
    """Whether to count each trip or record by itself, as no column says whose it is."""
    id_is: str | None = None
    """What an id stands for: a key of `ID_KINDS`."""
    keep: tuple[str, ...] = ()
    """Further columns to load."""
    header_row: int | None = None
    """The line of a text file or sheet that names the columns, from 1; 0 if none does."""

    @property
    def names_place(self) -> bool:
        return self.place_col is not None or self.end_place_col is not None

    def __post_init__(self) -> None:
        keep = [self.keep] if isinstance(self.keep, str) else self.keep or ()
        object.__setattr__(self, "keep", tuple(map(str, keep)))
        if self.id_is not in (None, *ID_KINDS):
            raise SettingsError(f"An id stands for a {' or a '.join(ID_KINDS)}.")
        if self.header_row is not None and (
            type(self.header_row) is not int or not 0 <= self.header_row < 2**31
        ):
            raise SettingsError("The header row must be a whole number, or 0 if there is none.")
        if self.no_id and (self.user_col or self.id_is):
            raise SettingsError("A file with no id (--no-id) cannot also have a column of ids.")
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
