"""The sheet of when each TA is free, however it is written."""

from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff import StaffError
from hogstaff.formats.sheets import csv_bytes, read_bytes
from hogstaff.formats.slots import MOST_ROWS, Slot, read_slots

NEAR = date(2026, 9, 20)
HEADER = ["ta", "date", "from", "to"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("slots") / "slots.csv"

    def read(*rows, header=HEADER, near=NEAR):
        path.write_bytes(csv_bytes([header, *rows]))
        return read_slots(path, read_bytes(path), near)

    return read


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-10-05", "2026/10/5", "2026.10.05", "20261005", "2026-10-05 00:00:00", "46300"),
        *("5 Oct 2026", "October 5th, 2026", "5-Oct", "05-Oct-26", "Oct 5", "Mon 5 Oct"),
        *("5.10.2026", "05.10.26", "Mon 05/10/2026", "Monday 10/5/26", "Mon 2026-10-05"),
    ],
)
def test_a_date_is_read_however_it_is_written(read, typed):
    assert read(["Kim", typed, "9", "10"])[0].start == datetime(2026, 10, 5, 9)


@pytest.mark.parametrize("dates", [("5/10/2026", "13/10/2026"), ("10/5/26", "10/13/26")])
def test_one_plain_date_shows_the_order_of_the_others(read, dates):
    slots = read(*(["Kim", typed, "9", "10"] for typed in dates))
    assert [slot.start.date() for slot in slots] == [date(2026, 10, 5), date(2026, 10, 13)]


@pytest.mark.parametrize(
    "typed", ["Tues 6 Oct", "Weds. 7 Oct", "Thur 8 Oct", "Thurs, Oct 8", "Th 8 Oct"]
)
def test_a_weekday_is_read_however_it_is_cut_short(read, typed):
    assert read(["Kim", typed, "9", "10"])[0].when.startswith(typed[:2])


def test_a_date_with_no_year_is_the_nearest(read):
    [slot] = read(["Kim", "8 Jan", "9", "10"], near=date(2026, 12, 18))
    assert slot.start.date() == date(2027, 1, 8)


@pytest.mark.parametrize(
    ("start", "end", "hours"),
    [
        ("9", "12:30", "09:00–12:30"),
        ("9.15", "noon", "09:15–12:00"),
        ("0930", "1400", "09:30–14:00"),
        ("11", "1pm", "11:00–13:00"),
        ("12:00 PM", "2:30:00 p.m.", "12:00–14:30"),
        ("14h", "15h30", "14:00–15:30"),
        ("06:00", "7", "06:00–07:00"),
        ("0.375", "0,5", "09:00–12:00"),
        ("1899-12-30 22:00:00", "midnight", "22:00–00:00"),
    ],
)
def test_times_are_read_however_they_are_written(read, start, end, hours):
    assert read(["Kim", "2026-10-05", start, end])[0].when == f"Mon 5 Oct 2026, {hours}"


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(
    st.datetimes(datetime(2026, 1, 1), datetime(2028, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%a %d %b %Y", "%B %d, %Y"]),
    st.sampled_from(["%H:%M", "%I:%M %p", "%H.%M", "%H:%M:00"]),
)
def test_a_row_is_read_rightly_or_refused_as_ambiguous(read, moment, dates, times):
    start = moment.replace(hour=moment.hour % 23, second=0, microsecond=0)
    if times == "%H.%M" or "%p" in times:
        start = max(start, start.replace(hour=1))
    end = start + timedelta(minutes=30)
    row = ["Kim", start.strftime(dates), start.strftime(times), end.strftime(times)]
    if "/" in dates and start.day <= 12 and start.day != start.month:
        with pytest.raises(StaffError, match="could be"):
            read(row)
    else:
        assert read(row) == [Slot("Kim", start, end)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["Kim", "05/10/2026", "9", "10"], '"05/10/2026" could be 10 May or 5 October'),
        (["Kim", "Tue 5 Oct 2026", "9", "10"], "2026-10-05 is a Monday"),
        (["Kim", "Monday", "9", "10"], '"Monday" is not a date'),
        (["Kim", "October 2026", "9", "10"], "is not a date"),
        *((["Kim", days, "9", "10"], "Write one day") for days in ("Oct 8-9", "8-9 Oct", "10/8-9")),
        *(
            (["Kim", days, "9", "10"], "Write one day")
            for days in ("Oct 12-13 2026", "Oct 12, 13", "Mon-Fri 5 Oct")
        ),
        (["Kim", "2026-02-30", "9", "10"], "is not a date"),
        (["Kim", "2026-10-05", "2", "4"], "Write 02:00 or 14:00"),
        (["Kim", "2026-10-05", "8", "9 pm"], "Write 08:00 or 20:00"),
        (["Kim", "2026-10-05", "11", "9"], "not after"),
        (["Kim", "2026-10-05", "9.5", "11"], '"9.5" is not a time'),
        (["Kim", "2026-10-05", "9", "13 pm"], "is not a time"),
        (["", "2026-10-05", "9", ""], "fill in ta and to"),
    ],
)
def test_a_row_that_is_unclear_is_refused_with_its_cause(read, row, cause):
    with pytest.raises(StaffError, match=r"slots\.csv, row 3") as refused:
        read(["Lee", "2026-10-06", "9", "10"], row)
    assert cause in str(refused.value)


def test_a_sheet_without_its_columns_or_of_the_wrong_size_is_refused(read):
    with pytest.raises(StaffError, match="no column for from, to"):
        read(["Kim", "2026-10-05", "9-10"], header=["TA", "Date", "Time"])
    for rows in (0, MOST_ROWS + 1):
        with pytest.raises(StaffError, match="1 to 2,000 rows"):
            read(*[["Kim", "2026-10-05", "9", "10"]] * rows)


def test_a_workbook_with_a_title_real_dates_and_a_remark(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Who is free"],
        ["Room", "TA", "Date", "Start", "End"],
        ["B12", "Kim", datetime(2026, 10, 5), time(9), time(14, 30)],
        [None, "Ask Lee again"],
    ):
        book.active.append(row)
    book.save(tmp_path / "free.xlsx")
    assert read_slots(tmp_path, read_bytes(tmp_path / "free.xlsx"), NEAR) == [
        Slot("Kim", datetime(2026, 10, 5, 9), datetime(2026, 10, 5, 14, 30), "B12")
    ]
