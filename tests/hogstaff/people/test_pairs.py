"""However many partners hand in, a pair is one submission, and nobody is lost or doubled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff import StaffError
from hogstaff.people import Student, Submission, flag_repeats, pair_up, typed_key, whose

ADA, BO, CY = (Student(f"0{n}", name) for n, name in enumerate(["Ada X", "Bo Y", "Cy Z"], 1))


def handed_in(key, *students, file="same", **facts):
    name = " and ".join(map(str, students))
    return Submission(key, name, "gradescope", students, text_digest=file, **facts)


def pairs(*submissions, roster=None):
    return pair_up(flag_repeats(submissions), roster).submissions


@pytest.mark.parametrize("second", [(ADA, BO), (BO, ADA), (BO,)])
def test_the_same_file_twice_counts_once_and_on_time(second):
    (pair,) = pairs(handed_in("a", ADA, BO, late=True), handed_in("b", *second))
    assert (pair.key, pair.students, pair.late, pair.doubts) == ("a", (ADA, BO), False, ())
    assert [part.key for part in pair.parts] == ["a", "b"] and not pair.reason


def test_differing_files_wait_for_a_person():
    (pair,) = pairs(handed_in("a", ADA, BO), handed_in("b", BO, file="other"))
    assert pair.ambiguous and "a or b" in pair.doubts[0]
    with pytest.raises(StaffError, match="handed in different files"):
        pair.read()


def test_an_essay_is_no_rival_to_the_partners_program():
    essay = handed_in("a", ADA, BO, file="", reason="No hog.py.")
    (pair,) = pairs(essay, handed_in("b", ADA, BO, late=True))
    assert (pair.reason, pair.text_digest, pair.late) == ("", "same", True)


def test_a_student_with_two_partners_joins_nobody():
    found = pairs(handed_in("a", ADA, BO), handed_in("b", ADA, CY), handed_in("c", ADA))
    assert len(found) == 3 and all("Ada X is also in" in one.doubts[0] for one in found)


def test_namesakes_without_ids_stay_apart():
    sam = Student("", "Sam Lee")
    assert len(pairs(handed_in("a", sam), handed_in("b", sam))) == 2


def test_a_third_partner_who_has_only_a_name(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name,team\n01,Ada X,1\n02,Bo Y,1\n,Cy Z,1\n")
    (pair,) = pairs(handed_in("a", ADA), handed_in("b", BO), roster=tmp_path / "roster.csv")
    assert pair.name == "Ada X and Bo Y and Cy Z"


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(
    st.lists(st.tuples(st.sets(st.integers(1, 5), max_size=3), st.sampled_from("xy")), max_size=6)
)
def test_every_submission_is_in_one_pair_with_all_its_students(cases):
    submissions = [
        handed_in(f"k{n}", *(Student(str(id_), f"N{id_}") for id_ in sorted(ids)), file=file)
        for n, (ids, file) in enumerate(cases)
    ]
    found = pairs(*submissions)
    assert sorted(part.key for one in found for part in one.parts) == [s.key for s in submissions]
    for pair in found:
        assert {student for part in pair.parts for student in part.students} == set(pair.students)
        assert pair.ambiguous == (len({part.text_digest for part in pair.parts}) > 1)


@pytest.mark.parametrize("text", ["b", "02", "2", "Bo Y", " y, BO "])
def test_a_student_is_found_however_staff_name_them(text):
    found = pairs(handed_in("a", ADA), handed_in("b", BO), handed_in("c", CY))
    assert whose(text, found) == (found[1], {"b"})


@pytest.mark.parametrize(
    ("text", "message"),
    [("Ada", "Is it Ada X"), ("", "No submission"), ("Ada X", "a for .*; b for")],
)
def test_a_student_is_never_guessed(text, message):
    with pytest.raises(StaffError, match=message):
        whose(text, pairs(handed_in("a", ADA), handed_in("b", Student("9", "Ada X"))))


def test_a_typed_name_has_one_key():
    assert len(set(map(typed_key, ["zoë  ng", "Zoë Ng", "Ng, Zoe\u0308"]))) == 1
    assert typed_key("Al An") != typed_key("Alan")
