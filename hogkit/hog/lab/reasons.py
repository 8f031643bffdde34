"""Why one choice beats another, in the game's words. A reason is given only where it is true."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from hogkit.hog.odds import Table, outcomes
from hogkit.hog.rules import GOAL, Rules
from hogkit.terminal import count

CLEARLY = 0.03  # The least difference between two chances that can serve as a reason.
LEAD = 10  # Points that count as being ahead or behind.


Test = Callable[[int, int, Rules], bool]  # Of our score and the opponent's.


def swap(total: int, other: int, rules: Rules) -> int:
    """Return 1 if a turn that ends on TOTAL swaps us ahead, -1 if behind, and otherwise 0."""
    after, _ = rules.settle(total, other)
    return (after > total) - (after < total)


def swaps_ahead(total: int, other: int, rules: Rules) -> bool:
    return swap(total, other, rules) > 0


def swaps_behind(total: int, other: int, rules: Rules) -> bool:
    return swap(total, other, rules) < 0


def leaves_wild(total: int, other: int, rules: Rules) -> bool:
    return total < GOAL and rules.sides(total, other) == 4 and not rules.swaps(total, other)


def wins(total: int, other: int, rules: Rules) -> bool:
    return total >= GOAL and not rules.swaps(total, other)


def after_bacon(test: Test) -> Test:
    return lambda score, other, rules: test(score + rules.bacon(other), other, rules)


def after_pig_out(test: Test) -> Test:
    return lambda score, other, rules: test(score + 1, other, rules)


def dice(choice: int) -> str:
    return count(choice, "die", "dice")


class Prospect:
    """What CHOICE does at one position, against RIVAL."""

    def __init__(self, choice: int, score: int, other: int, rival: Table, rules: Rules) -> None:
        self.choice, self.score, self.other, self.rival = choice, score, other, rival
        self.rules = rules
        self.outcomes = outcomes(choice, score, other, rules)
        self.pig_out = self.outcomes[0][1] if choice else 0.0
        self.mean = sum(points * chance for points, chance in self.outcomes)

    def chance(self, test: Test) -> float:
        """Return the chance that the turn ends on scores that pass TEST."""
        return sum(c for n, c in self.outcomes if test(self.score + n, self.other, self.rules))

    @cached_property
    def reply_swaps(self) -> dict[int, float]:
        """By direction for us: the chance of a swap at the end of the opponent's next turn."""
        chances = dict.fromkeys((-1, 0, 1), 0.0)
        for points, chance in self.outcomes:
            ours, theirs = self.rules.settle(self.score + points, self.other)
            if max(ours, theirs) < GOAL:
                choice = self.rival[theirs][ours]
                for reply, its_chance in outcomes(choice, theirs, ours, self.rules):
                    chances[-swap(theirs + reply, ours, self.rules)] += chance * its_chance
        return chances


Reason = Callable[[Prospect, Prospect], str]  # Of the better turn and the present one, or "".


class Kind(NamedTuple):
    """A kind of situation. One that a simple test can pick out has that test, and words for it."""

    title: str
    reason: Reason
    wherever: str = ""
    test: Test = lambda score, other, rules: True

    def holds(self, score: int, other: int, rules: Rules) -> bool:
        return self.test(score, other, rules)


def _percent(chance: float) -> str:
    """Never call a chance certain, or impossible, that isn't."""
    if 1e-12 < chance < 0.005 or 0.995 <= chance < 1 - 1e-12:
        return "under 1%" if chance < 0.5 else "over 99%"
    return f"{chance:.0%}"


def _compare(event: str, new: Prospect, old: Prospect, now: float, before: float) -> str:
    return (
        f"the chance {event} is {_percent(now)} with {dice(new.choice)} and "
        f"{_percent(before)} with {dice(old.choice)}"
    )


def _shift(event: str, measure: Callable[[Prospect], float], sign: int) -> Reason:
    """Return the reason that MEASURE clearly rises, or with a SIGN of -1 falls."""

    def reason(new: Prospect, old: Prospect) -> str:
        now, before = measure(new), measure(old)
        return _compare(event, new, old, now, before) if sign * (now - before) >= CLEARLY else ""

    return reason


def _pig_outs(effect: str, sign: int) -> Reason:
    shift = _shift("of a Pig Out", lambda turn: turn.pig_out, sign)
    return lambda new, old: (change := shift(new, old)) and f"{effect}: {change}"


