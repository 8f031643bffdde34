"""The few changes that would gain most, one of each kind."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hogkit.hog.lab.match import Matchup
from hogkit.hog.lab.reasons import OTHERWISE, Kind, Prospect, dice, explain
from hogkit.hog.rules import MOST_DICE, every_position
from hogkit.lab import say_wrapped
from hogkit.terminal import say

MOST_TIPS = 6
SURE_TIPS = 2
MOST_EXAMINED = 600  # Beyond these changes the gains are too small to teach anything.
LEAST_GAIN = 1e-6


class Change(NamedTuple):
    gain: float
    score: int
    other: int
    choice: int


class Tip(NamedTuple):
    change: Change
    kind: Kind
    reason: str
    gain_as_rule: float | None  # From the same choice wherever the kind's test holds.


def _changes(match: Matchup) -> Iterator[Change]:
    """Yield the best change at each position where one gains.

    Scores never repeat within a game. So a change alters neither the chance of coming to its
    position nor anything that follows, and its gain is exactly that chance times the difference.
    """
    for score, other in every_position():
        if (reached := match.visits[score][other]) >= LEAST_GAIN:
            outlooks = [match.odds.after(n, score, other) for n in range(MOST_DICE + 1)]
            best = max(outlooks)
            gain = reached * (best - outlooks[match.table[score][other]])
            if gain >= LEAST_GAIN:
                yield Change(gain, score, other, outlooks.index(best))


def tips(match: Matchup) -> list[Tip]:
    """Return the best change of each of a few kinds, the largest gains first."""
    found: dict[Kind, Tip] = {}
    for change in sorted(_changes(match), reverse=True)[:MOST_EXAMINED]:
        _, score, other, choice = change
        new, old = (
            Prospect(n, score, other, match.rival_table, match.rules)
            for n in (choice, match.table[score][other])
        )
        kind, reason = explain(new, old)
        if kind in found:
            continue
        if (match.gaps or match.rival_gaps) and match.gain(choice, [(score, other)]) is None:
            continue
        found[kind] = Tip(change, kind, reason, _as_rule(match, kind, change))
    ranked = list(found.values())
    # The largest gains always show. The other places go to what would help most as a rule.
    rest = sorted(ranked[SURE_TIPS:], key=_promise, reverse=True)[: MOST_TIPS - SURE_TIPS]
    return ranked[:SURE_TIPS] + [tip for tip in ranked if tip in rest]


def _promise(tip: Tip) -> float:
    return 0.0 if tip.kind is OTHERWISE else tip.gain_as_rule or tip.change.gain


def _as_rule(match: Matchup, kind: Kind, change: Change) -> float | None:
    """Return the gain from making CHANGE a rule, if that is more than it gains alone."""
    if not kind.wherever:
        return None
    gain = match.gain(change.choice, (p for p in every_position() if kind.holds(*p, match.rules)))
    return gain if gain is not None and gain >= change.gain + LEAST_GAIN else None


def say_tips(match: Matchup) -> None:
    say()
    if not (found := tips(match)):
        say(f"No change at one pair of scores would gain as much as {LEAST_GAIN:f}.")
        return
    say("Where a different choice would gain most, by kind (your score comes first)", "bold")
    for number, (change, kind, reason, gain_as_rule) in enumerate(found, 1):
        gain, score, other, choice = change
        say()
        say(f"{number}. {kind.title}", "cyan")
        say_wrapped(f"At {score}–{other} {reason}.", "   ")
        say_wrapped(
            f"Roll {choice} there instead of {match.table[score][other]}: gain {gain:+.6f}. "
            f"It comes up in about 1 game in {round(1 / match.visits[score][other]):,}.",
            "   ",
        )
        if gain_as_rule is not None:
            rule = f"{dice(choice)} wherever {kind.wherever}"
            say_wrapped(f"As a rule, {rule}: gain {gain_as_rule:+.6f}.", "   ")
    say()
    say_wrapped(
        "Each gain is the exact change in the overall win rate from that change alone. Gains don't "
        "simply add up: turn one idea into a rule, then ask again."
    )
