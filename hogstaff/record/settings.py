"""What a record was told once and keeps: the course, the problems, and where its inputs are."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from hogkit.author import Problem
from hogkit.engine.assignment import Assignment, load_assignment
from hogkit.hog.rules import Rules
from hogkit.pig.rules import CLASSIC
from hogkit.records import replace
from hogstaff import StaffError
from hogstaff.course import Course, read_course
from hogstaff.course.rules.pig import scoring
from hogstaff.course.yaml_file import read_text
from hogstaff.formats.sheets import read_bytes
from hogstaff.notices import some
from hogstaff.record.database import Record, no_class


class Input(NamedTuple):
    """Where a file is, and what it held. A folder that is moved or copied with it still has it."""

    relative: str  # To the marks folder.
    absolute: str
    digest: str = ""

    @classmethod
    def at(cls, record: Record, path: Path) -> Input:
        absolute, home = path.parent.resolve() / path.name, record.directory.resolve()
        # On Windows, no relative path leads to another drive.
        relative = os.path.relpath(absolute, home) if absolute.drive == home.drive else absolute
        return cls(Path(relative).as_posix(), str(absolute))

    def path(self, record: Record) -> Path:
        if not self.relative.startswith("../"):
            return record.directory / self.relative
        near = Path(os.path.normpath(record.directory.resolve() / self.relative))
        # A copy of a term's folder must not fall back on the original's file, once it had its own.
        last = record.get("found at", {}).get(self.relative, self.absolute)
        path = near if near.exists() else Path(last)
        return path.relative_to(Path.cwd()) if self._is_nearby(record, path) else path

    def _is_nearby(self, record: Record, path: Path) -> bool:
        return not record.directory.is_absolute() and Path.cwd() in path.parents

    def is_there(self, record: Record) -> bool:
        """Say so, once, if the file has gone."""
        path, gone = self.path(record), set(record.get("gone", ()))
        if not path.exists() and self.relative not in gone:
            record.news.append(f"{path} is gone. What it held when it was last read still counts.")
        gone = gone - {self.relative} if path.exists() else gone | {self.relative}
        record.set("gone", sorted(gone))
        if path.exists():
            found = {self.relative: str(path.parent.resolve() / path.name)}
            record.set("found at", record.get("found at", {}) | found)
        return path.exists()

    def renewed(self, record: Record) -> Input:
        """Return this with the digest of what the file holds now, a copy of which is kept."""
        if self.digest and not self.is_there(record):
            return self
        return self._replace(digest=record.keep(read_bytes(self.path(record))))


def course_of(record: Record) -> Course:
    data = record.get("course")
    with record.reading():
        return Course.from_data(data) if data else Course()


def tell_course(record: Record, path: Path | None, table: Assignment) -> None:
    """Follow the course file at PATH or else, if it has been edited, the last that was given."""
    known, before = record.get("course file"), record.get("course")
    if path:
        file = Input.at(record, path).renewed(record)
    elif known and _is_edited(record, file := Input(*known).renewed(record), Input(*known)):
        path = file.path(record)
    else:
        return
    course = read_course(path, table, course_of(record).problems)
    old, new = course_of(record).typed, course.typed
    changes = [
        f"{it} was {old[it]}, and is now {new[it]}" for it in new if old.get(it, new[it]) != new[it]
    ]
    if before and changes:
        record.news.append(f"The course has changed, in {path}: {some(changes)}.")
    record.set("course", course.to_data())
    record.set("course file", file)
    record.set("course doubt", None)


def _is_edited(record: Record, file: Input, known: Input) -> bool:
    """Whether the course FILE has changed, or a problem's file that it names."""
    problems = _problem_files(record).items() if file.path(record).exists() else ()
    edits = (read_text(path, "Python file") != text for path, text in problems if path.is_file())
    return file.digest != known.digest or any(edits)


def _problem_files(record: Record) -> dict[Path, str]:
    """Return what each of the course's own problems held, by its path."""
    file, problems = record.get("course file"), (record.get("course") or {}).get("problems", ())
    return {Input(*file).path(record).parent / name: text for name, text in problems if file}


def table_of(record: Record) -> Assignment:
    """Return the problems and points that the class was marked by, whatever this kit has."""
    table = record.get("table")
    if not table:
        raise no_class(record.directory)
    with record.reading():
        project = load_assignment(table["game"]).project
        project = replace(project, style_points=table["style"], oral_points=table["oral"])
        problems = [
            Problem(number, f"{name}()", [(points, lambda _: None)], calls=calls)
            for number, name, points, calls in table["problems"]
        ]
        return Assignment(project, problems)


def table_data(table: Assignment) -> dict[str, Any]:
    problems = [[p.number, p.name, p.points, list(p.calls)] for p in table.problems]
    parts = {"style": table.style_points, "oral": table.oral_points}
    return {"game": table.game, "problems": problems, **parts}


def tell_checks(record: Record, table: Assignment, checks: str) -> None:
    """From now on the class is marked by TABLE, and by the code whose digest is CHECKS."""
    if record.get("table"):
        marked = course_of(record).applied_to(table_of(record))
        if marked.game != table.game:
            theirs = f"{record.directory} holds the marks for {marked.game.capitalize()}"
            raise StaffError(f"{theirs}. Give --out another folder.")
        usual = (problem.name for problem in marked.marked if not problem.solution)
        if lacking := [name for name in usual if not table.find(name)]:
            raise StaffError(
                f"{record.directory} is marked on {some(lacking)} too, which this copy of the kit "
                "doesn't have. Use the copy that marked it, or give --out another folder."
            )
    record.set("table", table_data(table))
    record.set("checks", checks)


def fingerprint(record: Record, assignment: Assignment) -> str:
    """Return text that changes with whatever a file's result does: not with a due date."""
    rules = assignment.rules
    if isinstance(rules, Rules):
        rules = [rules.choice, rules.thresholds]
    else:  # The classic Pig adds nothing, as in records from before it had a choice.
        rules = None if scoring(rules) == scoring(CLASSIC) else scoring(rules)
    points = [*(problem.points for problem in assignment.problems), assignment.style_points]
    facts = [*map(record.get, ("checks", "seed")), rules, [*map(float, points)], assignment.python]
    facts += ["style by hand"] if assignment.style_by_hand else []
    if any(problem.solution for problem in assignment.problems):
        facts += course_of(record).marked_by(assignment.game)[1:]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def rosters_told(record: Record) -> list[tuple[Input, bool]]:
    """Return each version of each roster in turn, with whether it was an edit that we noticed."""
    return [(Input(*file), is_edit) for file, is_edit in record.get("rosters", [])]


def exports_told(record: Record) -> list[Input]:
    """Return the export of each upload that has been asked for."""
    return [Input(*export) for export, *_ in record.get("uploads", [])]


def input_paths(record: Record) -> list[Path]:
    """Return where the course's files, the rosters and the last download are."""
    files = [Input(*file) for name in ("course file", "source") if (file := record.get(name))]
    files += [file for file, _ in rosters_told(record)]
    return [*(file.path(record) for file in files), *_problem_files(record)]
