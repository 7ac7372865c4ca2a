"""Reads Parquet files and data frames, whose columns already have types."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcore.io import limits
from linkcore.io.files import File, blaming_damage
from linkcore.io.formats.raw import SAMPLE_ROWS, Block, RawTable, Rows, as_text, one_array
from linkcore.io.names import distinct_names

_BLOCK_ROWS = 250_000
_DAMAGE = (pa.ArrowException, OSError, ValueError, KeyError)


def read_parquet(file: File) -> RawTable:
    import pyarrow.parquet as pq

    def load(groups: list[int], first: int, needed: Sequence[str]) -> Rows:
        with blaming_damage(file.name, "Parquet", *_DAMAGE):
            reader = pq.ParquetFile(file.stream(), metadata=metadata, pre_buffer=False)
            wanted = [stored[name] for name in needed]
            table = reader.read_row_groups(groups, wanted, use_threads=len(blocks) == 1)
            table.validate(full=True)
            columns = {name: one_array(table[stored[name]]) for name in needed}
        return Rows(columns, np.arange(first + 1, first + len(table) + 1, dtype=np.int32))

    with blaming_damage(file.name, "Parquet", *_DAMAGE):
        parquet = pq.ParquetFile(file.stream(), pre_buffer=False, buffer_size=2**16)
        metadata, names = parquet.metadata, parquet.schema_arrow.names
        limits.check_count(file.name, metadata.num_rows, limits.MAX_RECORDS, "rows")
        stored = dict(zip(distinct_names(names, len(names)), names, strict=True))
        head = next(parquet.iter_batches(SAMPLE_ROWS, use_threads=False), None)
        sample: dict[str, list[str]] = {
            name: as_text(head[i]).to_pylist() if head else [] for i, name in enumerate(stored)
        }
        blocks, groups, first, rows = [], [], 0, 0
        for group in range(metadata.num_row_groups):
            groups.append(group)
            rows += metadata.row_group(group).num_rows
            if rows >= _BLOCK_ROWS or group == metadata.num_row_groups - 1:
                blocks.append(Block(rows, partial(load, groups, first)))
                groups, first, rows = [], first + rows, 0
    return RawTable(file.name, sample, blocks)


def read_frame(frame: pd.DataFrame, name: str) -> RawTable:
    if any(level is not None and level not in frame.columns for level in frame.index.names) or (
        isinstance(frame.index, pd.DatetimeIndex)
    ):
        frame = frame.reset_index(allow_duplicates=True)
    names = distinct_names([str(column) for column in frame.columns], frame.shape[1])
    has_header = list(frame.columns) != list(range(frame.shape[1]))
    frame = frame.set_axis(names, axis="columns")

    def load(first: int, needed: Sequence[str]) -> Rows:
        part = frame.iloc[first : first + _BLOCK_ROWS]
        columns = {column: _to_arrow(part[column]) for column in needed}
        return Rows(columns, np.arange(first + 1, first + len(part) + 1))

    head = frame.head(SAMPLE_ROWS)
    sample = {column: as_text(_to_arrow(head[column])).to_pylist() for column in names}
    blocks = [
        Block(min(_BLOCK_ROWS, len(frame) - first), partial(load, first))
        for first in range(0, len(frame), _BLOCK_ROWS)
    ]
    return RawTable(name, sample, blocks, has_header)


def _to_arrow(column: pd.Series) -> pa.Array:
    """Python objects go by their text, since one column can mix types and zones."""
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    kind = column.cat.categories.dtype if categorical else column.dtype
    if pd.api.types.is_object_dtype(kind) or isinstance(kind, pd.PeriodDtype):
        column = column.astype("string")
    return one_array(pa.array(column, from_pandas=True))
