"""What Hog's handout says of this term's rules, and the tables behind its live demos."""

from __future__ import annotations

import json
from collections.abc import Iterable
from html import escape

from hogkit.hog.rules import GOAL, HIGHEST_TOTAL, PairRule, Rules
from hogkit.terminal import count

EXAMPLES = 3


def values(rules: Rules) -> dict[str, str]:
    wild, swap = (rule.examples[:EXAMPLES] for rule in (rules.hog_wild, rules.swine_swap))
    last_total, last_rival = next(case for case in swap if case[0] >= GOAL)
    words = {
        **{
            f"{slot}_rule": rule.sentence.partition(": ")[2] for slot, rule in rules.special.items()
        },
        "bacon_examples": " ".join(
            f"Against {score} that is {count(rules.bacon(score), 'point')}."
            for (score,) in rules.free_bacon.examples[:EXAMPLES]
        ),
        "wild_examples": " ".join(_wild_example(rules, *case) for case in wild),
        "swap_examples": " ".join(_swap_example(rules, *case) for case in swap),
    }
    numbers = {
        **dict(zip(("wild_mine", "wild_theirs", "swap_mine", "swap_theirs"), wild[0] + swap[0])),
        "last_total": last_total,
        "last_rival": last_rival,
    }
    return {
        **{name: escape(text[0].upper() + text[1:], quote=False) for name, text in words.items()},
        **{name: str(number) for name, number in numbers.items()},
        "wild_buttons": _buttons(wild),
        "swap_buttons": _buttons(swap),
        "swap_rate": f"{rules.swap_rate:.3f}",
        "ceiling": f"{rules.ceiling:.3f}",
    }


def _wild_example(rules: Rules, mine: int, theirs: int) -> str:
    kind = "four" if rules.sides(mine, theirs) == 4 else "six"
    why = rules.hog_wild.explain(mine, theirs)
    return f"At {mine} to {theirs} the dice are {kind}-sided: {why}."


def _swap_example(rules: Rules, mine: int, theirs: int) -> str:
    if not rules.swaps(mine, theirs):
        outcome = "nothing changes"
    elif mine < theirs:
        outcome = "you leap ahead"
    else:
        outcome = "you hand your opponent the " + ("game" if mine >= GOAL else "lead")
    return (
        f"Reach {mine} against {theirs}, and {outcome}: {rules.swine_swap.explain(mine, theirs)}."
    )


def _buttons(cases: Iterable[tuple[int, ...]]) -> str:
    return "\n".join(
        f'<button type="button" value="{a} {b}">{a} and {b}</button>' for a, b in cases
    )


def tables(rules: Rules) -> str:
    """Return the demos' data. They look the rules up, so their source is no help with hog.py."""
    data = {
        "goal": GOAL,
        "bacon": [rules.bacon(score) for score in range(GOAL)],
        "baconReasons": [rules.free_bacon.explain(score) for score in range(GOAL)],
        "wild": _pair_table(rules.hog_wild, GOAL),
        "swap": _pair_table(rules.swine_swap, HIGHEST_TOTAL + 1),
    }
    return f"const TABLES = {json.dumps(data, separators=(',', ':'))};\n".replace("<", "\\u003c")


def _pair_table(rule: PairRule, scores: int) -> dict[str, object]:
    rows = ["".join("01"[rule.holds(a, b)] for b in range(GOAL)) for a in range(scores)]
    return {"rows": rows, "reasons": rule.reasons}
