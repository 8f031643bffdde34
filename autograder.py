"""Score a whole Hog or Pig submission, and print its mark sheet.

python3 autograder.py hog.py [--results results.json]
"""

from __future__ import annotations

import hogkit  # isort: skip - First, so that no stray file here hides the standard library.

import argparse
import os
import sys
import time

from hogkit.engine import locate, run
from hogkit.engine.assignment import load_assignment
from hogkit.engine.outline import Outline
from hogkit.engine.report import mark_sheet, no_score, to_gradescope, write_results
from hogkit.engine.results import Failure, Result
from hogkit.engine.source import read_source
from hogkit.terminal import say, say_lines

GAMES = locate.games()


def solution_for(game: str) -> Outline | None:
    """Return our answers if this is the staff's copy, so that one bug can cost points once."""
    try:
        text = read_source(os.path.join(hogkit.ROOT, f"{game}.py")).text
        return Outline(text) if "# BEGIN " + "SOLUTION" in text else None
    except (Failure, SyntaxError):
        return None


def guess_game(path: str, files: dict[str, bytes]) -> str:
    """Go by the functions that the files define, and failing that by their names."""
    best_named = sorted(files, key=lambda name: -max(locate.likeness(name, g) for g in GAMES))
    by_content = [locate.game_of(files[name]) for name in best_named]
    names = [os.path.basename(name).lower() for name in (path, *files)]
    by_name = [game for name in names for game in GAMES if game in name]
    return next(game for game in (*by_content, *by_name, *GAMES) if game in GAMES)


def score(path: str, game: str | None = None) -> Result:
    """Mark the file at PATH, or the submission in that folder or zip."""
    try:
        game = game or guess_game(path, locate.handed_in(path))
        name, data = locate.find(path, game)
    except Failure as failure:
        assignment = load_assignment(game or guess_game(path, {}))
        return run.refuse(assignment, os.path.basename(path) or path, failure)
    return run.grade(load_assignment(game), name, data, run.Options(solution=solution_for(game)))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description="Score a whole submission, and print its mark sheet.",
        epilog="Exit status: 0 every problem passed, 1 not, 2 wrong usage. This runs the file "
        "with your own rights: staff should use hogstaff grade, which contains it.",
    )
    parser.add_argument("file", metavar="FILE", help="a .py file, or a folder or zip holding one")
    parser.add_argument("--results", metavar="OUT.json", help="also write Gradescope's format")
    parser.add_argument("--game", choices=GAMES, help="if it can't be told from the file")
    args = parser.parse_args(argv)
    if args.results and args.results.lower().endswith((".py", ".zip")):
        parser.error("--results would overwrite a submission: name a .json file")
    started = time.monotonic()
    try:
        if args.results:
            write_results(args.results, no_score("Grading did not finish."))
        result = score(args.file, args.game)
        rules = load_assignment(result.game).rules
        if args.results:
            write_results(args.results, to_gradescope(result, time.monotonic() - started, rules))
    except OSError as error:
        parser.error(f"{args.results} could not be written: {error.strerror}")
    except KeyboardInterrupt:
        say("\nStopped.")
        return 130
    say_lines(mark_sheet(result, rules))
    return 0 if all(problem.points == problem.max_points for problem in result.problems) else 1


if __name__ == "__main__":
    sys.exit(main())
