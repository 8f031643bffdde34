"""The spreadsheet layer: safe writing, tolerant reading, and changing one cell."""

import csv
import datetime
import io
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff import StaffError
from hogstaff.formats.sheets import csv_bytes, delimited, read_tables, tidy
from hogstaff.formats.sheets.writing import guard, unguard

QUICK = settings(derandomize=True, max_examples=200, deadline=None, database=None)
AWKWARD = st.text("=+-@'\" ,;\t\r\n1aé", max_size=6)
PLAIN = "id,name,oral\n007,Zoë Ñandú,18\n12,O’Hare,\n"


def write_csv(path, header, rows):
    path.write_bytes(csv_bytes([header, *rows]))


def known(key):
    return key in ("id", "name", "oral")


def read(path, data):
    path.write_bytes(data)
    (table,) = read_tables(path, known)
    return table


def cells(table):
    return [[row.get(column) for column in range(3)] for row in table.rows]


def test_numbers_stay_numbers_and_formulas_become_text(tmp_path):
    path = tmp_path / "out.csv"
    row = ["=1+1", "@a", " -a", "a;=1", -1.5, 17.0, 0.1 + 0.2, 1e-7, Decimal("40.00"), None, "007"]
    write_csv(path, list("abcdefghijk"), [row])
    with path.open(newline="", encoding="utf-8") as file:
        (written,) = csv.DictReader(file)
    assert list(written) == list("abcdefghijk")
    assert list(written.values()) == [
        *["'=1+1", "'@a", "' -a", "a;'=1"],
        *["-1.5", "17", "0.30000000000000004", "0.0000001", "40", "", "007"],
    ]


def test_terminal_escapes_are_spelt_out_and_read_back(tmp_path):
    name = "a\x1b[2J\x9b\x07\0\u200d\xa0b"
    write_csv(path := tmp_path / "out.csv", ["name"], [[name]])
    assert path.read_text("utf-8-sig") == "name\na\\x1b[2J\\x9b\\x07\\x00\u200d\xa0b\n"
    assert read_tables(path, known)[0].rows[0].cells == [name]


def test_excel_is_told_about_utf8(tmp_path):
    write_csv(tmp_path / "out.csv", ["name"], [["Zoë"]])
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbfname\r\nZo\xc3\xab\r\n"


@QUICK
@given(AWKWARD)
def test_the_guard_can_be_undone(text):
    assert unguard(guard(text)) == text
    assert not guard(text).startswith(("=", "@", "\t", "\r"))
    assert ";=" not in guard(text)


@QUICK
@given(
    st.lists(st.lists(AWKWARD, min_size=2, max_size=4), min_size=1, max_size=4),
    st.sampled_from(delimited.DELIMITERS),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_are_read_and_replaced_as_the_csv_module_would(rows, delimiter, quoting):
    def saved():
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerows(rows)
        return buffer.getvalue()

    rows[-1][1] = ""
    before = saved()
    read = [[tidy(cell) for cell in row] for row, _ in delimited.split(before, delimiter)]
    assert read == [[tidy(cell) for cell in row] for row in rows]
    rows[-1][1] = "3,5"
    assert delimited.rewritten(before, delimiter, {(len(rows), 1): "3,5"}, range(99)) == saved()


@QUICK
@given(
    st.text("ÉÈé½\u2212’李😀Ж, \n1", max_size=12),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_unicode_is_read_rightly_however_little_like_prose_it_is(cell, encoding):
    text = f"id,name,oral,comment\n1,Ada,17,{cell}\n"
    assert delimited.decode(text.encode(encoding))[0] == text


@QUICK
@given(st.text("ÉÈé½’°×, \n1", max_size=6))
def test_a_short_table_from_excel_on_windows_is_not_taken_for_utf16(cell):
    text = f"id,oral\n1,é {cell}"
    assert delimited.decode(text.encode("cp1252")) == (text, "cp1252")


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-be"])
def test_a_filled_table_keeps_its_encoding_and_any_mark(tmp_path, mark, encoding):
    table = read(tmp_path / "sheet.csv", (mark + PLAIN).encode(encoding))
    filled = table.rewritten({(2, 2): Decimal(19)}, range(99))
    assert filled == (mark + PLAIN.replace("18", "19")).encode(encoding)


@QUICK
@given(st.binary(max_size=20))
def test_decoding_loses_no_byte(data):
    text, encoding = delimited.decode(b"id,name,oral,comment,other\n" * 4 + data)
    assert text.encode(encoding).endswith(data)


@pytest.mark.parametrize(
    "data",
    [
        *(PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        *(PLAIN.replace(",", mark).encode() for mark in (";", "\t", "|", " , ")),
        *(PLAIN.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n", ",,\n,,\n")),
        ("sep=;\nOrals, week 9, by name\n\n" + PLAIN.replace(",", ";")).encode(),
        ("Name,Hog orals\n" + PLAIN + "ID,Name,Oral\n\x1a").encode(),
        PLAIN.replace("007", '="007"').replace("12", "'12").replace(" Ñ", "\xa0Ñ").encode(),
        PLAIN.replace("Zoë Ñandú", ' "Zoë Ñandú" ').rstrip(",\n").encode(),
    ],
)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, data):
    table = read(tmp_path / "sheet.csv", data)
    assert table.header[:3] == ["id", "name", "oral"]
    assert cells(table) == [["007", "Zoë Ñandú", "18"], ["12", "O’Hare", ""]]


@pytest.mark.parametrize("rows", ['1,"Al,3\n2,Bo,4', '1,"Al,3\n2,"Bo,4', '1,"Al" A,3'])
def test_a_stray_quote_is_named_and_swallows_no_rows(tmp_path, rows):
    with pytest.raises(StaffError, match="row 2: a cell starts with a quotation mark"):
        read(tmp_path / "sheet.csv", f"id,name,oral\n{rows}\n".encode())


def test_a_workbook_is_read_as_a_person_sees_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    tab = book.create_sheet("Marks")
    for row in (
        ["Orals"],
        ["id", "name", "oral"],
        [7, "A", 17.1 + 0.2],
        [8.0, "B", datetime.datetime(2026, 12, 20)],
        [9, "C", 0.9],
        [10, "D", "=9+9"],
        [11, "E", 15],
        [12, "F"],
        [13, "G", 0.9],
    ):
        tab.append(row)
    tab["A3"].number_format, tab["C5"].number_format = "000", "0%"
    tab["C9"].number_format = "# ??/??"
    tab.merge_cells("C7:C8")
    book.save(tmp_path / "misnamed.csv")
    (table,) = read_tables(tmp_path / "misnamed.csv", known)
    assert [row.get(0) for row in table.rows] == ["007", "8", "9", "10", "11", "12", "13"]
    marks = ["17.3", "2026-12-20", "90%", "=9+9", "15", "15", "0.9 as a fraction"]
    assert [row.get(2) for row in table.rows] == marks
    assert table.where(table.rows[0]).endswith("misnamed.csv, tab Marks, row 3")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xd0\xcf\x11\xe0 old", "old .xls"),
        (b"PK\x03\x04 cut short", "can't be read as a workbook"),
        (b"PK\x03\x04mimetypeapplication/vnd.oasis.opendocument", "OpenDocument"),
        (b"\xff\xfei\x00d", "damaged"),
        (b"%PDF-1.7 and so on \x00", "not a CSV"),
    ],
)
def test_other_files_are_refused_clearly(tmp_path, data, message):
    with pytest.raises(StaffError, match=message):
        read(tmp_path / "sheet.csv", data)
