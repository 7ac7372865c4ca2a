"""Turns a column of times, however written, into instants."""

import re
from collections import Counter
from dataclasses import dataclass, field
from zoneinfo import available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Flags, Ints
from linkcore.io.coordinates import parse_numbers
from linkcore.io.formats.raw import as_text, text_bytes
from linkcore.io.options import ReadOptions
from linkcore.io.time_forms import DAY_FRACTION, Form, form_of, is_number
from linkcore.records.table import DAY_US, MINUTE_US, SECOND_US

NO_TIME = np.iinfo(np.int64).min

_FIRST_YEAR, _END_YEAR = 1900, 2200
_MONTH_STARTS = (
    np.arange(f"{_FIRST_YEAR}-01", f"{_END_YEAR}-02", dtype="datetime64[M]")
    .astype("datetime64[D]")
    .astype(np.int32)
)
_EARLIEST_US, _LATEST_US = (int(day) * DAY_US for day in _MONTH_STARTS[[0, -1]])
_UNIT_US = {"s": SECOND_US, "ms": 1000, "us": 1, "ns": 0.001, "excel": DAY_US}
_EXCEL_1970 = 25_569
_EXCEL_DAYS = (32_874, 54_789)  # 1990 to 2050
_SMALLEST_EPOCH = 1e8  # 1973 in seconds
_MOST_SHAPES = 5_000
_FOLD = 256


@dataclass
class Times:
    """One block's instants, with the evidence from which the whole column's reading is chosen."""

    us: Ints
    """`NO_TIME` where unreadable."""
    seen: Counter[str] = field(default_factory=Counter)
    """Rows by trait: `local`, `clock change`, `date only`, `day first`, `month first`,
    `either order`, `year first`, `no unit`, `unit ...` and `zone ...`."""
    day_first: bool | None = None
    """The order that was used, if it mattered."""


def join_date_and_clock(date: pa.Array, clock: pa.Array) -> pa.Array:
    dates = pc.replace_substring_regex(as_text(date), r"[T ]0?0:00(:00(\.0+)?)?Z?\s*$", "")
    if re.fullmatch(r"[345]\d{4}", pc.max(dates[:50]).as_py() or ""):
        dates = as_text(pa.array(_from_serial(date).view("datetime64[us]")).cast(pa.date32()))
    clocks = pc.utf8_trim_whitespace(as_text(clock))
    if pc.any(pc.match_substring_regex(clocks[:50], f"^{DAY_FRACTION}$")).as_py():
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


def parse_times(values: pa.Array, options: ReadOptions) -> Times:
    times = Times(np.empty(0, np.int64))
    if pa.types.is_timestamp(values.type):
        stamps = values.cast(pa.timestamp("us", values.type.tz), safe=False).cast(pa.int64())
        us = _possible(stamps.fill_null(NO_TIME).to_numpy())
        times.us = us if values.type.tz else _from_local(us, options.timezone, times.seen)
    elif pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        times.us = _from_numbers(values, options, times.seen)
    elif len(values):
        times.us = np.full(len(values), NO_TIME)
        _read_texts(as_text(values), options, times)
    return times


def _possible(us: Ints) -> Ints:
    if us.min(initial=0) >= _EARLIEST_US and us.max(initial=0) < _LATEST_US:
        return us
    return np.where((us >= _EARLIEST_US) & (us < _LATEST_US), us, NO_TIME)


def _read_texts(texts: pa.Array, options: ReadOptions, times: Times) -> None:
    groups = _by_shape(texts)
    numeric = [rows for shape, rows in groups if is_number(shape)]
    if numeric:
        rows = np.concatenate(numeric)
        dated = sum(len(rows) for shape, rows in groups if form_of(shape) and not is_number(shape))
        seen: Counter[str] = Counter()
        us = _from_numbers(texts.take(rows), options, seen)
        if not (seen["no unit"] and dated):  # a stray 5 among dates is a bad value
            times.us[rows] = us
            times.seen += seen
    forms = [(form_of(shape), rows) for shape, rows in groups if not is_number(shape)]
    parsed = [(form, rows, _fields(texts, rows, form)) for form, rows in forms if form]
    _choose_order([fields for _, _, fields in parsed if "first" in fields], options, times)
    for form, rows, fields in parsed:
        if "first" in fields:
            pair = fields["first"], fields["other"]
            fields["day"], fields["month"] = pair if times.day_first else pair[::-1]
        where = rows if len(rows) < len(texts) else slice(None)
        times.us[where] = _instants(form, fields, options.timezone, times.seen)


