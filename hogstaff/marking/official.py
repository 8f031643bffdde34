"""The official run, the same on Gradescope and for a class: contained, with secret cases."""

from __future__ import annotations

import argparse
import hashlib
import json
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from hogkit import ROOT
from hogkit.grading import run
from hogkit.grading.assignment import Assignment, load_assignment
from hogkit.grading.files import write_atomically
from hogkit.grading.outline import Outline
from hogkit.grading.process import GraderFault
from hogkit.grading.results import ProblemResult, Result
from hogkit.grading.source import Source
from hogkit.grading.student import Student
from hogstaff import StaffError
from hogstaff.course import GAMES, Course, add_course_argument, read_course
from hogstaff.marking.sandbox import probe

ASSIGNMENTS = {game: load_assignment(game) for game in GAMES}  # With no course's changes.
SOLUTIONS = [Path(ROOT, assignment.filename) for assignment in ASSIGNMENTS.values()]
SEED_FILE = "secret-seed.txt"
PYTHON = "{}.{}".format(*sys.version_info)


@dataclass(frozen=True)
class Official:
    """Everything that a mark depends on, apart from the submission."""

    seed: str
    course: Course
    worker: tuple[str, ...]
    protections: dict[str, bool]
    # For each game, what one submission's grading leaves for the next.
    _prepared: dict[str, tuple[Assignment, run.Options]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @classmethod
    def probed(
        cls, seed: str, course: Course | Sequence[float], folder: Path, private: Sequence[Path] = ()
    ) -> Official:
        """Find out whether this host keeps submitted code out of FOLDER and all that is PRIVATE.

        COURSE may be just its thresholds.
        """
        if not isinstance(course, Course):
            course = Course(thresholds=tuple(course))
        worker = probe.contained_worker()
        return cls(seed, course, worker, probe.probe(worker, folder, [*SOLUTIONS, *private]))

    @classmethod
    def contained(
        cls,
        folder: Path,
        uncontained: bool = False,
        course: Course | None = None,
        private: Sequence[Path] = (),
    ) -> Official:
        """For running code without marking it. Refuses a host that can't contain it."""
        try:
            official = cls.probed("", course or Course(), folder, private)
        except GraderFault as fault:
            raise StaffError(str(fault)) from None
        if warning := probe.warning(official.protections):
            if not uncontained:
                raise StaffError(
                    f"{warning} Use Linux 5.13 or later with libseccomp, or a machine that you "
                    "can throw away. To run the code here all the same, add --uncontained."
                )
            print(f"Warning: {warning}", file=sys.stderr)
        return official

    @classmethod
    def from_args(
        cls,
        args: argparse.Namespace,
        keep_seed_in: Path,
        course: Course | None = None,
        private: Sequence[Path] = (),
    ) -> Official:
        """Follow the flags of add_arguments. The seed is kept, so that regrades use it again."""
        course = course or read_course(args.course)
        host = cls.contained(keep_seed_in, args.uncontained, course, private)
        if course.python not in ("", PYTHON):
            print(
                f"Warning: the course tells students that Python {course.python} marks their work, "
                f"but this is Python {PYTHON}. Install the kit on Python {course.python}, or "
                "change `python` in the course file.",
                file=sys.stderr,
            )
        return replace(host, seed=kept_seed(keep_seed_in / SEED_FILE, args.seed))

    @property
    def thresholds(self) -> tuple[float, ...]:
        return self.course.thresholds

    def assignment(self, game: str) -> Assignment:
        return self._prepare(game)[0]

    def _prepare(self, game: str) -> tuple[Assignment, run.Options]:
        if game not in self._prepared:
            solution = Outline(self.course.solution(game))
            options = run.Options(self.seed, self.thresholds, solution, self.worker)
            self._prepared[game] = self.course.assignment(game), options
        return self._prepared[game]

    def student(self, game: str, source: Source, probes: str = "") -> Student:
        """Return SOURCE in a contained worker, for a with statement. PROBES names a module."""
        return Student(source, ASSIGNMENTS[game].project, self.worker, probes=probes)

    def grade(
        self,
        game: str,
        filename: str,
        data: bytes,
        deadline: float = float("inf"),
        progress: Callable[[list[ProblemResult]], None] | None = None,
    ) -> Result:
        assignment, options = self._prepare(game)
        return run.grade(assignment, filename, data, replace(options, deadline=deadline), progress)

    def fingerprint(self, game: str) -> str:
        """Return text that changes with whatever a file's result does: not with a due date."""
        assignment = self.course.assignment(game)
        points = [*(problem.points for problem in assignment.problems), assignment.style_points]
        rules = assignment.rules and assignment.rules.to_data()
        settings = [game, self.seed, rules, [*map(float, points)], assignment.python, PYTHON]
        digest = hashlib.sha256(json.dumps([*settings, self.course.solution(game)]).encode())
        folders = ("hogkit/grading", "hogkit/style", f"hogkit/{game}", "hogstaff/sandbox")
        paths = [path for folder in folders for path in Path(ROOT, folder).glob("*.py")]
        for path in [Path(ROOT, f"{game}_grader.py"), *sorted(paths)]:
            digest.update(path.read_bytes())
        return digest.hexdigest()


def new_seed() -> str:
    return secrets.token_hex(16)


def kept_seed(path: Path, chosen: str | None = None) -> str:
    """Return the CHOSEN seed, or the one kept at PATH, or a new one; and keep it there."""
    kept = path.read_text(encoding="utf-8-sig").strip() if path.exists() else ""
    seed = (chosen or "").strip() or kept or new_seed()
    if seed != kept:
        write_atomically(path, seed + "\n")
        path.chmod(0o600)
    return seed


def add_uncontained(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--uncontained",
        action="store_true",
        help="run submitted code even though this machine can't contain it (macOS, Windows)",
    )


def add_settings(parser: argparse.ArgumentParser) -> None:
    add_course_argument(parser)
    parser.add_argument(
        "--seed", metavar="TEXT", help="the secret seed (default: a new one, kept for regrades)"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    add_uncontained(parser)
