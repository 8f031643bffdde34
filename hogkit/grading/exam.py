"""What a check works with: it chooses cases, has them observed, and judges what came back."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from hogkit.grading.assignment import Problem
from hogkit.grading.explain import Evidence, Mistake, explain
from hogkit.grading.results import Failure
from hogkit.grading.student import Exchange, Observation, Student
from hogkit.grading.wire import Other

Case = TypeVar("Case")

MOST_PRINTED_LINES = 5


@dataclass(frozen=True)
class Trial:
    """One way of trying a function: the probe, how to show a case, and what tends to go wrong."""

    probe: str
    show: Callable[..., list[str]] = lambda *case: []  # The lines to paste, if a few will do.
    mistakes: Sequence[Mistake] = ()


class Exam:
    """One check of one student."""

    def __init__(self, student: Student, problem: Problem, seed: str, rules: Any) -> None:
        self._student = student
        # For KnownPasses. It is None once the verdict rests on more than what was observed.
        self.transcript: list[Exchange] | None = []
        self.problem = problem
        self.seed = seed
        self.rules = rules  # The assignment's.
        self.notes: list[str] = []
        self.allowances: list[str] = []
        self.measures: dict[str, float] = {}
        self.partial_points = 0.0  # Kept even though the check fails.
        self.for_review = False
        self.evidence: dict[str, str] = {}

    @property
    def student(self) -> Student:
        """The student's file, for a check that goes by more than what it observes."""
        self.transcript = None
        return self._student

    def draw(self, number: int, make: Callable[[random.Random], Case]) -> list[Case]:
        """Return NUMBER cases that everyone gets, and in the official run some secret ones."""
        visible = random.Random(self.problem.number)
        cases = [make(visible) for _ in range(number)]
        if self.seed:
            secret = random.Random(f"{self.seed}/{self.problem.number}")
            cases += [make(secret) for _ in range(number)]
        return cases

    def refer_to_staff(self, evidence: dict[str, str] | None = None) -> None:
        """Leave this check undecided. EVIDENCE is all that a TA needs to see, by heading."""
        self.evidence = evidence or {}
        self.for_review, self.transcript = True, None

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def allow(self, text: str) -> None:
        """Note what passes only by a ruling. It is shown only if the whole problem passes."""
        if text not in self.allowances:
            self.allowances.append(text)

    def observe(self, probe: str, cases: Sequence[Any]) -> list[Observation]:
        return self._student.observe(probe, cases, self.problem.limit, self.transcript)

    def verify(
        self,
        trial: Trial,
        cases: Sequence[Any],
        judge: Callable[[Any, Observation], None],
        rule: str,
    ) -> None:
        """Raise a Failure for the first of CASES that JUDGE rejects. Put the smallest first."""
        evidence = list(zip(cases, self.observe(trial.probe, cases)))
        for index, (case, seen) in enumerate(evidence):
            failure = _judged(judge, case, seen)
            if failure is None:
                continue
            add_context(failure, seen, trial.show(*case), rule)
            if not failure.diagnosis and not seen.trouble:
                returned = Evidence(pair for pair in evidence if not pair[1].trouble)
                explain(failure, (case, seen), trial.mistakes, returned)
            # What looks like a known mistake may be a global variable left from the last call.
            unsure = not failure.diagnosis or " global " in self._student.text.expandtabs()
            if unsure and index > 0 and not seen.trouble:
                self.blame_memory(failure, trial, judge, cases[index - 1], case)
            raise failure

    def judge_one(
        self,
        trial: Trial,
        case: Any,
        seen: Observation,
        judge: Callable[[Any, Observation], None],
        rule: str,
    ) -> None:
        """Judge one observation, for a check whose cases are judged against each other."""
        if failure := _judged(judge, case, seen):
            raise add_context(failure, seen, trial.show(*case), rule)

    def blame_memory(
        self, failure: Failure, trial: Trial, judge: Callable[..., None], before: Any, case: Any
    ) -> None:
        """Find out whether the case fails only after other calls, which are then shown too."""

        def fails_after(*earlier: Any) -> bool:
            """Each call has a request to itself, so that chance falls the same way for both."""
            self.student.load()
            *_, [seen] = (self.observe(trial.probe, [each]) for each in (*earlier, case))
            return _judged(judge, case, seen) is not None

        if not fails_after() and fails_after(before):
            failure.lines = trial.show(*before) + [
                line for line in failure.lines if "import " not in line
            ]
            failure.because(
                "depends-on-earlier-calls",
                "This call is right when it is the first one made, so something carries over from "
                "earlier calls: a global variable, say, or a list that is made only once.",
            )

    def sweep(
        self,
        calls: Sequence[tuple[Any, ...]],
        expected: Sequence[Any],
        rule: str,
        mistakes: Iterable[Mistake] = (),
        constants: dict[str, int] | None = None,
        describe: Callable[[Failure, Any, Any], None] | None = None,
    ) -> None:
        """Compare thousands of results with EXPECTED, types included.

        Here a mistake's FITS takes the arguments of one call and its result. DESCRIBE is given
        the failure, and the failing call's arguments and result, and may add to the failure.
        """
        name, constants = self.problem.name, constants or {}
        [seen] = self.observe("sweep", [(name, calls, constants)])
        shown = {value: repr(value) for value in set(expected)}
        got, wanted = seen.swept(repr), list(map(shown.__getitem__, expected))
        if got == wanted and not seen.trouble:
            return
        wrong = (n for n, pair in enumerate(zip(got, wanted)) if pair[0] != pair[1])
        index = next(wrong, min(len(got), len(calls) - 1))
        values, call = [*seen.swept(), None], calls[index]
        known = not seen.trouble or (seen.trouble.case_known and "codes" in seen.facts)
        # Prints are muted in a sweep, so make the failing call again for them.
        [alone] = self.observe("sweep", [(name, [call], constants)]) if index < len(got) else [seen]
        if index < len(got):
            failure = mismatch(values[index], expected[index], alone.printed)
            if not failure.diagnosis:
                explain(failure, (call, values[index]), mistakes, Evidence(zip(calls, values[:-1])))
        else:
            failure = _judged(lambda *_: None, None, seen) or Failure("No answer came back.")
            failure.expected = wanted[index]
        if alone.swept(repr) != got[index : index + 1] or alone is seen:
            failure.seen, failure.focus = seen, index
        add_context(failure, alone, self.show_call(name, call, constants) if known else [], rule)
        if describe and failure.lines:
            describe(failure, call, values[index])
        raise failure

    def show_call(self, name: str, args: Sequence[Any], constants: dict[str, int]) -> list[str]:
        game = self._student.game
        changes = [f"{game}.{constant} = {value}" for constant, value in constants.items()]
        return [f"import {game}", *changes, f"{game}.{name}({', '.join(map(repr, args))})"]

    def expect(self, seen: Observation, expected: Any) -> None:
        """Raise a Failure unless the call returned EXPECTED, or near enough by the rulings."""
        if seen.trouble:
            failure = self._student.explain(seen.trouble)
            failure.expected = repr(expected)
            raise failure
        if not self.accepts(seen.value, expected):
            raise mismatch(seen.value, expected, seen.printed)

    def accepts(self, actual: Any, expected: Any) -> bool:
        """Whether ACTUAL will do. 10.0 will do for 10, and a list for a tuple; True is not 1."""
        if type(actual) is type(expected) is int:
            return bool(actual == expected)
        name = self.problem.name
        if isinstance(expected, tuple):
            fits = isinstance(actual, (tuple, list)) and len(actual) == len(expected)
            fits = fits and all(map(self.accepts, actual, expected))
            if fits and isinstance(actual, list):
                self.allow(
                    f"{name} returns a list. That passes, but a tuple is what was asked for."
                )
            return fits
        if type(expected) is float:
            return is_number(actual) and bool(abs(actual - expected) <= 1e-9)
        if type(expected) is int and type(actual) is float and actual == expected:
            self.allow(f"{name} gives floats, such as 10.0 for 10. That passes, but ints are best.")
            return True
        return type(actual) is type(expected) and bool(actual == expected)


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def mismatch(actual: Any, expected: Any, printed: str = "") -> Failure:
    """Return the Failure for a wrong result, with the causes that any function can have."""
    failure = Failure(expected=repr(expected), actual=repr(actual))
    if actual is None:
        if repr(expected) in printed.split()[-1:]:
            return failure.because(
                "prints-instead-of-returning",
                "The answer is printed but not returned, so the caller gets None.",
            )
        return failure.because(
            "returns-none", "None is what a function gives when it reaches no return with a value."
        )
    if isinstance(actual, Other) and actual.text.endswith(" object>"):
        return failure.because(
            "wrong-type", "The result is judged by what it is, whatever it says that it equals."
        )
    if isinstance(expected, Other) and actual == expected.text:
        return failure.because(
            "name-in-quotes", "In quotes, a name is only text, and not the thing that it names."
        )
    if actual == expected or actual == repr(expected) != "":
        kinds = [type(value).__name__ for value in (actual, expected)]
        return failure.because(
            "wrong-type", f"The result has the type {kinds[0]}, where {kinds[1]} is needed."
        )
    return failure


def add_context(failure: Failure, seen: Observation, lines: list[str], rule: str) -> Failure:
    """Add the case, the rule and the student's prints, where the judge gave none of its own."""
    if not seen.trouble or (seen.trouble.case_known and seen.trouble.kind != "missing"):
        failure.lines = failure.lines or lines
    else:
        failure.expected = ""
    if not seen.trouble or not failure.line:
        failure.rule = failure.rule or rule
    failure.printed = failure.printed or excerpt(seen.printed)
    failure.seen = failure.seen or seen
    return failure


def excerpt(printed: str) -> str:
    """Return the last few lines of what was printed."""
    lines = printed.rstrip().split("\n")
    shown = [line if len(line) <= 70 else line[:67] + "..." for line in lines[-MOST_PRINTED_LINES:]]
    if len(lines) > MOST_PRINTED_LINES:
        shown[0] = "(earlier lines are left out)"
    return "\n".join(shown)


def _judged(
    judge: Callable[[Any, Observation], None], case: Any, seen: Observation
) -> Failure | None:
    try:
        judge(case, seen)
        seen.result()
    except Failure as failure:
        return failure
    return None
