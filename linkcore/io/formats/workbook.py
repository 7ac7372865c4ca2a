"""Reads the sheets of Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa

from linkcore.io import limits
from linkcore.io.files import File, blaming_damage
from linkcore.io.formats.header import HEAD_ROWS, lay_out
from linkcore.io.formats.raw import Block, RawTable, Rows, without_blank_rows
from linkcore.io.options import ReadOptions


def read_workbook(file: File, options: ReadOptions) -> dict[str, RawTable]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    # The parser is written in Rust, and its panics are no subclass of Exception.
    with blaming_damage(file.name, "a workbook", BaseException):
        parts = _checked_parts(file.name, data := file.read())
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [options.sheet] if options.sheet in names else names
        sheets = {name: _cells(book, name, "content.xml" not in parts) for name in names}
    return {name: _table(file.name, cells, options.header_row) for name, cells in sheets.items()}


def _checked_parts(name: str, data: bytes) -> list[str]:
    """The parser fills the whole rectangle of a sheet, however few cells hold anything."""
    if data[:2] != b"PK":
        return []
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_document(name, sum(entry.file_size for entry in archive.infolist()), "unpacks to")
    for part in (part for part in archive.namelist() if part.startswith("xl/worksheets/")):
        if corner := re.search(
            rb'<dimension ref="\w+:([A-Z]+)(\d+)"', archive.open(part).read(4096)
        ):
            width = sum(26**i * (letter - 64) for i, letter in enumerate(reversed(corner[1])))
            limits.check_count(name, width * int(corner[2]), limits.MAX_SHEET_CELLS, "cells")
    return archive.namelist()


def _cells(book: Any, name: str, tells_merges: bool) -> list[list[object]]:
    """A cell that is merged over several rows holds for each of them."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
    cells: list[list[object]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if tells_merges else ():
        for row in (row for row in cells[top + 1 : bottom + 1] if left < len(row) and any(row)):
            row[left] = cells[top][left]
    return cells


def _table(name: str, cells: Sequence[Sequence[object]], header_row: int | None) -> RawTable:
    table, first = lay_out(name, [list(map(_text, row)) for row in cells[:HEAD_ROWS]], header_row)

    def load(_: Sequence[str]) -> list[Rows]:
        columns = {
            column: pa.array([_text(row[i]) for row in cells[first:]], pa.string())
            for i, column in enumerate(table.columns)
        }
        return [without_blank_rows(Rows(columns, np.arange(first, len(cells)) + 1))]

    return replace(table, blocks=[Block(len(cells) - first, load)])


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # a workbook keeps 15 digits
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:.14e}"
    if isinstance(cell, timedelta) and timedelta(0) <= cell < timedelta(1):
        return str((datetime.min + cell).time())
    return "" if cell is None else str(cell)
