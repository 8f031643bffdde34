"""The oral questions, on files written in many ways: true keys, fair rounds, useful sheets."""

import functools
import re
from dataclasses import replace
from itertools import chain
from random import Random

import pytest
from helpers import classic, edited, redefined, solution
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from oral_checker import Checker, run, words
from oral_files import FILES, ONE_BUG, PLAIN, STRATEGIES

import hog_grader
from hogkit.author import Problem
from hogkit.engine import report, results
from hogkit.engine.assignment import Assignment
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
LAST_SWAP_LEFT_OUT = "if max(score0, score1) == 2 * min(score0, score1) < 100:"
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
    assert checked["trace"] >= 5
    assert checked["variable"] >= 2
    assert checked["change"] >= 2
    assert checked["choice"] >= 8
    assert checked["branch"] >= 3 or name == "terse"  # Which has no if.


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("forgetful", {"trace", "variable", "change", "branch"}),
        ("chancy", {"trace", "change", "chance"}),
        ("tabled", {"trace", "variable", "change", "chance"}),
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
    assert [row[0].kind for row in made.rounds[:2]] == [HIGHER_ORDER, "Strategy"]
    assert check(source, made)["choice"] >= 2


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
    wrote_one = name not in ("half", "unstarted", "garbage", "nothing")
    topic = "final_strategy(" if wrote_one else "make_averaged("
    assert all(topic in question.text for question in made.rounds[1])
    assert all(re.search("Their code|The rules|The grader", said(q)) for q in everything(made))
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


def test_without_a_strategy_partners_follow_a_game_equally_far(official):
    course = Course(points={"final_strategy": 0})
    first = set_paper(course, official, PLAIN, None, 6, "a").rounds[0]
    assert all("Strategy calls so far: 3" in said(question) for question in first)


def test_no_partner_gets_away_with_reading_a_turn_counter(official):
    source = FILES["buggy"].replace("< 100 and second < 100", "< goal and second < goal")
    assert "turn += 1" in source
    first = set_paper(Course(points={"final_strategy": 0}), official, source, None, 3, "b").rounds[
        0
    ]
    assert all("`play(" in said(question) for question in first)
    assert all(q.kind == "Variable" and "`turn` hold" not in said(q) for q in first)


def graded_paper(official, source, students=2):
    result = official.grade("hog", "hog.py", source.encode())
    return result, set_paper(Course(), official, source, result, students, "a")


def visits(paper):
    return {q.kind: q for q in everything(paper) if q.kind.startswith("Problem")}


def test_each_bug_is_asked_about_on_the_graders_own_case(official):
    result, made = graded_paper(official, FILES["buggy"])
    assert set(visits(made)) == {"Problem 1", "Problem 4", "Problem 5", "Problem 8"}
    assert {question.kind for question in made.rounds[0]} == {"Problem 1", "Problem 4"}
    for problem in (problem for problem in result.problems if problem.failure):
        question, failure = visits(made)[f"Problem {problem.number}"], problem.failure
        assert report.show_case(failure) in question.text
        assert question.ran == failure.ran != []
        told = (failure.what, failure.expected, failure.actual, failure.cause)
        assert all(text in said(question) for text in told)
        assert failure.cause not in question.text
        is_retried = problem.name in ("play", "swap_strategy")
        assert ("Take `roll_dice` to be right" in words(question.text)) == is_retried
        assert ("That run had our `roll_dice`" in said(question)) == is_retried


def test_of_two_slips_in_one_function_a_key_names_only_that_of_its_case(official):
    source = edited(
        PLAIN,
        ("while score0 < goal and score1 < goal:", "while score0 < 100 and score1 < 100:"),
        ("if score0 == 2 * score1 or score1 == 2 * score0:", LAST_SWAP_LEFT_OUT),
    )
    _, made = graded_paper(official, source)
    [visit] = visits(made).values()
    assert re.search(
        "In a game to 100.*Swine Swap applies.*the last turn's is missing", said(visit)
    )
    assert "the last turn's is missing" not in " ".join(
        said(q) for q in everything(made) if q != visit
    )


def test_no_partner_steps_through_the_bug_that_the_other_is_asked_about(official):
    source = edited(PLAIN, ("return result / num_samples", "return round(result / num_samples, 1)"))
    first = graded_paper(official, source)[1].rounds[0]
    assert [q.kind for q in first if "make_averaged" in q.text] == ["Problem 5"]


def test_a_question_does_not_give_its_answer_away(official):
    source = edited(PLAIN, ("% 7 == 0:", "% 7 == 1:"))
    visit = visits(graded_paper(official, source)[1])["Problem 3"]
    assert "select_dice(0, 0)" in visit.text and "should be" not in visit.text


