"""From a student's strategy to its win rate. It crosses from the worker as a table of choices."""

from __future__ import annotations

from hogkit.grading import limits
from hogkit.grading.exam import dress, mismatch
from hogkit.grading.results import Failure
from hogkit.hog.odds import Odds, Table, always, visits
from hogkit.hog.rules import BASELINE, MOST_DICE, every_position
from hogkit.hog.sampling import GAMES, is_legal, sample

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hogkit.grading.student import Seen, Student

    Position = tuple[int, int]

LEGAL = "A strategy returns an int from 0 to 10, for any scores that can arise."
MOST_STOPS = 5  # Positions that may stop the worker, though no game reaches them.


class Choices:
    """A strategy as a TABLE. Where it gave no legal answer (BAD), the table has the baseline."""

    def __init__(self, student: Student, name: str) -> None:
        self.student = student
        self.name = name
        self.table = always(BASELINE)
        self.bad: dict[Position, Any] = {}  # What came back, or the Seen that stopped there.
        self.steady = True  # Whether it gives the same answers again, and never draws on chance.

    def failure(self, position: Position) -> Failure:
        """Explain one of the BAD positions."""
        from hogkit.grading.student import Seen

        found = self.bad[position]
        seen = found
        if not isinstance(found, Seen):
            [seen] = self.student.observe("call", [(self.name, position)], limits.SLOW)
        return _illegal(self.name, position, found, seen)

    def insist_legal(self, rival: Table) -> None:
        """Raise Failure if a game against RIVAL can reach a position with no legal answer."""
        if self.bad:
            reached = visits(self.table, rival)
            for score, other in sorted(self.bad, key=sum):
                if reached[score][other]:
                    raise self.failure((score, other))


class Rate:
    """A win rate. ERROR is the standard error of an estimate, or None if it is exact."""

    def __init__(self, mean: float, error: float | None = None) -> None:
        self.mean = mean
        self.error = error


def tabulate(student: Student, name: str, rival: Table | None = None) -> Choices:
    """Ask the strategy NAME about every position, twice. Raise Failure if that can't be done.

    A position that stops the worker is passed over if no game against RIVAL reaches it.
    """
    choices = Choices(student, name)
    # The opponent has scored by any turn but the first, and the first turn scores at most 40.
    positions = [
        (score, other)
        for score, other in every_position()
        if (other > 0 if score else other <= 4 * MOST_DICE)
    ]
    answers: list[Any] = []
    for _ in range(MOST_STOPS):
        [seen] = student.observe("choices", [(name, positions[len(answers) :])], limits.SLOW)
        _enter(choices, positions[len(answers) :], found := seen.swept())
        answers += found
        if not seen.trouble:
            break
        if (
            "codes" not in seen.facts
            or seen.trouble.kind == "slow"
            or answers[len(positions) - 1 :]
        ):
            seen.result()
        choices.bad[positions[len(answers)]] = seen
        answers.append(seen)
        choices.insist_legal(rival or always(BASELINE))
    seen.result()
    again = [p for p, answer in zip(positions, answers) if not hasattr(answer, "trouble")][::-1]
    # In the other order, so that a strategy with a memory gives itself away.
    [second] = student.observe("choices", [(name, again)], limits.SLOW)
    first = [answer for answer in reversed(answers) if not hasattr(answer, "trouble")]
    choices.steady = not second.result() and second.swept() == first
    return choices


def _enter(choices: Choices, positions: list[Position], answers: list[Any]) -> None:
    for (score, other), answer in zip(positions, answers):
        if type(answer) is int and 0 <= answer <= MOST_DICE:
            choices.table[score][other] = answer
        else:
            choices.bad[score, other] = answer


def win_rate(student: Student, name: str) -> Rate:
    """Return how often NAME beats the baseline, over both seats. Or raise Failure."""
    choices = tabulate(student, name)
    if not choices.steady:
        return estimate(choices)
    choices.insist_legal(always(BASELINE))
    return Rate(Odds(choices.table, always(BASELINE)).mean)


def estimate(choices: Choices) -> Rate:
    """Estimate an unsteady strategy's rate against the baseline, from seeded games.

    Counting wins would be off by about 0.01. We start from the exact rate of its table, and add
    what each choice that differs from the table gains or loses: the same mean, far less noise.
    """
    odds = Odds(choices.table, always(BASELINE))
    [seen] = choices.student.observe("sampled_choices", [(choices.name,)], limits.SLOW)
    made = iter(seen.swept())
    gains = [0.0] * GAMES
    for game, score, other, choice in sample(lambda *_: next(made, None)):
        if not is_legal(choice):
            raise _illegal(choices.name, (score, other), choice, seen)
        if choice != (tabled := choices.table[score][other]):
            gains[game] += odds.after(choice, score, other) - odds.after(tabled, score, other)
    gain = sum(gains) / GAMES
    variance = sum((one - gain) ** 2 for one in gains) / (GAMES - 1)
    return Rate(min(1.0, max(0.0, odds.mean + gain)), (variance / GAMES) ** 0.5)


def _illegal(name: str, position: Position, answer: Any, seen: Seen) -> Failure:
    if seen.trouble:
        failure = seen.student.explain(seen.trouble)
    else:
        whole = type(answer) in (bool, float) and answer in range(MOST_DICE + 1)
        failure = mismatch(answer, int(answer) if whole else BASELINE)
        failure.expected = "an int from 0 to 10"
        if not failure.diagnosis:
            failure.because("illegal-choice", "")
    return dress(failure, seen, ["import hog", f"hog.{name}{position}"], LEGAL)
