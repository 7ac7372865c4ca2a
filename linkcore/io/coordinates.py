"""Turns columns of latitudes and longitudes, however written, into degrees."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.arrays import Floats
from linkcore.io.formats.raw import as_text, flags

_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_PART = r"\d+(?:\.\d+)?"
_ANGLE = (
    rf"^(?P<before>[-+NSEW]?) *(?P<degrees>{_PART}) *[°º:]? *"
    rf"(?:[°º: ] *(?P<minutes>{_PART}) *['′’]? *(?:['′’: ] *(?P<seconds>{_PART}) *[\"″”']*)?)?"
    r" *(?P<after>[NSEW]?)$"
)
_SIGNED = r"-?\d+(?:\.\d+)?"
_WKT = rf"(?i)^(?:SRID=4326;)?POINT ?Z? ?\( *(?P<lon>{_SIGNED}) +(?P<lat>{_SIGNED})[^)]*\)$"
_PAIR = r"^[(\[]? *(?P<lat>-?\d+\.\d+) *[,; ] *(?P<lon>-?\d+\.\d+) *[)\]]?$"


def parse_numbers(values: pa.Array) -> Floats:
    """NaN where a value is no number. A comma is a decimal mark, and 51°30'N is 51.5."""
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return _floats(values)
    texts = as_text(values)
    if (numbers := _all_plain(texts)) is not None:
        return numbers
    texts = pc.replace_substring(pc.utf8_trim(texts, " \t\u00a0\u202f'\"="), ",", ".")
    if (numbers := _all_plain(texts)) is not None:
        return numbers
    texts = pc.replace_substring_regex(texts, "[−–]", "-")
    texts = pc.replace_substring_regex(texts, r"^([\d.]+)-$", r"-\1")  # as SAP writes negatives
    numbers = _where_plain(texts)
    others = np.flatnonzero(np.isnan(numbers))
    numbers[others] = _angles(texts.take(others))
    return numbers


def _floats(values: pa.Array) -> Floats:
    return np.asarray(values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _all_plain(texts: pa.Array) -> Floats | None:
    try:
        texts[:50].cast(pa.float64())  # failing is slow, so fail on a few
        return _floats(texts)
    except pa.ArrowInvalid:
        return None


def _where_plain(texts: pa.Array) -> Floats:
    return np.array(_floats(pc.if_else(pc.match_substring_regex(texts, _PLAIN), texts, "nan")))


def _angles(texts: pa.Array) -> Floats:
    before, *parts, after = pc.extract_regex(pc.utf8_upper(texts), _ANGLE).flatten()
    degrees, minutes, seconds = (_where_plain(part.fill_null("")) for part in parts)
    minutes, seconds = np.nan_to_num(minutes), np.nan_to_num(seconds)
    signs = pc.binary_join_element_wise(before, after, "")
    size = degrees + minutes / 60 + seconds / 3600
    size[(minutes >= 60) | (seconds >= 60) | ((minutes > 0) & (degrees % 1 > 0))] = np.nan
    return np.where(flags(pc.match_substring_regex(signs, "[-SW]")), -size, size)


def parse_degrees(values: pa.Array, column: str) -> Floats:
    """Columns such as `latitudeE7` hold degrees times a power of ten."""
    numbers = parse_numbers(values)
    power = re.search(r"(?i)(?:lat|lon|lng|itude)[ _]?e([67])$", column)
    return numbers / 10 ** int(power[1]) if power else numbers


def looks_like_position(text: str) -> bool:
    return bool(re.match(_WKT, text) or re.match(_PAIR, text))


def parse_positions(values: pa.Array) -> tuple[Floats, Floats]:
    """Both coordinates from one column: `51.5, -0.12` or `POINT(-0.12 51.5)`."""
    texts = pc.utf8_trim_whitespace(as_text(values))
    lon_first, lat_last = pc.extract_regex(texts, _WKT).flatten()
    lat_first, lon_last = pc.extract_regex(texts, _PAIR).flatten()
    return _floats(pc.coalesce(lat_last, lat_first)), _floats(pc.coalesce(lon_first, lon_last))
