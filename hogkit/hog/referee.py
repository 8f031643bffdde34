"""Going through a recorded game turn by turn, to find each place where it left the rules.

Every turn is judged from the scores that play itself gave it, so one wrong turn spoils no other.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from hogkit.grading.results import Failure
from hogkit.hog import referee_words as words
from hogkit.hog.rules import Rules
from hogkit.hog.script import Turn
from hogkit.hog.step import Step, as_position

UNFINISHED = object()  # The result of a game that has not returned.


class Topic(Enum):
    """What a wrong turn is about."""

    ASKING = auto()  # A needless question to a strategy.
    ROLLING = auto()
    SCORES = auto()  # Who moves, what they score, and how the scores are passed on.
    DICE = auto()
    SWAP = auto()
    ENDING = auto()


class WrongTurn(NamedTuple):
    """One thing that is wrong with turn NUMBER. Few are shown, so DESCRIBE words it on demand."""

    number: int
    topic: Topic
    describe: Callable[[], Failure]
    step: Step | None = None  # If the cause may show in other turns too.


class Review:
    """The referee's reading of one game. If RESULT is UNFINISHED, the last turn is not judged."""

    def __init__(self, asks: Sequence[Turn], result: Any, goal: int, rules: Rules) -> None:
        self.steps: list[Step] = []
        self.wrong_turns: list[WrongTurn] = []
        self.played_on = False  # Past the goal, after which nothing more is judged.
        rounds = _rounds(asks)
        if result is not UNFINISHED and _is_idle(rounds, result, goal):
            self._add(len(rounds), Topic.ASKING, lambda: words.asked_when_over(len(rounds)))
            rounds = rounds[:-1]
        turns = [_movers(asked, number % 2) for number, asked in enumerate(rounds)]
        self._start(turns, result)
        true_start = (0, 0)
        for number, (asked, turn) in enumerate(zip(rounds, turns), 1):
            if len(asked) > 1:
                self._add(number, Topic.ASKING, partial(words.asked_again, number, asked))
            following = turns[number] if number < len(turns) else None
            if self.played_on or (not following and result is UNFINISHED):
                break
            step = Step(rules, goal, number, turn, following, result, true_start)
            self._judge(step)
            true_start = step.truly_due
        self.wrong_turns.sort(key=lambda wrong: wrong.number)

    def has(self, topic: Topic) -> bool:
        return any(wrong.topic is topic for wrong in self.wrong_turns)

    def _add(
        self, number: int, topic: Topic, describe: Callable[[], Failure], step: Step | None = None
    ) -> None:
        self.wrong_turns.append(WrongTurn(number, topic, describe, step))

    def _start(self, turns: Sequence[Turn], result: Any) -> None:
        if turns and (turns[0].player or as_position(turns[0].totals) != (0, 0)):
            self._add(1, Topic.SCORES, partial(words.wrong_start, turns[0]))
        elif not turns and result is not UNFINISHED:
            self._add(1, Topic.ENDING, partial(words.no_turn, result))

    def _judge(self, step: Step) -> None:
        def add(topic: Topic, describe: Callable[[Step], Failure]) -> None:
            self._add(step.number, topic, partial(describe, step), step)

        self.steps.append(step)
        turn, after = step.turn, step.after
        if len(turn.rolls) != turn.choice:
            add(Topic.ROLLING, words.wrong_number_of_dice)
        if turn.rolls and {sides for sides, _ in turn.rolls} != {step.rules.sides(*step.before)}:
            add(Topic.DICE, words.wrong_dice)
        self.played_on = bool(step.following and after and max(after) >= step.goal)
        stops_short = not step.following and max(*step.due, *after or ()) < step.goal
        if not step.alternates:
            add(Topic.SCORES, words.wrong_player)
        elif after != step.due and (after or not stops_short):
            add(Topic.SWAP if after == step.due[::-1] else Topic.SCORES, words.wrong_totals)
        if self.played_on or stops_short:
            add(Topic.ENDING, words.plays_on if self.played_on else words.ends_early)


def _rounds(asks: Sequence[Turn]) -> list[list[Turn]]:
    """Return the questions that were put in each turn."""
    rounds: list[list[Turn]] = []
    for ask in asks:
        if rounds and ask.repeats(rounds[-1][-1]):
            rounds[-1].append(ask)
        else:
            rounds.append([ask])
    return rounds


def _movers(asked: Sequence[Turn], due: int) -> Turn:
    """Return the question that went to the mover, with the dice that were then rolled."""
    if len(asked) == 1:
        return asked[0]
    ask = next((ask for ask in asked if ask.player == due), asked[-1])
    return Turn(ask.player, ask.score, ask.opponent_score, ask.choice, asked[-1].rolls)


def _is_idle(rounds: Sequence[Sequence[Turn]], result: Any, goal: int) -> bool:
    """Whether the last questions came when the game was over, and led to nothing."""
    last = rounds[-1][-1] if len(rounds) > 1 else None
    if last is None or last.rolls or not last.is_past(goal):
        return False
    return result in (last.totals, list(last.totals))
