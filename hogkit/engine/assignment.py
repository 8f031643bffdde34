"""An assignment: a game's project, its problems and their points, under a course's settings."""

from __future__ import annotations

import copy
import importlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from hogkit import ROOT
from hogkit.author import Caller, Names, Problem, Question
from hogkit.engine.process import PLAIN_WORKER
from hogkit.engine.prompts import call_with_typed_arguments
from hogkit.engine.results import rounded, total
from hogkit.engine.source import Source
from hogkit.engine.student import Student
from hogkit.records import dataclass, replace

SETTINGS_PATH = os.path.join(ROOT, "hogkit", "course.json")


def read_settings() -> dict[str, Any]:
    """Return this copy's rules, thresholds, points and so on, as far as a course has set them."""
    if not os.path.exists(SETTINGS_PATH):
        return {}
    with open(SETTINGS_PATH, encoding="utf-8") as file:
        return dict(json.load(file))


STYLE_PARTS = ("composition", "style")  # A course may call that part by either name.
ORAL_PART = "oral"
MANUAL = "manual"


@dataclass(frozen=True)
class Project:
    """What a game brings to the engine, besides its problems. Each is in hogkit/GAME/project.py."""

    name: str
    probes: str  # The module that a worker imports.
    read_rules: Callable[[Mapping[str, Any]], Any]  # Given what a starter's course.json holds.
    given: Collection[str]  # The names that the starter defines, besides the problems.
    given_code: str  # The part of that which students are to leave as it is.
    style_name: str
    style_points: float
    # The flags of the student's own file, and those of the grader's strategy lab.
    add_flags: Callable[..., None]
    follow_flags: Callable[..., None]
    add_lab_arguments: Callable[..., None]
    wants_lab: Callable[..., bool]  # Then the grader calls run, in hogkit/GAME/lab.
    oral_points: float = 0
    free_defaults: Collection[str] = ()  # The parameters whose defaults a student may choose.
    prompts: Callable[[Names], Mapping[str, Caller]] = lambda names: {}  # Not for the problems.
    briefing: Callable[[Any], Any] = lambda rules: None  # Plain data that every probe can read.
    ideas: tuple[str, str] = ("", "")  # A diagnosis, and the lab's flag that helps with it.


class Assignment:
    """Everything that is marked, under this copy's course settings."""

    def __init__(self, project: Project, problems: Sequence[Problem]) -> None:
        self.project = project
        self.game = project.name
        self.filename = f"{project.name}.py"
        self._usual = problems
        settings = read_settings()
        own = map(_declared_in, settings.get("problems", ()))
        marking = (settings.get("python", ""), settings.get("style", ""))
        self._follow(project.read_rules(settings), settings.get("points", {}), *marking, own=own)

    def _follow(
        self,
        rules: Any,
        points: Mapping[str, float],
        python: str,
        style: str,
        own: Iterable[Problem],
    ) -> None:
        self.rules = rules
        self.python = python  # The version that marks, such as "3.10", if the course has said.
        self.style_by_hand = style == MANUAL  # Then the grader proposes no mark.
        problems = list(self._usual)
        for problem in own:
            earlier = [each.number for each in problems]
            problems.append(replace(problem, number=max(earlier) + 1, builds_on=earlier))
        self.problems = [
            replace(p, worth=points.get(p.name), choice=rules.choice) for p in problems
        ]
        self.given = {*self.project.given, *(name for p in problems for name in p.given)}
        chosen = [points[name] for name in STYLE_PARTS if name in points]
        self.style_points = chosen[0] if chosen else self.project.style_points
        self.oral_points = points.get(ORAL_PART, self.project.oral_points)

    def for_course(
        self,
        rules: Any,
        points: Mapping[str, float],
        python: str = "",
        style: str = "",
        own: Iterable[Problem] = (),
    ) -> Assignment:
        """Return this under a course's RULES and POINTS by part, and with its OWN problems."""
        changed = copy.copy(self)
        changed._follow(rules, points, python, style, own)
        return changed

    def student(
        self, source: Source, worker: Sequence[str] = PLAIN_WORKER, probes: str = ""
    ) -> Student:
        """Return SOURCE in a worker, for a with statement. PROBES names another module of them."""
        probes, briefing = probes or self.project.probes, self.project.briefing(self.rules)
        return Student(source, self.game, worker, probes=probes, briefing=briefing)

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

    def questions(self, problem: Problem) -> list[Question]:
        """Return what -u asks about PROBLEM, which may be nothing."""
        asked = problem.questions
        return list(asked(self.rules) if callable(asked) else asked)

    def prompts(self, names: Names) -> dict[str, Caller]:
        """Return how -i calls each function that it can, given a student's globals."""
        own = {
            p.name: p.prompt or partial(call_with_typed_arguments, p.name) for p in self.problems
        }
        return {**self.project.prompts(names), **own}


def _declared_in(text: str) -> Problem:
    """Return a course's own problem, from the TEXT that its starter has in place of its file."""
    names: dict[str, Any] = {"__name__": "problem"}
    exec(text, names)
    return next(value for value in names.values() if isinstance(value, Problem))


def load_assignment(game: str) -> Assignment:
    """Return the table in GAME_grader.py, for a caller that has only the game's name."""
    assignment: Assignment = importlib.import_module(f"{game}_grader").ASSIGNMENT
    return assignment
