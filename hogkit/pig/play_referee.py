"""Going through a recorded game turn by turn, to the first wrong step and its cause."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from hogkit.grading.explain import Evidence, Mistake, explain
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.pig.play_record import (
    SEATED_STRATEGIES,
    Case,
    Games,
    Scores,
    TurnCall,
    arguments_in,
    calls_of_turn,
    history,
    standing,
)
from hogkit.pig.scorekeeping import mistakes_in_scores
from hogkit.pig.turn_record import GOES_ON, STOPS

ALTERNATING = (
    "The players alternate, Player 1 first: turn(the mover's score, the other's, goalScore, "
    "maxRollsPerTurn, the mover's strategy)."
)
GOAL_RULE = "The game ends when a turn leaves a player on goalScore or more."
LIMIT_RULE = "The game ends after globalMaxTurns turns, counting both players' together."


def _wrong_calls(player: int) -> Iterator[Mistake]:
    """Yield the mistakes that PLAYER's calls can show. Each player may have a line apiece."""

    def own(name: str, cause: str, given: Callable[[TurnCall], list[Any]]) -> Mistake:
        return Mistake(name, cause, lambda c: c.given == given(c) if c.player == player else None)

    def others(call: TurnCall) -> list[Any]:
        return [*call.due[:4], SEATED_STRATEGIES[call.number % 2]]

    yield Mistake(
        "wrong-strategy",
        "Player 2's strategy moves first, and Player 1's second.",
        lambda call: call.given == others(call),
    )
    yield Mistake(
        "same-player-again",
        "The turn never passes to the other player.",
        lambda c: c.given == [sum(c.due[:2]), 0, *c.due[2:4], SEATED_STRATEGIES[2 - player]],
    )
    yield Mistake(
        "wrong-strategy",
        "Every turn is given the same strategy.",
        lambda call: call.given[4:] == [SEATED_STRATEGIES[2 - player]],
    )
    yield own("wrong-strategy", "The mover is given the other player's strategy.", others)
    yield own(
        "scores-reversed",
        "The two scores reach turn the wrong way round: it takes the mover's own first.",
        lambda call: [*call.due[1::-1], *call.due[2:]],
    )
    yield own(
        "turns-for-rolls",
        "The turn limit is passed where the roll cap belongs.",
        lambda call: [*call.due[:3], call.limit, call.due[4]],
    )


def judge_calls(case: Case, seen: Observation, survey: Callable[[], Games]) -> None:
    """Raise a Failure at the first call of turn that has a wrong argument."""
    call = next((call for call in calls_of_turn(case, seen) if call.given != call.due), None)
    if call is None:
        return
    scores = history(case, seen)[call.number - 1]
    failure = Failure(
        f"Turn {call.number} is Player {call.player}'s. {standing(scores)}.",
        expected=f"turn{tuple(call.due)}",
        actual=f"turn{tuple(call.given)}",
        rule=ALTERNATING,
    ).at(call.number - 1)
    games = survey()
    calls = Evidence(each for game in games for each in calls_of_turn(*game))
    if not explain(failure, call, _wrong_calls(call.player), calls).diagnosis:
        differs = mistakes_in_scores(
            lambda own: sorted(scores) not in map(sorted, own[call.number - 1 : call.number])
        )
        twice = [_CALLS_TWICE] * (call.number == 2)
        explain(failure, seen, [*twice, *differs], Evidence(each for _, each in games))
    raise failure


def _repeats_its_first_call(seen: Observation) -> bool | None:
    calls = list(map(arguments_in, seen.facts.get("turns", ())[:2]))
    return calls[0] == calls[1] if calls[1:] else None


_CALLS_TWICE = Mistake(
    "turn-called-twice",
    "The second call of turn is the same as the first. Each call plays a new turn.",
    _repeats_its_first_call,
)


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
        return turn.error == GOES_ON if turn.player in players and at_goal else None

    return Mistake(name, cause, fits)


_EXACTLY = "A score of exactly the goal wins too."
# Where one mistake would show wherever another does, the broader comes first.
WRONG_ENDINGS = [
    _plays_on("plays-on", "Reaching the goal doesn't end the game there and then.", [1, 2]),
    *(
        _plays_on("plays-on", f"The game goes on whenever Player {n} is first to the goal.", [n])
        for n in (1, 2)
    ),
    Mistake(
        "plays-on",
        "Only a score of exactly the goal ends the game, but a higher one wins too.",
        lambda turn: turn.error == GOES_ON if turn.past_goal > 0 else None,
    ),
    *(_plays_on("plays-on-at-goal", _EXACTLY, who, exactly=True) for who in ([1, 2], [1], [2])),
]


def judge_ending(case: Case, seen: Observation, survey: Callable[[], Games]) -> None:
    """Raise a Failure unless the game ends on the turn that reaches the goal."""
    turns, scores = list(_turns(case, seen)), history(case, seen)
    if not turns or turns[-1].error != GOES_ON:
        judge_finishing(seen)
    if not turns[-1].error:
        return
    what = (
        f"After turn {len(turns)}, {standing(scores[len(turns)])}. The goal is {case[0][0]}; yours"
    )
    games, last = survey(), turns[-1]
    if last.error == STOPS:
        failure = Failure(f"{what} stopped.", rule=f"{GOAL_RULE} {LIMIT_RULE}")
        failure.because(
            "ends-early",
            "Nobody has the goal, and turn has been called fewer than globalMaxTurns times.",
        )
    else:
        failure = Failure(f"{what} played on.", rule=GOAL_RULE)
        explain(failure, last, WRONG_ENDINGS, Evidence(t for game in games for t in _turns(*game)))
    # By scores that are kept wrongly, it may be right to end there, or to play on.
    misled = mistakes_in_scores(
        lambda own: any((max(s) < case[0][0]) == last.went_on for s in own[len(turns) :][:1])
    )
    raise explain(failure, seen, misled, Evidence(each for _, each in games)).at(len(turns))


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
