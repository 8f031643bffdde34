"""What a course has set: its rules, its problems, and what each of them asks for."""

from __future__ import annotations

import ast
import copy
import doctest
import functools
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from hogkit.author import show_call
from hogkit.engine.flaws import given_outline
from hogkit.engine.outline import Outline
from hogstaff.course import Course
from hogstaff.oral.calls import Call, draw_calls

STRATEGY = "final_strategy"  # The one problem that has no one right answer.
MOST_CASES = 12  # Of a course's own problem.


class Syllabus:
    def __init__(self, course: Course) -> None:
        assignment = course.assignment("hog")
        self.rules = course.rules
        self.given, self.constants = assignment.given, given_outline(assignment).numbers
        self._own = {problem.name: problem for problem in assignment.problems if problem.solution}
        self.problems = [problem.name for problem in assignment.problems]
        self.marked = [problem.name for problem in assignment.marked]
        self.builds_on = {problem.name: problem.builds_on for problem in assignment.problems}
        self.solution = Outline(course.solution("hog"))

    def has_asserts(self, name: str) -> bool:
        function = self.solution.functions.get(name)
        return any(isinstance(line, ast.Assert) for line in (function.body if function else ()))

    def draw_calls(self, chance: Random) -> dict[str, list[Call]]:
        """Return calls of each function. A course's own uses its examples and its cases."""
        drawn = draw_calls(chance, self.rules)
        return {
            name: [*self._examples(name), *self._cases(name, chance)] for name in self.marked
        } | drawn

    def _examples(self, name: str) -> Iterator[Call]:
        for example in doctest.DocTestParser().get_examples(self._docstring(name)):
            with suppress(ValueError, SyntaxError):  # It prints, or is no expression.
                value = ast.literal_eval(example.want)
                call = ast.parse(example.source, mode="eval").body
                if isinstance(call, ast.Call) and (text := ast.unparse(call)).startswith(
                    f"{name}("
                ):
                    yield Call(name, text[len(name) + 1 : -1], value, "as in the docstring")

    def _cases(self, name: str, chance: Random) -> Iterator[Call]:
        if (problem := self._own.get(name)) and problem.solution:
            for case in chance.sample(problem.cases, min(len(problem.cases), MOST_CASES)):
                value = problem.solution(*copy.deepcopy(case))
                yield Call(name, show_call("", case)[1:-1], value, "as the docstring asks")

    def _docstring(self, name: str) -> str:
        function = self.solution.functions.get(name)
        return (ast.get_docstring(function) if function else None) or ""


@functools.cache
def syllabus_of(course: Course) -> Syllabus:
    return Syllabus(course)
