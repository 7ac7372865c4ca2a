"""Writes tables as CSV that a spreadsheet shows as text, and files whole or not at all."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcore.core.errors import InputError

FilePath = str | os.PathLike[str]

_FORMULA = r"'*[=+\-@\t\r]"
_NEGATIVE = r"^'*-\d+(\.\d+)?$"
_BLOCK_ROWS = 500_000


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


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 without the index. Times are ISO 8601, in UTC if they have a zone."""
    header = _text_cells(pa.array([str(name) for name in frame.columns], pa.string()))
    blocks = [(",".join(header.to_pylist()) + "\n").encode()]
    columns = [_to_arrow(frame.iloc[:, i]) for i in range(frame.shape[1])]
    for start in range(0, len(frame) if columns else 0, _BLOCK_ROWS):
        cells = [_cells(column.slice(start, _BLOCK_ROWS)).fill_null("") for column in columns]
        lines = pc.binary_join_element_wise(*cells, ",")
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
        whole_seconds = pc.all(pc.equal(pc.subsecond(values), 0)).as_py()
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


def write_atomically(path: FilePath, data: bytes, inputs: Iterable[FilePath | None] = ()) -> None:
    """Write a file that only its owner can read. Refuses to overwrite one of `inputs`."""
    try:
        target = Path(path).expanduser()
        for source in (Path(source).expanduser() for source in inputs if source):
            if target.exists() and source.exists() and _holds(source, target):
                raise InputError(f"{path} is one of the input files. Choose another name.")
        if target.exists() and not target.is_file():  # such as a pipe, which must not be replaced
            target.write_bytes(data)
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _holds(source: Path, target: Path) -> bool:
    return source.samefile(target) or source.resolve() in target.resolve().parents


def write_csv(frame: pd.DataFrame, path: FilePath, inputs: Iterable[FilePath | None] = ()) -> None:
    write_atomically(path, csv_bytes(frame), inputs)
