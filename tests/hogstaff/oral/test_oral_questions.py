"""The oral questions, on files written in many ways: true keys, fair rounds, useful sheets."""

import functools
import re
from dataclasses import replace
from itertools import chain
from random import Random
from textwrap import dedent

import pytest
from helpers import classic, edited, redefined, solution
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from oral_checker import Checker, run, words
from oral_files import FILES, PLAIN

import hog_grader
from hogkit.grading import results
from hogkit.grading.assignment import Assignment, Problem
from hogstaff.course import Course
from hogstaff.course.rules import compile_rules
from hogstaff.demo import student_file
from hogstaff.marking.official import Official
from hogstaff.oral.ask.call import HIGHER_ORDER
from hogstaff.oral.calls import draw_calls
from hogstaff.oral.excerpt import MOST_LINES, lines_to_show
from hogstaff.oral.ladder import MOST_SPARE, set_paper
from hogstaff.oral.program import HogFile

# Marking these takes the grader many seconds, so their verdicts are dictated.
DICTATED = {"endless": "play", "stubborn": "roll_dice", "forgetful": "", "chancy": "roll_dice"}
FRESH = [
    {"bacon": "digit-gap 3", "wild": "sum-multiple 5", "swap": "gap 25"},
    {"bacon": "largest-digit 3", "wild": "either-ends 7", "swap": "ones-total 15"},
]


@pytest.fixture(scope="module")
def official(tmp_path_factory):
    return Official.probed("", Course(), tmp_path_factory.mktemp("marks"))


@pytest.fixture(scope="module")
def paper(official):
    @functools.cache
    def verdict(name):
        if name not in DICTATED:
            return official.grade("hog", "hog.py", FILES[name].encode()) if FILES[name] else None
        check = results.CheckResult("1.1", "", results.FAILED, 0, 1, results.Failure("Wrong."))
        lost = [
            results.ProblemResult(problem.number, problem.name, results.FAILED, [check])
            for problem in hog_grader.PROBLEMS
            if problem.name == DICTATED[name]
        ]
        return results.Result("hog", "hog.py", lost)

    @functools.cache
    def paper(name, students=2, seed="a", on=""):
        shared = [HogFile(FILES[name], Course()).span(on)] if on else []
        return set_paper(
            Course(), official, FILES[name], verdict(name), students, seed, shared=shared
        )

    return paper


def everything(paper):
    return list(chain(*paper.rounds, paper.spare))


def fresh_course(choice):
    return Course(rules=compile_rules(choice, (0.6, 0.61, 0.62)))


def said(question):
    return words(" ".join([question.text, *(f"{basis}: {text}" for basis, text in question.key)]))


def check(source, *papers):
    checker = Checker(source)
    for question in chain.from_iterable(map(everything, papers)):
        checker.check(question)
    return checker.checked


@pytest.mark.parametrize("name", ["plain", "recursive", "terse", "buggy", "raises"])
def test_working_code_gets_every_kind_with_true_keys(paper, name):
    made = paper(name), paper(name, 3, "b", "final_strategy"), paper(name, 3, "c", "roll_dice")
    checked = check(FILES[name], *made)
    assert checked["trace"] >= 8
    assert checked["variable"] + checked["failure"] + checked["error"] >= 8
    assert checked["change"] >= 2
    assert checked["branch"] >= 3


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
    assert set(check(FILES[name], paper(name), paper(name, on="play"))) >= kinds


@settings(max_examples=4, deadline=None, derandomize=True, phases=[Phase.generate])
@given(seed=st.integers(0, 10**6), mistakes=st.sets(st.sampled_from(["stops-early", "not-zero"])))
def test_keys_are_true_for_any_mix_of_answers(official, seed, mistakes):
    source = student_file(Random(seed), mistakes)
    made = set_paper(Course(), official, source, None, 2, str(seed))
    assert [row[0].kind for row in made.rounds[:2]] == ["Variable", HIGHER_ORDER]
    assert check(source, made)["variable"] >= 2


