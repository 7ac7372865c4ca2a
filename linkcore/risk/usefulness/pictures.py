"""What analysts draw from a file or a release: a heat map, the daily rhythm and flows.

Where a release gives only an area or a period, its weight is spread evenly over that, as an analyst
would spread it.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from linkcore.core.arrays import Floats, Ints
from linkcore.core.cache import kept_with_first
from linkcore.core.geometry import offset
from linkcore.core.hashing import fingerprints
from linkcore.core.runs import distinct_rows, opens_run
from linkcore.records.binning import coordinates
from linkcore.records.build import take_rows
from linkcore.records.joining import concatenate
from linkcore.records.moves import moves_between, trips_in
from linkcore.records.space.areas import Grid
from linkcore.records.space.zones import Zones
from linkcore.records.space.zoning import Squares
from linkcore.records.table import HOUR_US, Records
from linkcore.records.time.local_time import wall_clock
from linkcore.release.channel import Channel
from linkcore.release.draft import Draft
from linkcore.release.kinds.tally import Tally
from linkcore.release.provenance import Release
from linkcore.release.publication import Counts, Traces

HEAT_CELL_M = 1000.0
FLOW_ZONE_M = 5000.0
_MOST_ACROSS = 16

Canvas = Grid | Squares | Zones | None
"""What the keys of a heat map stand for; None for place ids."""


@dataclass(frozen=True, eq=False)
class Pictures:
    """Each is a set of shares that sum to 1, unless it is empty."""

    canvas: Canvas
    heat_map: pd.Series
    hourly: pd.Series
    """By hour of the day in the file's time zone, or else in UTC."""
    flows: pd.Series


def before_and_after(release: Release, zones: Zones | None) -> tuple[Pictures, Pictures]:
    """Of the original and of the release, drawn alike."""
    original, publication = release.provenance.original, release.publication
    canvas: Canvas = zones or (None if original.by_place else Grid(HEAT_CELL_M))
    if isinstance(publication, Counts):
        if isinstance(canvas, Grid):
            canvas = Squares(HEAT_CELL_M)
        return _of_exact_counts(release, canvas), _of_counts(publication, canvas, original)
    if isinstance(publication, Traces):
        return _of_original(original, canvas, False), _of_rows(
            publication.records, publication.channel, canvas, original
        )
    ends = concatenate(publication.starts, publication.ends)
    moves = np.arange(len(publication)), np.arange(len(publication)) + len(publication)
    return _of_original(original, canvas, True), _of_rows(
        ends, publication.channel, canvas, original, moves
    )


def error(before: pd.Series, after: pd.Series) -> float:
    """The share of one picture that would have to move to make the other."""
    if before.empty or after.empty:
        return float(before.empty != after.empty)
    gaps = np.minimum(before.reindex(after.index, fill_value=0.0), after)
    return max(0.0, round(1 - float(gaps.sum()), 12))


@kept_with_first
def _of_original(original: Records, canvas: Canvas, as_trips: bool) -> Pictures:
    draft = Draft.of(original, {})
    if not as_trips:
        return _of_rows(draft.records(), draft.channel, canvas, original)
    start, end = trips_in(original)
    moves = np.arange(len(start)), np.arange(len(start)) + len(start)
    return _of_rows(draft.records(np.append(start, end)), draft.channel, canvas, original, moves)


def _of_rows(
    records: Records,
    channel: Channel,
    canvas: Canvas,
    original: Records,
    moves: tuple[Ints, Ints] | None = None,
) -> Pictures:
    if isinstance(channel.areas, Grid) and len(records):
        records = _spread(records, channel.width_m)
    cell = zone = _keys(records, canvas, original)
    if isinstance(canvas, Grid):
        zone = Grid(FLOW_ZONE_M if moves is None else HEAT_CELL_M).keys(*coordinates(records))
    start, end = moves or moves_between(records.person, zone)
    hourly = _hourly(records.time_us, np.ones(len(records)), channel, original)
    return Pictures(canvas, _shares(cell), hourly, _shares(fingerprints(zone[start], zone[end])))


def _keys(records: Records, canvas: Canvas, original: Records) -> Ints:
    if canvas is None:
        known, kept = (pd.Index(np.asarray(file.place_ids)) for file in (original, records))
        return known.get_indexer(kept)[np.asarray(records.place)]
    return (
        canvas.locate(records) if isinstance(canvas, Zones) else canvas.keys(*coordinates(records))
    )


def _spread(records: Records, width_m: float) -> Records:
    """A point in each record's cell, the same while a person stays in it."""
    stay = np.cumsum(opens_run(records.person, *records.location)) - 1
    steps_m = (np.random.default_rng(0).random((2, stay[-1] + 1))[:, stay] - 0.5) * width_m * 0.999
    lat, lon = offset(*coordinates(records), *steps_m)
    return replace(records, lat=lat, lon=lon)


