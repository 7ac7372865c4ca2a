"""Reads a table of cell towers."""

import numpy as np
import pandas as pd

from linkcore.core.errors import InputError
from linkcore.io.choice import Choice
from linkcore.io.columns import choose_coordinates
from linkcore.io.compound import CELL, with_cell_areas
from linkcore.io.coordinates import parse_degrees, parse_positions
from linkcore.io.formats.detect import read_small_table, whole_column
from linkcore.io.ids import clean_ids, id_texts
from linkcore.io.names import squashed
from linkcore.io.problems import ColumnError
from linkcore.io.source import Source
from linkcore.records.table import Towers


def read_towers(source: Source) -> Towers:
    """An id, a latitude and a longitude for each tower. The result is sorted by id."""
    table, parts = read_small_table(source, with_cell_areas)
    choice = Choice.among(table, table.columns)
    try:
        choose_coordinates(choice, required=True)
        plain = [column for column in choice.free if squashed(column) == "id"]
        choice.take("place", choice.named("place")[:1] or plain or choice.free[:1])
    except ColumnError:
        choice.used.clear()
    if len(used := choice.used) < 3 or not sum(len(part.lines) for part in parts):
        raise InputError(
            f"{table.name} needs a row for each tower, with the columns tower, lat and lon. "
            f"Its columns are {', '.join(map(repr, table.columns))}."
        )
    texts = {role: whole_column(parts, column) for role, column in used.items()}
    if used["lat"] == used["lon"]:
        lat, lon = parse_positions(texts["lat"])
    else:
        lat, lon = (parse_degrees(texts[role], used[role]) for role in ("lat", "lon"))
    ids = id_texts(clean_ids(texts["place"], table.is_text))
    lines = np.concatenate([part.lines for part in parts])
    frame = pd.DataFrame({"id": ids, "lat": lat, "lon": lon}).drop_duplicates()
    faults = (
        ("place", frame["id"] == "", "is not an id"),
        ("lat", ~(frame["lat"].abs() <= 90), "is not a latitude in degrees; is it swapped?"),
        ("lon", ~(frame["lon"].abs() <= 180), "is not a longitude in degrees"),
        ("lat", (frame["lat"] == 0) & (frame["lon"] == 0), "puts the tower at (0, 0), at sea"),
        ("place", frame["id"].duplicated(), "is also listed above, at another position"),
    )
    for role, bad, complaint in faults:
        if bad.any():
            row = int(frame.index[bad][0])
            raise InputError(
                f"{table.name}, line {lines[row]:,}, column {used[role]!r}: "
                f"{texts[role][row].as_py()!r} {complaint}{'.' * (complaint[-1] != '?')} "
                "Mend or remove the row."
            )
    order = frame.sort_values("id").index.to_numpy()
    return Towers(ids[order], lat[order], lon[order], used["place"] == CELL)
