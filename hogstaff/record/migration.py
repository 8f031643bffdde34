"""Formats 1 and 2, which were loose JSON files. They are read once, and left as they are."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from hogkit.engine.assignment import load_assignment
from hogkit.engine.results import Result, from_data, reaches
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.formats.downloads import Submission, text_digest
from hogstaff.formats.downloads.bundles import with_other_ids
from hogstaff.formats.people import Identity, id_key
from hogstaff.formats.sheets import cell_text
from hogstaff.formats.slots import Slot
from hogstaff.outputs import DIGEST_LENGTH, digest
from hogstaff.record.classes import MarkedClass
from hogstaff.record.database import DAMAGE, FOLDER, Record, damaged, too_new
from hogstaff.record.decisions import COUNTS, MEND, Decision, decide
from hogstaff.record.handins import HandIn, add_handins
from hogstaff.record.marks import Marks, file_now
from hogstaff.record.orals import Booking, save_bookings, save_paper
from hogstaff.record.people import match_people
from hogstaff.record.results import File, save_result
from hogstaff.record.settings import Input, table_data
from hogstaff.record.sheets import SCORES, read_sheets

CLASS, CONTEST = f"{FOLDER}/class.json", "contest.json"
_SEALED_PAGE = re.compile(rb"(.*)<!-- hogstaff grade \w+ (\w+) -->\n", re.DOTALL)
_OWN_THRESHOLDS = (
    "The hogstaff that marked this folder did not record its course, and its marks show that it "
    "had thresholds of its own. Run hogstaff grade with the same --course FILE as then. Nothing "
    "was changed."
)


def is_earlier_format(directory: Path) -> bool:
    return (directory / CLASS).exists() or (directory / CONTEST).exists()


def migrate(record: Record) -> None:
    """Fill an empty RECORD with whatever an earlier format has in its folder."""
    with record.transaction():
        if (record.directory / CONTEST).exists():
            _contest(record)
        if (record.directory / CLASS).exists():
            _class(record)


@contextmanager
def _reading(path: Path, newest: int = 2) -> Iterator[Any]:
    """Yield the data in PATH. Whatever goes wrong with it inside the block is damage."""
    try:
        saved = json.loads(path.read_bytes())
        if int(saved["format"]) > newest:
            raise too_new(path)
        if "seal" in saved and saved.pop("seal") != digest(json.dumps(saved)):
            raise damaged(path)
        yield saved
    except DAMAGE:
        raise damaged(path) from None


def _contest(record: Record) -> None:
    folder = record.directory
    with _reading(folder / CONTEST, 1) as saved:
        record.set("secret", str(saved["secret"]))
    if (folder / "course.json").exists():
        with _reading(folder / "course.json") as saved:
            record.set("course", Course.from_data(saved).to_data())
    _roster(record)
    _outputs(record, folder / "written.log")


def _class(record: Record) -> None:
    folder = record.directory / FOLDER
    with _reading(record.directory / CLASS) as index:
        course = Course.from_data(index["course"]) if "course" in index else Course()
        results: dict[File, Result] = {}
        saved = index["submissions"]
        rows = [_submission(record, fields, index["kind"], results) for fields in saved]
        record.set("course", course.to_data())
        record.set("table", _table(index["game"], course, list(results.values())))
        record.set("checks", index["fingerprint"])
        add_handins(record, Path(index.get("source") or folder), rows)
        record.set("source", index.get("source") and Input.at(record, Path(index["source"])))
        replaced = {row["key"]: row["earlier_digest"] for row in saved if "earlier_digest" in row}
    with suppress(FileNotFoundError):
        record.set("seed", (record.directory / "secret-seed.txt").read_text("utf-8-sig").strip())
    record.news.append(
        f"{record.directory} was marked by an earlier hogstaff, and now has {record.path}."
    )
    if "course" not in index:
        _check_thresholds(record, course, list(results.values()))
    _roster(record)
    match_people(record)
    _regrades(MarkedClass(record), index["fingerprint"], results)
    marked = MarkedClass(record)
    for file, result in results.items():
        save_result(record, file, marked.fingerprint, result)
    _marks(marked, replaced)
    _orals(marked)
    if (folder / "earlier.json").exists():
        with _reading(folder / "earlier.json") as saved:
            record.set("earlier files", dict(saved["texts"]))
    _outputs(record, folder / "written.log")
    made = {"totals": record.directory / "totals.csv", "final": record.directory / "final"}
    record.set("reports", [name for name, path in made.items() if path.exists()])


def _saved_result(record: Record, stamp: str) -> tuple[str, Result | None]:
    """A result that is damaged is the same as one that is absent: the file is marked again."""
    path = record.directory / FOLDER / "results" / f"{stamp}.json"
    with suppress(OSError, StaffError), _reading(path) as saved:
        result = from_data(saved["result"])
        return saved["source"], None if saved["fault"] or result.faulty else result
    return "", None


def _submission(
    record: Record, fields: dict[str, Any], kind: str, results: dict[File, Result]
) -> Submission:
    """Neither format has the bytes that were handed in, but each result has its file's text."""
    stamp = fields["stamp"]
    text, result = _saved_result(record, stamp) if stamp else ("", None)
    same = ("key", "name", "late", "handed_in", "filename", "reason", "ambiguous")
    kept = text and record.keep(text.encode("utf-8", "backslashreplace"))
    one = Submission(
        **{name: fields[name] for name in same},
        kind=kind,
        students=tuple(with_other_ids(Identity(**student), kind) for student in fields["students"]),
        doubts=tuple(one for one in fields["doubts"] if " is also in the submission " not in one),
        digest=kept or fields.get("digest", stamp),
        text_digest=fields.get("text_digest", text_digest(text) or stamp),
        upload=fields.get("upload", ""),
    )
    if result:
        results[File(one.filename, one.digest)] = result
    return one


