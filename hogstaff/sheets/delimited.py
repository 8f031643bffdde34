"""CSV and its relatives, in any common encoding.

The csv module can't say where in the file a cell stands, and changing one cell while keeping
every other byte needs that.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

DELIMITERS = ",;\t|"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LINE_END = re.compile(r"\r*\n|\r")


class Field(NamedTuple):
    text: str
    start: int
    end: int


def decode(data: bytes) -> tuple[str, str]:
    """Return the text, byte order mark and all, and the encoding that gives DATA back."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding), encoding
    start = data[:400]
    if start.count(0) > len(start) // 4:
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
        return data.decode(encoding), encoding
    for encoding in ("utf-8", "cp1252"):
        try:
            return data.decode(encoding), encoding
        except UnicodeDecodeError:
            pass
    return data.decode("latin-1"), "latin-1"


def split(text: str, delimiter: str) -> Iterator[list[Field]]:
    """Yield each row of TEXT. A quote that encloses no whole cell is an ordinary character."""
    stop = rf"{re.escape(delimiter)}\r\n"
    cell = re.compile(rf' *"([^"]*(?:""[^"]*)*)" *(?![^{stop}])|[^{stop}]*')
    end = len(text.rstrip("\x1a"))  # Old Windows programs end a file with this.
    position = len(text) - len(text.lstrip("\ufeff"))
    row: list[Field] = []
    while position < end or row:
        match = cell.match(text, position, end)
        assert match  # An empty cell matches anywhere.
        value = match[0] if match[1] is None else match[1].replace('""', '"')
        row.append(Field(value, *match.span()))
        position = match.end()
        if text.startswith(delimiter, position):
            position += 1
            continue
        yield row
        row = []
        line_end = _LINE_END.match(text, position)
        position = line_end.end() if line_end else end


def replace(text: str, delimiter: str, column: int, values: Mapping[int, str]) -> str:
    """Put VALUES, by row number from 1, in COLUMN. A quoted cell stays quoted."""
    pieces, done = [], 0
    for number, row in enumerate(split(text, delimiter), 1):
        if number not in values:
            continue
        if column < len(row):
            _, start, end = row[column]
            padding = ""
        else:
            start = end = row[-1].end
            padding = delimiter * (column + 1 - len(row))
        value = values[number]
        if '"' in text[start:end] or delimiter in value:
            value = f'"{value}"'
        pieces += [text[done:start], padding, value]
        done = end
    return "".join(pieces) + text[done:]
