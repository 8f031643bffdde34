"""Going through a recorded game turn by turn, to find and word each place where it left the rules.

Every turn is judged from the scores that play itself gave it, so one wrong turn spoils no other.
A cause is given here only where one turn proves it. Those that need many are in mistakes.py.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from hogkit.author import is_number, mismatch
from hogkit.engine.results import Failure
from hogkit.hog.rules import GOAL, PIG_OUT, Position, Rules
from hogkit.records import dataclass
from hogkit.terminal import count

_SCORES = range(GOAL)

Totals = tuple[Any, Any]
"""Both scores, Player 0's first. In a wrong game, a score may be any value."""


def by_seat(player: int, score: Any, other: Any) -> Totals:
    """Turn PLAYER's score and the other's into totals, or totals back into those."""
    return (other, score) if player else (score, other)


class Turn:
    """One question that play put to a strategy, the answer, and each (sides, outcome) rolled."""

    def __init__(
        self, player: int, score: Any, opponent_score: Any, choice: int, rolls: Sequence[Any] = ()
    ) -> None:
        self.player = player
        self.score = score
        self.opponent_score = opponent_score
        self.choice = choice
        self.rolls = list(rolls)

    @property
    def totals(self) -> Totals:
        return by_seat(self.player, self.score, self.opponent_score)

    @property
    def outcomes(self) -> list[int]:
        return [outcome for _, outcome in self.rolls]

    def is_past(self, goal: int) -> bool:
        """Whether the game should have been over, by the scores that play gave."""
        return any(type(score) in (int, float) and score >= goal for score in self.totals)

    def repeats(self, earlier: Turn) -> bool:
        """Whether nothing has been rolled or scored since EARLIER's question."""
        return not earlier.rolls and earlier.totals in (self.totals, self.totals[::-1])


def as_position(totals: Totals) -> Position | None:
    """Return TOTALS as whole numbers, if a turn could start at them."""
    if _two_numbers(totals) and totals[0] in _SCORES and totals[1] in _SCORES:
        return int(totals[0]), int(totals[1])
    return None


def _two_numbers(pair: Any) -> Totals | None:
    is_pair = isinstance(pair, (tuple, list)) and len(pair) == 2
    return (pair[0], pair[1]) if is_pair and is_number(pair[0]) and is_number(pair[1]) else None


