"""hogstaff course: print a course file to start from."""

from __future__ import annotations

import argparse
import textwrap

from hogstaff.course.settings import SETTINGS

_HEADING = """\
# A course file for hogstaff. Save it as course.yaml, and give it to commands as --course.
# Every setting is optional: to use one, remove the # before it and put in your own value."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To keep it: hogstaff course >> course.yaml"


def run(args: argparse.Namespace) -> int:
    print(_HEADING)
    for name, setting in SETTINGS.items():
        about = textwrap.fill(f"{setting.description} Default: {setting.without}.", 88)
        example = f"{name}: {setting.example}".replace(" \n", "\n")
        print(f"\n{textwrap.indent(about, '## ')}\n{textwrap.indent(example, '# ')}")
    return 0
