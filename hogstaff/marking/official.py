"""The official run, the same on Gradescope and for a class: contained, with secret cases."""

from __future__ import annotations

import hashlib
import secrets
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hogkit import ROOT
from hogkit.engine import locate, run
from hogkit.engine.assignment import Assignment
from hogkit.engine.outline import Outline
from hogkit.engine.process import GraderFault
from hogkit.engine.report import no_score, to_gradescope
from hogkit.engine.results import FAULT, Failure, Result
from hogkit.engine.source import Source
from hogkit.engine.student import Student
from hogstaff import StaffError
from hogstaff.course import GAMES, Course
from hogstaff.course.settings import CLASSIC_LINES
from hogstaff.marking.sandbox import probe

SOLUTIONS = [Path(ROOT, f"{game}.py") for game in GAMES]
SEED_FILE = "secret-seed.txt"
PYTHON = "{}.{}".format(*sys.version_info)
_UNCONTAINED = (
    "Use Linux 5.13 or later with libseccomp, or a machine that you can throw away. To run the "
    "code here all the same, add --uncontained."
)

Marked = tuple["Result | None", str]  # A result, or else the fault of ours that prevented one.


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
        try:
            return cls(seed, course, worker, probe.probe(worker, folder, [*SOLUTIONS, *private]))
        except GraderFault as fault:
            raise StaffError(str(fault)) from None

    def insist_as_meant(self, uncontained: bool, advice: str = _UNCONTAINED) -> None:
        """Refuse another Python than the course's and, unless UNCONTAINED, a missing protection."""
        if (python := self.course.python) not in ("", PYTHON):
            raise StaffError(
                f"the course tells students that Python {python} marks their work, but this is "
                f"Python {PYTHON}, so nothing was run. Install the kit on Python {python}, or "
                "change `python` in the course file."
            )
        if self.warning and not uncontained:
            raise StaffError(f"{self.warning} {advice}")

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
        return self._prepare(game)[0].student(source, self.worker, probes)

    def grade(self, game: str, filename: str, data: bytes) -> Result:
        assignment, options = self._prepare(game)
        return run.grade(assignment, filename, data, options)

    def try_to_grade(self, game: str, file: tuple[str, bytes]) -> Marked:
        try:
            result = self.grade(game, *file)
        except Exception as error:
            # A bug that one odd file sets off must not keep the rest of the class unmarked.
            return None, f"{type(error).__name__}: {error}"
        return (None, fault_in(result)) if result.faulty else (result, "")

    def results(self, game: str, path: str) -> tuple[dict[str, Any], str]:
        """Return Gradescope's results for the file, folder or zip at PATH, and any fault."""
        assignment, started, theirs = self._prepare(game)[0], time.monotonic(), ""
        try:
            name, data = locate.find(path, game)
        except Failure as failure:
            result = run.refuse(assignment, assignment.filename, failure)
        else:
            result = self.grade(game, Path(name).name, data)
            if not (result.faulty or result.refusal):
                theirs = self.course.other_settings(Source(name, data).text, result)
        if theirs in CLASSIC_LINES:  # Those answers are public, so it is no slip of the staff's.
            result.notes.append("This file was written for the classic rules, not for yours.")
        elif theirs:
            why = (
                f"Your file's docstrings show that it was written for `{theirs}`, but this "
                f"autograder has {self.course.in_force(game)}. If it began as your course's own "
                "starter, tell the staff. If not, start from that one."
            )
            return no_score(why), ""
        results = to_gradescope(result, time.monotonic() - started, assignment.rules)
        return results, fault_in(result) if result.faulty else ""


def fault_in(result: Result) -> str:
    """Return what went wrong in the grader itself, given a RESULT that is faulty."""
    failures = [result.refusal, *(p.failure for p in result.problems if p.status == FAULT)]
    reasons = [" ".join(failure.traceback) or str(failure) for failure in failures if failure]
    return next(iter(reasons), "") or (result.style and result.style.fault) or "No reason is known."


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
