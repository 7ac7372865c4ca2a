"""Writes tables in the format that their file name asks for. In CSV, text stays text."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.errors import SettingsError
from linkcore.io.outputs import FilePath, write_files

_FORMULA = r"'*[=+\-@\t\r]"
_NEGATIVE = r"^'*-\d+(\.\d+)?$"
_BLOCK_ROWS = 500_000
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": lambda data: gzip.compress(data, 6, mtime=0),
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}
_PARQUET = (".parquet", ".pq")
_OTHER_FORMATS = {".7z", ".arrow", ".db", ".doc", ".docx", ".feather", ".geojson", ".gpkg", ".gpx"}
_OTHER_FORMATS |= {".json", ".jsonl", ".kml", ".kmz", ".ndjson", ".ods", ".orc", ".pdf", ".shp"}
_OTHER_FORMATS |= {".sqlite", ".tar", ".tgz", ".xls", ".xlsx", ".xml", ".zip", ".zst"}


def guard(texts: pa.Array) -> pa.Array:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    guarded = pc.replace_substring_regex(texts, f"^({_FORMULA})", r"'\1")
    return pc.if_else(pc.match_substring_regex(texts, _NEGATIVE), texts, guarded)


def unguard(texts: pa.Array) -> pa.Array:
    """The inverse of `guard`, so that ids survive being written and read again."""
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    bare = pc.replace_substring_regex(texts, f"^'({_FORMULA})", r"\1")
    return pc.if_else(pc.match_substring_regex(texts, _NEGATIVE), texts, bare)


def csv_bytes(frame: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 without the index. Times are ISO 8601, in UTC if they have a zone."""
    header = _text_cells(pa.array([str(name) for name in frame.columns], pa.string()))
    blocks = [(separator.join(header.to_pylist()) + "\n").encode()]
    columns = [_to_arrow(frame.iloc[:, i]) for i in range(frame.shape[1])]
    for start in range(0, len(frame) if columns else 0, _BLOCK_ROWS):
        cells = [_cells(column.slice(start, _BLOCK_ROWS)).fill_null("") for column in columns]
        lines = pc.binary_join_element_wise(*cells, separator)
        blocks += [pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0]
                   .as_buffer(), b"\n"]  # fmt: skip
    return b"".join(blocks)


def _to_arrow(column: pd.Series) -> pa.Array:
    if column.dtype == object:
        column = column.astype("string")
    values = pa.array(column)
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    if pa.types.is_dictionary(values.type):
        return pa.DictionaryArray.from_arrays(values.indices, _cells(values.dictionary))
    if pa.types.is_timestamp(values.type):
        zoneless = values.cast(pa.timestamp(values.type.unit))  # Arrow has no zones on Windows
        whole_seconds = pc.all(pc.equal(pc.subsecond(zoneless), 0)).as_py()
        return values.cast(pa.timestamp("s" if whole_seconds else "us", values.type.tz), safe=False)
    return values


def _cells(values: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(values.type):
        return values.dictionary_decode()
    if pa.types.is_timestamp(values.type):
        texts = values.cast(pa.timestamp(values.type.unit)).cast(pa.string())
        texts = pc.binary_replace_slice(texts, 10, 11, "T")
        return pc.binary_join_element_wise(texts, "Z" if values.type.tz else "", "")
    texts = values.cast(pa.string())
    is_number = pa.types.is_integer(values.type) or pa.types.is_floating(values.type)
    return texts if is_number else _text_cells(texts)


def _text_cells(texts: pa.Array) -> pa.Array:
    texts = guard(texts)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, r'[",;|\t\r\n]'), quoted, texts)


def check_format(path: FilePath, is_table: bool = True) -> None:
    """Refuses a name that promises a format which the file would not have."""
    suffix = format_of(path)
    if suffix in _OTHER_FORMATS or (suffix in _PARQUET and not is_table):
        names = (
            ".csv, .tsv, .csv.gz or .parquet"
            if is_table
            else ".html for a report or .toml for a plan"
        )
        raise SettingsError(f"{path} cannot be written as {suffix}. End its name in {names}.")


def table_bytes(frame: pd.DataFrame, path: FilePath) -> bytes:
    """As Parquet, TSV or, under any other name, CSV."""
    check_format(path)
    if format_of(path) not in _PARQUET:
        return compressed(csv_bytes(frame, "\t" if format_of(path) == ".tsv" else ","), path)
    # As a category, the whole list of ids would be stored again in every row group.
    texts = dict.fromkeys(frame.select_dtypes("category"), "str")
    return compressed(frame.astype(texts).to_parquet(index=False), path)


def compressed(data: bytes, path: FilePath) -> bytes:
    """As the name asks, if it does."""
    return _COMPRESSORS.get(Path(path).suffix.lower(), bytes)(data)


def format_of(path: FilePath) -> str:
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSORS else name.suffix


def write_table(
    frame: pd.DataFrame, path: FilePath, inputs: Iterable[FilePath | None] = ()
) -> None:
    write_files({path: table_bytes(frame, path)}, inputs)
