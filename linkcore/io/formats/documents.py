"""Reads workbooks, GPX and JSON, which their libraries parse whole."""

import json
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcore.io import limits
from linkcore.io.files import File, blaming_damage
from linkcore.io.formats.columnar import read_frame
from linkcore.io.formats.header import find_layout
from linkcore.io.formats.raw import SAMPLE_ROWS, Block, RawTable, Rows, without_blank_rows
from linkcore.io.names import roles_named
from linkcore.io.problems import SheetError


def read_workbook(file: File, sheet: str | None) -> RawTable:
    """The named sheet, or the one whose header suits best."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    # The parser is written in Rust, and its panics are no subclass of Exception.
    with blaming_damage(file.name, "a workbook", BaseException):
        _check_workbook_size(file)
        book = CalamineWorkbook.from_filelike(file.stream())
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if sheet is not None and sheet not in names:
            raise SheetError(f"{file.name} has no sheet {sheet!r}. It has {names}.", names)
        cells = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in ([sheet] if sheet else names)
        }
    tables = {name: _sheet_table(file.name, rows) for name, rows in cells.items()}
    fit = {name: min(roles_named(t.columns), 3) for name, t in tables.items() if t.most_rows}
    best = [name for name in fit if fit[name] == max(fit.values())]
    if len(best) > 1:
        raise SheetError(
            f"{file.name} has tables on several sheets: {', '.join(map(repr, best))}. "
            "Say which to read (--sheet).",
            best,
        )
    if len(fit) < 2:
        return tables[best[0]] if best else RawTable(file.name, {}, [])
    table, others = tables[best[0]], ", ".join(repr(name) for name in fit if name != best[0])
    notice = f"The sheet {best[0]!r} was read. Sheets that were not assessed: {others}."
    return replace(table, guessed={"sheet": best[0]}, notices=(*table.notices, notice))


def _check_workbook_size(file: File) -> None:
    """The parser fills the whole rectangle of a sheet, however few cells hold anything."""
    if file.data[:2] != b"PK":
        return
    archive = zipfile.ZipFile(file.stream())
    size = sum(entry.file_size for entry in archive.infolist())
    limits.check_document(file.name, size, "unpacks to")
    for part in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
        with archive.open(part) as stream:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', stream.read(4096))
        if corner:
            width = sum(26**i * (letter - 64) for i, letter in enumerate(reversed(corner[1])))
            limits.check_count(file.name, width * int(corner[2]), limits.MAX_SHEET_CELLS, "cells")


def _sheet_table(name: str, cells: Sequence[Sequence[object]]) -> RawTable:
    head = [[_cell_text(cell) for cell in row] for row in cells[: SAMPLE_ROWS + 100]]
    if (layout := find_layout(head)) is None:
        return RawTable(name, {}, [])
    data = cells[layout.first_data_row :]

    def load(*_: Sequence[str]) -> Rows:
        columns = {
            column: pa.array([_cell_text(row[i]) for row in data], pa.string())
            for i, column in enumerate(layout.names)
        }
        return without_blank_rows(Rows(columns, np.arange(layout.first_data_row, len(cells)) + 1))

    blocks = [Block(len(data), load)]
    return RawTable(
        name, layout.sample(head), blocks, layout.has_header, is_text=True, notices=layout.notices
    )


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    if isinstance(cell, timedelta) and timedelta(0) <= cell < timedelta(1):
        return str((datetime.min + cell).time())
    return "" if cell is None else str(cell)


def read_gpx(file: File) -> RawTable:
    """Track points, and the waypoints and route points that have a time."""
    import gpxpy

    limits.check_document(file.name, len(file.data))
    with blaming_damage(file.name, "GPX", Exception):
        gpx = gpxpy.parse(bytes(file.data).decode(errors="replace"))
    marks: list[Any] = [*gpx.waypoints, *(point for route in gpx.routes for point in route.points)]
    tracked = [p for track in gpx.tracks for part in track.segments for p in part.points]
    points: list[Any] = [*tracked, *(mark for mark in marks if mark.time)]
    rows = [(p.time and p.time.isoformat(), p.latitude, p.longitude) for p in points]
    table = read_frame(pd.DataFrame(rows, columns=["time", "lat", "lon"]), file.name)
    return replace(table, is_track=True)


def read_json(file: File) -> RawTable:
    """A list of objects, one object a line, or GeoJSON points. Numbers stay as written."""
    limits.check_document(file.name, len(file.data))
    data = bytes(file.data)
    with blaming_damage(file.name, "a JSON list of records", ValueError, TypeError, RecursionError):
        if re.match(rb"[^\n]*\}\s*\n\{", data):
            data = b"[%b]" % b",".join(line for line in data.splitlines() if line.strip())
        found = json.loads(data, parse_int=str, parse_float=str)
        if isinstance(found, dict):
            lists = [value for value in found.values() if isinstance(value, list)]
            found = max(lists, key=len, default=[found])
        return read_frame(pd.json_normalize([_record(dict(item)) for item in found]), file.name)


def _record(item: dict[str, Any]) -> dict[str, Any]:
    """A GeoJSON point becomes its properties and its position."""
    match item:
        case {"geometry": {"type": "Point", "coordinates": [lon, lat, *_]}}:
            return {"lat": lat, "lon": lon} | dict(item.get("properties") or {})
    return item
