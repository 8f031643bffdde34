"""Games of Hog that are fixed in advance or by a seed, so that the parent can follow them too."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence

from hogkit.worker import Any

Game = Sequence[Sequence[int]]
"""The outcomes rolled in each turn. An empty turn takes Free Bacon."""

MOST_ROLLS = 100  # Kept from one turn.
MOST_ASKS = 6  # In one turn.


class Script:
    """Gives play the turns of GAME in order, whatever scores it has. So a wrong game goes on.

    Each of its ASKS is [player, score, opponent's score, answer, rolls]. The rolls are one flat
    list, of each die's sides and then its outcome, since a class has millions of them.
    """

    def __init__(self, game: Game, stop: type[BaseException]) -> None:
        self.game = game
        self.stop = stop  # Raised once there is nothing more to give.
        self.asks: list[list[Any]] = []
        self.scores: list[Any] = []  # All that strategies have been given, the latest last.
        self.number = -1  # Of the turn under way, from 0.
        self._times = 0  # That a strategy has been asked in that turn.
        self._asks_both = False  # Whether play is known to ask the waiting player too.
        self._rolls: list[int] = []
        self._outcomes: Sequence[int] = [2]

    def answer(self, player: int, score: Any, other: Any) -> int:
        if not self._rolls and self.scores[-2:] in ([score, other], [other, score]):
            self._times += 1
            self._asks_both |= player != self.asks[-1][0]
        else:
            self.number, self._times = self.number + 1, 1
        self.scores += score, other
        if self.number >= len(self.game) or self._times > MOST_ASKS:
            raise self.stop
        choice = len(outcomes := self.game[self.number])
        if self._asks_both and player != self.number % 2:
            choice = abs(choice - 1)  # Another answer, so that it shows if it is used.
        self._rolls, self._outcomes = [], outcomes or [2]
        self.asks.append([player, score, other, choice, self._rolls])
        return choice

    def roll(self, sides: int) -> int:
        rolled = len(self._rolls) // 2
        outcome = self._outcomes[rolled % len(self._outcomes)]
        if rolled < MOST_ROLLS:
            self._rolls += sides, outcome
        return outcome


# Seeded games, for a strategy that no table can describe. The worker plays them to collect choices,
# and the parent plays them again to learn where each was made.

GAMES = 2000

RuleTables = dict[str, Any]
"""The rules as plain tables. Importing Rules would slow the start of every worker."""


def sample(
    choose: Callable[[int, int], Any], tables: RuleTables
) -> Iterator[tuple[int, int, int, Any]]:
    """Yield the game's number, the position and the choice, for each move up to an illegal one."""
    chance = random.Random(GAMES).random
    for game in range(GAMES):
        score, other, our_move = 0, 0, game % 2 == 0
        while max(score, other) < tables["goal"]:
            choice = choose(score, other) if our_move else tables["baseline"]
            if our_move:
                yield game, score, other, choice
            if type(choice) is not int or not 0 <= choice <= tables["most_dice"]:
                return
            sides = tables["sides"][score][other]
            rolled = [1 + int(chance() * sides) for _ in range(choice)]
            score += int(1 in rolled) or sum(rolled) or tables["bacon"][other]
            if (score, other) not in tables["swaps"]:
                score, other = other, score  # The other player moves next.
            our_move = not our_move
