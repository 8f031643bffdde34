"""What a student's play was seen to do: its calls of turn, beside what was due."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hogkit.grading.student import Observation
from hogkit.grading.wire import Other, unpack
from hogkit.pig.games import TurnScript, spare_turns, worth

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
