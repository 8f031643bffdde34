"""The official run, the same on Gradescope and for a class: contained, with secret cases."""

from __future__ import annotations

import argparse
import functools
import hashlib
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import hog_grader
import pig_grader
from hogkit import ROOT
from hogkit.course import DEFAULT_THRESHOLDS
from hogkit.grading import run
from hogkit.grading.files import write_atomically
from hogkit.grading.outline import Outline
from hogkit.grading.process import GraderFault
from hogkit.grading.results import ProblemResult, Result
from hogkit.grading.source import Source, read_source
from hogkit.grading.student import Student
from hogstaff import StaffError
from hogstaff.course import read_course
from hogstaff.sandbox import probe

ASSIGNMENTS = {"hog": hog_grader.ASSIGNMENT, "pig": pig_grader.ASSIGNMENT}
SOLUTIONS = [Path(ROOT, assignment.filename) for assignment in ASSIGNMENTS.values()]
SEED_FILE = "secret-seed.txt"


@dataclass(frozen=True)
class Official:
    """Everything that a mark depends on, apart from the submission."""

    seed: str
    thresholds: tuple[float, ...]
    worker: tuple[str, ...]
    protections: dict[str, bool]

    @classmethod
    def probed(
        cls, seed: str, thresholds: Sequence[float], folder: Path, private: Sequence[Path] = ()
    ) -> Official:
        """Find out whether this host keeps submitted code out of FOLDER and the PRIVATE files."""
        worker = probe.contained_worker()
        protections = probe.probe(worker, folder, [*SOLUTIONS, *private])
        return cls(seed, tuple(thresholds), worker, protections)

    @classmethod
    def contained(cls, folder: Path, uncontained: bool = False) -> Official:
        """For running code without marking it. Refuses a host that can't contain it."""
        try:
            official = cls.probed("", DEFAULT_THRESHOLDS, folder)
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
    def from_args(cls, args: argparse.Namespace, keep_seed_in: Path) -> Official:
        """Follow the flags of add_arguments. The seed is kept, so that regrades use it again."""
        thresholds = read_course(args.course).thresholds
        host = cls.contained(keep_seed_in, args.uncontained)
        seed = kept_seed(keep_seed_in / SEED_FILE, args.seed)
        return cls(seed, thresholds, host.worker, host.protections)

    def student(self, game: str, source: Source, probes: str = "") -> Student:
        """Return SOURCE in a contained worker, for a with statement. PROBES names a module."""
        return Student(source, game, self.worker, probes=probes)

    def grade(
        self,
        game: str,
        filename: str,
        data: bytes,
        deadline: float = float("inf"),
        progress: Callable[[list[ProblemResult]], None] | None = None,
    ) -> Result:
        options = run.Options(
            seed=self.seed,
            thresholds=self.thresholds,
            solution=_solution(game),
            worker=self.worker,
            deadline=deadline,
        )
        return run.grade(ASSIGNMENTS[game], filename, data, options, progress)

    def fingerprint(self, game: str) -> str:
        """Return text that changes whenever the settings, the seed or the checks do."""
        digest = hashlib.sha256(repr((game, self.seed, self.thresholds)).encode())
        files = (f"{game}.py", f"{game}_grader.py", "hogkit/course.py")
        folders = ("grading", "style", game)
        paths = [path for name in folders for path in Path(ROOT, "hogkit", name).glob("*.py")]
        for path in [*(Path(ROOT, name) for name in files), *sorted(paths)]:
            digest.update(path.read_bytes())
        return digest.hexdigest()


@functools.cache
def _solution(game: str) -> Outline:
    return Outline(read_source(str(Path(ROOT, f"{game}.py"))).text)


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
    parser.add_argument("--course", type=Path, metavar="FILE", help="the course file, in YAML")
    parser.add_argument(
        "--seed", metavar="TEXT", help="the secret seed (default: a new one, kept for regrades)"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    add_uncontained(parser)
