"""What every protection declares."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from linkcore.core.errors import SettingsError
from linkcore.core.units import quoted
from linkcore.records.table import Records
from linkcore.release.draft import Draft

KINDS = ("traces", "trips", "totals", "flows")
COUNTED = ("totals", "flows")


@dataclass(frozen=True)
class Limits:
    low: float
    high: float
    whole: bool = False

    def __call__(self, name: str, value: Any) -> float:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and self.low <= value <= self.high) or (self.whole and value % 1):
            raise SettingsError(
                f"The protection {name} must be a {'whole ' * self.whole}number from "
                f"{self.low:.2g} to {self.high:,.0f}, not {quoted(value)}. "
                "Leave it out to switch it off."
            )
        return int(value) if self.whole else float(value)


@dataclass(frozen=True)
class Protection:
    name: str
    """Its key in a plan, which must never change."""
    apply: Callable[[Draft, Any, bytes], Draft]
    """Given the setting and a secret, changes the rows and states that change in the channel."""
    check: Callable[[str, Any], Any]
    """Given the name and a user's setting, returns the setting or raises an error."""
    label: str
    amount: Callable[[Any], str]
    """A setting in words."""
    phrase: str
    """With {} for the amount."""
    help: str
    stops: tuple[Any, ...]
    """The settings that a slider offers, mildest first."""
    changes: Callable[[Any, Records], bool] = lambda setting, records: True
    """Whether a setting does anything to a file."""
    kinds: tuple[str, ...] = KINDS
    """The kinds of release that it applies to."""

    def stops_for(self, records: Records) -> tuple[Any, ...]:
        return tuple(stop for stop in self.stops if self.changes(stop, records))


def has_coordinates(setting: Any, records: Records) -> bool:
    return not records.by_place
