"""The flags of hog.py and pig.py. Students' files call read_flags or try_function."""

from __future__ import annotations

import argparse
import importlib
import io
import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stderr
from difflib import get_close_matches
from functools import partial

from hogkit.author import Names
from hogkit.engine import cli
from hogkit.engine.assignment import Assignment, load_assignment
from hogkit.engine.causes import Site
from hogkit.engine.outline import Outline
from hogkit.engine.prompts import call_with_typed_arguments, own_functions
from hogkit.engine.report import failure_lines
from hogkit.engine.results import Failure
from hogkit.engine.source import read_source
from hogkit.engine.troubles import recognise, show_frames
from hogkit.terminal import say, say_lines


def read_flags(game: str, names: Names) -> None:
    """Do what the command line asks of the student's globals, NAMES. Return to start the game."""
    script = importlib.import_module(f"hogkit.{game}.project").PROJECT
    parser = argparse.ArgumentParser()
    parser.add_argument("-i", "--interactive", metavar="NAME", help="call NAME with typed input")
    script.add_flags(parser, names)
    flags, unknown = parser.parse_known_args()
    if unknown:
        advice = _what_was_meant(load_assignment(game), sys.argv[1:], names)
        parser.exit(2, "\n".join([f"{game}.py doesn't take {' '.join(unknown)}.", *advice, ""]))
    script.follow_flags(parser, flags, names)
    if flags.interactive is not None:
        sys.exit(try_function(game, flags.interactive, names))


def _what_was_meant(assignment: Assignment, words: list[str], names: Names) -> Iterator[str]:
    session = cli.Session(assignment)
    grader, own = session.command, session.own_command
    if len(words) == 1 and (name := _nearest(assignment, words[0], names)):
        yield f"To try {name} with typed input: {own('-i', name)}"
        if problem := assignment.find(name):
            yield f"To check it: {grader('-q', problem.number)}"
    elif _grader_takes(assignment, words):
        yield f"That is for the grader: {grader(*words)}"
    else:
        yield f"To see what it does take: {own('--help')}"
        yield f"To check your answers: {grader()}"


def _grader_takes(assignment: Assignment, words: list[str]) -> bool:
    try:
        with redirect_stderr(io.StringIO()):
            cli.plan(assignment, words)
    except SystemExit:
        return False
    return True


def _nearest(assignment: Assignment, typed: str, names: Names) -> str:
    """Return the function that TYPED numbers, or names most nearly, or else ""."""
    if problem := assignment.find(typed):
        return problem.name
    known = {name.lower(): name for name in own_functions(names)}
    near = [] if typed.startswith("-") else get_close_matches(typed.lower(), known, 1)
    return known[near[0]] if near else ""


def try_function(game: str, name: str, names: Names) -> int:
    """Call NAME from the student's globals, NAMES, and return the exit status."""
    assignment = load_assignment(game)
    callers = assignment.prompts(names)
    for own in own_functions(names):
        callers.setdefault(own, partial(call_with_typed_arguments, own))
    if name not in callers:
        advice = f"Choose from: {', '.join(callers)}."
        if near := _nearest(assignment, name, names):
            advice = f"The nearest is {near}: {cli.Session(assignment).own_command('-i', near)}"
        print(f"{game}.py has no function called {name}.\n{advice}", file=sys.stderr)
        return 2
    if not callable(names.get(name)):
        say(f"{game}.py has no function called {name}: check its spelling.")
        return 1
    try:
        say(f"{name} returned {callers[name](names)!r}")
    except (KeyboardInterrupt, EOFError):
        say("\nStopped.")
    except NotImplementedError as unwritten:
        say(str(unwritten) or f"{name} is not written yet.")
        return 1
    except Exception as error:
        say_lines(failure_lines(explain_error(error, names["__file__"])))
        say(f"Next: {cli.Session(assignment).command()}")
        return 1
    return 0


def explain_error(error: Exception, path: str) -> Failure:
    """Describe ERROR with only the frames that led to it from the runner, in the file at PATH."""
    stack = traceback.extract_tb(error.__traceback__)
    frames = [(frame.lineno or 0, frame.name) for frame in stack if frame.filename == path]
    message = f"{type(error).__name__}: {error}"
    source = read_source(path)
    failure = Failure(
        "Your code raised an error.", traceback=[*show_frames(frames, source), message]
    )
    return recognise(failure, message, Site(Outline(source.text), frames))
