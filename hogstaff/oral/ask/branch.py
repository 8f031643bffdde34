"""What does your strategy do here? Each question comes with scores that really reach a branch."""

from __future__ import annotations

import ast
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

from hogkit.hog.rules import GOAL, Rules, every_position
from hogstaff.oral.question import LISTEN, RAN, RULES, OralQuestion, code
from hogstaff.oral.runner import CodeRunner
from hogstaff.oral.syllabus import STRATEGY

KIND = "Strategy"
_LOWEST = 4  # Some pairs of scores below this never arise.
_SAMPLE = 1200
_SWAPS_SAMPLED = 150
_MOST_TESTS = 30
# How many choices may turn out to rest on chance or memory: for one question, and in all.
_DOUBTS_FOR_ONE = 2
_MOST_DOUBTS = 12
_WHY = "why they chose that move for such scores, not the line read aloud."


class StrategyChoice(NamedTuple):
    score: int
    opponent: int
    dice: Any
    true: list[int]  # The tests that were, by number.
    false: list[int]

    def took(self, test: int, outcome: bool) -> bool:
        """Whether TEST came out as OUTCOME, and only so."""
        return (test in self.true, test in self.false) == (outcome, not outcome)


def branches(
    runner: CodeRunner, functions: Iterable[str], lines: Container[int]
) -> Iterator[OralQuestion]:
    """Yield questions on the tests in LINES, if their own strategy is among FUNCTIONS."""
    if STRATEGY in functions and runner.program.is_written(STRATEGY):
        yield from _OwnStrategy(runner, lines).questions()


def on_positions(runner: CodeRunner) -> Iterator[OralQuestion]:
    """Yield more questions than any group can need on how to play. They need no code."""
    swapping = list(runner.rules.bacon_swaps)
    for score, opponent in runner.chance.sample(swapping, len(swapping)) + every_position():
        text = f"You have {score} and your opponent has {opponent}. What would rolling no dice do?"
        yield OralQuestion(KIND, text, [(RULES, _situation(runner.rules, score, opponent))])


class _OwnStrategy:
    def __init__(self, runner: CodeRunner, lines: Container[int]) -> None:
        self.runner, self.lines = runner, lines
        self.tests = _tests(runner, lines)
        self.places = [(test.lineno, test.col_offset) for test in self.tests]
        self.doubts = 0
        # The first call is left out, since it may be the one that builds a table.
        self.choices = [c for c in self._choose(_positions(runner)) if type(c.dice) is int][1:]

    def _choose(self, positions: list[tuple[int, int]]) -> list[StrategyChoice]:
        return list(map(StrategyChoice._make, self.runner.choose(STRATEGY, positions, self.places)))

    def questions(self) -> Iterator[OralQuestion]:
        varying = [
            number
            for number in range(len(self.tests))
            if all(any(c.took(number, side) for c in self.choices) for side in (True, False))
        ]
        self.runner.chance.shuffle(varying)
        for outcome in (True, False):
            for number in varying:
                taken = [choice for choice in self.choices if choice.took(number, outcome)]
                if choice := self._certain(taken):
                    self.choices.remove(choice)
                    yield self._about_branch(number, outcome, choice)
        if not varying:
            yield from self._about_choices()

    def _certain(self, choices: list[StrategyChoice]) -> StrategyChoice | None:
        """Return the first of CHOICES that a fresh import repeats, with no help from chance."""
        for choice in choices:
            if self.doubts >= _MOST_DOUBTS:
                break
            if self._choose([(choice.score, choice.opponent)]) == [choice]:
                return choice
            self.doubts += 1
            if self.doubts % _DOUBTS_FOR_ONE == 0:
                break
        return None

    def _about_branch(self, number: int, outcome: bool, choice: StrategyChoice) -> OralQuestion:
        test = self.tests[number]
        text = (
            f"{_call(choice)} comes to the test {code(self.runner.program.text_of(test))} on line "
            f"{test.lineno}. How many dice does it roll?"
        )
        answer = f"The test is {str(outcome).lower()}, and it returns {code(choice.dice)}."
        others = [c for c in self.choices if c.took(number, not outcome) and c.dice != choice.dice]
        others.sort(key=lambda c: abs(c.score - choice.score) + abs(c.opponent - choice.opponent))
        if other := self._certain(others):
            contrast = f"It is {str(not outcome).lower()} in {_call(other)}"
            answer += f" {contrast}, which returns {code(other.dice)}."
        return self._question(text, answer, choice, test.lineno)

    def _about_choices(self) -> Iterator[OralQuestion]:
        """Ask about each different choice of a strategy that is short, and doesn't branch."""
        program = self.runner.program
        if program.outline.reaches(STRATEGY).isdisjoint(_helpers(self.runner)):
            line = next((n for n in program.span(STRATEGY) if n in self.lines), 0)
            for dice in dict.fromkeys(choice.dice for choice in self.choices) if line else ():
                if choice := self._certain([c for c in self.choices if c.dice == dice]):
                    text = f"From line {line}, follow {_call(choice)}. How many dice does it roll?"
                    yield self._question(text, f"It returns {code(dice)}.", choice, line)

    def _question(self, text: str, answer: str, choice: StrategyChoice, line: int) -> OralQuestion:
        offered = _situation(self.runner.rules, choice.score, choice.opponent)
        return OralQuestion(KIND, text, [(RAN, answer), (RULES, offered), (LISTEN, _WHY)], [line])


