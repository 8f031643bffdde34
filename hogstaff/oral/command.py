"""`hogstaff oral DIR --tas NAME ...`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hogkit.grading.results import from_data, to_data
from hogkit.terminal import count, say, wrap
from hogstaff import StaffError
from hogstaff.grade.outputs import Outputs, claim
from hogstaff.grade.store import WAITING, Entry, GradedClass, load_class
from hogstaff.gradebook import notices, scoresheet
from hogstaff.gradebook.roster import with_roster
from hogstaff.official import Official, add_uncontained
from hogstaff.oral import record, sheets
from hogstaff.oral.excerpt import MOST_LINES
from hogstaff.oral.ladder import Paper, set_paper
from hogstaff.oral.tas import by_ta, share, ta_names
from hogstaff.progress import map_on_all_cores

_MOST_LISTED = 20
_LOST = "hogstaff could not follow this file"


class Job(NamedTuple):
    key: str
    source: str
    result: object  # As data, since a Failure doesn't survive pickling.
    students: int
    seed: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Running it again keeps each pair's TA and questions, and all that was typed. To move a "
        "pair to another TA, change its ta cells in DIR/scores.csv and run it again."
    )
    add = parser.add_argument
    add("directory", metavar="DIR", type=Path, help="the --out folder of `hogstaff grade`")
    add(
        "--tas",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="who shares the pairs that have no TA yet, with spaces or commas between",
    )
    add("--roster", metavar="FILE", type=Path, help="partners whom the download doesn't name")
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    directory, names = args.directory, ta_names(args.tas)
    graded = load_class(directory)
    if waiting := sum(entry.state == WAITING for entry in graded.submissions):
        left = count(waiting, "submission")
        raise StaffError(f"{directory} has {left} not graded yet. Run hogstaff grade again first.")
    with claim(directory):
        graded, found = with_roster(directory, graded, args.roster)
        notices.show(found, _MOST_LISTED)
        tas = _assign(directory, graded, names)
        if graded.game == "hog":
            _set_questions(directory, graded, args.uncontained)
        path = scoresheet.write_score_sheet(directory, graded, tas)
        if graded.game == "hog":
            # The score sheet has the last word: it gives a student one TA for all their work.
            _write_sheets(
                directory, graded, tas | scoresheet.assigned_tas(directory, graded), names
            )
        else:
            say("Pig has no oral part, so there are no sheets. TAs can still override style marks.")
    say(f"Score sheet: {path}")
    return 0


def _assign(directory: Path, graded: GradedClass, names: list[str]) -> dict[str, str]:
    kept = scoresheet.assigned_tas(directory, graded)
    keys = [entry.key for entry in graded.submissions]
    if names:
        return share(keys, names, kept)
    if graded.game == "hog" and len(kept) < len(keys):
        left = count(len(keys) - len(kept), "pair")
        raise StaffError(f"There is no TA yet for {left}. Name them, as in: --tas Kim Lee")
    return kept


def _set_questions(directory: Path, graded: GradedClass, uncontained: bool) -> None:
    due = {e.key: e for e in graded.submissions if not record.load_paper(e, e.outcome())}
    renewed = [entry.name for entry in due.values() if record.has_paper(entry)]
    if due:
        work = partial(_set_paper, Official.contained(directory, uncontained))
        papers = map_on_all_cores(work, _jobs(due), "Setting questions", len(due), _on_rules_alone)
        for job, paper in papers:
            record.save_paper(due[job.key], paper)
            if paper.note.startswith(_LOST):
                _warn(f"{due[job.key].name}: {paper.note}")
    kept = len(graded.submissions) - len(due)
    say(f"Set questions for {count(len(due), 'pair')}" + f"; {kept} keep theirs" * bool(kept) + ".")
    if renewed:
        some = "; ".join(renewed[:_MOST_LISTED]) + "; ..." * (len(renewed) > _MOST_LISTED)
        _warn(f"Print these again, since their code, verdicts or partners have changed: {some}")


def _jobs(entries: dict[str, Entry]) -> Iterator[Job]:
    for key, entry in entries.items():
        outcome = entry.outcome()
        seed = key + record.basis(entry, outcome)
        yield Job(key, outcome.source, to_data(outcome.result), record.head_count(entry), seed)


def _set_paper(official: Official, job: Job) -> Paper:
    try:
        return set_paper(official, job.source, from_data(job.result), job.students, job.seed)
    except Exception as error:
        # What comes from a worker is untrusted, and one odd file must not hold up a class.
        return _on_rules_alone(job, type(error).__name__)


def _on_rules_alone(job: Job, why: str = "the process was killed") -> Paper:
    paper = set_paper(None, "", from_data(job.result), job.students, job.seed)
    paper.shown = list(range(1, MOST_LINES + 1))
    paper.note = (
        f"{_LOST} ({why}), so the questions are on the rules alone. Ask the students to find each "
        f"answer in their code. To try again, delete record/oral/{job.key}.json."
    )
    return paper


def _write_sheets(
    directory: Path, graded: GradedClass, tas: dict[str, str], names: list[str]
) -> None:
    groups = {
        ta: [entry for entry in graded.submissions if entry.key in keys]
        for ta, keys in by_ta(tas, names).items()
    }
    outputs = Outputs(directory)
    sheets.write_sheets(outputs, groups)
    for path, copy in outputs.copies:
        _warn(f"{path} had been edited. The edited one is kept as {copy.name}.")
    for ta, entries in groups.items():
        page = directory / sheets.FOLDER / sheets.ta_page(ta)
        say(f"  {ta}: {count(len(entries), 'pair')}, in {page}")
    loads = [len(groups.get(name, ())) for name in names]
    if names and (set(groups) - set(names) or max(loads) - min(loads) > 1):
        _warn(
            f"Pairs keep the TA that {scoresheet.NAME} gives them, so they are not shared evenly "
            "among those you named. To share some out again, empty their ta cells and rerun this."
        )
    if graded.kind != "gradescope" and all(len(e.students) < 2 for e in graded.submissions):
        _warn("Every sheet is for one student. If they worked in pairs, give --roster FILE.")
    say(f"Index:       {directory / sheets.INDEX}")


def _warn(text: str) -> None:
    say("\n".join(wrap(text)), "yellow")
