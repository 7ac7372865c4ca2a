"""Tells a file's format by its first bytes, and opens it as a raw table."""

import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from linkcore.core.errors import InputError
from linkcore.io import limits
from linkcore.io.columns.names import roles_named
from linkcore.io.columns.side_tables import may_hold_records
from linkcore.io.files import Bundle, File, naming_failures
from linkcore.io.formats.columnar import read_frame, read_parquet
from linkcore.io.formats.delimited import read_delimited, read_plt
from linkcore.io.formats.documents import RECORDER_LINE, read_json
from linkcore.io.formats.geographic import read_geojson, read_layers, read_xml
from linkcore.io.formats.raw import RawTable, as_text
from linkcore.io.formats.text import decode
from linkcore.io.formats.workbook import read_workbook
from linkcore.io.options import ReadOptions
from linkcore.io.problems import SheetError, listed
from linkcore.io.source import Source, name_of

_NOT_READ = {"a Shapefile": b"\0\0\x27\x0a", "a log of NMEA sentences": rb"\$G[A-Z]{4},"}
_DOCUMENT = re.compile(rf'\s*(<[?!]|<(gpx|kml)|[\[{{\s]*\{{\s*"|\[\s*\[)|{RECORDER_LINE[4:]}')


def open_table(file: File, options: ReadOptions) -> RawTable:
    name, start = file.name, file.read(0, 1024)
    if start.startswith(b"PAR1"):
        return read_parquet(file)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _one_sheet(name, read_workbook(file, options), options.sheet)
    for kind in (kind for kind, mark in _NOT_READ.items() if re.match(mark, start)):
        raise InputError(f"{name} is {kind}, which cannot be read. Save its points as CSV.")
    if file.suffix == ".plt":
        return read_plt(file)
    is_package = start.startswith(b"SQLite format 3") and start[68:70] == b"GP"
    is_document = start and file.suffix.endswith(("json", "jsonl", "gpx", "kml"))
    opening = start.replace(b"\0", b"").decode("ascii", "ignore")
    if not (is_package or is_document or _DOCUMENT.match(opening)):
        return read_delimited(file, options)
    limits.check_document(name, file.size)
    if is_package:
        return _one_sheet(name, read_layers(name, file.read(), "a GeoPackage"), options.sheet)
    text = decode(file.read(), options.encoding).lstrip()
    if text.startswith("<"):
        return read_xml(name, text)
    if '"FeatureCollection"' in text and '"Feature"' in text:
        return read_geojson(name, text)
    return read_json(name, text)


def _one_sheet(name: str, tables: dict[str, RawTable], sheet: str | None) -> RawTable:
    """The named sheet or layer, or the one that is most like a table of records."""
    if sheet is not None:
        if sheet not in tables:
            raise SheetError(
                f"{name} has no sheet {sheet!r}. It has {listed([*tables])}.", [*tables]
            )
        return tables[sheet]
    fit = {
        key: (may_hold_records(table), min(roles_named(table.columns), 3))
        for key, table in tables.items()
        if table.most_rows
    }
    best = [key for key in fit if fit[key] == max(fit.values())]
    if len(best) > 1:
        problem = f"{name} has tables on several sheets or layers: {listed(best)}."
        raise SheetError(f"{problem} Say which to read (--sheet).", best)
    if len(fit) < 2:
        return tables[best[0]] if best else RawTable(name)
    table, others = tables[best[0]], listed([key for key in fit if key != best[0]])
    notice = f"The sheet {best[0]!r} was read. Sheets that were not assessed: {others}."
    return replace(table, guessed={"sheet": best[0]}, notices=(*table.notices, notice))


def open_small_table(source: Source) -> RawTable:
    """A side table, such as the truth or the towers."""
    name = name_of(source)
    if isinstance(source, pd.DataFrame):
        return read_frame(source, name)
    with naming_failures(name):
        if len(files := Bundle(source).files) != 1:
            raise InputError(f"{name} holds {len(files)} tables, and exactly one is needed here.")
        if not (table := open_table(files[0], ReadOptions())).columns:
            raise InputError(f"{name} is empty.")
    return replace(table, name=name)


def load_whole(table: RawTable) -> pd.DataFrame:
    """Every value as text, by its line."""
    parts = [rows for block in table.blocks for rows in block.load(table.columns)]
    for row in (row for part in parts for row in part.broken):
        raise InputError(f"{table.name}, {row} cannot be read: {row.reason}.")
    texts = {
        c: pa.chunked_array([as_text(p.columns[c]) for p in parts], pa.string())
        for c in table.columns
    }
    return pa.table(texts).to_pandas().set_axis([line for p in parts for line in p.lines.tolist()])
