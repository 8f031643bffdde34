"""`hogstaff rules`: the catalogue, a fresh set drawn from it, and a course's own solution."""

from __future__ import annotations

import argparse
import hashlib
import itertools
import math
import os
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogkit.hog.rules import BASELINE, CLASSIC, SLOTS, Rules
from hogkit.terminal import say, wrap
from hogstaff import StaffError
from hogstaff.commands import add_course_argument, given_course
from hogstaff.course import Course
from hogstaff.course.markers import blocks, strip_solutions
from hogstaff.course.rules import compile_rules, doubts
from hogstaff.course.rules.catalogue import CATALOGUE
from hogstaff.course.rules.compiler import numbers, picks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With --course, it describes that course's rules. To add a set to the course file: "
        'hogstaff rules --draw "any text" >> course.yaml'
    )
    parser.add_argument(
        "--draw",
        metavar="TEXT",
        help="print a good set as lines for the course file; the same TEXT gives the same set",
    )
    add_course_argument(parser)
    parser.add_argument(
        "--solution",
        metavar="FILE.py",
        type=Path,
        help="write our hog.py for those rules to a new file, for staff to read",
    )


def run(args: argparse.Namespace) -> int:
    if args.draw is not None and args.course:
        raise StaffError("--draw makes a new set, and --course reads one. Give one or the other.")
    course = given_course(args.course) if args.draw is None else Course(rules=draw(args.draw))
    if args.solution:
        _write_solution(args.solution, course)
    if args.draw is not None or args.course or args.solution:
        _say_set(course.rules)
    else:
        _say_catalogue()
    return 0


def draw(text: str) -> Rules:
    """Return a good set in which every rule differs from the classic one."""
    fresh = {
        slot: [each.name for each in picks(slot) if each.name != CLASSIC.choice[slot]]
        for slot in SLOTS
    }

    def luck(*words: object) -> bytes:
        return hashlib.sha256(" ".join(map(str, words)).encode(errors="replace")).digest()

    # Each rule has its own luck, so a new one in the catalogue changes only the draws that it wins.
    choices = (
        {slot: min(fresh[slot], key=lambda name: luck(text, attempt, slot, name)) for slot in fresh}
        for attempt in itertools.count()
    )
    return next(rules for rules in map(compile_rules, choices) if not doubts(rules))


def _write_solution(path: Path, course: Course) -> None:
    marked = course.solution("hog")
    text = strip_solutions(marked, keep={block.name for block in blocks(marked)})
    if os.path.lexists(path):
        raise StaffError(f"{path} is there already, and is left as it is. Give a new file's name.")
    write_atomically(path, text, private=True)
    say(f"# Wrote {path}, which only you can read.")


def _say_set(rules: Rules) -> None:
    """Print lines that can be pasted into a course file as they are."""
    say("\nrules:")  # The file's last line may have no end.
    for slot, rule in rules.special.items():
        for line in wrap(rule.sentence, width=74):
            say(f"  # {line}")
        say(f"  {slot}: {rule.name}")
    say(f"# Exact win rates against always_roll({BASELINE}):")
    say(f"#   bacon_strategy  {rules.bacon_rate:.10f}")
    say(f"#   swap_strategy   {rules.swap_rate:.10f}")
    say(f"#   ceiling         {rules.ceiling:.10f}")
    say(f"# Problem 9's thresholds: {', '.join(map(str, rules.thresholds))}")


def _say_catalogue() -> None:
    leads = {"bacon": "Zero dice score", "wild": "Four-sided dice if", "swap": "A swap if"}
    for slot, classic in CLASSIC.special.items():
        say(f"{slot}: {classic.title}. The classic rule is {classic.name}.", "bold")
        for recipe in (recipe for recipe in CATALOGUE if recipe.slot == slot):
            clause = recipe.clause.format(n="N", word="N times")
            meaning = f"{leads[slot]} {clause}. N is {numbers(recipe)}."
            say("\n".join(wrap(meaning, f"  {recipe.name + ' N':17} ")))
        say()
    sets = math.prod(len(picks(slot)) for slot in SLOTS)
    say(f"That makes {sets:,} sets. Put one under `rules:` in the course file.")
    say('To have a good one chosen: hogstaff rules --draw "any text"')
