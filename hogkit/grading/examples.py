"""Running the examples in a student's own docstring. They inform, and never decide a mark."""

from __future__ import annotations

from difflib import get_close_matches
from itertools import zip_longest

from hogkit.grading.assignment import Problem
from hogkit.grading.student import Student


def run_examples(student: Student, problem: Problem) -> tuple[int, str]:
    """Return how many examples passed, and what was wrong with the first that didn't."""
    [seen] = student.observe("examples", [(problem.name,)], problem.limit)
    passed, facts = int(seen.facts.get("passed", 0)), seen.facts
    source = _brief(str(facts.get("source", "It")).partition("  #")[0])
    if "unreadable" in facts:
        return passed, f"doctest can't read the examples: {facts['unreadable']}."
    if seen.trouble:
        return passed, f"{source} failed. {student.explain(seen.trouble).what}"
    if "got" not in facts:
        return passed, ""
    want, got = _first_difference(str(facts["want"]).splitlines(), str(facts["got"]).splitlines())
    verb = "ends with" if str(facts["got"]).endswith(f"{got}\n") else "shows"
    return passed, f"{source} should show {_quoted(want)}, but {verb} {_quoted(got)}."


def _first_difference(want: list[str], got: list[str]) -> tuple[str, str]:
    """Return the first wanted line that is missing, and the likeliest line in its place."""
    shown, expected = set(got), set(want)
    missing = [line for line in want if line not in shown]
    others = [line for line in got if line not in expected]
    if not missing or not others:
        return next((p for p in zip_longest(want, got, fillvalue="") if p[0] != p[1]), ("", ""))
    return missing[0], [*get_close_matches(missing[0], others[:100], 1), others[-1]][0]


def _quoted(line: str) -> str:
    """Set off a line of several words from the sentence round it."""
    return f'"{line[:70]}"' if " " in line else _brief(line)


def _brief(text: object) -> str:
    return str(text).strip()[:70] or "nothing"
