"""The style review knows hog.py and pig.py as they now are, and marks whole files fairly."""

import ast
import re

import pytest
from style_samples import edited, sample, solution, starter, typed_into

from hogkit.engine.assignment import load_assignment
from hogkit.engine.flaws import given_outline
from hogkit.style import review
from hogkit.style.rubric import style_of

GAMES = ["hog", "pig"]
HOG_STARTERS = {"ours": starter("hog"), "classic": sample("hog_classic_starter")}


def rules(result):
    return {finding.rule for finding in result.findings}


@pytest.mark.parametrize(
    ("game", "heading"), [("hog", (10, "Composition", 3)), ("pig", (8, "Style", 6))]
)
def test_our_solution_earns_full_marks_with_or_without_markers(game, heading):
    unmarked = re.sub(r" *# (BEGIN SOLUTION|END SOLUTION|STARTER:).*\n", "", solution(game))
    for text in (solution(game), unmarked):
        result = review(load_assignment(game), text)
        assert (result.number, result.name, result.max_points) == heading
        assert [finding.message for finding in result.findings] == []
        assert result.points == result.max_points


@pytest.mark.parametrize(
    ("game", "text"),
    [("pig", starter("pig")), ("pig", "# later\n"), ("hog", "pass\n")]
    + [("hog", text) for text in HOG_STARTERS.values()],
    ids=range(5),
)
def test_an_untouched_starter_earns_nothing(game, text):
    result = review(load_assignment(game), text)
    assert (result.points, rules(result)) == (0, {"not-started"})


@pytest.mark.parametrize("stub", ["return 0", "pass", "print('later')", "print('later'); return 1"])
@pytest.mark.parametrize("game", GAMES)
def test_stubs_of_ones_own_earn_nothing(game, stub):
    assert (
        review(
            load_assignment(game), re.sub(r"raise NotImplementedError.*", stub, starter(game))
        ).points
        == 0
    )


def test_the_mark_grows_with_the_problems_started():
    marks = [
        review(load_assignment("hog"), starter("hog", range(1, last + 1))).points
        for last in range(1, 10)
    ]
    assert marks == [0.25, 0.5, 1, 1.25, 1.5, 2, 2.25, 2.5, 3]
    (finding,) = review(load_assignment("hog"), starter("hog", range(1, 8))).findings
    assert "7 of 9" in finding.message
    assert "swap_strategy, final_strategy" in finding.message


@pytest.mark.parametrize("game", GAMES)
def test_every_given_name_is_known(game):
    facts = given_outline(load_assignment(game))
    names = set()
    for node in ast.parse(starter(game)).body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            names.add(getattr(node, "targets", [getattr(node, "target", None)])[0].id)
    assignment = load_assignment(game)
    assert names - set(assignment.project.given) == {p.name for p in assignment.problems}
    assert names >= {*facts.functions, *facts.numbers}


@pytest.mark.parametrize("game", GAMES)
def test_each_required_call_is_stated_in_its_docstring(game):
    functions = {getattr(node, "name", ""): node for node in ast.parse(starter(game)).body}
    for problem in load_assignment(game).problems:
        for callee in problem.calls:
            assert re.search(rf"\b{callee}\b", ast.get_docstring(functions[problem.name]))


def test_the_starters_words_do_not_describe_a_strategy():
    """If this fails, STRATEGY_PROMPT is out of step with the docstring of final_strategy."""
    answer = 'raise NotImplementedError("Problem 9 is not written yet.")'
    text = edited(starter("hog", range(1, 9)), answer, "return swap_strategy(score, 0)")
    for version in (text, re.sub(r"\*\*\* DESCRI.*", "", text)):
        assert rules(review(load_assignment("hog"), version)) == {"undescribed-strategy"}


def test_the_starters_words_are_not_a_pig_header_or_comments():
    text = starter("pig", range(1, 8))
    for version in (text, re.sub(r"\A(#.*\n)+", "", text)):
        findings = review(load_assignment("pig"), version).findings
        assert [finding.rule for finding in findings] == ["unfilled-header"] * 3
    assert "no-comments" in rules(review(load_assignment("pig"), starter("pig", [1, 8])))


@pytest.mark.parametrize("blank", HOG_STARTERS)
@pytest.mark.parametrize("answers", ["hog_tidy_loops", "hog_tidy_terse"])
def test_tidy_hog_answers_lose_nothing(blank, answers):
    result = review(load_assignment("hog"), typed_into(HOG_STARTERS[blank], sample(answers)))
    assert ([finding.message for finding in result.findings], result.points) == ([], 3)


@pytest.mark.parametrize("blank", HOG_STARTERS)
def test_messy_hog_answers_are_marked_line_by_line(blank):
    text = typed_into(HOG_STARTERS[blank], sample("hog_messy"))
    result = review(load_assignment("hog"), text)
    lines = text.split("\n")
    found = [(f.rule, lines[f.line - 1].strip().partition("(")[0]) for f in result.findings]
    assert found == [
        ("debug-tool", "@trace"),
        ("unclear-name", "a = 0"),
        ("unused-variable", "count = 0"),
        ("debug-print", "print"),
        ("unreachable-code", "return 0"),
        ("commented-out-code", "# if score + opponent_score % 7 == 0:"),
        ("unused-helper", "def old_swap"),
        ("unclear-name", "s0, s1, w = 0, 0, 0"),
        ("repeated-rule", "if s0 == 2 * s1 or s1 == 2 * s0:"),
        ("unclear-name", "def g"),
        ("missing-call", "def max_scoring_num_rolls"),
        ("debug-print", "print"),
        ("repeated-rule", "digits = str"),
        ("repeated-rule", "tens, ones = divmod"),
        ("undescribed-strategy", "def final_strategy"),
    ]
    assert result.points == 0.5


def test_tidy_pig_in_a_bare_file_loses_nothing():
    result = review(load_assignment("pig"), sample("pig_tidy"))
    assert ([finding.message for finding in result.findings], result.points) == ([], 6)


def test_messy_pig_keeps_only_what_it_did_right():
    result = review(load_assignment("pig"), sample("pig_messy"))
    assert result.points == 0.5
    assert rules(result) == {
        *("unfilled-header", "missing-docstring", "no-comments", "missing-call"),
        *("mixed-naming", "mixed-indentation", "debug-print", "pause"),
        *("commented-out-code", "unclear-name"),
    }


@pytest.mark.parametrize("game", GAMES)
def test_the_rubric_states_its_own_costs(game):
    for criterion in style_of(game).rubric:
        assert all(f"{cost:g}" in criterion.description for cost in criterion.costs.values())
