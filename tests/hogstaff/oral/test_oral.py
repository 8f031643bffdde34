"""`hogstaff oral`: sharing the pairs, the pages, and running it again."""

import re
from collections import Counter

import pytest
from helpers import classic, edited, rows_of, solution
from hypothesis import given, settings
from hypothesis import strategies as st
from oral_class import hand_in_code, pages, pairs, set_course, tas, text_of

from hogstaff.course.rubric import BANDS
from hogstaff.marking.official import Official
from hogstaff.marking.sandbox import probe
from hogstaff.oral import ladder, papers
from hogstaff.oral.schedule import share
from hogstaff.similar import Passage

HOSTILE = "</td><script>alert(1)</script>"


def test_pairs_are_shared_evenly_and_each_ta_gets_one_file(course):
    pairs(course, 7)
    assert course.oral("--tas", "Kim, Lee", "Zoë Ng", "kim") == 0
    assert Counter(tas(course).values()) == {"Kim": 3, "Lee": 2, "Zoë Ng": 2}
    written = pages(course)
    assert len(written) == 2 * (7 + 3) + 1
    for page in (written["ta-kim.html"], written["keys-kim.html"]):
        # A table's head is what a browser prints again on every page.
        heads = re.findall(r"<article>\s*<table[^>]*>\s*<thead>(.*?)</thead>", page)
        assert [text_of(head)[:15] for head in heads] == [f"Ann {n} and Ben {n}" for n in (1, 4, 7)]
    links = re.findall(r'href="([^"]*)"', written["index.html"])
    assert set(links) == {*written, "../scores.csv", "../class.html"}
    assert [row["oral"] for row in rows_of(course.scores)] == [""] * 14


@settings(derandomize=True, database=None, max_examples=50)
@given(st.integers(0, 30), st.integers(0, 30), st.integers(1, 6))
def test_latecomers_keep_the_shares_even(early, late, staff):
    names = [f"TA {n}" for n in range(staff)]
    first = share(map(str, range(early)), names, {})
    second = share(map(str, reversed(range(early + late))), names, first)
    loads = [list(second.values()).count(name) for name in names]
    assert first.items() <= second.items()
    assert sum(loads) == early + late
    assert max(loads) - min(loads) <= 1


def test_running_again_keeps_tas_questions_and_what_was_typed(course, monkeypatch):
    pairs(course, 3)
    course.oral("--tas", "Kim", "Lee")
    before, assigned = pages(course), tas(course)
    course.type_in(["11"], oral="17", comment="Good, on the whole")
    pairs(course, 4)
    assert course.oral("--tas", "lee", "Kim") == 0
    assert "Set questions for 1 pair; 3 keep theirs" in course.said
    assert tas(course) == {**assigned, "submission_4": "lee"}
    assert pages(course)["pairs/submission_1.html"] == before["pairs/submission_1.html"]
    assert (rows_of(course.scores)[0]["oral"], rows_of(course.scores)[0]["comment"]) == (
        "17",
        "Good, on the whole",
    )
    monkeypatch.delattr(Official, "probed")  # With nothing new, no code is run.
    assert course.oral() == 0


def test_a_pair_moves_when_its_ta_cells_change_and_no_stale_page_stays(course):
    pairs(course, 2)
    course.oral("--tas", "Kim", "Lee")
    course.type_in(["21", "22"], ta="Kim")
    assert course.oral("--tas", "Kim", "Lee") == 0
    assert "not shared evenly" in course.said
    assert pages(course)["ta-kim.html"].count("<article>") == 2
    assert "ta-lee.html" not in pages(course)


def test_an_edited_sheet_is_kept(course):
    pairs(course, 1)
    course.oral("--tas", "Kim")
    sheet = course.out / "oral" / "pairs" / "submission_1.html"
    sheet.write_text("My notes", encoding="utf-8")
    course.oral()
    course.oral()
    assert pages(course)["pairs/submission_1.edited-1.html"] == "My notes"


def test_a_roster_adds_the_partner_and_says_what_to_print_again(course):
    course.canvas({"exampleada_11": "17 3"})
    course.oral("--tas", "Kim")
    assert "give --roster" in course.said
    roster = course.file("roster.csv", "id,name,pair\n11,Ada Example,A\n12,Bo Sample,A\n")
    assert course.oral("--roster", roster) == 0
    assert "Print these again" in course.said
    assert "Ada Example and Bo Sample" in pages(course)["pairs/exampleada_11.html"]
    assert [row["ta"] for row in rows_of(course.scores)] == ["Kim", "Kim"]


def test_the_key_and_the_bands_are_not_on_the_students_pages(course):
    source = edited(classic("hog"), ("total += outcome", f"total += outcome  # {HOSTILE}"))
    hand_in_code(course, source, names=[("1", HOSTILE), ("2", "Bo\u202eSample")])
    assert course.oral("--tas", f"../{HOSTILE}") == 0
    written = pages(course)
    assert len(written) == 5
    assert not any("<script" in page or "\u202e" in page for page in written.values())
    theirs, key = (text_of(written[f"{kind}/submission_1.html"]) for kind in ("pairs", "keys"))
    [all_theirs] = [text_of(page) for name, page in written.items() if name.startswith("ta-")]
    line = source.split("\n").index("    pig_out = False") + 1
    assert f"{line} pig_out = False" in theirs
    assert theirs.count(HOSTILE) >= 2
    assert "Their code:" in key
    assert not re.search(
        "Their code:|The rules:|Correctness|The student can|Spare", theirs + all_theirs
    )
    assert all(band.marks + band.can in key for band in BANDS)


