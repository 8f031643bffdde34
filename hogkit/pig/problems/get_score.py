"""Problem 4: the points of one roll."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from hogkit.author import Exam, Mistake, Problem, Question, Trial
from hogkit.pig.problems import ask_roll
from hogkit.pig.rules import CLASSIC, OTHER_RULES, PigRules, Roll


def _mistakes(rules: PigRules) -> Iterator[Mistake]:
    def scoring(name: str, cause: str, model: Callable[[Roll], int]) -> Mistake:
        return Mistake(name, cause, lambda case, seen: seen.value == model(case[1][0]))

    bust, doubles = rules.bust, rules.doubles
    yield scoring("classic-rules", OTHER_RULES, CLASSIC.points.__getitem__)
    yield scoring("scored-as-sum", "These rolls are scored as their sum.", sum)
    yield scoring(
        "sum-plus-15",
        f"The {doubles} is added to the sum, not used instead.",
        lambda roll: sum(roll) + doubles,
    )
    yield scoring(
        "two-ones-score-zero",
        f"Two {bust}s are treated as a single {bust}, but they are doubles.",
        lambda roll: 0 if bust in roll else doubles,
    )
    yield scoring(
        "one-die-checked",
        f"A {bust} counts only on the first die.",
        lambda roll: 0 if roll[0] == bust != roll[1] else sum(roll),
    )
    yield scoring(
        "one-die-checked",
        f"A {bust} counts only on the second die.",
        lambda roll: 0 if roll[1] == bust != roll[0] else sum(roll),
    )


def _score(exam: Exam, rolls: list[Roll], rule: str) -> None:
    mistakes, points = list(_mistakes(exam.rules)), exam.rules.points
    trial = Trial("call", lambda name, args: exam.show_call(name, args, {}), mistakes)
    cases = [("getScore", (roll,)) for roll in rolls]
    exam.verify(trial, cases, lambda case, seen: exam.expect(seen, points[case[1][0]]), rule)


def scores_the_sum(exam: Exam) -> None:
    """Scores an ordinary roll as its sum."""
    rule = f"A roll with no {exam.rules.bust} and no doubles scores its sum."
    _score(exam, exam.rules.plain, rule)


def scores_a_bust(exam: Exam) -> None:
    """Scores exactly one {bust} as 0."""
    _score(exam, exam.rules.busts, f"Exactly one {exam.rules.bust}, on either die, scores 0.")


def scores_doubles(exam: Exam) -> None:
    """Scores doubles as {doubles}."""
    rules: PigRules = exam.rules
    _score(exam, rules.pairs, f"Doubles score a flat {rules.doubles}, two {rules.bust}s included.")


def _questions(rules: PigRules) -> Iterator[Question]:
    def ask(roll: Roll, why: str, slips: dict[int, str]) -> Question:
        guesses = {str(guess): thought for guess, thought in slips.items()}
        return Question(f">>> getScore({roll})", str(rules.points[roll]), why, guesses)

    bust, pair = rules.like(6, 1), rules.like(4, 4)
    yield ask(bust, rules.bust_rule, {sum(bust): f"One of these dice is a {rules.bust}."})
    added = {sum(pair) + rules.doubles: "The bonus replaces the sum."}
    yield ask(pair, rules.doubles_rule, {sum(pair): "These dice match.", **added})
    yield ask(rules.like(1, 1), rules.doubles_rule, {0: f"That takes just one {rules.bust}."})


PROBLEM = Problem(
    4,
    "getScore(roll)",
    [(2, scores_the_sum), (2, scores_a_bust), (2, scores_doubles)],
    questions=_questions,
    prompt=lambda names: names["getScore"](ask_roll()),
)