def _by_shape(texts: pa.Array) -> list[tuple[bytes, Ints]]:
    """The commonest shapes, each with its rows."""
    offsets, codes = text_bytes(texts)
    if (np.diff(offsets) == offsets[1]).all():
        lowest, highest = _zeroed(_extremes(codes.reshape(len(texts), offsets[1])))
        if (lowest == highest).all():
            return [(lowest.tobytes(), np.arange(len(texts)))]
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(_zeroed(codes))]
    encoded = pa.Array.from_buffers(pa.binary(), len(texts), buffers).dictionary_encode()
    codes = encoded.indices.to_numpy()
    counts = np.bincount(codes)
    order = np.argsort(codes.astype(np.min_scalar_type(len(counts))), kind="stable")
    ends = np.cumsum(counts)
    return [
        (encoded.dictionary[i].as_py(), order[ends[i] - counts[i] : ends[i]])
        for i in np.argsort(-counts, kind="stable")[:_MOST_SHAPES]
    ]


def _zeroed(codes: Ints) -> Ints:
    digits = codes - np.uint8(ord("0"))
    digits *= (digits < 10).view(np.uint8)
    return np.subtract(codes, digits, out=digits)


def _extremes(characters: Ints) -> Ints:
    """The lowest and the highest byte of each column."""
    rows, width = characters.shape
    if fold := rows // _FOLD:  # NumPy is slow over short rows, so first join them into long ones
        long = characters[: fold * _FOLD].reshape(fold, _FOLD * width)
        ends = (end.reshape(_FOLD, width) for end in (long.min(axis=0), long.max(axis=0)))
        characters = np.concatenate([*ends, characters[fold * _FOLD :]])
    return np.array([characters.min(axis=0), characters.max(axis=0)])


def _fields(texts: pa.Array, rows: Ints, form: Form) -> dict[str, Ints]:
    _, codes = text_bytes(texts if len(rows) == len(texts) else texts.take(rows))
    characters = codes.reshape(len(rows), -1)
    fields = {}
    for name, (start, end) in form.spans.items():
        digits = characters[:, start : min(end, start + 6)]
        fields[name] = _number(digits)
        if name == "fraction":
            fields[name] = fields[name] * np.int32(10 ** (6 - digits.shape[1]))
    return fields


def _number(digits: Ints) -> Ints:
    """The number in each row of ASCII digits: int16 for up to four digits, else int32."""
    if (width := digits.shape[1]) == 1:
        return digits[:, 0].astype(np.int16) - ord("0")
    pair = digits[:, -2:].view("<u2")[:, 0].copy()
    pair &= 0x0F0F
    pair *= 10 * 256 + 1  # the high byte becomes ten times the first digit plus the second
    pair >>= 8
    last_two = pair.view(np.int16)
    if width == 2:
        return last_two
    hundred = np.int32(100) if width > 4 else np.int16(100)
    return _number(digits[:, :-2]) * hundred + last_two


def _choose_order(groups: list[dict[str, Ints]], options: ReadOptions, times: Times) -> None:
    if not groups:
        return
    first, other, year = (
        np.concatenate([fields[name] for fields in groups]) for name in ("first", "other", "year")
    )
    times.seen["day first"] = _count((first > 12) & (first <= 31) & (other <= 12))
    times.seen["month first"] = _count((other > 12) & (other <= 31) & (first <= 12))
    times.seen["either order"] = _count((first <= 12) & (other <= 12) & (first != other))
    if year.max() <= 31 and len(np.unique(year)) > max(len(np.unique(first)), 2):
        times.seen["year first"] = len(year)
    likelier = times.seen["day first"] >= times.seen["month first"]
    times.day_first = likelier if options.day_first is None else options.day_first


def _count(rows: Flags) -> int:
    return int(np.count_nonzero(rows))


def _instants(form: Form, fields: dict[str, Ints], zone: str | None, seen: Counter[str]) -> Ints:
    year, day = fields["year"], fields["day"]
    if form.spans["year"][1] - form.spans["year"][0] == 2:
        year = year + np.where(year < 69, 2000, 1900)
    month = fields.get("month", form.month or 0)
    hour, minute, second = (fields.get(name, 0) for name in ("hour", "minute", "second"))
    valid = (year >= _FIRST_YEAR) & (year < _END_YEAR) & (month >= 1) & (month <= 12)
    months = ((year - _FIRST_YEAR) * 12 + month - 1).astype(np.intp)
    days = _MONTH_STARTS.take(months, mode="clip") + (day - 1)
    valid &= (day >= 1) & (days < _MONTH_STARTS[1:].take(months, mode="clip"))
    valid &= (minute < 60) & (second <= 60) & (hour * 60 + minute + (second > 0) <= 24 * 60)
    if form.half:
        valid &= (hour <= 12) | (form.half == "p")
        hour = hour % 12 + 12 * (form.half == "p")
    offset = form.sign * (fields.get("zone_hour", 0) * 60 + fields.get("zone_minute", 0))
    if form.sign:
        valid &= np.abs(offset) <= 15 * 60
    minutes = days * (24 * 60) + (hour * 60 + minute - offset - (form.zone_minutes or 0))
    us = minutes * np.int64(MINUTE_US) + (second * np.int32(SECOND_US) + fields.get("fraction", 0))
    us[~valid] = NO_TIME
    if "hour" not in fields:
        seen["date only"] += _count(valid)
    if form.sign or form.zone_minutes is not None:
        return us
    if form.zone and "/" in form.zone and form.zone in available_timezones():
        return _in_zone(us, form.zone, seen)
    if form.zone:
        seen[f"zone {form.zone}"] += _count(valid)
    return _from_local(us, zone, seen)


