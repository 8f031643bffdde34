"""What Hog brings to the grading engine, besides the table in hog_grader.py."""

from __future__ import annotations

from hogkit.grading.assignment import Assignment, Project
from hogkit.grading.results import StyleResult
from hogkit.hog import prompts, questions
from hogkit.hog.lab import flags
from hogkit.hog.rules import read_rules


def _review_style(assignment: Assignment, text: str) -> StyleResult:
    from hogkit.style import review  # Only now: most runs check one problem, and never need it.

    return review(assignment, text)


PROJECT = Project(
    name="hog",
    probes="hogkit.hog.probes",
    style_name="Composition",
    style_points=3,
    oral_points=20,
    review_style=_review_style,
    questions=questions.questions,
    prompts=prompts.callers,
    add_lab_arguments=flags.add_arguments,
    plan_lab=flags.plan,
    given=(
        *("GOAL_SCORE", "BASELINE_NUM_ROLLS", "BACON_MARGIN", "Dice", "Strategy"),
        *("other", "always_roll", "winner", "average_win_rate"),
        *("experiment", "run_experiments", "run"),
        # The classic starter's command line.
        *("get_int", "interactive_dice", "make_interactive_strategy"),
        *("roll_dice_interactive", "take_turn_interactive", "play_interactive"),
    ),
    read_rules=read_rules,
    calls={
        "take_turn": ("roll_dice",),
        "play": ("select_dice", "take_turn"),
        "max_scoring_num_rolls": ("make_averaged", "roll_dice"),
    },
)
