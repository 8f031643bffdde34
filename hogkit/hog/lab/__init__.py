"""The strategy lab: hog_grader.py --odds, --coach and --map."""

from __future__ import annotations

import argparse
import re
from contextlib import ExitStack

from hogkit.engine.cli import Session, WrongUsage
from hogkit.engine.lab import Strategies, say_wrapped
from hogkit.engine.report import show_rate
from hogkit.engine.results import Failure, reaches
from hogkit.hog.lab import chart, coach
from hogkit.hog.lab.coach import Matchup
from hogkit.hog.odds import Table, always
from hogkit.hog.problems.final_strategy import Choices, estimate, tabulate
from hogkit.hog.project import RIVAL, USUAL
from hogkit.hog.rules import MOST_DICE, Rules
from hogkit.terminal import say
from hogkit.worker.hog_games import GAMES


def run(args: argparse.Namespace, session: Session) -> None:
    name = _spelled(USUAL if args.odds is None else args.odds)
    rival = _spelled(RIVAL if args.against is None else args.against)
    if args.map is not None:
        chart.insist_writable(args.map)
    with ExitStack() as stack:
        asked = _ask(stack, session, name, rival)
        tables = {
            each: asked[each].table if each in asked else _fixed(each) for each in (name, rival)
        }
        if name in asked and not asked[name].steady and rival == RIVAL:
            _say_estimate(asked[name])
            if not args.coach and args.map is None:
                return
        for each, choices in asked.items():
            _insist_exact(choices, tables[rival if each == name else name])
    gaps, rival_gaps = (set(asked[each].bad) if each in asked else () for each in (name, rival))
    rules = session.assignment.rules
    match = Matchup(name, rival, tables[name], tables[rival], rules, gaps, rival_gaps)
    _say_odds(match)
    if args.coach:
        coach.say_tips(match)
    if args.map is not None:
        chart.write(args.map, match)
        say()
        say(f"Wrote {args.map}. Open it in a web browser.")
    if not args.coach and args.map is None and name in asked:
        against = ["--against", rival] if rival != RIVAL else []
        session.say_next(*(["--odds", name] if name != USUAL else []), *against, "--coach")


def _spelled(typed: str) -> str:
    """Return a strategy's name in its one spelling. The Windows shell passes single quotes on."""
    name = typed.strip("' ").removesuffix("()")
    number = re.fullmatch(r"always_roll\s*\(\s*(.*?)\s*\)|([-+]?[0-9.]+)|always_roll", name)
    if not number:
        return name
    dice = number[1] or number[2]
    if dice not in map(str, range(MOST_DICE + 1)):
        raise WrongUsage(f'always_roll takes 0 to {MOST_DICE} dice, as in "{RIVAL}".')
    return f"always_roll({dice})"


def _fixed(name: str) -> Table:
    """Return the table of always_roll(N), or an empty one for any other name."""
    number = re.fullmatch(r"always_roll\((\d+)\)", name)
    return always(int(number[1])) if number else []


def _ask(stack: ExitStack, session: Session, name: str, rival: str) -> dict[str, Choices]:
    """Table those of the two strategies that are in the student's file, which may be neither."""
    own = [each for each in dict.fromkeys((rival, name)) if not _fixed(each)]
    if not own:
        return {}
    student = stack.enter_context(session.student())
    assignment = session.assignment
    problems = [p.name for p in assignment.problems if not p.name.endswith("_strategy")]
    strategies = Strategies(student, (10, 20), int, (*problems, *assignment.given))
    for each in reversed(own):
        strategies.insist_on(each, also='"always_roll(N)"')
    asked: dict[str, Choices] = {}
    for each in own:
        other = rival if each == name else name
        opposing = asked[other].table if other in asked else _fixed(other)
        asked[each] = tabulate(student, each, assignment.rules, opposing)
    return asked


def _insist_exact(choices: Choices, rival: Table) -> None:
    if not choices.steady:
        raise Failure(
            f"{choices.name} uses randomness or remembers earlier calls. Exact odds, the coach and "
            "the map need a strategy that always makes the same choice at the same scores."
        )
    choices.insist_legal(rival)


def _say_odds(match: Matchup) -> None:
    say(f"{match.name} against {match.rival}: exact win rate", "bold")
    rules = match.rules
    lines = rules.thresholds if match.rival == RIVAL else ()
    for label, rate in (
        ("Going first", match.odds.first),
        ("Going second", match.odds.second),
        ("Overall", match.odds.mean),
    ):
        say(f"  {label:14}{show_rate(rate, lines)}")
    if lines:
        _say_scale(match.odds.mean, rules)
    else:
        top, ceiling = rules.thresholds[-1], show_rate(rules.ceiling)
        say_wrapped(
            f"The pass line ({top:g}) and the ceiling ({ceiling}) hold only against {RIVAL}."
        )


def _say_estimate(choices: Choices) -> None:
    rate = estimate(choices)
    say(f"{choices.name} against {RIVAL}: estimated win rate", "bold")
    shown = show_rate(rate.mean, choices.rules.thresholds)
    say(f"  {'Overall':14}{shown}  with a standard error of {rate.error:.4f}")
    _say_scale(rate.mean, choices.rules)
    say_wrapped(
        f"{choices.name} uses randomness or remembers earlier calls, so it has no exact rate. "
        f"This is the seeded estimate that Problem 9 would use, from {GAMES} games."
    )


def _say_scale(rate: float, rules: Rules) -> None:
    line = rules.thresholds[-1]
    reached = reaches(rate, line)
    verdict = "reached" if reached else f"{max(line - rate, 1e-5):.5f} to go"
    say(f"  {'Pass line':14}{line:.5f}  {verdict}", "green" if reached else "yellow")
    say(f"  {'Ceiling':14}{show_rate(rules.ceiling)}  the most that any strategy can win")
