"""Writing a CSV file in which text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Union

Cell = Union[str, int, float, Decimal, None]

# Where Excel splits at semicolons, a cell can also start in the middle of one of ours.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=['" ]*[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_GUARD = re.compile(rf"{_CELL_START}{_FORMULA}|^(?='*[\t\r])")
_UNGUARD = re.compile(rf"{_CELL_START}'{_FORMULA}|^'(?='*[\t\r])")
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(?:[.,][0-9]+)?|-")
# Not terminal.harmless, which would also spell out a name's joiners and no-break spaces.
_CONTROLS = {n: f"\\x{n:02x}" for n in (*range(32), *range(127, 160)) if chr(n) not in "\t\r\n"}
_SPELT = re.compile("|".join(map(re.escape, _CONTROLS.values())))


def guard(text: str) -> str:
    """Put an apostrophe before a formula, and spell out what would drive a terminal."""
    text = text.translate(_CONTROLS)
    return text if _PLAIN_NUMBER.fullmatch(text) else _GUARD.sub("'", text)


def unguard(text: str) -> str:
    """Undo guard."""
    return _SPELT.sub(lambda spelt: chr(int(spelt[0][2:], 16)), _UNGUARD.sub("", text))


def cell_text(cell: Cell) -> str:
    """Spell a cell: a number in full and without an exponent or a trailing .0, None as blank."""
    if cell is None:
        return ""
    if isinstance(cell, (str, int)):
        return str(cell)
    digits = format(Decimal(str(cell)), "f")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def csv_bytes(rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter)
    for row in rows:
        writer.writerow(guard(cell_text(cell)) for cell in row)
    text = buffer.getvalue()
    # Excel needs the byte order mark for anything but ASCII, and takes "ID..." for another
    # format. Scripts trip over the mark, so it is left out where it can be.
    needs_mark = not text.isascii() or text.startswith("ID")
    return text.encode("utf-8-sig" if needs_mark else "ascii", "backslashreplace")
