"""Going through a recorded game turn by turn, and working out how a wrong one keeps its scores."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from hogkit.grading.exam import Exam, Mistake, is_number
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import Other, unpack
from hogkit.pig.causes import GOES_ON, STOPS, name_a_fixed_condition, name_the_slip
from hogkit.pig.games import Script, spare_turns, worth

# play's first three arguments, each turn's script, and how many extra turns to put up with.
Case = tuple[tuple[int, int, int], list[Script], int]
Scores = tuple[int, int]  # Player 1's, then Player 2's.
Evidence = Sequence[tuple[Case, Observation]]

ALTERNATING = (
    "The players alternate, Player 1 first: turn(the mover's score, the other's, goalScore, "
    "maxRollsPerTurn, the mover's strategy)."
)
GOAL_RULE = "The game ends when a turn leaves a player on goalScore or more."
LIMIT_RULE = "The game ends after globalMaxTurns turns, counting both players' together."
STRATEGIES = [Other("strategy1"), Other("strategy2")]
_UNASKED = Other("a wrapped strategy that the turn never asked")


def standing(scores: Scores) -> str:
    return f"Player 1 has {scores[0]} and Player 2 has {scores[1]}"


def meanings(results: Sequence[Any], finals: Sequence[Scores]) -> Sequence[Any]:
    """Return what each of play's RESULTS says of who won, given the final scores of each game."""
    besides = list(map(_without_scores, results, finals))
    # If nothing else varies, it is the scores that tell.
    return results if all(each == besides[0] for each in besides) else besides


def _without_scores(value: Any, scores: Scores) -> Any:
    """Return what a result says besides the scores, which would tell any two games apart."""
    if isinstance(value, (str, Other)):
        return re.sub(r"\d\d+|[03-9]", "#", repr(value))
    if not isinstance(value, (tuple, list)):
        return value
    parts = [_without_scores(part, scores) for part in value]
    for score in (score for score in scores if score in parts):
        del parts[len(parts) - 1 - parts[::-1].index(score)]
    return parts


def played(case: Case, seen: Observation) -> list[Script]:
    """Return the scripts of the turns that were begun."""
    return [*case[1], *spare_turns(case[2])][: len(seen.facts.get("turns", ()))]


def history(case: Case, seen: Observation) -> list[Scores]:
    """Return the right scores at the start, and after each turn that was played."""
    scores = [(0, 0)]
    for number, script in enumerate(played(case, seen)):
        first, second = scores[-1]
        points = worth(script)
        scores.append((first, second + points) if number % 2 else (first + points, second))
    return scores


class TurnCall(NamedTuple):
    """One call of turn."""

    number: int
    given: list[Any]
    due: list[Any]
    limit: int

    @property
    def player(self) -> int:
        return 2 - self.number % 2


def _given(record: dict[str, Any]) -> list[Any]:
    given: list[Any] = unpack(record["arguments"])[:5]
    if len(given) == 5 and repr(given[4]).startswith("<"):  # Wrapped, so who is asked counts.
        given[4] = Other(record["asked"][0][1]) if record["asked"] else _UNASKED
    return given


def _calls(case: Case, seen: Observation) -> Iterator[TurnCall]:
    goal, limit, cap = case[0]
    records = seen.facts.get("turns", [])[: len(case[1])]
    for number, (record, scores) in enumerate(zip(records, history(case, seen))):
        due = [*(scores[::-1] if number % 2 else scores), goal, cap, STRATEGIES[number % 2]]
        given = [
            ours if theirs is _UNASKED else theirs for theirs, ours in zip(_given(record), due)
        ]
        yield TurnCall(number + 1, given, due, limit)


# What a turn may do to a score: how many times the old score is kept, and the points are added.
ADDS, REPLACES = (1, 1), (0, 1)
_UPDATES = [ADDS, REPLACES, (2, 1), (1, 0)]


