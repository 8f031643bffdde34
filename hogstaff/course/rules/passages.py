"""A term's hog.py: the classic one, with each passage that depends on the rules written afresh.

Those passages stay in a student's file, and so show which rules it was written for.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from hogkit import ROOT
from hogkit.hog.examples import (
    HARMFUL,
    HELPFUL,
    MARGIN,
    Example,
    bacon_key,
    choice,
    no_dice,
    roll,
    swap_key,
    which_die,
)
from hogkit.hog.rules import CLASSIC, GOAL, Rules, every_position, scale
from hogstaff import StaffError
from hogstaff.course.rules.compiler import nearest, picks, read_rule

SOLUTION = Path(ROOT, "hog.py")
USUAL_POINTS = 3


def solution(rules: Rules, final_points: float = USUAL_POINTS) -> str:
    """Return hog.py for RULES, with its markers. Problem 9 is worth FINAL_POINTS."""
    return reworded(SOLUTION, passages(CLASSIC, USUAL_POINTS), passages(rules, final_points))


def reworded(path: Path, classic: Iterable[str], fresh: Iterable[str]) -> str:
    """Return the file at PATH, with each of the FRESH passages in place of its CLASSIC one."""
    text = path.read_text(encoding="utf-8-sig")
    for old, new in zip(classic, fresh):
        if old != new and text.count(old) != 1:
            raise StaffError(
                f"{path} must have this passage once, so that a course's own rules and "
                f"thresholds can be put there:\n{old}"
            )
        text = text.replace(old, new)
    return text


def flat(text: str) -> str:
    return " ".join(text.replace("’", "'").lower().split())


def rules_stated(slot: str, text: str) -> list[str]:
    """Return the name of each rule for SLOT whose clause is in TEXT, which is flat."""
    found = ((name, clause) for name, clause in _clauses(slot) if clause in text)
    return [name for name, clause in found if re.search(rf"\b{re.escape(clause)}(?!\w)", text)]


@cache
def _clauses(slot: str) -> list[tuple[str, str]]:
    return [(each.name, flat(each.clause)) for each in picks(slot)]


def written_for(text: str, rules: Rules) -> dict[str, str]:
    """Return the choice that TEXT states, if it has a whole one. That of RULES comes first."""
    stated = {slot: rules_stated(slot, text) for slot in rules.choice}
    if not all(stated.values()):
        return {}
    return {s: name if name in stated[s] else stated[s][0] for s, name in rules.choice.items()}


def scale_stated(text: str) -> tuple[tuple[float, ...], float]:
    """Return problem 9's thresholds and points as TEXT states them, or else the usual ones."""
    found = re.search(r"(0\.\d+) earns (\d+\.?\d*) points, (0\.\d+) earns \S+ and (0\.\d+) ", text)
    if not found:
        return CLASSIC.thresholds, USUAL_POINTS
    top, points, middle, low = map(float, found.groups())
    return (low, middle, top), points


@cache
def passages(rules: Rules, final_points: float) -> list[str]:
    """Return the passages of hog.py that depend on the rules, always in the same order."""
    return [
        _summary(rules),
        *_formulas(rules),
        _take_turn(rules),
        _select_dice(rules),
        _play(rules),
        _bacon_strategy(rules),
        _swap_strategy(rules),
        _thresholds(rules, final_points),
    ]


