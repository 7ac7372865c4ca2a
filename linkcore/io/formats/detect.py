"""Tells a file's format by its first bytes, and opens it as a raw table."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from linkcore.core.errors import InputError
from linkcore.io.files import File, open_source, unpack
from linkcore.io.formats.columnar import read_frame, read_parquet
from linkcore.io.formats.delimited import read_delimited, read_plt
from linkcore.io.formats.documents import read_gpx, read_json, read_workbook
from linkcore.io.formats.raw import RawTable, Rows, as_text
from linkcore.io.options import ReadOptions
from linkcore.io.source import Source, name_of


def open_table(file: File, options: ReadOptions) -> RawTable:
    start = bytes(file.data[:1024])
    if not start:
        return RawTable(file.name, {}, [])
    if start.startswith(b"PAR1"):
        return read_parquet(file)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(file, options.sheet)
    if file.suffix == ".gpx" or b"<gpx " in start:
        return read_gpx(file)
    if file.suffix == ".plt":
        return read_plt(file)
    if file.suffix in (".json", ".jsonl", ".ndjson", ".geojson"):
        return read_json(file)
    return read_delimited(file, options.encoding)


def read_small_table(
    source: Source, prepare: Callable[[RawTable], RawTable] = lambda table: table
) -> tuple[RawTable, list[Rows]]:
    """A side table, such as the truth or the towers, with all its rows loaded."""
    name = name_of(source)
    if isinstance(source, pd.DataFrame):
        table = read_frame(source, name)
    else:
        files = unpack(open_source(source), name).files
        if len(files) != 1:
            raise InputError(f"{name} holds {len(files)} tables, and exactly one is needed here.")
        table = replace(open_table(files[0], ReadOptions()), name=name)
    table = prepare(table)
    if not table.columns:
        raise InputError(f"{name} is empty.")
    parts = [block.load(table.columns) for block in table.blocks]
    if broken := [row for part in parts for row in part.broken]:
        raise InputError(f"{name}, {broken[0]} cannot be read: {broken[0].reason}.")
    return table, parts


def whole_column(parts: list[Rows], column: str) -> pa.Array:
    texts = [as_text(part.columns[column]) for part in parts]
    return pa.chunked_array(texts, pa.string()).combine_chunks()
