"""Hog's rules as tables and sentences. They are no help in writing hog.py.

Staff compile a Rules from the catalogue in hogstaff. The classic one is kept in classic.py.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from hogkit.hog import classic
from hogkit.records import as_dict, dataclass, replace

DEFAULT_THRESHOLDS = (0.575, 0.585, 0.59)
"""The win rates at which Hog's problem 9 earns 1, 2 and 3 points."""


GOAL = 100
MOST_DICE = 10
BASELINE = 5  # The dice that problem 9's opponent rolls.
HIGHEST_TOTAL = GOAL - 1 + 6 * MOST_DICE
TABLED = range(2 * GOAL)  # The scores that a PairRule knows: well past any that a game can reach.

PIG_OUT = "Pig Out: a turn scores the sum of its dice, or exactly 1 if any die shows 1."
SLOTS = {"bacon": "free_bacon", "wild": "hog_wild", "swap": "swine_swap"}
"""Each special rule's key in a course file, and its field in Rules."""

Position = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Rule:
    """One special rule."""

    name: str  # As a course file has it: "gap 15".
    title: str  # "Swine Swap"
    clause: str  # "the scores differ by exactly 15"
    sentence: str  # The whole rule, title first.
    examples: tuple[tuple[int, ...], ...]  # Cases to show, as arguments for explain.
    table: tuple[int, ...]
    # For each likely mistake: its diagnosis, its cause and its table.
    misses: tuple[tuple[str, str, tuple[int, ...]], ...]
    reasons: tuple[str, ...]

    # Rules are the key of many a cache, and the rest follows from these two.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and (self.name, self.table) == (other.name, other.table)

    def __hash__(self) -> int:
        return hash(self.name)


class BaconRule(Rule):
    """Its table and its reasons go by the opponent's score."""

    def explain(self, opponent_score: int) -> str:
        """Return a phrase for the points, such as "1 + the largest digit of 47"."""
        return self.reasons[opponent_score]


class PairRule(Rule):
    """It holds at scores A and B if bit B of table[A] is set. Its reasons are for no and yes."""

    def holds(self, a: float, b: float) -> bool:
        if type(a) is int and type(b) is int:
            return 0 <= a < 2 * GOAL and b >= 0 and self.table[a] >> b & 1 == 1
        return a in TABLED and b in TABLED and bool(self.table[int(a)] >> int(b) & 1)

    @cached_property
    def pairs(self) -> frozenset[Position]:
        """Wherever it holds."""
        found = []
        for a, row in enumerate(self.table):
            while row:
                found.append((a, b := row.bit_length() - 1))
                row ^= 1 << b
        return frozenset(found)

    def explain(self, a: int, b: int) -> str:
        """Return why it holds or doesn't, such as "25 is not double 12"."""
        low, high = sorted((a, b))
        ones = {"a_ones": a % 10, "b_ones": b % 10, "ones_sum": a % 10 + b % 10}
        words = self.reasons[self.holds(a, b)]
        return words.format(a=a, b=b, low=low, high=high, sum=a + b, gap=high - low, **ones)


class NearMiss(NamedTuple):
    """A likely mistake. Its RULES may score under 1, or treat the two scores differently."""

    diagnosis: str
    cause: str
    rules: Rules


