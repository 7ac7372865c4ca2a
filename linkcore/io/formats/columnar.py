"""Reads Parquet files and data frames, whose columns already have types."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from linkcore.io import limits
from linkcore.io.columns.names import distinct_names
from linkcore.io.files import File, blaming_damage
from linkcore.io.formats.raw import SAMPLE_ROWS, Block, RawTable, Rows, as_text

_BLOCK_ROWS = 2**17
_DAMAGE = (pa.ArrowException, OSError, ValueError, KeyError)


def read_parquet(file: File) -> RawTable:
    """Each field of a structure is a column, except in GeoParquet, where one can be a point."""

    def load(
        group: int, first: int, needed: Sequence[str], size: int = _BLOCK_ROWS
    ) -> Iterator[Rows]:
        with blaming_damage(file.name, "Parquet", *_DAMAGE), file.open() as stream:
            reader = pq.ParquetFile(
                stream,
                metadata=about,
                pre_buffer=False,
                buffer_size=2**20,
                coerce_int96_timestamp_unit="us",
            )
            for batch in reader.iter_batches(size, [group], [stored[c] for c in needed], False):
                batch.validate(full=True)
                flat = pa.table(batch) if geo else pa.table(batch).flatten()
                columns = {name: flat[stored[name]].combine_chunks() for name in needed}
                for name in (name for name in needed if stored[name] in in_utc):
                    columns[name] = columns[name].cast(pa.timestamp("us", "UTC"))
                yield Rows(columns, np.arange(first + 1, (first := first + len(batch)) + 1))

    with blaming_damage(file.name, "Parquet", *_DAMAGE), file.open() as stream:
        about = pq.read_metadata(stream)
        in_utc = {column.path for column in about.schema if column.physical_type == "INT96"}
        geo = json.loads((about.metadata or {}).get(b"geo", "null"))
        empty = about.schema.to_arrow_schema().empty_table()
        names = (empty if geo else empty.flatten()).column_names
        crs = geo and geo["columns"][geo["primary_column"]].get("crs")
        sizes = [about.row_group(group).num_rows for group in range(about.num_row_groups)]
    limits.check_count(file.name, sum(sizes), limits.MAX_RECORDS, "rows")
    stored = dict(zip(distinct_names(names, len(names)), names, strict=True))
    firsts = np.cumsum([0, *sizes]).tolist()
    blocks = [Block(size, partial(load, i, firsts[i])) for i, size in enumerate(sizes) if size]
    heads = (next(load(i, 0, list(stored), SAMPLE_ROWS)) for i, size in enumerate(sizes) if size)
    sample = {c: as_text(v).to_pylist() for h in islice(heads, 1) for c, v in h.columns.items()}
    return RawTable(
        file.name, sample, blocks, crs=json.dumps(crs) if isinstance(crs, dict) else crs
    )


def read_frame(frame: pd.DataFrame, name: str) -> RawTable:
    is_named = any(level is not None and level not in frame.columns for level in frame.index.names)
    if is_named or isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    names = distinct_names([str(column) for column in frame.columns], frame.shape[1])
    has_header = list(frame.columns) != list(range(frame.shape[1]))
    frame = frame.set_axis(names, axis="columns")

    def load(first: int, needed: Sequence[str]) -> Iterator[Rows]:
        part = frame.iloc[first : first + _BLOCK_ROWS]
        yield Rows({c: _to_arrow(part[c]) for c in needed}, first + 1 + np.arange(len(part)))

    sample = {c: as_text(_to_arrow(frame[c].head(SAMPLE_ROWS))).to_pylist() for c in names}
    firsts = range(0, len(frame), _BLOCK_ROWS)
    blocks = [Block(min(_BLOCK_ROWS, len(frame) - i), partial(load, i)) for i in firsts]
    return RawTable(name, sample, blocks, has_header)


def _to_arrow(column: pd.Series) -> pa.Array:
    """Python objects go by their text, since one column can mix types and zones."""
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    kind = column.cat.categories.dtype if categorical else column.dtype
    if pd.api.types.is_object_dtype(kind) or isinstance(kind, pd.PeriodDtype):
        column = column.map(lambda c: c.hex() if isinstance(c, bytes) else c).astype("string")
    values = pa.array(column, from_pandas=True)
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
