"""Whether a built starter's handout and docstrings say what its own grader does."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from hogkit.grading.report import show_points
from hogstaff.rules.compiler import picks

# Run inside the starter, so that the answer is its grader's and not ours.
ASK_THE_GRADER = """
import json, sys
assignment = __import__(sys.argv[1] + "_grader").ASSIGNMENT
rules, strategy = assignment.rules, assignment.find("final_strategy")
print(json.dumps({
    "points": [*(p.points for p in assignment.problems), assignment.style_points,
               assignment.oral_points, assignment.total],
    "clauses": {slot: rule.clause for slot, rule in rules.special.items()} if rules else {},
    "rates": [rules.swap_rate, rules.ceiling] if rules else [],
    "thresholds": rules.thresholds if strategy and strategy.points else [],
}))
"""


def words(markup: str) -> str:
    """Return what a reader sees of MARKUP."""
    return html.unescape(re.sub(r"(?s)<(script|style)>.*?</\1>|</?\w[^<>]*>", "", markup))


def disagreements(grader: Mapping[str, Any], handout: str, blank: str) -> Iterator[str]:
    """Yield each way in which HANDOUT, or the students' file BLANK, departs from the GRADER."""
    handout = re.sub(r'(?s)<section class="notes">.*?</section>', "", handout)  # They may compare.
    texts = {"the handout": _flat(words(handout)), "the docstrings": _flat(blank)}
    for where, text in texts.items():
        yield from (f"{where}: {fault}" for fault in _rule_faults(grader["clauses"], text))
    due = [show_points(points) for points in grader["points"] if points]
    if (stated := _column(handout, "marks", 1)) != due:
        yield f"the handout: the points are {', '.join(stated)}, not {', '.join(due)}"
    stated = re.findall(r"wins about (0\.\d+)", texts["the handout"])
    if stated != (due := [f"{rate:.3f}" for rate in grader["rates"]]):
        yield f"the handout: the strategies win {', '.join(stated)}, not {', '.join(due)}"
    due = [str(rate) for rate in reversed(grader["thresholds"])]
    lines = {
        "the handout": [cell.split()[0] for cell in _column(handout, "thresholds", 0)],
        "the docstrings": re.findall(r"(0\.\d+) earns", texts["the docstrings"]),
    }
    for where, stated in lines.items():
        if due and stated != due:
            yield f"{where}: the thresholds are {', '.join(stated)}, not {', '.join(due)}"


def _rule_faults(clauses: Mapping[str, str], text: str) -> Iterator[str]:
    for clause in clauses.values():
        if _flat(clause) not in text:
            yield f'the rule "{clause}" is missing'
    for slot in clauses:
        for clause in {each.fill(each.recipe.clause) for each in picks(slot)} - {*clauses.values()}:
            if re.search(rf"\b{re.escape(_flat(clause))}(?!\w)", text):
                yield f'"{clause}" is stated, which is not one of these rules'


def _flat(text: str) -> str:
    return " ".join(text.replace("’", "'").lower().split())


def _column(handout: str, kind: str, column: int) -> list[str]:
    table = re.search(rf'(?s)<table class="scored {kind}">.*?</table>', handout)
    return [words(cell) for cell in re.findall("<td>(.*?)</td>", table[0] if table else "")][
        column::2
    ]
