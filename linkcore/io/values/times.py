"""Turns a column of times, however written, into instants."""

import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.io.formats.raw import as_text, flags
from linkcore.io.options import ReadOptions
from linkcore.io.values.coordinates import parse_numbers
from linkcore.io.values.time_forms import FORMS, NUMBER, ZONE_HOURS, month_number
from linkcore.records.table import DAY_US, HOUR_US, MINUTE_US, SECOND_US

NO_TIME = np.iinfo(np.int64).min

_EARLIEST_US, _LATEST_US = np.array(["1900", "2200"], "M8[us]").view(np.int64)
_UNIT_US = {"s": SECOND_US, "ms": 1000, "us": 1, "ns": 0.001}
_LOCAL_UNITS = {
    "excel": (86_400, -25_569),
    "sas": (1, -3653),
    "stata": (0.001, -3653),
    "spss": (1, -141_428),
}
"""Seconds in the unit, and the day that it counts from."""
_GPS_EPOCH_S = 315_964_800 - 18  # 6 January 1980, less the leap seconds as of 2017
_EXCEL_DAYS = (32_874, 54_789)  # 1990 to 2050
_SMALLEST_EPOCH = 1e8  # 1973 in seconds
_PLAUSIBLE_FROM_US = 27 * 365 * DAY_US  # Apple's and Windows' counts would fall before 1997
_HALF_HOUR_S = 1800
_ISO_MINUTE = len("2024-03-01T10:00")
_COMMON_ZONES = (
    *(f"Europe/{city}" for city in ("Berlin", "London", "Athens")),
    *("Asia/Kolkata", "Australia/Sydney"),
    *(f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles")),
)
_Parts = dict[str, pa.Array]
"""The texts that the groups of one of `FORMS` matched."""


@dataclass
class Evidence:
    """What some rows show about the reading of the whole file."""

    seen: Counter[str] = field(default_factory=Counter)
    """Rows by trait, such as `local`, `future`, `day first`, `read day first` and `unit ms`."""
    offsets: set[tuple[int, int]] = field(default_factory=set)
    """Half hours since 1970, each with an offset from UTC in minutes that was stated for it."""

    def count(self, trait: str, rows: Flags) -> None:
        self.seen[trait] += int(np.count_nonzero(rows))

    def note_offsets(self, us: Ints, clock: Ints) -> None:
        is_known = (us != NO_TIME) & (clock != NO_TIME)
        us, minutes = us[is_known], (clock // MINUTE_US - us // MINUTE_US)[is_known]
        keys = pd.unique(us // (_HALF_HOUR_S * SECOND_US) * 4000 + minutes + 2000)
        self.offsets.update((key // 4000, key % 4000 - 2000) for key in keys.tolist())

    def stated_zone(self) -> str | None:
        """A zone that has every stated offset at its time, if some are not zero."""
        offsets = {minutes for _, minutes in self.offsets}
        if self.seen["local"] or offsets <= {0}:
            return None
        fixed = [f"Etc/GMT{-minutes // 60:+.0f}" for minutes in offsets]
        known = available_timezones()
        stated = [(n * _HALF_HOUR_S, timedelta(minutes=m)) for n, m in self.offsets if n >= 0]
        for name in filter(known.__contains__, [*fixed, *_COMMON_ZONES, *sorted(known)]):
            if all(datetime.fromtimestamp(s, ZoneInfo(name)).utcoffset() == by for s, by in stated):
                return name
        return None


def join_date_and_clock(date: pa.Array, clock: pa.Array) -> pa.Array:
    dates = pc.replace_substring_regex(as_text(date), r"[T ]0?0:00(:00(\.0+)?)?Z?\s*$", "")
    if re.fullmatch(r"[345]\d{4}", pc.max(dates[:50]).as_py() or ""):
        days = _possible(_counted(parse_numbers(date), "excel"))
        dates = as_text(pa.array(days.view("datetime64[us]")).cast(pa.date32()))
    clocks = pc.utf8_trim_whitespace(as_text(clock))
    if pc.any(pc.match_substring_regex(clocks[:50], r"^0[.,]\d{3,}$")).as_py():  # of a day
        seconds = (parse_numbers(clocks) * 86_400).round()
        in_day = (seconds >= 0) & (seconds < 86_400)
        whole = pa.array(np.where(in_day, seconds, 0).astype(np.int32), pa.time32("s"))
        clocks = pc.if_else(in_day, whole.cast(pa.string()), clocks)
    if pc.any(pc.starts_with(clocks, "1899-12-3")).as_py():  # a spreadsheet's day zero
        clocks = pc.replace_substring_regex(clocks, r"^1899-12-3\d[T ]", "")
    digits = pc.utf8_is_digit(clocks)
    if longest := pc.max(pc.binary_length(clocks.filter(digits))).as_py():  # 93000 is 09:30:00
        clocks = pc.if_else(digits, pc.utf8_lpad(clocks, longest + longest % 2, "0"), clocks)
    joined = pc.binary_join_element_wise(pc.utf8_trim_whitespace(dates), clocks, " ")
    return pc.if_else(pc.equal(clocks, ""), "", joined)


def parse_times(values: pa.Array, options: ReadOptions, evidence: Evidence) -> Ints:
    """Microseconds since 1970 in UTC, and `NO_TIME` where unreadable."""
    if pa.types.is_timestamp(values.type):
        us = _microseconds(values)
        if not (zone := values.type.tz):
            us = _from_local(us, options.timezone, evidence)
        elif zone != "UTC":
            clock = pd.DatetimeIndex(us.view("M8[us]"), tz="UTC").tz_convert(zone).tz_localize(None)
            evidence.note_offsets(us, clock.to_numpy().view(np.int64))
    elif pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        us = _from_numbers(values, options, evidence)
    else:
        us = _from_texts(as_text(values), options, evidence)
    evidence.count("future", us > time.time() * SECOND_US + 2 * DAY_US)
    return _possible(us)


def _microseconds(stamps: pa.Array) -> Ints:
    us = stamps.cast(pa.timestamp("us", stamps.type.tz), safe=False).cast(pa.int64())
    return _possible(us.fill_null(NO_TIME).to_numpy())


def _possible(us: Ints) -> Ints:
    return np.where((us >= _EARLIEST_US) & (us < _LATEST_US), us, NO_TIME)


def _from_texts(texts: pa.Array, options: ReadOptions, evidence: Evidence) -> Ints:
    us = _from_iso(texts, options, evidence)
    rest = np.flatnonzero(us == NO_TIME)
    is_number = flags(pc.match_substring_regex(texts.take(rest), NUMBER))
    written, numeric, found = rest[~is_number], rest[is_number], Evidence()
    us[written] = _from_forms(texts.take(written), options, evidence)
    counted = _from_numbers(texts.take(numeric), options, found)
    if not (found.seen["no unit"] and (us != NO_TIME).any()):  # a 5 among dates is a bad value
        us[numeric] = counted
        evidence.seen += found.seen
    return us


def _from_iso(texts: pa.Array, options: ReadOptions, evidence: Evidence) -> Ints:
    """By Arrow's parser, which is fast, but reads either all of the longer texts or none."""
    stamps = pc.if_else(pc.less(pc.binary_length(texts), _ISO_MINUTE), None, texts)
    for kind in pa.timestamp("ns"), pa.timestamp("ns", "UTC"):
        with suppress(pa.ArrowInvalid):
            stamps[:50].cast(kind)  # failing is slow, so fail on a few
            us = _microseconds(stamps.cast(kind))
            if not kind.tz:
                return _from_local(us, options.timezone, evidence)
            clock = pc.utf8_slice_codeunits(stamps, 0, _ISO_MINUTE).cast(pa.timestamp("us"))
            evidence.note_offsets(us, _microseconds(clock))
            return us
    return np.full(len(texts), NO_TIME)


def _from_forms(texts: pa.Array, options: ReadOptions, evidence: Evidence) -> Ints:
    """Each text is read by the first form that it has."""
    us, rows = np.full(len(texts), NO_TIME), np.arange(len(texts))
    texts = pc.replace_substring(pc.replace_substring(texts, "\u202f", " "), "\xa0", " ")
    for form in (form for form in FORMS if len(rows)):
        parts = pc.extract_regex(texts.take(rows), form)
        if (fits := flags(parts.is_valid())).any():
            named = dict(zip(parts.type.names, parts.filter(fits).flatten(), strict=True))
            clock = _on_the_clock(named, options, evidence)
            us[rows[fits]] = _in_utc(clock, named, options, evidence)
        rows = rows[~fits]
    return us


def _number(digits: pa.Array) -> Ints:
    """0 for a part that was left out."""
    return np.asarray(pc.ascii_lpad(digits, 1, "0").cast(pa.int64()))


def _looked_up(words: pa.Array, meaning: Callable[[str], float]) -> np.ndarray:
    coded = words.dictionary_encode()
    return np.array([meaning(word) for word in coded.dictionary.to_pylist()]).take(coded.indices)


def _day_and_month(parts: _Parts, options: ReadOptions, evidence: Evidence) -> tuple[Ints, Ints]:
    """Where either could come first: as the user said, or as these rows suggest."""
    if "name" in parts:
        return _number(parts["day"]), _looked_up(parts["name"], month_number)
    if "month" in parts:
        return _number(parts["day"]), _number(parts["month"])
    first, other, year = (_number(parts[name]) for name in ("first", "other", "year"))
    evidence.count("day first", days := (first > 12) & (first <= 31) & (other <= 12))
    evidence.count("month first", months := (other > 12) & (other <= 31) & (first <= 12))
    evidence.count("either order", (first <= 12) & (other <= 12) & (first != other))
    if year.max() <= 31 and len(np.unique(year)) > max(len(np.unique(first)), 2):
        evidence.seen["year first"] += len(year)
    day_first = days.sum() >= months.sum() if options.day_first is None else options.day_first
    evidence.seen["read day first" if day_first else "read month first"] += len(year)
    return (first, other) if day_first else (other, first)


def _on_the_clock(parts: _Parts, options: ReadOptions, evidence: Evidence) -> Ints:
    """The times as they are written, whatever their zone."""
    day, month = _day_and_month(parts, options, evidence)
    year, hour, minute, second = (_number(parts[p]) for p in ("year", "hour", "minute", "second"))
    is_short = flags(pc.equal(pc.binary_length(parts["year"]), 2))
    year = year + is_short * np.where(year < 69, 2000, 1900)
    calendar = pd.DataFrame({"year": year.clip(1000), "month": month, "day": day})
    us = _microseconds(pa.array(pd.to_datetime(calendar, errors="coerce")))
    valid = (us != NO_TIME) & (minute < 60) & (second <= 60)
    valid &= hour * 60 + minute + (second > 0) <= 24 * 60
    if "half" in parts:
        am, pm = (flags(pc.equal(pc.ascii_lower(parts["half"]), half)) for half in "ap")
        valid &= (hour <= 12) | ~am
        hour = np.where(am | pm, hour % 12 + 12 * pm, hour)
    evidence.count("date only", valid & flags(pc.equal(parts["hour"], "")))
    fraction = _number(pc.utf8_slice_codeunits(pc.ascii_rpad(parts["fraction"], 6, "0"), 0, 6))
    seconds = hour * 3600 + minute * 60 + second
    return np.where(valid, us + seconds * SECOND_US + fraction, NO_TIME)


def _in_utc(clock: Ints, parts: _Parts, options: ReadOptions, evidence: Evidence) -> Ints:
    """By each time's own offset or zone, or else by the zone that the user named."""
    sign = _looked_up(parts["sign"], lambda sign: int(f"{sign}1"))
    offset = sign * (_number(parts["zone_hour"]) * 60 + _number(parts["zone_minute"])) * MINUTE_US
    is_time = (clock != NO_TIME) & (abs(offset) <= 15 * HOUR_US)
    us = np.where(is_time, clock - offset, NO_TIME)
    lacks_offset = is_time & flags(pc.equal(parts["sign"], ""))
    for zone in pc.unique(parts["zone"]).to_pylist():
        rows = flags(pc.equal(parts["zone"], zone)) & lacks_offset
        if zone.upper() in ZONE_HOURS:
            us[rows] -= round(ZONE_HOURS[zone.upper()] * HOUR_US)
        elif "/" in zone and zone in available_timezones():
            us[rows] = _in_zone(us[rows], zone, evidence)
        else:
            evidence.count(f"zone {zone}", rows & bool(zone))
            us[rows] = _from_local(us[rows], options.timezone, evidence)
            clock = np.where(rows, NO_TIME, clock)
    evidence.note_offsets(us, clock)
    return us


def _from_local(us: Ints, zone: str | None, evidence: Evidence) -> Ints:
    evidence.count("local", us != NO_TIME)
    return _in_zone(_possible(us), zone, evidence) if zone else us


def _in_zone(us: Ints, zone: str, evidence: Evidence) -> Ints:
    """A time that the clocks skipped or showed twice takes the offset from before the change."""

    def localised(wall: Ints) -> Ints:
        clock = pd.DatetimeIndex(wall.view("datetime64[us]"))
        aware = clock.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
        return np.array(aware.tz_convert(None).to_numpy().view(np.int64))

    result, earlier = localised(us), 26 * 60 * MINUTE_US
    evidence.count("clock change", changing := (us != NO_TIME) & (result == NO_TIME))
    result[changing] = localised(us[changing] - earlier) + earlier
    return result


def _from_numbers(values: pa.Array, options: ReadOptions, evidence: Evidence) -> Ints:
    numbers, unit = parse_numbers(values), options.epoch_unit
    if not (known := np.isfinite(numbers)).any():
        return np.full(len(values), NO_TIME)
    low, middle, high = np.quantile(numbers[known][:: len(values) // 1000 + 1], [0.02, 0.5, 0.98])
    if unit is None and re.fullmatch(r"(19|20)\d{6}(\d\d|\d{4}|\d{6}|\d{9})?", f"{middle:.0f}"):
        packed, found = pc.replace_substring_regex(as_text(values), r"\.0*$", ""), Evidence()
        us = _from_forms(packed, options, found)
        if (us != NO_TIME).sum() > 0.9 * known.sum() or not 1e9 < middle < 1e13:
            evidence.seen += found.seen
            return us
    unit = unit or ("excel" if _EXCEL_DAYS[0] <= low and high <= _EXCEL_DAYS[1] else None)
    limits, units = [1e11, 1e14, 1e17], list(_UNIT_US)
    evidence.count(f"unit {unit or units[np.searchsorted(limits, middle)]}", known)
    evidence.count("no unit", known & (unit is None and middle < _SMALLEST_EPOCH))
    if unit in _LOCAL_UNITS:
        return _from_local(_counted(numbers, unit), options.timezone, evidence)
    # Merged exports mix units, so each number goes by its own size.
    scales = np.array([*_UNIT_US.values()])
    counted = numbers * _UNIT_US.get(unit or "", scales[np.searchsorted(limits, numbers)])
    evidence.count("too early", (unit is None) & (counted < _PLAUSIBLE_FROM_US))
    return _whole(counted + _GPS_EPOCH_S * SECOND_US * (unit == "gps"))


def _counted(numbers: Floats, unit: str) -> Ints:
    unit_s, first_day = _LOCAL_UNITS[unit]
    seconds = np.clip(numbers, -1e15, 1e15) * unit_s + first_day * 86_400
    # A typed fraction of a day is only nearly a whole second.
    is_whole = abs(seconds - seconds.round()) < 0.05 * (unit == "excel")
    return _whole((np.where(is_whole, seconds.round(), seconds) * 1000).round() * 1000)


def _whole(us: Floats) -> Ints:
    return np.where(abs(us) < 1e18, us.round(), NO_TIME).astype(np.int64)
