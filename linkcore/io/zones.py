"""Reads polygons from GeoJSON, a GeoPackage or a Shapefile."""

from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from linkcore.core.errors import InputError
from linkcore.io.formats.geographic import offline_gdal
from linkcore.io.outputs import FilePath
from linkcore.io.source import Upload, name_of, path_of, to_path
from linkcore.records.space.zones import Zones

_NAME_PROPERTIES = ("zone", "id", "name")
_STARTS = (b"{", b"SQLite format 3", b"PK", b"\x00\x00\x27\x0a")
"""GDAL also opens formats that only point to other files or addresses. Those are refused."""


def read_zones(source: FilePath | Upload) -> Zones:
    """A zone's name is its `zone`, `id` or `name` property. Polygons of one name are one zone."""
    import shapely

    name, path = name_of(source), path_of(source)
    try:
        data = source.data if isinstance(source, Upload) else to_path(source).read_bytes()
    except OSError as error:
        raise InputError(f"The zones {name} cannot be opened: {error.strerror}.") from None
    properties, shapes = _features(data, path, name)
    is_area = (shapely.get_dimensions(shapes) == 2) & ~shapely.is_empty(shapes)
    if not is_area.all() or not len(shapes):
        raise InputError(
            f"Every zone must be a polygon, and {name} has {(~is_area).sum():,} that are not."
            if len(shapes)
            else f"{name} holds no zones."
        )
    column = next((properties[key] for key in _NAME_PROPERTIES if key in properties), None)
    if column is None or pd.isna(column).any():
        raise InputError(
            f"Every zone in {name} needs a name, in a property called zone, id or name. "
            f"Its properties are: {', '.join(properties) or 'none'}."
        )
    zone, names = pd.factorize(pd.Series(column).convert_dtypes().astype(str))
    parts = pd.Series(shapely.make_valid(shapes, method="structure")).groupby(zone)
    whole = np.array([shapely.union_all(part.to_numpy()) for _, part in parts], object)
    return Zones(np.asarray(names, object), whole, name, sha256(data).hexdigest(), path)


def _features(data: bytes, path: Path | None, name: str) -> tuple[dict[str, Any], np.ndarray]:
    """The properties by their names in lower case, and the shapes in degrees."""
    import shapely
    from pyproj import Transformer

    unreadable = InputError(
        f"{name} cannot be read as GeoJSON, a GeoPackage or a Shapefile. "
        "To upload a Shapefile, put it in a zip together with its .shx, .dbf and .prj files."
    )
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip(b" \t\r\n") if b"{" in data[:64] else data
    if not data.startswith(_STARTS):
        raise unreadable
    opened = path if path and not data.startswith(b"{") else data
    try:
        with offline_gdal() as gdal:
            if len(layers := gdal.list_layers(opened)) > 1:
                raise InputError(
                    f"{name} has {len(layers)} layers. Save the zones as a file of their own."
                )
            about, _, geometry, values = gdal.raw.read(opened, force_2d=True)
    except (RuntimeError, ValueError):
        raise unreadable from None
    if geometry is None:
        raise unreadable
    shapes = shapely.from_wkb(geometry, on_invalid="fix")
    if about["crs"]:
        to_degrees = Transformer.from_crs(about["crs"], "EPSG:4326", always_xy=True)
        shapes = shapely.transform(shapes, to_degrees.transform, interleaved=False)
    if (np.abs(np.nan_to_num(shapely.bounds(shapes))) > [180.001, 90, 180.001, 90]).any():
        raise InputError(
            f"The coordinates in {name} are not degrees, and the file does not say what they are. "
            "Save it with its coordinate system, or in WGS 84."
        )
    return dict(zip((field.lower() for field in about["fields"]), values, strict=True)), shapes
