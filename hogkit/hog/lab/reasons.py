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


class Condition(NamedTuple):
    """One thing that a student's `if` must test. Its WORDS say all that its TEST does."""

    words: str  # With {} for our score, or for the total that a turn takes it to.
    test: Callable[[int, int, Rules], bool]  # Of that score and the opponent's.


_MEET = "{} and opponent_score meet the condition for "
WILD = Condition(_MEET + "Hog Wild", lambda a, b, rules: rules.hog_wild.holds(a, b))
SWAP = Condition(_MEET + "Swine Swap", lambda a, b, rules: rules.swine_swap.holds(a, b))
NO_SWAP = Condition(SWAP.words.replace("meet", "do not meet"), lambda *at: not SWAP.test(*at))
WINS = (Condition(f"{{}} is {GOAL} or more", lambda a, *_: a >= GOAL), NO_SWAP)
LEAVES_WILD = (Condition(f"{{}} is less than {GOAL}", lambda a, *_: a < GOAL), WILD, NO_SWAP)
SWAPS_AHEAD = (Condition("{} is less than opponent_score", lambda a, b, _: a < b), SWAP)
SWAPS_BEHIND = (Condition("{} is more than opponent_score", lambda a, b, _: a > b), SWAP)
LEADS = Condition(f"{{}} minus opponent_score is {LEAD} or more", lambda a, b, _: a - b >= LEAD)
TRAILS = Condition(f"opponent_score minus {{}} is {LEAD} or more", lambda a, b, _: b - a >= LEAD)
BACON, PIG_OUT = "score plus the points for Free Bacon", "score plus 1"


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

    def chance(self, *conditions: Condition) -> float:
        """Return the chance that the turn ends on scores that meet all the CONDITIONS."""
        return sum(
            chance
            for points, chance in self.outcomes
            if all(c.test(self.score + points, self.other, self.rules) for c in conditions)
        )

    @cached_property
    def reply_swaps(self) -> dict[int, float]:
        """By direction for us: the chance of a swap at the end of the opponent's next turn."""
        chances = {-1: 0.0, 1: 0.0}
        for points, chance in self.outcomes:
            ours, theirs = self.rules.settle(self.score + points, self.other)
            if max(ours, theirs) < GOAL:
                choice = self.rival[theirs][ours]
                for reply, its_chance in outcomes(choice, theirs, ours, self.rules):
                    if self.rules.swaps(theirs + reply, ours):
                        chances[1 if theirs + reply > ours else -1] += chance * its_chance
        return chances


Reason = Callable[[Prospect, Prospect], str]  # Of the better turn and the present one, or "".


class Kind(NamedTuple):
    """A kind of situation. One that makes a rule has the CONDITIONS that pick it out."""

    title: str
    reason: Reason
    conditions: tuple[Condition, ...] = ()
    total: str = ""  # BACON or PIG_OUT, if they are about the score after that.

    def holds(self, score: int, other: int, rules: Rules) -> bool:
        score += rules.bacon(other) if self.total == BACON else self.total == PIG_OUT
        return all(condition.test(score, other, rules) for condition in self.conditions)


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
    why = _shift(event, lambda t: sum(c for n, c in t.outcomes if n >= need), 1)(new, old)
    return why and f"you are {behind} behind, and {why}"


def _whole_game(new: Prospect, old: Prospect) -> str:
    return (
        f"the gain comes later: this turn averages {new.mean:.1f} points with {dice(new.choice)} "
        f"and {old.mean:.1f} with {dice(old.choice)}, but the scores that follow suit you better"
    )


_SMALL_DICE = "leaves the opponent four-sided dice (Hog Wild)"
# The first kind that fits is the one given, so the sharpest come first.
KINDS = (
    Kind("Take a sure win", _bacon("which wins at once"), WINS, BACON),
    Kind("Swap with Free Bacon", _bacon("which swaps you ahead"), SWAPS_AHEAD, BACON),
    Kind("Pig Out on purpose", _pig_outs("a Pig Out swaps you ahead", 1), SWAPS_AHEAD, PIG_OUT),
    Kind("Refuse bad bacon", _bacon("which swaps you behind", taken=False), SWAPS_BEHIND, BACON),
    Kind(
        "Dodge a costly Pig Out", _pig_outs("a Pig Out swaps you behind", -1), SWAPS_BEHIND, PIG_OUT
    ),
    Kind("Finish the game", _shift("of winning this turn", lambda t: t.chance(*WINS), 1)),
    Kind(
        "Aim for a swap",
        _shift("that this turn swaps you ahead", lambda t: t.chance(*SWAPS_AHEAD), 1),
    ),
    Kind(
        "Steer clear of a swap",
        _shift("that this turn swaps you behind", lambda t: t.chance(*SWAPS_BEHIND), -1),
    ),
    Kind(
        "Set a trap",
        _shift("that the opponent's next turn swaps you ahead", lambda t: t.reply_swaps[1], 1),
    ),
    Kind(
        "Stay out of a trap",
        _shift("that the opponent's next turn swaps you behind", lambda t: t.reply_swaps[-1], -1),
    ),
    Kind("Hand over the small dice", _bacon(f"which {_SMALL_DICE}"), LEAVES_WILD, BACON),
    Kind("Make a Pig Out useful", _pig_outs(f"a Pig Out {_SMALL_DICE}", 1), LEAVES_WILD, PIG_OUT),
    Kind("Mind the small dice", _wild_dice, (WILD,)),
    Kind("Protect a lead", _pig_outs("you are well ahead, so play safe", -1), (LEADS,)),
    Kind("Gamble when behind", _big_turn, (TRAILS,)),
    Kind("Score more", _scores_more),
    Kind("Look further ahead", _whole_game),
)


def explain(new: Prospect, old: Prospect) -> tuple[Kind, str]:
    """Return the kind of situation in which NEW beats OLD, and the reason."""
    fitting = (kind for kind in KINDS if kind.holds(new.score, new.other, new.rules))
    return next((kind, why) for kind in fitting if (why := kind.reason(new, old)))