@dataclass(eq=False)
class Step:
    """A finished turn, and what play did next: it asked FOLLOWING, or it returned RESULT.

    It starts at the totals BEFORE. Its points make them REACHED, and any swap makes those DUE.
    AFTER are the totals that play went on with, or returned, unless they are not two numbers.
    """

    rules: Rules
    goal: int
    number: int
    turn: Turn
    following: Turn | None
    result: Any
    true_start: Position  # What BEFORE would be, had every earlier turn been right.

    def __post_init__(self) -> None:
        self.before = as_position(self.turn.totals) or self.true_start
        self.rolled = self.turn.outcomes[: self.turn.choice]
        self.reached = self.scored(self.before)
        self.due = self.rules.settle(*self.reached)
        self.after = _two_numbers(self.following.totals if self.following else self.result)

    @property
    def truly_due(self) -> Position:
        """What DUE would be, had every earlier turn been right."""
        if self.true_start == self.before:
            return self.due
        return self.rules.settle(*self.scored(self.true_start))

    @property
    def swaps(self) -> bool:
        return self.due != self.reached

    @property
    def alternates(self) -> bool:
        return not self.following or self.following.player != self.turn.player

    def points(self, opponent_score: int, rules: Rules | None = None) -> int:
        return (rules or self.rules).worth(self.rolled, min(opponent_score, GOAL - 1))

    def scored(self, totals: Position, rules: Rules | None = None) -> Position:
        """Return TOTALS with this turn's points added."""
        score, other = by_seat(self.turn.player, *totals)
        return by_seat(self.turn.player, score + self.points(other, rules), other)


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
            self._add(len(rounds), Topic.ASKING, lambda: asked_when_over(len(rounds)))
            rounds = rounds[:-1]
        turns = [_movers(asked, number % 2) for number, asked in enumerate(rounds)]
        self._start(turns, result)
        true_start = (0, 0)
        for number, (asked, turn) in enumerate(zip(rounds, turns), 1):
            if len(asked) > 1:
                self._add(number, Topic.ASKING, partial(asked_again, number, asked))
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
            self._add(1, Topic.SCORES, partial(wrong_start, turns[0]))
        elif not turns and result is not UNFINISHED:
            self._add(1, Topic.ENDING, partial(no_turn, result))

    def _judge(self, step: Step) -> None:
        def add(topic: Topic, describe: Callable[[Step], Failure]) -> None:
            self._add(step.number, topic, partial(describe, step), step)

        self.steps.append(step)
        turn, after = step.turn, step.after
        if len(turn.rolls) != turn.choice:
            add(Topic.ROLLING, wrong_number_of_dice)
        if turn.rolls and {sides for sides, _ in turn.rolls} != {step.rules.sides(*step.before)}:
            add(Topic.DICE, wrong_dice)
        self.played_on = bool(step.following and after and max(after) >= step.goal)
        stops_short = not step.following and max(*step.due, *after or ()) < step.goal
        if not step.alternates:
            add(Topic.SCORES, wrong_player)
        elif after != step.due and (after or not stops_short):
            add(Topic.SWAP if after == step.due[::-1] else Topic.SCORES, wrong_totals)
        if self.played_on or stops_short:
            add(Topic.ENDING, plays_on if self.played_on else ends_early)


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


# What is said of each kind of wrong turn

TAKING_TURNS = (
    "The players alternate, Player 0 first. Each turn asks the mover's strategy once, "
    "with the mover's own score first."
)
ROLLING = "A turn rolls the number of dice that the strategy chose, once."
ENDING = "The game ends as soon as either score is the goal or more."
ADDING = "A turn's points are added to the mover's score, and both scores carry over."
RETURNING = "play returns both final scores, Player 0's first."


def _labelled(totals: Totals) -> str:
    return f"Player 0 on {totals[0]!r} and Player 1 on {totals[1]!r}"


def _call(turn: Turn) -> str:
    return f"strategy{turn.player}({turn.score!r}, {turn.opponent_score!r})"


def _story(step: Step) -> str:
    """Tell the turn as the rules have it."""
    player, outcomes = step.turn.player, step.rolled
    total, other = by_seat(player, *step.reached)
    did = "rolled " + ", ".join(map(str, outcomes)) if outcomes else "took Free Bacon"
    return (
        f"Turn {step.number}: Player {player} {did} and went from {step.before[player]} to "
        f"{total}, with Player {1 - player} on {other}."
    )


def setting(step: Step | None, goal: int) -> str:
    """Tell how a turn starts, and not how it ends."""
    if not step:
        return f"A game to {goal} starts."
    player, rolled = step.turn.player, ", ".join(map(str, step.rolled))
    return (
        f"In a game to {goal}, turn {step.number} starts with {_labelled(step.before)}. "
        f"Player {player} {f'rolls {rolled}' if rolled else 'chooses no dice'}."
    )


def _next(step: Step, what: str) -> str:
    """Return WHAT the next turn should do, unless the rules have none."""
    return what if max(step.due) < step.goal else f"the game (to {step.goal}) should end"


def wrong_start(turn: Turn) -> Failure:
    what = f"Turn 1: Player 0 moves first, with both scores at 0; yours called {_call(turn)}."
    failure = Failure(what, rule=TAKING_TURNS)
    if turn.player:
        cause = "strategy1 is asked first, but strategy0 belongs to the player who starts."
        failure.because("players-reversed", cause)
    return failure


def no_turn(result: Any) -> Failure:
    what = f"play returned {result!r} without asking either strategy."
    return Failure(what, rule=TAKING_TURNS).because("ends-early", "In this game, no turn is taken.")


