"""`hogstaff oral --slots`: giving times, keeping them, and the files that tell people."""

import itertools
import os
from collections import Counter
from datetime import datetime, timedelta, timezone

import icalendar
from helpers import rows_of
from hypothesis import given, settings
from hypothesis import strategies as st
from oral_class import hand_in, pages, pairs, set_course, tas

from hogstaff import StaffError
from hogstaff.formats.slots import Slot
from hogstaff.oral.schedule import Schedule

KIM = "Kim,2099-07-06,9:00,9:40,B12"
LEE = "Lee,2099-07-06,9 am,10 am,"


def book(course, *rows, flags=()):
    slots = course.file("slots.csv", "\n".join(["ta,date,from,to,place", *rows]))
    return course.oral("--slots", slots, *flags)


def times(course):
    rows = rows_of(course.out / "oral" / "times.csv")
    return {row["name"]: f"{row['ta']} {row['from']}" for row in rows if "Ann" in row["name"]}


def events(course, ta):
    data = (course.out / "oral" / f"calendar-{ta}.ics").read_bytes()
    return icalendar.Calendar.from_ical(data).walk("VEVENT")


def test_each_pair_gets_a_time_with_a_ta_who_has_room(course):
    pairs(course, 5)
    set_course(course, "timezone: Europe/London")
    assert book(course, KIM, LEE) == 0
    assert Counter(tas(course).values()) == {"Kim": 2, "Lee": 3}
    ann, ben, *others = rows_of(course.out / "oral" / "times.csv")
    assert ann == {
        **{"email": "ann1@example.edu", "name": "Ann 1", "id": "11", "pair": "Ann 1 and Ben 1"},
        **{"date": "2099-07-06", "from": "09:00", "to": "09:15", "timezone": "Europe/London"},
        **{"place": "B12", "ta": "Kim"},
    }
    assert (ben["from"], ben["email"], len(others)) == ("09:00", "", 8)
    assert "No email is known" in course.said
    first, second = events(course, "kim")
    assert first["dtstart"].dt == datetime(2099, 7, 6, 8, tzinfo=timezone.utc)  # Summer time.
    assert first["dtend"].dt == second["dtstart"].dt
    assert (first["summary"], first["location"]) == ("Hog oral: Ann 1 and Ben 1", "B12")
    assert "Mon 6 Jul 2099, 09:00–09:15, B12" in pages(course)["keys/submission_1.html"]


def test_a_ta_has_one_spelling_however_the_rows_have_it(course):
    pairs(course, 2)
    assert book(course, "Kim,2099-07-06,9:00,9:15,", "kim,2099-07-07,9:00,9:15,") == 0
    assert set(times(course).values()) == {"Kim 09:00"}


def test_with_no_timezone_the_calendar_keeps_the_clock_time(course):
    pairs(course, 1)
    book(course, KIM, flags=["--minutes", "10"])
    [event] = events(course, "kim")
    assert event["dtend"].dt == datetime(2099, 7, 6, 9, 10)
    assert "no timezone" in course.said


def test_times_stay_put_when_the_class_and_the_sheet_change(course):
    pairs(course, 2)
    book(course, KIM, LEE)
    given, [event] = times(course), events(course, "kim")
    # The second pair hands in again, which gives it another key, and a third pair arrives.
    hand_in(course, {1: 1, 7: 2, 8: 3})
    course.file("slots.csv", "ta,date,from,to,place\nKim,2099-07-06,8:50,10:00,B12")
    assert course.oral() == 0
    assert times(course) == {**given, "Ann 3": "Kim 09:15"}
    assert "keep times that" in course.said
    assert events(course, "kim")[0]["uid"] == event["uid"]


def test_a_pair_that_is_missing_from_one_download_gets_its_time_back(course):
    pairs(course, 3)
    book(course, LEE)
    given = times(course)
    hand_in(course, {3: 3, 4: 4})
    book(course, LEE)
    pairs(course, 4)
    course.oral()
    assert times(course) == {**given, "Ann 4": "Lee 09:45"}


