"""The channel: the public rule by which true visits become published records.

Everyone may know it. It holds no record, no id and no secret. Attackers work from it alone, so a
protection that states its channel truthfully needs no attack of its own.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.records.local_time import LocalClock
from linkcore.records.table import Records

Rule = Callable[[Records], Flags]
"""Says which rows of any file the method could publish."""


class Areas(Protocol):
    """A division of the map, such as a grid."""

    @property
    def width_m(self) -> float:
        """Of a typical area."""

    def snap(self, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
        """The point that stands for each position's area; NaN outside every area."""


class Calendar(Protocol):
    """A division of time, such as windows of an hour."""

    @property
    def length_us(self) -> int:
        """Of a typical period."""

    def stamp(self, time_us: Ints) -> Ints:
        """The instant that stands for each time's period."""


@dataclass(frozen=True)
class Channel:
    """A visit goes through the fields from top to bottom. The defaults publish it unchanged."""

    local_clock: LocalClock
    rules: tuple[Rule, ...] = ()
    """A visit that one of these rules out is never published."""
    span_us: tuple[int, int] | None = None
    """Nor is one outside these two instants."""
    survival: float = 1.0
    """The chance that any other visit is kept."""
    row_limit: float = math.inf
    """The most that are kept of one person."""
    displacement_m: float = 0.0
    """The mean length of the planar Laplace step by which a position then moves."""
    areas: Areas | None = None
    calendar: Calendar | None = None
    pseudonym_us: int | None = None
    """The length of a pseudonym period; None if pseudonyms last."""

    @property
    def is_random(self) -> bool:
        """Whether two releases of one file can differ in more than their pseudonyms."""
        return self.survival < 1 or self.row_limit < math.inf or self.displacement_m > 0

    @property
    def width_m(self) -> float:
        return self.areas.width_m if self.areas else 0.0

    @property
    def length_us(self) -> int:
        return self.calendar.length_us if self.calendar else 0

    @property
    def spread_m(self) -> float:
        """How far the published positions of one place scatter, on average."""
        return self.displacement_m and self.displacement_m + self.width_m / 4

    @property
    def blur_m(self) -> float:
        """The width of the smallest cell in which two records of one place are likely to meet."""
        return max(self.width_m, 2 * self.displacement_m)

    def admits(self, records: Records) -> Flags:
        """The rows at places and hours that the method publishes, whatever their date."""
        is_admitted = np.ones(len(records), bool)
        for rule in self.rules:
            is_admitted &= rule(records)
        return is_admitted

    def spans(self, time_us: Ints) -> Flags:
        first_us, last_us = self.span_us or (-math.inf, math.inf)
        return (time_us >= first_us) & (time_us <= last_us)

    def snap(self, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
        return self.areas.snap(lat, lon) if self.areas else (lat, lon)

    def stamp(self, time_us: Ints) -> Ints:
        return self.calendar.stamp(time_us) if self.calendar else time_us

    def pseudonym_period(self, stamp_us: Ints) -> Ints:
        """Of published times. Rows of one person share a pseudonym if they share this number."""
        return stamp_us // self.pseudonym_us if self.pseudonym_us else np.zeros_like(stamp_us)
