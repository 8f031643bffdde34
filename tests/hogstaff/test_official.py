"""The official run follows the course, and its fingerprint follows what changes a result."""

import argparse
from dataclasses import replace
from decimal import Decimal

import pytest

from hogkit.hog.rules import CLASSIC
from hogstaff.course import Course
from hogstaff.marking.official import PYTHON, Official

OTHER_RULES = replace(CLASSIC, hog_wild=replace(CLASSIC.hog_wild, name="sum-multiple 5"))


def fingerprint(game, seed="seed", **settings):
    return Official(seed, Course(**settings), (), {}).fingerprint(game)


@pytest.mark.parametrize(
    ("settings", "games"),
    [
        ({"seed": "other"}, {"hog", "pig"}),
        ({"points": {"play": 9}}, {"hog", "pig"}),
        ({"points": {"style": 1}}, {"hog", "pig"}),
        ({"thresholds": (0.5, 0.6, 0.7)}, {"hog"}),
        ({"rules": OTHER_RULES}, {"hog"}),
        ({"points": {"oral": 0}}, set()),
        ({"name": "CS 101", "deadline": "Friday", "late_penalty": Decimal("0.1")}, set()),
    ],
)
def test_a_setting_regrades_only_the_games_whose_marks_it_can_change(settings, games):
    changed = {
        game for game in ("hog", "pig") if fingerprint(game, **settings) != fingerprint(game)
    }
    assert changed == games


@pytest.mark.parametrize(("python", "warned"), [(PYTHON, False), ("3.99", True)])
def test_staff_hear_if_another_python_marks_than_the_course_names(tmp_path, capsys, python, warned):
    args = argparse.Namespace(uncontained=True, seed=None)
    Official.from_args(args, tmp_path, Course(python=python))
    assert (f"this is Python {PYTHON}" in capsys.readouterr().err) == warned
