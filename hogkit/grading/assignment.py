"""An assignment: the table in a grader script, the project that it belongs to, and its points."""

from __future__ import annotations

import copy
import importlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from hogkit.course import read_settings
from hogkit.grading import limits
from hogkit.grading.predict import Question
from hogkit.grading.results import StyleResult, rounded, total
from hogkit.prompts import Caller, Names, call_with_typed_arguments

CheckFunction = Callable[..., None]
"""Takes an Exam, and raises Failure or returns. Its docstring is its label."""

STYLE_PARTS = ("composition", "style")  # A course may call that part by either name.
ORAL_PART = "oral"
MANUAL = "manual"


@dataclass(frozen=True, eq=False)
class Problem:
    """One function to write: a row of a grader's table."""

    number: int
    signature: str  # As in its def, without annotations.
    checks: Sequence[tuple[float, CheckFunction]]  # Each with its points.
    builds_on: Sequence[int] = ()  # The earlier problems that its checks may run.
    limit: tuple[float, float] = limits.QUICK
    # Given a Student and the rules, finds the student's own helpers that make this problem fail.
    # Returns code to mend each, by its name.
    faulty_helpers: Callable[[Any, Any], dict[str, str]] | None = None
    calls: Sequence[str] = ()  # The problems that its docstring says it must call.
    questions: Sequence[Question] = ()  # For -u.
    prompt: Caller | None = None  # For -i. Without one, each argument is asked for.
    worth: float | None = None  # A course's own points, of which each check keeps its share.

    def __post_init__(self) -> None:
        if any(points * 4 % 1 for points, _ in self.checks):
            raise ValueError("Points must be multiples of 0.25, so that totals are exact.")
        if any(part.strip().endswith("=") for part in self.parameter_list.split(",")):
            raise ValueError(f"Write out each default in {self.signature}, as its def does.")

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
        parts = (part.strip().partition("=") for part in self.parameter_list.split(","))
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
        whole = sum(points for points, _ in self.checks)
        return [
            (
                f"{self.number}" if len(self.checks) == 1 else f"{self.number}.{part}",
                (check.__doc__ or check.__name__).rstrip("."),
                points if self.worth is None else points * self.worth / whole,
                check,
            )
            for part, (points, check) in enumerate(self.checks, 1)
        ]


@dataclass(frozen=True)
class Project:
    """What a game brings to the engine, besides its table. Each is in hogkit/GAME/project.py.

    Its calls, questions and prompts go by function name, and serve the rows that give none.
    """

    name: str
    probes: str  # The module that a worker imports.
    style_name: str
    style_points: float
    review_style: Callable[[Assignment, str], StyleResult]
    questions: Callable[[Any], Mapping[str, Sequence[Question]]]  # Given the rules.
    prompts: Callable[[Names], Mapping[str, Caller]]
    add_lab_arguments: Callable[..., None]
    plan_lab: Callable[..., Callable[[], int] | None]
    calls: Mapping[str, Sequence[str]] = field(default_factory=dict)
    given: Collection[str] = ()  # The names that the starter defines, besides the problems.
    oral_points: float = 0
    # Given what a starter's course.json holds, for a game whose rules a course can change.
    read_rules: Callable[[Mapping[str, Any]], Any] | None = None


class Assignment:
    """Everything that is marked, under this copy's course settings."""

    def __init__(self, project: Project, problems: Sequence[Problem]) -> None:
        self.project = project
        self.game = project.name
        self.filename = f"{project.name}.py"
        self.problems: Sequence[Problem] = [
            replace(problem, calls=problem.calls or project.calls.get(problem.name, ()))
            for problem in problems
        ]
        settings = read_settings()
        rules = project.read_rules(settings) if project.read_rules else None
        self._follow(rules, settings.get("points", {}), settings.get("python", ""))
        self.style_by_hand = settings.get("style") == MANUAL  # Then the grader proposes no mark.

    def _follow(self, rules: Any, points: Mapping[str, float], python: str) -> None:
        self.rules = rules  # None for a game whose rules are fixed.
        self.python = python  # The version that marks, such as "3.10", if the course has said.
        self.problems = [replace(p, worth=points.get(p.name)) for p in self.problems]
        chosen = [points[name] for name in STYLE_PARTS if name in points]
        self.style_points = chosen[0] if chosen else self.project.style_points
        self.oral_points = points.get(ORAL_PART, self.project.oral_points)

    def for_course(
        self, rules: Any, points: Mapping[str, float], python: str = "", style: str = ""
    ) -> Assignment:
        """Return the same table under a course's own RULES, and POINTS by each part's name."""
        changed = copy.copy(self)
        changed._follow(rules if self.project.read_rules else None, points, python)
        changed.style_by_hand = style == MANUAL
        return changed

    @property
    def marked(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.optional]

    @property
    def style_name(self) -> str:
        return self.project.style_name

    @property
    def style_number(self) -> int:
        return max(problem.number for problem in self.problems) + 1

    @property
    def points(self) -> float:
        """For correctness."""
        return total(problem.points for problem in self.problems)

    @property
    def code_points(self) -> float:
        """The most that a file can earn."""
        return total(map(rounded, [self.points, self.style_points]))

    @property
    def proposes_style(self) -> bool:
        return bool(self.style_points) and not self.style_by_hand

    @property
    def grader_points(self) -> float:
        """The most that the grader can give."""
        return self.code_points if self.proposes_style else rounded(self.points)

    @property
    def total(self) -> float:
        return total([self.code_points, rounded(self.oral_points)])

    def find(self, key: str) -> Problem | None:
        """Return the problem with this number or function name."""
        wanted = key.strip().lower()
        return next((p for p in self.problems if wanted in (str(p.number), p.name.lower())), None)

    def questions(self, problem: Problem) -> Sequence[Question]:
        """Return what -u asks about PROBLEM, which may be nothing."""
        return problem.questions or self.project.questions(self.rules).get(problem.name, ())

    def prompts(self, names: Names) -> dict[str, Caller]:
        """Return how -i calls each function that it can, given a student's globals."""
        usual = self.project.prompts(names)
        own = {
            p.name: p.prompt or usual.get(p.name) or partial(call_with_typed_arguments, p.name)
            for p in self.problems
        }
        return {**usual, **own}


def load_assignment(game: str) -> Assignment:
    """Return the table in GAME_grader.py, for a caller that has only the game's name."""
    assignment: Assignment = importlib.import_module(f"{game}_grader").ASSIGNMENT
    return assignment