def test_pig_has_a_score_sheet_and_no_oral_sheets(course):
    course.canvas({"exampleada_11": "30 5"}, game="pig")
    assert course.oral() == 0
    assert "Pig has no oral part" in course.said
    [row] = rows_of(course.scores)
    assert "style_override" in row
    assert "oral" not in row
    assert not (course.out / "oral").exists()


@pytest.mark.parametrize(
    ("marks", "arguments", "message"),
    [
        (None, ["--tas", "Kim"], "holds no graded class"),
        ("waiting", ["--tas", "Kim"], "1 submission not graded yet"),
        ("17 3", [], "no TA yet for 1 pair"),
        ("17 3", ["--tas", "Kim", "--minutes", "10"], "need --slots"),
        ("17 3", ["--slots", "absent.csv", "--minutes", "0"], "5 to 120"),
        ("17 3", ["--slots", "absent.csv"], "absent.csv"),
        ("17 3", ["--tas", " , "], "no TA yet for 1 pair"),
        ("17 3", ["--tas", "Kim", "--roster", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(course, marks, arguments, message):
    if marks:
        course.canvas({"exampleada_11": marks})
    assert course.oral(*arguments) == 2
    assert message in course.said
    assert not course.scores.exists()
    assert not (course.out / "oral").exists()


def test_a_host_that_cannot_contain_code_needs_the_flag(course, monkeypatch):
    pairs(course, 1)
    monkeypatch.setattr(probe, "warning", lambda protections: "Code could get out.")
    assert course.oral("--tas", "Kim", flags=[]) == 2
    assert "--uncontained" in course.said
    assert course.oral("--tas", "Kim", flags=["--uncontained"]) == 0


def test_the_tas_are_remembered_and_sheets_that_are_out_of_date_are_named(course):
    pairs(course, 1)
    course.oral("--tas", "Kim", "Lee")
    assert course.gradebook() == 1 and "has changed since" not in course.said
    pairs(course, 2)
    assert "The class has changed since `hogstaff oral`" in course.said
    assert course.oral() == 0 and list(tas(course).values()) == ["Kim", "Lee"]
    assert course.gradebook() == 1 and "has changed since" not in course.said


def test_a_file_that_cannot_be_followed_does_not_hold_up_the_class(course, monkeypatch):
    hand_in_code(course, classic("hog"))

    def traces(runner, functions):
        if runner.program.functions:
            raise RecursionError
        return iter(())

    monkeypatch.setattr(ladder, "traces", traces)
    assert course.oral("--tas", "Kim") == 0
    sheet = text_of(pages(course)["pairs/submission_1.html"])
    assert "could not follow this file" in pages(course)["keys/submission_1.html"]
    assert "could not follow" in course.said
    assert "pig_out = False" in sheet
    assert "Swine Swap: if after a turn either score is exactly double" in sheet
    monkeypatch.undo()
    assert course.oral("--new-questions") == 0 and "Print these again" in course.said
    assert "could not follow" not in pages(course)["keys/submission_1.html"]


def test_the_bands_scale_and_a_course_with_no_oral_gets_no_sheets(course):
    pairs(course, 1)
    set_course(course, "points: {oral: 0}")
    assert course.oral() == 0
    assert "`oral: 0`, so there are no sheets" in course.said
    assert not (course.out / "oral").exists()
    set_course(course, "points: {oral: 10}")
    course.oral("--tas", "Kim")
    key = text_of(pages(course)["keys/submission_1.html"])
    assert "9–10explain every" in key
    assert "_____ / 10" in key


def test_only_the_key_says_that_a_passage_is_shared(course):
    hand_in_code(course, classic("hog"), solution("hog").replace("chances", "odds"))
    assert course.oral("--tas", "Kim") == 0
    written = {name: text_of(page) for name, page in pages(course).items()}
    told = {name for name, page in written.items() if "with our solution" in page}
    assert told >= {"keys/submission_2.html", "keys-kim.html"}
    assert all(name.startswith("keys") for name in told)
    assert "Question 3 is on that code" in written["keys/submission_2.html"]
    assert not re.search("Shared|shares|our solution", written["ta-kim.html"])
    set_course(course, "points: {final_strategy: 0}")
    course.oral()
    key = text_of(pages(course)["keys/submission_2.html"])
    assert "In place of" not in key
    assert "final_strategy" not in key


def test_a_passage_found_after_printing_changes_the_key_and_not_the_sheet(course, monkeypatch):
    pairs(course, 2)
    course.oral("--tas", "Kim")
    before = pages(course)
    found = {"submission_1": [Passage(40, 52, "submission_2")]}
    monkeypatch.setattr(papers, "shared_passages", lambda *_: found)
    course.oral()
    assert pages(course)["ta-kim.html"] == before["ta-kim.html"]
    key = text_of(pages(course)["keys/submission_1.html"])
    assert "lines 40–52 with the work of Ann 2 and Ben 2. In place of the last question" in key
