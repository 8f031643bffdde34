"""The files in DIR/oral. What students see and what only their TA sees never share one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from hogkit.engine import report
from hogkit.terminal import listed
from hogstaff.course.rubric import bands
from hogstaff.formats.downloads import key_for
from hogstaff.formats.people import typed_key
from hogstaff.oral import timetable
from hogstaff.oral.ask.failure import failed
from hogstaff.oral.ladder import OralPaper
from hogstaff.oral.papers import Shared, paper_for, sitting
from hogstaff.oral.program import LONGEST_LINE
from hogstaff.oral.question import TICK, spanning
from hogstaff.outputs import Outputs
from hogstaff.pages import render, with_links
from hogstaff.pool import progress_bar
from hogstaff.record import GRADED, Booking, MarkedClass, Pair
from hogstaff.similar import SOLUTION

FOLDER = "oral"
INDEX = f"{FOLDER}/index.html"
TIMES = f"{FOLDER}/times.csv"
_OURS = ("ta-*.html", "keys-*.html", "calendar-*.ics", "pairs/*.html", "keys/*.html", "times.csv")
_MOST_PASSAGES = 3


class TaFiles(NamedTuple):
    sheets: str
    keys: str
    calendar: str


class IndexLine(NamedTuple):
    key: str
    names: str
    when: str
    late: bool
    remark: str


def ta_files(name: str) -> TaFiles:
    stem = key_for(typed_key(name).replace(" ", "-"))
    return TaFiles(f"ta-{stem}.html", f"keys-{stem}.html", f"calendar-{stem}.ics")


@dataclass
class SheetWriter:
    outputs: Outputs
    marked: MarkedClass
    bookings: Mapping[str, Booking]
    shared: Shared

    def write_all(self, groups: Mapping[str, Sequence[Pair]], before: Iterable[Booking]) -> None:
        """Bring every file up to date, holding one TA's sheets in memory at a time.

        BEFORE are the times as they were, which a TA's calendar may still have.
        """
        for ta, events in timetable.calendars(self.marked, self.bookings, before).items():
            self.outputs.write(f"{FOLDER}/{ta_files(ta).calendar}", events)
        index: dict[str, list[IndexLine]] = {}
        with progress_bar("Writing sheets", len(self.marked.pairs)) as advance:
            for ta, pairs in groups.items():
                index[ta] = self._write_for(ta, pairs)
                advance(len(pairs))
        if booked := self._in_order_of_time(self.marked.pairs):
            self.outputs.write(TIMES, timetable.table(self.marked.course, booked, self.bookings))
        self._write_page("index.html", "index", index=index, ta_files=ta_files, timed=bool(booked))
        # So that nobody prints a sheet for a pair or a TA who has gone.
        for pattern in _OURS:
            self.outputs.remove_stale(f"{FOLDER}/{pattern}")

    def _in_order_of_time(self, pairs: Sequence[Pair]) -> list[Pair]:
        booked = [pair for pair in pairs if pair.key in self.bookings]
        return sorted(booked, key=lambda pair: self.bookings[pair.key].slot.start)

    def _write_page(self, name: str, template: str, **values: object) -> None:
        name, page = f"{FOLDER}/{name}", render(f"hogstaff.oral/{template}.html", **values)
        directory = self.outputs.directory
        self.outputs.write(name, with_links(page, name, directory) if name == INDEX else page)

    def _write_for(self, ta: str, pairs: Sequence[Pair]) -> list[IndexLine]:
        files, booked = ta_files(ta), self._in_order_of_time(pairs)
        lines, sheets, keys = [], [], []
        for pair in booked + [pair for pair in pairs if pair.key not in self.bookings]:
            line, sheet, key = self._pair(pair, ta)
            self._write_page(f"pairs/{pair.key}.html", "print", title=line.names, parts=[sheet])
            title = f"key for {line.names}"
            self._write_page(f"keys/{pair.key}.html", "print", title=title, parts=[key])
            lines.append(line)
            sheets.append(sheet)
            keys.append(key)
        self._write_page(files.sheets, "print", title=f"{ta}'s students", parts=sheets)
        self._write_page(files.keys, "print", title=f"{ta}'s keys", parts=keys, lines=lines)
        return lines

    def _pair(self, pair: Pair, ta: str) -> tuple[IndexLine, Markup, Markup]:
        outcome, students = pair.outcome, sitting(pair)
        paper = paper_for(pair)
        assert paper, "Questions are set before sheets are written."
        lost = sorted(failed(outcome.result), key=lambda problem: problem.number)
        status = "" if outcome.state == GRADED else outcome.status
        numbers = ", ".join(str(problem.number) for problem in lost)
        line = IndexLine(
            pair.key,
            listed(student.name for student in students),
            str(self.bookings[pair.key].slot) if pair.key in self.bookings else "",
            pair.late,
            status or (numbers and f"Lost points on {numbers}"),
        )
        both = {"names": line.names, "students": students, "tick": TICK}
        # The students' template is given nothing that it must not show.
        sheet = render(
            "hogstaff.oral/sheet.html",
            **both,
            filename=pair.file.name,
            rules=[rule.sentence for rule in self.marked.course.rules.special.values()],
            rounds=[[question.text for question in row] for row in paper.rounds],
            source=_printable(pair.source),
            shown=paper.shown,
            marked={n: () for row in paper.rounds for question in row for n in question.lines},
        )
        key = render(
            "hogstaff.oral/key.html",
            **both,
            line=line,
            ta=ta,
            status=status,
            result=outcome.result,
            lost=lost,
            paper=paper,
            shared=self._why(pair, paper),
            bands=bands(self.marked.assignment.oral_points),
            report=report,
        )
        return line, Markup(sheet), Markup(key)

    def _why(self, pair: Pair, paper: OralPaper) -> str:
        """Tell the TA of the passages that PAIR shares, and which questions are on them."""
        passages = self.shared.get(pair.key, ())[:_MOST_PASSAGES]
        if not passages:
            return ""
        spans = [range(passage.first, passage.last + 1) for passage in passages]
        by_other: dict[str, list[str]] = {}
        for span, passage in sorted(zip(spans, passages), key=lambda both: both[0].start):
            by_other.setdefault(passage.other, []).append(spanning(span))
        names = {other.key: f"the work of {other.name}" for other in self.marked.pairs}
        names[SOLUTION] = "our solution"  # Any other name is that of an earlier term's file.
        alike = "; ".join(f"{listed(s)} with {names.get(o, o)}" for o, s in by_other.items())
        lines = {line for span in spans for line in span}
        if all(lines.intersection(question.lines) for question in paper.rounds[-1]):
            return f"This file shares {alike}. Question {len(paper.rounds)} is on that code."
        return (
            f"This file shares {alike}. In place of the last question, have each of them explain "
            f"a part of {spanning(spans[0])}."
        )


def _printable(source: str) -> str:
    lines = source.split("\n")
    return "\n".join(s if len(s) <= LONGEST_LINE else s[:LONGEST_LINE] + "…" for s in lines)