def test_the_checker_notices_a_false_key(paper):
    for question in everything(paper("plain", on="swap_strategy")):
        (basis, text), *rest = question.key
        false = re.sub("((?:returns|is) \x1f)", r"\g<1>9", text, count=1)
        with pytest.raises(AssertionError):
            Checker(PLAIN).check(
                type(question)(question.kind, question.text, [(basis, false), *rest])
            )


@pytest.mark.parametrize("name", FILES)
def test_every_file_gets_a_full_sheet_with_no_question_twice(paper, name):
    made = paper(name)
    assert [len(row) for row in made.rounds] == [2] * 3
    assert len(made.spare) <= MOST_SPARE
    assert all("make_averaged(" in question.text for question in made.rounds[1])
    assert all(re.sub("`.*?`", "", words(q.text)).count("?") == 1 for q in everything(made))
    texts = [question.text for question in everything(made)]
    assert len(set(texts)) == len(texts)
    assert all(question.key for question in everything(made))
    named = {int(n) for q in everything(made) for n in re.findall(r"[Ll]ine (\d+)", said(q))}
    assert named <= set(made.shown)


@pytest.mark.parametrize("students", [1, 2, 3, 6])
def test_partners_get_different_questions_of_one_kind(paper, students):
    made = paper("plain", students, on="swap_strategy")
    assert len(made.rounds) == 3
    for row in made.rounds:
        assert len({question.text for question in row}) == students
        assert len({question.kind for question in row}) == 1
    # Each follows a game equally far.
    assert all("Strategy calls so far: 3" in said(question) for question in made.rounds[0])


def test_no_partner_gets_away_with_reading_a_turn_counter(official):
    assert "turn += 1" in FILES["buggy"]
    first = set_paper(Course(), official, FILES["buggy"], None, 3, "b").rounds[0]
    assert all(q.kind == "Variable" and "`turn` hold" not in said(q) for q in first)


def test_every_failed_problem_is_visited_with_the_rules_beside_their_code(paper):
    made = paper("buggy")
    visits = {q.kind: said(q) for q in everything(made) if q.kind.startswith("Problem")}
    assert {"Problem 1", "Problem 4", "Problem 5", "Problem 8"} <= set(visits)
    assert {question.kind for question in made.rounds[0]} == {"Problem 1", "Problem 4"}
    assert re.search(
        r"returns `1` after 1 roll.*should return `1` after 3 rolls", visits["Problem 1"]
    )
    assert not any("Which line" in visit for visit in visits.values())
    assert re.search(r"Their code: It returns `0`.*should return `5`.*no swap", visits["Problem 8"])


def test_partners_who_share_one_bug_get_a_call_each_that_shows_it(paper):
    one, other = paper("raises").rounds[0]
    assert one.kind == other.kind == "Problem 8"
    assert one.text != other.text


def test_chance_is_never_shown_as_fact(paper):
    made = paper("chancy")
    assert all("no fixed result" in said(question) for question in made.rounds[0])
    for question in everything(made):
        if re.search(r"(roll_dice|\w+_strategy)\(\d", question.text):
            assert "Their code: It returns" not in said(question)
            assert question.kind not in ("Trace", "Variable", "Change")


def test_what_the_grader_saw_is_not_a_fact_if_it_rests_on_chance(official):
    change = ("make_averaged(roll_dice)(num_rolls, dice)", "make_averaged(roll_dice)(num_rolls)")
    source = edited(PLAIN, change)
    made = set_paper(
        Course(), official, source, official.grade("hog", "hog.py", source.encode()), 2, "a"
    )
    [visit] = [question for question in made.rounds[0] if question.kind == "Problem 6"]
    assert "may rest on chance" in said(visit)


