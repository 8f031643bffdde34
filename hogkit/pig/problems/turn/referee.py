"""Going through a recorded turn roll by roll, to the first wrong step and the slip behind it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from hogkit.author import Evidence, Exam, Mistake, explain, mismatch
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.pig.rules import CAP_RULE, CLASSIC, OTHER_RULES, TURN_POINTS, PigRules
from hogkit.worker.pig_games import TurnScript
from hogkit.worker.wire import unpack

Case = tuple[tuple[int, ...], TurnScript]  # turn's first four arguments, and its rolls.

BUST, CAP, MUST_ROLL, CHOICE = "a bust", "the cap", "doubles", "a choice"
STOPS, GOES_ON = "stops", "goes on"  # The two ways in which a loop can go wrong.


class AfterRoll(NamedTuple):
    """One roll of a recorded turn, and what the student's code did next."""

    rules: PigRules
    arguments: Sequence[int]
    script: TurnScript  # As far as this roll.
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
    def scores_due(self) -> list[int]:
        """What the strategy should be given."""
        return [self.rules.gathered(self.script), *self.arguments[:3]]

    @property
    def rolls_left(self) -> int:
        return self.arguments[3] - len(self.script)

    @property
    def forced_end(self) -> bool:
        return self.is_last and not self.choice

    @property
    def at_goal(self) -> bool:
        return self.arguments[0] + self.rules.gathered(self.script) >= self.arguments[2]

    @property
    def kind(self) -> str:
        """Which rule says what comes next."""
        if self.dice in self.rules.busts:
            return BUST
        return CHOICE if self.choice else MUST_ROLL if self.rolls_left else CAP

    @property
    def error(self) -> str:
        right = self.went_on != self.is_last and (self.asks or not self.choice)
        return "" if right else GOES_ON if self.went_on else STOPS

    def __str__(self) -> str:
        return f"Roll {len(self.script)} was {self.dice[0]} and {self.dice[1]}."


class TurnRecord:
    """One call of turn."""

    def __init__(self, rules: PigRules, case: Case, seen: Observation) -> None:
        self.arguments, self.script = case
        self.worth = rules.worth(self.script)
        self.seen = seen
        rolled = seen.facts.get("rolled", 0)
        asks = [(after, unpack(scores)) for after, _, scores in seen.facts.get("asked", ())]
        self.finished = not (seen.trouble or seen.cut_short)  # If not, its last roll led nowhere.
        self.rolls = [
            AfterRoll(
                rules,
                self.arguments,
                self.script[:number],
                is_last=number == len(self.script),
                went_on=number < rolled,
                asks=[scores for after, scores in asks if after == number],
            )
            for number in range(1, min(rolled - (not self.finished), len(self.script)) + 1)
        ]
        self.ended_on_time = self.finished and rolled == len(self.script)
        self.wrong_roll = next((roll for roll in self.rolls if roll.error), None)

    @property
    def rolls_on_track(self) -> list[AfterRoll]:
        """The rolls as far as the first wrong step, which is included."""
        return self.rolls[: len(self.wrong_roll.script)] if self.wrong_roll else self.rolls


# The known slips, each with what it would make a turn do


def _slips(name: str, cause: str, error: str, *forms: Callable[[AfterRoll], Any]) -> list[Mistake]:
    """Return a slip for each of FORMS, which say where it makes its ERROR."""
    return [
        Mistake(name, cause, lambda roll, form=form: roll.error == error if form(roll) else None)
        for form in forms
    ]


def _is_doubles(roll: AfterRoll) -> bool:
    return roll.dice in roll.rules.pairs


def _at_cap(roll: AfterRoll) -> bool:
    return roll.kind == CAP


