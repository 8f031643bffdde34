"""What holds for every file: the mark adds up, nothing is run, and no size breaks the review."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from style_samples import edited, sample, solution, starter, typed_into

from hogkit.engine.assignment import load_assignment
from hogkit.style import review

FILES = [
    ("hog", typed_into(sample("hog_classic_starter"), sample("hog_messy"))),
    ("hog", typed_into(starter("hog"), sample("hog_tidy_loops"))),
    ("hog", starter("hog", [1, 2, 4])),
    ("pig", solution("pig")),
    ("pig", sample("pig_messy")),
]
LINES = [
    *("pass", "return", "print()", "print(*z, **z)", "z: int", "z: int = 1", "del z", "# z = f(1)"),
    *("global GOAL_SCORE", "GOAL_SCORE: int", "[z, *y] = z.y = z[0] = 1, 2", "(z := str())"),
    *("class Z: pass", "async def z(): pass", "other = lambda: 0", "winner = None", "'''#'''"),
    *("divmod()", "input()", "z()()", "write(1)", "yield", "from math import log", "play = 1"),
]
ELIFS = "".join(f"    elif score == {n}: return {n % 11}\n" for n in range(600))
FINAL = "    if not BEST_NUM_ROLLS:\n"


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.sampled_from(range(len(FILES))),
    st.lists(st.tuples(st.integers(0, 500), st.sampled_from([None, *LINES])), max_size=25),
)
def test_the_findings_account_for_every_lost_point(index, edits):
    game, text = FILES[index]
    for position, new in edits:
        lines = text.split("\n")
        position %= len(lines)
        margin = re.match(r"\s*", lines[position]).group()
        lines[position : position + (new is None)] = [margin + new] if new else []
        try:
            compile("\n".join(lines), "edited", "exec")
        except SyntaxError:
            continue
        text = "\n".join(lines)
    result = review(load_assignment(game), text)
    costs = [re.search(r": -([\d.]+)\)$", finding.message) for finding in result.findings]
    assert result.points + sum(float(cost[1]) for cost in costs if cost) == result.max_points
    assert result.points >= 0 and result.points % 0.25 == 0 and not result.fault
    assert all(0 <= finding.line <= text.count("\n") + 1 for finding in result.findings)


def test_the_file_is_never_run(tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')"
    text = edited(solution("hog"), "return 1 - who", f"return {touch}") + f"{touch}\n"
    assert [finding.rule for finding in review(load_assignment("hog"), text).findings] == [
        "changed-given"
    ]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "body",
    [
        *("while True: pass", "return other(who)", "return 9 ** 9 ** 9", "return 1 << 99999999999"),
        "return (lambda again: again(again))(lambda again: again(again))",
        "return [0] * 999999999",
        "who = 9" + "; who *= who" * 20,
        "print(1 - who)",
    ],
)
def test_a_given_function_that_gives_no_answer_is_only_a_finding(body):
    assert (
        review(load_assignment("hog"), edited(solution("hog"), "return 1 - who", body)).points
        == 2.75
    )


@pytest.mark.parametrize(
    "body",
    [
        *("return (1 - who).real", "return len([0][who:])", "import math; return 1 - who"),
        *("return (lambda: 1 - who)()", "return 1 ^ who", "return int(not who)"),
        *("return {0: 1, 1: 0}[who]", "assert who in (0, 1); return 1.0 - who"),
    ],
)
def test_a_given_function_may_be_reworded_in_any_way(body):
    assert (
        review(load_assignment("hog"), edited(solution("hog"), "return 1 - who", body)).points == 3
    )


@pytest.mark.parametrize(
    ("code", "points"),
    [
        ("    if score < 0: return 0\n" + ELIFS, 2.5),
        ("    score += " + " + ".join(["0"] * 600) + "\n", 3),
        ("    score += len([" + "1, " * 20000 + "])\n", 2.5),
    ],
    ids=["elifs", "sum", "table"],
)
def test_generated_code_is_marked_like_any_other(code, points):
    result = review(load_assignment("hog"), edited(solution("hog"), FINAL, code + FINAL))
    assert (result.points, result.fault) == (points, "")


def test_a_file_too_deep_to_read_goes_to_a_ta(monkeypatch):
    def give_up(text):
        raise RecursionError

    monkeypatch.setattr("hogkit.style.program.outline_of", give_up)
    assert "a TA must mark it" in review(load_assignment("hog"), solution("hog")).fault


@pytest.mark.parametrize(
    ("line", "is_read"),
    [("score = score{}", False), ("f'{{score{}}}'", False), ("# {}", True), ("'{}'", True)],
)
def test_too_much_code_to_hold_in_memory_goes_to_a_ta(line, is_read):
    text = edited(solution("hog"), FINAL, f"    {line.format('%7' * 200)}\n" * 400 + FINAL)
    assert ("a TA must mark it" not in review(load_assignment("hog"), text).fault) == is_read


def test_code_past_the_limit_is_one_finding_and_the_rest_is_still_judged():
    names = [f"a{n}" for n in range(8000)]
    text = edited(solution("hog"), FINAL, "    a0()\n    print(score)\n" + FINAL)
    text += f"{' = '.join(names)} = lambda: [{', '.join(names)}]\n"
    assert [f.rule for f in review(load_assignment("hog"), text).findings] == [
        "debug-print",
        "pasted-table",
    ]
