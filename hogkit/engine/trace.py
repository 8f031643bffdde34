"""Running a failing case again under the tracer, and telling what the student's lines did."""

from __future__ import annotations

import ast
import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from textwrap import dedent
from typing import Any, NamedTuple

from hogkit.engine.outline import Outline, bare_string, first_line, last_line
from hogkit.engine.source import comments_in
from hogkit.engine.student import Observation
from hogkit.terminal import WIDTH, count, wrap
from hogkit.worker import limits

MOST_SHOWN = 8  # In the short form.
MOST_STEPS, MOST_LINES = 60, 5000  # The last steps that are kept, and the lines that may run.
WHOLE = 3 * MOST_LINES  # Steps, for --trace. No line makes more than three.
_LONGEST_TEXT, _CODE_COLUMN, _MOST_BARS = 300, 34, 3
_BELOW = " " * 8 + "→ "
_NEVER_ENDED = ("time", "slow", "memory", "disk", "crash")
# A test's body that leaves no sign of having run, so that it can't be told how the test came out.
_SILENT: tuple[type, ...] = (ast.Global, ast.Nonlocal)
if sys.version_info < (3, 10):
    _SILENT += (ast.Pass, ast.Continue, ast.Break)


class TracedLine(NamedTuple):
    """One step. Its KIND is line, return, raise or stop for a line that has run.

    It is enter for a line that goes into another function, and call for the start of that.
    """

    call: int  # Tells apart the calls that are under way.
    depth: int
    line: int
    turn: Any  # As the probe counts them.
    kind: str
    did: list[str]  # Its calls and prints.
    changed: list[str]
    outcome: str  # Such as "True" or "returns 5".
    held: dict[str, str]  # Every variable, afterwards.

    def values(self, names: Iterable[str]) -> str:
        return ", ".join(f"{name} = {self.held[name]}" for name in names if name in self.held)

    def said(self, room: int = _LONGEST_TEXT) -> str:
        """Return what the line did. To fit the ROOM, its first calls are left out."""
        results = [*map(self.held.get, self.changed), self.outcome.removeprefix("returns ")]
        # After `x = dice()`, the value of x says it all.
        is_plain = len(self.did) == 1 and self.did[0].partition("() gives ")[2] in filter(
            None, results
        )
        did = [] if is_plain or self.kind == "call" else self.did
        parts = list(filter(None, [*did, self.values(self.changed), self.outcome]))
        while len("; ".join(parts)) > room and len(parts) > 1 + bool(self.changed or self.outcome):
            del parts[0]
        return "; ".join(parts)[:_LONGEST_TEXT]


class Trace:
    """What the tracer saw, all of it untrusted. CLEAN is applied to each piece of text."""

    def __init__(self, facts: dict[str, Any], clean: Callable[[str], str] = str) -> None:
        def text(value: object) -> str:
            return clean(str(value)[:_LONGEST_TEXT].replace("\n", " "))

        self.lines = set(map(int, facts["lines"]))  # All that ran.
        self.length, self.left_out = int(facts["length"]), int(facts["left_out"])
        self.cut_short = bool(facts["cut"])  # It ran too many lines.
        self.steps = [
            TracedLine(
                *(int(call), int(depth), int(line), turn, str(kind)),
                *([*map(text, did[:9])], [*map(text, changed[:30])], text(outcome)),
                {text(name): text(shown) for name, shown in [*held.items()][:30]},
            )
            for call, depth, line, turn, kind, did, changed, outcome, held in facts["steps"]
        ]


def plan(
    outline: Outline,
    folded: Collection[str] = (),
    focus: object = None,
    most_steps: int = MOST_STEPS,
) -> dict[str, Any]:
    """Return the tracer's orders. It leaves out the lines of FOLDED, and ends after turn FOCUS."""
    starts, tests = _layout(outline)
    spans = [outline.span(name) for name in folded if name in outline.functions]
    orders = {"starts": starts, "tests": tests, "folded": spans, "focus": focus}
    return {**orders, "most_steps": most_steps, "most_lines": MOST_LINES}


@lru_cache(maxsize=1)
def _layout(outline: Outline) -> tuple[dict[int, int], dict[int, tuple[int, int]]]:
    """Return the first line of each line that continues a statement, and each test's body."""
    starts, tests = {}, {}
    for node in _statements(outline.tree):
        body = getattr(node, "body", [])
        end = first_line(body[0]) - 1 if body else node.lineno if hasattr(node, "cases") else 0
        lines = range(node.lineno + 1, (end or last_line(node)) + 1)
        starts.update(dict.fromkeys(lines, node.lineno))
        is_test = isinstance(node, (ast.If, ast.While)) and end >= last_line(node.test)
        if is_test and not all(isinstance(line, _SILENT) or bare_string(line) for line in body):
            tests[node.lineno] = end + 1, last_line(body[-1])
    return starts, tests


