"""All that it takes to write a problem, ours or a course's own.

A Problem has checks. A check is a function that takes an Exam, and returns or raises a Failure. Its
docstring is its label. The student's code runs in a worker, and a check sees only Observations.
"""

from __future__ import annotations

import copy
import math
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import filterfalse, starmap
from typing import Any, NamedTuple, TypeVar

from hogkit.engine.results import Failure, quarters, total
from hogkit.engine.student import Exchange, Observation, Student
from hogkit.records import dataclass, replace
from hogkit.worker import limits
from hogkit.worker.wire import Other

Names = dict[str, Any]
"""A student's globals."""
Caller = Callable[[Names], Any]
"""Asks for a function's arguments, calls it and returns its result."""


class Question(NamedTuple):
    """Something for -u to ask. Lines of its TEXT that start with >>> are shown as code.

    >>> Question(">>> double(4)", "8", "Twice 4 is 8.", {"6": "That adds 2."}).answer
    '8'
    """

    text: str
    answer: str
    why: str
    slips: dict[str, str] = {}  # noqa: RUF012 - A likely wrong guess, and the thought behind it.


CheckFunction = Callable[..., None]
"""Takes an Exam, and raises Failure or returns. Its docstring is its label."""


@dataclass(frozen=True, eq=False)
class Problem:
    """One function to write. Problem.of makes one from its solution.

    >>> def doubles(exam):
    ...     "Doubles every score."
    ...     exam.sweep([(3,), (4,)], [6, 8], "The score is doubled.")
    >>> Problem(10, "double(score)", [(1.5, doubles)]).points
    1.5
    """

    number: int
    signature: str  # As in its def, without annotations.
    checks: Sequence[tuple[float, CheckFunction]]  # Each with its points.
    builds_on: Sequence[int] = ()  # The earlier problems that its checks may run.
    limit: tuple[float, float] = limits.QUICK
    # Given a Student and the rules, finds the student's own helpers that make this problem fail.
    # Returns code to mend each, by its name.
    faulty_helpers: Callable[[Any, Any], dict[str, str]] | None = None
    calls: Sequence[str] = ()  # The problems that its docstring says it must call.
    questions: Sequence[Question] | Callable[[Any], Iterable[Question]] = ()  # Given the rules.
    prompt: Caller | None = None  # For -i. Without one, each argument is asked for.
    # Only for a course's own. Ours have their solution in the game's file, and a page of templates.
    solution: Callable[..., Any] | None = None
    game: str = ""
    cases: Sequence[tuple[Any, ...]] = ()
    title: str = ""
    handout: str = ""  # Markdown.
    given: Sequence[str] = ()  # What the solution uses, and the starter is to have.
    # The course sets these.
    worth: float | None = None  # Its own points, of which each check has a share.
    choice: Mapping[str, object] | None = None  # Of rules. A label may name one, as {doubles}.

    def __post_init__(self) -> None:
        if any(not is_number(n) or n * 4 % 1 or n < 0 for n, _ in self.checks):
            raise ValueError("Points must be numbers, in multiples of 0.25, for exact totals.")
        if type(self.limit) is not tuple:
            raise ValueError("A limit must be QUICK or SLOW, which you can import from hogkit.")
        if any(part.strip().endswith("=") for part in self.parameter_list.split(",")):
            raise ValueError(f"Write out each default in {self.signature}, as its def does.")

    @classmethod
    def of(
        cls,
        solution: Callable[..., Any],
        game: str,
        points: float = 0,
        cases: Iterable[Any] = (),
        checks: Sequence[tuple[float, CheckFunction]] = (),
        **more: Any,
    ) -> Problem:
        """Return a course's own problem for GAME. MORE are any other fields, such as its handout.

        It earns POINTS for matching SOLUTION on all of CASES. Any CHECKS have points of their own.

        >>> def double(score):
        ...     return 2 * score
        >>> Problem.of(double, "pig", points=2, cases=range(100)).signature
        'double(score)'
        """
        import inspect  # Only now: it is slow to import, and our own problems have no need.

        def gives_the_results(exam: Exam) -> None:
            """Returns the right result."""
            exam.compare(calls)

        if not inspect.isfunction(solution):
            raise ValueError("Give the function itself first, with no brackets or quotes.")
        parameters = inspect.signature(solution).parameters.values()
        plain = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
        calls = [arguments_of(solution, case) for case in cases]
        if bool(calls) != bool(points) or not (calls or checks):
            raise ValueError("Give it points and cases together, or checks, or all three.")
        if not all(type(each) is tuple and len(each) == 2 and callable(each[1]) for each in checks):
            raise ValueError("Give each check with its points, as in checks=[(1.5, my_check)].")
        more.setdefault("questions", partial(_predictions, solution, calls))
        checks = [*[(points, gives_the_results)] * bool(calls), *checks]
        signature = f"{solution.__name__}({plain})"
        return cls(0, signature, checks, solution=solution, game=game, cases=calls, **more)

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def parameter_list(self) -> str:
        """What stands between the brackets."""
        return self.signature.partition("(")[2].removesuffix(")")

    @property
    def parameters(self) -> list[str]:
        """The parameters' names, with "=" after each that has a default."""
        outermost = re.sub(r"'[^']*'|\"[^\"]*\"|[(\[].*?[)\]]", "", self.parameter_list)
        parts = (part.strip().partition("=") for part in outermost.split(","))
        return [name.strip() + equals for name, equals, _ in parts if name]

    @property
    def points(self) -> float:
        return total(points for points, _ in self.checks) if self.worth is None else self.worth

    @property
    def optional(self) -> bool:
        """Whether the course leaves it unmarked."""
        return self.worth == 0

    def labelled_checks(self) -> list[tuple[str, str, float, CheckFunction]]:
        """Return each check with its number, label and points."""
        shares = quarters(self.points, [points for points, _ in self.checks])
        found = []
        for part, (points, (_, check)) in enumerate(zip(shares, self.checks), 1):
            number = f"{self.number}" if len(self.checks) == 1 else f"{self.number}.{part}"
            label = (check.__doc__ or check.__name__).strip().partition("\n")[0].rstrip(".")
            for name, value in (self.choice or {}).items():
                label = label.replace(f"{{{name}}}", str(value))
            found.append((number, label, points, check))
        return found


