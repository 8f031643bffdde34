"""`hogstaff check GAME FILE --results FILE.json`: the official run, for a course's own server."""

from __future__ import annotations

import argparse
import hashlib
from pathlib import Path

from hogkit.engine.report import no_score, write_results
from hogkit.engine.source import read_bytes
from hogkit.terminal import say
from hogstaff import StaffError
from hogstaff.commands import add_course_argument, add_uncontained, given_course, warn
from hogstaff.course import GAMES
from hogstaff.marking.official import Official


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It keeps nothing, so any number can run at once. Exit status: 0 if there is a score, even "
        "0; 1 if there is none, as when the grader went wrong; 2 if the command could not run."
    )
    add = parser.add_argument
    add("game", choices=GAMES)
    add("file", metavar="FILE", type=Path, help="a .py file, or a folder or zip holding one")
    add("--results", metavar="FILE.json", type=Path, required=True, help="in Gradescope's format")
    add("--seed", metavar="TEXT", help="the secret seed (default: one drawn from the file)")
    add_course_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    file, out = args.file, args.results
    if out.suffix.lower() != ".json" or out.resolve() == file.resolve():
        raise StaffError(f"--results would overwrite {out}. Name a .json file.")
    write_results(out, no_score("Grading did not finish."))  # So that no earlier score is left.
    if not file.exists():
        raise StaffError(f"There is no file or folder {file}.")
    course = given_course(args.course)
    content = read_bytes(file) if file.is_file() else b""
    seed = (args.seed or "").strip() or hashlib.sha256(content).hexdigest()
    official = Official.probed(seed, course, out.parent, [*filter(None, (file, out, args.course))])
    official.insist_as_meant(args.uncontained)
    if official.warning:
        warn(official.warning)
    results, fault = official.results(args.game, str(file))
    results["extra_data"]["protections"] = official.protections
    write_results(out, results)
    say(results["output"])
    if fault:
        warn(f"The grader itself went wrong, so run this again: {fault}")
    return 0 if "score" in results else 1
