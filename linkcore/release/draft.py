"""A release in the making: the rows that are left, as they now stand, and the channel so far."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.records.binning import coordinates
from linkcore.records.moves import trips_in
from linkcore.records.population import population_of
from linkcore.records.space.areas import Coverage, Grid
from linkcore.records.table import Records
from linkcore.records.time.local_time import find_local_clock
from linkcore.release.channel import Channel, Rule
from linkcore.release.secret import uniform


@dataclass(frozen=True, eq=False)
class Draft:
    """Rows stay in the original order until the release is finished."""

    original: Records
    chosen: Mapping[str, Any]
    """Every protection of this release, for those that depend on another's setting."""
    channel: Channel
    row: Ints
    """The original row behind each row."""
    time_us: Ints
    lat: Floats | None
    lon: Floats | None
    """None if the places that are assessed are ids."""
    kind: str = "traces"
    outside: int = 0
    """The rows that were dropped for lying outside every zone."""

    @classmethod
    def of(cls, records: Records, chosen: Mapping[str, Any], kind: str = "traces") -> "Draft":
        """Every row, with only the location that the analyses look at."""
        channel = Channel(find_local_clock(records))
        if records.towers and not records.by_place:
            channel = replace(channel, areas=Coverage(records.towers))
        lat, lon = (None, None) if records.by_place else channel.snap(*coordinates(records))
        return cls(
            records, chosen, channel, np.arange(len(records)), records.time_us, lat, lon, kind
        )

    def __len__(self) -> int:
        return len(self.row)

    @property
    def person(self) -> Ints:
        return self.original.person[self.row]

    @property
    def people(self) -> Ints:
        """Like `person`, with the ids of one trace as one."""
        return population_of(self.original).person_of_id[self.person]

    def records(self, rows: Ints | slice = slice(None)) -> Records:
        """These rows as they now stand. They keep the original's numbers for ids and places."""
        original, row = self.original, self.row[rows]
        return Records(
            original.user_ids,
            original.person[row],
            self.time_us[rows],
            None if self.lat is None else self.lat[rows],
            None if self.lon is None else self.lon[rows],
            self.places(0)[rows] if self.lat is None else None,
            original.place_ids if self.lat is None else None,
            by_place=self.lat is None,
            kept=tuple(column.take(row) for column in self.channel.categories(original)),
        )

    def trips(self) -> tuple[Ints, Ints]:
        """The positions in the draft of both ends of each trip that still has both."""
        position = np.full(len(self.original), -1)
        position[self.row] = np.arange(len(self))
        start, end = (position[rows] for rows in trips_in(self.original))
        is_whole = (start >= 0) & (end >= 0)
        return start[is_whole], end[is_whole]

    def draws(self, secret: bytes) -> Floats:
        """A random number for each row. The two ends of a listed trip get the same."""
        if self.original.trip_end is None:
            return uniform(secret, len(self))
        trip = self.original.trip_end[self.row] // 2
        return uniform(secret, int(trip.max(initial=0)) + 1)[trip]

    def keep(self, rows: Flags) -> "Draft":
        columns = {name: getattr(self, name) for name in ("row", "time_us", "lat", "lon")}
        return replace(self, **{k: v[rows] for k, v in columns.items() if v is not None})

    def through(self, **fields: Any) -> "Draft":
        """With these fields of its channel set."""
        return replace(self, channel=replace(self.channel, **fields))

    def under(self, rule: Rule) -> "Draft":
        """Without the rows that `rule` leaves out, and with the rule in its channel."""
        kept = self.keep(rule(self.original)[self.row])
        return kept.through(rules=(*self.channel.rules, rule))

    def moved_to(self, lat: Floats, lon: Floats) -> "Draft":
        return replace(self, lat=lat, lon=lon)

    def position(self) -> tuple[Floats, Floats]:
        if self.lat is None or self.lon is None:
            raise SettingsError(
                f"{self.original.name} is read by place id, so it has no positions to move to "
                "cells or to add noise to. "
                "Leave out cell_m, noise_m and zones, or use coordinates."
            )
        return self.lat, self.lon

    def places(self, cell_m: float) -> Ints:
        """Each row's place id or grid cell, numbered from 0."""
        if self.lat is None and self.original.place is not None:
            return self.original.place[self.row]
        return pd.factorize(Grid(cell_m).keys(*self.position()))[0]
