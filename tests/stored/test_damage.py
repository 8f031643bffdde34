"""A damaged record, or one from a later release, gets a clear message and is not touched."""

import sqlite3
from contextlib import closing

import pytest
from gradebook_class import Course
from hypothesis import given, settings
from hypothesis import strategies as st
from test_stored import files, unpacked

COMMANDS = (["gradebook"], ["feedback"], ["similar"], ["oral"], ["regrade", "1", "--undo"])


def marked_class(folder):
    course = Course(folder)
    course.canvas({"a_1": "10 1", "b_2": "20 2"}, "pig")
    course.gradebook(scores="id,adjustment\n1,3\n")
    return course, course.out / "record" / "class.db"


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: path.write_bytes(b"My notes\n" * 500), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (lambda path: change(path, "DROP TABLE mark"), "is damaged"),
        (lambda path: change(path, "UPDATE result SET data = substr(data, 2)"), "is damaged"),
        (
            lambda path: change(path, "UPDATE setting SET value = '7' WHERE name = 'table'"),
            "is damaged",
        ),
        (lambda path: change(path, "UPDATE person SET identity = '{'"), "is damaged"),
        (lambda path: change(path, "PRAGMA user_version = 5"), "later hogstaff"),
    ],
)
def test_every_command_refuses_it_and_writes_nothing(tmp_path, spoil, message):
    course, path = marked_class(tmp_path)
    spoil(path)
    before = files(course.out)
    for command in COMMANDS:
        assert course.hogstaff(*command) == 2 and message in course.said
        assert "class.db" in course.said and files(course.out) == before
    assert course.canvas({"c_3": "1 1"}, "pig") == 2 and files(course.out) == before


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.integers(0, 40))
def test_a_page_that_is_lost_gives_a_message_or_the_same_totals(tmp_path_factory, page):
    course, path = marked_class(tmp_path_factory.mktemp("damage"))
    data = bytearray(path.read_bytes())
    start = page * 4096 % len(data)
    data[start : start + 4096] = bytes(4096)
    path.write_bytes(data)
    status = course.gradebook()
    assert status == 0 or "is damaged" in course.said
    assert course.totals() == {"1": "14", "2": "22"}


@pytest.mark.parametrize("name", ["class.json", "regrades.json", "oral-times.json"])
@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 2, "ro', "damaged"), ('{"format": 9}', "later")]
)
def test_an_earlier_format_is_migrated_whole_or_not_at_all(tmp_path, name, text, message):
    course = unpacked(tmp_path, 2)
    (course.out / "record" / name).write_text(text)
    before = files(tmp_path)
    assert course.gradebook() == 2 and name in course.said and message in course.said
    assert files(tmp_path) == before


def test_a_damaged_result_of_an_earlier_format_is_no_mark_until_it_is_graded_again(tmp_path):
    course = unpacked(tmp_path, 2)
    (course.out / "record/results/70e76861ee7c915e59cba0ae0c0145a5.json").write_text("")
    course.gradebook()
    assert course.totals()["1001"] == "" and "not graded yet" in course.said
    course.judge = lambda game, _, judge=course.judge: judge(game, "3 3")
    course.run("grade", "hog", tmp_path / "submissions.zip", "--out", course.out)
    assert course.totals()["1001"] == "25"
