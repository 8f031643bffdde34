"""One real call of the student's play, held at each question to a strategy.

The first request starts play, and the reply is its first question. From then on a request is
"think" (the reply is the computer's choice) or "roll" (the reply is the dice that the turn
rolled, and the next question or play's result). No clock runs between a reply and a request.
"""

from __future__ import annotations

import random
import sys
from types import FrameType

from hogkit.worker import Any
from hogkit.worker.harness import Facts, Harness
from hogkit.worker.hog import load_dice, put_dice
from hogkit.worker.hog import prepare as prepare
from hogkit.worker.hog_games import MOST_ROLLS
from hogkit.worker.main import Worker


class _LiveGame:
    def __init__(self, harness: Harness, facts: Facts, seed: str, computer: Any) -> None:
        self.harness = harness
        self.facts = facts
        self.computer = computer
        self.worker: Worker = harness.stop.__self__  # type: ignore[attr-defined]
        # The turns' dice have a source of their own, whatever the student's code does to random.
        self.chance = random.Random(seed)

    def roll(self, sides: int) -> int:
        outcome = 1 + int(self.chance.random() * sides)
        rolls = self.facts.setdefault("rolls", [])
        if len(rolls) < MOST_ROLLS:
            rolls.append((sides, outcome))
        return outcome

    def strategy(self, player: int) -> Any:
        def strategy(score: Any, opponent_score: Any) -> int:
            self.facts["question"] = [player, *map(self.harness.pack, (score, opponent_score))]
            request, case = self.pause()
            if request == "think":
                self.think(score, opponent_score)
                request, case = self.pause()
            return int(case[0])

        return self.harness.named(strategy, f"strategy{player}")

    def pause(self) -> tuple[str, tuple[Any, ...]]:
        """Reply with the facts so far, and wait for the next request."""
        name, [case] = self.worker.pause(self.facts)
        return name, case

    def think(self, score: Any, opponent_score: Any) -> None:
        """Note the computer's choice, and the line that returned it."""
        frames: list[FrameType] = []

        def catch_frame(frame: FrameType, event: str, _: object) -> None:
            if frame.f_code.co_filename == self.harness.filename:
                frames.append(frame)
                sys.setprofile(None)

        load_dice(self.harness, None)  # Dice in the strategy's own simulations are not the turn's.
        sys.setprofile(catch_frame)
        try:
            choice = self.harness.invoke(self.computer, score, opponent_score)
        except BaseException as error:
            # Stopping here keeps an except clause in play from hiding it.
            trouble = self.worker.describe(error)
            if isinstance(error, MemoryError):
                trouble["kind"] = "memory"
            self.worker.stop(trouble)
        sys.setprofile(None)
        load_dice(self.harness, self.roll)
        self.facts["value"] = self.harness.pack(choice)
        self.facts["returned"] = [(frame.f_lineno or 0, frame.f_code.co_name) for frame in frames]


def live_play(
    harness: Harness, facts: Facts, seed: str, opponent: str, args: tuple[int, ...]
) -> Any:
    """Play one game. OPPONENT, if any, names a strategy, or with ARGS a maker of strategies."""
    random.seed(f"{seed} for strategies")
    computer = harness.function(opponent) if opponent else None
    if args:
        computer = harness.invoke(computer, *args)
    game = _LiveGame(harness, facts, seed, computer)
    put_dice(harness)
    load_dice(harness, game.roll)
    return harness.call("play", game.strategy(0), game.strategy(1))