def test_an_endless_loop_is_reported_and_its_first_turns_are_asked_about(paper):
    made = paper("endless")
    turns = paper("endless", on="play").rounds[2]
    assert all(question.kind == "Variable" and "play(" in question.text for question in turns)
    assert all("still going after 5,000 lines" in said(question) for question in made.rounds[0])


def test_a_syntax_error_leaves_the_other_functions_to_ask_about(paper):
    made, lines = paper("syntax"), FILES["syntax"].split("\n")
    line = lines.index("    if num_rolls = 0:") + 1
    assert any(f"stops at line {line}" in question.text for question in made.rounds[0])
    assert "can't read lines" in made.note
    # Mending the error changes none of the answers.
    mended = edited(FILES["syntax"], ("num_rolls = 0:", "num_rolls == 0:"))
    assert set(check(mended, made)) >= {"trace", "variable", "change"}


@pytest.mark.parametrize("name", ["unstarted", "garbage", "nothing"])
def test_without_code_the_questions_are_on_the_rules(paper, name):
    bases = {basis for question in everything(paper(name)) for basis, _ in question.key}
    assert "The rules" in bases
    assert "Their code" not in bases


@pytest.mark.parametrize("choice", [{}, *FRESH])
@settings(max_examples=2, deadline=None, derandomize=True, phases=[Phase.generate])
@given(seed=st.integers())
def test_what_the_rules_say_is_what_a_right_file_does(choice, seed):
    course = fresh_course(choice)
    right = re.sub('(?s)""".*?"""', "pass", course.solution("hog")) if choice else classic("hog")
    lines = right.split("\n")
    for call in chain.from_iterable(draw_calls(Random(seed), course.rules).values()):
        circumstances = re.search(r"\(with (.*)\)$", words(str(call)))
        value, rolls = run(lines, call.expression, circumstances and circumstances[1])
        assert value == str(call.value), call
        assert call.rolls in (None, rolls), call


def test_the_listing_keeps_their_work_and_drops_the_starter():
    source = student_file(Random(1))
    shown = [source.split("\n")[n - 1] for n in lines_to_show(HogFile(source, Course()), None, [])]
    starter = set(student_file(Random(1), last=0).split("\n"))
    assert set(source.split("\n")) - starter <= set(shown)
    assert not [line for line in shown if re.search('"""|>>>|assert |import ', line)]
    assert len(shown) < len(source.split("\n")) / 4
    assert not any("def winner" in line for line in shown)


def test_a_huge_file_gets_a_short_listing():
    source = PLAIN + "TABLE = [\n" + "    1,\n" * 3000 + "]\n" + "def f():\n" + "    f()\n" * 3000
    assert len(lines_to_show(HogFile(source, Course()), None, [])) == MOST_LINES


def test_a_table_built_at_import_is_used_but_a_game_played_there_is_not(paper):
    last = paper("tabled", on="final_strategy").rounds[-1]
    assert all("`final_strategy(" in words(q.text) for q in last)


def test_an_unclosed_docstring_still_leaves_their_lines_to_point_at(official):
    source = edited(PLAIN, ('for one turn."""', "for one turn."))
    line = source.split("\n").index("def make_averaged(fn, num_samples=1000):") + 1
    assert f"line {line}" in set_paper(Course(), official, source, None, 1, "a").rounds[1][0].text


def test_a_strategy_that_builds_a_table_on_first_use_is_asked_about_its_helpers(official):
    source = solution("hog")
    planner = HogFile(source, Course()).span("plan_best_rolls")
    made = set_paper(Course(), official, source, None, 2, "a", shared=[planner])
    assert all("It is used by `final_strategy`" in said(question) for question in made.rounds[-1])
    check(source, made)


@pytest.mark.parametrize("function", [problem.name for problem in hog_grader.PROBLEMS])
def test_each_partner_is_asked_about_a_shared_passage_wherever_it_is(paper, function):
    made, passage = paper("plain", on=function), HogFile(PLAIN, Course()).span(function)
    assert all(q.lines and set(q.lines) <= set(passage) for q in made.rounds[-1])
    check(PLAIN, made)


