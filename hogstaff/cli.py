"""The hogstaff command.

Each subcommand is a module in commands/, with add_arguments(parser) and run(args) -> exit status.
Only the one that is asked for is imported, so that `starter` works with nothing installed.
"""

from __future__ import annotations

import argparse
import importlib
import sys

from hogkit.terminal import harmless
from hogstaff import StaffError

COMMANDS = {
    "course": "print a course file, with every setting explained",
    "rules": "list Hog's special rules, or draw a fresh set",
    "starter": "write the students' starter and handout",
    "gradescope": "write an autograder to upload to Gradescope",
    "serve": "run the course site: hand in, see results, and mark in a browser",
    "check": "mark one file officially, for a server of your own",
    "grade": "mark a whole class from its download",
    "regrade": "mark a mended file in place of the one handed in",
    "similar": "rank pairs of submissions by the code they share",
    "oral": "write oral evaluation sheets and a score sheet",
    "gradebook": "join the marks and fill in a gradebook",
    "feedback": "write each student's final page, ready to return",
    "contest": "play the class's Hog strategies against each other",
    "demo": "take a fictional class from download to feedback",
    "play": "start Hog or Pig",
}


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hogstaff", description="Release and mark Hog and Pig.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence)
        if name == chosen:
            module = importlib.import_module(f"hogstaff.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run, main=main)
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
