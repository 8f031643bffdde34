"""Problem 2: a strategy that lets a person choose."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hogkit.author import Exam, Mistake, Problem, Question, Trial
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.pig.problems import strategy_prompt
from hogkit.pig.problems.labels import numbers_in, plain

TYPING = "human returns False (hold) for the answer h, and True (roll) for anything else."
SHOWING = "Before it asks, human shows this turn's points, the player's score and the opponent's."


def _typing(model: Callable[[str], bool]) -> Callable[[Any, Observation], bool]:
    return lambda case, seen: seen.value is model(case[1])


HUMAN = Trial(
    "human",
    lambda scores, typed: [
        "import pig",
        f"pig.human{scores}  # Then {f'type {typed} and ' if typed else 'just '}press Enter.",
    ],
    [
        Mistake("answers-reversed", "True means roll again.", _typing(lambda typed: typed == "h")),
        Mistake(
            "only-r-rolls",
            "Only one particular answer rolls, but anything other than h should.",
            _typing(lambda typed: typed == "r"),
        ),
        Mistake(
            "returns-the-answer",
            "What was typed is returned, but True or False is needed.",
            lambda case, seen: seen.value == case[1],
        ),
    ],
)


def _scores(rng: Any) -> tuple[int, ...]:
    return rng.randint(5, 19), rng.randint(20, 39), rng.randint(60, 79), rng.choice((80, 100))


def obeys_the_answer(exam: Exam) -> None:
    """Holds for h, and rolls for anything else."""

    def judge(case: Any, seen: Observation) -> None:
        seen.result()
        if seen.facts["prompts"] != 1:
            asked = "asked again" if seen.facts["prompts"] else "never called input()"
            raise Failure(f"human should ask once; yours {asked}.")
        exam.expect(seen, case[1] != "h")

    # The answer counts even when the player is behind, ahead or past the goal.
    positions = [(9, 12, 30, 50), (9, 0, 0, 50), (20, 40, 10, 50), *exam.draw(2, _scores)]
    typed = ["h", "r", "", "x", "roll", "y", "n", "1", "oh"]
    exam.verify(HUMAN, [(scores, t) for scores in positions for t in typed], judge, TYPING)


def shows_the_scores(exam: Exam) -> None:
    """Shows the scores before it asks."""

    def judge(case: Any, seen: Observation) -> None:
        seen.result()
        new, old, other, _ = case[0]
        shown = set(numbers_in(plain(str(seen.facts.get("shown", "")))))
        # Any two of these give the third.
        if other not in shown or len(shown & {new, old, new + old}) < 2:
            missing = ", ".join(str(n) for n in (new, old, other) if n not in shown)
            raise Failure(f"What is shown before the question leaves out {missing}.")

    positions = [(9, 12, 30, 50), *exam.draw(3, _scores)]
    exam.verify(Trial("human", HUMAN.show), [(scores, "h") for scores in positions], judge, SHOWING)


QUESTIONS = [
    Question(
        "The player types h.\n>>> human(9, 0, 0, 50)",
        "False",
        "A strategy answers the question 'roll again?', and h means hold.",
    ),
    Question("The player types banana.\n>>> human(9, 0, 0, 50)", "True", "Anything but h rolls."),
]

PROBLEM = Problem(
    2,
    "human(newScore, oldScore, opponentScore, goalScore)",
    [(3, obeys_the_answer), (1, shows_the_scores)],
    questions=QUESTIONS,
    prompt=strategy_prompt("human"),
)
