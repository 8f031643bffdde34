"""Going through a recorded game turn by turn, to find where it first left the rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hogkit.grading.exam import is_number, mismatch
from hogkit.grading.results import Failure
from hogkit.hog import rules
from hogkit.terminal import count

UNFINISHED = object()  # The result of a game that has not returned.

TAKING_TURNS = (
    "The players alternate, Player 0 first. Each turn asks the mover's strategy once, "
    "with the mover's own score first."
)
ROLLING = "A turn rolls the number of dice that the strategy chose, once."
ENDING = "The game ends as soon as either score is the goal or more."
RETURNING = "play returns both final scores, Player 0's first."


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
    def totals(self) -> tuple[Any, Any]:
        """The scores that the turn started at, Player 0's first."""
        return _by_seat(self.player, self.score, self.opponent_score)

    @property
    def outcomes(self) -> list[int]:
        return [outcome for _, outcome in self.rolls]

    def repeats(self, earlier: Turn) -> bool:
        """Whether this is EARLIER's question again, with nothing rolled in between."""
        return (self.player, self.totals) == (earlier.player, earlier.totals) and not earlier.rolls


def departure(
    turns: Sequence[Turn], result: Any = UNFINISHED, goal: int = rules.GOAL, dice: bool = True
) -> tuple[int, Failure] | None:
    """Return the number of the first wrong turn and what was wrong, or None if all is well.

    Until there is a RESULT, the last turn's rolls are not judged. DICE: judge the kind of die too.
    """
    referee = _Referee(goal, dice)
    try:
        for turn, following in zip(turns, [*turns[1:], None]):
            referee.start(turn)
            if following and following.repeats(turn):
                raise referee.asked_twice(turn)
            if following or result is not UNFINISHED:
                referee.finish(turn)
        if result is not UNFINISHED:
            referee.end(result)
    except Failure as failure:
        return max(1, referee.number), failure
    return None


def show(totals: Sequence[Any]) -> str:
    return "–".join(map(repr, totals))


def _by_seat(player: int, score: Any, other: Any) -> tuple[Any, Any]:
    return (other, score) if player else (score, other)


