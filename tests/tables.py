"""Small files and zones for the tests of releases."""

import io
import json

import pandas as pd

import linkcore
from linkcore.records.space.zoning import Squares
from linkcore.release.export import export_bytes
from linkcore.release.method import Method
from linkcore.release.protections import Protections
from linkcore.release.publish import publish


def rows_of(records):
    frame = records.to_frame()
    return frame.astype({"user": str})


def cells_of(frame, cell_m):
    return Squares(cell_m).keys(frame.lat.to_numpy(), frame.lon.to_numpy())


def stays(user, lat, lon, start, count, every="1min"):
    times = pd.date_range(start, periods=count, freq=every, tz="UTC")
    return pd.DataFrame({"user": user, "time": times, "lat": lat, "lon": lon})


def exported(records, kind, count="people", zones=None, **protections):
    """The table as a recipient reads it."""
    keep = tuple(column.name for column in records.kept)
    release = publish(records, Method(Protections(**protections), kind, count, keep), zones=zones)
    return pd.read_csv(io.BytesIO(export_bytes(release.publication)), keep_default_na=False)


def boxes(path, **bounds):
    """Writes GeoJSON with a zone for each west, south, east, north."""
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[w, s], [e, s], [e, n], [w, n], [w, s]]],
            },
        }
        for name, (w, s, e, n) in bounds.items()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def town(people, **options):
    return linkcore.simulate_town(people, **options).a
