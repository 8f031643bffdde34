"""Fictional students' hog.py files: the real starter, with answers.txt typed into it."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection
from importlib import resources
from pathlib import Path
from random import Random

from hogkit import ROOT
from hogstaff.starter.markers import strip_solutions

_ANSWER = re.compile(r"^== (\d) (\S+)\n(.*?)(?=^== |\Z)", re.MULTILINE | re.DOTALL)
_STUB = re.compile(r" *# \*\*\* YOUR CODE HERE \*\*\*\n.*Problem (\d) is not written.*\n")
_DESCRIBE = "*** DESCRIBE YOUR STRATEGY HERE ***"


def student_file(chance: Random, mistakes: Collection[str] = (), last: int = 9) -> str:
    """Return a file with problems 1 to LAST answered, rightly except for the named MISTAKES."""
    chosen = {}
    for number in range(1, last + 1):
        answers = _answers()[number]
        wrong = [text for name, text in answers.items() if name.rstrip("!") in mistakes]
        right = [text for name, text in answers.items() if not name.endswith("!")]
        chosen[number] = chance.choice(wrong or right)
    text = _starter()
    if 9 in chosen:
        description, _, chosen[9] = chosen[9].partition("\n")
        text = text.replace(_DESCRIBE, description.lstrip(" #"))
    return _STUB.sub(lambda stub: chosen.get(int(stub[1]), stub[0]), text)


@functools.cache
def _answers() -> dict[int, dict[str, str]]:
    found: dict[int, dict[str, str]] = {}
    text = (resources.files(__package__) / "answers.txt").read_text(encoding="utf-8")
    for number, name, answer in _ANSWER.findall(text):
        found.setdefault(int(number), {})[name] = answer
    return found


@functools.cache
def _starter() -> str:
    return strip_solutions(Path(ROOT, "hog.py").read_text(encoding="utf-8"))
