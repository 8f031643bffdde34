"""Excel workbooks, read as the text that a person sees in each cell."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from hogstaff.sheets.writing import cell_text

MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 5_000_000


def _open(data: bytes, **options: bool) -> Any:
    import openpyxl  # Slow to import, and most sheets are CSV.

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError("it is too large")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which don't matter here.
        return openpyxl.load_workbook(io.BytesIO(data), **options)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if not isinstance(value, (int, float)):
        return "" if value is None else str(value)
    # Excel keeps 15 digits. The rest is noise from binary arithmetic.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if "%" in cell.number_format:
        return cell_text(number * 100) + "%"
    if "?/" in cell.number_format and number <= 1:
        return f"{cell_text(number)} as a fraction"  # What 18/20 becomes in such a cell.
    if re.fullmatch("00+", cell.number_format):
        return cell_text(number).zfill(len(cell.number_format))
    return cell_text(number)


def _grid(values: Any, formulas: Any) -> list[list[str]]:
    if values.max_row * values.max_column > MAX_CELLS:
        raise ValueError(f"its tab {values.title} is too large")
    grid = [[_shown(cell) for cell in row] for row in values.iter_rows()]
    for row in formulas.iter_rows():
        for cell in row:
            stored = values.cell(cell.row, cell.column)
            # A formula that was never worked out is not an empty cell.
            if cell.data_type == "f" and stored.value is None and stored.data_type == "n":
                grid[cell.row - 1][cell.column - 1] = str(cell.value)
    for merged in values.merged_cells.ranges:
        column = merged.min_col - 1
        for cells in grid[merged.min_row : merged.max_row]:
            cells[column] = grid[merged.min_row - 1][column]
    return grid


def tabs(data: bytes) -> dict[str, list[list[str]]]:
    """Return the rows of each visible tab. A cell merged downwards counts in each of its rows."""
    values, formulas = _open(data, data_only=True), _open(data)
    return {
        tab.title: _grid(tab, formulas[tab.title])
        for tab in values.worksheets
        if tab.sheet_state == "visible"
    }


def replace(data: bytes, tab: str, column: int, values: Mapping[int, Decimal]) -> bytes:
    """Put VALUES, by row number from 1, in COLUMN of TAB."""
    book = _open(data, rich_text=True)
    for number, value in values.items():
        book[tab].cell(number, column + 1, value)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
