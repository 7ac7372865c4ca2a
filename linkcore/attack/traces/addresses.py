"""Links a list of homes and workplaces to the addresses that the published traces suggest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linkcore.attack.auxiliary import Auxiliary
from linkcore.attack.claims import Claims
from linkcore.attack.likelihood.linking import link
from linkcore.attack.traces.homes import Spots, find_addresses
from linkcore.core.cache import kept_with_first
from linkcore.records.binning import coordinates
from linkcore.records.table import DAY_US, Records
from linkcore.release.channel import Channel
from linkcore.release.publication import Traces

_SAME_ROLE = 0.95, 0.6
"""Two guesses of the chance that a true home is what the trace suggests as one, and likewise for
work. Rough times and places often make the two change roles."""


@kept_with_first
def shown_addresses(traces: Traces) -> tuple[Spots, Spots]:
    """The home and the workplace that each trace suggests."""
    records, channel = traces.records, traces.channel
    return find_addresses(records, channel.local_time(records), channel.spread_m, channel.length_us)


def link_addresses(
    traces: Traces, home: Spots, work: Spots, resolution_m: float, coverage: float
) -> Iterator[Claims]:
    """Each side becomes two records a person, whose dates stand for the roles."""
    channel, sizes = traces.channel, traces.records.records_per_person
    left_m = 1.5 * channel.spread_m / np.sqrt(np.median(sizes))
    areas = None if channel.displacement_m else channel.areas
    reading = Channel(channel.local_clock, displacement_m=left_m, areas=areas)
    shown = _as_records(*shown_addresses(traces))
    lat, lon = reading.snap(*coordinates(shown))
    shown = replace(shown, lat=lat, lon=lon)
    listed = _as_records(home, work)
    for chance in _SAME_ROLE:
        known = Auxiliary(listed, chance, resolution_m=resolution_m, coverage=coverage)
        yield link(Traces(shown, reading), known)


def _as_records(home: Spots, work: Spots) -> Records:
    lat, lon = np.c_[home.lat, work.lat], np.c_[home.lon, work.lon]
    lat[:, 1], lon[:, 1] = (np.where(np.isnan(at[:, 1]), at[:, 0], at[:, 1]) for at in (lat, lon))
    person, role = np.indices(lat.shape).reshape(2, -1)
    ids = np.arange(len(lat)).astype(object)
    return Records(ids, person.astype(np.int32), role * DAY_US, lat.ravel(), lon.ravel())
