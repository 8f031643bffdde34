"""The right choices for problems 7 and 8, and worked examples for the docstrings, -u and orals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice, product
from typing import Any, NamedTuple

from hogkit.author import Question
from hogkit.hog.rules import BASELINE, GOAL, Position, Rules
from hogkit.records import dataclass, field

MARGIN = 8
# A student may have tuned the constants for problem 9, so every check sets them.
USUAL = {"BACON_MARGIN": MARGIN, "BASELINE_NUM_ROLLS": BASELINE}
HELPFUL, HARMFUL = 1, -1  # As in Rules.bacon_swaps.


@dataclass(frozen=True)
class AnswerKey:
    """A strategy that goes by SWAPS where there is one, and elsewhere by BACON and the MARGIN."""

    bacon: Sequence[int]  # By the opponent's score.
    swaps: Mapping[Position, int] = field(default_factory=dict)  # Each is HELPFUL or HARMFUL.
    margin: float = MARGIN
    baseline: int = BASELINE

    def at(self, positions: Sequence[Position]) -> list[int]:
        """Return its number of dice at each of POSITIONS."""
        by_bacon = [0 if points >= self.margin else self.baseline for points in self.bacon]
        by_swap, swaps = {HELPFUL: 0, HARMFUL: self.baseline}, self.swaps
        return [by_swap[swaps[at]] if at in swaps else by_bacon[at[1]] for at in positions]

    def choice(self, position: Position) -> int:
        way = self.swaps.get(position)
        takes_bacon = way == HELPFUL if way else self.bacon[position[1]] >= self.margin
        return 0 if takes_bacon else self.baseline

    @property
    def constants(self) -> dict[str, Any]:
        return dict(zip(USUAL, (self.margin, self.baseline)))


def bacon_key(rules: Rules) -> AnswerKey:
    return AnswerKey(rules.free_bacon.table)


def swap_key(rules: Rules) -> AnswerKey:
    return AnswerKey(rules.free_bacon.table, rules.bacon_swaps)


def only(swaps: Mapping[Position, int], way: int) -> dict[Position, int]:
    """Return those of SWAPS that are HELPFUL, or those that are HARMFUL."""
    return {position: its_way for position, its_way in swaps.items() if its_way == way}


class Example(NamedTuple):
    function: str
    arguments: str
    value: object  # By the rules. The name of a die is given as text.
    working: str  # A phrase, to go inside a sentence.

    @property
    def call(self) -> str:
        return f"{self.function}({self.arguments})"

    @property
    def sentence(self) -> str:
        return f"{self.working[0].upper()}{self.working[1:]}."


def roll(rules: Rules, outcomes: Sequence[int], opponent: int | None = None) -> Example:
    """Return a call of roll_dice or, against an OPPONENT's score, of take_turn."""
    value = rules.worth(outcomes)
    working = " + ".join(map(str, outcomes)) + f" is {value}"
    if 1 in outcomes:
        working = "a 1 is a Pig Out, and every die is still rolled"
    if opponent is None:
        return Example("roll_dice", f"{len(outcomes)}, {_die(outcomes)}", value, working)
    return Example("take_turn", f"{len(outcomes)}, {opponent}, {_die(outcomes)}", value, working)


def no_dice(rules: Rules, opponent: int) -> Example:
    working = f"Free Bacon is {rules.free_bacon.explain(opponent)}"
    return Example("take_turn", f"0, {opponent}", rules.bacon(opponent), working)


def which_die(rules: Rules, score: int, opponent: int) -> Example:
    die = "four_sided" if rules.sides(score, opponent) == 4 else "six_sided"
    working = rules.hog_wild.explain(score, opponent)
    return Example("select_dice", f"{score}, {opponent}", die, working)


def mean(rules: Rules, outcomes: Sequence[int], dice: int = 0) -> Example:
    """Return a call of make_averaged that uses up OUTCOMES: singly, or in turns of so many DICE."""
    samples, arguments = outcomes, f"{_die(outcomes)}, {len(outcomes)})("
    if dice:
        samples = [rules.worth(outcomes[at : at + dice]) for at in range(0, len(outcomes), dice)]
        arguments = f"roll_dice, {len(samples)})({dice}, {_die(outcomes)}"
    working = f"the mean of {', '.join(map(str, samples))}"
    return Example("make_averaged", arguments, sum(samples) / len(samples), working)


def choice(rules: Rules, key: AnswerKey, score: int, opponent: int) -> Example:
    """Return a call of problem 7 or, if KEY has swaps, of problem 8."""
    points, effect = key.bacon[opponent], key.swaps.get((score, opponent))
    margin = f"{'at least' if points >= key.margin else 'under'} {key.margin}"
    working = f"Free Bacon against {opponent} is {points}, which is {margin}"
    if effect:
        why = rules.swine_swap.explain(score + points, opponent)
        kind = "helpful" if effect == HELPFUL else "harmful"
        working = f"Free Bacon adds {points}, and {why}: a {kind} swap"
    elif key.swaps:
        scores = f"{score + points} to {opponent}"
        working = f"Free Bacon adds {points}: no swap at {scores}, and {points} is {margin}"
    function = "swap_strategy" if key.swaps else "bacon_strategy"
    return Example(function, f"{score}, {opponent}", key.choice((score, opponent)), working)


def _die(outcomes: Sequence[int]) -> str:
    return f"make_test_dice({', '.join(map(str, outcomes))})"


def find_position(first: Position, wanted: Callable[[int, int], bool]) -> Iterator[Position]:
    """Yield one position that is WANTED, if there is any. FIRST is tried first."""
    others = product(range(GOAL - 3, 9, -1), range(10, GOAL))
    return islice((pair for pair in chain([first], others) if wanted(*pair)), 1)


def ask_about(example: Example, slips: dict[str, str] | None = None, lead: str = "") -> Question:
    text = f"{lead}\n>>> {example.call}".lstrip()
    return Question(text, str(example.value), example.sentence, slips or {})
