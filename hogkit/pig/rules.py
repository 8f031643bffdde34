"""Pig's rules as tables and sentences. They are no help in writing pig.py.

A turn's script is a list of steps. Each is two dice, then "roll" or "hold" if there is a choice.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from hogkit.records import dataclass
from hogkit.worker.pig_games import TurnScript

Roll = tuple[int, int]

FACES = range(1, 7)
ROLLS = [(first, second) for first in FACES for second in FACES]
CAPS = range(2, 11)  # What maxRollsPerTurn may be.
SPARE_TURNS = 60

TURN_POINTS = "turn returns the points of this turn alone."
CAP_RULE = "After maxRollsPerTurn rolls the turn ends and keeps its points, doubles or not."
OTHER_RULES = "This follows the classic rules of Pig, but your course has different ones."


@dataclass(frozen=True)
class PigRules:
    """What a course can choose. All that states or uses one of these takes it from here."""

    doubles: int = 15  # What they score.
    bust: int = 1  # The face that ends a turn, unless both dice show it.
    goal: int = 50  # Of the game that the starter plays.

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.choice.items())

    @property
    def choice(self) -> dict[str, int]:
        """What a course file says to get these rules."""
        return {"doubles": self.doubles, "bust": self.bust, "goal": self.goal}

    @property
    def is_classic(self) -> bool:
        return self == CLASSIC

    @property
    def bust_rule(self) -> str:
        return f"Exactly one {self.bust} scores 0, and ends the turn with nothing."

    @property
    def doubles_rule(self) -> str:
        pays = f"Doubles, two {self.bust}s included, score {self.doubles}"
        return f"{pays}, and the player must roll again."

    def like(self, first: int, second: int) -> Roll:
        """Return the roll that is of the kind that these dice would be, if the bust were a 1."""
        exchanged = {1: self.bust, self.bust: 1}
        return exchanged.get(first, first), exchanged.get(second, second)

    @cached_property
    def pairs(self) -> list[Roll]:
        """The doubles, those of the bust's face first."""
        return [self.like(face, face) for face in FACES]

    @cached_property
    def busts(self) -> list[Roll]:
        return [self.like(*roll) for face in FACES[1:] for roll in ((1, face), (face, 1))]

    @cached_property
    def plain(self) -> list[Roll]:
        return [roll for roll in ROLLS if roll not in self.pairs + self.busts]

    @cached_property
    def points(self) -> dict[Roll, int]:
        """What each roll adds to the turn."""
        special = dict.fromkeys(self.busts, 0) | dict.fromkeys(self.pairs, self.doubles)
        return special | dict(zip(self.plain, map(sum, self.plain)))

    def gathered(self, script: TurnScript) -> int:
        return sum(self.points[step[:2]] for step in script)

    def worth(self, script: TurnScript) -> int:
        """Return what a whole turn on record was worth."""
        return 0 if script[-1][:2] in self.busts else self.gathered(script)

    def script_for(self, rolls: Sequence[Roll], cap: int = 10) -> TurnScript:
        """Return the turn that makes these ROLLS if it can, and holds after the last if it may."""
        script: list[tuple[Any, ...]] = []
        for number, roll in enumerate(rolls[:cap], 1):
            choice = ("roll" if number < len(rolls) else "hold",)
            script.append(roll + choice if roll in self.plain and number < cap else roll)
            if roll in self.busts:
                return script
        # Doubles can't be held, so an ordinary roll follows them.
        stranded = rolls[-1] in self.pairs and len(rolls) < cap
        return self.script_for([*rolls, self.plain[0]], cap) if stranded else script


CLASSIC = PigRules()


def read_rules(settings: Mapping[str, Any]) -> PigRules:
    """Return the rules that the SETTINGS in a starter's course.json stand for."""
    return PigRules(**settings.get("pig", {}))


def briefing(rules: PigRules) -> dict[str, Any]:
    """Return the games that the worker gives to main, and turns for a play that goes on too long.

    A loser stays on 0, which is short of any goal that main may have. No game ends on turn 1 or 2,
    or its length could pass for the winner's number.
    """
    best = max(rules.plain[::-1], key=sum)
    bust, big = rules.busts[:1], [(*best, "roll")] * 4 + [(*best, "hold")]
    winning = [(*best, "roll")] * 5 + big  # Even if play forgets the rest.
    endings: dict[str, list[TurnScript]] = {
        "first": [big, bust, winning],
        "second": [bust, big, bust, winning],
        "first at the limit": [big],
        "second at the limit": [bust, big],
        "tie": [],
    }
    short = rules.script_for([rules.like(6, 3), rules.like(2, 5), *bust])
    return {
        "limits": (min(100, 10 * sum(best)), 6, 10),  # The goal, the turns and the rolls.
        "games": {"": [short] * 2}
        | {name: [*turns, *[bust] * 20] for name, turns in endings.items()},
        "spare": [bust if turn < 12 else big for turn in range(SPARE_TURNS)],
    }


def totals(scripts: Sequence[TurnScript]) -> tuple[int, int]:
    """Return each player's score after turns that have no doubles, and that hold or else bust."""
    points = [sum(sum(step[:2]) for step in turn) if turn[-1][2:] else 0 for turn in scripts]
    return sum(points[::2]), sum(points[1::2])
