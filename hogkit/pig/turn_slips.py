"""The known slips in turn, each with what it would make a turn do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hogkit.grading.explain import Mistake
from hogkit.pig import rules
from hogkit.pig.games import gathered, worth
from hogkit.pig.turn_record import CAP, GOES_ON, STOPS, AfterRoll


def _slips(name: str, cause: str, error: str, *forms: Callable[[AfterRoll], Any]) -> list[Mistake]:
    """Return a slip for each of FORMS, which say where it makes its ERROR."""
    return [
        Mistake(name, cause, lambda roll, form=form: roll.error == error if form(roll) else None)
        for form in forms
    ]


def _is_doubles(roll: AfterRoll) -> bool:
    return roll.dice in rules.DOUBLES


def _at_cap(roll: AfterRoll) -> bool:
    return roll.kind == CAP


# Where one slip would show wherever another does, the broader comes first.
WRONG_STEPS = [
    Mistake(
        "rolls-once",
        "No turn gets past its first roll.",
        lambda roll: None if roll.is_last else roll.error == STOPS,
        at_return=True,
    ),
    Mistake(
        "answers-reversed",
        "True is taken for hold, and False for roll.",
        lambda roll: roll.went_on == (roll.choice == "hold") if roll.choice else None,
    ),
    *_slips(
        "holds-after-doubles",
        "The player is allowed to stop on doubles.",
        STOPS,
        lambda roll: _is_doubles(roll) and not roll.is_last,
    ),
    *_slips(
        "two-ones-end-turn",
        "Two 1s are treated as a single 1.",
        STOPS,
        lambda roll: roll.dice == (1, 1) and not roll.is_last,
    ),
    *_slips(
        "cap-too-low",
        "The turn ends one roll before its cap.",
        STOPS,
        lambda roll: roll.rolls_left == 1 and not roll.forced_end,
        lambda roll: roll.rolls_left == 1 and roll.choice,
    ),
    *_slips(
        "holds-at-goal",
        "Reaching the goal ends the turn, but the goal counts only once the turn is over.",
        STOPS,
        lambda roll: roll.at_goal and not roll.forced_end,
        lambda roll: roll.at_goal and roll.choice,
    ),
    *_slips(
        "rolls-after-one",
        "A single 1 doesn't end the turn.",
        GOES_ON,
        lambda roll: roll.dice in rules.BUSTS,
        lambda roll: roll.dice in rules.BUSTS and roll.rolls_left,
    ),
    *_slips(
        "cap-too-high",
        "The turn is allowed more rolls than the cap.",
        GOES_ON,
        _at_cap,
        lambda roll: _at_cap(roll) and not _is_doubles(roll),
    ),
    *_slips(
        "doubles-not-counted",
        "Doubles don't count towards the cap, but every roll should.",
        GOES_ON,
        lambda roll: _at_cap(roll) and any(step in rules.DOUBLES for step in roll.script),
    ),
    *_slips(
        "cap-ignored-on-doubles",
        "Doubles force a roll even past the cap.",
        GOES_ON,
        lambda roll: _at_cap(roll) and _is_doubles(roll),
    ),
    *_slips(
        "ignores-hold",
        "The turn goes on whatever the strategy answers.",
        GOES_ON,
        lambda roll: roll.choice == "hold",
    ),
]

WRONG_QUESTIONS = [
    Mistake(
        "roll-for-turn",
        "newScore is the whole turn so far, not the last roll.",
        lambda roll: roll.asks[0] == [rules.POINTS[roll.dice], *roll.arguments[:3]],
    ),
    Mistake(
        "arguments-out-of-order",
        "The right values are in the wrong order.",
        lambda roll: sorted(roll.asks[0], key=repr) == sorted(roll.scores_due, key=repr),
    ),
]
NEVER_ASKS = Mistake(
    "ignores-strategy",
    "The strategy that is passed in is never called.",
    lambda roll: not roll.asks,
)

# Each of these is tried on a TurnRecord.
WRONG_POINTS = [
    Mistake(
        "returns-total-score",
        "The player's earlier score is included.",
        lambda turn: turn.seen.value == turn.arguments[0] + worth(turn.script),
        rule=rules.TURN_POINTS,
    ),
    Mistake(
        "one-keeps-points",
        "A single 1 leaves the turn's points standing.",
        lambda turn: turn.seen.value == gathered(turn.script),
    ),
    Mistake(
        "last-roll-only",
        "Only the last roll's points are returned.",
        lambda turn: turn.seen.value == gathered(turn.script[-1:]),
    ),
]
