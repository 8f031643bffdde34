"""What a course may change. A starter carries it in course.json, beside this file."""

from __future__ import annotations

import json
import os
from typing import Any

DEFAULT_THRESHOLDS = (0.575, 0.585, 0.59)
"""The win rates at which Hog's problem 9 earns 1, 2 and 3 points."""

SETTINGS_PATH = os.path.join(os.path.dirname(__file__), "course.json")


def read_settings() -> dict[str, Any]:
    """Return this copy's rules, thresholds, points and so on, as far as a course has set them."""
    if not os.path.exists(SETTINGS_PATH):
        return {}
    with open(SETTINGS_PATH, encoding="utf-8") as file:
        return dict(json.load(file))


def reaches(rate: float, threshold: float) -> bool:
    """The allowance is for the rounding of floats alone: an even match is 0.5, not 0.49999..."""
    return rate + 1e-12 >= threshold
