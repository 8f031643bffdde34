"""DIR/record/oral/KEY.json: each pair's questions, kept so that a printed sheet stays right."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.grade.outputs import digest
from hogstaff.grade.store import FOLDER, Entry, Outcome
from hogstaff.oral.ask_failure import failed
from hogstaff.oral.ladder import Paper
from hogstaff.oral.question import Question

FORMAT = 1


def head_count(entry: Entry) -> int:
    return max(1, len(entry.students))


def basis(entry: Entry, outcome: Outcome) -> str:
    """Return a digest of what the questions rest on: the code, what failed, and how many sit."""
    lost = [(problem.number, problem.status) for problem in failed(outcome.result)]
    return digest(json.dumps([outcome.source, lost, head_count(entry)]).encode())


def has_paper(entry: Entry) -> bool:
    return _path(entry).exists()


def load_paper(entry: Entry, outcome: Outcome) -> Paper | None:
    """Return the questions that were set for ENTRY, unless there are none or they are stale."""
    try:
        saved = json.loads(_path(entry).read_bytes())
        if saved["format"] != FORMAT:
            raise StaffError(f"{_path(entry)} was written by a later hogstaff. Upgrade this one.")
        if saved["basis"] != basis(entry, outcome):
            return None
        rounds = [[Question(**fields) for fields in row] for row in saved["rounds"]]
        spare = [Question(**fields) for fields in saved["spare"]]
        return Paper(rounds, spare, saved["shown"], saved["note"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def save_paper(entry: Entry, paper: Paper) -> None:
    saved = {"format": FORMAT, "basis": basis(entry, entry.outcome()), **asdict(paper)}
    write_atomically(_path(entry), json.dumps(saved))


def _path(entry: Entry) -> Path:
    return entry.directory / FOLDER / "oral" / f"{entry.key}.json"
