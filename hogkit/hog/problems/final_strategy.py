"""Problem 9: a strategy's win rate. It crosses from the worker as a table of choices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from hogkit.author import Exam, Problem, Question, add_context, mismatch
from hogkit.engine.report import show_points, show_rate
from hogkit.engine.results import Failure, reaches
from hogkit.engine.student import Observation, Student
from hogkit.hog.examples import find_position
from hogkit.hog.odds import Odds, Table, always, outcomes, visits
from hogkit.hog.problems import strategy_prompt
from hogkit.hog.rules import BASELINE, GOAL, MOST_DICE, Position, Rules, every_position, scale
from hogkit.worker import limits
from hogkit.worker.hog_games import GAMES, RuleTables, sample

LEGAL = "A strategy returns an int from 0 to 10, for any scores that can arise."
MOST_STOPS = 5  # Positions that may stop the worker, though no game reaches them.
_STRIDE = 97


def is_legal(choice: object) -> bool:
    return type(choice) is int and 0 <= choice <= MOST_DICE


@lru_cache(maxsize=4)
def positions(rules: Rules) -> Sequence[Position]:
    """Return where to ask a strategy: wherever both have scored, and where a game has a 0."""
    with_zero, waiting = {(0, 0)}, [0]  # A turn leaves a 0 only if the opponent has it.
    while waiting:
        score = waiting.pop()
        turns = (outcomes(choice, score, 0, rules) for choice in range(MOST_DICE + 1))
        for total in {score + points for turn in turns for points, _ in turn}:
            position = rules.settle(0, total)
            if total < GOAL and position not in with_zero:
                with_zero.add(position)
                waiting += position[:1] if position[1] == 0 else ()
    return [position for position in every_position() if all(position) or position in with_zero]


class Choices:
    """A strategy as a TABLE. Where it gave no legal answer (BAD), the table has the baseline."""

    def __init__(self, student: Student, name: str, rules: Rules) -> None:
        self.student = student
        self.name = name
        self.rules = rules
        self.table = always(BASELINE)
        self.bad: dict[Position, Any] = {}  # What came back, or the Observation that stopped there.
        self.steady = True  # Whether it gives the same answers again, and never draws on chance.

    def failure(self, position: Position) -> Failure:
        """Explain one of the BAD positions."""
        found = self.bad[position]
        seen = found
        if not isinstance(found, Observation):
            [seen] = self.student.observe("call", [(self.name, position)], limits.SLOW)
        return _illegal(self.name, position, found, seen)

    def insist_legal(self, rival: Table) -> None:
        """Raise Failure if a game against RIVAL can reach a position with no legal answer."""
        if self.bad:
            reached = visits(self.table, rival, self.rules)
            for score, other in sorted(self.bad, key=sum):
                if reached[score][other]:
                    raise self.failure((score, other))


class Rate(NamedTuple):
    """A win rate. ERROR is the standard error of an estimate, or None if it is exact."""

    mean: float
    error: float | None = None


def tabulate(student: Student, name: str, rules: Rules, rival: Table | None = None) -> Choices:
    """Ask the strategy NAME about every position. Raise Failure if that can't be done.

    A position that stops the worker is passed over if no game against RIVAL reaches it.
    """
    choices, asked = Choices(student, name, rules), positions(rules)
    answers: list[Any] = []
    stopped: set[int] = set()
    while True:
        left = asked[len(answers) :]
        seen = _ask(student, name, left)
        _enter(choices, left, found := seen.swept(), seen.swept(is_legal))
        answers += found
        trouble = seen.trouble
        placed = trouble and "codes" in seen.facts and trouble.kind != "slow"
        if not placed or len(stopped) >= MOST_STOPS or len(answers) >= len(asked):
            break
        choices.bad[asked[len(answers)]] = seen
        stopped.add(len(answers))
        answers.append(None)
        choices.insist_legal(rival or always(BASELINE))
    # Ask again in a jumbled order, so that a strategy with a memory gives itself away. If it drew
    # on chance, ask about everything: it may only have been building a table on first use.
    starts = range(_STRIDE) if seen.result() else range(0, _STRIDE, 12)
    again = [n for start in starts for n in range(start, len(answers), _STRIDE)[::-1]]
    again = [n for n in again if n not in stopped]
    second = _ask(student, name, [asked[n] for n in again])
    choices.steady = not second.result() and second.swept() == [answers[n] for n in again]
    return choices


def _ask(student: Student, name: str, positions: Sequence[Position]) -> Observation:
    columns = [bytes(map(itemgetter(side), positions)) for side in (0, 1)]
    return student.observe("choices", [(name, columns)], limits.SLOW)[0]


def _enter(
    choices: Choices, positions: Sequence[Position], answers: list[Any], legal: list[bool]
) -> None:
    table = choices.table
    for (score, other), answer, will_do in zip(positions, answers, legal):
        if will_do:
            table[score][other] = answer
        else:
            choices.bad[score, other] = answer


def win_rate(student: Student, name: str, rules: Rules) -> Rate:
    """Return how often NAME beats the baseline, over both seats. Or raise Failure."""
    choices = tabulate(student, name, rules)
    if not choices.steady:
        return estimate(choices)
    choices.insist_legal(always(BASELINE))
    return Rate(_exact(tuple(map(bytes, choices.table)), rules))


@lru_cache(maxsize=64)  # In a class, many files have the same strategy.
def _exact(rows: tuple[bytes, ...], rules: Rules) -> float:
    return Odds(list(map(list, rows)), always(BASELINE), rules).mean


def estimate(choices: Choices) -> Rate:
    """Estimate an unsteady strategy's rate against the baseline, from seeded games.

    Counting wins would be off by about 0.01. We start from the exact rate of its table, and add
    what each choice that differs from the table gains or loses: the same mean, far less noise.
    """
    odds = Odds(choices.table, always(BASELINE), choices.rules)
    tables = _tables(choices.rules)
    [seen] = choices.student.observe("sampled_choices", [(choices.name, tables)], limits.SLOW)
    made = iter(seen.swept())
    gains = [0.0] * GAMES
    for game, score, other, choice in sample(lambda *_: next(made, None), tables):
        if not is_legal(choice):
            raise _illegal(choices.name, (score, other), choice, seen)
        if choice != (tabled := choices.table[score][other]):
            gains[game] += odds.after(choice, score, other) - odds.after(tabled, score, other)
    gain = sum(gains) / GAMES
    variance = sum((one - gain) ** 2 for one in gains) / (GAMES - 1)
    return Rate(min(1.0, max(0.0, odds.mean + gain)), (variance / GAMES) ** 0.5)


def _tables(rules: Rules) -> RuleTables:
    scores = range(GOAL)
    return {
        "goal": GOAL,
        "baseline": BASELINE,
        "most_dice": MOST_DICE,
        "bacon": rules.free_bacon.table,
        "sides": [bytes(rules.sides(score, other) for other in scores) for score in scores],
        "swaps": rules.swine_swap.pairs,
    }


def _illegal(name: str, position: Position, answer: Any, seen: Observation) -> Failure:
    if seen.trouble:
        failure = seen.student.explain(seen.trouble)
    else:
        whole = type(answer) in (bool, float) and answer in range(MOST_DICE + 1)
        failure = mismatch(answer, int(answer) if whole else BASELINE)
        failure.expected = "an int from 0 to 10"
        if not failure.diagnosis:
            failure.because("illegal-choice", "")
    add_context(failure, seen, ["import hog", f"hog.{name}{position}"], LEGAL)
    if seen.asked[0] != "call":  # It is one of thousands of calls, so it is traced by itself.
        [failure.seen] = seen.student.observe("call", [(name, position)], limits.TRACED)
    again = failure.seen
    if bool(again.trouble) != bool(seen.trouble) or not (again.trouble or again.value == answer):
        failure.seen = None
    return failure


def beats_the_baseline(exam: Exam) -> None:
    """Wins often enough against always_roll(5)."""
    rules: Rules = exam.rules
    lines = sorted(rules.thresholds)
    rate = win_rate(exam.student, exam.problem.name, rules)
    shown, rival = show_rate(rate.mean, lines), f"always_roll({BASELINE})"
    exam.measures["win_rate"] = rate.mean
    if rate.error is None:
        exam.note(f"Exact win rate against {rival}: {shown}")
    else:
        exam.measures["win_rate_error"] = rate.error
        exam.note(
            f"Estimated win rate against {rival}: {shown}, with a standard error of "
            f"{rate.error:.4f}. It is a seeded estimate, as the strategy uses randomness or memory."
        )
    if reaches(rate.mean, lines[-1]):
        return
    steps = scale(rules, exam.problem.points)
    exam.partial_points = max((n for line, n in steps if reaches(rate.mean, line)), default=0.0)
    earned = show_points(exam.partial_points)
    what = f"This strategy works, and earns {earned} point{'' if earned == '1' else 's'}."
    earns = ", ".join(f"{line:g} earns {show_points(n)}" for line, n in steps)
    if exam.problem.optional:
        what, earns = "This strategy works, and could win more.", f"aim for {lines[-1]:g}"
    raise Failure(
        what,
        expected=f"a win rate of {lines[-1]:g} or more",
        actual=shown,
        rule=f"Against {rival}, as the mean of both seats: {earns}.",
    ).because("win-rate-too-low", "It wins too seldom.")


def _questions(rules: Rules) -> Iterator[Question]:
    def bacon_wins(score: int, other: int) -> bool:
        return rules.settle(score + rules.bacon(other), other)[0] >= GOAL

    for score, other in find_position((97, 42), bacon_wins):
        yield Question(
            f"You have {score} against {other}. How many dice make sure that you win this turn?",
            "0",
            f"Free Bacon gives {rules.bacon(other)} for certain, and any dice could Pig Out.",
        )
    for score, other in find_position((24, 50), lambda a, b: a < b and rules.swaps(a + 1, b)):
        yield Question(
            f"You have {score} against {other}, and Pig Out. "
            "What is your score when the next turn starts?",
            str(other),
            rules.swine_swap.sentence,
            {str(score + 1): f"Compare {score + 1} with the opponent's score."},
        )


PROBLEM = Problem(
    9,
    "final_strategy(score, opponent_score)",
    [(3, beats_the_baseline)],
    builds_on=[1, 2, 3, 4, 5, 6, 7, 8],
    limit=limits.SLOW,
    questions=_questions,
    prompt=strategy_prompt("final_strategy"),
)
