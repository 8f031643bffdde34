"""Why this branch of your strategy? Each question comes with scores that really reach it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from hogkit.hog.rules import BACON, GOAL, SIDES, SWAPS
from hogkit.terminal import count
from hogstaff.oral.lab import Lab
from hogstaff.oral.question import LISTEN, RAN, RULES, Question, code

KIND = "Strategy"
_STRATEGIES = ("final_strategy", "swap_strategy", "bacon_strategy")
_SIMULATOR = ("play", "take_turn", "select_dice", "make_averaged", "max_scoring_num_rolls")
_LOWEST = 4  # Some pairs of scores below this never arise.
_SAMPLE = 1200
# How many choices may turn out to rest on chance or memory: for one question, and in all.
_DOUBTS_FOR_ONE = 2
_MOST_DOUBTS = 12
_WHY = "a reason, not the line read aloud."
_NOT_REACHED = "No scores were found that decide this test both ways with a fixed result."


class Choice(NamedTuple):
    score: int
    opponent: int
    dice: Any
    true: list[int]  # The tests that were, by number.
    false: list[int]

    def took(self, test: int, outcome: bool) -> bool:
        """Whether TEST came out as OUTCOME, and only so."""
        return (test in self.true, test in self.false) == (outcome, not outcome)


def branches(lab: Lab) -> Iterator[Question]:
    for name in filter(lab.program.is_written, _STRATEGIES):
        yield from _Strategy(lab, name).questions()


class _Strategy:
    def __init__(self, lab: Lab, name: str) -> None:
        self.lab, self.name = lab, name
        self.tests = _tests(lab, name)
        self.places = [(test.lineno, test.col_offset) for test in self.tests]
        self.doubts = 0
        found = map(Choice._make, lab.choose(name, _positions(lab), self.places))
        # The first call is left out, since it may be the one that builds a table.
        self.choices = [choice for choice in found if type(choice.dice) is int][1:]

    def questions(self) -> Iterator[Question]:
        varying = [
            number
            for number in range(len(self.tests))
            if all(any(c.took(number, side) for c in self.choices) for side in (True, False))
        ]
        own = [n for n in varying if self._owner(n) == self.name]
        self.lab.chance.shuffle(own)
        helpers = [n for n in varying if self._owner(n) not in _STRATEGIES]
        sides = [(n, True) for n in own + helpers] + [(n, False) for n in own]
        asked = set()
        for number, outcome in sides:
            taken = [choice for choice in self.choices if choice.took(number, outcome)]
            if choice := self._certain(taken, number, outcome):
                asked.add(number)
                yield self._about_branch(number, outcome, choice)
        if not own:
            yield from self._about_choices()
        # What is left could not be reached for certain, but they can still defend it.
        for number, test in enumerate(self.tests):
            if self._owner(number) == self.name and number not in asked:
                text = (
                    f"Line {test.lineno} tests {code(self.lab.program.text_of(test))}. When is "
                    "that true? Why is that branch there, and when could it be the wrong move?"
                )
                yield Question(KIND, text, [(RAN, _NOT_REACHED), (LISTEN, _WHY)], [test.lineno])

    def _owner(self, number: int) -> str:
        return self.lab.program.owners[self.tests[number].lineno]

    def _certain(self, choices: list[Choice], *side: Any) -> Choice | None:
        """Return the first of CHOICES that a fresh import repeats, with no help from chance.

        SIDE is a test's number and outcome, if that has to be repeated too.
        """
        for choice in choices:
            if self.doubts >= _MOST_DOUBTS:
                break
            for fresh in map(Choice._make, self.lab.choose(self.name, [choice[:2]], self.places)):
                if fresh.dice == choice.dice and (not side or fresh.took(*side)):
                    return choice
            self.doubts += 1
            if self.doubts % _DOUBTS_FOR_ONE == 0:
                break
        return None

    def _call(self, choice: Choice) -> str:
        return code(f"{self.name}({choice.score}, {choice.opponent})")

    def _about_branch(self, number: int, outcome: bool, choice: Choice) -> Question:
        test = self.tests[number]
        text = (
            f"In {self._call(choice)}, the test {code(self.lab.program.text_of(test))} on line "
            f"{test.lineno} is {str(outcome).lower()}. How many dice do you roll? Why is that "
            "branch there, and when could it be the wrong move?"
        )
        answer = f"It returns {code(choice.dice)}."
        others = [c for c in self.choices if c.took(number, not outcome) and c.dice != choice.dice]
        others.sort(key=lambda c: abs(c.score - choice.score) + abs(c.opponent - choice.opponent))
        if other := self._certain(others, number, not outcome):
            contrast = f"The test is {str(not outcome).lower()} in {self._call(other)}"
            answer += f" {contrast}, which returns {code(other.dice)}."
        key = [(RAN, answer), (RULES, situation(choice.score, choice.opponent))]
        return Question(KIND, text, key, [test.lineno])

    def _about_choices(self) -> Iterator[Question]:
        """Ask about each different choice of a strategy that works them out without branching."""
        line = self.lab.program.span(self.name).start
        for dice in dict.fromkeys(choice.dice for choice in self.choices):
            if choice := self._certain([c for c in self.choices if c.dice == dice]):
                text = (
                    f"{self._call(choice)} rolls {count(dice, 'die', 'dice')}. From line {line}, "
                    "how does it arrive at that? Why is it a good move, and when would it not be?"
                )
                key = [(RULES, situation(choice.score, choice.opponent)), (LISTEN, _WHY)]
                yield Question(KIND, text, [(RAN, f"It returns {code(dice)}."), *key], [line])


def _tests(lab: Lab, name: str) -> list[ast.expr]:
    """Return the tests of the ifs in the strategy NAME, and in the helpers that only it needs."""
    program = lab.program
    others = program.reach([*_SIMULATOR, *_STRATEGIES[_STRATEGIES.index(name) + 1 :]])
    functions = program.reach([name]) - others | {name}
    return [
        node.test
        for node in program.own_nodes
        if isinstance(node, (ast.If, ast.IfExp)) and program.owners[node.lineno] in functions
    ]


def _positions(lab: Lab) -> list[tuple[int, int]]:
    """Return a sample of the scores, with those near a swap, which a sample would often miss."""
    scores = range(_LOWEST, GOAL)
    positions = [(lab.chance.choice(scores), lab.chance.choice(scores)) for _ in range(_SAMPLE)]
    for opponent in scores:
        for points in (1, BACON[opponent]):
            positions += [(total - points, opponent) for total in (opponent // 2, opponent * 2)]
        positions.append((opponent, opponent))
    positions = [position for position in positions if position[0] in scores]
    lab.chance.shuffle(positions)
    return [*dict.fromkeys(positions), (0, 0), (0, 1), (0, 12)]


def situation(score: int, opponent: int) -> str:
    """Say what the rules offer a player at these scores."""

    def leads_to(total: int) -> str:
        if (total, opponent) in SWAPS:
            return f", and a {'helpful' if total < opponent else 'harmful'} swap"
        if total >= GOAL:
            return ", and the game"
        return ", and the opponent four-sided dice" * (SIDES[total + opponent] == 4)

    sides = "four" if SIDES[score + opponent] == 4 else "six"
    text = f"At {score} to {opponent} the dice are {sides}-sided. Free Bacon gives "
    text += f"{BACON[opponent]}{leads_to(score + BACON[opponent])}."
    return text + (f" A Pig Out gives 1{leads_to(score + 1)}." if leads_to(score + 1) else "")
