"""What Pig brings to the grading engine, besides the table in pig_grader.py."""

from __future__ import annotations

from hogkit.grading.assignment import Assignment, Project
from hogkit.grading.results import StyleResult
from hogkit.pig import lab, prompts, questions


def _review_style(assignment: Assignment, text: str) -> StyleResult:
    from hogkit.style import review  # Only now: most runs check one problem, and never need it.

    return review(assignment, text)


PROJECT = Project(
    name="pig",
    probes="hogkit.pig.probes",
    style_name="Style",
    style_points=6,
    review_style=_review_style,
    questions=questions.questions,
    prompts=prompts.callers,
    add_lab_arguments=lab.add_arguments,
    plan_lab=lab.plan,
    calls={"turn": ("rollDice", "getScore"), "play": ("turn",), "main": ("play",)},
    given=(
        *("Strategy", "alwaysHold", "alwaysRoll", "settings"),
        # The command line of an earlier starter.
        *("findStrategies", "readFlags", "runCommandLine"),
    ),
)