def arguments_of(function: Callable[..., Any], case: Any) -> tuple[Any, ...]:
    """A case is a tuple of arguments. For a function of one, it may be that argument alone."""
    import inspect

    size = len(inspect.signature(function).parameters)
    return case if type(case) is tuple and (size != 1 or len(case) == 1) else (case,)


def show_call(name: str, arguments: Sequence[Any]) -> str:
    return f"{name}({', '.join(map(repr, arguments))})"


def _summary(function: Callable[..., Any]) -> str:
    """Return the first paragraph of FUNCTION's docstring."""
    return " ".join(re.split(r"\n\s*\n|>>>", (function.__doc__ or "").strip())[0].split())


def _predictions(solution: Callable[..., Any], cases: Sequence[Any], _: object) -> list[Question]:
    """Return questions on the first few of SOLUTION's worked examples, and then of its CASES."""
    name, most = solution.__name__, 3
    shown = re.findall(rf">>> ({name}\(.*?\)) *(?:# (.*))?\n *([^>\s].*)", solution.__doc__ or "")
    shown += [(show_call(name, c), "", repr(solution(*copy.deepcopy(c)))) for c in cases[:most]]
    found: dict[str, Question] = {}
    for call, why, answer in shown:
        found.setdefault(call, Question(f">>> {call}", answer.strip(), why or _summary(solution)))
    return list(found.values())[:most]


