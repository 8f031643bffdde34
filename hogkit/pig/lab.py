"""pig_grader.py --odds."""

from __future__ import annotations

import argparse
from functools import partial

from hogkit.author import add_context
from hogkit.engine.cli import Session, WrongUsage
from hogkit.engine.lab import Strategies, say_wrapped
from hogkit.engine.results import Failure
from hogkit.engine.source import read_source
from hogkit.engine.student import Student
from hogkit.pig.odds import Chances, GameSettings, NoAnswer, Player, odds
from hogkit.pig.project import MEANINGS, RIVAL, ROLLS_IN_A_TURN, TURNS, fault_in
from hogkit.pig.rules import PigRules
from hogkit.terminal import count, say

LEGAL = "A strategy returns True to roll again or False to hold, for any scores that can arise."
MOST_SCORES = 2000  # The work grows with the square of this, and so does the memory.
QUICK_SCORES = 120


def run(args: argparse.Namespace, session: Session) -> None:
    game = _game(args, session.assignment.rules)
    name, rival = args.odds, RIVAL if args.against is None else args.against
    if "human" in (name, rival):  # Said now, so that nobody is told to write it first.
        raise _needs_a_person("human")
    with session.assignment.student(read_source(session.path)) as student:
        strategies = Strategies(student, (10, 20, 30, 50), bool, others=())
        players = {}
        for each in dict.fromkeys((name, rival)):
            strategies.insist_on(each)
            players[each] = Player(game, partial(_plans, student, each, game))
        if game.scores > QUICK_SCORES:
            say("A goal this high takes a while. Ctrl-C stops.", "dim")
        try:
            first = odds(players[name], players[rival])
            second = first if name == rival else odds(players[rival], players[name])
        except NoAnswer as gap:
            culprit = name if gap.player is players[name] else rival
            raise _no_answer(student, culprit, gap.arguments) from None
    _say_odds(name, rival, game, first, Chances(second.loss, second.win, second.tie))


def _game(args: argparse.Namespace, rules: PigRules) -> GameSettings:
    given = {name: value for name in MEANINGS if (value := getattr(args, name)) is not None}
    game = GameSettings(rules.goal, TURNS, ROLLS_IN_A_TURN, rules)._replace(**given)
    if fault := fault_in(game.goal, game.turns, game.rolls):
        raise WrongUsage(fault)
    if game.scores > MOST_SCORES:
        raise WrongUsage(
            f"scores could pass {MOST_SCORES} in that game, which has too many positions to work "
            "through. Lower --goal or --turns."
        )
    return game


def _plans(student: Student, name: str, game: GameSettings, opponent_score: int) -> list[str]:
    case = (name, list(game.asked_totals), game.scores, opponent_score, game.goal)
    [seen] = student.observe("plans", [case])
    if seen.trouble and seen.trouble.kind == "input":
        raise _needs_a_person(name)
    if not seen.result():
        raise Failure(
            f"{name} uses randomness or remembers earlier calls, so it has no exact odds. They "
            "need a strategy that always gives the same answer to the same four arguments."
        )
    return list(map(str, seen.facts["plans"]))


def _needs_a_person(name: str) -> Failure:
    return Failure(
        f"{name} asks a person what to do, so it has no exact odds. Choose a strategy that "
        "decides from its four arguments alone."
    )


def _no_answer(student: Student, name: str, arguments: tuple[int, ...]) -> Failure:
    [seen] = student.observe("call", [(name, arguments)])
    if seen.trouble:
        failure = student.explain(seen.trouble)
    else:
        failure = Failure(
            f"{name} gives an answer that is neither roll nor hold.",
            expected="True or False",
            actual=repr(seen.value),
            cause="That path through the function has no return." if seen.value is None else "",
        )
    return add_context(failure, seen, ["import pig", f"pig.{name}{arguments}"], LEGAL)


def _say_odds(name: str, rival: str, game: GameSettings, first: Chances, second: Chances) -> None:
    say(f"{name} against {rival}: exact odds", "bold")
    say_wrapped(
        f"The goal is {game.goal}, with at most {count(game.turns, 'turn')} in a game and "
        f"{game.rolls} rolls in a turn."
    )
    say()
    say(f"{'':13}{'Win':>12}{'Loss':>12}{'Tie':>12}")
    overall = [(one + other) / 2 for one, other in zip(first, second)]
    for label, chances in (("As Player 1", first), ("As Player 2", second), ("Overall", overall)):
        say(f"  {label:11}" + "".join(f"{chance:12.8f}" for chance in chances))