def test_a_result_from_an_older_release_gives_no_cause_that_it_cannot_vouch_for(official):
    old = results.Failure("Turn 2: it went on.", ["import hog", "replay(hog.play, [[3], [6]])"])
    check = results.CheckResult("4.1", "", results.FAILED, 0, 1, old.because("a", "Another's."))
    lost = results.Result("hog", "", [results.ProblemResult(4, "play", results.FAILED, [check])])
    [visit] = visits(set_paper(Course(), official, PLAIN, lost, 2, "a")).values()
    assert "Turn 2: it went on." in said(visit)
    assert not re.search("replay|Another's", said(visit))


@pytest.mark.parametrize("name", ONE_BUG)
def test_only_one_partner_gets_a_bug_however_often_it_shows(official, name):
    source = edited(PLAIN, *ONE_BUG[name])
    _, made = graded_paper(official, source)
    assert len([q for q in everything(made) if "lost points" in q.text]) == 1
    assert sum(question.kind == HIGHER_ORDER for question in made.rounds[0]) == 1
    assert "It should return" not in " ".join(map(said, everything(made)))
    check(source, made)


@pytest.mark.parametrize("shape", STRATEGIES)
def test_each_partner_is_asked_about_their_strategy_whatever_its_shape(official, shape):
    text, told = STRATEGIES[shape]
    source = f"{PLAIN}\n\n{text}\n"
    shared = [HogFile(source, Course()).span("roll_dice")]
    made = set_paper(Course(), official, source, None, 2, "a", shared)
    for question in made.rounds[1]:
        assert "`final_strategy(" in words(question.text)
        assert re.search(told, " ".join([said(question), *question.ran]))
    assert all(set(question.lines) <= set(shared[0]) for question in made.rounds[2])
    if shape not in ("unreadable", "slow import"):
        check(source, made)
    assert ("slow to import" in made.note) == (shape == "slow import")


def test_chance_is_never_shown_as_fact(paper):
    made = paper("chancy")
    assert "may rest on chance" in said(visits(made)["Problem 1"])
    for question in everything(paper("chancy", on="bacon_strategy")) + everything(made):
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


def test_an_endless_loop_is_one_partners_question_even_if_it_is_shared(official):
    result = official.grade("hog", "hog.py", FILES["endless"].encode())
    shared = [HogFile(FILES["endless"], Course()).span("play")]
    made = set_paper(Course(), official, FILES["endless"], result, 2, "a", shared)
    assert [q.kind for q in everything(made) if "`play" in words(q.text)] == ["Problem 4"]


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


def test_a_table_built_at_import_is_used_and_a_line_left_out_is_named(paper):
    made, last = paper("tabled", on="final_strategy"), FILES["tabled"].count("\n")
    assert all("`final_strategy(" in words(q.text) for q in made.rounds[-1])
    assert f"can't import line {last}" in made.note


def test_an_unclosed_docstring_still_leaves_their_lines_to_point_at(official):
    source = edited(PLAIN, ('for one turn."""', "for one turn."))
    line = source.split("\n").index("def make_averaged(fn, num_samples=1000):") + 1
    assert f"line {line}" in set_paper(Course(), official, source, None, 1, "a").rounds[0][0].text


def test_a_strategy_that_builds_a_table_on_first_use_is_asked_about_its_helpers(official):
    source = solution("hog")
    planner = HogFile(source, Course()).span("plan_best_rolls")
    made = set_paper(Course(), official, source, None, 2, "a", shared=[planner])
    for question in made.rounds[-1]:
        [line] = question.lines
        assert line in planner and "Their code:" in said(question)
        assert question.kind == "Variable" or any(f"{line}  " in row for row in question.ran)
    check(source, made)


@pytest.mark.parametrize("function", [problem.name for problem in hog_grader.PROBLEMS])
def test_each_partner_is_asked_about_a_shared_passage_wherever_it_is(paper, function):
    made, passage = paper("plain", on=function), HogFile(PLAIN, Course()).span(function)
    assert all(q.lines and set(q.lines) <= set(passage) for q in made.rounds[-1])
    check(PLAIN, made)


def test_a_traces_key_gives_the_working_and_never_mixes_two_functions_variables(paper):
    [key] = [said(q) for q in paper("plain").rounds[0] if "roll_dice" in q.text]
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
    assert fresh.course.rules.free_bacon.sentence in said(visits(made)["Problem 2"])
    assert not re.search(
        "multiple of 7|largest digit|double", " ".join(map(said, everything(made)))
    )
    check(PLAIN, made)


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

    source = PLAIN + added + "    return a - b\n"
    shared = [HogFile(source, Longer()).span("lead")]
    [last] = set_paper(Longer(), official, source, None, 1, "a", shared).rounds[-1]
    assert re.search(r"lead\(7, 3\).*returns `4`", said(last))
