"""CSV and its relatives, in any common encoding.

The csv module can't say where in the file a cell stands, and changing one cell while keeping
every other byte needs that.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from bs4 import UnicodeDammit

DELIMITERS = ",;\t|"
_LINE_END = re.compile(r"\r*\n|\r")


class Field(NamedTuple):
    text: str
    start: int
    end: int


def decode(data: bytes) -> tuple[str, str]:
    """Return the text and its encoding: a form of Unicode, or else what Excel saves on Windows."""
    # Any bytes are Latin-1, so it never goes on to guess.
    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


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


def keep_columns(text: str, delimiter: str, columns: Collection[int]) -> str:
    """Return TEXT with only these COLUMNS, each cell and line end as it was."""
    pieces, done = [], 0
    for row in split(text, delimiter):
        cells = (text[start:end] for n, (_, start, end) in enumerate(row) if n in columns)
        pieces += [text[done : row[0].start], delimiter.join(cells)]
        done = row[-1].end
    return "".join(pieces) + text[done:]
