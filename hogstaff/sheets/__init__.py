"""Spreadsheets: writing safe ones, and reading them however people saved them."""

from hogstaff.sheets.writing import Cell, write_csv

__all__ = ["Cell", "write_csv"]