class Scorekeeping(NamedTuple):
    by_strategy: bool  # Whether the strategy shows who moves, rather than the turn's number.
    seats: tuple[int, ...]  # Whose score each player's turn changes.
    updates: tuple[tuple[int, int], ...]

    def history(self, seen: Observation) -> list[Scores]:
        scores, found = [0, 0], [(0, 0)]
        for number, record in enumerate(seen.facts.get("turns", ())):
            mover = _given(record)[4:] == STRATEGIES[1:] if self.by_strategy else number % 2
            seat, (kept, added) = self.seats[mover], self.updates[mover]
            points = record.get("points")
            scores[seat] = kept * scores[seat] + added * (points if is_number(points) else 0)
            found.append((scores[0], scores[1]))
        return found

    def explains(self, seen: Observation) -> bool:
        """Whether these are the two scores that each call of turn was given."""
        return all(
            tuple(_given(record)[:2]) in (scores, scores[::-1])
            for record, scores in zip(seen.facts.get("turns", ()), self.history(seen))
        )


def _fitting(evidence: Evidence) -> list[Scorekeeping]:
    ways = product((False, True), product((0, 1), repeat=2), product(_UPDATES, repeat=2))
    every = map(Scorekeeping._make, ways)
    return [way for way in every if all(way.explains(seen) for _, seen in evidence)]


def _as_passed(seen: Observation) -> list[Scores]:
    """Return the scores that each call of turn was given, and what the last one makes of them."""
    records = seen.facts["turns"]
    calls = [_given(record) for record in records]
    last = calls[-1]
    if not all(len(call) == 5 and all(map(is_number, call[:2])) for call in calls):
        return [(0, 0)] * (len(calls) + 1)
    points = records[-1].get("points")
    calls.append([last[0] + (points if is_number(points) else 0), *last[1:]])
    return [(c[1], c[0]) if c[4] == STRATEGIES[1] else (c[0], c[1]) for c in calls]


def own_histories(evidence: Evidence) -> list[Callable[[Observation], list[Scores]]]:
    """Return the ways in which play may be keeping its scores, if it is not by the rules."""
    calls = (call for pair in evidence for call in _calls(*pair))
    if all(call.given[:2] + call.given[4:] == call.due[:2] + call.due[4:] for call in calls):
        return []
    return [way.history for way in _fitting(evidence)] or [_as_passed]


def _explain_scores(failure: Failure, evidence: Evidence) -> None:
    ways = [way for way in _fitting(evidence) if not way.by_strategy]
    if any(way.seats == (0, 1) and set(way.updates) - {ADDS} == {REPLACES} for way in ways):
        failure.because("score-replaced", "A turn's points replace the player's score.")
    elif any(len(set(way.seats)) == 1 and set(way.updates) == {ADDS} for way in ways):
        failure.because("wrong-player-scores", "Both players' points go to the same score.")


WRONG_CALLS = [
    Mistake(
        "wrong-strategy",
        "The mover is given the other player's strategy.",
        lambda call: call.given == [*call.due[:4], STRATEGIES[call.number % 2]],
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
    for call in (call for call in _calls(case, seen) if call.given != call.due):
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
    games = [list(_calls(*pair)) for pair in evidence]
    calls = [each for game in games for each in game]
    if all(map(WRONG_CALLS[0].fits, calls)):
        failure.because("wrong-strategy", "Player 2's strategy moves first, and Player 1's second.")
    elif len({repr(each.given[4:]) for each in calls}) == 1 and call.given[4:] != call.due[4:]:
        failure.because("wrong-strategy", "Every turn is given the same strategy.")
    elif call.number == 2 and all(game[0].given == game[1].given for game in games if game[1:]):
        failure.because("turn-called-twice", "Each call plays a new turn, so keep its result.")
    elif call.given[2:] == call.due[2:]:
        _explain_scores(failure, evidence)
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
SLIPS = [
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
        name_the_slip(failure, SLIPS, turns[-1], everything)
    _explain_scores(failure, evidence)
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