def _bacon(effect: str, taken: bool = True) -> Reason:
    def reason(new: Prospect, old: Prospect) -> str:
        if (new if taken else old).choice:
            return ""
        total = new.score + new.rules.bacon(new.other)
        swaps = new.rules.swaps(total, new.other)
        why = f", since {new.rules.swine_swap.explain(total, new.other)}" if swaps else ""
        return f"Free Bacon takes you to {total}, {effect}{why}"

    return reason


def _scores_more(new: Prospect, old: Prospect) -> str:
    if new.mean < old.mean + 0.2:
        return ""
    return (
        f"a turn averages {new.mean:.1f} points with {dice(new.choice)} and {old.mean:.1f} with "
        f"{old.choice}"
    )


def _wild_dice(new: Prospect, old: Prospect) -> str:
    why = _scores_more(new, old) or _pig_outs("a 1 comes often", -1)(new, old)
    return why and f"the dice are four-sided (Hog Wild), and {why}"


def _big_turn(new: Prospect, old: Prospect) -> str:
    behind = new.other - new.score
    need = min(behind, 20)
    event = f"of scoring {need} or more"
    why = _shift(event, lambda t: t.chance(lambda total, *_: total >= t.score + need), 1)(new, old)
    return why and f"you are {behind} behind, and {why}"


def _whole_game(new: Prospect, old: Prospect) -> str:
    return (
        f"the gain comes later: this turn averages {new.mean:.1f} points with {dice(new.choice)} "
        f"and {old.mean:.1f} with {dice(old.choice)}, but the scores that follow suit you better"
    )


OTHERWISE = Kind("Look further ahead", _whole_game)
# The first kind that fits is the one given, so the sharpest come first.
KINDS = (
    Kind(
        "Take a sure win",
        _bacon("which wins at once"),
        "Free Bacon wins at once",
        after_bacon(wins),
    ),
    Kind(
        "Swap with Free Bacon",
        _bacon("which swaps you ahead"),
        "Free Bacon swaps you ahead",
        after_bacon(swaps_ahead),
    ),
    Kind(
        "Pig Out on purpose",
        _pig_outs("a Pig Out swaps you ahead", 1),
        "a Pig Out swaps you ahead",
        after_pig_out(swaps_ahead),
    ),
    Kind(
        "Refuse bad bacon",
        _bacon("which swaps you behind", taken=False),
        "Free Bacon swaps you behind",
        after_bacon(swaps_behind),
    ),
    Kind(
        "Dodge a costly Pig Out",
        _pig_outs("a Pig Out swaps you behind", -1),
        "a Pig Out swaps you behind",
        after_pig_out(swaps_behind),
    ),
    Kind("Finish the game", _shift("of winning this turn", lambda t: t.chance(wins), 1)),
    Kind(
        "Aim for a swap",
        _shift("that this turn swaps you ahead", lambda t: t.chance(swaps_ahead), 1),
    ),
    Kind(
        "Steer clear of a swap",
        _shift("that this turn swaps you behind", lambda t: t.chance(swaps_behind), -1),
    ),
    Kind(
        "Set a trap",
        _shift("that the opponent's next turn swaps you ahead", lambda t: t.reply_swaps[1], 1),
    ),
    Kind(
        "Stay out of a trap",
        _shift("that the opponent's next turn swaps you behind", lambda t: t.reply_swaps[-1], -1),
    ),
    Kind(
        "Hand over the small dice",
        _bacon("which leaves the opponent four-sided dice (Hog Wild)"),
        "Free Bacon leaves the opponent four-sided dice, with no swap",
        after_bacon(leaves_wild),
    ),
    Kind(
        "Make a Pig Out useful",
        _pig_outs("a Pig Out leaves the opponent four-sided dice (Hog Wild)", 1),
        "a Pig Out leaves the opponent four-sided dice, with no swap",
        after_pig_out(leaves_wild),
    ),
    Kind(
        "Mind the small dice",
        _wild_dice,
        "your dice are four-sided",
        lambda score, other, rules: rules.sides(score, other) == 4,
    ),
    Kind(
        "Protect a lead",
        _pig_outs("you are well ahead, so play safe", -1),
        f"you lead by {LEAD} or more",
        lambda score, other, _: score - other >= LEAD,
    ),
    Kind(
        "Gamble when behind",
        _big_turn,
        f"you trail by {LEAD} or more",
        lambda score, other, _: other - score >= LEAD,
    ),
    Kind("Score more", _scores_more),
    OTHERWISE,
)


def explain(new: Prospect, old: Prospect) -> tuple[Kind, str]:
    """Return the kind of situation in which NEW beats OLD, and the reason."""
    fitting = (kind for kind in KINDS if kind.holds(new.score, new.other, new.rules))
    return next((kind, why) for kind in fitting if (why := kind.reason(new, old)))