def _hourly(
    stamp_us: Ints, weight: Floats | Ints, channel: Channel, original: Records
) -> pd.Series:
    if not (channel.calendar and channel.calendar.zone):
        stamp_us = wall_clock(original.timezone, stamp_us)
    hours = max(round(channel.length_us / HOUR_US), 1)
    starts = np.bincount(stamp_us // HOUR_US % 24, weight, 24)
    return _shares(np.arange(24), sum(np.roll(starts, hour) for hour in range(min(hours, 24))))


def _of_exact_counts(release: Release, canvas: Canvas) -> Pictures:
    """With nothing left out, and on the heat map's own cells unless the release's are finer."""
    counts = release.counts
    zoning = counts.zoning
    is_own = (
        counts.figures.are_flows or not isinstance(zoning, Squares) or zoning.width_m < HEAT_CELL_M
    )
    areas = counts.channel.areas if is_own else canvas
    kind = "flows" if counts.figures.are_flows else "totals"
    return _exact(
        release.provenance.original,
        canvas,
        areas,
        counts.channel.calendar,
        kind,
        counts.counts_people,
    )


@kept_with_first
def _exact(
    original: Records, canvas: Canvas, areas: Any, calendar: Any, kind: str, as_people: bool
) -> Pictures:
    draft = Draft.of(original, {}, kind)
    whole = draft.records()
    if areas:
        draft = draft.moved_to(*areas.snap(*draft.position())).through(areas=areas)
        draft = draft.keep(~np.isnan(draft.position()[0]))
    if calendar:
        draft = replace(draft, time_us=calendar.stamp(draft.time_us)).through(calendar=calendar)
    tally = Tally.of(draft)
    rows = (
        distinct_rows(tally.figure, original.person[tally.rows[0]])[0] if as_people else slice(None)
    )
    ends = take_rows(
        replace(whole, person=whole.person * 0), np.concatenate([end[rows] for end in tally.rows])
    )
    heat = _keys(ends, canvas, original)
    if isinstance(canvas, Zones):  # what lies outside every zone is missing from the release
        heat = np.append(
            heat, np.full(round((len(original) / max(len(draft), 1) - 1) * len(heat)), -1)
        )
    hourly = _hourly(
        original.time_us, np.ones(len(original)), Channel(draft.channel.local_clock), original
    )
    if calendar and calendar.length_us <= HOUR_US:
        hourly = _hourly(
            tally.figures.stamp_us[tally.figure[rows]],
            np.ones(len(tally.figure[rows])),
            draft.channel,
            original,
        )
    return Pictures(canvas, _shares(heat), hourly, pd.Series(dtype=float))


def _of_counts(counts: Counts, canvas: Canvas, original: Records) -> Pictures:
    figures, zoning, channel = counts.figures, counts.zoning, counts.channel
    ends = pd.DataFrame(
        {
            "key": np.concatenate(figures.zones),
            "level": np.tile(figures.level, len(figures.zones)),
            "count": np.tile(counts.count, len(figures.zones)),
        }
    )
    parts = [pd.Series(dtype=float)]
    for level in np.unique(figures.level).tolist():
        count = ends[ends["level"] == level].groupby("key")["count"].sum()
        keys, across = count.index.to_numpy(), 1
        if isinstance(canvas, Squares) and (centres := zoning.centres(keys, level)):
            size_m = getattr(zoning, "width_m", 0) * 2**level
            across = int(np.clip(np.ceil(size_m / HEAT_CELL_M), 1, _MOST_ACROSS))
            steps_m = ((np.indices((across, across)).reshape(2, -1) + 0.5) / across - 0.5) * size_m
            lat, lon = offset(centres[0][:, None], centres[1][:, None], *steps_m)
            keys = canvas.keys(lat.ravel(), lon.ravel())
        parts.append(pd.Series(np.repeat(count.to_numpy() / across**2, across**2), keys))
    heat = pd.concat(parts[1:] or parts)
    hourly = (
        _hourly(figures.stamp_us, counts.count, channel, original)
        if channel.calendar
        else _shares(np.arange(24))
    )
    return Pictures(canvas, _shares(heat.index.to_numpy(), heat.to_numpy()), hourly, parts[0])


def _shares(labels: np.ndarray, weight: Any = None) -> pd.Series:
    position, keys = pd.factorize(labels)
    sums = np.bincount(position, weight, len(keys))
    return pd.Series(sums / sums.sum() if sums.any() else sums, keys, float)[sums > 0]
