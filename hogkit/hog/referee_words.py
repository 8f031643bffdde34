"""What the referee says of each kind of wrong turn.

It says what happened, and gives a cause only where one turn proves it. Causes that need the
evidence of many turns are in play_mistakes.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hogkit.grading.exam import mismatch
from hogkit.grading.results import Failure
from hogkit.hog.rules import PIG_OUT
from hogkit.hog.script import Totals, Turn, by_seat
from hogkit.hog.step import Step
from hogkit.terminal import count

TAKING_TURNS = (
    "The players alternate, Player 0 first. Each turn asks the mover's strategy once, "
    "with the mover's own score first."
)
ROLLING = "A turn rolls the number of dice that the strategy chose, once."
ENDING = "The game ends as soon as either score is the goal or more."
ADDING = "A turn's points are added to the mover's score, and both scores carry over."
RETURNING = "play returns both final scores, Player 0's first."


def _labelled(totals: Totals) -> str:
    return f"Player 0 on {totals[0]!r} and Player 1 on {totals[1]!r}"


def _call(turn: Turn) -> str:
    return f"strategy{turn.player}({turn.score!r}, {turn.opponent_score!r})"


def _story(step: Step) -> str:
    """Tell the turn as the rules have it."""
    player, outcomes = step.turn.player, step.rolled
    total, other = by_seat(player, *step.reached)
    did = "rolled " + ", ".join(map(str, outcomes)) if outcomes else "took Free Bacon"
    return (
        f"Turn {step.number}: Player {player} {did} and went from {step.before[player]} to "
        f"{total}, with Player {1 - player} on {other}."
    )


def setting(step: Step | None, goal: int) -> str:
    """Tell how a turn starts, and not how it ends."""
    if not step:
        return f"A game to {goal} starts."
    player, rolled = step.turn.player, ", ".join(map(str, step.rolled))
    return (
        f"In a game to {goal}, turn {step.number} starts with {_labelled(step.before)}. "
        f"Player {player} {f'rolls {rolled}' if rolled else 'chooses no dice'}."
    )


def _next(step: Step, what: str) -> str:
    """Return WHAT the next turn should do, unless the rules have none."""
    return what if max(step.due) < step.goal else f"the game (to {step.goal}) should end"


def wrong_start(turn: Turn) -> Failure:
    what = f"Turn 1: Player 0 moves first, with both scores at 0; yours called {_call(turn)}."
    failure = Failure(what, rule=TAKING_TURNS)
    if turn.player:
        cause = "strategy1 is asked first, but strategy0 belongs to the player who starts."
        failure.because("players-reversed", cause)
    return failure


def no_turn(result: Any) -> Failure:
    what = f"play returned {result!r} without asking either strategy."
    return Failure(what, rule=TAKING_TURNS).because("ends-early", "In this game, no turn is taken.")


def asked_again(number: int, asked: Sequence[Turn]) -> Failure:
    what = f"Turn {number}: play called {_call(asked[0])}, and then {_call(asked[1])}."
    what += " No die was rolled in between, and it passed the same two scores."
    failure = Failure(what, rule=TAKING_TURNS)
    if asked[0].choice or asked[0].player == asked[1].player:  # Or Free Bacon may have scored 0.
        failure.because("asks-twice", "Each call asks again: a person would have to answer twice.")
    return failure


def asked_when_over(number: int) -> Failure:
    what = f"Turn {number}: a strategy was asked, and then play returned without using its answer."
    return Failure(what, rule=TAKING_TURNS).because(
        "asks-twice", "A strategy is asked before the test for the end of the game."
    )


def wrong_number_of_dice(step: Step) -> Failure:
    turn, rolled = step.turn, len(step.turn.rolls)
    chose = f"Player {turn.player} chose {count(turn.choice, 'die', 'dice')}"
    return Failure(f"Turn {step.number}: {chose}, but yours rolled {rolled}.", rule=ROLLING)


def wrong_dice(step: Step) -> Failure:
    wild, sides = step.rules.hog_wild, step.rules.sides(*step.before)
    used = next(used for used, _ in step.turn.rolls if used != sides)
    return Failure(
        f"Turn {step.number}: Player {step.turn.player} moves, with {_labelled(step.before)}. "
        f"As {wild.explain(*step.before)}, the dice have {sides} sides; yours had {used}.",
        rule=wild.sentence,
    ).because("wrong-dice", "The turn's die is not the one for the scores it starts at.")


def wrong_player(step: Step) -> Failure:
    assert step.following
    due = _next(step, f"Player {1 - step.turn.player} moves next")
    what = f"{due[0].upper()}{due[1:]}; yours called {_call(step.following)}."
    return Failure(f"{_story(step)} {what}", rule=TAKING_TURNS)


def wrong_totals(step: Step) -> Failure:
    rules, following = step.rules, step.following
    if not following and not step.after:
        failure = mismatch(step.result, step.due)
        failure.what, failure.rule = f"{_story(step)} That ends a game to {step.goal}.", RETURNING
        return failure
    due = _next(step, "the next turn should start")
    if step.swaps:
        due = f"Swine Swap applies, as {rules.swine_swap.explain(*step.reached)}, so {due}"
    elif step.after == step.due[::-1]:
        due = f"No swap is due, so {due}"
    did = f"called {_call(following)}" if following else f"returned {step.result!r}"
    theirs = following.totals if following else step.result
    failure = Failure(
        f"{_story(step)} {due[0].upper()}{due[1:]} with {_labelled(step.due)}; "
        f"yours {did}, which has {_labelled(theirs)}."
    )
    if step.swaps:
        failure.rule = rules.swine_swap.sentence
    elif step.after in (None, step.due[::-1]):
        failure.rule = TAKING_TURNS if following else RETURNING
    else:  # Either could be at fault.
        failure.rule = f"{ADDING} {PIG_OUT if step.turn.choice else rules.free_bacon.sentence}"
    return failure


def plays_on(step: Step) -> Failure:
    assert step.following
    what = f"With a goal of {step.goal} the game ends; yours went on to {_call(step.following)}."
    if max(step.due) < step.goal:
        what = f"Yours went on to {_call(step.following)}, though {step.goal} ends the game."
    return Failure(f"{_story(step)} {what}", rule=ENDING).because(
        "plays-on", "The game goes on after a score has reached the goal."
    )


def ends_early(step: Step) -> Failure:
    what = f"{_story(step)} Nobody has {step.goal} yet, but yours returned {step.result!r}."
    failure = Failure(what, rule=ENDING)
    failure.at_return = True
    return failure.because("ends-early", "The game stops before a score reaches the goal.")
