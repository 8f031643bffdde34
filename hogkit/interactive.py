"""The -i flag of hog.py and pig.py: call one function with typed input."""

from __future__ import annotations

import sys
import traceback

from hogkit.grading.assignment import load_assignment
from hogkit.grading.report import failure_lines, say_lines
from hogkit.grading.results import Failure
from hogkit.grading.source import read_source
from hogkit.grading.troubles import recognise, show_frames
from hogkit.prompts import Names
from hogkit.terminal import python_command, say


def try_function(game: str, name: str, names: Names) -> int:
    """Call NAME from the student's globals, NAMES, and return the exit status."""
    callers = load_assignment(game).prompts(names)
    if name not in callers:
        print(f"-i can't call {name!r}. Choose from: {', '.join(callers)}.", file=sys.stderr)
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
        say(f"Next: {python_command()} {game}_grader.py")
        return 1
    return 0


def explain_error(error: Exception, path: str) -> Failure:
    """Describe ERROR with only the frames that led to it from the runner, in the file at PATH."""
    stack = traceback.extract_tb(error.__traceback__)
    frames = [(frame.lineno or 0, frame.name) for frame in stack if frame.filename == path]
    message = f"{type(error).__name__}: {error}"
    shown = show_frames(frames, read_source(path))
    return recognise(Failure("Your code raised an error.", traceback=[*shown, message]), message)
