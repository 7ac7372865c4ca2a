"""What each protection does to a draft.

To add one, give `Protections` a field, and write a function here under `@step` with that name.
Steps run in the order of this file: rows are chosen by their true times and places, then blurred,
and rare places go last, so that their promise holds of what is published.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.core.geometry import EARTH_RADIUS_M, cell_centres, cell_keys
from linkcore.records.binning import DEFAULT_CELL_M
from linkcore.records.local_time import local_hours
from linkcore.records.table import DAY_US, MINUTE_US, Records
from linkcore.release.draft import Draft
from linkcore.release.secret import uniform

Step = Callable[[Draft, float, bytes], Draft]
"""Takes the draft, the protection's setting and a secret of its own."""

STEPS: dict[str, Step] = {}
BY_RULE = ("hide_top_places", "drop_night_hours")
"""The steps that drop places or hours by a rule, which an attacker can apply to what they know."""
MIDDLE_OF_NIGHT_H = 2
_NOISE_DECIMALS = 5
_CENTRE_DECIMALS = 6


def step(name: str) -> Callable[[Step], Step]:
    return lambda function: STEPS.setdefault(name, function)


@step("hide_top_places")
def hide_top_places(draft: Draft, count: float, secret: bytes) -> Draft:
    place = draft.places(max(draft.protections.cell_m or 0, DEFAULT_CELL_M))
    person, _, haunt, visits = _haunts(draft.person, place)
    rank = _rank_within(person, uniform(secret, len(visits)) - visits)
    return draft.keep(rank[haunt] >= count)


@step("last_days")
def shorten_period(draft: Draft, days: float, secret: bytes) -> Draft:
    end_us = draft.original.period_us[1]
    return draft.keep((draft.time_us > end_us - round(days * DAY_US)) & (draft.time_us <= end_us))


@step("drop_night_hours")
def drop_night(draft: Draft, hours: float, secret: bytes) -> Draft:
    since_dusk = (local_hours(draft.original)[draft.row] - MIDDLE_OF_NIGHT_H + hours / 2) % 24
    return draft.keep(since_dusk >= hours)


@step("sampled_share")
def sample_records(draft: Draft, share: float, secret: bytes) -> Draft:
    return draft.keep(uniform(secret, len(draft)) < share)


@step("max_records")
def cap_records(draft: Draft, most: float, secret: bytes) -> Draft:
    return draft.keep(_rank_within(draft.person, uniform(secret, len(draft))) < most)


@step("noise_m")
def add_noise(draft: Draft, mean_m: float, secret: bytes) -> Draft:
    """Planar Laplace noise (Andrés et al. 2013): any bearing, and a distance that is Gamma(2, 1/ε).

    The result is rounded to about a metre, as the last digits of a float can betray its origin.
    """
    lat, lon = np.radians(draft.position())
    first, second, turn = uniform(secret, 3 * len(draft)).reshape(3, -1)
    arc, bearing = -np.log(first * second) * mean_m / 2 / EARTH_RADIUS_M, 2 * np.pi * turn
    north, east = np.sin(arc) * np.cos(bearing), np.sin(arc) * np.sin(bearing)
    outward = np.cos(arc) * np.cos(lat) - north * np.sin(lat)
    upward = np.cos(arc) * np.sin(lat) + north * np.cos(lat)
    new_lat = np.degrees(np.arctan2(upward, np.hypot(outward, east)))
    new_lon = (np.degrees(lon + np.arctan2(east, outward)) + 180) % 360 - 180
    return _moved(draft, new_lat, new_lon, _NOISE_DECIMALS)


@step("cell_m")
def snap_to_cells(draft: Draft, cell_m: float, secret: bytes) -> Draft:
    lat, lon = cell_centres(cell_keys(*draft.position(), cell_m), cell_m)
    return _moved(draft, lat, lon, _CENTRE_DECIMALS)


@step("window_min")
def round_times(draft: Draft, window_min: float, secret: bytes) -> Draft:
    length_us = round(window_min * MINUTE_US)
    return replace(draft, time_us=draft.time_us // length_us * length_us)


@step("min_visitors")
def suppress_rare_places(draft: Draft, least: float, secret: bytes) -> Draft:
    """People are counted, not pseudonyms: one person under three names is one visitor."""
    place = draft.places(draft.protections.cell_m or DEFAULT_CELL_M)
    visitors = np.bincount(_haunts(draft.person, place)[1])
    return draft.keep(visitors[place] >= least)


def at_published_places(records: Records, finished: Draft) -> Flags:
    """The original rows at places that the release shows. Under noise a record from anywhere may
    land in one, so those who visit none keep all their rows."""
    whole = Draft.of(records, finished.protections)
    if whole.lat is None:
        return np.isin(whole.places(0), finished.places(0))
    cell_m = float(finished.protections.cell_m or DEFAULT_CELL_M)
    cells, shown = (cell_keys(*draft.position(), cell_m) for draft in (whole, finished))
    is_shown = np.isin(cells, shown)
    return is_shown | (np.bincount(records.person, is_shown) == 0)[records.person]


@step("rotation_days")
def rotate_pseudonyms(draft: Draft, days: float, secret: bytes) -> Draft:
    """Terms follow the rounded times, or a change of name would give away a finer time."""
    return replace(draft, term=draft.time_us // round(days * DAY_US))


def _moved(draft: Draft, lat: Floats, lon: Floats, decimals: int) -> Draft:
    # Adding zero turns -0.0 into 0.0, whose sign would be one more digit.
    return replace(draft, lat=lat.round(decimals) + 0.0, lon=lon.round(decimals) + 0.0)


def _haunts(person: Ints, place: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The distinct pairs of person and place: both parts, each row's pair, and each pair's rows."""
    pairs, of_row, rows = np.unique(
        person.astype(np.int64) << 32 | place, return_inverse=True, return_counts=True
    )
    return pairs >> 32, pairs & 0xFFFFFFFF, of_row, rows


def _rank_within(group: Ints, value: Floats) -> Ints:
    """How many items of the same group have a lower value. `group` is sorted."""
    rank = np.empty(len(group), np.int64)
    rank[np.lexsort((value, group))] = np.arange(len(group)) - np.searchsorted(group, group)
    return rank
