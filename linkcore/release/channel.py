"""The channel: the public rule by which true visits become published records.

Everyone may know it. It holds no record, no id and no secret. Attackers work from it alone, so a
protection that states its channel truthfully needs no attack of its own.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints, Texts
from linkcore.records.binning import coordinates
from linkcore.records.table import Column, Records
from linkcore.records.time.local_time import LocalClock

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

    @property
    def is_cyclic(self) -> bool:
        """Whether periods come round again, as the hours of the day do."""

    @property
    def zone(self) -> str | None:
        """If given, stamps are on the wall clock of this zone instead of in UTC."""

    def labels(self, stamp_us: Ints) -> Texts:
        """As an export names the periods."""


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
    kept: tuple[str, ...] = ()
    """The further columns that are published."""
    recodings: tuple[Callable[[Column], Column], ...] = ()
    """What is done to their values."""
    minimum: int = 1
    """A row or a figure that fewer people share is left out."""
    pair_minimum: int = 1
    """So is a trip between two places that fewer people travel between."""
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

    def local_time(self, published: Records) -> Ints:
        return (
            published.time_us
            if self.calendar and self.calendar.zone
            else self.local_clock(published)
        )

    def categories(self, records: Records) -> tuple[Column, ...]:
        """The kept columns as they would be published. A file that lacks one gives none."""
        columns = {column.name: column for column in records.kept}
        found = [columns[name] for name in self.kept] if columns.keys() >= set(self.kept) else []
        for recode in self.recodings:
            found = list(map(recode, found))
        return tuple(found)

    def rounded(self, records: Records) -> Records:
        """The rows as they would be published if none moved by chance, in the same order."""
        records = replace(
            records, time_us=self.stamp(records.time_us), kept=self.categories(records)
        )
        if records.by_place or not self.areas:
            return records
        true = coordinates(records)
        lat, lon = (
            np.where(np.isnan(a), b, a) for a, b in zip(self.snap(*true), true, strict=True)
        )
        return replace(records, lat=lat, lon=lon)