def _table(game: str, course: Course, results: list[Result]) -> dict[str, Any]:
    """The kit that marked the class may have had other problems or points, which results show."""
    table = table_data(load_assignment(game))
    problems = {problem[1]: problem for problem in table["problems"]}
    for problem in (problem for result in results for problem in result.problems):
        known = problems.setdefault(problem.name, [problem.number, problem.name, 1, []])
        if problem.name not in course.points:
            known[2] = problem.max_points
    return {**table, "problems": list(problems.values())}


def _check_thresholds(record: Record, course: Course, results: list[Result]) -> None:
    """In format 1, thresholds were the only setting that could move a mark."""
    for problem in (problem for result in results for problem in result.problems):
        # After a retry, the rate that was stored is not the one that earned the points.
        if "win_rate" in problem.measures and "tried again" not in " ".join(problem.notes):
            rate = problem.measures["win_rate"]
            if problem.points != sum(reaches(rate, line) for line in course.thresholds):
                record.set("course doubt", _OWN_THRESHOLDS)
    record.news.append(
        "That did not record its course. If it had one, give `hogstaff grade` --course."
    )


def _roster(record: Record) -> None:
    with suppress(FileNotFoundError):  # Where it came from is not known, so nothing watches it.
        kept = record.keep((record.directory / FOLDER / "roster").read_bytes())
        record.set("rosters", [(Input(f"{FOLDER}/roster", "", kept), False)])


def _handin(marked: MarkedClass, key: str, ids: list[str]) -> HandIn | None:
    """Gradescope gives a new file a new key, so students were followed by their ids too."""
    parts = [(pair, part) for pair in marked.pairs for part in pair.parts]
    found = [part for _, part in parts if part.key == key]
    for pair, part in () if found else parts:
        found += [part for who in pair.students if {*ids} & {*who.ids, who.email}]
    return next(iter(found), None)


def _regrades(marked: MarkedClass, fingerprint: str, results: dict[File, Result]) -> None:
    record, path = marked.record, marked.record.directory / FOLDER / "regrades.json"
    if not path.exists():
        return
    with _reading(path) as saved:
        for old in saved["regrades"]:
            file = File(old["filename"], old["digest"], old["text_digest"])
            part = _handin(marked, old["key"], old["ids"])
            if file.name:
                stamp = hashlib.sha256(json.dumps([fingerprint, *file[:2]]).encode()).hexdigest()
                with suppress(FileNotFoundError):
                    record.keep((path.with_suffix("") / f"{file.digest}.py").read_bytes())
                if result := _saved_result(record, stamp[:32])[1]:
                    results[file] = result
            facts = (old["key"], tuple(old["made_for"]), old["reason"], file, old["when"])
            number = part.number if part else None
            made = Decision(MEND if file.name else COUNTS, number, None, *facts)
            decide(record, made, old["undone"])
            if not part and not old["undone"]:
                record.news.append(
                    f"{old['name']} is not in the class, so this is not in force. {made}"
                )


