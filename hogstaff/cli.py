"""The hogstaff command.

Each subcommand is a module with add_arguments(parser) and run(args) -> exit status. Only the
one that is asked for is imported, so that `starter` works with nothing installed.
"""

from __future__ import annotations

import argparse
import importlib
import sys

from hogkit.terminal import harmless
from hogstaff import StaffError

COMMANDS = {
    "course": ("hogstaff.course.command", "print a course file, with every setting explained"),
    "rules": ("hogstaff.rules.command", "list Hog's special rules, or draw a fresh set"),
    "starter": ("hogstaff.starter.command", "write the students' starter and handout"),
    "gradescope": ("hogstaff.gradescope.command", "write an autograder to upload to Gradescope"),
    "grade": ("hogstaff.grade.command", "mark a whole class from its download"),
    "regrade": ("hogstaff.grade.regrade", "mark a mended file in place of the one handed in"),
    "similar": ("hogstaff.similar.command", "rank pairs of submissions by the code they share"),
    "oral": ("hogstaff.oral.command", "write oral evaluation sheets and a score sheet"),
    "gradebook": ("hogstaff.gradebook.command", "join the marks and fill in a gradebook"),
    "feedback": ("hogstaff.feedback.command", "write each student's final page, ready to return"),
    "contest": ("hogstaff.contest.command", "play the class's Hog strategies against each other"),
    "demo": ("hogstaff.demo.command", "take a fictional class from download to feedback"),
    "play": ("hogstaff.play", "start Hog or Pig"),
}


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hogstaff", description="Release and mark Hog and Pig.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence)
        if name == chosen:
            module = importlib.import_module(module_name)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        args = _parser(argv[0] if argv else "").parse_args(argv)
        return int(args.run(args))
    except ModuleNotFoundError as error:
        message = f"a package is missing ({error.name}). In the checkout, run: pip install ."
    except StaffError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
    print(f"hogstaff: {harmless(message)}", file=sys.stderr)
    return 2
