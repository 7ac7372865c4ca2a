"""Stops where the values of a chosen column may not mean what they seem to."""

import re
import time

import pyarrow as pa

from linkcore.core.errors import InputError
from linkcore.core.units import date_label
from linkcore.io.columns.choice import Choice
from linkcore.io.columns.names import tiers, words
from linkcore.io.formats.raw import RawTable
from linkcore.io.options import TIME_UNITS, ReadOptions
from linkcore.io.problems import TimeUnitError
from linkcore.io.values.coordinates import is_lon_first, look_like_degrees
from linkcore.io.values.time_forms import EPOCH, looks_like_time
from linkcore.io.values.times import Evidence, parse_times
from linkcore.records.table import DAY_US, SECOND_US

_OTHER_EPOCHS = {"gps": ("gps|gnss", 3657), "sas": (r"\b(sas|stata)\b", -3653)}
"""What names hint at each, and the days from 1970 to its start."""
_ROUNDED = re.compile(r"\d[.,]\d{1,6}[eE]\+\d\d")


def check_degrees(choice: Choice, options: ReadOptions) -> None:
    """Naming the latitude answers both questions."""
    table, lat, lon = choice.table, choice.used["lat"], choice.used["lon"]
    if options.lat_col:
        return
    if lat == lon and not options.swap_lat_lon and is_lon_first(table, lat) is None:
        raise choice.error(
            "lat",
            f"has positions such as {table.values(lat)[0]!r} in {lat!r}, and such lists often have "
            "the longitude first. If these do, swap them (--swap-lat-lon). If the latitude is "
            "first, name this column as the latitude",
        )
    is_vague = lat != lon and (lat in tiers("lat", [lat])[-1] or re.search(r"\brad", words(lat)))
    if is_vague and not look_like_degrees(table.sample[lat], table.sample[lon]):
        doubt = f"has values in {lon!r} and {lat!r} that may be grid cells, metres or radians"
        raise choice.error("lat", f"{doubt}, not degrees. If in degrees, name the latitude")


def check_epoch(table: RawTable, column: str) -> None:
    """A count from 1960 or 1980 also makes a plausible date, which is ten years off. Only the
    column's name, or a date beside it, can show that."""
    example = table.sample[column][0]
    if table.mostly(column, _ROUNDED.fullmatch):
        raise InputError(
            f"{table.name}, column {column!r}: times such as {example!r} were rounded, as "
            "spreadsheets do to long numbers. Export them in full, or as dates."
        )
    if not table.mostly(column, EPOCH.fullmatch):
        return
    dates = [values[0] for values in table.sample.values() if looks_like_time(values[0])]
    texts = pa.array([table.values(column)[0], *dates])
    as_unix, *beside = parse_times(texts, ReadOptions(), Evidence()).tolist()
    if any(abs(date - as_unix) < 2 * DAY_US for date in beside):
        return
    for unit, (name, shift_days) in _OTHER_EPOCHS.items():
        shifted = as_unix + shift_days * DAY_US
        is_hinted = re.search(name, words(column)) or any(
            abs(t - shifted) < 2 * DAY_US for t in beside
        )
        if is_hinted and 0 < shifted < time.time() * SECOND_US:
            raise TimeUnitError(
                f"{table.name}, column {column!r}: {texts[0]} is {date_label(as_unix)} if counted "
                f"from 1970, and {date_label(shifted)} as {TIME_UNITS[unit]}. Give the unit, such "
                f"as s, ms or {unit} (--epoch-unit)."
            )