def _call(choice: StrategyChoice) -> str:
    return code(f"{STRATEGY}({choice.score}, {choice.opponent})")


def _helpers(runner: CodeRunner) -> set[str]:
    """Return their functions that only the strategy needs."""
    program = runner.program
    functions = set(program.owners.values()) - {STRATEGY}
    return {name for name in functions if program.users(name) == [STRATEGY]}


def _tests(runner: CodeRunner, lines: Container[int]) -> list[ast.expr]:
    """Return the first few tests of the ifs on LINES, in the strategy and in its helpers."""
    program, functions = runner.program, {STRATEGY, *_helpers(runner)}
    return [
        node.test
        for node in program.own_nodes
        if isinstance(node, (ast.If, ast.IfExp))
        and node.test.lineno in lines
        and program.owners[node.lineno] in functions
    ][:_MOST_TESTS]


def _positions(runner: CodeRunner) -> list[tuple[int, int]]:
    """Return a sample of the scores, with those near a swap, which a sample would often miss."""
    chance, scores = runner.chance, range(_LOWEST, GOAL)
    positions = [(chance.choice(scores), chance.choice(scores)) for _ in range(_SAMPLE)]
    for score, opponent in chance.choices(list(runner.rules.bacon_swaps), k=_SWAPS_SAMPLED):
        before_pig_out = score + runner.rules.bacon(opponent) - 1
        positions += [(score, opponent), (before_pig_out, opponent), (opponent, opponent)]
    positions = [position for position in positions if position[0] in scores]
    chance.shuffle(positions)
    return [*dict.fromkeys(positions), (0, 0), (0, 1), (0, 12)]


def _situation(rules: Rules, score: int, opponent: int) -> str:
    """Say what the rules offer a player at these scores."""

    def leads_to(total: int) -> str:
        if rules.swaps(total, opponent):
            return f", which brings a {'helpful' if total < opponent else 'harmful'} swap"
        if total >= GOAL:
            return ", which wins the game"
        is_wild = rules.sides(total, opponent) == 4
        return ", which leaves the opponent four-sided dice" if is_wild else ""

    sides, bacon = "four" if rules.sides(score, opponent) == 4 else "six", rules.bacon(opponent)
    text = f"At {score} to {opponent} the dice are {sides}-sided. Free Bacon gives "
    text += f"{bacon}{leads_to(score + bacon)}."
    return text + (f" A Pig Out gives 1{leads_to(score + 1)}." if leads_to(score + 1) else "")
