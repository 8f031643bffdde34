"""However many partners hand in, a pair is one submission, and nobody is lost or doubled."""

import pytest
from gradebook_class import Course
from helpers import rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff.formats.people import typed_key

ADA, BO, CY = (("01", "Ada X"), ("02", "Bo Y"), ("03", "Cy Z"))
DUE = "due: 2030-10-04 23:59\ntimezone: UTC\n"
ON_TIME, LATE = "2030-10-04 12:00:00 Z", "2030-10-06 12:00:00 Z"


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.follow(DUE)
    return course


def rows(course, *names):
    return [tuple(map(row.get, names)) for row in rows_of(course.out / "grades.csv")]


@pytest.mark.parametrize("second", [(ADA, BO), (BO, ADA), (BO,)])
def test_the_same_file_twice_counts_once_and_on_time(course, second):
    course.gradescope(("9 1", ADA, BO), ("9 1", *second), times=[LATE, ON_TIME])
    page = "feedback/submission_1.html"
    assert rows(course, "id", "late", "status", "feedback") == [
        ("01", "", "graded", page),
        ("02", "", "graded", page),
    ]


def test_differing_files_wait_for_a_person(course):
    course.gradescope(("9 1", ADA, BO), ("8 1", BO))
    assert course.column() == {"01": "", "02": ""}
    assert "submission_1 or submission_2" in course.column("status")["01"]


def test_an_essay_is_no_rival_to_the_partners_program(course):
    course.grade(
        {"x_11_1_essay.pdf": "%PDF", "y_LATE_12_2_hog.py": "9 1"}, roster="id,partner\n11,12"
    )
    assert rows(course, "correctness", "late") == [("9", "late")] * 2


def test_a_student_with_two_partners_joins_nobody(course):
    course.gradescope(("9 1", ADA, BO), ("9 1", ADA, CY), ("9 1", ADA))
    assert len(set(rows(course, "feedback"))) == 3
    assert all("Ada X is also in" in status for (status,) in rows(course, "status"))


def test_one_email_under_two_names_is_one_student(course):
    course.gradescope(
        ("9 1", ("", "Ada", "ada@x.edu"), BO), ("8 1", ("", "Ada E", "ADA@x.edu"), CY)
    )
    assert "Ada is also in the submission submission_2" in course.column("status")["02"]
    assert "Ada E is also in the submission submission_1" in course.column("status")["03"]


def test_namesakes_without_ids_stay_apart(course):
    course.gradescope(*[("9 1", ("", "Sam Lee"))] * 2)
    assert len(set(rows(course, "feedback"))) == 2


def test_a_third_partner_who_has_only_a_name(course):
    course.gradescope(("9 1", ADA), ("9 1", BO))
    course.gradebook(roster="id,name,team\n01,Ada X,1\n02,Bo Y,1\n,Cy Z,1\n")
    assert rows(course, "name", "partners")[0] == ("Ada X", "Bo Y and Cy Z")


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(
    st.lists(
        st.tuples(st.sets(st.integers(1, 5), max_size=3), st.sampled_from("12")),
        min_size=1,
        max_size=6,
    )
)
def test_every_submission_is_in_one_pair_with_all_its_students(tmp_path_factory, cases):
    course = Course(tmp_path_factory.mktemp("pairs"))
    course.gradescope(*((f"{n} 1", *((id_, f"N{id_}") for id_ in sorted(ids))) for ids, n in cases))
    with course.marked() as marked:
        keys = sorted(part.key for pair in marked.pairs for part in pair.parts)
        assert keys == [f"submission_{n + 1}" for n in range(len(cases))]
        for pair in marked.pairs:
            named = {who.id for part in pair.parts for who in part.students}
            assert named == {who.id for who in pair.students} - {""}
            assert pair.ambiguous == (len({part.text_digest for part in pair.parts}) > 1)


@pytest.mark.parametrize("text", ["submission_2", "02", "2", "Bo Y", " y, BO "])
def test_a_student_is_found_however_staff_name_them(course, text):
    course.gradescope(("1 1", ADA), ("1 1", BO), ("1 1", CY))
    assert course.regrade(text, "9 1") == 0
    assert course.column() == {"01": "1", "02": "9", "03": "1"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ada", "Is it Ada X"),
        ("", "No submission"),
        ("Ada X", "submission_1 for Ada X; submission_2"),
    ],
)
def test_a_student_is_never_guessed(course, text, message):
    course.gradescope(("1 1", ADA), ("1 1", ("9", "Ada X")))
    assert course.regrade(text, "9 1") == 2 and message in course.said


def test_a_typed_name_has_one_key():
    assert len(set(map(typed_key, ["zoë  ng", "Zoë Ng", "Ng, Zoe\u0308"]))) == 1
    assert typed_key("Al An") != typed_key("Alan")
