"""Problems of a course's own: the one in the docs, and a plain one for Hog."""

import re

from helpers import ROOT, edited

_MANUAL = (ROOT / "docs" / "problems.md").read_text(encoding="utf-8")
COUNT_BUSTS, _CHECK = re.findall(r"(?s)```python\n(.*?)```", _MANUAL)
WITH_A_CHECK = edited(
    COUNT_BUSTS,
    ("PROBLEM =", f"{_CHECK}\n\nPROBLEM ="),
    ("    title=", "    checks=[(1.5, any_rolls)],\n    title="),
)

DIGIT_SUM = '''from hogkit import Problem

BASE = 10


def last_digit(score):
    return score % BASE


def digit_sum(score: int) -> int:
    """Return the sum of the digits of SCORE, which is below 100."""
    return score // BASE + last_digit(score)  # A secret remark.


PROBLEM = Problem.of(digit_sum, "hog", points=2, cases=range(100))
'''