def test_the_key_quotes_the_lines_that_are_to_be_explained(paper):
    for question in paper("plain", on="max_scoring_num_rolls").rounds[-1]:
        quoted = [words(text) for basis, text in question.key if basis == "The lines"]
        theirs = dedent("\n".join(PLAIN.splitlines()[n - 1] for n in question.lines))
        assert "\n".join(quoted).replace("`", "") == f"\n{theirs}"
        assert "worded as below" not in said(question)


def test_a_traces_key_gives_the_working_and_never_mixes_two_functions_variables(paper):
    [key] = [said(q) for q in paper("plain").rounds[1] if "roll_dice" in q.text]
    assert re.findall(r"`(\w+) = ", key) == ["result"]
    assert re.search(r"The rules: That is right: the mean of \d+, \d+\.", key)


def test_questions_on_a_shared_passage_are_those_that_any_pair_could_get(paper):
    usual = paper("plain")
    [function] = {
        HogFile(PLAIN, Course()).owners[question.lines[0]] for question in usual.rounds[-1]
    }
    shared = paper("plain", on=function)
    assert usual.rounds[:2] == shared.rounds[:2]
    assert {q.kind for q in usual.rounds[-1]} == {q.kind for q in shared.rounds[-1]}


def test_a_classic_answer_is_held_against_the_courses_own_rules(official):
    fresh = replace(official, course=fresh_course(FRESH[0]))
    made = set_paper(
        fresh.course, fresh, PLAIN, fresh.grade("hog", "hog.py", PLAIN.encode()), 2, "a"
    )
    keys = " ".join(map(said, made.rounds[0]))
    assert re.search(r"It should return `\w+`: .*multiple of 5", keys)
    assert not re.search(
        "multiple of 7|largest digit|double", " ".join(map(said, everything(made)))
    )
    assert check(PLAIN, made)["failure"] >= 2


def test_a_strategy_that_is_only_weak_is_not_said_to_break_a_rule(official):
    source = redefined(PLAIN, "def final_strategy(score, opponent_score):\n    return 6 + 0\n")
    result = official.grade("hog", "hog.py", source.encode())
    assert result.problems[-1].failure.diagnosis == "win-rate-too-low"
    made = set_paper(Course(), official, source, result, 2, "a")
    assert not re.search("lost points|in range", " ".join(map(said, everything(made))))


def test_an_optional_problem_is_never_asked_about(official):
    optional = ["make_averaged", "max_scoring_num_rolls", "final_strategy"]
    course = Course(points=dict.fromkeys(optional, 0))
    shared = [HogFile(PLAIN, Course()).span("final_strategy")]
    made = set_paper(course, official, PLAIN, None, 2, "a", shared)
    assert not re.search("|".join(optional), " ".join(map(said, everything(made))))
    assert all("`always_roll(" in words(question.text) for question in made.rounds[1])
    assert set(HogFile(PLAIN, Course()).span("always_roll")) <= set(made.shown)


def test_a_new_problem_is_asked_about_from_its_docstring(official):
    added = 'def lead(a, b):\n    """Problem 10. The gap.\n\n    >>> lead(7, 3)\n    4\n    """\n'

    class Longer(Course):
        def assignment(self, game):
            row = Problem(10, "lead(a, b)", [(1, print)])
            return Assignment(hog_grader.PROJECT, [*hog_grader.PROBLEMS, row])

        def solution(self, game):
            return super().solution(game) + added + "    return a - b\n"

    check = results.CheckResult("10", "", results.FAILED, 0, 1, results.Failure("Wrong."))
    result = results.Result("hog", "", [results.ProblemResult(10, "lead", results.FAILED, [check])])
    made = set_paper(Longer(), official, PLAIN + added + "    return b - a\n", result, 1, "a")
    assert re.search(r"lead\(7, 3\).*returns `-4`.*should return `4`", said(made.rounds[0][0]))
