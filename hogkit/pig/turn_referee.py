"""Going through a recorded turn roll by roll, to the first wrong step and its cause."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hogkit.grading.exam import Exam, Mistake, mismatch
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import unpack
from hogkit.pig import rules
from hogkit.pig.causes import GOES_ON, STOPS, name_a_fixed_condition, name_the_slip
from hogkit.pig.games import Script

Case = tuple[tuple[int, ...], Script]  # turn's first four arguments, and its rolls.
Survey = Callable[[], list[tuple[Case, Observation]]]  # Observes turns of every kind.

ASKING = "The strategy is asked once: strategy(newScore, oldScore, opponentScore, goalScore)."
ANSWERS = "A strategy returns True to roll again, and False to hold."
TURN_POINTS = "turn returns the points of this turn alone."


def gathered(script: Script) -> int:
    return sum(rules.POINTS[step[:2]] for step in script)


def worth(script: Script) -> int:
    """Return what a whole turn on record was worth."""
    return 0 if script[-1][:2] in rules.BUSTS else gathered(script)


def note_pauses(exam: Exam, seen: Observation) -> None:
    for line in seen.facts.get("pause", ()):
        exam.note(f"Line {line} waits for input(), so the grader answered it. Pauses cost style.")


class AfterRoll(NamedTuple):
    """One roll of a recorded turn, and what the student's code did next."""

    arguments: Sequence[int]
    script: Script  # As far as this roll.
    is_last: bool  # By the rules.
    went_on: bool
    asks: list[list[Any]]  # The arguments of each call of a strategy.

    @property
    def dice(self) -> tuple[Any, Any]:
        return self.script[-1][:2]

    @property
    def choice(self) -> str:
        """What the strategy says, if there is a choice."""
        return "".join(self.script[-1][2:])

    @property
    def rolls_left(self) -> int:
        return self.arguments[3] - len(self.script)

    @property
    def forced_end(self) -> bool:
        return self.is_last and not self.choice

    @property
    def at_goal(self) -> bool:
        return self.arguments[0] + gathered(self.script) >= self.arguments[2]

    @property
    def error(self) -> str:
        right = self.went_on != self.is_last and (self.asks or not self.choice)
        return "" if right else GOES_ON if self.went_on else STOPS

    def __str__(self) -> str:
        return f"Roll {len(self.script)} was {self.dice[0]} and {self.dice[1]}."


def _rolls(case: Case, seen: Observation) -> list[AfterRoll]:
    arguments, script = case
    rolled = seen.facts.get("rolled", 0)
    asks = [(after, unpack(scores)) for after, _, scores in seen.facts.get("asked", ())]
    unfinished = bool(seen.trouble or seen.cut_short)  # Then its last roll had no outcome.
    return [
        AfterRoll(
            arguments,
            script[:number],
            number == len(script),
            number < rolled,
            [scores for after, scores in asks if after == number],
        )
        for number in range(1, min(rolled - unfinished, len(script)) + 1)
    ]


def _slips(name: str, cause: str, error: str, *forms: Callable[[AfterRoll], Any]) -> list[Mistake]:
    """Return a slip for each of FORMS, which say where it makes its ERROR."""
    return [
        Mistake(name, cause, lambda roll, form=form: bool(form(roll)) and error) for form in forms
    ]


def _is_doubles(roll: AfterRoll) -> bool:
    return roll.dice in rules.DOUBLES


def _at_cap(roll: AfterRoll) -> bool:
    return roll.rolls_left == 0 and roll.dice not in rules.BUSTS


SLIPS = [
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
    Mistake(
        "rolls-once",
        "No turn gets past its first roll.",
        lambda roll: not roll.is_last and STOPS,
        at_return=True,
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
        "cap-ignored-on-doubles",
        "Doubles force a roll even past the cap.",
        GOES_ON,
        lambda roll: _at_cap(roll) and _is_doubles(roll),
    ),
    *_slips(
        "doubles-not-counted",
        "Doubles don't count towards the cap, but every roll should.",
        GOES_ON,
        lambda roll: _at_cap(roll) and any(step in rules.DOUBLES for step in roll.script),
    ),
    *_slips(
        "ignores-hold",
        "The turn goes on whatever the strategy answers.",
        GOES_ON,
        lambda roll: roll.choice == "hold",
    ),
    Mistake(
        "answers-reversed",
        "True is taken for hold, and False for roll.",
        lambda roll: {"hold": GOES_ON, "roll": STOPS}.get(roll.choice, False),
    ),
]


def _returns(model: Callable[[int, Script], int]) -> Callable[[Case, Observation], bool]:
    return lambda case, seen: bool(seen.value == model(case[0][0], case[1]))


_TOTAL = "returns-total-score", "The player's earlier score is included."
WRONG_POINTS = [
    Mistake(*_TOTAL, _returns(lambda score, script: score + worth(script))),
    Mistake(
        "one-keeps-points",
        "A single 1 leaves the turn's points standing.",
        _returns(lambda _, script: gathered(script)),
    ),
    Mistake(
        "last-roll-only",
        "Only the last roll's points are returned.",
        _returns(lambda _, script: gathered(script[-1:])),
    ),
]


def _way_of_ending(script: Script) -> str:
    return "bust" if script[-1][:2] in rules.BUSTS else "hold" if script[-1][2:] else "cap"


