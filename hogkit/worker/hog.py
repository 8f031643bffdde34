"""The ways of running a student's hog.py.

The worker supplies its own dice and ucb modules, so editing those files changes no verdict, and
every fair die can be watched and loaded, however the student's code came by it.
"""

from __future__ import annotations

import builtins
import random
import sys
from collections.abc import Callable
from functools import partial
from itertools import cycle

from hogkit.worker import Any
from hogkit.worker.harness import Facts, Harness, StopCase
from hogkit.worker.hog_games import Game, RuleTables, Script, sample
from hogkit.worker.probes import sweep
from hogkit.worker.wire import pack

Dice = Callable[[], int]

RAISED = object()  # In a table of choices, where the strategy raised an error.

FAIR_DICE = {"four_sided": 4, "six_sided": 6}
TEST_DIE = "<test die>"


def make_test_dice(*outcomes: int) -> Dice:
    assert outcomes, "A test die needs at least one outcome, as in make_test_dice(3)."
    rolls = cycle(outcomes)

    def dice() -> int:
        return next(rolls)

    return _as_given(dice)


def _as_given(die: Any) -> Dice:
    """Have an error name a DIE as a student does, and not by where we made it."""
    die.__qualname__ = "dice"
    return die  # type: ignore[no-any-return]


def prepare(harness: Harness) -> None:
    def not_given(name: str) -> Any:
        """Let an import of something that the student added succeed, until it is used."""
        if name.startswith("__"):
            raise AttributeError(name)

        def complain(*_: object, **__: object) -> None:
            raise ImportError(f"{name} is not in the dice.py or ucb.py that you were given")

        return complain

    def make_fair_dice(sides: int) -> Dice:
        def dice() -> int:
            roll = harness.kept.get("roll")
            return roll(sides) if roll else 1 + int(random.random() * sides)

        return _as_given(dice)

    dice = {name: harness.named(make_fair_dice(sides), name) for name, sides in FAIR_DICE.items()}
    for name, die in dice.items():
        harness.label(die, name)
    dice.update(make_fair_dice=make_fair_dice, make_test_dice=make_test_dice)
    ucb = {
        "main": lambda fn: fn,
        "trace": lambda fn: fn,
        "log": print,
        "log_current_line": lambda: None,
        "interact": harness.trap("debugger", "interact"),
    }
    harness.module("dice", **dice, Dice=object, __getattr__=not_given)
    harness.module("ucb", **ucb, __getattr__=not_given)
    harness.given = dice
    harness.label(RAISED, "an error")


def load_dice(harness: Harness, roll: Callable[[int], int] | None) -> None:
    """For this case, have every fair die show ROLL(its sides). With None, chance decides."""
    harness.replace("roll", roll, harness.kept)


def put_dice(harness: Harness, dice: dict[str, Dice] | None = None) -> None:
    """For this case, have the two dice's names stand for DICE, or else for the fair ones."""
    for name in FAIR_DICE:
        die = (dice or harness.given)[name]
        harness.replace(name, die)
        harness.replace(name, die, vars(sys.modules["dice"]))


def roll(harness: Harness, facts: Facts, name: str, args: Any, outcomes: Any, given: bool) -> Any:
    """Call NAME with a die that shows OUTCOMES, or if not GIVEN, load the default die with them."""
    facts["calls"], facts["fair"] = 0, []

    def dice() -> int:
        facts["calls"] += 1
        return int(outcomes[(facts["calls"] - 1) % len(outcomes)])

    def fair_roll(sides: int) -> int:
        facts["fair"] = [*facts["fair"][:20], sides]
        return random.randint(1, sides) if given else dice()

    load_dice(harness, fair_roll)
    harness.label(harness.named(dice, "dice"), TEST_DIE)
    return harness.call(name, *args, dice) if given else harness.call(name, *args)


def every_turn(harness: Harness, facts: Facts, turns: list[tuple[int, int]], face: int) -> None:
    """Take each of TURNS with a die that always shows FACE."""
    sweep(harness, facts, "take_turn", [(*turn, lambda: face) for turn in turns], {})


def added_to_helper(harness: Harness, facts: Facts, name: str) -> Any:
    """If take_turn gets its Free Bacon from NAME(opponent_score), return what it adds to that."""
    calls: list[list[Any]] = []

    def helper(*args: Any, **named: Any) -> int:
        calls.append([*args, *named.values()])
        return 50

    harness.replace(name, helper)
    points = harness.call("take_turn", 0, 23)
    return points - 50 if calls == [[23]] and type(points) is int else None


def bacon_with_helper(
    harness: Harness, facts: Facts, name: str, results: list[int], constants: dict[str, int]
) -> None:
    """Ask bacon_strategy about each opponent's score, with a table of RESULTS in NAME's place."""
    harness.replace(name, lambda *args, **named: results[next(iter([*args, *named.values()]))])
    sweep(
        harness, facts, "bacon_strategy", [(0, other) for other in range(len(results))], constants
    )


def select_replaced(harness: Harness, facts: Facts, score: int, opponent_score: int) -> Any:
    spare = {name: make_test_dice(2) for name in FAIR_DICE}
    for name, die in spare.items():
        harness.label(die, f"the new {name}")
    put_dice(harness, spare)
    return harness.call("select_dice", score, opponent_score)


