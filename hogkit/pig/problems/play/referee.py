"""Going through a recorded game turn by turn, to the first wrong step and its cause."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from hogkit.author import Evidence, Mistake, explain, is_number
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.pig.problems.turn.referee import GOES_ON, STOPS
from hogkit.pig.rules import totals
from hogkit.worker.pig_games import TurnScript
from hogkit.worker.wire import Other, unpack

# play's first three arguments, each turn's script, and how many extra turns to put up with.
Case = tuple[tuple[int, int, int], list[TurnScript], int]
Scores = tuple[int, int]  # Player 1's, then Player 2's.
Games = Sequence[tuple[Case, Observation]]
Histories = list[list[Scores]]  # For each game, the scores at the start and after each turn.

SEATED_STRATEGIES = [Other("strategy1"), Other("strategy2")]
_UNASKED = Other("a wrapped strategy that the turn never asked")


def standing(scores: Scores) -> str:
    return f"Player 1 has {scores[0]} and Player 2 has {scores[1]}"


def played(case: Case, seen: Observation) -> list[TurnScript]:
    """Return the scripts of the turns that were begun."""
    return [*case[1], *seen.student.briefing["spare"][: case[2]]][
        : len(seen.facts.get("turns", ()))
    ]


def history(case: Case, seen: Observation) -> list[Scores]:
    """Return the right scores at the start, and after each turn that was played."""
    scripts = played(case, seen)
    return [totals(scripts[:number]) for number in range(len(scripts) + 1)]


class TurnCall(NamedTuple):
    """One call of turn."""

    number: int
    given: list[Any]
    due: list[Any]
    limit: int

    @property
    def player(self) -> int:
        return 2 - self.number % 2


def arguments_in(record: dict[str, Any]) -> list[Any]:
    given: list[Any] = unpack(record["arguments"])[:5]
    if len(given) == 5 and repr(given[4]).startswith("<"):  # Wrapped, so who is asked counts.
        given[4] = Other(record["asked"][0][1]) if record["asked"] else _UNASKED
    return given


def calls_of_turn(case: Case, seen: Observation) -> Iterator[TurnCall]:
    goal, limit, cap = case[0]
    records = seen.facts.get("turns", [])[: len(case[1])]
    for number, (record, scores) in enumerate(zip(records, history(case, seen))):
        due = [*(scores[::-1] if number % 2 else scores), goal, cap, SEATED_STRATEGIES[number % 2]]
        given = [
            ours if theirs is _UNASKED else theirs
            for theirs, ours in zip(arguments_in(record), due)
        ]
        yield TurnCall(number + 1, given, due, limit)


# What a turn may do to a score: how many times the old score is kept, and the points are added.


# How a wrong play keeps its scores, so that the rest can be judged by them

ADDS, REPLACES = (1, 1), (0, 1)
_UPDATES = [ADDS, REPLACES, (2, 1), (1, 0)]


class Scorekeeping(NamedTuple):
    by_strategy: bool  # Whether the strategy shows who moves, rather than the turn's number.
    seats: tuple[int, ...]  # Whose score each player's turn changes.
    updates: tuple[tuple[int, int], ...]

    def history(self, seen: Observation) -> list[Scores]:
        scores, found = [0, 0], [(0, 0)]
        for number, record in enumerate(seen.facts.get("turns", ())):
            mover = (
                arguments_in(record)[4:] == SEATED_STRATEGIES[1:]
                if self.by_strategy
                else number % 2
            )
            seat, (kept, added) = self.seats[mover], self.updates[mover]
            points = record.get("points")
            scores[seat] = kept * scores[seat] + added * (points if is_number(points) else 0)
            found.append((scores[0], scores[1]))
        return found

    def explains(self, seen: Observation) -> bool:
        """Whether these are the two scores that each call of turn was given."""
        return all(
            tuple(arguments_in(record)[:2]) in (scores, scores[::-1])
            for record, scores in zip(seen.facts.get("turns", ()), self.history(seen))
        )


def _every_way() -> Iterator[Scorekeeping]:
    ways = product((False, True), product((0, 1), repeat=2), product(_UPDATES, repeat=2))
    return map(Scorekeeping._make, ways)


def _as_passed(seen: Observation) -> list[Scores]:
    """Return the scores that each call of turn was given, and what the last one makes of them."""
    records = seen.facts["turns"]
    calls = [arguments_in(record) for record in records]
    last = calls[-1]
    if not all(len(call) == 5 and all(map(is_number, call[:2])) for call in calls):
        return [(0, 0)] * (len(calls) + 1)
    points = records[-1].get("points")
    calls.append([last[0] + (points if is_number(points) else 0), *last[1:]])
    return [(c[1], c[0]) if c[4] == SEATED_STRATEGIES[1] else (c[0], c[1]) for c in calls]


def own_histories(evidence: Games) -> list[Callable[[Observation], list[Scores]]]:
    """Return the ways in which play may be keeping its scores, if it is not by the rules."""
    calls = (call for pair in evidence for call in calls_of_turn(*pair))
    if all(call.given[:2] + call.given[4:] == call.due[:2] + call.due[4:] for call in calls):
        return []
    fitting = (way for way in _every_way() if all(way.explains(seen) for _, seen in evidence))
    return [way.history for way in fitting] or [_as_passed]


def mistakes_in_scores(shows: Callable[[list[Scores]], bool]) -> Iterator[Mistake]:
    """Yield the wrong ways that have a name. SHOWS says whether a history has the step shown."""
    for way in (way for way in _every_way() if not way.by_strategy):
        if way.seats == (0, 1) and set(way.updates) - {ADDS} == {REPLACES}:
            words = "score-replaced", "A turn's points replace the player's score."
        elif len(set(way.seats)) == 1 and set(way.updates) == {ADDS}:
            words = "wrong-player-scores", "Both players' points go to the same score."
        else:
            continue
        yield Mistake(
            *words, lambda seen, way=way: way.explains(seen) and (shows(way.history(seen)) or None)
        )


# The referee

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
