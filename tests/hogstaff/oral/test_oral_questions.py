"""The oral questions, on files written in many ways: true keys, fair rounds, useful sheets."""

import functools
import re
import sys
from itertools import chain
from random import Random

import pytest
from helpers import classic, edited, solution
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from oral_checker import Checker, run, words
from oral_files import FILES, PLAIN

from hogkit.grading import results
from hogkit.style.starters import HOG
from hogstaff.demo.files import student_file
from hogstaff.official import Official
from hogstaff.oral.calls import draw_calls
from hogstaff.oral.excerpt import MOST_LINES, lines_to_show
from hogstaff.oral.ladder import set_paper
from hogstaff.oral.program import Program

# Marking these takes the grader many seconds, so their verdicts are dictated.
DICTATED = {"endless": "play", "stubborn": "roll_dice", "forgetful": "", "chancy": "roll_dice"}
KINDS = ["Trace", "Variable", "Change", "Change", "Strategy"]


@pytest.fixture(scope="module")
def official(tmp_path_factory):
    return Official.contained(tmp_path_factory.mktemp("marks"), sys.platform != "linux")


@pytest.fixture(scope="module")
def paper(official):
    @functools.cache
    def verdict(name):
        if name not in DICTATED:
            return official.grade("hog", "hog.py", FILES[name].encode()) if FILES[name] else None
        check = results.CheckResult("1.1", "", results.FAILED, 0, 1, results.Failure("Wrong."))
        lost = [
            results.ProblemResult(number, function, results.FAILED, [check])
            for number, function in enumerate(HOG.problems, 1)
            if function == DICTATED[name]
        ]
        return results.Result("hog", "hog.py", lost)

    @functools.cache
    def paper(name, students=2, seed="a"):
        return set_paper(official, FILES[name], verdict(name), students, seed)

    return paper


def everything(paper):
    return list(chain(*paper.rounds, paper.spare))


def said(question):
    return words(" ".join([question.text, *(f"{basis}: {text}" for basis, text in question.key)]))


def check(source, *papers):
    checker = Checker(source)
    for question in chain.from_iterable(map(everything, papers)):
        checker.check(question)
    return checker.checked


@pytest.mark.parametrize("name", ["plain", "recursive", "terse", "buggy", "raises"])
def test_working_code_gets_all_four_kinds_with_true_keys(paper, name):
    checked = check(FILES[name], paper(name), paper(name, 3, "b"))
    assert checked["trace"] == 10
    assert checked["variable"] == 5
    assert checked["change"] >= 5
    assert checked["branch"] >= 4


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("forgetful", {"trace", "variable", "change", "branch"}),
        ("chancy", {"trace", "change"}),
        ("tabled", {"trace", "variable", "change", "choice"}),
        ("endless", {"trace", "variable", "change", "branch"}),
        ("stubborn", {"trace", "variable", "change", "branch"}),
        ("half", {"trace", "variable", "change"}),
    ],
)
def test_awkward_code_still_gets_true_keys(paper, name, kinds):
    assert set(check(FILES[name], paper(name))) >= kinds


@settings(max_examples=4, deadline=None, derandomize=True, phases=[Phase.generate])
@given(seed=st.integers(0, 10**6), mistakes=st.sets(st.sampled_from(["stops-early", "not-zero"])))
def test_keys_are_true_for_any_mix_of_answers(official, seed, mistakes):
    source = student_file(Random(seed), mistakes)
    made = set_paper(official, source, None, 2, str(seed))
    assert [row[0].kind for row in made.rounds] == KINDS
    assert check(source, made)["variable"] == 2


def test_the_checker_notices_a_false_key(paper):
    for question in (row[0] for row in paper("plain").rounds):
        (basis, text), *rest = question.key
        false = re.sub("((?:returns|is) \x1f)", r"\g<1>9", text, count=1)
        with pytest.raises(AssertionError):
            Checker(PLAIN).check(
                type(question)(question.kind, question.text, [(basis, false), *rest])
            )


@pytest.mark.parametrize("name", FILES)
def test_every_file_gets_a_full_sheet_with_no_question_twice(paper, name):
    made = paper(name)
    assert [len(row) for row in made.rounds] == [2] * 5
    texts = [question.text for question in everything(made)]
    assert len(set(texts)) == len(texts)
    assert all(question.key for question in chain(*made.rounds))
    named = {int(n) for q in everything(made) for n in re.findall(r"[Ll]ine (\d+)", said(q))}
    assert named <= set(made.shown)


@pytest.mark.parametrize(("students", "rounds"), [(1, 5), (2, 5), (3, 4), (6, 4)])
def test_partners_get_different_questions_of_one_kind(paper, students, rounds):
    made = paper("plain", students)
    assert len(made.rounds) == rounds
    for row in made.rounds:
        assert len({question.text for question in row}) == students
        assert len({question.kind for question in row}) == 1
    # Each follows a game equally far.
    assert all("Strategy calls so far: 3" in said(question) for question in made.rounds[1])


def test_no_partner_gets_away_with_reading_a_turn_counter(paper):
    assert "turn += 1" in FILES["buggy"]
    assert not any("`turn` hold" in said(q) for q in paper("buggy", 3, "b").rounds[1])


