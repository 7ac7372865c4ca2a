"""The publication: all that the recipient gets, and so all that an attacker sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linkcore.core.arrays import Ints
from linkcore.records.binning import coordinates
from linkcore.records.space.zones import Zones
from linkcore.records.space.zoning import Zoning
from linkcore.records.table import Column, Records
from linkcore.records.time.calendars import Period
from linkcore.release.channel import Channel
from linkcore.release.figures import Figures
from linkcore.release.guarantee import Guarantee


@dataclass(frozen=True, eq=False)
class Traces:
    """Rows of a pseudonym, a time and a place. There may be none."""

    records: Records
    channel: Channel

    def __len__(self) -> int:
        return len(self.records)

    def to_frame(self) -> pd.DataFrame:
        """The exported table."""
        user = pd.Categorical.from_codes(self.records.person, pd.Index(self.records.user_ids))
        columns = _time_and_place(self.records, self.channel) | _texts(self.records.kept)
        return pd.DataFrame({"user": user} | columns)


@dataclass(frozen=True, eq=False)
class Trips:
    """Rows of a start and an end, with no id. Each of the two tables has a row for each trip."""

    starts: Records
    ends: Records
    channel: Channel

    def __len__(self) -> int:
        return len(self.starts)

    def to_frame(self) -> pd.DataFrame:
        columns = {
            f"{end}_{name}": values
            for end, records in (("start", self.starts), ("end", self.ends))
            for name, values in _time_and_place(records, self.channel).items()
        }
        return pd.DataFrame(columns | _texts(self.starts.kept))


@dataclass(frozen=True, eq=False)
class Counts:
    """Totals or flows: rows of one zone or two, a period and a count."""

    figures: Figures
    count: Ints
    counts_people: bool
    zoning: Zoning
    channel: Channel
    guarantee: Guarantee | None = None
    margin: int = 0
    """The noise in a count is within this, 19 times in 20."""

    def __len__(self) -> int:
        return len(self.count)

    def to_frame(self) -> pd.DataFrame:
        figures, calendar = self.figures, self.channel.calendar
        columns: dict[str, Any] = {}
        for prefix, keys in zip(
            ("from_", "to_") if figures.are_flows else ("",), figures.zones, strict=True
        ):
            columns |= {prefix + k: v for k, v in self.zoning.columns(keys, figures.level).items()}
        if calendar:
            stamps, period = np.unique(figures.stamp_us, return_inverse=True)
            columns["period"] = calendar.labels(stamps)[period]
        return pd.DataFrame(columns | _texts(figures.kept) | {"count": self.count})


Publication = Traces | Trips | Counts


def _time_and_place(records: Records, channel: Channel) -> dict[str, Any]:
    time: Any = pd.DatetimeIndex(records.time_us.view("datetime64[us]"), tz="UTC")
    if isinstance(channel.calendar, Period):
        period, stamps = pd.factorize(records.time_us)
        time = channel.calendar.times(stamps)[period]
    if records.place is not None and records.place_ids is not None:
        return {
            "time": time,
            "place": pd.Categorical.from_codes(records.place, pd.Index(records.place_ids)),
        }
    if isinstance(channel.areas, Zones):
        return {"time": time} | channel.areas.columns(channel.areas.find(*coordinates(records)))
    return {"time": time, "lat": records.lat, "lon": records.lon}


def _texts(columns: tuple[Column, ...]) -> dict[str, Any]:
    return {column.name: column.labels[column.codes] for column in columns}
