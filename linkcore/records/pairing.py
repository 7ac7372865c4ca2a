"""Checks that two files can be compared. If they never meet, a lack of links proves nothing."""

import numpy as np

from linkcore.core.arrays import Floats, Ints
from linkcore.core.units import date_label
from linkcore.records.table import Records

_SAMPLE_ROWS = 200_000
_CELL_DEG = 0.5
_LEAST_SWAPPED_SHARE, _LEAST_SWAPPED_GAIN = 0.2, 10
_NEIGHBOURS = np.array([row * 1000 + column for row in (-1, 0, 1) for column in (-1, 0, 1)])
"""What to add to a key from `_cells` to get the keys of that cell and the eight around it."""
_NO_EVIDENCE = "Few links would then say nothing about the risk."


def pair_notices(a: Records, b: Records) -> tuple[str, ...]:
    """Sentences for the user, to be shown as plain text."""
    if _have_same_records(a, b):
        return (
            "Both datasets hold the same records, so linking them shows the worst case: an "
            "attacker who already has a full copy.",
        )
    notices = []
    if (a.by_place and b.place is None) or (b.by_place and a.place is None):
        by_id, on_map = (a, b) if a.by_place else (b, a)
        notices.append(
            f"{on_map.name} has coordinates and {by_id.name} has place ids, so their "
            "locations cannot be compared. Add a table that gives each place's position (--towers)."
        )
    elif seem_swapped(a, b):
        notices.append(
            f"{a.name} and {b.name} cover the same area only if latitude and longitude are "
            "swapped in one of them. Swap them in the file that is wrong (--swap-lat-lon-in FILE)."
        )
    elif share_no_place(a, b):
        notices.append(f"{a.name} and {b.name} have no area or place in common. {_NO_EVIDENCE}")
    (start_a, end_a), (start_b, end_b) = a.period_us, b.period_us
    if max(start_a, start_b) > min(end_a, end_b):
        notices.append(
            f"The files have no period in common: {a.name} runs from {date_label(start_a)} to "
            f"{date_label(end_a)}, and {b.name} from {date_label(start_b)} to {date_label(end_b)}. "
            "Attacks that compare times will find nothing; those that compare places still can."
        )
    if a.report and b.report:
        for one, other in (a, b.report), (b, a.report):
            if one.report and "timezone" in one.report.guessed and "timezone" not in other.guessed:
                notices.append(
                    f"Only {one.name} states no time zone. If its times are local, name the zone, "
                    "or the two clocks will disagree and links will be missed."
                )
    return tuple(notices)


def seem_swapped(a: Records, b: Records) -> bool:
    """Whether the files meet only once latitude and longitude are swapped in one."""
    if a.lat is None or a.lon is None or b.lat is None or b.lon is None:
        return False
    cells = _cells(a.lat, a.lon)
    straight, swapped = (
        _shared_area(cells, _cells(*pair)) for pair in ((b.lat, b.lon), (b.lon, b.lat))
    )
    return swapped > _LEAST_SWAPPED_SHARE and swapped > _LEAST_SWAPPED_GAIN * straight


def _have_same_records(a: Records, b: Records) -> bool:
    columns = ("person", "time_us", "lat", "lon", "place")
    return len(a) == len(b) and all(np.array_equal(getattr(a, c), getattr(b, c)) for c in columns)


def share_no_place(a: Records, b: Records) -> bool:
    """Whether the files have no place id, or no area, in common."""
    if (a.by_place or b.by_place) and a.place_ids is not None and b.place_ids is not None:
        return set(a.place_ids).isdisjoint(b.place_ids)
    if a.lat is None or a.lon is None or b.lat is None or b.lon is None:
        return False
    return _shared_area(_cells(a.lat, a.lon), _cells(b.lat, b.lon)) == 0


def _cells(lat: Floats, lon: Floats) -> Ints:
    step = len(lat) // _SAMPLE_ROWS + 1
    return (lat[::step] // _CELL_DEG * 1000 + lon[::step] // _CELL_DEG).astype(np.int64)


def _shared_area(a: Ints, b: Ints) -> float:
    """The larger share of either file's records that lie in or beside the other's cells."""
    return max(
        float(np.isin(one, np.unique(other)[:, None] + _NEIGHBOURS).mean())
        for one, other in ((a, b), (b, a))
    )