LEAST_STEPS = 5  # With fewer than this, a mistake may fit by chance.


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known mistake. FITS says whether a step went as it would have it, or None if it can't tell.

    A step that is a plain tuple, such as (arguments, result), is given to FITS as that many
    arguments. The CAUSE is shown only if it fits the failing step, and no other step denies it.

    >>> squares = Mistake("squares", "The score is squared.", lambda args, got: got == args[0] ** 2)
    >>> squares.predicts(((3,), 9))
    True
    """

    name: str
    cause: str
    fits: Callable[..., object]
    direct: bool = False  # One step proves it.
    at_return: bool = False  # If a return in a loop ended the call, that is the line at fault.
    rule: str = ""  # If the step alone would point to another.

    def predicts(self, step: Any) -> bool:
        return bool(self.fits(*step) if type(step) is tuple else self.fits(step))


class Evidence:
    """Every step that was observed, right or wrong. STEPS is read only once a mistake needs it."""

    def __init__(self, steps: Iterable[Any]) -> None:
        self._unread = steps
        self._allowed: dict[Mistake, bool] = {}

    @cached_property
    def steps(self) -> list[Any]:
        return list(self._unread)

    def allows(self, mistake: Mistake) -> bool:
        """Whether there are enough steps to go by, and none denies MISTAKE."""
        if mistake not in self._allowed:
            apply: Any = starmap if self.steps and type(self.steps[0]) is tuple else map
            doubts = filterfalse(None, apply(mistake.fits, self.steps))
            self._allowed[mistake] = len(self.steps) >= LEAST_STEPS and all(
                answer is None for answer in doubts
            )
        return self._allowed[mistake]

    def causes(self, step: Any, mistakes: Iterable[Any]) -> Iterator[Any]:
        """Yield those of MISTAKES that account for STEP."""
        for mistake in mistakes:
            standing = self._allowed.get(mistake, True)
            if standing and mistake.predicts(step) and (mistake.direct or self.allows(mistake)):
                yield mistake


def explain(
    failure: Failure, step: Any, mistakes: Iterable[Mistake], evidence: Evidence
) -> Failure:
    """Give FAILURE, which shows STEP, the first of MISTAKES that accounts for it, if any does.

    This is the one way to name a mistake. A step is a call, a turn or a roll, as a check chooses.
    """
    for mistake in mistakes:
        # One that can't cope with what the student's code gave is not the cause of it.
        with suppress(TypeError, ValueError, LookupError, ArithmeticError, AttributeError):
            if any(evidence.causes(step, [mistake])):
                failure.rule = mistake.rule or failure.rule
                if mistake.name:
                    failure.because(mistake.name, mistake.cause).at_return = mistake.at_return
                break
    return failure


Case = TypeVar("Case")

MOST_PRINTED_LINES = 5


@dataclass(frozen=True)
class Trial:
    """One way of trying a function: the probe, how to show a case, and what tends to go wrong.

    A probe is a function in the worker. "call" takes a function's name and its arguments.

    >>> Trial("call", lambda name, args: ["import pig", f"pig.{name}({args[0]})"]).show("f", [3])
    ['import pig', 'pig.f(3)']
    """

    probe: str
    show: Callable[..., list[str]] = lambda *case: []  # The lines to paste, if a few will do.
    mistakes: Sequence[Mistake] = ()
    shared: bool = False  # Another check judges the same cases, so they need be run only once.


class Exam:
    """One check of one student. RULES are the course's. In these examples, the problem is double.

    >>> exam.problem.signature
    'double(score)'
    """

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
        """Return NUMBER cases that everyone gets, and in the official run as many secret ones.

        >>> len(exam.draw(20, lambda rng: rng.randint(0, 99)))
        20
        """
        visible = random.Random(self.problem.number)
        cases = [make(visible) for _ in range(number)]
        if self.seed:
            secret = random.Random(f"{self.seed}/{self.problem.number}")
            cases += [make(secret) for _ in range(number)]
        return cases

    def refer_to_staff(self, evidence: dict[str, str] | None = None) -> None:
        """Leave this check undecided. EVIDENCE is all that a TA needs to see, by heading.

        >>> exam.refer_to_staff({"What it printed": "Twice as nice"})
        """
        self.evidence = evidence or {}
        self.for_review, self.transcript = True, None

    def note(self, text: str) -> None:
        """Tell the student something that costs nothing.

        >>> exam.note("double works for negative scores too.")
        """
        if text not in self.notes:
            self.notes.append(text)

    def allow(self, text: str) -> None:
        """Note what passes only by a ruling. It is shown only if the whole problem passes.

        >>> exam.allow("double prints its result too. That passes, but it is not asked for.")
        """
        if text not in self.allowances:
            self.allowances.append(text)

    def observe(self, probe: str, cases: Sequence[Any], shared: bool = False) -> list[Observation]:
        """Run PROBE on each of CASES, up to the first that meets trouble.

        If they are SHARED, and another check has had them run, its observations will do.

        >>> [seen] = exam.observe("call", [("double", (4,))])
        >>> seen.result(), seen.printed
        (8, '')
        """
        return self._student.observe(probe, cases, self.problem.limit, self.transcript, shared)

    def compare(
        self, cases: Iterable[Any], rule: str = "", mistakes: Iterable[Mistake] = ()
    ) -> None:
        """Raise a Failure for the first of CASES whose result is not the solution's.

        The RULE is shown with it, or else how the docstring starts. A mistake's FITS takes the
        arguments of one call and its result.

        >>> exam.compare([0, 1, *exam.draw(20, lambda rng: rng.randint(2, 99))])
        """
        name, solution = self.problem.name, self.problem.solution
        calls = [(name, arguments_of(solution, case)) for case in cases] if solution else []
        if not (solution and calls):
            raise ValueError("compare needs a solution, and at least one case.")

        def due(case: Any) -> Any:
            return solution(*copy.deepcopy(case[1]))

        def judge(case: Any, seen: Observation) -> None:
            # A solution that never ends is met in the worker first, which can be stopped.
            if seen.trouble and seen.trouble.fatal:
                return
            try:
                self.expect(seen, due(case))
            except Failure as failure:
                if failure.diagnosis == "returns-none" and None in map(due, calls):
                    failure.because("", "")  # None is among the answers, so it may be meant.
                raise

        on_calls = [
            replace(each, fits=lambda case, seen, fits=each.fits: fits(case[1], seen.value))
            for each in mistakes
        ]
        trial = Trial("call", lambda name, args: self.show_call(name, args, {}), on_calls)
        self.verify(trial, calls, judge, rule or _summary(solution))

    def verify(
        self,
        trial: Trial,
        cases: Sequence[Any],
        judge: Callable[[Any, Observation], None],
        rule: str,
    ) -> None:
        """Raise a Failure for the first of CASES that JUDGE rejects. Put the smallest first.

        JUDGE is given a case and its Observation, as are the FITS of the TRIAL's mistakes.

        >>> def judge(case, seen):
        ...     if seen.printed:
        ...         raise Failure("double printed something.")
        >>> exam.verify(Trial("call"), [("double", (4,))], judge, "It prints nothing.")
        """
        evidence = list(zip(cases, self.observe(trial.probe, cases, trial.shared)))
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
        """Make thousands of CALLS, and compare their results with EXPECTED, types included.

        The RULE is shown with a failure. A mistake's FITS takes the arguments of one call and its
        result. CONSTANTS replace the student's own meanwhile. DESCRIBE is given the failure, and
        the failing call's arguments and result, and may add to the failure.

        >>> scores = range(1000)
        >>> exam.sweep([(n,) for n in scores], [2 * n for n in scores], "The score is doubled.")
        """
        name, constants = self.problem.name, constants or {}
        [seen] = self.observe("sweep", [(name, calls, constants)])
        ids = list(map(id, expected))
        shown = {key: repr(value) for key, value in dict(zip(ids, expected)).items()}
        got, wanted = seen.swept(repr), list(map(shown.__getitem__, ids))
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
        return [f"import {game}", *changes, f"{game}.{show_call(name, args)}"]

    def expect(self, seen: Observation, expected: Any) -> None:
        """Raise a Failure unless the call returned EXPECTED, or near enough by the rulings.

        >>> exam.expect(exam.observe("call", [("double", (4,))])[0], 8)
        """
        if seen.trouble:
            failure = self._student.explain(seen.trouble)
            failure.expected = repr(expected)
            raise failure
        if not self.accepts(seen.value, expected):
            raise mismatch(seen.value, expected, seen.printed)

    def accepts(self, actual: Any, expected: Any) -> bool:
        """Whether ACTUAL will do. 10.0 will do for 10, and a list for a tuple; True is not 1.

        >>> exam.accepts([10.0, 1], (10, 1)), exam.accepts(True, 1)
        (True, False)
        """
        if type(actual) is type(expected) is int:
            return bool(actual == expected)
        name = self.problem.name
        if isinstance(expected, (tuple, list)):
            fits = isinstance(actual, (type(expected), list)) and len(actual) == len(expected)
            fits = fits and all(map(self.accepts, actual, expected))
            if fits and type(actual) is not type(expected):
                self.allow(
                    f"{name} returns a list. That passes, but a tuple is what was asked for."
                )
            return fits
        if type(expected) is float:
            return is_number(actual) and math.isclose(actual, expected, rel_tol=1e-12, abs_tol=1e-9)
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
        if repr(expected) in printed.split()[-1:] or [expected] == printed.splitlines()[-1:]:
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
