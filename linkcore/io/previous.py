"""Reads an earlier export, with the note that was written beside it."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pandas as pd
import pyarrow as pa

from linkcore.core.errors import InputError
from linkcore.io.outputs import FilePath
from linkcore.io.source import Upload, name_of, path_of, to_path
from linkcore.io.write import csv_bytes, unguard
from linkcore.records.study import Previous

METHOD_HEADING = "For Linkcore, when a later release is assessed together with this one:"
_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh9": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
}


def note_path(export: FilePath) -> Path:
    return to_path(f"{export}.note.txt")


def read_previous(source: FilePath | Upload, notes: tuple[bytes, ...] = ()) -> Previous:
    name = name_of(source)
    try:
        data = source.data if isinstance(source, Upload) else to_path(source).read_bytes()
        table = _table(data)
    except (OSError, ValueError, EOFError, lzma.LZMAError, zlib.error):
        raise InputError(
            f"{name} cannot be read. An earlier release must be given as it was exported."
        ) from None
    if table.empty:
        raise InputError(f"The earlier release {name} has no rows.")
    if not isinstance(source, Upload):
        with suppress(OSError):
            notes = (*notes, note_path(source).read_bytes())
    return with_notes(Previous(name, table, None, sha256(data).hexdigest(), path_of(source)), notes)


def with_notes(previous: Previous, notes: tuple[bytes, ...]) -> Previous:
    """A note counts only if it has this file's SHA-256."""
    texts = (note.decode("utf-8", "replace") for note in notes)
    methods = (text.partition(METHOD_HEADING)[2] for text in texts if previous.sha256 in text)
    return replace(previous, method=next(methods, None) or previous.method)


def _table(data: bytes) -> pd.DataFrame:
    """Told by its content, as an export may have been renamed."""
    data = next(
        (undo(data) for start, undo in _DECOMPRESSORS.items() if data.startswith(start)), data
    )
    if data.startswith(b"PAR1"):
        return as_text(pd.read_parquet(io.BytesIO(data)))
    return parse_export(data, "\t" if re.match(rb"\w+\t", data) else ",")


def parse_export(data: bytes, separator: str = ",") -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(data), sep=separator, dtype=str, keep_default_na=False)
    return table.apply(
        lambda column: pd.Series(unguard(pa.array(column.to_numpy(object), pa.string())), dtype=str)
    )


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Each value as a CSV export spells it."""
    return parse_export(csv_bytes(table))
