"""Which columns say who a row is about, and which of them has the download's kind of id."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from hogstaff.formats.people import Identity, is_rounded_id
from hogstaff.formats.sheets import Row, Table, heading_key

ID = "id"  # A plain "id", which is whatever grades.csv calls an id unless the rows show otherwise.
CANVAS_ID = "canvas id"
PARTICIPANT = "participant"
NUMBER = "student number"
USER_ID = "user id"
LOGIN = "login"
EMAIL = "email"
NAME = "name"
FIRST = "first name"
LAST = "last name"
ANY = "any"  # An id, a name or an email.
IDS = (ID, CANVAS_ID, PARTICIPANT, NUMBER, USER_ID, LOGIN)

_HEADINGS = {
    ID: "id",
    CANVAS_ID: "canvas(user)?id",
    PARTICIPANT: "identifier|participant(id|number)?|kennung|identifiant|identificador",
    NUMBER: "sid|sis(user)?id|id(number|nummer|no)|student(id|number|no)(number)?|matrikelnummer",
    USER_ID: "u(ser)?id",
    LOGIN: "(sis)?login(id)?|username|netid",
    EMAIL: "(student)?e?mail(add?resse?)?",
    NAME: "(student|full|sortable)?name|vollständigername|nomcomplet|nombrecompleto",
    FIRST: "(first|given|fore)names?|first|vorname|prénom",
    LAST: "(last|family|sur)name|last|nachname|nomdefamille",
    ANY: "student",
}
# For each kind of download, the columns that can hold its ids, the likeliest first.
_OWN_IDS = {
    "gradescope": (NUMBER, ID, USER_ID, ANY),
    "canvas": (CANVAS_ID, ID, USER_ID, NUMBER, ANY),
    "blackboard": (LOGIN, ID, USER_ID, ANY),
    "moodle": (PARTICIPANT, ID, ANY),
}
# "Participant 12", in any language.
_PARTICIPANT = re.compile(r"(?:[^\W\d][^\d@]{9,}|[^\W\d]+ |[^\x00-\x7f]+)[0-9]+")
_NUMBERED = re.compile(r"([^\d@]+)([0-9]+)")

Columns = Mapping[int, str]  # The meaning of each, by position.


def meaning(key: str) -> str:
    """Return what the heading with this key says about a student, if anything."""
    return next((found for found, keys in _HEADINGS.items() if re.fullmatch(keys, key)), "")


def identity_columns(table: Table) -> dict[int, str]:
    keys = [heading_key(heading) for heading in table.header]
    columns = {n: meaning(key) for n, key in enumerate(keys) if meaning(key)}
    from_canvas = any(key.startswith("sis") for key in keys) or (
        keys[:2] == ["student", "id"] and "section" in keys
    )
    if from_canvas:
        columns = {n: {ID: CANVAS_ID, ANY: NAME}.get(kind, kind) for n, kind in columns.items()}
    return columns


def holds_participants(table: Table, column: int, kind: str = "") -> bool:
    cells = [cell for row in table.rows if (cell := row.get(column))]
    # A short word and a number could be a login, unless it is one word all down a worksheet.
    words = {found[1] if (found := _NUMBERED.fullmatch(cell)) else "" for cell in cells}
    if kind == "moodle" and column == 0 and len(words) == 1 and len(*words) > 3:
        return True
    return 2 * sum(bool(_PARTICIPANT.fullmatch(cell)) for cell in cells) > len(cells)


def own_id_column(columns: Columns, kind: str) -> int | None:
    """Return the column that is likeliest to have the ids of a download of this KIND."""
    wanted = _OWN_IDS.get(kind, ())
    return next((n for want in wanted for n, found in columns.items() if found == want), None)


def keeps_zeros(rows: Sequence[Row], columns: Columns) -> bool:
    return any(re.fullmatch("0[0-9]+", row.get(column)) for row in rows for column in columns)


def identify(cells: Mapping[int, str], columns: Columns, own: int | None, kind: str) -> Identity:
    """Return who CELLS, by column, are about. OWN is the column with the download's ids."""
    said: dict[str, str] = {}
    other_ids = []
    for column, field in columns.items():
        text = cells[column]
        if (not heading_key(text) and field != NAME) or is_rounded_id(text):
            continue
        if re.fullmatch(r"[^@\s]+@[^@\s]+", text):
            said.setdefault(EMAIL, text)
        elif field in (NAME, FIRST, LAST):
            said[field] = said.get(field) or text
        elif field == PARTICIPANT and _is_participant(text, kind):
            # It belongs to one assignment, so it says nothing about any other download.
            said[ID] = _NUMBERED.sub(r"\2", text) if column == own else said.get(ID, "")
        elif field == ANY and (" " in text or not re.search("[0-9]", text)):
            said.setdefault(ANY, text)
            other_ids += [] if " " in text or not text.isascii() else [text]
        elif field != EMAIL:
            if column == own:
                said[ID] = text
            # A system's own numbers say nothing about other ids, but may name a plain folder.
            if field not in (CANVAS_ID, PARTICIPANT) or kind not in _OWN_IDS:
                other_ids.append(text)
    return Identity(said.get(ID, ""), _name(said), said.get(EMAIL, ""), tuple(other_ids))


def _is_participant(text: str, kind: str) -> bool:
    return bool((_NUMBERED if kind == "moodle" else _PARTICIPANT).fullmatch(text))


def identify_row(row: Row, columns: Columns, own: int | None, kind: str) -> Identity:
    return identify({column: row.get(column) for column in columns}, columns, own, kind)


def _name(said: Mapping[str, str]) -> str:
    first, last, name = (said.get(field, "") for field in (FIRST, LAST, NAME))
    if first and last:
        return f"{first} {last}"
    # Beside a first name, "Name" may be the surname, and the other way about.
    if name and first + last not in name:
        return f"{first} {name} {last}".strip()
    return name or said.get(ANY, "") or first or last