def _sheets(record: Record, named: list[Path]) -> None:
    """Only whole paths were kept, and the folder may have been moved or copied since."""
    home, sheets = record.directory.resolve(), []
    for path in named:
        if path.name == SCORES and (
            path.parent.name == home.name or (path.parent / CLASS).exists()
        ):
            continue
        tails = (Path(*path.parts[n:]) for n in range(1, len(path.parts)))
        places = {path, *(folder / tail for tail in tails for folder in (home, home.parent))}
        found = {place.resolve() for place in places if place.is_file()} - {home / SCORES}
        if len(found) == 1:
            sheets.append(Input.at(record, found.pop()))
        else:
            record.set("lost sheets", [*record.get("lost sheets", []), str(path)])
    record.set("sheets", sheets)


def _marks(marked: MarkedClass, replaced: dict[str, str]) -> None:
    """Read the sheets that the last gradebook did, and date each mark as its ledger had."""
    record, path = marked.record, marked.record.directory / FOLDER / "gradebook.json"
    ledger: dict[str, Any] = {}
    if path.exists():
        try:
            with _reading(path, 1) as ledger:
                cells = ((id_key(id_), field, text) for id_, field, text in ledger["cells"])
                record.insert("our_cell", cells, "IGNORE")
                named = ledger.get("sheets") or ledger.get("ever_named", ())
                _sheets(record, [Path(name) for name in named])
        except StaffError:
            record.news.append(f"{path} is damaged. No mark is lost, but give --scores again.")
    read_sheets(marked)
    marks, had, by_name = Marks(marked), {}, {}
    for person in (person for person in marked.people if person.pairs):
        who, pair = person.who, person.pairs[0]
        name = who.shown_id or " ".join([who.name, *who.submissions])
        by_name[name], earlier = person, replaced.get(pair.counted.key)
        had[person.number] = earlier if earlier != pair.file.text_digest else None
        for field, column in marks.fields.items():
            for mark in marks.standing.get((person.number, field), ()):
                seen = ledger.get("last_file", {}).get(name, earlier or mark.for_file)
                key = f"{name}: {field} {cell_text(column.value(mark.text))}"
                file = ledger.get("made_for", {}).get(key, seen)
                record.sql("UPDATE mark SET for_file = ? WHERE id = ?", file, mark.number)
    # A sheet that comes later may be for one of these.
    for key, file in ledger.get("made_for", {}).items():
        if (whose := by_name.get(key.rpartition(": ")[0])) and file != file_now(whose):
            had[whose.number] = file
    record.set("files not kept", [(number, file) for number, file in had.items() if file])


def _orals(marked: MarkedClass) -> None:
    folder, bookings = marked.record.directory / FOLDER, {}
    for path in (folder / "oral").glob("*.json"):
        with suppress(StaffError), _reading(path, 1) as saved:  # Damaged questions are set again.
            paper = {name: saved[name] for name in ("rounds", "spare", "shown", "note")}
            save_paper(marked.record, path.stem, saved["basis"], paper)
    if not (folder / "oral-times.json").exists():
        return
    with _reading(folder / "oral-times.json") as saved:
        for key, old in saved["times"].items():
            part, slot = _handin(marked, key, old["students"]), old["slot"]
            if pair := part and marked.pair_with(part.number):
                times = (slot["start"], slot["end"], old["made"])
                start, end, made = map(datetime.fromisoformat, times)
                when = Slot(slot["ta"], start, end, slot["place"])
                if key == pair.key or pair.key not in bookings:
                    bookings[pair.key] = Booking(when, old["uid"], old["revision"], made)
    save_bookings(marked, bookings)


def _outputs(record: Record, log: Path) -> None:
    """Note which of the files that are there were ours, so that none is taken for an edit."""
    folder = record.directory / FOLDER
    for line in log.read_bytes().splitlines() if log.exists() else ():
        with suppress(ValueError, TypeError):  # A damaged line costs a needless copy at worst.
            name, written, _ = json.loads(line)
            record.insert("output", [(name, written, "")], "IGNORE")
    # Format 1 had no log. It listed its tables' digests, and ended each page with its own.
    listed = {digest(path.read_bytes()) for path in folder.glob("grades.last")}
    for path in folder.glob("gradebook.json"):
        digests = re.findall(rb'"([0-9a-f]{32})"', path.read_bytes())
        listed |= {found[:DIGEST_LENGTH].decode() for found in digests}
    for path in (*record.directory.glob("*.csv"), *record.directory.glob("**/*.html")):
        content = path.read_bytes()
        seal = _SEALED_PAGE.fullmatch(content)
        if digest(content) in listed or (seal and seal[2].decode() == digest(seal[1])):
            name = path.relative_to(record.directory).as_posix()
            record.insert("output", [(name, digest(content), "")], "IGNORE")
