"""Turns columns of latitudes and longitudes, however written, into degrees."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyproj import Transformer

from linkcore.core.arrays import Flags, Floats
from linkcore.io.files import blaming_damage
from linkcore.io.formats.raw import RawTable, Rows, as_text, flags

ROUTE = re.compile(
    r"(?i)\[\s*[\[(]\s*-?\d|(srid=\d+;)?(multi)?linestring|01(0[25]00|e[ad]03)00[\da-f]{40}"
)
"""How a list of points starts: in JSON, WKT or WKB."""

_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_PART = r"\d+(?:\.\d+)?"
_ANGLE = (
    rf"^(?P<before>[-+NSEWO]?) *(?P<degrees>{_PART}) *[°º:]? *"
    rf"(?:[°º: ] *(?P<minutes>{_PART}) *['′’]? *(?:['′’: ] *(?P<seconds>{_PART}) *[\"″”']*)?)?"
    r" *(?P<after>[NSEWO]?)(?:ORTH|OUTH|AST|EST|ORD|[UÜ]D|ST)?$"
)
_HALF = r"[-+]?\d+[.,]\d+(?:e-\d+)?°? ?[NSEW]?"
_PAIR = (
    rf"^(?:geo:|c?[(\[{{])?[ ']*(?P<first>{_HALF})[ ']*[,; ][ ']*(?P<second>{_HALF})"
    r"(?:'?, ?'?-?[\d.]+)?[ ']*[)\]}]?$"
)
"""Two coordinates in one cell, and perhaps a height."""
_POINT = re.compile(
    r"(?i)(srid=\d+;)?point ?z? ?\(|(\\x|0x)?(010100|01e903|00[028a]0000001)[\da-f]{32,}$"
)
_NORTH, _EAST = (
    rf"""["'](?:{names})["']: *"?(-?\d[\d.eE-]*)"""
    for names in ("lat|latitude|y", "lon|lng|longitude|x")
)
_OBJECTS = {
    rf"^{{.*{_NORTH}.*{_EAST}.*": r"POINT(\2 \1)",
    rf"^{{.*{_EAST}.*{_NORTH}.*": r"POINT(\1 \2)",
    r"""^{.*coordinates["']: *\[ *(-?[\d.]+), *(-?[\d.]+).*""": r"POINT(\1 \2)",
}
"""Points that are nested in a cell, as JSON or as a structure, and how to turn them into WKT."""
_ROMANCE = re.compile(r"(?i)(longitud|longitudine|fecha|hora|heure|horodatage|utilisateur)\b")
"""Words of languages in which O is the west. In German and Dutch it is the east."""


def parse_numbers(values: pa.Array, west: str = "W") -> Floats:
    """NaN where a value is no number. A comma is a decimal mark, and 51°30'N is 51.5."""
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return _floats(values)
    texts = as_text(values)
    for is_tidied in False, True:
        if is_tidied:
            texts = pc.replace_substring(pc.utf8_trim(texts, " \t\u00a0\u202f'\"="), ",", ".")
        with suppress(pa.ArrowInvalid):
            _floats(texts[:50])  # failing is slow, so fail on a few
            return _floats(texts)
    texts = pc.replace_substring_regex(texts, "[−–]", "-")
    texts = pc.replace_substring_regex(texts, r"^([\d.]+)-$", r"-\1")  # as SAP writes negatives
    numbers = _where_plain(pc.utf8_normalize(texts, "NFKC"))
    others = np.flatnonzero(np.isnan(numbers))
    numbers[others] = _angles(texts.take(others), west)
    return numbers


