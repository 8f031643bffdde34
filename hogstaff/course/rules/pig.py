"""A term's pig.py: the classic one, with each passage that depends on the rules written afresh."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from hogkit import ROOT
from hogkit.pig.rules import CLASSIC, FACES, PigRules
from hogstaff.course.rules.passages import reworded
from hogstaff.course.values import BadValue, entries, nearest

# Doubles score more than any sum, so that the two can always be told apart.
CHOICES = {"doubles": range(13, 51), "bust": FACES, "goal": range(10, 501)}
MEANINGS = {
    "doubles": "what doubles score",
    "bust": "the face that ends a turn, unless both dice show it",
    "goal": "the score that wins the starter's game",
}


def read_pig(value: Any) -> PigRules:
    """Return the rules under `pig` in a course file."""
    for name, number in entries(value).items():
        if name not in CHOICES:
            hint = nearest(name, CHOICES)
            raise BadValue(f"has {name}, which is not one of {', '.join(CHOICES)}.{hint}", name)
        if number not in map(str, allowed := CHOICES[name]):
            span = f"from {allowed[0]} to {allowed[-1]}"
            raise BadValue(f"gives {name} {number!r}. Write a whole number {span}.", name)
    return PigRules(**{name: int(number) for name, number in value.items()})


def solution(rules: PigRules) -> str:
    """Return pig.py for RULES, with its markers."""
    return reworded(Path(ROOT, "pig.py"), _passages(CLASSIC), _passages(rules))


def _passages(rules: PigRules) -> list[str]:
    doubles, bust, like = rules.doubles, rules.bust, rules.like
    plain, later = like(6, 3), sum(like(2, 6))
    return [
        f"Exactly one {bust}  The turn ends",
        f"Add {doubles} to the turn, two {bust}s included.",
        f"Doubles score {doubles}, two {bust}s included. Exactly one {bust} scores 0.",
        f"getScore({plain})  # {plain[0]} + {plain[1]} is {sum(plain)}.\n    {sum(plain)}\n",
        f"getScore({like(1, 5)})  # Exactly one {bust}.",
        f"getScore({like(1, 1)})  # Two {bust}s are doubles.\n    {doubles}\n",
        f"because two {bust}s count as doubles.",
        f"return {doubles}\n    if first == {bust} or second == {bust}:",
        f"- Exactly one {bust} ends the turn",
        f"{like(4, 4)}, then {like(2, 6)}, then holding, "
        f"earns {doubles} + {later} = {doubles + later}.",
        f"A single {bust} loses",
        f"settings.goal is {rules.goal}.",
        f"(goal={rules.goal},",
    ]


def scoring_stated(text: str) -> list[dict[str, int]]:
    """Return each way of scoring a roll that the flat TEXT states."""
    found = re.findall(
        r"(?:doubles score|add) (\d{1,3})(?: to the turn)?, two (\d)s included", text
    )
    return [{"doubles": int(doubles), "bust": int(bust)} for doubles, bust in found]


def scoring(rules: PigRules) -> dict[str, int]:
    """Return the part of RULES that a mark depends on."""
    return {"doubles": rules.doubles, "bust": rules.bust}
