"""Running the examples in a student's own docstring. They inform, and never decide a mark."""

from __future__ import annotations

from hogkit.grading.assignment import Problem
from hogkit.grading.student import Student


def parse(docstring: str) -> list[tuple[str, list[str]]]:
    """Return each example's source and its expected lines. doctest is too slow to import."""
    examples: list[tuple[list[str], list[str]]] = []
    inside = False
    for line in docstring.split("\n"):
        text = line.strip()
        if text.startswith(">>>"):
            examples.append(([text[3:].strip()], []))
            inside = True
        elif not text:
            inside = False
        elif inside and text.startswith("... ") and not examples[-1][1]:
            examples[-1][0].append(text[4:])
        elif inside:
            examples[-1][1].append(text)
    found = [("\n".join(source), wanted) for source, wanted in examples]
    return [(source, wanted) for source, wanted in found if source[:1] not in ("", "#")]


def run_examples(student: Student, problem: Problem) -> tuple[int, str]:
    """Return how many examples passed, and what was wrong with the first that didn't."""
    [seen] = student.observe("docstring", [(problem.name,)])
    examples = parse(str(seen.facts.get("text", "")))
    if not examples:
        return 0, ""
    cases = [(source, _raises(wanted)) for source, wanted in examples]
    observed = student.observe("example", cases, problem.limit)
    if student.loaded:
        student.observe("end_examples", [()])
    for passed, ((source, wanted), seen) in enumerate(zip(examples, observed)):
        if seen.trouble:
            return passed, f"{source} failed. {student.explain(seen.trouble).what}"
        if _raises(wanted):
            wanted = [wanted[-1].partition(":")[0]]
        if missing := _first_missing(wanted, seen.printed):
            last = seen.printed.strip().rpartition("\n")[2][:70] or "nothing"
            return passed, f"{source} should show {missing}, but ends with {last}."
    return len(examples), ""


def _raises(wanted: list[str]) -> bool:
    return bool(wanted) and wanted[0].startswith("Traceback")


def _first_missing(wanted: list[str], printed: str) -> str:
    """Look for the wanted lines in order, ignoring debug prints between them, and 3.0 against 3."""
    lines = map(_plain, printed.split("\n"))
    return next(
        (w for w in wanted if w not in ("...", "<BLANKLINE>") and _plain(w) not in lines), ""
    )


def _plain(line: str) -> list[str]:
    return [word.removesuffix(".0") for word in line.split()]
