"""A student's own helper for swaps is part of play, though their strategies may use it too."""

from __future__ import annotations

from itertools import product
from operator import ne

from hogkit.grading.student import Student
from hogkit.hog import games
from hogkit.hog.bacon_helpers import helpers
from hogkit.hog.check_play import review
from hogkit.hog.rules import GOAL, Position, Rules

_SAMPLE = list(product(range(1, 41), repeat=2))


def faulty_in_play(student: Student, rules: Rules) -> dict[str, str]:
    """Return the helper whose mending puts play's swaps right, with code that mends it."""
    outline = student.outline
    used = outline.reach(["play"], avoiding=["take_turn", "select_dice"])
    for name in helpers(student, used, parameters=2):
        meanings = _meanings(student, name, rules)
        if meanings and _plays_rightly(student, rules):
            break
        for code in meanings:
            if _plays_rightly(student, rules, name, code):
                return {name: code}
    return {}


def _meanings(student: Student, name: str, rules: Rules) -> list[str]:
    """Return code for each thing that NAME may be meant to do, the most like it first.

    It may make the swap, or test for one, or test one way round.
    """
    [seen] = student.observe("sweep", [(name, _SAMPLE, {})])
    first, second = (each.rstrip("=") for each in student.outline.parameters(name))
    scores = f"({first}, {second})"
    start = f"def {name}{scores}: return"
    both, kinds = set(rules.swine_swap.pairs), set(seen.swept(type)) - {type(None)}
    if seen.trouble or not (kinds == {tuple} or kinds <= {bool}):
        return []
    if kinds == {tuple}:
        return [f"{start} ({second}, {first}) if {scores} in {both} else {scores}"]
    answers = seen.swept(bool)

    def differences(pairs: set[Position]) -> int:
        return sum(map(ne, answers, map(pairs.__contains__, _SAMPLE)))

    one_way = [{(a, b) for a, b in both if a > b}, {(a, b) for a, b in both if a < b}]
    return [f"{start} {scores} in {pairs}" for pairs in sorted([both, *one_way], key=differences)]


def _plays_rightly(student: Student, rules: Rules, name: str = "", code: str = "") -> bool:
    """Whether play gets the games with swaps right, with CODE in place of any helper NAME."""
    cases = [(name, code, game, GOAL) for game in games.swapping(rules)]
    return not any(
        seen.trouble or seen.cut_short or review(rules, GOAL, seen).wrong_turns
        for seen in student.observe("play_with_helper", cases)
    )
