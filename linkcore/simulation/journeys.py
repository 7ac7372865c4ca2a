"""People in motion, and the trackers that record them along the way."""

from dataclasses import dataclass

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.errors import SettingsError
from linkcore.records.build import build_records
from linkcore.records.study import Study
from linkcore.records.table import SECOND_US, Records
from linkcore.simulation.accounts import START_US, common_owners, numbered_ids
from linkcore.simulation.layout import Positions, degrees


@dataclass(frozen=True, eq=False)
class Journeys:
    """A row of waypoints for each person, who moves evenly from each to the next."""

    seconds: Floats
    position: Positions
    is_tracked: Flags
    """Whether the person can be recorded on the way to the waypoint."""

    @classmethod
    def between_stops(
        cls,
        stops: Positions,
        leave_s: Floats,
        arrive_s: Floats,
        rng: np.random.Generator,
        is_tracked_at_stop: Flags | bool = True,
    ) -> "Journeys":
        """Everyone leaves stop k at `leave_s[:, k]`, and is at the next by `arrive_s[:, k]`.

        On the way they turn two corners of a street grid, and each stretch has its own pace.
        """
        origin, way = stops[:, :-1], np.diff(stops, axis=1)
        # The grid is turned by 0.3 radians from the compass directions.
        street = np.exp(0.3j) * 1j ** rng.integers(2, size=way.shape)
        along = (way / street).real * street
        first = along * rng.uniform(-0.1, 1.1, way.shape)
        corners = np.stack([0 * way, first, first + way - along, way], axis=2)
        effort = np.abs(np.diff(corners, prepend=0)) * rng.lognormal(0, 0.35, corners.shape) + 1e-6
        done = effort.cumsum(axis=2) / effort.sum(axis=2, keepdims=True)
        seconds = leave_s[..., None] + done * (arrive_s - leave_s)[..., None]
        is_tracked = np.ones(corners.shape, bool)
        is_tracked[..., 0] = is_tracked_at_stop
        shape, position = (len(stops), -1), origin[..., None] + corners
        return cls(seconds.reshape(shape), position.reshape(shape), is_tracked.reshape(shape))

    def at(self, who: Ints, seconds: Floats) -> tuple[Positions, Flags]:
        """Where each of `who` is at that moment, and whether they can be recorded."""
        first, last = self.seconds[who, 0], self.seconds[who, -1]
        span = np.ptp(self.seconds) + 1
        laid_out = (self.seconds + span * np.arange(len(self.seconds))[:, None]).ravel()
        moment = np.clip(seconds, first, last) + span * who
        is_tracked = self.is_tracked.ravel()[np.searchsorted(laid_out, moment)]
        position = np.interp(moment, laid_out, self.position.ravel())
        return position, is_tracked & (seconds >= first) & (seconds <= last)


@dataclass(frozen=True)
class Tracker:
    """A device or service that records people in motion."""

    interval_s: float = 60.0
    """The mean time between fixes."""
    error_m: float = 10.0
    """The usual error of a position, east and north."""
    error_s: float = 0.0
    is_regular: bool = True
    """Whether fixes come by the clock, as from a logger, or at random, as sightings do."""
    session_h: float = 24.0
    share_on: float = 1.0
    """The share of sessions, each `session_h` long, for which it is switched on."""

    def __post_init__(self) -> None:
        if not (self.interval_s >= 1 and self.session_h > 0 and 0 < self.share_on <= 1):
            raise SettingsError(
                "A tracker needs at least a second between fixes, and must be on at times."
            )


def track(
    journeys: Journeys,
    owners: tuple[Ints, Ints],
    trackers: tuple[Tracker, Tracker],
    hours: float,
    title: str,
    rng: np.random.Generator,
) -> Study:
    """Two files of the first `hours`. Each lacks anyone whom its tracker never records."""
    if not hours > 0:
        raise SettingsError("The period must be longer than nothing.")

    def record(side: str, owner: Ints, tracker: Tracker) -> tuple[Records, Ints]:
        each, length_s = int(np.ceil(hours * 3600 / tracker.interval_s)), hours * 3600
        account, tick = np.divmod(np.arange(len(owner) * each), each)
        phase = rng.random(len(owner))[account]
        seconds = tick + phase if tracker.is_regular else rng.uniform(0, each, len(tick))
        seconds *= tracker.interval_s
        session = (seconds / 3600 / tracker.session_h + phase).astype(int)
        is_on = rng.random((len(owner), session.max() + 1)) < tracker.share_on
        asked = is_on[account, session] & (seconds < length_s)
        account, seconds = account[asked], seconds[asked]
        position, seen = journeys.at(owner[account], seconds)
        if not seen.any():
            raise SettingsError(f"File {side} would be empty. Record more often, or for longer.")
        account, count = account[seen].astype(np.int32), int(seen.sum())
        lat, lon = degrees(position[seen] + rng.normal(0, tracker.error_m, 2 * count).view(complex))
        stamp = np.rint(seconds[seen] + rng.normal(0, tracker.error_s, count)).astype(np.int64)
        ids, time_us = numbered_ids(side.lower(), len(owner)), START_US + stamp * SECOND_US
        records = build_records(ids, account, time_us, lat=lat, lon=lon, name=side)
        return records, owner[np.unique(account)]

    (a, in_a), (b, in_b) = map(record, "AB", owners, trackers)
    return Study(a, b, common_owners(in_a, in_b), title, synthetic=True)