def _wrapped(text: str, first: str = "    ") -> str:
    rest = " " * len(first)
    return textwrap.fill(
        text, 82, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _indented(*lines: str) -> str:
    return "".join(f"    {line}\n" for line in lines)


def _session(examples: Iterable[Example]) -> str:
    lines = []
    for each in examples:
        is_die = isinstance(each.value, str)
        call, result = (f"{each.call} is {each.value}", True) if is_die else (each.call, each.value)
        comment = each.sentence.replace("×", "*")  # Any editor can save plain ASCII.
        lines += [f">>> {call}  # {comment}", str(result)]
    return _indented(*lines)


def _docstring(text: str, examples: Iterable[Example]) -> str:
    return f"{_wrapped(text)}\n\n{_session(examples)}"


def _summary(rules: Rules) -> str:
    lines = []
    for rule in rules.special.values():
        said = rule.sentence.partition(": ")[2]
        lines.append(_wrapped(said[0].upper() + said[1:], f"{rule.title:12}"))
    return "\n".join(lines)


def _formulas(rules: Rules) -> Iterator[str]:
    for slot, name in rules.choice.items():
        chosen = read_rule(slot, name)
        yield _indented(*chosen.steps, f"return {chosen.formula}")


def _take_turn(rules: Rules) -> str:
    return _docstring(
        f"With zero dice, roll nothing and score {rules.free_bacon.clause}. That is Free Bacon. "
        "Otherwise call roll_dice once, with DICE.",
        [roll(rules, (4, 6), 0), *(no_dice(rules, *case) for case in rules.free_bacon.examples)],
    )


def _select_dice(rules: Rules) -> str:
    return _docstring(
        f"That is four_sided if {rules.hog_wild.clause} (Hog Wild), and otherwise six_sided. "
        "Return the die itself, without rolling it. Use those two names in this function, so that "
        "tests can replace the dice.",
        [which_die(rules, *case) for case in rules.hog_wild.examples],
    )


def _play(rules: Rules) -> str:
    def all_bacon(goal: int) -> Example:
        scores = [0, 0]
        steps: list[str] = []
        while max(scores) < goal:
            who = len(steps) % 2
            scores[who] += rules.bacon(scores[1 - who])
            steps.append(f"{rules.settle(*scores)}{' by a swap' * rules.swaps(*scores)}")
            scores = list(rules.settle(*scores))
        working = f"it goes {', '.join(steps[:3])} and so on"
        if len(steps) == 1:
            working = f"the first turn scores {max(scores)}, which ends the game"
        arguments = "always_roll(0), always_roll(0)" + f", {goal}" * (goal != GOAL)
        return Example("play", arguments, tuple(scores), working)

    return _docstring(
        "The players alternate, Player 0 first. On each turn, call the mover's strategy exactly "
        "once, with the mover's own score first. Get the die from select_dice and the points from "
        f"take_turn. Then, if {rules.swine_swap.clause}, exchange the two scores (Swine Swap), on "
        "the last turn too. The game ends as soon as either score is GOAL or more. GOAL is 1 to "
        f"{GOAL}.",
        [all_bacon(GOAL), all_bacon(1)],
    )


def _bacon_strategy(rules: Rules) -> str:
    short = nearest((70, 50), lambda _, other: rules.bacon(other) < MARGIN)
    just_enough = nearest((50, 70), lambda _, other: rules.bacon(other) == MARGIN)
    return _session(choice(rules, bacon_key(rules), *at) for at in ((0, 0), short, just_enough))


def _swap_strategy(rules: Rules) -> str:
    def example(usual: tuple[int, int], swap: int, tempting: bool) -> Example:
        """Find where Free Bacon has the effect SWAP, or 0 for none: TEMPTING, if it can be."""
        fitting = [at for at in every_position() if rules.bacon_swaps.get(at, 0) == swap]
        telling = [at for at in fitting if (rules.bacon(at[1]) >= MARGIN) == tempting]
        return choice(rules, swap_key(rules), *nearest(usual, cases=sorted(telling or fitting)))

    return _docstring(
        f"Think of the scores after Free Bacon. They swap if {rules.swine_swap.clause}. Roll 0 if "
        "a swap would raise our score, and BASELINE_NUM_ROLLS if it would lower it. Otherwise, "
        "level scores too, choose as bacon_strategy does. As there, the strategy follows when the "
        "constants change.",
        [
            example((23, 60), swap=HELPFUL, tempting=False),
            example((27, 18), swap=HARMFUL, tempting=True),
            example((50, 80), swap=0, tempting=True),
            example((12, 12), swap=0, tempting=False),
        ],
    )


def _thresholds(rules: Rules, points: float) -> str:
    """Only numbers change: the style review would take new words for the student's description."""
    (low, third), (middle, two_thirds), (top, _) = scale(rules, points)
    lower = f"{middle} earns {round(two_thirds, 2):g} and {low} earns {round(third, 2):g}"
    return f"{top} earns {points:g} points, {lower}."
