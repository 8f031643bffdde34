"""Going through a recorded turn roll by roll, or a game turn by turn, to the first wrong step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hogkit.grading.exam import Exam, mismatch
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import unpack
from hogkit.pig import rules

if TYPE_CHECKING:
    from hogkit.pig.replay import Script

ASKING = "The strategy is asked once: strategy(newScore, oldScore, opponentScore, goalScore)."
TURN_POINTS = "turn returns the points of this turn alone."
ALTERNATING = (
    "The players alternate, Player 1 first: turn(the mover's score, the other's, goalScore, "
    "maxRollsPerTurn, the mover's strategy)."
)
GOAL_RULE = "The game ends when a turn leaves a player on goalScore or more."
LIMIT_RULE = "The game ends after globalMaxTurns turns, counting both players' together."


def gathered(script: Script) -> int:
    return sum(rules.POINTS[step[:2]] for step in script)


def worth(script: Script) -> int:
    """Return what a whole turn on record was worth."""
    return 0 if script[-1][:2] in rules.BUSTS else gathered(script)


def note_pauses(exam: Exam, seen: Observation) -> None:
    for line in seen.facts.get("pause", ()):
        exam.note(f"Line {line} waits for input(), so the grader pressed Enter. Pauses cost style.")


def judge_turn(
    exam: Exam, arguments: Sequence[int], script: Script, seen: Observation, strict: bool
) -> None:
    """Raise a Failure at the first wrong step. If STRICT, judge how the strategy is asked, too."""
    note_pauses(exam, seen)
    rolled = seen.facts.get("rolled", 0)
    asks = [(after, unpack(scores)) for after, _, scores in seen.facts.get("asked", ())]
    for number in range(1, min(rolled, len(script)) + 1):
        scores = [scores for after, scores in asks if after == number]
        if len(script[number - 1]) > 2 and (scores or rolled > number or not seen.trouble):
            _judge_asking(arguments, script[:number], scores, strict)
    if rolled > len(script):
        raise _rolled_on(script)
    points = seen.result()
    if seen.cut_short:
        raise Failure(
            "The strategy is asked again and again, with no roll in between.", rule=ASKING
        )
    if rolled < len(script):
        raise _stopped_early(script[:rolled], arguments[3], points)
    if not exam.accepts(points, worth(script)):
        raise _wrong_points(arguments[0], script, seen)
    if any(after == 0 or len(script[after - 1]) == 2 for after, _ in asks):
        exam.note(
            "turn asks the strategy when there is no choice to make. That passes, as the answer "
            "is ignored, but a person would find it confusing."
        )


def _story(script: Script) -> str:
    first, second = script[-1][:2]
    return f"Roll {len(script)} was {first} and {second}."


def _judge_asking(arguments: Sequence[int], script: Script, asks: list[Any], strict: bool) -> None:
    if not asks:
        what = f"{_story(script)} The player has a choice, but yours didn't ask the strategy."
        failure = Failure(what, rule=rules.PLAIN_RULE)
        if len(script) == arguments[3] - 1:
            failure.what += f" With a cap of {arguments[3]}, there is one more roll to come."
        elif arguments[0] + gathered(script) >= arguments[2]:
            failure.because("holds-at-goal", "Reaching the goal in mid-turn doesn't end the turn.")
        raise failure
    if not strict:
        return
    if len(asks) > 1:
        raise Failure(f"{_story(script)} The strategy was asked twice.", rule=ASKING).because(
            "asks-twice", "Each call asks again, so a person would have to answer twice."
        )
    due = [gathered(script), *arguments[:3]]
    if asks[0] != due:
        expected, actual = (f"strategy{tuple(scores)}" for scores in (due, asks[0]))
        failure = Failure(_story(script), expected=expected, actual=actual, rule=ASKING)
        if sorted(map(repr, asks[0])) == sorted(map(repr, due)):
            failure.because("arguments-out-of-order", "The right values are in the wrong order.")
        elif asks[0] == [rules.POINTS[script[-1][:2]], *due[1:]]:
            failure.because(
                "roll-for-turn", "newScore is the whole turn so far, not the last roll."
            )
        raise failure


def _rolled_on(script: Script) -> Failure:
    last = script[-1]
    failure = Failure(f"{_story(script)} That ends the turn; yours rolled again.")
    if last[:2] in rules.BUSTS:
        failure.rule = rules.SINGLE_ONE
        return failure.because("rolls-after-one", "A single 1 doesn't end the turn.")
    if len(last) > 2:
        failure.what = f"{_story(script)} The strategy chose to hold; yours rolled again."
        failure.rule = "A strategy returns True to roll again, and False to hold."
        return failure
    failure.rule = rules.CAP_RULE
    failure.what = f"{_story(script)} The cap is {len(script)} rolls; yours rolled again."
    if last[:2] in rules.DOUBLES:
        return failure.because("cap-ignored-on-doubles", "Doubles force a roll even past the cap.")
    return failure.because("cap-too-high", "The turn is allowed more rolls than the cap.")


def _stopped_early(script: Script, cap: int, points: Any) -> Failure:
    if not script:
        failure = Failure(f"turn returned {points!r} without calling rollDice.")
        return failure.because("never-rolls", "Every turn starts with a roll, made by rollDice.")
    failure = Failure(f"{_story(script)} Another roll is due; yours returned {points!r}.")
    if script[-1][:2] == (1, 1) and points == 0:
        failure.rule = rules.DOUBLES_RULE
        return failure.because("two-ones-end-turn", "Two 1s are treated as a single 1.")
    if script[-1][:2] in rules.DOUBLES and len(script) != cap - 1:
        failure.rule = rules.DOUBLES_RULE
        return failure.because("holds-after-doubles", "The player is allowed to stop on doubles.")
    failure.rule = rules.CAP_RULE if len(script) == cap - 1 else rules.PLAIN_RULE
    if len(script) == cap - 1:
        failure.because("cap-too-low", f"The turn ends one roll before its cap of {cap}.")
    return failure


def _wrong_points(score: int, script: Script, seen: Observation) -> Failure:
    due, last = worth(script), script[-1]
    failure = mismatch(seen.value, due, seen.printed)
    failure.what = f"{_story(script)} That ends the turn."
    bust = last[:2] in rules.BUSTS
    failure.rule = rules.SINGLE_ONE if bust else rules.CAP_RULE if len(last) == 2 else TURN_POINTS
    if failure.diagnosis:
        return failure
    if score and seen.value == score + due:
        failure.rule = TURN_POINTS
        return failure.because("returns-total-score", "The player's earlier score is included.")
    if bust and seen.value == gathered(script):
        return failure.because("one-keeps-points", "A single 1 leaves the turn's points standing.")
    if not bust and len(script) > 1 and seen.value == rules.POINTS[last[:2]]:
        return failure.because("last-roll-only", "Each roll's points replace the turn's total.")
    return failure


def totals(scripts: Sequence[Script]) -> tuple[int, int]:
    """Return Player 1's and Player 2's scores after these turns."""
    return sum(map(worth, scripts[::2])), sum(map(worth, scripts[1::2]))


def judge_play(arguments: Sequence[int], scripts: Sequence[Script], seen: Observation) -> None:
    """Raise a Failure at the first call of turn that is wrong, missing or too many."""
    turns = seen.facts.get("turns", [])
    for number, record in enumerate(turns[: len(scripts)], 1):
        _judge_call(arguments, scripts[: number - 1], record)
    if len(turns) > len(scripts):
        raise _played_on(arguments, scripts)
    seen.result()
    if seen.cut_short:
        raise Failure(f"In turn {len(turns)}, more dice were rolled than the rules allow.")
    if not turns:
        raise Failure("play returned without calling turn.").because(
            "never-calls-turn", "Each turn of the game is one call of turn."
        )
    if len(turns) < len(scripts):
        scores = "–".join(map(str, totals(scripts[: len(turns)])))
        failure = Failure(f"After turn {len(turns)} the game stands at {scores}; yours stopped.")
        failure.rule = f"{GOAL_RULE} {LIMIT_RULE}"
        raise failure.because("ends-early", "Neither the goal nor the turn limit has been reached.")


def _judge_call(arguments: Sequence[int], earlier: Sequence[Script], record: Any) -> None:
    player, scores = len(earlier) % 2 + 1, totals(earlier)
    mine, other = scores if player == 1 else scores[::-1]
    given = unpack(record["arguments"])[:5]
    if record["asked"] and len(given) == 5:  # It may have been wrapped; who is asked counts.
        given[4] = unpack({"other": f"strategy{record['asked'][0][1]}"})
    wrapped = len(given) == 5 and repr(given[4]).startswith("<")
    strategy = given[4] if wrapped else unpack({"other": f"strategy{player}"})
    due = [mine, other, arguments[0], arguments[2], strategy]
    if given == due:
        return
    failure = Failure(
        f"Turn {len(earlier) + 1} is Player {player}'s, with {mine} points against {other}.",
        expected=f"turn{tuple(due)}",
        actual=f"turn{tuple(given)}",
        rule=ALTERNATING,
    )
    if given[:4] == due[:4]:
        failure.because("wrong-strategy", "The mover is given the other player's strategy.")
    elif given == [other, mine, *due[2:]]:
        failure.because("scores-reversed", "turn takes the mover's own score first.")
    elif given == [*due[:3], arguments[1], due[4]]:
        failure.because("turns-for-rolls", "The turn limit is passed where the roll cap belongs.")
    elif len(earlier) > 2 and given == [mine, worth(earlier[-1]), *due[2:]]:
        failure.because("score-replaced", "A turn's points replace the player's score.")
    raise failure


def _played_on(arguments: Sequence[int], scripts: Sequence[Script]) -> Failure:
    goal, limit, _ = arguments
    scores = totals(scripts)
    what = f"After turn {len(scripts)} the game stands at {scores[0]}–{scores[1]}"
    if max(scores) < goal:
        failure = Failure(f"{what}, and the limit is {limit}; yours played on.", rule=LIMIT_RULE)
        return failure.because(
            "limit-too-high", "Each call of turn uses up one turn, whichever player it is for."
        )
    failure = Failure(f"{what}, and the goal is {goal}; yours played on.", rule=GOAL_RULE)
    if max(scores) == goal:
        return failure.because("plays-on-at-goal", "A score of exactly the goal wins too.")
    return failure.because("plays-on", "The goal has to be checked after each player's turn.")
