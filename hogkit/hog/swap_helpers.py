"""A student's own test for a swap is part of play, though their strategies may use it too."""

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
        for pairs in meanings:
            if _plays_rightly(student, rules, name, pairs):
                first, second = (each.rstrip("=") for each in outline.parameters(name))
                both = f"({first}, {second})"
                return {name: f"def {name}{both}:\n    return {both} in {pairs}"}
    return {}


def _meanings(student: Student, name: str, rules: Rules) -> list[set[Position]]:
    """Return where NAME may be meant to be true, the most like it first. It may test one way."""
    [seen] = student.observe("sweep", [(name, _SAMPLE, {})])
    if seen.trouble or not set(seen.swept(type)) <= {bool, type(None)}:
        return []
    answers = seen.swept(bool)

    def differences(pairs: set[Position]) -> int:
        return sum(map(ne, answers, map(pairs.__contains__, _SAMPLE)))

    both = set(rules.swine_swap.pairs)
    one_way = [{(a, b) for a, b in both if a > b}, {(a, b) for a, b in both if a < b}]
    return sorted([both, *one_way], key=differences)


def _plays_rightly(
    student: Student, rules: Rules, name: str = "", pairs: set[Position] | None = None
) -> bool:
    """Whether play gets the games with swaps right, when any helper NAME is true at PAIRS."""
    cases = [(name, pairs, game, GOAL) for game in games.swapping(rules)]
    return not any(
        seen.trouble or seen.cut_short or review(rules, GOAL, seen).wrong_turns
        for seen in student.observe("play_with_helper", cases)
    )
