"""The official run, the same on Gradescope and for a class: contained, with secret cases."""

from __future__ import annotations

import hashlib
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from hogkit import ROOT
from hogkit.grading import run
from hogkit.grading.assignment import Assignment, load_assignment
from hogkit.grading.outline import Outline
from hogkit.grading.process import GraderFault
from hogkit.grading.results import ProblemResult, Result
from hogkit.grading.source import Source
from hogkit.grading.student import Student
from hogstaff import StaffError
from hogstaff.course import GAMES, Course
from hogstaff.marking.sandbox import probe

SOLUTIONS = [Path(ROOT, f"{game}.py") for game in GAMES]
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
        cls, seed: str, course: Course, folder: Path, private: Sequence[Path] = ()
    ) -> Official:
        """Find out whether this host keeps submitted code out of FOLDER and all that is PRIVATE."""
        worker = probe.contained_worker()
        return cls(seed, course, worker, probe.probe(worker, folder, [*SOLUTIONS, *private]))

    @classmethod
    def contained(
        cls,
        seed: str,
        course: Course,
        folder: Path,
        uncontained: bool,
        private: Sequence[Path] = (),
    ) -> Official:
        """Like probed, but refuse a host that can't contain the code, unless UNCONTAINED."""
        try:
            official = cls.probed(seed, course, folder, private)
        except GraderFault as fault:
            raise StaffError(str(fault)) from None
        if official.warning and not uncontained:
            raise StaffError(
                f"{official.warning} Use Linux 5.13 or later with libseccomp, or a machine that "
                "you can throw away. To run the code here all the same, add --uncontained."
            )
        return official

    @property
    def warning(self) -> str:
        """What submitted code could do on this host, or nothing if every protection holds."""
        return probe.warning(self.protections)

    def _prepare(self, game: str) -> tuple[Assignment, run.Options]:
        if game not in self._prepared:
            solution = Outline(self.course.solution(game))
            options = run.Options(seed=self.seed, solution=solution, worker=self.worker)
            self._prepared[game] = self.course.assignment(game), options
        return self._prepared[game]

    def student(self, game: str, source: Source, probes: str = "") -> Student:
        """Return SOURCE in a contained worker, for a with statement. PROBES names a module."""
        probes = probes or load_assignment(game).project.probes
        return Student(source, game, self.worker, probes=probes)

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


def checks_digest(game: str) -> str:
    """Return text that changes with any of the code that marks GAME, or with the Python."""
    root, digest = Path(ROOT), hashlib.sha256(PYTHON.encode())
    folders = ("hogkit", "hogstaff/marking/sandbox", "hogstaff/course/rules")
    found = (path for folder in folders for path in (root / folder).rglob("*"))
    scripts = (root / f"{name}.py" for name in (game, f"{game}_grader", "dice", "ucb"))
    for path in (*scripts, *sorted(path for path in found if path.suffix in (".py", ".json"))):
        digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()


def new_seed() -> str:
    return secrets.token_hex(16)
