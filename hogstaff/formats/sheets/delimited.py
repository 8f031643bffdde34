"""CSV and its relatives, in any common encoding."""

from __future__ import annotations

import csv
import io
import json
import logging
import re
from collections.abc import Collection, Iterator, Mapping

from bs4 import UnicodeDammit

DELIMITERS = ",;\t|"
csv.field_size_limit(2**31 - 1)  # A worksheet's cell can hold a whole essay.
logging.getLogger("bs4").setLevel(logging.ERROR)  # It warns that an empty file is garbled.


def decode(data: bytes) -> tuple[str, str]:
    """Return the text and its encoding: a form of Unicode, or else what Excel saves on Windows."""
    # Any bytes are Latin-1, so it never goes on to guess.
    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def without_blank_end(text: str) -> str:
    """A spreadsheet saves every row that was ever formatted, which can be a million."""
    lines = text.splitlines(keepends=True)
    while lines and not lines[-1].strip(f'{DELIMITERS}" \r\n') and not lines[-1].count('"') % 2:
        lines.pop()
    return "".join(lines)


def split(text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[list[str], str]]:
    """Yield each row's cells, and the row as it was written. A stray quote raises csv.Error."""
    taken: list[str] = []
    padding = re.compile(rf'(?<!")" +(?![^{re.escape(delimiter)}\r\n])')

    def lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            taken.append(line)
            line = line.lstrip("\ufeff").rstrip("\x1a")
            yield padding.sub('"', line) if '" ' in line else line

    for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict):
        yield cells or [""], "".join(taken)
        taken.clear()


def rewritten(
    text: str, delimiter: str, values: Mapping[tuple[int, int], str], only: Collection[int]
) -> str:
    """Keep ONLY those columns, and put in VALUES, by row number from 1 and column.

    Everything else stays as it was written, which the csv module's writer can't promise.
    """
    mark, rows, columns = re.escape(delimiter), [], sorted({column for _, column in values})
    written = re.compile(rf'{mark}(\ufeff* *"(?:[^"]|"")*" *|[^{mark}]*)')
    for number, (_, row) in enumerate(split(text, delimiter), 1):
        body = row.rstrip("\r\n\x1a")
        cells = written.findall(delimiter + body)
        for column in (column for column in columns if (number, column) in values):
            cells += [""] * (column + 1 - len(cells))
            value = values[number, column].replace('"', '""')
            is_quoted = '"' in cells[column] or re.search(rf'["\r\n{mark}]', value)
            cells[column] = f'"{value}"' if is_quoted else value
        kept = (cell for n, cell in enumerate(cells) if n in only)
        rows.append(delimiter.join(kept) + row[len(body) :])
    return "".join(rows)