def _floats(values: pa.Array) -> Floats:
    return np.asarray(values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _where_plain(texts: pa.Array) -> Floats:
    return np.array(_floats(pc.if_else(pc.match_substring_regex(texts, _PLAIN), texts, "nan")))


def _angles(texts: pa.Array, west: str) -> Floats:
    before, *parts, after = pc.extract_regex(pc.utf8_upper(texts), _ANGLE).flatten()
    degrees, minutes, seconds = (_where_plain(part.fill_null("")) for part in parts)
    minutes, seconds = np.nan_to_num(minutes), np.nan_to_num(seconds)
    signs = pc.binary_join_element_wise(before, after, "")
    size = degrees + minutes / 60 + seconds / 3600
    size[(minutes >= 60) | (seconds >= 60) | ((minutes > 0) & (degrees % 1 > 0))] = np.nan
    return np.where(flags(pc.match_substring_regex(signs, f"[-S{west}]")), -size, size)


def looks_like_position(text: str) -> bool:
    return bool(_POINT.match(text)) or any(re.match(form, text) for form in (_PAIR, *_OBJECTS))


def is_lon_first(table: RawTable, column: str) -> bool | None:
    """Of a column of pairs, by their size or its name. Failing that, people write the latitude
    first. Programs write lists in either order, which gives None."""
    pairs = list(filter(None, (re.match(_PAIR, value) for value in table.values(column))))
    if not pairs:
        return False
    halves = (pa.array([pair[half] for pair in pairs]) for half in ("first", "second"))
    first, second = (np.mean(abs(parse_numbers(half)) > 90) > 0.5 for half in halves)
    if first != second:
        return bool(first)
    if named := re.search(r"(?i)((?:lon|lng).*lat|x\W?y)|lat.*(lon|lng)|y\W?x", column):
        return bool(named[1])
    if pairs[0]["first"][-1] in "NSEW":
        return pairs[0]["first"][-1] in "EW"
    return None if re.match(r"c\(|[\[{]|([-\d.]+,){2}[\d.]+$", pairs[0][0]) else False


def look_like_degrees(y: list[str], x: list[str]) -> bool:
    """Whether they have three decimals, lie far from (0, 0), and mostly lie close together."""
    spots = np.column_stack([parse_numbers(pa.array(texts, pa.string())) for texts in (y, x)])
    if not len(spots := spots[np.isfinite(spots).all(axis=1)]):
        return False
    steps = abs(np.diff(spots, axis=0)).max(axis=1)
    is_fine = np.mean((spots * 100).round(6) % 1 > 0) > 0.3
    is_close = len(steps) < 5 or np.median(steps) < 1
    return bool(is_fine and is_close and 5 < np.median(abs(spots).max(axis=1)) <= 180)


def parse_coordinates(table: RawTable, rows: Rows, lat: str, lon: str) -> tuple[Floats, Floats]:
    """From two columns, or from one with `51.5, -0.12` or a point in WKT, WKB or JSON."""
    if lat != lon:
        return _degrees(table, rows, lat), _degrees(table, rows, lon)
    texts = pc.utf8_trim_whitespace(as_text(rows.columns[lat]))
    halves = pc.extract_regex(texts, _PAIR).flatten()
    north, east = (np.array(parse_numbers(half.fill_null("nan"))) for half in halves)
    if len(others := np.flatnonzero(np.isnan(north))):
        texts = texts.take(others)
        for form, point in _OBJECTS.items():
            texts = pc.replace_substring_regex(texts, form, point)
        north[others], east[others] = _points(texts.to_pylist(), table)
    return north, east


def letters_for_west(table: RawTable, column: str) -> str:
    has_east = any(value.endswith("E") for value in table.sample[column])
    return "WO" if has_east or any(map(_ROMANCE.match, table.columns)) else "W"


def _degrees(table: RawTable, rows: Rows, column: str) -> Floats:
    """Columns such as `latitudeE7` hold degrees times a power of ten, and those such as
    `Longitude (W)` leave out the sign."""
    power = re.search(r"(?i)(?:lat|lon|lng|itude)[ _]?e([67])$", column)
    numbers = parse_numbers(rows.columns[column], letters_for_west(table, column))
    if re.search(r"(?i)[(°]\s*(s|w|south|west)\)?$", column):
        numbers = -abs(numbers)
    return numbers / 10 ** int(power[1]) if power else numbers


def _points(texts: list[str], table: RawTable) -> tuple[Floats, Floats]:
    import shapely

    bare = np.array([re.sub(r"(?i)^(srid=\d+;|\\x|0x)", "", text) for text in texts], object)
    points = shapely.from_wkb(bare, on_invalid="ignore")
    is_text = np.array(["(" in text for text in texts])
    points[is_text] = shapely.from_wkt(bare[is_text], on_invalid="ignore")
    points[shapely.is_empty(points)] = None
    x, y = shapely.get_x(points), shapely.get_y(points)
    stated = re.match(r"(?i)srid=(\d+)", texts[0])
    srid = int(stated[1]) if stated else int(shapely.get_srid(points).max())
    if crs := table.crs or (srid > 0 and f"EPSG:{srid}"):
        with blaming_damage(table.name, "points in a known coordinate system", RuntimeError):
            to_degrees = Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
        x, y = to_degrees.transform(x.tolist(), y.tolist())
    return np.array(y), np.array(x)


def are_placeholders(lat: Floats, lon: Floats) -> Flags:
    """Such as (-1, -1), (90, 180) and (999, 999): what devices write when they have no position."""
    north, east = abs(lat), abs(lon)
    found = (north >= 90) | ((north <= 1) & (east <= 1))
    if found.any():  # they are whole numbers or out of all range, among positions that are not
        is_whole = (np.floor(north) == north) & (np.floor(east) == east)
        found &= is_whole | ((north > 90) & ((north == east) | (np.floor(east) == 999)))
        found &= ((north < 90) & (np.floor(north) != north)).any()
    return found