def test_every_failed_problem_is_visited_with_the_rules_beside_their_code(paper):
    made = paper("buggy")
    visits = {q.kind: said(q) for q in everything(made) if q.kind.startswith("Problem")}
    assert {"Problem 1", "Problem 4", "Problem 5", "Problem 8"} <= set(visits)
    assert {question.kind for question in made.rounds[3]} == {"Problem 1", "Problem 4"}
    assert re.search(
        r"should return `1` after 3 rolls.*returns `1` after 1 roll", visits["Problem 1"]
    )
    assert re.search(r"should return `5`.*no swap.*Their code: It returns `0`", visits["Problem 8"])


def test_partners_who_share_one_bug_are_asked_different_things_about_it(paper):
    one, other = paper("raises").rounds[3]
    assert one.kind == other.kind == "Problem 8"
    assert one.text.split("? ")[-1] != other.text.split("? ")[-1]


def test_chance_is_never_shown_as_fact(paper):
    made = paper("chancy")
    assert all("no fixed result" in said(question) for question in made.rounds[3])
    for question in everything(made):
        if re.search(r"(roll_dice|\w+_strategy)\(\d", question.text):
            assert "Their code: It returns" not in said(question)
            assert question.kind not in ("Trace", "Variable", "Change")


def test_what_the_grader_saw_is_not_a_fact_if_it_rests_on_chance(official):
    change = ("make_averaged(roll_dice)(num_rolls, dice)", "make_averaged(roll_dice)(num_rolls)")
    source = edited(PLAIN, change)
    made = set_paper(official, source, official.grade("hog", "hog.py", source.encode()), 2, "a")
    assert all(q.kind == "Problem 6" and "may rest on chance" in said(q) for q in made.rounds[3])


def test_an_endless_loop_is_reported_and_its_first_turns_are_asked_about(paper):
    made = paper("endless")
    assert all("play(" in question.text for question in made.rounds[1])
    assert all("still going after 5,000 lines" in said(question) for question in made.rounds[3])


def test_a_syntax_error_leaves_the_other_functions_to_ask_about(paper):
    made, lines = paper("syntax"), FILES["syntax"].split("\n")
    line = lines.index("    if num_rolls = 0:") + 1
    assert all(f"stops at line {line}" in question.text for question in made.rounds[3])
    assert "can't read lines" in made.note
    # Mending the error changes none of the answers.
    mended = edited(FILES["syntax"], ("num_rolls = 0:", "num_rolls == 0:"))
    assert set(check(mended, made)) >= {"trace", "variable", "change"}


@pytest.mark.parametrize("name", ["unstarted", "garbage", "nothing"])
def test_without_code_the_questions_are_on_the_rules(paper, name):
    bases = {basis for question in everything(paper(name)) for basis, _ in question.key}
    assert "The rules" in bases
    assert "Their code" not in bases


@settings(max_examples=3, deadline=None, derandomize=True, phases=[Phase.generate])
@given(seed=st.integers())
def test_what_the_rules_say_is_what_a_right_file_does(seed):
    lines = classic("hog").split("\n")
    for call in chain.from_iterable(draw_calls(Random(seed)).values()):
        circumstances = re.search(r"\(with (.*)\)$", words(str(call)))
        value, rolls = run(lines, call.expression, circumstances and circumstances[1])
        assert value == str(call.value), call
        assert call.rolls in (None, rolls), call


def test_the_listing_keeps_their_work_and_drops_the_starter():
    source = student_file(Random(1))
    shown = [source.split("\n")[n - 1] for n in lines_to_show(Program(source), None, [])]
    starter = set(student_file(Random(1), last=0).split("\n"))
    assert set(source.split("\n")) - starter <= set(shown)
    assert not [line for line in shown if re.search('"""|>>>|assert |import ', line)]
    assert len(shown) < len(source.split("\n")) / 4
    assert not any("def winner" in line for line in shown)


def test_a_huge_file_gets_a_short_listing():
    source = PLAIN + "TABLE = [\n" + "    1,\n" * 3000 + "]\n" + "def f():\n" + "    f()\n" * 3000
    assert len(lines_to_show(Program(source), None, [])) == MOST_LINES


def test_a_table_built_at_import_is_used_but_a_game_played_there_is_not(paper):
    assert all("`final_strategy(" in words(q.text) for q in paper("tabled").rounds[-1])


def test_an_unclosed_docstring_still_leaves_their_lines_to_point_at(official):
    source = edited(PLAIN, ('for one turn."""', "for one turn."))
    line = source.split("\n").index("def play(strategy0, strategy1, goal=GOAL_SCORE):") + 1
    assert f"at line {line}" in set_paper(official, source, None, 1, "a").rounds[1][0].text


def test_a_strategy_that_builds_a_table_on_first_use_is_asked_about_real_choices(official):
    made = set_paper(official, solution("hog"), None, 1, "a")
    assert re.search(r"final_strategy\(\d+, \d+\)` rolls \d+ di", said(made.rounds[-1][0]))
