"""The fictional class, and the files that its instructor would have: all as Canvas gives them."""

from __future__ import annotations

import csv
import zipfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from hogstaff.demo.files import student_file
from hogstaff.sheets import write_csv

TAS = ("Tess Tutor", "Theo Tutor")
COLUMN = "Hog (9001)"


class Team(NamedTuple):
    orals: dict[str, int]  # By student. The first hands in the file.
    mistakes: tuple[str, ...] = ()  # Names from answers.txt.
    last: int = 9  # The last problem that they answered.
    late: bool = False
    filename: str = "hog.py"
    override: float | None = None


CLASS = (
    Team({"Ada Example": 19, "Bo Sample": 18}),
    Team({"Cy Placeholder": 16, "Dee Madeup": 14}, ("stops-early",)),
    Team({"Eli Fictional": 17, "Fay Pretend": 12}, ("ignores-goal", "timid"), late=True),
    Team({"Gus Notreal": 15, "Hana Invented": 16}, ("stops-early", "floor-division", "prints")),
    Team({"Ivo Imaginary": 20}, filename="hog-2.py"),
    Team({"Jun Specimen": 18, "Kai Mockup": 15, "Zoë Standin": 3}, ("rounds", "not-zero")),
    Team({"Max Makebelieve": 11, "Nia Nobody": 13}, last=4),
    Team({"Oli Unreal": 14, "Pia Storybook": 9}, ("syntax-error",), override=2),
    Team({"Quin Figment": 10}, filename="reflection.pdf"),
)
IDS = {name: 1001 + n for n, name in enumerate(name for team in CLASS for name in team.orals)}


def write_download(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, team in enumerate(CLASS):
            name = next(iter(team.orals))
            who = "".join(reversed(name.lower().split())) + "_LATE" * team.late
            content = "%PDF-1.4\n% A fictional essay, handed in by mistake.\n"
            if team.filename.endswith(".py"):
                content = student_file(Random(number), team.mistakes, team.last)
            archive.writestr(f"{who}_{IDS[name]}_{5001 + number}_{team.filename}", content)


def write_roster(path: Path) -> None:
    rows = [
        (IDS[name], name, f"Pair {n}") for n, team in enumerate(CLASS, 1) for name in team.orals
    ]
    write_csv(path, ("id", "name", "pair"), rows)


def write_export(path: Path) -> None:
    def rows() -> Iterator[tuple[str | int, ...]]:
        yield "Points Possible", "", "", "", 40
        for name, id_ in IDS.items():
            first, last = name.split()
            yield f"{last}, {first}", id_, f"student{id_}@example.edu", "Fictional 101", ""

    write_csv(path, ("Student", "ID", "SIS Login ID", "Section", COLUMN), rows())


def type_marks(path: Path) -> None:
    """Fill in the score sheet, as the TAs would."""
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    teams = {str(IDS[name]): (team, name) for team in CLASS for name in team.orals}
    for row in rows:
        team, name = teams[row["id"]]
        row["oral"] = team.orals[name]
        if team.override is not None:
            row["composition_override"] = team.override
            row["comment"] = "Tidy code, apart from the typo."
    write_csv(path, list(rows[0]), (list(row.values()) for row in rows))
