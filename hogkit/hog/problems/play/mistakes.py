"""The known mistakes in play, each with what it would make of a turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from hogkit.author import Evidence, Mistake, explain
from hogkit.engine.results import Failure
from hogkit.hog.problems.play.referee import (
    RETURNING,
    TAKING_TURNS,
    Step,
    Topic,
    Totals,
    WrongTurn,
    by_seat,
)
from hogkit.hog.rules import CLASSIC, GOAL, Position, Rules
from hogkit.records import dataclass

# A wrong swap can look like wrong scores, and the other way round.
_TOTALS = (Topic.SCORES, Topic.SWAP)


@dataclass(frozen=True, eq=False)
class PlayMistake(Mistake):
    """A mistake whose steps are turns."""

    topic: Topic = Topic.SCORES  # What it is really about, and so which check it costs.
    shows_as: tuple[Topic, ...] = _TOTALS  # What the referee takes it for, in one turn.
    # FITS makes allowance for a second mistake. To be named, it must have the turn shown exactly.
    exactly: Callable[[Step], bool] = lambda step: True


def known_mistakes(steps: Sequence[Step], rules: Rules) -> list[PlayMistake]:
    """Return the mistakes that STEPS could show, the most exact first."""
    # Where even the points are often wrong, a turn may look like a wrong swap by chance.
    adds_up = 4 * sum(s.swaps or _has_the_points(s) for s in steps) >= 3 * len(steps)
    return [each for each in _all_mistakes(rules) if adds_up or each.topic is not Topic.SWAP]


def _like(wrong: WrongTurn, mistakes: Sequence[PlayMistake]) -> Iterator[PlayMistake]:
    return (mistake for mistake in mistakes if wrong.step and wrong.topic in mistake.shows_as)


def topic_of(wrong: WrongTurn, mistakes: Sequence[PlayMistake], evidence: Evidence) -> Topic:
    causes = evidence.causes(wrong.step, _like(wrong, mistakes))
    return next((mistake.topic for mistake in causes), wrong.topic)


def explain_turn(wrong: WrongTurn, mistakes: Sequence[PlayMistake], evidence: Evidence) -> Failure:
    exact = (each for each in _like(wrong, mistakes) if wrong.step and each.exactly(wrong.step))
    return explain(wrong.describe(), wrong.step, exact, evidence)


@cache
def _all_mistakes(rules: Rules) -> list[PlayMistake]:
    return list(_each_mistake(rules))


def _each_mistake(rules: Rules) -> Iterator[PlayMistake]:
    yield from _in_turns()
    yield from _in_swaps(rules)
    yield from _in_points(rules)
    yield from _in_dice(rules)
    yield from _in_ending()
    yield from _vaguer_ones_in_swaps(rules)
    yield _SCORES_NOT_PASSED


# Whose turn it is, and which way round the scores go


def _in_turns() -> Iterator[PlayMistake]:
    mistake = partial(PlayMistake, topic=Topic.SCORES, rule=TAKING_TURNS)
    for seats, who in (((1,), "strategy1"), ((0,), "strategy0"), ((0, 1), "Each strategy")):
        cause = f"{who} is given the scores in the wrong order, with the opponent's first."
        yield mistake("scores-reversed", cause, fits=partial(_is_given_backwards, seats))
    yield mistake(
        "wrong-strategy",
        "The same strategy is asked on both players' turns.",
        fits=_asks_one_strategy,
    )
    yield mistake(
        "same-player-again",
        "The turn does not pass to the other player.",
        fits=lambda s: None if s.alternates else s.after == s.due,
    )


def _is_given_backwards(seats: Sequence[int], step: Step) -> bool | None:
    if not step.after:
        return None
    before = by_seat(step.turn.player in seats, *step.before)
    after = by_seat(bool(step.following and step.following.player in seats), *step.after)
    return step.alternates and after == step.rules.settle(*step.scored(before))


def _asks_one_strategy(step: Step) -> bool:
    """If so, each turn seems to hand its player's score to the other."""
    if step.following:
        return not step.alternates and step.after == step.due[::-1]
    return step.after in (step.due, step.due[::-1])


def _returns_backwards(step: Step) -> bool | None:
    if step.following:
        return False if not step.swaps and step.due != step.after == step.due[::-1] else None
    return step.after in (step.due, step.due[::-1])


def _keeps_true_scores(step: Step) -> bool:
    """Whether the turn is right by the true scores, whatever the strategies were given."""
    rules, turn, due = step.rules, step.turn, step.truly_due
    return (
        turn.player != step.number % 2
        and _rolls_only(rules.sides(*step.true_start), step)
        and (max(due) < step.goal if step.following else step.after == due)
    )


