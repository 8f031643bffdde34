"""The index of a file: what uses what, where it is, and what is not started."""

import pytest

from hogkit.engine.outline import TOP_LEVEL, Outline
from hogkit.engine.standins import extract

FILE = """\
import math as maths
LIMIT, SPARE = limit(), 0
if LIMIT:
    def hidden(): return deep()
class Box:
    def open(self): return hidden()
@trace
def play(other=other):
    winner = Box()
    return winner
double = lambda n: maths.fsum([n, n])
def winner(): return double(LIMIT)
start()
"""


def test_use_is_followed_through_classes_blocks_and_defaults_but_not_locals():
    outline = Outline(FILE)
    assert outline.reaches("play") == {"trace", "other", "Box", "hidden", "deep", "LIMIT", "limit"}
    assert outline.reach(["winner"], avoiding=["double"]) == {"winner", "LIMIT", "limit"}
    assert "start" in outline.reaches(TOP_LEVEL) and "Box" not in outline.reaches(TOP_LEVEL)


def test_lines_lead_to_functions_and_back():
    outline = Outline(FILE)
    assert [outline.span(name) for name in ("play", "double")] == [(7, 10), (11, 11)]
    names = [outline.function_at(line) for line in (0, 2, 6, 7, 10, 11, 13, 99)]
    assert names == ["", "", "Box", "play", "play", "double", "", ""]


@pytest.mark.parametrize(
    ("body", "unstarted"),
    [
        ("pass", True),
        ("# YOUR CODE HERE\n raise NotImplementedError('Later.')", True),
        ("'*** YOUR CODE HERE ***'\n return 5", True),
        ("a, b = 0, 0\n '*** YOUR CODE HERE ***'\n return a, b", True),
        ("return 5", False),
        ("# YOUR CODE HERE\n return 6", False),
        ("# YOUR CODE HERE\n return 6\n raise NotImplementedError", False),
        ("'*** YOUR CODE HERE ***'\n return 6\n return 5", False),
        ("# YOUR CODE HERE\n return BASELINE_NUM_ROLLS", False),
        ("pass\nmine = always_roll(6)", False),
    ],
)
def test_only_what_a_starter_gave_is_not_started(body, unstarted):
    assert Outline(f"def mine(score):\n {body}").is_unstarted("mine") == unstarted


def test_a_stand_in_brings_its_own_helpers_constants_and_imports():
    solution = Outline(
        "MARGIN = 1\n# BEGIN SOLUTION 1\nfrom operator import mul\nGAP: Hint = 15\n"
        "def helper(n: Hint): return abs(mul(n, GAP))\n# END SOLUTION 1\n"
        "def first(): return 0\ndef second(max): return helper(max) + MARGIN + first()"
    )
    names = {"MARGIN": 100, "first": lambda: 1000, **dict.fromkeys(["GAP", "mul", "helper", "abs"])}
    exec(extract(solution, ["second"], ["first", "second"]), names)
    assert names["second"](-2) == 1130
    assert [names[name] for name in ("GAP", "mul", "helper", "abs")] == [None] * 4
