"""The ten things that can be done to a file before it is shared."""

from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from linkcore.core.errors import SettingsError


@dataclass(frozen=True)
class Limits:
    low: float
    high: float
    whole: bool


def _setting(low: float, high: float, *, whole: bool = False) -> Any:
    return field(default=None, metadata={"limits": Limits(low, high, whole)})


@dataclass(frozen=True)
class Protections:
    """None leaves a protection off, so `Protections()` changes nothing.

    The names are also the keys of a stored plan, and so must stay as they are.
    """

    cell_m: float | None = _setting(1, 2e7)
    """Move each position to the middle of its grid cell of this width."""
    window_min: float | None = _setting(1 / 60, 1e8)
    """Round each time down to the start of its window of this length."""
    noise_m: float | None = _setting(1, 1e6)
    """Move each position by planar Laplace noise, this far on average: ε = 2 / `noise_m`."""
    sampled_share: float | None = _setting(1e-6, 1)
    """Keep each record with this probability."""
    max_records: int | None = _setting(1, 1e9, whole=True)
    """Keep at most this many records of a person, chosen at random."""
    min_visitors: int | None = _setting(1, 1e9, whole=True)
    """Drop places where the release would show fewer people than this."""
    hide_top_places: int | None = _setting(1, 1e6, whole=True)
    """Drop each person's records at this many of their most visited places."""
    drop_night_hours: int | None = _setting(1, 23, whole=True)
    """Drop this many hours around 02:00 local time: 8 is 22:00 to 06:00."""
    last_days: float | None = _setting(1 / 24, 1e5)
    """Keep only this many days at the end of the period."""
    rotation_days: float | None = _setting(1 / 24, 1e5)
    """Give everyone a new pseudonym this often."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            if (value := getattr(self, setting.name)) is not None:
                checked = _checked(setting.name, value, setting.metadata["limits"])
                object.__setattr__(self, setting.name, checked)

    @property
    def chosen(self) -> dict[str, float]:
        """The protections that are on, by name."""
        return {name: value for name, value in vars(self).items() if value is not None}


def _checked(name: str, value: Any, limits: Limits) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and limits.low <= value <= limits.high) or (limits.whole and value % 1):
        raise SettingsError(
            f"The protection {name} must be a {'whole ' * limits.whole}number from "
            f"{limits.low:.2g} to {limits.high:,.0f}, not {value!r}. Leave it out to switch it off."
        )
    return int(value) if limits.whole else float(value)