_SCORES_NOT_PASSED = PlayMistake(
    "scores-not-passed",
    "The game's scores are kept rightly, but a strategy is not given them as they stand.",
    _keeps_true_scores,
    rule=TAKING_TURNS,
    shows_as=(*_TOTALS, Topic.DICE),
)


# The swap

_ALWAYS_SWAPS = "The scores change places turn after turn, whether or not the rule says so."


def _in_swaps(rules: Rules) -> Iterator[PlayMistake]:
    mistake = partial(PlayMistake, topic=Topic.SWAP, rule=rules.swine_swap.sentence)
    for miss in rules.near_misses("swap"):
        if all(miss.rules.swaps(total, 0) for total in range(3, GOAL)):
            # Either way one score stays at 0 for the whole game, so no game tells the two apart.
            fits = partial(_goes_on_with, lambda s: s.reached[::-1])
            yield mistake("always-swaps", _ALWAYS_SWAPS, fits=fits)
        for order in _ORDERS:
            swaps = partial(_swaps_under, miss.rules, order)
            yield mistake(miss.diagnosis, miss.cause, fits=_swaps_when(swaps))
    yield mistake("missed-swap", "No swap ever takes effect.", fits=_swaps_when(lambda _: False))
    yield mistake(
        "no-last-swap",
        "Swaps reach the next turn, but the last turn's is missing from the result.",
        fits=_swaps_when(lambda s: s.swaps and bool(s.following)),
    )
    yield mistake("always-swaps", _ALWAYS_SWAPS, fits=_swaps_when(lambda _: True))
    yield mistake(
        "swap-overwrites",
        "In a swap, both players end up with the same score, and the other score is lost. "
        "`a, b = b, a` exchanges two values in one step.",
        fits=lambda s: s.after in [(n, n) for n in s.reached] if s.swaps else _is_unswapped(s),
    )
    for way in _EARLY_SWAPS:
        yield mistake(
            "swap-before-scoring",
            "The swap is tested on the scores that a turn starts at, before its points are added.",
            fits=partial(_goes_on_with, way),
        )


def _vaguer_ones_in_swaps(rules: Rules) -> Iterator[PlayMistake]:
    mistake = partial(PlayMistake, topic=Topic.SWAP, rule=rules.swine_swap.sentence)
    yield mistake(
        "missed-swap",
        "Some swaps take effect, but this one doesn't.",
        fits=lambda s: s.after in (s.due, s.reached) if _has_the_points(s) else None,
    )
    # Scores that were only passed in the wrong order would not add up on the turn after.
    yield mistake(
        "wrong-swap-test",
        "The points are added rightly, but here the two scores come out the wrong way round.",
        fits=lambda s: _has_the_points(s) if s.after else None,
    )
    # No cause is known, but only turns with a swap go wrong.
    yield mistake("", "", fits=lambda s: s.swaps or s.after == s.due if s.after else None)


def _goes_on_with(model: Callable[[Step], Totals], step: Step) -> bool | None:
    return step.after == model(step) if step.after else None


def _has_the_points(step: Step) -> bool:
    return step.alternates and step.after in (step.reached, step.reached[::-1])


def _is_unswapped(step: Step) -> bool | None:
    return step.after == step.reached if _has_the_points(step) else None


def _swaps_when(swaps: Callable[[Step], bool]) -> Callable[[Step], bool | None]:
    def fits(step: Step) -> bool | None:
        # A wrong test is often kept away from a score of 0, or is false there.
        if not _has_the_points(step) or (0 in step.reached and step.after == step.due):
            return None
        return step.after == by_seat(swaps(step), *step.reached)

    return fits


# Whose score a test may take first: Player 0's, Player 1's, the mover's or the other's.
_ORDERS: list[Callable[[int], int]] = [lambda _: 0, lambda _: 1, lambda n: n, lambda n: 1 - n]


def _swaps_under(rules: Rules, order: Callable[[int], int], step: Step) -> bool:
    return rules.swaps(*by_seat(order(step.turn.player), *step.reached))


def _swaps_then_adds(step: Step) -> Totals:
    score, other = by_seat(step.turn.player, *step.rules.settle(*step.before))
    return by_seat(step.turn.player, score + step.points(step.before[1 - step.turn.player]), other)


_EARLY_SWAPS: list[Callable[[Step], Totals]] = [
    lambda step: step.scored(step.rules.settle(*step.before)),
    lambda step: by_seat(step.rules.swaps(*step.before), *step.reached),
    lambda step: by_seat(step.rules.swine_swap.holds(*step.before), *step.reached),
    _swaps_then_adds,
]


