"""Reads a table of cell towers."""

from contextlib import suppress

import pandas as pd
import pyarrow as pa

from linkcore.core.errors import InputError
from linkcore.io.columns.choice import Choice
from linkcore.io.columns.compound import CELL, with_cell_areas, with_hemispheres
from linkcore.io.columns.names import squashed
from linkcore.io.columns.roles import choose_coordinates
from linkcore.io.formats.detect import load_whole, open_small_table
from linkcore.io.formats.raw import Rows
from linkcore.io.problems import ColumnError, listed
from linkcore.io.source import Source
from linkcore.io.values.coordinates import is_lon_first, parse_coordinates
from linkcore.io.values.ids import clean_ids
from linkcore.records.table import Towers


def read_towers(source: Source) -> Towers:
    """An id, a latitude and a longitude for each tower. The result is sorted by id."""
    table = with_hemispheres(with_cell_areas(open_small_table(source)), may_ask=False)
    choice, texts = Choice.among(table, table.columns), load_whole(table)
    with suppress(ColumnError):
        choose_coordinates(choice, required=True)
        plain = [column for column in choice.free if squashed(column) == "id"]
        choice.take("place", choice.named("place")[:1] or plain or choice.free[:1])
    if len(used := choice.used) < 3 or texts.empty:
        needs = "needs a row for each tower, with the columns tower, lat and lon"
        raise InputError(f"{table.name} {needs}. Its columns are {listed(table.columns)}.")
    rows = Rows({c: pa.array(texts[c].tolist()) for c in used.values()}, texts.index.to_numpy())
    lat, lon = parse_coordinates(table, rows, used["lat"], used["lon"])
    lat, lon = (lon, lat) if is_lon_first(table, used["lat"]) else (lat, lon)
    ids = clean_ids(rows.columns[used["place"]], table.is_text).to_pylist()
    towers = pd.DataFrame({"id": ids, "lat": lat, "lon": lon}, texts.index).drop_duplicates()
    faults = (
        ("place", towers["id"] == "", "is not an id"),
        ("lat", ~(towers["lat"].abs() <= 90), "is not a latitude in degrees, and may be swapped"),
        ("lon", ~(towers["lon"].abs() <= 180), "is not a longitude in degrees"),
        ("lat", (towers["lat"] == 0) & (towers["lon"] == 0), "puts the tower at (0, 0), at sea"),
        ("place", towers["id"].duplicated(), "is also listed above, at another position"),
    )
    for role, bad, complaint in faults:
        for line in towers.index[bad]:
            where = f"{table.name}, line {line:,}, column {used[role]!r}"
            raise InputError(
                f"{where}: {texts[used[role]][line]!r} {complaint}. Mend or remove the row."
            )
    towers = towers.sort_values("id")
    lat, lon = towers["lat"].to_numpy(), towers["lon"].to_numpy()
    return Towers(towers["id"].to_numpy(object), lat, lon, used["place"] == CELL)
