"""Problem 3: a strategy that holds when it is ahead."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from hogkit.author import Evidence, Exam, Mistake, Problem, Question, explain
from hogkit.engine.results import Failure
from hogkit.pig.problems import strategy_prompt

AHEAD = "Hold (False) only if oldScore + newScore is above opponentScore. Level is not ahead."


def _rolls_when(model: Callable[[int, int, int], bool]) -> Callable[[Any, Any], bool]:
    return lambda scores, choice: choice is model(*scores[:3])


HOLDING = [
    Mistake("answers-reversed", "True means roll again.", _rolls_when(lambda n, o, p: n + o > p)),
    Mistake("level-holds", "Level is taken for ahead.", _rolls_when(lambda n, o, p: n + o < p)),
    Mistake("ignores-old-score", "oldScore is left out.", _rolls_when(lambda n, o, p: n <= p)),
    Mistake("ignores-new-score", "newScore is left out.", _rolls_when(lambda n, o, p: o <= p)),
]


def _with_leads(exam: Exam, leads: Sequence[int]) -> list[tuple[int, ...]]:
    """Return positions in which holding would leave the player each of LEADS ahead."""
    mine = [(new, old, 50) for new in (5, 6, 9, 15, 26) for old in range(50)]
    mine += exam.draw(
        40, lambda rng: (rng.randint(5, 60), rng.randint(0, 99), rng.randint(100, 200))
    )
    calls = ((new, old, new + old - lead, goal) for new, old, goal in mine for lead in leads)
    return [call for call in calls if 0 <= call[2] < call[3]]


def _sweep_leads(exam: Exam, leads: Sequence[int]) -> None:
    def describe(failure: Failure, call: Any, choice: Any) -> None:
        if failure.diagnosis or failure.traceback:
            return
        # On a narrow range of leads, one mistake can look like another.
        survey = _with_leads(exam, range(-30, 31))
        [seen] = exam.observe("sweep", [("holdIfWinning", survey, {})])
        if not seen.trouble:
            explain(failure, (call, choice), HOLDING, Evidence(zip(survey, seen.swept())))

    calls = _with_leads(exam, leads)
    exam.sweep(
        calls, [new + old <= other for new, old, other, _ in calls], AHEAD, describe=describe
    )


def holds_when_ahead(exam: Exam) -> None:
    """Holds when ahead, and rolls when behind."""
    _sweep_leads(exam, [sign * lead for lead in range(1, 76) for sign in (1, -1)])


def rolls_when_level(exam: Exam) -> None:
    """Rolls when level, but holds when one ahead."""
    _sweep_leads(exam, [0, 1])


QUESTIONS = [
    Question(
        ">>> holdIfWinning(9, 10, 18, 50)",
        "False",
        "9 and 10 make 19, which is ahead of 18, so it holds. False means hold.",
    ),
    Question(
        ">>> holdIfWinning(8, 10, 18, 50)",
        "True",
        "8 and 10 make 18. Level is not ahead, so it rolls. True means roll.",
    ),
]

PROBLEM = Problem(
    3,
    "holdIfWinning(newScore, oldScore, opponentScore, goalScore)",
    [(3, holds_when_ahead), (1, rolls_when_level)],
    questions=QUESTIONS,
    prompt=strategy_prompt("holdIfWinning"),
)
