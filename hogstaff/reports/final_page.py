"""A summary with the grader's findings and the code: as a page, a comment, or in the file."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from hogkit.engine import report
from hogkit.engine.results import BLOCKED, Result
from hogkit.terminal import harmless, wrap
from hogstaff import cached_property
from hogstaff.pages import render
from hogstaff.record import RIGHT, Annotations, MarkedClass, Pair
from hogstaff.reports.feedback import marked_code, page_facts, remarks, verdicts
from hogstaff.reports.summary import LATENESS, MarkSummary

_SHARED = (
    "This goes to the whole group, so it leaves out what belongs to one student, such as an oral "
    "mark. Your own total is in the course's gradebook."
)
_END = "End of the feedback."
_NO_TOTAL = "There is no total yet, which is not a 0. Ask the course staff what is missing."


class MarkedWork:
    """One submission's code and findings, laid out once for all of its students."""

    def __init__(self, marked: MarkedClass, pair: Pair | None) -> None:
        self.pair, self._course = pair, marked.course
        self._title = f"{marked.game.capitalize()} final marks"
        self._result = pair.outcome.result if pair else None
        self._reason = pair.reason if pair else ""
        self._staff = Annotations(pair) if pair else None
        self._said = list(_from_staff(self._staff)) if self._staff else []
        course = self._course.name, self._course.late_policy
        self.facts = (pair and page_facts(pair), *course, self._said)

    @cached_property
    def _source(self) -> str:
        return self.pair.source if self.pair else ""

    @cached_property
    def _notes(self) -> dict[int, list[str]]:
        staff = self._staff
        return remarks(self._result, staff.waived, staff.comments) if staff else {}

    @cached_property
    def _html(self) -> dict[str, str]:
        found = verdicts(self._result, self._source) if self._result else ""
        return {"verdicts": found, "code": marked_code(self._source, self._notes)}

    def page(self, summary: MarkSummary) -> str:
        return render(
            "hogstaff.reports/final.html",
            title=self._title,
            course=self._course.name,
            summary=summary,
            remarks=self._remarks(summary),
            said=self._said,
            **self._html,
        )

    def annotated(self, summary: MarkSummary) -> str:
        """Return the file, which still runs as it did, with the feedback in comments."""
        lines = [
            *self._text(summary),
            "",
            "Line numbers are those of the file without this feedback.",
            "",
        ]
        return "\n".join([*_comments(lines), *self._remarked_code()])

    def as_comment(self, summary: MarkSummary, typed: str) -> str:
        """Return HTML for Moodle: what staff TYPED, and then this in place of an earlier one."""
        theirs = re.sub(rf"(?s)\s*(<pre>)?{self._title}: .*?{_END}(</pre>)?", "", typed)
        text = html.escape(harmless("\n".join([*self._text(summary), "", _END])), quote=False)
        # In ASCII, since the worksheet keeps its own encoding.
        return f"{theirs}<pre>{text.encode('ascii', 'xmlcharrefreplace').decode()}</pre>"

    def _text(self, summary: MarkSummary) -> list[str]:
        lines = [f"{self._title}: {summary.name}", ""]
        for label, points, why in summary.lines:
            lines += wrap(why, f"{label:<13}{points:>13}  ")
        lines += [f"{'Total':<13}{summary.total:>13}"] if summary.total else []
        for text in self._remarks(summary):
            lines += ["", *wrap(text)]
        if summary.note:
            lines += ["", "A note from the course staff:"]
            lines += [line for part in summary.note.split("\n") for line in wrap(part, "  ")]
        lines += ["", "From the course staff, on your code:"] if self._said else []
        for line, text in self._said:
            lines += wrap(text, f"  Line {line}: " if line else "  ")
        return [*lines, *(_findings(self._result) if self._result else ())]

    def _remarks(self, summary: MarkSummary) -> list[str]:
        about_total = _SHARED if summary.is_shared else "" if summary.total else _NO_TOTAL
        late = any(line.label == LATENESS for line in summary.lines)
        policy = self._course.late_policy if late else ""
        entry = summary.pseudonym and f"In the class contest, your entry is {summary.pseudonym}."
        return list(filter(None, [about_total, self._reason, policy, entry]))

    def _remarked_code(self) -> Iterator[str]:
        notes, before = self._notes, ""
        for number, line in enumerate(self._source.split("\n"), 1):
            # Nothing may stand after a backslash.
            for note in () if before.endswith("\\") else notes.get(number, ()):
                # If this line is inside a string, neither a quote nor a backslash may end it.
                text = harmless(note).replace("\\", "/").replace('""', '" "').replace("''", "' '")
                yield from _comments(wrap(text, f"FEEDBACK, line {number}: "))
            yield (before := line)


def _from_staff(staff: Annotations) -> Iterator[tuple[int, str]]:
    """Yield each comment and ruling, with its line if it has one."""
    yield from ((one.line, f"{one.text} ({one.by})") for one in staff.comments)
    for one in staff.waived:
        yield one.line, "Waived: " + re.sub(r" \([^()]*\)$", "", one.message)  # Without its price.
    for subject, check in staff.checks.items():
        if ruling := staff.ruling(subject):
            verdict = "passes" if ruling == RIGHT else "fails"
            yield 0, f"Check {check.number} ({check.label}) was left for a TA, and it {verdict}."


def _comments(lines: list[str]) -> list[str]:
    return [f"# {line}".rstrip() for line in harmless("\n".join(lines)).split("\n")]


def _findings(result: Result) -> Iterator[str]:
    """Yield the reason for each point that the grader did not give."""
    for note in result.notes:
        yield from ["", *wrap(note)]
    if result.refusal:
        yield from ["", "The file could not be run.", *report.failure_lines(result.refusal, "  ")]
        return
    for problem in (problem for problem in result.problems if problem.failure):
        yield from ["", f"Problem {problem.number}, {problem.name}: {report.show_total(problem)}"]
        if problem.status == BLOCKED:
            yield from wrap(report.blocked_text(problem), "  ")
            continue
        shown: list[str] = []
        for check in problem.checks:
            if check.failure:
                lines = report.failure_lines(check.failure, "    ", to_paste=False)
                lost = report.show_points(check.points - check.max_points)
                yield from wrap(f"Check {check.number} ({lost}): {check.label}", "  ")
                yield from ["    The same."] if lines == shown else lines
                shown = lines
    if result.style and (lines := report.style_lines(result.style)):
        yield from ["", result.style.name, *lines]
