"""From a record in the catalogue, and a course's number for it, to a rule's tables and words."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import sub
from typing import Any

from hogkit.hog.rules import GOAL, TABLED, BaconRule, PairRule, Rule
from hogstaff import StaffError
from hogstaff.course.rules.catalogue import CATALOGUE, CLASSIC_CHOICE, Recipe

Case = tuple[int, ...]

# By slot: the title, the sentence around the clause, and the formula's parameters in hog.py.
_FRAMES = {
    "bacon": ("Free Bacon", "zero dice score {}.", "opponent_score"),
    "wild": ("Hog Wild", "if {}, the dice are four-sided.", "score, opponent_score"),
    "swap": (
        "Swine Swap",
        "if after a turn {}, they change places, on the last turn too.",
        "score, other_score",
    ),
}


@dataclass(frozen=True)
class Pick:
    """A recipe, with one of its numbers."""

    recipe: Recipe
    number: int

    @property
    def name(self) -> str:
        return f"{self.recipe.name} {self.number}"

    @property
    def clause(self) -> str:
        return self.fill(self.recipe.clause)

    @property
    def formula(self) -> str:
        return self.fill(self.recipe.formula)

    @property
    def steps(self) -> list[str]:
        return [self.fill(step) for step in self.recipe.steps]

    def fill(self, text: str) -> str:
        numbers = self.recipe.numbers
        word = numbers[self.number] if isinstance(numbers, Mapping) else ""
        return text.replace("{n}", str(self.number)).replace("{word}", word)

    def table(self, formula: str) -> tuple[int, ...]:
        """Run FORMULA, which is the recipe's own or a slip's, on every case."""
        *_, parameters = _FRAMES[self.recipe.slot]
        lines = [f"def rule({parameters}):", *self.steps, f"return {self.fill(formula)}"]
        names: dict[str, Any] = {}
        exec("\n    ".join(lines), names)
        rule = names["rule"]
        if self.recipe.slot == "bacon":
            return tuple(map(rule, range(GOAL)))
        return tuple(sum(1 << b for b in TABLED if rule(a, b)) for a in TABLED)


def picks(slot: str) -> list[Pick]:
    """Return all that a course can choose for SLOT."""
    return [Pick(r, number) for r in CATALOGUE if r.slot == slot for number in r.numbers]


def read_rule(slot: str, text: str) -> Pick:
    """Return what TEXT, such as "gap 15", chooses for SLOT. Or raise, and give the choices."""
    if slot not in _FRAMES:
        slots = f"The slots are {', '.join(_FRAMES)}. Pig's rules go under `pig`."
        raise StaffError(f"rules has no slot {slot!r}. {slots}")
    typed = CLASSIC_CHOICE[slot] if text.strip().lower() == "classic" else text.lower()
    words = re.findall(r"[^\W\d_]+|(?:\B-)?\d\S*", typed)
    offered = picks(slot)
    for each in offered:
        if words == re.split("[- ]", each.name):
            return each
    recipes = {each.recipe.name: each.recipe for each in offered}
    name = "-".join(filter(str.isalpha, words))
    if name in recipes:
        raise StaffError(f"{slot}: {text!r} needs one of these numbers: {numbers(recipes[name])}.")
    hint = "".join(f" Is it {near}?" for near in difflib.get_close_matches(name, recipes, 1))
    choices = "; ".join(f"{name} {numbers(recipe)}" for name, recipe in recipes.items())
    raise StaffError(f"{slot}: there is no rule {text!r}.{hint} Choose from: {choices}.")


def numbers(recipe: Recipe) -> str:
    *most, last = map(str, recipe.numbers)
    return f"{', '.join(most)} or {last}" if most else last


@cache
def compile_rule(chosen: Pick) -> Any:
    """Return the BaconRule or the PairRule."""
    recipe = chosen.recipe
    title, frame, _ = _FRAMES[recipe.slot]
    clause, table = chosen.fill(recipe.clause), chosen.table(recipe.formula)
    slips = [(s.diagnosis, chosen.fill(s.cause), chosen.table(s.formula)) for s in recipe.slips]
    classic = read_rule(recipe.slot, "classic")
    cause = f"This follows the classic {title}, but your course has a different one."
    # With some numbers a mistake comes to the same as the rule itself, or as an earlier mistake.
    misses: dict[tuple[int, ...], tuple[str, str, tuple[int, ...]]] = {}
    for miss in [("classic-rules", cause, classic.table(classic.formula)), *slips]:
        if miss[2] != table:
            misses.setdefault(miss[2], miss)
    examples = _examples(recipe.slot, table, list(misses))
    kind: type[Rule] = BaconRule if recipe.slot == "bacon" else PairRule
    sentence = f"{title}: {frame.format(clause)}"
    return kind(
        chosen.name,
        title,
        clause,
        sentence,
        examples,
        table,
        tuple(misses.values()),
        _reasons(chosen),
    )


def _reasons(chosen: Pick) -> tuple[str, ...]:
    reason = chosen.recipe.reason
    if isinstance(reason, str):
        return tuple(chosen.fill(reason).replace("{not}", word) for word in ("not ", ""))
    return tuple(reason(chosen.number, score) for score in range(GOAL))


def nearest(
    usual: Case, fits: Callable[..., bool] = lambda *_: True, cases: Iterable[Case] = ()
) -> Case:
    """Return the case most like USUAL that FITS, of CASES or else of all below the goal."""
    fitting = (case for case in cases or product(range(GOAL), repeat=len(usual)) if fits(*case))
    best = min(fitting, key=lambda case: sum(map(abs, map(sub, case, usual))), default=None)
    if best is None:
        raise StaffError(f"these rules apply too seldom or too often for an example like {usual}.")
    return best


def _examples(slot: str, table: tuple[int, ...], wrong: list[tuple[int, ...]]) -> tuple[Case, ...]:
    """Return three telling cases, and more until each of the WRONG tables fails one."""

    def entry(table: tuple[int, ...], a: int, b: int | None = None) -> int:
        return table[a] if b is None else table[a] >> b & 1

    def holds(a: int, b: int) -> bool:
        return bool(entry(table, a, b))

    if slot == "bacon":
        found: list[Case] = [(35,), (71,), (0,)]
    elif slot == "wild":
        found = [nearest((4, 24), holds), nearest((16, 64), lambda a, b: not holds(a, b)), (0, 0)]
    else:
        found = [
            nearest((20, 40), lambda a, b: a < b and holds(a, b)),
            nearest((25, 12), lambda a, b: not holds(a, b)),
            nearest((GOAL, 50), holds, product(range(GOAL, GOAL + 20), range(GOAL))),
        ]
    for mistaken in wrong:

        def differs(*case: int, mistaken: tuple[int, ...] = mistaken) -> bool:
            return entry(table, *case) != entry(mistaken, *case)

        if not any(differs(*case) for case in found):
            found.append(nearest(found[0], differs))
    return tuple(found)
