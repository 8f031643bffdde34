"""Excel workbooks, read as the text that a person sees in each cell."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from hogstaff.formats.sheets.writing import cell_text

MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 5_000_000
MAX_BLANK_CELLS = 50_000_000  # Those before a formatted one in its row, which are only passed over.
_BLANK_ROW = re.compile(rb'<row r="[^<>]*(?:/>|>(?:<c [^<>]*/>)*</row>)')


@lru_cache(1)
def _without_blank_rows(data: bytes) -> bytes:
    """A row that was ever formatted is saved, and openpyxl takes a minute over a million."""
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(kept := io.BytesIO(), "w") as new,
    ):
        if sum(entry.file_size for entry in old.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError("it is too large")
        for name in dict.fromkeys(old.namelist()):
            new.writestr(name, _BLANK_ROW.sub(b"", old.read(name)))
    return kept.getvalue()


def _open(data: bytes, **options: bool) -> Any:
    import openpyxl  # Slow to import, and most sheets are CSV.

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which don't matter here.
        return openpyxl.load_workbook(io.BytesIO(_without_blank_rows(data)), **options)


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


def _filled(tab: Any) -> list[Any]:
    """Return the cells of a read-only TAB that hold something.

    Opened in any other way, it would make every cell up to the farthest formatted one.
    """
    tab.reset_dimensions()
    filled, seen = [], 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A read-only tab is parsed only now.
        for row in tab.iter_rows():
            if (seen := seen + len(row)) > MAX_BLANK_CELLS:
                raise ValueError(f"its tab {tab.title} is too large")
            filled += [cell for cell in row if cell.value is not None]
    return filled


def _grid(values: Any, formulas: Any) -> list[list[str]]:
    texts = {}
    for typed in _filled(formulas):
        cell = values.cell(typed.row, typed.column)
        # A formula that was never worked out is not an empty cell.
        pending = typed.data_type == "f" and cell.value is None and cell.data_type == "n"
        texts[typed.row, typed.column] = str(typed.value) if pending else _shown(cell)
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
    values, formulas = _open(data, data_only=True), _open(data, read_only=True)
    return {
        tab.title: _grid(tab, formulas[tab.title])
        for tab in values.worksheets
        if tab.sheet_state == "visible"
    }


def rewritten(
    data: bytes, tab: str, values: Mapping[tuple[int, int], Decimal | str], only: Collection[int]
) -> bytes:
    """Return ONLY those columns of TAB, with VALUES put in, by row number from 1 and column."""
    book = _open(data)
    for name in book.sheetnames:
        del book[name]
    sheet, book.active = book.create_sheet(tab), 0
    places = {old: new for new, old in enumerate(sorted(only), 1)}
    old = _filled(_open(data, read_only=True, data_only=True)[tab])
    cells = {(cell.row, cell.column - 1): (cell.value, cell.number_format) for cell in old}
    cells |= {place: (value, "General") for place, value in values.items()}
    for (row, column), (value, shown_as) in cells.items():
        if column in places:
            copy = sheet.cell(row, places[column], value)
            copy.number_format = shown_as
            if isinstance(value, str):
                copy.data_type = "s"  # Even if it starts with =.
    book.save(saved := io.BytesIO())
    return saved.getvalue()
