"""The coach: the few rules that would gain a strategy most, and why."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from hogkit.engine.lab import say_wrapped
from hogkit.hog.odds import Grid, Odds, Table, outcomes, visits
from hogkit.hog.project import USUAL
from hogkit.hog.rules import GOAL, MOST_DICE, Position, Rules, every_position
from hogkit.terminal import count, say


class Matchup:
    """NAME against RIVAL. The gaps are where each has no legal answer, and no game goes."""

    def __init__(
        self,
        name: str,
        rival: str,
        table: Table,
        rival_table: Table,
        rules: Rules,
        gaps: Collection[Position] = (),
        rival_gaps: Collection[Position] = (),
    ) -> None:
        self.name, self.rival = name, rival
        self.table, self.rival_table = table, rival_table
        self.gaps, self.rival_gaps = gaps, rival_gaps
        self.rules = rules
        self.odds = Odds(table, rival_table, rules)

    @cached_property
    def visits(self) -> Grid:
        return visits(self.table, self.rival_table, self.rules)

    def gain(self, choice: int, positions: Iterable[Position]) -> float | None:
        """Return what making CHOICE at POSITIONS adds to the win rate. None if a gap is met."""
        changed, positions = [row[:] for row in self.table], set(positions)
        for score, other in positions:
            changed[score][other] = choice
        for gaps, mover, waiter in (
            (set(self.gaps) - positions, changed, self.rival_table),
            (self.rival_gaps, self.rival_table, changed),
        ):
            reached = visits(mover, waiter, self.rules) if gaps else []
            if any(reached[score][other] for score, other in gaps):
                return None
        return Odds(changed, self.rival_table, self.rules).mean - self.odds.mean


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


MOST_TIPS = 3
MOST_EXAMINED = 600  # Beyond these positions the gains are too small to teach anything.
LEAST_GAIN = 1e-6
CHOICES = range(MOST_DICE + 1)

Gains = dict[Position, list[float]]  # From each choice, if it is made at that position alone.


class Tip(NamedTuple):
    gain: float
    kind: Kind
    rule: list[str]  # Its lines.
    why: str


def _gains(match: Matchup) -> Iterator[tuple[Position, list[float]]]:
    """Yield what each choice would gain, at each position that comes up.

    Scores never repeat within a game. So a change alters neither the chance of coming to its
    position nor anything that follows, and its gain is exactly that chance times the difference.
    """
    for score, other in every_position():
        if (reached := match.visits[score][other]) >= LEAST_GAIN:
            outlooks = [match.odds.after(n, score, other) for n in CHOICES]
            now = outlooks[match.table[score][other]]
            yield (score, other), [reached * (outlook - now) for outlook in outlooks]


def _new_and_old(match: Matchup, choice: int, score: int, other: int) -> list[Prospect]:
    choices = choice, match.table[score][other]
    return [Prospect(n, score, other, match.rival_table, match.rules) for n in choices]


def _general_tip(match: Matchup, kind: Kind, gains: Gains) -> Tip | None:
    """Return the tip to make one choice wherever KIND's conditions hold, if that gains."""
    where = [at for at in every_position() if kind.holds(*at, match.rules)]
    met = [at for at in where if at in gains]
    # Single gains add up closely enough to choose by. The gain that is stated is solved afresh.
    choice = max(CHOICES, key=lambda n: sum(gains[at][n] for at in met))
    helped = [(gains[at][choice], *at) for at in met if gains[at][choice] >= LEAST_GAIN]
    for _, score, other in sorted(helped, reverse=True):
        if why := kind.reason(*_new_and_old(match, choice, score, other)):
            lines = [f"Let total be {kind.total}."] if kind.total else []
            tests = [c.words.format("total" if kind.total else "score") for c in kind.conditions]
            lines += [f"Roll {choice} if {tests[0]}", *(f"  and {test}" for test in tests[1:])]
            lines[-1] += "."
            gain = match.gain(choice, where) or 0.0
            example = f"For example, at {score}–{other} {why}."
            return Tip(gain, kind, lines, example) if gain >= LEAST_GAIN else None
    return None


def tips(match: Matchup) -> list[Tip]:
    """Return the best tips, best first. A kind's is for one pair of scores if that gains more."""
    gains = dict(_gains(match))
    general = (_general_tip(match, kind, gains) for kind in KINDS if kind.conditions)
    found = {tip.kind: tip for tip in general if tip}
    for score, other in sorted(gains, key=lambda at: -max(gains[at]))[:MOST_EXAMINED]:
        gain = max(gains[score, other])
        if gain < LEAST_GAIN or sum(tip.gain >= gain for tip in found.values()) >= MOST_TIPS:
            break
        choice = gains[score, other].index(gain)
        kind, why = explain(*_new_and_old(match, choice, score, other))
        if (kind not in found or gain > found[kind].gain) and match.gain(choice, [(score, other)]):
            rule = f"Roll {choice} if score is {score} and opponent_score is {other}."
            found[kind] = Tip(gain, kind, [rule], f"There {why}.")
    return sorted(found.values(), key=lambda tip: -tip.gain)[:MOST_TIPS]


def say_tips(match: Matchup) -> None:
    say()
    if not (found := tips(match)):
        say(f"No change at one pair of scores would gain as much as {LEAST_GAIN:f}.")
        return
    say("The rules that would gain most, best first", "bold")
    for number, tip in enumerate(found, 1):
        say()
        say(f"{number}. {tip.kind.title}: gain {tip.gain:+.6f}", "cyan")
        say("\n".join(f"   {line}" for line in tip.rule))
        say_wrapped(tip.why, "   ")
    say()
    # The other strategies are marked by their docstrings, and the rival must stay as it is.
    is_theirs_to_change = match.name == USUAL != match.rival
    strategy = USUAL if is_theirs_to_change else f"a strategy that otherwise plays as {match.name}"
    say_wrapped(
        f"Write one rule, with all its conditions, as the first `if` in {strategy}. There it "
        "overrides the rest, and the overall win rate rises by exactly its gain. Gains don't "
        "simply add up, so ask again before you add another."
    )
