"""Finding the table in a file: its format, its delimiter and its row of headings."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from pathlib import Path

from hogstaff import StaffError, cached_property
from hogstaff.formats.sheets import delimited, workbook
from hogstaff.formats.sheets.writing import cell_text, guard, unguard

MAX_BYTES = 50_000_000
HEADER_WITHIN = 50  # Rows.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060\xad"))
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_AS_TEXT = re.compile(r"""="([^"\0-\x1f]*)"|'([0-9]+)""")
_SAVE_AGAIN = "Save it as CSV or .xlsx, without a password."

Recogniser = Callable[[str], object]  # Given a heading's key: is it one that the caller knows?


@lru_cache(1024)
def tidy(text: str) -> str:
    """Drop what a person can't see in a cell, and the ways of marking a cell as text."""
    text = " ".join(text.translate(_INVISIBLE).translate(_FULL_WIDTH).split())
    kept_as_text = _AS_TEXT.fullmatch(text)
    return (kept_as_text[1] or kept_as_text[2] or "") if kept_as_text else text


def heading_key(heading: str) -> str:
    """Reduce "Student_ID " and "student id" to the same letters and digits."""
    folded = unicodedata.normalize("NFKC", heading).casefold()
    return "".join(char for char in folded if char.isalnum())


@dataclass
class Row:
    number: int  # As a spreadsheet shows it.
    cells: list[str]  # As typed.

    def get(self, column: int | None) -> str:
        """Return a cell, tidied. It is blank if the row or the table doesn't have it."""
        return "" if column is None or column >= len(self.cells) else tidy(self.cells[column])


@dataclass
class Table:
    path: Path
    data: bytes = field(repr=False)
    grid: list[list[str]] = field(repr=False)  # Every row, titles and blank ones too.
    top: int  # Where the headings are in grid.
    delimiter: str = ""  # Empty in a workbook.
    tab: str = ""

    @cached_property
    def header(self) -> list[str]:
        return [tidy(heading) for heading in self.grid[self.top]]

    @cached_property
    def rows(self) -> list[Row]:
        """The rows under the headings, without blank ones or the headings repeated."""
        headings = "".join(map(heading_key, self.header))
        below = enumerate(self.grid[self.top + 1 :], self.top + 2)
        rows = (Row(number, cells) for number, cells in below if any(cells))
        return [row for row in rows if heading_key("".join(row.cells)) not in ("", headings)]

    def where(self, row: Row | None = None) -> str:
        tab = f", tab {self.tab}" if self.tab else ""
        return f"{self.path}{tab}" + (f", row {row.number}" if row else "")

    def columns(self, keys: Collection[str]) -> list[int]:
        return [n for n, heading in enumerate(self.header) if heading_key(heading) in keys]

    def only(self, columns: Sequence[int], meaning: str) -> int | None:
        """Return the one column that has this meaning, if any. Two are an error."""
        if len(columns) > 1:
            names = " and ".join(f'"{self.header[column]}"' for column in columns)
            raise StaffError(
                f"{self.where()}: the columns {names} could each be {meaning}. "
                "Rename or remove all but one."
            )
        return columns[0] if columns else None

    def rewritten(
        self,
        values: Mapping[tuple[int, int], Decimal | str],
        only: Collection[int],
        point: str = ".",
        verbatim: int | None = None,
    ) -> bytes:
        """Return ONLY those columns, with VALUES put in, by row number and column.

        What a spreadsheet would take for a formula stays text, except in the column VERBATIM.
        """
        if not self.delimiter:
            return workbook.rewritten(self.data, self.tab, values, only)
        texts = {
            (number, column): guard(cell)
            for number, cells in enumerate(self.grid, 1)
            for column, cell in enumerate(cells)
            if column != verbatim and guard(cell) != cell and not _AS_TEXT.fullmatch(cell)
        }
        for place, value in values.items():
            texts[place] = value if isinstance(value, str) else cell_text(value).replace(".", point)
        text, encoding = delimited.decode(self.data)
        byte_order_mark = self.data.removesuffix(text.encode(encoding))
        return byte_order_mark + delimited.rewritten(text, self.delimiter, texts, only).encode(
            encoding
        )


def _find_header(grid: Iterable[Sequence[str]], known: Recogniser) -> tuple[int, int]:
    """Return how many headings are known in the first row with the most, and where it is."""
    counts = [
        len({key for key in map(heading_key, row) if key and known(key)})
        for row in islice(grid, HEADER_WITHIN)
    ]
    return (max(counts), counts.index(max(counts))) if counts else (0, 0)


def _from_workbook(path: Path, data: bytes, known: Recogniser) -> list[Table]:
    try:
        tabs = workbook.tabs(data)
    except ImportError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything.
        raise StaffError(f"{path} can't be read as a workbook ({error}). {_SAVE_AGAIN}") from None
    found = {tab: _find_header(grid, known) for tab, grid in tabs.items()}
    return [
        Table(path, data, [list(map(unguard, row)) for row in tabs[tab]], top, tab=tab)
        for tab, (count, top) in found.items()
        if count
    ]


def _from_text(path: Path, data: bytes, known: Recogniser) -> list[Table]:
    text = delimited.without_blank_end(delimited.decode(data)[0])
    if "\0" in text:
        raise StaffError(f"{path} is damaged, or is not a CSV or .xlsx file. {_SAVE_AGAIN}")

    def rows(delimiter: str, strict: bool) -> Iterable[list[str]]:
        split = delimited.split(text, delimiter, strict)
        return (list(map(unguard, row)) if any(row) else row for row, _ in split)

    found = {mark: _find_header(rows(mark, strict=False), known) for mark in delimited.DELIMITERS}
    delimiter = max(found, key=lambda delimiter: found[delimiter][0])
    count, top = found[delimiter]
    grid: list[list[str]] = []
    try:
        for row in rows(delimiter, strict=True) if count else ():
            grid.append(row)
    except csv.Error:
        raise StaffError(
            f"{path}, row {len(grid) + 1}: a cell starts with a quotation mark, and doesn't end "
            "with one. Close it, or take it out."
        ) from None
    return [Table(path, data, grid, top, delimiter)] if count else []


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise StaffError(f"{path} is a folder." if path.is_dir() else f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise StaffError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a class's sheet.")
    return path.read_bytes()


def read_tables(path: Path, known: Recogniser, data: bytes | None = None) -> list[Table]:
    """Read the table in a text file, or those on a workbook's tabs, whatever the file is called.

    The headings are the row in which KNOWN accepts the most cells. With none, there is no table.
    DATA is the file's content, if that has been read already.
    """
    data = read_bytes(path) if data is None else data
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise StaffError(f"{path} is an old .xls workbook, or has a password. {_SAVE_AGAIN}")
    if data.startswith(b"PK") and b"opendocument" in data[:100]:
        raise StaffError(f"{path} is an OpenDocument file. {_SAVE_AGAIN}")
    read = _from_workbook if data.startswith(b"PK\x03\x04") else _from_text
    return read(path, data, known)