def test_a_time_changes_only_when_staff_ask_and_they_hear_whom_to_tell(course):
    pairs(course, 2)
    book(course, KIM, LEE)
    [before] = events(course, "kim")
    assert book(course, KIM, LEE, flags=["--rebook", "Ben 1"]) == 0
    [after] = events(course, "kim")
    assert times(course) == {"Ann 1": "Kim 09:15", "Ann 2": "Lee 09:00"}
    assert (after["uid"], after["sequence"]) == (before["uid"], 1)
    course.type_in(["11", "12"], ta="Lee")
    book(course, KIM, LEE + "C4")
    assert times(course) == {"Ann 1": "Lee 09:15", "Ann 2": "Lee 09:00"}
    assert [event["location"] for event in events(course, "lee")] == ["C4", "C4"]
    assert "new time, place or TA: Ann 1 and Ben 1; Ann 2 and Ben 2" in course.said
    for _ in range(2):
        [gone] = events(course, "kim")
        assert (gone["uid"], gone["status"], gone["sequence"]) == (before["uid"], "CANCELLED", 2)
        book(course, KIM, LEE + "C4")
    course.type_in(["11", "12"], ta="Kim")
    book(course, KIM, LEE + "C4")
    [back] = events(course, "kim")
    assert back["uid"] == before["uid"] and back["sequence"] > 2 and "status" not in back


def test_too_few_slots_is_an_error_that_says_who_is_short(course):
    pairs(course, 3)
    assert book(course, KIM) == 2
    assert "For 3 pairs with no time there is room for 2 orals of 15 minutes" in course.said
    assert not course.scores.exists()
    course.oral("--tas", "Kim")
    assert book(course, KIM, LEE) == 2
    assert "Kim: 3 pairs to fit in, and 2 free slots" in course.said
    assert "empty their ta cells" in course.said
    assert book(course, LEE) == 2
    assert "Kim: 3 pairs to fit in, and no row under that name" in course.said
    assert not (course.out / "oral" / "times.csv").exists()


def test_a_latecomer_is_not_given_a_time_that_has_passed(course):
    pairs(course, 1)
    book(course, "Kim,2001-01-01,9,10", KIM)
    assert rows_of(course.out / "oral" / "times.csv")[0]["date"] == "2099-07-06"


def test_a_run_that_is_stopped_at_any_write_loses_nothing(course, monkeypatch):
    class Killed(BaseException):
        pass

    def replace_unless_last(*paths, replace=os.replace):
        if next(writes) == 0:
            raise Killed
        replace(*paths)

    pairs(course, 1)
    book(course, LEE)
    course.type_in(["11"], oral="17")
    pairs(course, 2)
    monkeypatch.setattr(os, "replace", replace_unless_last)
    for last in range(20):
        writes = itertools.count(-last)
        try:
            assert book(course, KIM, LEE) == 0
            break
        except Killed:
            assert times(course)["Ann 1"] == "Lee 09:00"
    assert 3 < last < 19
    assert times(course) == {"Ann 1": "Lee 09:00", "Ann 2": "Kim 09:00"}
    assert rows_of(course.scores)[0]["oral"] == "17"
    assert not list(course.out.rglob("*.edited-*"))


def free_times():
    def stretch(ta, start, minutes):
        begins = datetime(2099, 7, 6, 9) + timedelta(minutes=start)
        return Slot(ta, begins, begins + timedelta(minutes=minutes))

    one = st.builds(
        stretch, st.sampled_from(["Kim", "Lee"]), st.integers(0, 90), st.integers(1, 90)
    )
    return st.lists(one, min_size=1, max_size=5)


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(st.lists(st.tuples(free_times(), st.integers(5, 20), st.integers(0, 3)), max_size=4))
def test_no_ta_is_ever_booked_twice_or_outside_their_free_time(runs):
    entries, given, bookings = [], {}, {}
    for free, minutes, more in runs:
        entries += [str(len(entries) + n) for n in range(more)]
        schedule, kept = Schedule(entries, bookings), {key: slot.ta for key, slot in given.items()}
        try:
            schedule.fill(free, timedelta(minutes=minutes), ["Kim", "Lee"], kept, (), datetime.min)
        except StaffError:
            continue
        bookings = schedule.bookings
        slots = {key: booking.slot for key, booking in schedule.bookings.items()}
        assert given.items() <= slots.items()
        assert len(slots) == len(entries)
        for new in (slots[key] for key in slots.keys() - given.keys()):
            assert any(s.ta == new.ta and s.start <= new.start < new.end <= s.end for s in free)
        for one, other in itertools.combinations(slots.values(), 2):
            assert one.ta != other.ta or one.end <= other.start or other.end <= one.start
        given = slots
