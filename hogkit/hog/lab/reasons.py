"""Why one choice beats another, in the game's words. A reason is given only where it is true."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from hogkit.hog.odds import Table, outcomes
from hogkit.hog.rules import BACON, GOAL, SIDES, settle
from hogkit.terminal import count

CLEARLY = 0.03  # The least difference between two chances that can serve as a reason.
LEAD = 10  # Points that count as being ahead or behind.


def swap(total: int, other: int) -> int:
    """Return 1 if a turn that ends on TOTAL swaps us ahead, -1 if behind, and otherwise 0."""
    after, _ = settle(total, other)
    return (after > total) - (after < total)


def leaves_wild(total: int, other: int) -> bool:
    return total < GOAL and SIDES[total + other] == 4 and not swap(total, other)


def wins(total: int, other: int) -> bool:
    return total >= GOAL and not swap(total, other)


def dice(choice: int) -> str:
    return count(choice, "die", "dice")


class Turn:
    """What CHOICE does at one position, against RIVAL."""

    def __init__(self, choice: int, score: int, other: int, rival: Table) -> None:
        self.choice, self.score, self.other, self.rival = choice, score, other, rival
        self.outcomes = outcomes(choice, score, other)
        self.pig_out = self.outcomes[0][1] if choice else 0.0
        self.mean = sum(points * chance for points, chance in self.outcomes)

    def chance(self, test: Callable[[int, int], float]) -> float:
        """Return the mean of TEST(our total, the opponent's score) over the turn's outcomes."""
        return sum(c * test(self.score + points, self.other) for points, c in self.outcomes)

    def swaps(self, direction: int) -> float:
        return self.chance(lambda total, other: swap(total, other) == direction)

    @cached_property
    def reply_swaps(self) -> dict[int, float]:
        """By direction for us: the chance of a swap at the end of the opponent's next turn."""
        chances = dict.fromkeys((-1, 0, 1), 0.0)
        for points, chance in self.outcomes:
            ours, theirs = settle(self.score + points, self.other)
            if max(ours, theirs) < GOAL:
                for reply, its_chance in outcomes(self.rival[theirs][ours], theirs, ours):
                    chances[-swap(theirs + reply, ours)] += chance * its_chance
        return chances


class Kind(NamedTuple):
    """A kind of situation. One that a simple test can pick out has that test, and words for it."""

    title: str
    reason: Callable[[Turn, Turn], str]  # From the better turn and the present one. "" if untrue.
    wherever: str = ""
    holds: Callable[[int, int], bool] = lambda score, other: True


def _percent(chance: float) -> str:
    """Never call a chance certain, or impossible, that isn't."""
    if 1e-12 < chance < 0.005 or 0.995 <= chance < 1 - 1e-12:
        return "under 1%" if chance < 0.5 else "over 99%"
    return f"{chance:.0%}"


def _compare(event: str, new: Turn, old: Turn, now: float, before: float) -> str:
    return (
        f"the chance {event} is {_percent(now)} with {dice(new.choice)} and "
        f"{_percent(before)} with {dice(old.choice)}"
    )


def _shift(event: str, measure: Callable[[Turn], float], sign: int) -> Callable[[Turn, Turn], str]:
    """Return the reason that MEASURE clearly rises, or with a SIGN of -1 falls."""

    def reason(new: Turn, old: Turn) -> str:
        now, before = measure(new), measure(old)
        return _compare(event, new, old, now, before) if sign * (now - before) >= CLEARLY else ""

    return reason


def _pig_outs(effect: str, sign: int) -> Callable[[Turn, Turn], str]:
    shift = _shift("of a Pig Out", lambda turn: turn.pig_out, sign)
    return lambda new, old: (change := shift(new, old)) and f"{effect}: {change}"


def _bacon(effect: str, taken: bool = True) -> Callable[[Turn, Turn], str]:
    def reason(new: Turn, old: Turn) -> str:
        if (new if taken else old).choice:
            return ""
        return f"Free Bacon takes you to {new.score + BACON[new.other]}, {effect}"

    return reason


def _scores_more(new: Turn, old: Turn) -> str:
    if new.mean < old.mean + 0.2:
        return ""
    return (
        f"a turn averages {new.mean:.1f} points with {dice(new.choice)} and {old.mean:.1f} with "
        f"{old.choice}"
    )


def _wild_dice(new: Turn, old: Turn) -> str:
    why = _scores_more(new, old) or _pig_outs("a 1 comes often", -1)(new, old)
    return why and f"the dice are four-sided (Hog Wild), and {why}"


def _big_turn(new: Turn, old: Turn) -> str:
    behind = new.other - new.score
    need = min(behind, 20)
    event = f"of scoring {need} or more"
    why = _shift(event, lambda t: t.chance(lambda total, _: total >= t.score + need), 1)(new, old)
    return why and f"you are {behind} behind, and {why}"


def _whole_game(new: Turn, old: Turn) -> str:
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
        lambda score, other: wins(score + BACON[other], other),
    ),
    Kind(
        "Swap with Free Bacon",
        _bacon("half of the opponent's score, and swaps you ahead"),
        "Free Bacon swaps you ahead",
        lambda score, other: swap(score + BACON[other], other) > 0,
    ),
    Kind(
        "Pig Out on purpose",
        _pig_outs("a Pig Out swaps you ahead", 1),
        "a Pig Out swaps you ahead",
        lambda score, other: swap(score + 1, other) > 0,
    ),
    Kind(
        "Refuse bad bacon",
        _bacon("double the opponent's score, and swaps you behind", taken=False),
        "Free Bacon swaps you behind",
        lambda score, other: swap(score + BACON[other], other) < 0,
    ),
    Kind(
        "Dodge a costly Pig Out",
        _pig_outs("a Pig Out swaps you behind", -1),
        "a Pig Out swaps you behind",
        lambda score, other: swap(score + 1, other) < 0,
    ),
    Kind("Finish the game", _shift("of winning this turn", lambda t: t.chance(wins), 1)),
    Kind("Aim for a swap", _shift("that this turn swaps you ahead", lambda t: t.swaps(1), 1)),
    Kind(
        "Steer clear of a swap",
        _shift("that this turn swaps you behind", lambda t: t.swaps(-1), -1),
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
        lambda score, other: leaves_wild(score + BACON[other], other),
    ),
    Kind(
        "Make a Pig Out useful",
        _pig_outs("a Pig Out leaves the opponent four-sided dice (Hog Wild)", 1),
        "a Pig Out leaves the opponent four-sided dice, with no swap",
        lambda score, other: leaves_wild(score + 1, other),
    ),
    Kind(
        "Mind the small dice",
        _wild_dice,
        "your dice are four-sided",
        lambda score, other: SIDES[score + other] == 4,
    ),
    Kind(
        "Protect a lead",
        _pig_outs("you are well ahead, so play safe", -1),
        f"you lead by {LEAD} or more",
        lambda score, other: score - other >= LEAD,
    ),
    Kind(
        "Gamble when behind",
        _big_turn,
        f"you trail by {LEAD} or more",
        lambda score, other: other - score >= LEAD,
    ),
    Kind("Score more", _scores_more),
    OTHERWISE,
)


def explain(new: Turn, old: Turn) -> tuple[Kind, str]:
    """Return the kind of situation in which NEW beats OLD, and the reason."""
    fitting = (kind for kind in KINDS if kind.holds(new.score, new.other))
    return next((kind, why) for kind in fitting if (why := kind.reason(new, old)))