def play(harness: Harness, facts: Facts, game: Game, goal: int, given: bool) -> Any:
    """Record each question to a strategy, as Script does."""
    script = Script(game, StopCase)
    facts["asks"], labels = script.asks, harness.labels

    def make_strategy(player: int) -> Any:
        def strategy(score: Any, opponent_score: Any) -> int:
            choice = script.answer(player, pack(score, labels), pack(opponent_score, labels))
            harness.begin_turn(script.number + 1)
            return choice

        return harness.named(strategy, f"strategy{player}")

    put_dice(harness)
    load_dice(harness, script.roll)
    try:
        return harness.call("play", make_strategy(0), make_strategy(1), *[goal] * given)
    except Exception:
        if any(type(score) in (int, float) and score >= goal for score in script.scores):
            raise StopCase from None  # The fault is that it played on. The other games still count.
        raise


def play_on(harness: Harness, facts: Facts, game: Game, goal: int, given: bool) -> Any:
    """Play GAME, with turns to spare for a play whose scores have fallen behind."""
    return play(harness, facts, [*game, *[[4, 3, 4, 2], [3, 4, 3]] * 15], goal, given)


def play_with_helper(
    harness: Harness, facts: Facts, name: str, code: str, game: Game, goal: int
) -> Any:
    """Play GAME. If there is a NAME, CODE defines that helper afresh."""
    if name:
        harness.replace(name, None)  # So that theirs is put back afterwards.
        exec(code, harness.names)
    return play(harness, facts, game, goal, False)


def play_alone(harness: Harness, facts: Facts, choice: int) -> Any:
    """Play with one and the same strategy in both seats."""
    put_dice(harness)
    strategy = harness.named(lambda score, opponent_score: choice, "strategy")
    return harness.call("play", strategy, strategy)


def average(harness: Harness, facts: Facts, fn: Any, samples: Any, calls: Any, decoy: bool) -> Any:
    """Average FN, a built-in's name or a test die's outcomes, once for each of CALLS."""
    plain = getattr(builtins, fn) if isinstance(fn, str) else make_test_dice(*fn)
    counts = facts["counts"] = [0]

    def counted(*args: Any, **kwargs: Any) -> Any:
        counts[-1] += 1
        if args not in calls:
            packed = len(args) == 1 and type(args[0]) in (tuple, list) and tuple(args[0]) in calls
            facts["not_unpacked" if packed else "other_arguments"] = harness.here()[-1:]
            raise StopCase
        return plain(*args, **kwargs)

    averaged = harness.call("make_averaged", harness.named(counted, "fn"), *samples)
    if decoy:
        harness.call("make_averaged", make_test_dice(6), 7)
    if not callable(averaged):
        facts["not_a_function"] = True
        return averaged
    means = []
    for args in calls:
        counts.append(0)
        means.append(harness.invoke(averaged, *args))
    return means


def best_dice(harness: Harness, facts: Facts, outcomes: Any, scores: Any) -> Any:
    """Call max_scoring_num_rolls. If there are SCORES, they stand in for roll_dice's results."""
    fair = harness.given["six_sided"]
    die = harness.names.get("six_sided", fair)
    if outcomes:
        die = harness.label(harness.named(make_test_dice(*outcomes), "dice"), TEST_DIE)
    facts.update(rolled=False, other_dice=False)
    # Any number of samples is allowed, so take just enough for the die to go round evenly.
    enough = 2 * max(1, len(outcomes))

    def quietly(function: Any, *args: Any, **kwargs: Any) -> Any:
        muted, harness.output.muted = harness.output.muted, True
        result = function(*args, **kwargs)
        harness.output.muted = muted
        return result

    def roll_dice(num_rolls: Any, dice: Any = fair) -> Any:
        facts["rolled"] = True
        if harness.tracer and type(num_rolls) is int:
            harness.begin_turn(num_rolls, ends=False)
        facts["other_dice"] |= dice is not die and (bool(outcomes) or dice is not fair)
        if scores and type(num_rolls) is int and 1 <= num_rolls <= len(scores):
            return scores[num_rolls - 1]
        return quietly(harness.call_real, "roll_dice", num_rolls, dice)

    def make_averaged(fn: Any, *given: Any, **named: Any) -> Any:
        samples = [*named.values(), *given, enough][0]
        few = enough if type(samples) is int and samples > 0 else samples
        harness.give_own_arguments()
        averaged = quietly(harness.call_real, "make_averaged", fn, few)
        if not callable(averaged):
            return averaged
        is_theirs = (
            getattr(getattr(averaged, "__code__", None), "co_filename", "") == harness.filename
        )
        name = averaged.__name__ if is_theirs else "function"
        return harness.named(lambda *a, **k: quietly(averaged, *a, **k), name)

    for name, stand_in in (("roll_dice", roll_dice), ("make_averaged", make_averaged)):
        if name in harness.names:
            harness.replace(name, harness.named(stand_in, name))
    harness.output.keep = "average"
    return harness.call("max_scoring_num_rolls", *([die] if outcomes else []))


def choices(harness: Harness, facts: Facts, name: str, positions: Any) -> bool:
    """Ask a strategy about each of POSITIONS, past errors. Return whether it drew on chance.

    POSITIONS is the scores and the opponent's scores, as two strings of bytes.
    """
    strategy, before = harness.function(name), harness.chance_used()
    values: list[Any] = []
    facts["values"] = values
    harness.output.muted = True
    answers = map(strategy, *positions)
    while len(values) < len(positions[0]):
        try:
            values.extend(answers)
        except MemoryError:
            raise
        except (Exception, SystemExit):
            pass
        values += [RAISED][: len(positions[0]) - len(values)]  # Or it raised StopIteration.
    return harness.chance_used() != before


def sampled_choices(harness: Harness, facts: Facts, name: str, tables: RuleTables) -> None:
    strategy = harness.function(name)
    values: list[Any] = []
    facts["values"] = values
    harness.output.muted = True
    for *_, choice in sample(partial(harness.invoke, strategy), tables):
        values.append(choice)
