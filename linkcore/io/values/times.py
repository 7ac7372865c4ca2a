"""Turns a column of times, however written, into instants."""

import re
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import reduce
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Floats, Ints
from linkcore.io.formats.raw import as_text
from linkcore.io.options import ReadOptions
from linkcore.io.values.coordinates import parse_numbers
from linkcore.io.values.time_forms import Form, form_of, is_number, shape_of
from linkcore.records.table import DAY_US, MINUTE_US, SECOND_US

NO_TIME = np.iinfo(np.int64).min

_FIRST_YEAR = 1900
_MONTH_STARTS = np.arange("1900-01", "2200-02", dtype="M8[M]").astype("M8[D]").astype(np.int32)
_EARLIEST_US, _LATEST_US = (int(day) * DAY_US for day in _MONTH_STARTS[[0, -1]])
_UNIT_US = {"s": SECOND_US, "ms": 1000, "us": 1, "ns": 0.001}
_LOCAL_UNITS = {
    "excel": (86_400, -25_569),
    "sas": (1, -3653),
    "stata": (0.001, -3653),
    "spss": (1, -141_428),
}
"""Seconds in the unit, and the day that it counts from."""
_EXCEL_DAYS = (32_874, 54_789)  # 1990 to 2050
_SMALLEST_EPOCH = 1e8  # 1973 in seconds
_PLAUSIBLE_FROM_US = 27 * 365 * DAY_US  # Apple's and Windows' counts would fall before 1997
_MOST_SHAPES = 5_000
_HALF_HOUR_S = 1800
_COMMON_ZONES = (
    *(f"Europe/{city}" for city in ("Berlin", "London", "Athens")),
    *("Asia/Kolkata", "Australia/Sydney"),
    *(f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles")),
)


@dataclass
class Evidence:
    """What some rows show about the reading of the whole file."""

    seen: Counter[str] = field(default_factory=Counter)
    """Rows by trait, such as `local`, `future`, `day first`, `read day first` and `unit ms`."""
    offsets: set[tuple[int, int]] = field(default_factory=set)
    """Half hours since 1970, each with an offset from UTC in minutes that was stated for it."""

    def count(self, trait: str, rows: Flags) -> None:
        self.seen[trait] += int(np.count_nonzero(rows))

    def note_offsets(self, us: Ints, minutes: Ints | float) -> None:
        keys = np.unique((us // (_HALF_HOUR_S * SECOND_US) * 2000 + minutes + 1000)[us != NO_TIME])
        self.offsets.update((key // 2000, key % 2000 - 1000) for key in keys.tolist())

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
        stamps = values.cast(pa.timestamp("us", zone := values.type.tz), safe=False)
        us = _possible(stamps.cast(pa.int64()).fill_null(NO_TIME).to_numpy())
        if not zone:
            us = _from_local(us, options.timezone, evidence)
        elif zone != "UTC":
            clock = pd.DatetimeIndex(us.view("M8[us]"), tz="UTC").tz_convert(zone).tz_localize(None)
            evidence.note_offsets(us, (clock.to_numpy().view(np.int64) - us) // MINUTE_US)
    elif pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        us = _from_numbers(values, options, evidence)
    else:
        us = _from_texts(as_text(values), options, evidence)
    evidence.count("future", us > time.time() * SECOND_US + 2 * DAY_US)
    return _possible(us)


def _possible(us: Ints) -> Ints:
    return np.where((us >= _EARLIEST_US) & (us < _LATEST_US), us, NO_TIME)


def _from_texts(
    texts: pa.Array, options: ReadOptions, evidence: Evidence, packed: bool = False
) -> Ints:
    """With `packed`, numbers are dates in digits only, such as 20240301100000."""
    us, numeric, parsed = np.full(len(texts), NO_TIME), [], []
    for shape, rows in _by_shape(texts):
        if is_number(shape) and not packed:
            numeric.append(rows)
        elif form := form_of(shape):
            parsed.append((form, rows, _fields(texts.take(rows), form)))
    if numeric:
        rows, found = np.concatenate(numeric), Evidence()
        counted = _from_numbers(texts.take(rows), options, found)
        if not (found.seen["no unit"] and parsed):  # a stray 5 among dates is a bad value
            us[rows] = counted
            evidence.seen += found.seen
    _settle_order([fields for _, _, fields in parsed if "first" in fields], options, evidence)
    for form, rows, fields in parsed:
        us[rows] = _instants(form, fields, options.timezone, evidence)
    return us


def _characters(texts: pa.Array) -> memoryview:
    """The bytes of all the texts, end to end."""
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")
    return memoryview(whole[0].as_buffer())


def _by_shape(texts: pa.Array) -> list[tuple[bytes, Ints]]:
    """The commonest shapes, each with its rows."""
    ends = np.cumsum(np.r_[0, pc.binary_length(texts)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(shape_of(bytes(_characters(texts))))]
    shapes = pa.Array.from_buffers(pa.binary(), len(texts), buffers).dictionary_encode()
    counts = np.bincount(codes := shapes.indices.to_numpy())
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(counts))
    commonest = np.argsort(-counts, kind="stable")[:_MOST_SHAPES]
    return [(shapes.dictionary[i].as_py(), groups[i]) for i in commonest]


def _fields(texts: pa.Array, form: Form) -> dict[str, Ints]:
    digits = np.frombuffer(_characters(texts), np.uint8).reshape(len(texts), -1).T - ord("0")
    fields = {}
    for name, (start, end) in form.spans.items():
        own = digits[start : min(end, start + 6)].astype(np.int32, order="C")
        fields[name] = reduce(lambda number, digit: 10 * number + digit, own)
        fields[name] *= 10 ** (6 - len(own)) if name == "fraction" else 1
    return fields


def _settle_order(groups: list[dict[str, Ints]], options: ReadOptions, evidence: Evidence) -> None:
    """Give each group a day and a month, in the order that the user named or these rows suggest."""
    if not groups:
        return
    first, other, year = (
        np.concatenate([g[k] for g in groups]) for k in ("first", "other", "year")
    )
    evidence.count("day first", days := (first > 12) & (first <= 31) & (other <= 12))
    evidence.count("month first", months := (other > 12) & (other <= 31) & (first <= 12))
    evidence.count("either order", (first <= 12) & (other <= 12) & (first != other))
    if year.max() <= 31 and len(np.unique(year)) > max(len(np.unique(first)), 2):
        evidence.seen["year first"] += len(year)
    day_first = days.sum() >= months.sum() if options.day_first is None else options.day_first
    evidence.seen["read day first" if day_first else "read month first"] += len(year)
    day, month = ("first", "other") if day_first else ("other", "first")
    for fields in groups:
        fields.update(day=fields[day], month=fields[month])


def _instants(form: Form, fields: dict[str, Ints], zone: str | None, evidence: Evidence) -> Ints:
    year, day = fields["year"], fields["day"]
    if form.spans["year"][1] - form.spans["year"][0] == 2:
        year = year + np.where(year < 69, 2000, 1900)
    month = fields.get("month", form.month or 0)
    hour, minute, second = (fields.get(name, 0) for name in ("hour", "minute", "second"))
    months = (year - _FIRST_YEAR) * 12 + month - 1
    valid = (months >= 0) & (months < len(_MONTH_STARTS) - 1) & (month >= 1) & (month <= 12)
    days = _MONTH_STARTS.take(months, mode="clip") + (day - 1)
    valid &= (day >= 1) & (days < _MONTH_STARTS[1:].take(months, mode="clip"))
    valid &= (minute < 60) & (second <= 60) & (hour * 60 + minute + (second > 0) <= 24 * 60)
    if form.half:
        valid &= (hour <= 12) | (form.half == "p")
        hour = hour % 12 + 12 * (form.half == "p")
    offset: Any = form.sign * (fields.get("zone_hour", 0) * 60 + fields.get("zone_minute", 0))
    offset += form.zone_minutes or 0
    minutes = days * (24 * 60) + (hour * 60 + minute - offset)
    us: Ints = minutes * np.int64(MINUTE_US) + (second * SECOND_US + fields.get("fraction", 0))
    us[~(valid & (abs(offset) <= 15 * 60))] = NO_TIME
    evidence.count("date only", valid & ("hour" not in fields))
    if form.sign or form.zone_minutes is not None:
        evidence.note_offsets(us, offset)
        return us
    if form.zone and "/" in form.zone and form.zone in available_timezones():
        instants = _in_zone(us, form.zone, evidence)
        evidence.note_offsets(instants, (us - instants) // MINUTE_US)
        return instants
    evidence.count(f"zone {form.zone}", valid & bool(form.zone))
    return _from_local(us, zone, evidence)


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
        us = _from_texts(packed, options, found, packed=True)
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
    counted = numbers * (_UNIT_US[unit] if unit else scales[np.searchsorted(limits, numbers)])
    evidence.count("too early", (unit is None) & (counted < _PLAUSIBLE_FROM_US))
    return _whole(counted)


def _counted(numbers: Floats, unit: str) -> Ints:
    unit_s, first_day = _LOCAL_UNITS[unit]
    seconds = np.clip(numbers, -1e15, 1e15) * unit_s + first_day * 86_400
    # A typed fraction of a day is only nearly a whole second.
    is_whole = abs(seconds - seconds.round()) < 0.05 * (unit == "excel")
    return _whole((np.where(is_whole, seconds.round(), seconds) * 1000).round() * 1000)


def _whole(us: Floats) -> Ints:
    return np.where(abs(us) < 1e18, us.round(), NO_TIME).astype(np.int64)
