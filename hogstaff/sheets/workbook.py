"""Excel workbooks, read as the text that a person sees in each cell."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Mapping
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


def _stored(tab: Any) -> dict[tuple[int, int], Any]:
    """Return the cells that the file has. openpyxl's public ways make every cell between them."""
    cells: dict[tuple[int, int], Any] = tab._cells
    return cells


def _grid(values: Any, formulas: Any) -> list[list[str]]:
    texts = {place: _shown(cell) for place, cell in _stored(values).items()}
    for place, cell in _stored(formulas).items():
        stored = values.cell(*place)
        # A formula that was never worked out is not an empty cell.
        if cell.data_type == "f" and stored.value is None and stored.data_type == "n":
            texts[place] = str(cell.value)
    filled = [place for place, text in texts.items() if text.strip()]
    height, width = (max((place[n] for place in filled), default=0) for n in (0, 1))
    if height * width > MAX_CELLS:
        raise ValueError(f"its tab {values.title} is too large")
    for merged in values.merged_cells.ranges:
        top = texts.get((merged.min_row, merged.min_col), "")
        for row in range(merged.min_row, min(merged.max_row, height) + 1):
            texts[row, merged.min_col] = top
    columns = range(1, width + 1)
    return [[texts.get((row, column), "") for column in columns] for row in range(1, height + 1)]


def tabs(data: bytes) -> dict[str, list[list[str]]]:
    """Return the rows of each visible tab. A cell merged downwards counts in each of its rows."""
    values, formulas = _open(data, data_only=True), _open(data)
    return {
        tab.title: _grid(tab, formulas[tab.title])
        for tab in values.worksheets
        if tab.sheet_state == "visible"
    }


def replace(
    data: bytes,
    tab: str,
    column: int,
    values: Mapping[int, Decimal],
    only: Collection[int] | None = None,
) -> bytes:
    """Put VALUES, by row number from 1, in COLUMN of TAB, and keep ONLY those columns if given."""
    book = _open(data, rich_text=True)
    sheet = book[tab]
    for number, value in values.items():
        sheet.cell(number, column + 1, value)
    if only is not None:
        for place in [place for place, cell in _stored(sheet).items() if cell.value is None]:
            del _stored(sheet)[place]
        for unwanted in sorted(set(range(sheet.max_column)) - set(only), reverse=True):
            sheet.delete_cols(unwanted + 1)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
