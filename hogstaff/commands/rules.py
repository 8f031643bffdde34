"""`hogstaff rules`: the catalogue, a fresh set drawn from it, and a course's own solution."""

from __future__ import annotations

import argparse
import hashlib
import itertools
import math
import os
from pathlib import Path

from hogkit.engine.files import write_atomically
from hogkit.hog.rules import BASELINE, CLASSIC, SLOTS, Rules
from hogkit.pig.rules import PigRules
from hogkit.terminal import say, wrap
from hogstaff import StaffError
from hogstaff.commands import add_course_argument, given_course
from hogstaff.course import GAMES, Course
from hogstaff.course.markers import blocks, strip_solutions
from hogstaff.course.rules import LEAST_STEP, compile_rules, doubts, pig
from hogstaff.course.rules.catalogue import CATALOGUE
from hogstaff.course.rules.compiler import numbers, picks
from hogstaff.course.settings import rules_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With --course, it describes that course's rules. To add a set to the course file: "
        'hogstaff rules --draw "any text" >> course.yaml'
    )
    parser.add_argument("game", nargs="?", choices=GAMES, default="hog", help="(default: hog)")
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
        help="write our solution for those rules to a new file, for staff to read",
    )


def run(args: argparse.Namespace) -> int:
    if args.draw is not None and args.course:
        raise StaffError("--draw makes a new set, and --course reads one. Give one or the other.")
    course = given_course(args.course)
    if args.draw is not None:
        course = (
            Course(rules=draw(args.draw)) if args.game == "hog" else Course(pig=draw_pig(args.draw))
        )
    if args.solution:
        _write_solution(args.solution, course.solution(args.game))
    if args.game == "pig":
        _say_pig(course.pig)
    elif args.draw is not None or args.course or args.solution:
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

    # Each rule has its own luck, so a new one in the catalogue changes only the draws that it wins.
    choices = (
        {
            slot: min(fresh[slot], key=lambda name: _luck(text, attempt, slot, name))
            for slot in fresh
        }
        for attempt in itertools.count()
    )
    sets = map(compile_rules, choices)
    return next(rules for rules in sets if not doubts(rules) and _are_apart(rules.thresholds))


def _are_apart(thresholds: tuple[float, ...]) -> bool:
    """Whether each step of problem 9's scale takes a real idea, and not a lucky constant."""
    return all(round(high - low, 9) >= LEAST_STEP for low, high in zip(thresholds, thresholds[1:]))


def draw_pig(text: str) -> PigRules:
    """Return rules for Pig of which each differs from the classic one."""
    fresh = {"doubles": (14, *range(16, 26)), "bust": range(2, 7), "goal": (60, 70, 75, 80, 100)}
    return PigRules(**{k: min(fresh[k], key=lambda n: _luck(text, k, n)) for k in fresh})


def _luck(*words: object) -> bytes:
    return hashlib.sha256(" ".join(map(str, words)).encode(errors="replace")).digest()


def _say_pig(rules: PigRules) -> None:
    say()  # The course file's last line may have no end.
    for name, allowed in pig.CHOICES.items():
        say(f"# {name}: {pig.MEANINGS[name]}, {allowed[0]} to {allowed[-1]}")
    say(rules_line(rules.choice, "pig"))


def _write_solution(path: Path, marked: str) -> None:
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
    say("For Pig's rules: hogstaff rules pig")
