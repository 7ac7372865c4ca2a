"""A release in the making: the rows that are left, as they now stand."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.core.geometry import cell_keys
from linkcore.records.binning import assign_places, coordinates
from linkcore.records.table import Records
from linkcore.release.protections import Protections


@dataclass(frozen=True, eq=False)
class Draft:
    """Rows stay in the original order until the release is finished."""

    original: Records
    protections: Protections
    row: Ints
    """The original row behind each row."""
    time_us: Ints
    lat: Floats | None
    lon: Floats | None
    """None if the places that are assessed are ids."""
    term: Ints | None = None
    """Which of its owner's pseudonyms each row carries, if they rotate."""

    @classmethod
    def of(cls, records: Records, protections: Protections) -> "Draft":
        """Every row, with only the location that the analyses look at."""
        lat, lon = (None, None) if records.by_place else coordinates(records)
        if records.towers and not records.by_place:
            towers = assign_places(records)
            if towers.lat is not None and towers.lon is not None:
                lat, lon = towers.lat[towers.of_records[0]], towers.lon[towers.of_records[0]]
        return cls(records, protections, np.arange(len(records)), records.time_us, lat, lon)

    def __len__(self) -> int:
        return len(self.row)

    @property
    def person(self) -> Ints:
        return self.original.person[self.row]

    def keep(self, rows: Flags) -> "Draft":
        columns = {name: getattr(self, name) for name in ("row", "time_us", "lat", "lon", "term")}
        return replace(self, **{k: v[rows] for k, v in columns.items() if v is not None})

    def position(self) -> tuple[Floats, Floats]:
        if self.lat is None or self.lon is None:
            raise SettingsError(
                f"{self.original.name} is read by place id, so it has no positions to move to "
                "cells or to add noise to. Switch off cell_m and noise_m, or use coordinates."
            )
        return self.lat, self.lon

    def places(self, cell_m: float) -> Ints:
        """Each row's place id or grid cell, numbered from 0."""
        if self.lat is None and self.original.place is not None:
            return self.original.place[self.row]
        return pd.factorize(cell_keys(*self.position(), float(cell_m)))[0]
