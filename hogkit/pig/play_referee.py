"""Going through a recorded game turn by turn, to the first wrong step and its cause."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hogkit.grading.exam import Exam, Mistake
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.pig.causes import GOES_ON, STOPS, name_a_fixed_condition, name_the_slip
from hogkit.pig.play_record import (
    SEATED_STRATEGIES,
    Case,
    Evidence,
    Scores,
    TurnCall,
    calls_of_turn,
    history,
    standing,
)
from hogkit.pig.scorekeeping import explain_scores

ALTERNATING = (
    "The players alternate, Player 1 first: turn(the mover's score, the other's, goalScore, "
    "maxRollsPerTurn, the mover's strategy)."
)
GOAL_RULE = "The game ends when a turn leaves a player on goalScore or more."
LIMIT_RULE = "The game ends after globalMaxTurns turns, counting both players' together."


WRONG_CALLS = [
    Mistake(
        "wrong-strategy",
        "The mover is given the other player's strategy.",
        lambda call: call.given == [*call.due[:4], SEATED_STRATEGIES[call.number % 2]],
    ),
    Mistake(
        "scores-reversed",
        "The two scores reach turn the wrong way round: it takes the mover's own first.",
        lambda call: call.given == [*call.due[1::-1], *call.due[2:]],
    ),
    Mistake(
        "turns-for-rolls",
        "The turn limit is passed where the roll cap belongs.",
        lambda call: call.given == [*call.due[:3], call.limit, call.due[4]],
    ),
]


def judge_calls(case: Case, seen: Observation, survey: Callable[[], Evidence]) -> None:
    """Raise a Failure at the first call of turn that has a wrong argument."""
    for call in (call for call in calls_of_turn(case, seen) if call.given != call.due):
        scores = standing(history(case, seen)[call.number - 1])
        failure = Failure(
            f"Turn {call.number} is Player {call.player}'s. {scores}.",
            expected=f"turn{tuple(call.due)}",
            actual=f"turn{tuple(call.given)}",
            rule=ALTERNATING,
        )
        _explain_call(failure, call, [(case, seen), *survey()])
        raise failure


def _explain_call(failure: Failure, call: TurnCall, evidence: Evidence) -> None:
    games = [list(calls_of_turn(*pair)) for pair in evidence]
    calls = [each for game in games for each in game]
    if all(map(WRONG_CALLS[0].fits, calls)):
        failure.because("wrong-strategy", "Player 2's strategy moves first, and Player 1's second.")
    elif len({repr(each.given[4:]) for each in calls}) == 1 and call.given[4:] != call.due[4:]:
        failure.because("wrong-strategy", "Every turn is given the same strategy.")
    elif call.number == 2 and all(game[0].given == game[1].given for game in games if game[1:]):
        failure.because("turn-called-twice", "Each call plays a new turn, so keep its result.")
    elif call.given[2:] == call.due[2:]:
        explain_scores(failure, evidence)
    for mistake in WRONG_CALLS:
        # Each player's turns may have a call of their own.
        own = (each for each in calls if each.player == call.player)
        if not failure.diagnosis and all(map(mistake.fits, own)):
            failure.because(mistake.name, mistake.cause)


class AfterTurn(NamedTuple):
    player: int
    scores: Scores
    went_on: bool
    past_goal: int  # By how much the player's score is above it.
    error: str


def _turns(case: Case, seen: Observation) -> Iterator[AfterTurn]:
    made = len(seen.facts.get("turns", ()))
    for number, scores in enumerate(history(case, seen)[1 : made + (not seen.trouble)], 1):
        went_on, is_last = number < made, number == len(case[1])
        error = "" if went_on != is_last else GOES_ON if went_on else STOPS
        yield AfterTurn(2 - number % 2, scores, went_on, scores[1 - number % 2] - case[0][0], error)


def _plays_on(name: str, cause: str, players: Sequence[int], exactly: bool = False) -> Mistake:
    def fits(turn: AfterTurn) -> object:
        at_goal = turn.past_goal == 0 if exactly else turn.past_goal >= 0
        return turn.player in players and at_goal and GOES_ON

    return Mistake(name, cause, fits)


_EXACTLY = "A score of exactly the goal wins too."
WRONG_ENDINGS = [
    *(_plays_on("plays-on-at-goal", _EXACTLY, who, exactly=True) for who in ([1, 2], [1], [2])),
    _plays_on("plays-on", "No game ends when just one player has reached the goal.", [1, 2]),
    *(
        _plays_on("plays-on", f"Player {n} reaching the goal never ends the game there.", [n])
        for n in (1, 2)
    ),
    Mistake(
        "plays-on",
        "Only a score of exactly the goal ends the game, but a higher one wins too.",
        lambda turn: turn.past_goal > 0 and GOES_ON,
    ),
]


def judge_ending(exam: Exam, case: Case, seen: Observation, survey: Callable[[], Evidence]) -> None:
    """Raise a Failure unless the game ends on the turn that reaches the goal."""
    turns, scores = list(_turns(case, seen)), history(case, seen)
    if not turns or turns[-1].error != GOES_ON:
        judge_finishing(seen)
    if not turns[-1].error:
        return
    what = f"After turn {len(turns)}, {standing(scores[-1])}. The goal is {case[0][0]}; yours"
    evidence = survey()
    everything = [*turns, *(turn for pair in evidence for turn in _turns(*pair))]
    if turns[-1].error == STOPS:
        failure = Failure(f"{what} stopped.", rule=f"{GOAL_RULE} {LIMIT_RULE}")
        failure.because("ends-early", "Neither the goal nor the turn limit has been reached.")
    else:
        failure = Failure(f"{what} played on.", rule=GOAL_RULE)
        name_the_slip(failure, WRONG_ENDINGS, turns[-1], everything)
    explain_scores(failure, evidence)
    # As with "score1 or score2 < goal", it may go the same way whenever one score is not 0.
    if any(len({t.went_on for t in everything if t.scores[seat]}) == 1 for seat in (0, 1)):
        name_a_fixed_condition(exam, failure)
    raise failure


def judge_finishing(seen: Observation) -> None:
    """Raise a Failure unless play called turn, and returned."""
    seen.result()
    turns = seen.facts["turns"]
    if seen.cut_short and turns and turns[-1]["rolled"]:
        raise Failure(f"In turn {len(turns)}, more dice were rolled than the rules allow.")
    if seen.cut_short and turns and "to" not in turns[-1]:
        raise Failure(f"After {len(turns) - 1} turns, the game had still not ended.")
    if not turns or seen.cut_short:
        did = "rolled dice" if seen.cut_short else "returned"
        failure = Failure(f"play {did} without calling turn.")
        if "turn" not in seen.student.outline.reaches("play"):
            failure.because("never-calls-turn", "Each turn of the game is one call of turn.")
        raise failure