def _from_local(us: Ints, zone: str | None, seen: Counter[str]) -> Ints:
    seen["local"] += _count(us != NO_TIME)
    return _in_zone(us, zone, seen) if zone else us


def _in_zone(us: Ints, zone: str, seen: Counter[str]) -> Ints:
    """A time that the clocks skipped or showed twice takes the offset from before the change."""

    def localised(wall: Ints) -> Ints:
        clock = pd.DatetimeIndex(wall.view("datetime64[us]"))
        aware = clock.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
        return np.array(aware.tz_convert(None).to_numpy().view(np.int64))

    result, changing = localised(us), us != NO_TIME
    changing &= result == NO_TIME
    if changing.any():
        earlier = 26 * 60 * MINUTE_US
        result[changing] = localised(us[changing] - earlier) + earlier
        seen["clock change"] += _count(changing)
    return result


def _from_numbers(values: pa.Array, options: ReadOptions, seen: Counter[str]) -> Ints:
    numbers = parse_numbers(values)
    known = np.isfinite(numbers)
    if not known.any():
        return np.full(len(values), NO_TIME)
    low, middle, high = np.quantile(numbers[known][:: len(values) // 1000 + 1], [0.02, 0.5, 0.98])
    unit = options.epoch_unit
    if unit is None and re.fullmatch(r"(19|20)\d{6}(\d\d|\d{4}|\d{6}|\d{9})?", f"{middle:.0f}"):
        packed = pc.replace_substring_regex(as_text(values), r"^\W*(\d{8})(\d*)", r"\1T\2")
        dates = Times(np.full(len(values), NO_TIME))
        packed = pc.replace_substring_regex(packed, r"T(\.0*)?$|^[^T]*$", " ")
        _read_packed(packed, options.timezone, dates)
        if _count(dates.us != NO_TIME) > 0.9 * _count(known) or not 1e9 < middle < 1e10:
            seen += dates.seen
            return dates.us
    if unit is None and _EXCEL_DAYS[0] <= low and high <= _EXCEL_DAYS[1]:
        unit = "excel"
    if unit == "excel":
        seen["unit excel"] += _count(known)
        return _from_local(_from_serial(values), options.timezone, seen)
    if unit is None and middle < _SMALLEST_EPOCH:
        seen["no unit"] += _count(known)
    unit = unit or ("s", "ms", "us", "ns")[np.searchsorted([1e11, 1e14, 1e17], middle)]
    seen[f"unit {unit}"] += _count(known)
    scale: float | np.ndarray = _UNIT_US[unit]
    if options.epoch_unit is None and middle >= _SMALLEST_EPOCH:  # merged exports mix units
        scale = np.array([SECOND_US, 1000, 1, 0.001])[np.searchsorted([1e11, 1e14, 1e17], numbers)]
    us = (numbers / 1000 if unit == "ns" and np.isscalar(scale) else numbers * scale).round()
    return _possible(np.where(abs(us) < 1e18, us, -1e18).astype(np.int64))


def _from_serial(values: pa.Array) -> Ints:
    """Days as spreadsheets count them."""
    numbers = parse_numbers(values)
    seconds = np.where(abs(numbers) < 1e6, numbers - _EXCEL_1970, -1e6) * 86_400
    # A typed fraction of a day is only nearly a whole second.
    seconds = np.where(abs(seconds - seconds.round()) < 0.05, seconds.round(), seconds.round(3))
    return _possible((seconds * 1000).round().astype(np.int64) * 1000)


def _read_packed(texts: pa.Array, zone: str | None, times: Times) -> None:
    """Dates written as digits only, such as 20240301100000."""
    for shape, rows in _by_shape(texts):
        if form := form_of(shape):
            times.us[rows] = _instants(form, _fields(texts, rows, form), zone, times.seen)