class _Referee:
    def __init__(self, goal: int, dice: bool) -> None:
        self.goal = goal
        self.dice = dice
        self.number = 0  # Of the latest turn that started rightly.
        self.totals = self.before = self.reached = (0, 0)  # Now, and around that turn's roll.
        self.last: Turn | None = None

    @property
    def story(self) -> str:
        """Tell the latest turn as the rules have it."""
        if self.last is None:
            return "Turn 1:"
        player = self.last.player
        total, other = _by_seat(player, *self.reached)
        did = "rolled " + ", ".join(map(str, self.last.outcomes))
        did = did if self.last.choice else "took Free Bacon"
        return f"Turn {self.number}: Player {player} {did} and reached {total} against {other}."

    def start(self, turn: Turn) -> None:
        if max(self.totals) >= self.goal:
            raise self._played_on(turn)
        if turn.player != self.number % 2:
            raise self._wrong_player(turn)
        if turn.totals != self.totals or not all(map(is_number, turn.totals)):
            start = "the next turn starts" if self.last else "the game starts"
            raise self._wrong_totals(turn.totals, start, "started", turn)
        self.number += 1

    def asked_twice(self, turn: Turn) -> Failure:
        what = f"Turn {self.number}: Player {turn.player}'s strategy was asked twice."
        return Failure(what, rule=TAKING_TURNS).because(
            "asks-twice", "Each call asks again, so a person would have to answer twice."
        )

    def finish(self, turn: Turn) -> None:
        mover = f"Turn {self.number}: Player {turn.player}"
        if len(turn.rolls) != turn.choice:
            chose, rolled = count(turn.choice, "die", "dice"), len(turn.rolls)
            failure = Failure(f"{mover} chose {chose}, but yours rolled {rolled}.", rule=ROLLING)
            if rolled and turn.choice and rolled % turn.choice == 0:
                failure.because("rolls-twice", "The turn is taken more than once, with new dice.")
            raise failure
        sides = rules.SIDES[sum(self.totals)]
        if self.dice and (wrong := [used for used, _ in turn.rolls if used != sides]):
            raise Failure(
                f"{mover} starts at {show(self.totals)}, which adds up to {sum(self.totals)}, so "
                f"the dice have {sides} sides; yours had {wrong[0]}.",
                rule=rules.HOG_WILD,
            ).because("wrong-dice", "The turn's die is not the one for the scores it starts at.")
        score, other = _by_seat(turn.player, *self.totals)
        self.last, self.before = turn, self.totals
        self.reached = _by_seat(turn.player, score + rules.worth(turn.outcomes, other), other)
        self.totals = rules.settle(*self.reached)

    def end(self, result: Any) -> None:
        is_pair = isinstance(result, (tuple, list)) and len(result) == 2
        if max(self.totals) < self.goal:
            what = f"{self.story} Nobody has {self.goal} yet" if self.last else "No turn was taken"
            failure = Failure(f"{what}, but yours returned {result!r}.", rule=ENDING)
            raise failure.because("ends-early", "The game stops before a score reaches the goal.")
        if not is_pair or not all(map(is_number, result)):
            failure = mismatch(result, self.totals)
            failure.what, failure.rule = f"{self.story} That ends the game.", RETURNING
            raise failure
        if tuple(result) != self.totals:
            raise self._wrong_totals(tuple(result), "the game ends", "ended", None)

    def _played_on(self, turn: Turn) -> Failure:
        failure = Failure(
            f"{self.story} With a goal of {self.goal} the game ends at {show(self.totals)}; "
            f"yours went on to ask Player {turn.player}.",
            rule=ENDING,
        )
        if max(self.totals) == self.goal:
            return failure.because("plays-on-at-goal", "A score of exactly the goal wins too.")
        return failure.because(
            "plays-on",
            "One score past the goal is enough, whoever has it, and that has to be checked "
            "after every turn.",
        )

    def _wrong_player(self, turn: Turn) -> Failure:
        due = f"Player {self.number % 2} moves {'next' if self.last else 'first'}"
        failure = Failure(f"{self.story} {due}; yours asked Player {turn.player}.")
        failure.rule = TAKING_TURNS
        if self.last:
            return failure.because(
                "same-player-again", "The turn does not pass to the other player."
            )
        return failure.because("players-reversed", "strategy0 belongs to the player who starts.")

    def _wrong_totals(self, theirs: Any, due: str, did: str, turn: Turn | None) -> Failure:
        swaps = self.totals != self.reached
        reason = f"Swine Swap applies, so {due}" if swaps else due.capitalize()
        what = f"{self.story} {reason} at {show(self.totals)}; yours {did} at {show(theirs)}."
        failure = Failure(what, rule=rules.SWINE_SWAP if swaps else "")
        if theirs == self.totals[::-1]:
            return self._reversed(failure, turn)
        return self._miscounted(failure, theirs)

    def _reversed(self, failure: Failure, turn: Turn | None) -> Failure:
        if self.totals != self.reached:
            if turn is None:
                return failure.because(
                    "no-last-swap", "The last turn's swap is left out, or is undone by another."
                )
            return failure.because(
                "missed-swap", "No swap was made. It is due whoever moved, and whoever has more."
            )
        low, high = sorted(self.reached)
        # Where the scores could simply be in the wrong order, only a very near miss says otherwise.
        in_order = turn is not None and (turn.player == 0 or self.number > 2)
        if rules.is_nearly_double(low, high) and (in_order or abs(high - 2 * low) == 1):
            failure.rule = rules.SWINE_SWAP
            return failure.because("inexact-double", "Nearly double is being taken for double.")
        # One turn can't tell these apart from a swap on "at least double".
        ending = ", or they were swapped at more than double." if high > 2 * low else "."
        if turn is None:
            failure.rule = RETURNING
            return failure.because("result-reversed", f"The scores are in the wrong order{ending}")
        failure.rule = TAKING_TURNS
        if self.number <= 2:
            cause = f"A strategy is given the scores in the wrong order{ending}"
            failure.because("scores-reversed", cause)
        return failure

    def _miscounted(self, failure: Failure, theirs: Any) -> Failure:
        if self.last is None:
            return failure
        player = self.last.player
        score, other = _by_seat(player, *self.before)
        points = rules.worth(self.last.outcomes, other)
        failure.rule = failure.rule or (rules.PIG_OUT if self.last.choice else rules.FREE_BACON)
        slips = {
            (score, other): (
                "points-not-added",
                "The turn's points have not been added by the time the next strategy is asked.",
            ),
            (score, other + points): ("wrong-player-scores", "The other player got the points."),
            (points, other): ("score-replaced", "The turn's points replace the player's score."),
        }
        if not self.last.choice:
            slips[score + rules.BACON[score], other] = (
                "bacon-from-own-score",
                "Free Bacon is worked out from the mover's own score.",
            )
        found = [why for slip, why in slips.items() if _by_seat(player, *slip) == theirs]
        return failure.because(*found[0]) if len(found) == 1 else failure
