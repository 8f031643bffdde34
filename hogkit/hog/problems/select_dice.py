"""Problem 3: choosing the die."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product, zip_longest
from typing import Any

from hogkit.author import (
    Evidence,
    Exam,
    Mistake,
    Names,
    Problem,
    Question,
    Trial,
    explain,
    mismatch,
)
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.hog.examples import ask_about, find_position, which_die
from hogkit.hog.problems import ask_scores
from hogkit.hog.rules import Position, Rules, every_position
from hogkit.worker.wire import Other

DIE_NAMES = {4: Other("four_sided"), 6: Other("six_sided")}


def _choosing_mistakes(exam: Exam) -> Iterator[Mistake]:
    rules: Rules = exam.rules

    def is_rolled(scores: Position, die: Any) -> bool:
        [seen] = exam.observe("roll", [("select_dice", scores, (3,), False)])
        return type(die) is int and bool(seen.facts["fair"]) and seen.value == 3

    def sides(model: Callable[..., int], order: int = 1) -> Callable[[Position, Any], bool]:
        return lambda scores, die: bool(die == DIE_NAMES[model(*scores[::order])])

    for name, what, fits in (
        ("returns-bool", "The result is True or False", lambda _, die: type(die) is bool),
        ("returns-a-number", "The die is called, which rolls it", is_rolled),
        ("returns-a-number", "The result is a number", lambda _, die: type(die) is int),
    ):
        yield Mistake(name, f"{what}, but the die itself is needed.", fits, direct=True)
    yield Mistake(
        "makes-new-dice",
        "The result is a function, but not one of the file's own two dice.",
        lambda _, die: repr(die).startswith("<function"),
        direct=True,
    )
    reverse = sides(lambda *scores: 4 + 6 - rules.sides(*scores))
    yield Mistake("dice-reversed", "The two dice are mixed up.", reverse)
    for order, miss in product((1, -1), rules.near_misses("wild")):  # Either score may be first.
        yield Mistake(miss.diagnosis, miss.cause, sides(miss.rules.sides, order))
    yield from ALWAYS_THE_SAME


ALWAYS_THE_SAME = [
    Mistake(
        "always-the-same-dice",
        f"select_dice always returns the same dice, {die}, whatever the scores are.",
        lambda _, chosen, die=die: chosen == die,
    )
    for die in DIE_NAMES.values()
]


def goes_hog_wild(exam: Exam) -> None:
    """Picks the right die for every pair of scores."""
    rules: Rules = exam.rules
    positions = every_position()

    def describe(failure: Failure, scores: Position, _: object) -> None:
        reason = rules.hog_wild.explain(*scores)
        failure.what = failure.what or f"At {scores[0]} against {scores[1]}, {reason}."
        failure.lines[-1] += f" is hog.{DIE_NAMES[rules.sides(*scores)]}  # It should be True."

    dice, wild = (DIE_NAMES[6], DIE_NAMES[4]), rules.hog_wild.table
    expected = [dice[wild[score] >> other & 1] for score, other in positions]
    mistakes = list(_choosing_mistakes(exam))
    exam.sweep(positions, expected, rules.hog_wild.sentence, mistakes, describe=describe)


def _every_choice(exam: Exam) -> Iterator[tuple[Position, Any]]:
    [seen] = exam.observe("sweep", [("select_dice", every_position(), {})])
    yield from zip_longest(every_position(), seen.swept())


def uses_the_current_dice(exam: Exam) -> None:
    """Returns each of the two dice, looked up when it is called."""
    # Only where the usual dice are chosen rightly, so that a wrong rule costs nothing more here.
    rules: Rules = exam.rules
    early = list(product(range(4, 20), repeat=2))
    [usual] = exam.observe("sweep", [("select_dice", early, {})])
    chosen = dict(zip(early[::-1], usual.swept()[::-1])) if not usual.trouble else {}
    names = {scores: DIE_NAMES[rules.sides(*scores)] for scores in early}
    by_die = {names[scores]: scores for scores in early[::-1]}
    by_die |= {die: scores for scores, die in chosen.items() if die == names[scores]}

    def show(score: int, other: int) -> list[str]:
        name = names[score, other]
        replace = f"hog.{name} = dice.make_test_dice(2)"
        return ["import hog, dice", replace, f"hog.select_dice({score}, {other}) is hog.{name}"]

    def judge(case: Position, seen: Observation) -> None:
        right = seen.value == Other(f"the new {names[case]}")
        if not right and chosen.get(case, names[case]) != names[case]:
            failure = mismatch(chosen[case], names[case])
            explain(failure, (case, chosen[case]), ALWAYS_THE_SAME, Evidence(_every_choice(exam)))
            failure.what = f"It never gives {names[case]} when due, for scores between 4 and 19."
            failure.lines, failure.rule = (
                exam.show_call("select_dice", case, {}),
                rules.hog_wild.sentence,
            )
            failure.lines[-1] += f" is hog.{names[case]}  # It should be True."
            [failure.seen] = exam.observe("call", [("select_dice", case)])
            raise failure
        exam.expect(seen, Other(f"the new {names[case]}"))

    stale = Mistake(
        "dice-fixed-early",
        "The dice were copied when the file was loaded, so replacing them has no effect.",
        lambda case, seen: seen.value == names[case],
        direct=True,
    )
    rule = "select_dice returns whatever four_sided or six_sided names at the time of the call."
    exam.verify(Trial("select_replaced", show, [stale]), sorted(by_die.values()), judge, rule)


_WHICH = "Which die is this, four_sided or six_sided?"


def _questions(rules: Rules) -> Iterator[Question]:
    wild = rules.hog_wild
    tame = find_position((14, 3), lambda *scores: not wild.holds(*scores))
    for scores in (*find_position((4, 24), wild.holds), *tame, (0, 0)):
        example = which_die(rules, *scores)
        yield ask_about(example, lead=_WHICH)._replace(
            why=f"{wild.sentence} Here, {example.working}."
        )


def _prompt(names: Names) -> Any:
    die = names["select_dice"](*ask_scores())
    return next((_Name(n) for n in ("four_sided", "six_sided") if names.get(n) is die), die)


class _Name(str):
    def __repr__(self) -> str:
        return str(self)


PROBLEM = Problem(
    3,
    "select_dice(score, opponent_score)",
    [(0.75, goes_hog_wild), (0.25, uses_the_current_dice)],
    questions=_questions,
    prompt=_prompt,
)
