"""The fictional class, and the files that its instructor would have: all as Canvas gives them."""

from __future__ import annotations

import csv
import functools
import itertools
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from importlib import resources
from pathlib import Path
from random import Random
from typing import NamedTuple

from hogkit import ROOT
from hogkit.engine.files import write_atomically
from hogstaff.course.markers import strip_solutions
from hogstaff.formats.sheets import Cell, csv_bytes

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
    text = (resources.files(__name__) / "answers.txt").read_text(encoding="utf-8")
    for number, name, answer in _ANSWER.findall(text):
        found.setdefault(int(number), {})[name] = answer
    return found


@functools.cache
def _starter() -> str:
    return strip_solutions(Path(ROOT, "hog.py").read_text(encoding="utf-8"))


TAS = ("Tess Tutor", "Theo Tutor")
COLUMN = "Hog (9001)"
COURSE = """\
name: Fictional 101
due: 2030-10-04 23:59
timezone: Europe/London
late_penalty: 10%
"""


class Team(NamedTuple):
    orals: dict[str, int]  # By student. The first hands in the file.
    mistakes: tuple[str, ...] = ()  # Names from answers.txt.
    last: int = 9  # The last problem that they answered.
    late: bool = False
    filename: str = "hog.py"
    typed: Mapping[str, object] = {}  # What the TAs type for each of them, by column.


_TYPO = {"composition_override": 2, "comment": "Tidy code, apart from the typo."}
_MENDED = {"adjustment": -1, "note_to_student": "We put the missing colon in, for 1 point."}
BOTH_HANDED_IN = Team({"Cy Placeholder": 16, "Dee Madeup": 14}, ("stops-early",))
REGRADED = Team({"Rae Phantom": 17, "Sol Mirage": 16}, ("no-colon", "timid"), typed=_MENDED)
CLASS = (
    Team({"Ada Example": 19, "Bo Sample": 18}),
    BOTH_HANDED_IN,
    Team(
        {"Eli Fictional": 17, "Fay Pretend": 12},
        ("ignores-goal", "timid"),
        late=True,
        typed={"days_late": 2, "extension_days": 3},
    ),
    Team({"Gus Notreal": 15, "Hana Invented": 16}, ("stops-early", "floor-division", "prints")),
    Team({"Ivo Imaginary": 20}, filename="hog-2.py"),
    Team({"Jun Specimen": 18, "Kai Mockup": 15, "Zoë Standin": 3}, ("rounds", "not-zero")),
    Team({"Max Makebelieve": 11, "Nia Nobody": 13}, last=4, late=True, typed={"days_late": 2}),
    Team({"Oli Unreal": 14, "Pia Storybook": 9}, ("syntax-error",), typed=_TYPO),
    Team({"Quin Figment": 10}, filename="reflection.pdf"),
    REGRADED,
)
IDS = {name: 1001 + n for n, name in enumerate(name for team in CLASS for name in team.orals)}


def sender(team: Team) -> str:
    return next(iter(team.orals))


def _file(team: Team, last: int | None = None) -> str:
    if not team.filename.endswith(".py"):
        return "%PDF-1.4\n% A fictional essay, handed in by mistake.\n"
    return student_file(Random(CLASS.index(team)), team.mistakes, last or team.last)


def write_download(path: Path) -> None:
    handed_in = [(sender(team), team, _file(team)) for team in CLASS]
    # The other partner hands in an earlier draft.
    handed_in.append(([*BOTH_HANDED_IN.orals][1], BOTH_HANDED_IN, _file(BOTH_HANDED_IN, last=7)))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for attachment, (name, team, content) in enumerate(handed_in, 5001):
            who = "".join(reversed(name.lower().split())) + "_LATE" * team.late
            archive.writestr(f"{who}_{IDS[name]}_{attachment}_{team.filename}", content)


def write_mended(path: Path) -> None:
    """Write the file of REGRADED, with the colon that it lacks."""
    write_atomically(path, _file(REGRADED).replace("% 7 == 0\n", "% 7 == 0:\n", 1))


def _email(name: str) -> str:
    return f"student{IDS[name]}@example.edu"


def write_roster(path: Path) -> None:
    pairs = ((name, n) for n, team in enumerate(CLASS, 1) for name in team.orals)
    rows = ((IDS[name], name, f"Pair {n}", _email(name)) for name, n in pairs)
    _write_csv(path, ("id", "name", "pair", "email"), rows)


def site_course(now: datetime) -> str:
    return re.sub("due: .*", f"due: {now + timedelta(days=3):%Y-%m-%d} 23:59", COURSE)


# By team: each hand-in's age in hours, its mistakes, and the last problem that it answers.
_DRAFTS = (
    ((140, ("stops-early",), 2), (96, (), 5), (50, ("timid",), 9), (5, (), 9)),
    tuple((hours, ("stops-early",), last) for hours, last in ((75, 1), (52, 3), (26, 4), (2, 6))),
    ((100, (), 3), (30, ("ignores-goal",), 6), (7, ("ignores-goal", "timid"), 9)),
    ((49, (), 4), (3, ("stops-early", "floor-division", "prints"), 9)),
    ((120, (), 8), (72, (), 9)),
    ((9, ("not-zero",), 5), (8, ("rounds", "not-zero"), 5), (6, ("rounds", "not-zero"), 7)),
    ((28, (), 2), (4, (), 4), (1, ("syntax-error",), 5)),
    (),
    (),
    ((54, (), 6), (20, ("prints", "timid"), 9)),
)


def drafts(now: datetime) -> list[tuple[datetime, str, str]]:
    """Return when, by whom and what the class has handed in to its site so far, oldest first."""
    found = []
    for n, (team, theirs) in enumerate(zip(CLASS, _DRAFTS)):
        for name, (hours, mistakes, last) in zip(itertools.cycle(team.orals), theirs):
            time = now - timedelta(hours=hours, minutes=7 * n)
            found.append((time, name, student_file(Random(n), mistakes, last)))
    return sorted(found)


def write_slots(path: Path) -> None:
    rows = ((ta, "2030-10-09", "14:00", "16:00", f"Room {n}") for n, ta in enumerate(TAS, 1))
    _write_csv(path, ("ta", "date", "from", "to", "place"), rows)


def write_export(path: Path) -> None:
    def rows() -> Iterator[tuple[str | int, ...]]:
        yield "Points Possible", "", "", "", 40
        for name, id_ in IDS.items():
            first, last = name.split()
            yield f"{last}, {first}", id_, _email(name), "Fictional 101", ""

    _write_csv(path, ("Student", "ID", "SIS Login ID", "Section", COLUMN), rows())


def type_marks(path: Path) -> None:
    """Fill in the score sheet, as the TAs would."""
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    teams = {str(IDS[name]): (team, name) for team in CLASS for name in team.orals}
    for row in rows:
        team, name = teams[row["id"]]
        row.update(team.typed, oral=team.orals[name])
    _write_csv(path, list(rows[0]), (list(row.values()) for row in rows))


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    write_atomically(path, csv_bytes([header, *rows]))
