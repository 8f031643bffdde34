"""Proving that a course's own problem is fit to mark with, by running its checks."""

from __future__ import annotations

import ast
import copy
import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import wraps
from itertools import product
from typing import Any

from hogkit.author import CheckFunction, Exam, Mistake, Question, arguments_of, show_call
from hogkit.engine.assignment import Assignment
from hogkit.engine.cli import run_examples
from hogkit.engine.prompts import same
from hogkit.engine.report import show_case
from hogkit.engine.results import Failure
from hogkit.engine.source import Source
from hogkit.engine.student import Student
from hogkit.records import replace
from hogkit.worker import wire
from hogstaff.course.markers import strip_solutions
from hogstaff.course.problems import OwnProblem, is_literal

MOST_RESULTS = 20_000


def proven_results(own: OwnProblem, assignment: Assignment) -> dict[str, Any]:
    """Return all that a student's grader will ask of the solution. Or raise StaffError."""
    _Proof(own, assignment, "a secret seed").make()
    return _Proof(own, assignment, "").make()


class _Rehearsal(Exam):
    """Tries each known mistake as well, so that students get the results that it asks for."""

    def compare(
        self, cases: Iterable[Any], rule: str = "", mistakes: Iterable[Mistake] = ()
    ) -> None:
        cases, mistakes, solution = list(cases), list(mistakes), self.problem.solution
        super().compare(cases, rule, mistakes)
        assert solution
        for mistake, case in product(mistakes, cases):
            arguments = arguments_of(solution, case)
            mistake.fits(copy.deepcopy(arguments), solution(*copy.deepcopy(arguments)))


class _Proof:
    """The solution must pass, and lesser answers must fail, on the cases that SEED gives."""

    def __init__(self, own: OwnProblem, assignment: Assignment, seed: str) -> None:
        self.own, self.assignment, self.seed = own, assignment, seed
        self.results: dict[str, Any] = {}
        self.problem = replace(own.run(self._watch), number=own.number)

    def make(self) -> dict[str, Any]:
        self._solution_passes()
        self._lesser_answers_fail()
        self._no_other_answer_ships()
        with self.own.blamed(self.own.declaration):
            for question in self.assignment.questions(self.problem):
                self._check_question(question)
        return self.results

    def _student(self, marked: str) -> Student:
        text = self.own.in_its_game(marked)
        return self.assignment.student(Source(self.assignment.filename, text.encode()))

    def _verdicts(self, student: Student) -> Iterator[tuple[int, Failure | None]]:
        """Yield each check's line, and any failure."""
        for _, check in self.problem.checks:
            code, line = getattr(check, "__code__", None), self.own.declaration
            if code and code.co_filename == self.own.file.name:
                line = code.co_firstlineno
            exam = _Rehearsal(student, self.problem, self.seed, self.assignment.rules)
            with self.own.blamed(line):
                failure = _failure(check, exam)
            yield line, failure

    def _solution_passes(self) -> None:
        own, lines = self.own, self.own.outline.lines
        with self._student(own.marked) as student:
            for line, failure in self._verdicts(student):
                if failure:
                    code = student.source.line(failure.line)
                    line = lines.index(code) + 1 if code and code in lines else line
                    raise own.error(line, f"the solution fails a check. {_told(failure)}")
            if complaint := run_examples(student, self.problem)[1]:
                raise own.error(own.function.lineno, f"in this docstring, {complaint}")

    def _lesser_answers_fail(self) -> None:
        with self._student(blank := strip_solutions(self.own.marked)) as student:
            for line, failure in self._verdicts(student):
                if not failure:
                    raise self.own.error(line, "this check passes a function that is not written.")
        if len(kinds := set(map(repr, self.results.values()))) == 1:
            fixed = f"return {(only := kinds.pop())}"
            with self._student(f"{blank.rpartition('raise ')[0]}{fixed}\n") as student:
                if not any(failure for _, failure in self._verdicts(student)):
                    raise self.own.error(
                        self.own.declaration,
                        f"every case gives {only}, so `{fixed}` would earn full marks. Add a case "
                        "that doesn't. What a function prints is not compared.",
                    )

    def _no_other_answer_ships(self) -> None:
        for line, name, function in self.own.shipped_functions():
            if self.results and all(_gives(function, *pair) for pair in self.results.items()):
                raise self.own.error(
                    line,
                    f"{name} goes to students, and is an answer: it is right in every case. Use it "
                    'only under `if __name__ == "__main__":`, or add a case that it gets wrong.',
                )

    def _check_question(self, question: Any) -> None:
        """Its answer is tried if it is about a plain call of the solution."""
        if not isinstance(question, Question) or {*map(type, question[:3])} != {str}:
            what = 'each question must be three texts, as in Question(">>> f(4)", "8", "Why.").'
            raise self.own.error(self.own.declaration, what)
        arguments = None
        if call := re.fullmatch(rf">>> {self.problem.name}\((.+)\)", question.text):
            with suppress(ValueError, SyntaxError):
                arguments = ast.literal_eval(f"({call[1]},)")
        if arguments and self.own.problem.solution:
            result, answer = self.own.problem.solution(*arguments), question.answer
            if not (same(repr(result), answer) or result == answer):
                what = f"{question.text[4:]} gives {result!r}, but its question says {answer}."
                raise self.own.error(self.own.declaration, what)

    def _watch(self, solution: Callable[..., Any]) -> Callable[..., Any]:
        """Note the result of each call, other than a recursion's inner ones."""
        own = self.own

        @wraps(solution)
        def watched(*args: Any, **named: Any) -> Any:
            if own.under_way:
                return solution(*args, **named)
            own.under_way.append(call := show_call(solution.__name__, args)[:100])
            bound = inspect.signature(solution).bind(*args, **named)
            bound.apply_defaults()
            key, is_plain = repr(bound.args), is_literal(bound.args)
            result = solution(*args, **named)
            own.under_way.clear()
            if not (is_plain and is_literal(result) and wire.crosses_whole(result)):
                raise own.error(own.function.lineno, f"{call} gives {result!r:.60}. {wire.PLAIN}")
            self.results[key] = ast.literal_eval(repr(result))
            if len(self.results) > MOST_RESULTS:
                raise own.error(own.declaration, f"it has over {MOST_RESULTS:,} cases.")
            return result

        return watched


def _gives(function: Callable[..., Any], arguments: str, result: Any) -> bool:
    try:
        return bool(function(*ast.literal_eval(arguments)) == result)
    except Exception:  # Most are for something else altogether.
        return False


def _failure(check: CheckFunction, exam: Exam) -> Failure | None:
    try:
        check(exam)
    except Failure as failure:
        return failure
    return None


def _told(failure: Failure) -> str:
    """The lines that a failure names are those of the game's file, and would mislead here."""
    what = re.sub(r"Line \d+ of \S+", "It", failure.what)
    facts = {"Case": show_case(failure), "Expected": failure.expected, "Got": failure.actual}
    error = [line for line in failure.traceback if not line.startswith("line ")]
    return " ".join(filter(None, [what, *error, *(f"{k}: {v}." for k, v in facts.items() if v)]))