# The points

Scoring = Callable[[Step, int, int], Position]
"""From a turn, the mover's score and the other's, to those two afterwards."""


def _in_scoring(
    name: str, cause: str, model: Scoring, rule: str = "", always: bool = False
) -> PlayMistake:
    """Unless it is ALWAYS made, it may be in one player's branch alone."""

    def exactly(step: Step) -> bool:
        player = step.turn.player
        totals = by_seat(player, *model(step, *by_seat(player, *step.before)))
        return step.after in (totals, step.rules.settle(*totals))

    def fits(step: Step) -> bool | None:
        pair = model(step, *by_seat(step.turn.player, *step.before))
        if not step.after or not step.alternates:
            return None
        agrees = step.after in (pair, pair[::-1])  # The order is left to the swap's mistakes.
        return None if (agrees or not always) and _has_the_points(step) else agrees

    return PlayMistake(name, cause, fits, rule=rule, exactly=exactly)


def _scored_under(rules: Rules, step: Step, score: int, other: int) -> Position:
    return score + step.points(other, rules), other


def _in_points(rules: Rules) -> Iterator[PlayMistake]:
    yield PlayMistake(
        "result-reversed",
        "The final scores are returned in the wrong order.",
        fits=_returns_backwards,
        exactly=lambda step: not step.swaps,  # Or it may be that swap which is missing.
        rule=RETURNING,
    )
    yield _in_scoring(
        "points-not-added",
        "The turn's points are not in the scores that the game goes on with.",
        lambda _, score, other: (score, other),
    )
    yield _in_scoring(
        "wrong-player-scores",
        "The other player gets the points.",
        lambda s, score, other: (score, other + s.points(other)),
    )
    yield _in_scoring(
        "score-replaced",
        "The turn's points replace the player's score, and are not added to it.",
        lambda s, _, other: (s.points(other), other),
    )
    yield _in_scoring(
        "bacon-from-own-score",
        "Free Bacon is worked out from the mover's own score.",
        lambda s, score, other: (score + s.points(score), other),
        rules.free_bacon.sentence,
    )
    for name, cause, wrong in rules.near_misses("bacon"):
        model = partial(_scored_under, wrong)
        yield _in_scoring(name, cause, model, rules.free_bacon.sentence, always=True)


# The dice


def _rolls_only(sides: int, step: Step) -> bool:
    return all(used == sides for used, _ in step.turn.rolls)


def _in_dice(rules: Rules) -> Iterator[PlayMistake]:
    mistake = partial(PlayMistake, topic=Topic.DICE, shows_as=(Topic.DICE,))
    for sides, name in ((4, "four"), (6, "six")):
        cause = f"Every turn rolls {name}-sided dice, whatever the scores are."
        yield mistake("wrong-dice", cause, fits=partial(_rolls_only, sides))
    for diagnosis, cause, _ in rules.near_misses("wild"):
        if diagnosis == "classic-rules":
            yield mistake(diagnosis, cause, fits=lambda s: _rolls_only(CLASSIC.sides(*s.before), s))
    mistake = partial(PlayMistake, topic=Topic.ROLLING, shows_as=(Topic.ROLLING,))
    yield mistake(
        "stops-at-first-one",
        "Rolling stops at the first 1, but the remaining dice must still be rolled.",
        fits=lambda s: len(s.turn.rolls) == min(s.turn.choice, [*s.turn.outcomes, 1].index(1) + 1),
    )
    yield mistake(
        "rolls-twice",
        "Twice as many dice are rolled as were chosen: each call of take_turn, or of the die, "
        "rolls afresh.",
        fits=lambda s: len(s.turn.rolls) in (s.turn.choice, 2 * s.turn.choice),
    )


# The end


def _in_ending() -> Iterator[PlayMistake]:
    def overruns(when: Callable[[Step, float], bool]) -> Callable[[Step], bool | None]:
        def fits(step: Step) -> bool | None:
            lead = max(step.after or step.due)
            return when(step, lead) if step.following and lead >= step.goal else None

        return fits

    mistake = partial(PlayMistake, topic=Topic.ENDING, shows_as=(Topic.ENDING,))
    yield mistake(
        "plays-on-at-goal",
        "A score of exactly the goal wins too.",
        fits=overruns(lambda step, lead: lead == step.goal),
    )
    yield mistake(
        "ignores-goal",
        f"The game stops at {GOAL}, but not at the goal that it is given.",
        fits=overruns(lambda _, lead: lead < GOAL),
    )