def _statements(top: ast.AST) -> list[ast.stmt]:
    """Return the statements in TOP, the outer ones first."""
    found: list[Any] = [top]
    for node in found:
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            found += getattr(node, field, ())
    return [node for node in found if isinstance(node, ast.stmt)]


def run_again(seen: Observation, orders: dict[str, Any]) -> dict[str, Any] | None:
    """Return the tracer's facts on the case that was SEEN, or None if it won't go the same way.

    Raise KeyError if the worker dies before it can give any.
    """
    student, (probe, case) = seen.student, seen.asked
    hung, student.hung = student.hung, {}  # Traced code is slower, which must shorten no limit.
    try:
        for after_the_rest in (False, True):
            earlier = student.go_back_to(seen) if after_the_rest else ()
            cases = [*((probe, each, None) for each in earlier), (probe, case, orders)]
            again = student.observe("traced", cases, limits.TRACED)[-1]
            facts: dict[str, Any] = again.facts.pop("trace")
            if facts["cut"] or _is_same(seen, again):
                return facts
    finally:
        student.hung = hung
    return None


def _is_same(seen: Observation, again: Observation) -> bool:
    if seen.trouble and again.trouble:
        kinds = {seen.trouble.kind, again.trouble.kind}
        return seen.trouble.type == again.trouble.type and (
            len(kinds) == 1 or kinds <= set(_NEVER_ENDED)
        )
    # A function that is printed shows its address.
    return len({re.sub(r"0x\w+", "", json.dumps(each.facts)) for each in (seen, again)}) == 1