def asked_again(number: int, asked: Sequence[Turn]) -> Failure:
    what = f"Turn {number}: play called {_call(asked[0])}, and then {_call(asked[1])}."
    what += " No die was rolled in between, and it passed the same two scores."
    failure = Failure(what, rule=TAKING_TURNS)
    if asked[0].choice or asked[0].player == asked[1].player:  # Or Free Bacon may have scored 0.
        failure.because("asks-twice", "Each call asks again: a person would have to answer twice.")
    return failure


def asked_when_over(number: int) -> Failure:
    what = f"Turn {number}: a strategy was asked, and then play returned without using its answer."
    return Failure(what, rule=TAKING_TURNS).because(
        "asks-twice", "A strategy is asked before the test for the end of the game."
    )


def wrong_number_of_dice(step: Step) -> Failure:
    turn, rolled = step.turn, len(step.turn.rolls)
    chose = f"Player {turn.player} chose {count(turn.choice, 'die', 'dice')}"
    return Failure(f"Turn {step.number}: {chose}, but yours rolled {rolled}.", rule=ROLLING)


def wrong_dice(step: Step) -> Failure:
    wild, sides = step.rules.hog_wild, step.rules.sides(*step.before)
    used = next(used for used, _ in step.turn.rolls if used != sides)
    return Failure(
        f"Turn {step.number}: Player {step.turn.player} moves, with {_labelled(step.before)}. "
        f"As {wild.explain(*step.before)}, the dice have {sides} sides; yours had {used}.",
        rule=wild.sentence,
    ).because("wrong-dice", "The turn's die is not the one for the scores it starts at.")


def wrong_player(step: Step) -> Failure:
    assert step.following
    due = _next(step, f"Player {1 - step.turn.player} moves next")
    what = f"{due[0].upper()}{due[1:]}; yours called {_call(step.following)}."
    return Failure(f"{_story(step)} {what}", rule=TAKING_TURNS)


def wrong_totals(step: Step) -> Failure:
    rules, following = step.rules, step.following
    if not following and not step.after:
        failure = mismatch(step.result, step.due)
        failure.what, failure.rule = f"{_story(step)} That ends a game to {step.goal}.", RETURNING
        return failure
    due = _next(step, "the next turn should start")
    if step.swaps:
        due = f"Swine Swap applies, as {rules.swine_swap.explain(*step.reached)}, so {due}"
    elif step.after == step.due[::-1]:
        due = f"No swap is due, so {due}"
    did = f"called {_call(following)}" if following else f"returned {step.result!r}"
    theirs = following.totals if following else step.result
    failure = Failure(
        f"{_story(step)} {due[0].upper()}{due[1:]} with {_labelled(step.due)}; "
        f"yours {did}, which has {_labelled(theirs)}."
    )
    if step.swaps:
        failure.rule = rules.swine_swap.sentence
    elif step.after in (None, step.due[::-1]):
        failure.rule = TAKING_TURNS if following else RETURNING
    else:  # Either could be at fault.
        failure.rule = f"{ADDING} {PIG_OUT if step.turn.choice else rules.free_bacon.sentence}"
    return failure


def plays_on(step: Step) -> Failure:
    assert step.following
    what = f"With a goal of {step.goal} the game ends; yours went on to {_call(step.following)}."
    if max(step.due) < step.goal:
        what = f"Yours went on to {_call(step.following)}, though {step.goal} ends the game."
    return Failure(f"{_story(step)} {what}", rule=ENDING).because(
        "plays-on", "The game goes on after a score has reached the goal."
    )


def ends_early(step: Step) -> Failure:
    what = f"{_story(step)} Nobody has {step.goal} yet, but yours returned {step.result!r}."
    failure = Failure(what, rule=ENDING)
    failure.at_return = True
    return failure.because("ends-early", "The game stops before a score reaches the goal.")