def judge_turn(exam: Exam, case: Case, seen: Observation, survey: Survey, strict: bool) -> None:
    """Raise a Failure at the first wrong step. If STRICT, judge how the strategy is asked, too."""
    note_pauses(exam, seen)
    rolls = _rolls(case, seen)
    for roll in rolls:
        if roll.error:
            raise _wrong_step(exam, roll, seen, survey())
        if strict and roll.choice:
            _judge_asking(roll, survey)
    points = seen.result()
    if seen.cut_short:
        what = "The strategy is asked again and again, with no roll in between."
        raise Failure(what, rule=ASKING)
    if not rolls:
        failure = Failure(f"turn returned {points!r} without calling rollDice.")
        raise failure.because("never-rolls", "Every turn starts with a roll, made by rollDice.")
    if not exam.accepts(points, worth(case[1])):
        raise _wrong_points(rolls[-1], seen, survey())
    if len(seen.facts["asked"]) > sum(len(roll.asks) for roll in rolls if roll.choice):
        exam.allow(
            "turn asks the strategy when there is no choice to make. That passes, as the answer "
            "is ignored, but a person would find it confusing."
        )


def judge_whom_it_asks(seen: Observation) -> None:
    for other in (name for _, name, _ in seen.facts.get("asked", ()) if name != "strategy"):
        raise Failure(f"turn calls {other}, whichever strategy it is given.", rule=ASKING).because(
            "ignores-strategy",
            f"The strategy that is passed in is ignored: call that parameter, and not {other}.",
        )


def _wrong_step(
    exam: Exam, roll: AfterRoll, seen: Observation, others: list[tuple[Case, Observation]]
) -> Failure:
    what, rule = _what_happened(roll, seen)
    failure = Failure(what, rule=rule)
    everything = [roll, *(each for other in others for each in _rolls(*other))]
    if not any(each.went_on or each.asks for each in everything):
        name_a_fixed_condition(exam, failure)
    elif roll.choice and not any(each.asks for each in everything):
        failure.because("ignores-strategy", "The strategy that is passed in is never called.")
    if not failure.diagnosis:
        name_the_slip(failure, SLIPS, roll, everything)
    return failure


def _what_happened(roll: AfterRoll, seen: Observation) -> tuple[str, str]:
    """Return the wrong step in words, and the rule that it breaks."""
    cap = roll.arguments[3]
    if roll.choice and not roll.asks:
        more = f" With a cap of {cap}, there is one more roll to come." * (roll.rolls_left == 1)
        what = "The player has a choice, but yours didn't ask the strategy."
        return f"{roll} {what}{more}", rules.PLAIN_RULE
    did = "rolled again" if roll.went_on else f"returned {seen.value!r}"
    if roll.choice:
        return f"{roll} The strategy chose to {roll.choice}; yours {did}.", ANSWERS
    if not roll.went_on:
        return f"{roll} Another roll is due; yours {did}.", rules.DOUBLES_RULE
    if roll.dice in rules.BUSTS:
        return f"{roll} That ends the turn; yours {did}.", rules.SINGLE_ONE
    return f"{roll} The cap is {cap} rolls; yours {did}.", rules.CAP_RULE


def _judge_asking(roll: AfterRoll, survey: Survey) -> None:
    if len(roll.asks) > 1:
        raise Failure(f"{roll} The strategy was asked twice.", rule=ASKING).because(
            "asks-twice", "Each call asks again, so a person would have to answer twice."
        )
    due = [gathered(roll.script), *roll.arguments[:3]]
    if roll.asks[0] == due:
        return
    expected, actual = (f"strategy{tuple(scores)}" for scores in (due, roll.asks[0]))
    failure = Failure(str(roll), expected=expected, actual=actual, rule=ASKING)
    asked = [roll, *(each for other in survey() for each in _rolls(*other) if each.choice)]
    pairs = [(each, scores) for each in asked for scores in each.asks]
    if all(got == [rules.POINTS[each.dice], *each.arguments[:3]] for each, got in pairs):
        failure.because("roll-for-turn", "newScore is the whole turn so far, not the last roll.")
    elif all(
        sorted(map(repr, got)) == sorted(map(repr, [gathered(each.script), *each.arguments[:3]]))
        for each, got in pairs
    ):
        failure.because("arguments-out-of-order", "The right values are in the wrong order.")
    raise failure


def _wrong_points(
    last: AfterRoll, seen: Observation, others: list[tuple[Case, Observation]]
) -> Failure:
    ending = _way_of_ending(last.script)
    failure = mismatch(seen.value, worth(last.script), seen.printed)
    failure.what = f"{last} That ends the turn."
    failure.rule = {"bust": rules.SINGLE_ONE, "cap": rules.CAP_RULE, "hold": TURN_POINTS}[ending]
    # Each way of ending may have a return of its own, so only the like ones are compared.
    alike = [((tuple(last.arguments), last.script), seen)] + [
        (case, other)
        for case, other in others
        if _way_of_ending(case[1]) == ending and other.facts.get("rolled") == len(case[1])
    ]
    for mistake in WRONG_POINTS:
        if not failure.diagnosis and all(mistake.fits(*pair) for pair in alike):
            failure.because(mistake.name, mistake.cause)
    if failure.diagnosis == _TOTAL[0]:
        failure.rule = TURN_POINTS
    return failure
