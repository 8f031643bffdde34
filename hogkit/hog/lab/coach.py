"""The three rules that would gain most, each of a different kind."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hogkit.hog.lab import USUAL
from hogkit.hog.lab.match import Matchup
from hogkit.hog.lab.reasons import KINDS, Kind, Prospect, explain
from hogkit.hog.rules import MOST_DICE, Position, every_position
from hogkit.lab import say_wrapped
from hogkit.terminal import say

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
