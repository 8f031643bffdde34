"""Spreadsheets: writing safe ones, and reading them however people saved them."""

from hogstaff.formats.sheets.delimited import decode
from hogstaff.formats.sheets.table import Row, Table, heading_key, read_bytes, read_tables, tidy
from hogstaff.formats.sheets.writing import Cell, cell_text, csv_bytes

__all__ = [
    "Cell",
    "Row",
    "Table",
    "cell_text",
    "csv_bytes",
    "decode",
    "heading_key",
    "read_bytes",
    "read_tables",
    "tidy",
]