class Telling:
    """A TRACE of the file in OUTLINE, in words."""

    def __init__(self, trace: Trace, outline: Outline) -> None:
        self.trace, self.outline = trace, outline
        self.starts = _layout(outline)[0]
        self.steps = [self._ended(step) for step in trace.steps if not self._is_routine(step)]

    def _ended(self, step: TracedLine) -> TracedLine:
        """A line must not seem to return None, where its function only runs out of lines."""
        runs_out = step.outcome == "returns None" and "return" not in self._source(step.line)
        return step._replace(outcome="the function ends, and gives None") if runs_out else step

    def _is_routine(self, step: TracedLine) -> bool:
        """Whether it is an assert that held, or a def or an import."""
        quiet = step.kind == "line" and not step.said()
        routine = r"(assert|def|class|import|from)\b|[@\"']"
        return quiet and bool(re.match(routine, self._source(step.line).lstrip()))

    def _source(self, line: int) -> str:
        return "".join(self.outline.lines[line - 1 : line])[:_LONGEST_TEXT].expandtabs(4)

    def _code(self, step: TracedLine) -> str:
        """Return the statement without its comments, and with half of its indentation."""
        if step.kind == "call":
            return "".join(step.did)
        lines = [self._source(step.line)]
        while self.starts.get(step.line + len(lines)) == step.line and len(lines) < 9:
            lines.append(self._source(step.line + len(lines)))
        codes = (next((comment.before for comment in comments_in(line)), line) for line in lines)
        margin = " " * min((len(lines[0]) - len(lines[0].lstrip())) // 2, 12)
        return (margin + " ".join(filter(None, map(str.strip, codes))))[:_LONGEST_TEXT]

    def for_a_page(self) -> list[list[Any]]:
        """Return each step as its line, its depth, its code, what it did, and the variables."""
        rows: list[list[Any]] = [[0, 0, "", text, ""] for text in self._opening()]
        for step in self.steps:
            held = step.values(step.held)[:_LONGEST_TEXT]
            rows.append([step.line, step.depth, self._code(step), step.said(), held])
        return rows + [[0, 0, "", text, ""] for text in self._closing()]

    def whole(self) -> list[str]:
        steps = self.steps[: MOST_STEPS if self.trace.cut_short else None]
        return [*self._opening(), *self._rows(steps, None), *self._closing()]

    def short(
        self, own: Collection[str], line: int, focus: object = None, prints: bool = False
    ) -> list[str]:
        """Return the few steps that say most: those of OWN functions, LINE and the turn FOCUS.

        Lines that only print are the first to go, unless the failure is about PRINTS.
        """
        steps, last_of = self.steps, {step.call: step for step in self.steps}

        def is_telling(step: TracedLine) -> bool:
            is_placed = bool(self.outline.function_at(step.line)) or line == step.line
            return is_placed and (step.kind != "enter" or last_of[step.call] is step)

        def does_more(step: TracedLine) -> bool:
            return prints or step.kind != "line" or not re.match(r" *print\(", self._code(step))

        def is_chief(step: TracedLine) -> bool:
            end = last_of[step.call]
            is_own = self.outline.function_at(step.line) in own and "lambda" not in end.outcome
            return is_own or end.kind != "return" or not step.depth

        # With only a few steps of its own, a function has left the work to a helper.
        for is_worth_it, least in ((is_telling, 1), (does_more, 1), (is_chief, 4)):
            kept = list(filter(is_worth_it, steps))
            steps = kept if len(kept) >= least else steps
            start = next((n for n, step in enumerate(steps) if step.turn == focus), 0)
            if len(steps) - start <= MOST_SHOWN:
                break
        if not steps:
            return []
        chosen = sorted(
            [*dict.fromkeys(_by_worth(steps, start, line, self._code(steps[-1])))][:MOST_SHOWN]
        )
        gaps = {n for n in chosen if n - 1 not in chosen and (n or self.trace.left_out)}
        rows = self._rows([steps[n] for n in chosen], {id(steps[n]) for n in gaps})
        return [*rows, *self._closing()]

    def _opening(self) -> list[str]:
        left_out = self.trace.left_out
        return [f"… {count(left_out, 'earlier step')} left out"] if left_out else []

    def _closing(self) -> list[str]:
        ran = f"{self.trace.length - 1:,}"
        return [f"… and so on: it was followed for {ran} lines"] if self.trace.cut_short else []

    def _rows(self, steps: Sequence[TracedLine], after_gaps: Collection[int] | None) -> list[str]:
        """Lay STEPS out. A short form gives the ids of those that come AFTER_GAPS."""
        least = min((step.depth for step in steps), default=0)
        codes = ["| " * min(step.depth - least, _MOST_BARS) + self._code(step) for step in steps]
        codes = dedent("\n".join(codes)).split("\n")
        column = max((len(code) for code in codes if len(code) <= _CODE_COLUMN), default=0)
        rows, room = [], WIDTH - 2
        for step, code in zip(steps, codes):
            if after_gaps and id(step) in after_gaps:
                held = self._before(step).values(self._of_note(codes))
                is_first = step is steps[0] and held
                whole_pairs = held.replace(" = ", "≡≡≡")
                text = "\n".join(wrap(f"with {whole_pairs}", "   …  ", room)[:2]).rstrip(",")
                rows += text.replace("≡≡≡", " = ").split("\n") if is_first else ["   …"]
            said = step.said(_LONGEST_TEXT if after_gaps is None else room - len(_BELOW))
            row = f"{step.line:>4}  {code}"
            if not said or len(beside := f"{row:{column + 6}}  → {said}") <= room:
                rows.append(beside if said else _cut(row, room))
            else:
                rows += [_cut(row, room), *wrap(said, _BELOW, room)]
        return rows

    def _of_note(self, codes: Sequence[str]) -> list[str]:
        """Return the names in CODES, with those whose values change coming first."""
        changing = {name for step in self.steps if step.kind != "call" for name in step.changed}
        names = dict.fromkeys(re.findall(r"\w+", " ".join(codes)))
        return sorted(names, key=lambda name: name not in changing)

    def _before(self, step: TracedLine) -> TracedLine:
        """Return the last step of the same call before STEP, or else what STEP leaves unchanged."""
        steps = self.steps
        earlier = steps[: next(n for n, each in enumerate(steps) if each is step)]
        unchanged = {name: shown for name, shown in step.held.items() if name not in step.changed}
        same = (each for each in reversed(earlier) if each.call == step.call)
        return next(same, step._replace(held={} if step.kind == "call" else unchanged))


def _by_worth(steps: Sequence[TracedLine], start: int, line: int, last: str) -> Iterator[int]:
    """Yield places in STEPS: the end, LINE, the turn that has its START there, then the latest.

    With no turn, some of the steps that set the variables of the LAST line come before those.
    """
    places = range(len(steps))[::-1]
    yield places[0]
    yield from [n for n in places if steps[n].line == line][:1]
    if start:
        # The turn is over when its loop comes round again.
        own = [n for n in places[::-1][start:] if steps[n].call == steps[start].call]
        again = (n for before, n in zip(own, own[1:]) if steps[n].line < steps[before].line)
        turn = range(start, next(again, places[0]) + 1)
        changes = [(n, {*map(steps[n].held.get, steps[n].changed)}) for n in turn]
        yield start
        yield from (n for n, values in changes if values & {"True", "False"})
        yield from (n for n, values in changes if values)
        yield from reversed(turn)
    else:
        names = set(re.findall(r"\w+", last))
        yield from places[-1:] if steps[0].kind == "call" else ()
        yield from [n for n in places if names.intersection(steps[n].changed)][:3]
    yield from places


def _cut(row: str, room: int) -> str:
    return row if len(row) <= room else row[: room - 1] + "…"
