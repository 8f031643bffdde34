"""A course's own Hog: from its choice of rules to their tables, their rates and their solution."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from hogkit.hog.odds import Odds, always
from hogkit.hog.rules import BASELINE, CLASSIC, DEFAULT_THRESHOLDS, GOAL, SLOTS, Rules
from hogkit.records import replace
from hogstaff import StaffError
from hogstaff.course.rules.catalogue import CLASSIC_CHOICE
from hogstaff.course.rules.compiler import compile_rule, read_rule
from hogstaff.course.rules.passages import solution

__all__ = ["compile_rules", "doubts", "read_rule", "solution"]

# What makes a set good.
LEAST_BACON_RATE = 0.51
MOST_SWAP_RATE = 0.70
LEAST_STEP = 0.005


def compile_rules(choice: Mapping[str, str], thresholds: Sequence[float] | None = None) -> Rules:
    """Return the rules for CHOICE, such as {"swap": "gap 15"}. A slot left out is classic."""
    names = {
        slot: read_rule(slot, text).name for slot, text in {**CLASSIC_CHOICE, **choice}.items()
    }
    rules = CLASSIC if names == CLASSIC_CHOICE else from_catalogue(**names)
    if thresholds is None:
        if rules.is_classic:
            return rules
        from hogstaff.course.rules.thresholds import fair_thresholds  # Only now: it needs NumPy.

        thresholds = fair_thresholds(rules)
    if (top := max(thresholds)) > rules.ceiling:
        raise StaffError(f"no strategy can reach {top}. The best wins {rules.ceiling:.6f}.")
    return replace(rules, thresholds=tuple(sorted(thresholds)))


@cache
def from_catalogue(bacon: str, wild: str, swap: str) -> Rules:
    """Compile the three rules, and rate the solution's own strategies. Thresholds stay classic."""
    special = map(compile_rule, map(read_rule, SLOTS, (bacon, wild, swap)))
    rules = replace(Rules(*special), thresholds=DEFAULT_THRESHOLDS)
    hog: dict[str, Any] = {"__name__": "hog"}
    exec(solution(rules), hog)

    def rate(name: str) -> float:
        table = [[hog[name](score, other) for other in range(GOAL)] for score in range(GOAL)]
        return round(Odds(table, always(BASELINE), rules).mean, 10)

    return replace(
        rules,
        ceiling=rate("final_strategy"),
        bacon_rate=rate("bacon_strategy"),
        swap_rate=rate("swap_strategy"),
    )


def doubts(rules: Rules) -> list[str]:
    """Return each reason why fresh RULES are not a good set."""
    bacon, swap, top = rules.bacon_rate, rules.swap_rate, rules.thresholds[-1]
    tests = {
        f"bacon_strategy wins only {bacon:.4f}, under {LEAST_BACON_RATE}, so Free Bacon hardly "
        "seems worth taking.": bacon < LEAST_BACON_RATE,
        f"swap_strategy wins {swap:.4f}, not {LEAST_STEP} more than bacon_strategy's {bacon:.4f}, "
        "so Swine Swap hardly matters.": swap < bacon + LEAST_STEP,
        f"swap_strategy wins {swap:.4f}, over {MOST_SWAP_RATE:.2f}, so Swine Swap drowns out every "
        "other idea.": swap > MOST_SWAP_RATE,
        f"the top threshold, {top}, is not {LEAST_STEP} above swap_strategy's {swap:.4f}, so "
        "problem 9 asks for too little.": top < swap + LEAST_STEP,
    }
    return [] if rules.is_classic else [doubt for doubt, found in tests.items() if found]
