"""Working out how a wrong play keeps its scores, so that the rest can be judged by them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from hogkit.grading.exam import is_number
from hogkit.grading.explain import Mistake
from hogkit.grading.student import Observation
from hogkit.pig.play_record import SEATED_STRATEGIES, Games, Scores, arguments_in, calls_of_turn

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