@dataclass(frozen=True)
class Rules:
    """One set of rules. Its rates are exact, against always_roll(BASELINE), over both seats."""

    free_bacon: BaconRule
    hog_wild: PairRule
    swine_swap: PairRule
    thresholds: tuple[float, ...] = ()  # Problem 9's, lowest first.
    ceiling: float = 1.0  # What the best possible strategy wins.
    bacon_rate: float = 0.0  # What bacon_strategy wins.
    swap_rate: float = 0.0  # What swap_strategy wins.

    def __str__(self) -> str:
        return ", ".join(self.choice.values())

    def bacon(self, opponent_score: int) -> int:
        """Return the points for zero dice."""
        return self.free_bacon.table[opponent_score]

    def sides(self, score: float, other: float) -> int:
        """Return the sides of the dice for a turn that starts at these scores."""
        return 4 if self.hog_wild.holds(score, other) else 6

    def swaps(self, score: float, other: float) -> bool:
        """Whether a turn that ends on these scores exchanges them. Level scores never move."""
        return score != other and self.swine_swap.holds(score, other)

    def settle(self, score: int, other: int) -> Position:
        """Return where a turn that ends on these scores leaves them."""
        return (other, score) if self.swaps(score, other) else (score, other)

    def worth(self, outcomes: Sequence[int], opponent_score: int = 0) -> int:
        """Return what a turn on record was worth, given the OUTCOMES that it rolled."""
        return int(1 in outcomes) or sum(outcomes) or self.bacon(opponent_score)

    @cached_property
    def bacon_swaps(self) -> dict[Position, int]:
        """Where zero dice cause a swap, lowest sums first: 1 if it helps the mover, else -1."""
        found = {
            (total - self.bacon(other), other): 1 if total < other else -1
            for total, other in self.swine_swap.pairs
            if other < GOAL and total != other and 0 <= total - self.bacon(other) < GOAL
        }
        return dict(sorted(found.items(), key=lambda item: (sum(item[0]), item[0])))

    @property
    def special(self) -> dict[str, Rule]:
        """The three special rules, by slot."""
        return {slot: getattr(self, name) for slot, name in SLOTS.items()}

    @property
    def choice(self) -> dict[str, str]:
        """What a course file says to get these rules."""
        return {slot: rule.name for slot, rule in self.special.items()}

    @property
    def is_classic(self) -> bool:
        """Whatever the thresholds are."""
        return self.choice == CLASSIC.choice

    def near_misses(self, slot: str) -> list[NearMiss]:
        """Return the likely mistakes in the rule for SLOT, which is "bacon", "wild" or "swap"."""
        return self._near_misses[slot]

    @cached_property
    def _near_misses(self) -> dict[str, list[NearMiss]]:
        """Kept, since each one's own tables take a while to work out."""
        found: dict[str, list[NearMiss]] = {slot: [] for slot in SLOTS}
        for slot, rule in self.special.items():
            for diagnosis, cause, table in rule.misses:
                mistaken: dict[str, Any] = {SLOTS[slot]: replace(rule, table=table, misses=())}
                found[slot].append(NearMiss(diagnosis, cause, replace(self, **mistaken)))
        return found

    def to_data(self) -> dict[str, Any]:
        """Return what json can write, and from_data can read."""
        return as_dict(self) | {name: as_dict(getattr(self, name)) for name in SLOTS.values()}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Rules:
        bacon, wild, swap = (_frozen(data[name]) for name in SLOTS.values())
        figures = _frozen({key: data[key] for key in data if key not in SLOTS.values()})
        return cls(BaconRule(**bacon), PairRule(**wild), PairRule(**swap), **figures)


def _frozen(value: Any) -> Any:
    """Return VALUE with tuples for its lists."""
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


CLASSIC = Rules.from_data(classic.DATA)


def read_rules(settings: Mapping[str, Any]) -> Rules:
    """Return the rules that the SETTINGS in a starter's course.json stand for."""
    rules = Rules.from_data(settings["rules"]) if settings.get("rules") else CLASSIC
    return replace(rules, thresholds=tuple(sorted(settings.get("thresholds", rules.thresholds))))


@cache
def every_position() -> list[Position]:
    """Return every (score, opponent_score) below the goal, the lowest sums first. It is shared."""
    return [
        (score, total - score)
        for total in range(2 * GOAL - 1)
        for score in range(max(0, total - GOAL + 1), min(total, GOAL - 1) + 1)
    ]


def scale(rules: Rules, points: float) -> list[tuple[float, float]]:
    """Return each threshold, lowest first, with what it earns of problem 9's POINTS."""
    lines, earned = sorted(rules.thresholds), []
    for step in range(1, len(lines) + 1):
        share = points * step / len(lines)
        earned.append(share if 4 * points % 1 or 4 * points < len(lines) else round(4 * share) / 4)
    return list(zip(lines, earned))