@cache
def wrong_steps(rules: PigRules) -> list[Mistake]:
    """Where one slip would show wherever another does, the broader comes first."""
    return [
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
            "classic-rules",
            OTHER_RULES,
            STOPS,
            lambda roll: roll.dice in CLASSIC.busts and not roll.forced_end,
        ),
        *_slips(
            "holds-after-doubles",
            "The player is allowed to stop on doubles.",
            STOPS,
            lambda roll: _is_doubles(roll) and not roll.is_last,
        ),
        *_slips(
            "two-ones-end-turn",
            f"Two {rules.bust}s are treated as a single {rules.bust}.",
            STOPS,
            lambda roll: roll.dice == rules.pairs[0] and not roll.is_last,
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
            f"A single {rules.bust} doesn't end the turn.",
            GOES_ON,
            lambda roll: roll.dice in rules.busts,
            lambda roll: roll.dice in rules.busts and roll.rolls_left,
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
            lambda roll: _at_cap(roll) and any(step in rules.pairs for step in roll.script),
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
        lambda roll: roll.asks[0] == [roll.rules.points[roll.dice], *roll.arguments[:3]],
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


@cache
def wrong_points(rules: PigRules) -> list[Mistake]:
    """Each of these is tried on a TurnRecord."""
    return [
        Mistake(
            "classic-rules",
            OTHER_RULES,
            lambda turn: turn.seen.value == PigRules(bust=rules.bust).worth(turn.script),
        ),
        Mistake(
            "returns-total-score",
            "The player's earlier score is included.",
            lambda turn: turn.seen.value == turn.arguments[0] + turn.worth,
            rule=TURN_POINTS,
        ),
        Mistake(
            "one-keeps-points",
            f"A single {rules.bust} leaves the turn's points standing.",
            lambda turn: turn.seen.value == rules.gathered(turn.script),
        ),
        Mistake(
            "last-roll-only",
            "Only the last roll's points are returned.",
            lambda turn: turn.seen.value == rules.gathered(turn.script[-1:]),
        ),
    ]


# The referee

ASKING = "The strategy is asked once: strategy(newScore, oldScore, opponentScore, goalScore)."
ANSWERS = "A strategy returns True to roll again, and False to hold."
PLAIN_RULE = "Any other roll scores its sum, and the strategy chooses to roll again or hold."


def note_pauses(exam: Exam, seen: Observation) -> None:
    for line in seen.facts.get("pause", ()):
        exam.note(f"Line {line} waits for input(), so the grader answered it. Pauses cost style.")


def judge_whom_it_asks(seen: Observation) -> None:
    for other in (name for _, name, _ in seen.facts.get("asked", ()) if name != "strategy"):
        raise Failure(f"turn calls {other}, whichever strategy it is given.", rule=ASKING).because(
            "ignores-strategy",
            f"The strategy that is passed in is ignored: call that parameter, and not {other}.",
        )


class TurnReferee:
    """Judges one student's turns. A cause must also hold for the SURVEY, turns of every kind."""

    def __init__(self, exam: Exam, survey: Sequence[Case], probe: str) -> None:
        self.exam, self.probe = exam, probe
        self.rules: PigRules = exam.rules
        self._survey_cases = survey

    def record(self, cases: Sequence[Case]) -> list[TurnRecord]:
        return list(
            map(partial(TurnRecord, self.rules), cases, self.exam.observe(self.probe, cases))
        )

    @cached_property
    def _survey(self) -> list[TurnRecord]:
        return self.record(self._survey_cases)

    @cached_property
    def _rolls(self) -> Evidence:
        return Evidence(roll for turn in self._survey for roll in turn.rolls)

    @cached_property
    def _step_slips(self) -> list[Mistake]:
        """The one or two slips that account for every wrong roll. More could fit by chance."""
        wrong, known = (roll for roll in self._rolls.steps if roll.error), wrong_steps(self.rules)
        slips = {next(self._rolls.causes(roll, known), None) for roll in wrong}
        return [] if None in slips or len(slips) > 2 else [s for s in known if s in slips]

    def slip_in(self, turn: TurnRecord) -> str:
        """Return a name for what went wrong that is the same wherever that slip shows, or ""."""
        if roll := turn.wrong_roll:
            known = (slip.name for slip in self._rolls.causes(roll, self._step_slips))
            return next(known, f"{roll.error} after {roll.kind}")
        if turn.finished and turn.rolls and turn.seen.value != turn.worth:
            slips = self._like(turn).causes(turn, wrong_points(self.rules))
            return next((slip.name for slip in slips), "")
        return ""

    def sees_obeyed(self, kind: str, excused: set[str]) -> bool:
        """Whether rolls of this KIND are reached and go right, in spite of the EXCUSED slips."""
        for turn in self._survey:
            ends_there = turn.rolls and turn.rolls_on_track[-1].kind == kind
            is_wrong = turn.wrong_roll or turn.seen.value != turn.worth
            if ends_there and is_wrong and self.slip_in(turn) not in excused:
                return False
        # A first roll shows too little. So does a needless question: its answer may be misread.
        later = (roll for turn in self._survey for roll in turn.rolls_on_track[1:])
        return any(roll.kind == kind and bool(roll.asks) == bool(roll.choice) for roll in later)

    def judge(self, turn: TurnRecord) -> None:
        """Raise a Failure at the first wrong step, or for the wrong points."""
        seen = turn.seen
        if turn.wrong_roll:
            raise self._wrong_step(turn.wrong_roll, seen)
        points = seen.result()
        if seen.cut_short:
            what = "The strategy is asked again and again, with no roll in between."
            raise Failure(what, rule=ASKING)
        if not turn.rolls:
            failure = Failure(f"turn returned {points!r} without calling rollDice.")
            raise failure.because("never-rolls", "Every turn starts with a roll, made by rollDice.")
        if not self.exam.accepts(points, turn.worth):
            raise self._wrong_points(turn)
        if len(seen.facts["asked"]) > sum(len(roll.asks) for roll in turn.rolls if roll.choice):
            self.exam.allow(
                "turn asks the strategy when there is no choice to make. That passes, as the "
                "answer is ignored, but a person would find it confusing."
            )

    def judge_asking(self, turn: TurnRecord) -> None:
        """Raise a Failure if the strategy is asked twice, or is given the wrong scores."""
        for roll in (roll for roll in turn.rolls_on_track if roll.choice and roll.asks):
            if len(roll.asks) > 1:
                failure = Failure(f"{roll} The strategy was asked twice.", rule=ASKING)
                raise failure.at(len(roll.script)).because(
                    "asks-twice", "Each call asks again, so a person would have to answer twice."
                )
            if roll.asks[0] != roll.scores_due:
                raise self._wrong_scores(roll)

    def _wrong_step(self, roll: AfterRoll, seen: Observation) -> Failure:
        what, rule = _what_happened(roll, seen)
        never_asks = [NEVER_ASKS] if roll.choice else []
        failure = Failure(what, rule=rule).at(len(roll.script))
        return explain(failure, roll, [*never_asks, *self._step_slips], self._rolls)

    def _wrong_scores(self, roll: AfterRoll) -> Failure:
        due, given = (f"strategy{tuple(scores)}" for scores in (roll.scores_due, roll.asks[0]))
        failure = Failure(str(roll), expected=due, actual=given, rule=ASKING).at(len(roll.script))
        questions = Evidence(each for each in self._rolls.steps if each.choice and each.asks)
        return explain(failure, roll, WRONG_QUESTIONS, questions)

    def _wrong_points(self, turn: TurnRecord) -> Failure:
        last = turn.rolls[-1]
        failure = mismatch(turn.seen.value, turn.worth, turn.seen.printed)
        failure.what = (
            f"{last} {'The strategy chose to hold.' if last.choice else 'That ends the turn.'}"
        )
        failure.rule = {BUST: self.rules.bust_rule, CAP: CAP_RULE}.get(last.kind, TURN_POINTS)
        if failure.diagnosis:
            return failure
        return explain(failure, turn, wrong_points(self.rules), self._like(turn))

    def _like(self, turn: TurnRecord) -> Evidence:
        """Each way of ending may have a return of its own, so only the like ones are compared."""
        ending = turn.rolls[-1].kind
        return Evidence(o for o in self._survey if o.ended_on_time and o.rolls[-1].kind == ending)


def _what_happened(roll: AfterRoll, seen: Observation) -> tuple[str, str]:
    """Return the wrong step in words, and the rule that it breaks."""
    rules, cap = roll.rules, roll.arguments[3]
    did = "rolled again" if roll.went_on else f"returned {seen.value!r}"
    more = f" With a cap of {cap}, there is one more roll to come." * (
        roll.rolls_left == 1 and not roll.went_on
    )
    if roll.choice and not roll.asks:
        what = f"The player has a choice, but yours {did} without asking the strategy."
        return f"{roll} {what}{more}", PLAIN_RULE
    if roll.choice:
        what = f"{roll} The strategy chose to {roll.choice}; yours {did}.{more}"
        return what, CAP_RULE if more else ANSWERS
    if not roll.went_on:
        return f"{roll} Another roll is due; yours {did}.", rules.doubles_rule
    if roll.dice in rules.busts:
        return f"{roll} That ends the turn; yours {did}.", rules.bust_rule
    return f"{roll} The cap is {cap} rolls; yours {did}.", CAP_RULE
