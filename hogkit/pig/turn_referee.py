"""Going through a recorded turn roll by roll, to the first wrong step and its cause."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from hogkit.grading.exam import Exam, mismatch
from hogkit.grading.explain import Evidence, Mistake, explain
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.pig import rules
from hogkit.pig.games import worth
from hogkit.pig.turn_record import BUST, CAP, CHOICE, AfterRoll, Case, TurnRecord
from hogkit.pig.turn_slips import NEVER_ASKS, WRONG_POINTS, WRONG_QUESTIONS, WRONG_STEPS

ASKING = "The strategy is asked once: strategy(newScore, oldScore, opponentScore, goalScore)."
ANSWERS = "A strategy returns True to roll again, and False to hold."
ENDING_RULES = {BUST: rules.SINGLE_ONE, CAP: rules.CAP_RULE, CHOICE: rules.TURN_POINTS}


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
        self._survey_cases = survey

    def record(self, cases: Sequence[Case]) -> list[TurnRecord]:
        return list(map(TurnRecord, cases, self.exam.observe(self.probe, cases)))

    @cached_property
    def _survey(self) -> list[TurnRecord]:
        return self.record(self._survey_cases)

    @cached_property
    def _rolls(self) -> Evidence:
        return Evidence(roll for turn in self._survey for roll in turn.rolls)

    @cached_property
    def _step_slips(self) -> list[Mistake]:
        """The one or two slips that account for every wrong roll. More could fit by chance."""
        wrong = (roll for roll in self._rolls.steps if roll.error)
        slips = {next(self._rolls.causes(roll, WRONG_STEPS), None) for roll in wrong}
        return [] if None in slips or len(slips) > 2 else [s for s in WRONG_STEPS if s in slips]

    def slip_in(self, turn: TurnRecord) -> str:
        """Return a name for what went wrong that is the same wherever that slip shows, or ""."""
        if roll := turn.wrong_roll:
            known = (slip.name for slip in self._rolls.causes(roll, self._step_slips))
            return next(known, f"{roll.error} after {roll.kind}")
        if turn.finished and turn.rolls and turn.seen.value != worth(turn.script):
            return next((slip.name for slip in self._like(turn).causes(turn, WRONG_POINTS)), "")
        return ""

    def sees_obeyed(self, kind: str, excused: set[str]) -> bool:
        """Whether rolls of this KIND are reached and go right, in spite of the EXCUSED slips."""
        for turn in self._survey:
            ends_there = turn.rolls and turn.rolls_on_track[-1].kind == kind
            is_wrong = turn.wrong_roll or turn.seen.value != worth(turn.script)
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
        if not self.exam.accepts(points, worth(turn.script)):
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
        failure = mismatch(turn.seen.value, worth(turn.script), turn.seen.printed)
        failure.what = (
            f"{last} {'The strategy chose to hold.' if last.choice else 'That ends the turn.'}"
        )
        failure.rule = ENDING_RULES[last.kind]
        return (
            failure if failure.diagnosis else explain(failure, turn, WRONG_POINTS, self._like(turn))
        )

    def _like(self, turn: TurnRecord) -> Evidence:
        """Each way of ending may have a return of its own, so only the like ones are compared."""
        ending = turn.rolls[-1].kind
        return Evidence(o for o in self._survey if o.ended_on_time and o.rolls[-1].kind == ending)


def _what_happened(roll: AfterRoll, seen: Observation) -> tuple[str, str]:
    """Return the wrong step in words, and the rule that it breaks."""
    cap = roll.arguments[3]
    did = "rolled again" if roll.went_on else f"returned {seen.value!r}"
    more = f" With a cap of {cap}, there is one more roll to come." * (
        roll.rolls_left == 1 and not roll.went_on
    )
    if roll.choice and not roll.asks:
        what = f"The player has a choice, but yours {did} without asking the strategy."
        return f"{roll} {what}{more}", rules.PLAIN_RULE
    if roll.choice:
        what = f"{roll} The strategy chose to {roll.choice}; yours {did}.{more}"
        return what, rules.CAP_RULE if more else ANSWERS
    if not roll.went_on:
        return f"{roll} Another roll is due; yours {did}.", rules.DOUBLES_RULE
    if roll.dice in rules.BUSTS:
        return f"{roll} That ends the turn; yours {did}.", rules.SINGLE_ONE
    return f"{roll} The cap is {cap} rolls; yours {did}.", rules.CAP_RULE
