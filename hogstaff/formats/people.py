"""Telling which student a row is about. Where there is doubt, the answer is nobody."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

_LOST_LETTERS = re.compile("[?\ufffd]")


def words(name: str) -> list[str]:
    """Return the words of NAME without case or accents. "Lovelace, Ada" is ada, lovelace."""
    last, comma, first = name.partition(",")
    letters = unicodedata.normalize("NFKD", f"{first} {last}" if comma else name).casefold()
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", letters))


def name_key(name: str) -> str:
    return "".join(words(name))


def typed_key(name: str) -> str:
    """Return what stays the same however a name is typed. Unlike name_key, Al An is not Alan."""
    return " ".join(words(name)) or name.strip()


def rotations(name: str) -> set[str]:
    """Return NAME run together from each of its words, since Canvas writes "lovelaceada"."""
    parts = words(name)
    return {"".join(parts[n:] + parts[:n]) for n in range(min(len(parts), 10))}


def agree(one: str, other: str) -> bool:
    """Whether these could name one person. Enough to confirm an id, but not to stand for one."""
    if rotations(one) & rotations(other):
        return True
    fewer, more = sorted((set(words(one)), set(words(other))), key=len)
    if fewer and fewer <= more:
        return True
    # Saving in another encoding garbles every letter outside ASCII.
    plain, other_plain = (re.sub(r"[^ -~]|\?", "", name) for name in (one, other))
    if rotations(plain) & rotations(other_plain):
        return True
    return bool(_LOST_LETTERS.search(one + other)) and name_key(plain) == name_key(other_plain)


@lru_cache(2**14)
def id_key(text: str) -> str:
    """Return an id without what a spreadsheet adds or drops: 0012345, 12345.0 and 12,345."""
    if re.fullmatch(r"[0-9]+([.,]00?)?|[0-9]{1,3}([ ,.][0-9]{3})+", text):
        return re.sub(r"[.,]00?$|\D", "", text).lstrip("0") or "0"
    return unicodedata.normalize("NFC", text).casefold()


def is_rounded_id(text: str) -> bool:
    """Whether a spreadsheet cut a long id down to the likes of 1.23457E+11."""
    return bool(re.fullmatch(r"[0-9]([.,][0-9]+)?E\+[0-9]+", text, re.IGNORECASE))


@dataclass(frozen=True)
class Identity:
    """What one row, or the download, says about a student. Any field may be empty."""

    id: str = ""  # Of the kind that the download uses.
    name: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = ()  # Of no certain kind: student numbers, logins.
    submissions: tuple[str, ...] = ()
    zeros_kept: bool = False  # Its sheet has ids with leading zeros, so 7 is not 007.

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.other_ids) if self.id else self.other_ids

    @property
    def shown_id(self) -> str:
        return next(iter(self.ids), self.email)

    @property
    def real_name(self) -> str:
        """The name, unless it only repeats an id, as a folder's name does."""
        return "" if id_key(self.name) in map(id_key, (*self.ids, self.email)) else self.name

    @property
    def label(self) -> str:
        """The best name that is known."""
        return self.name or self.email or self.shown_id

    def has_id(self, text: str) -> bool:
        """Whether TEXT is one of their ids, or their email."""
        return id_key(text) in {id_key(id_) for id_ in (*self.ids, self.email) if id_}

    def __bool__(self) -> bool:
        return bool(self.name or self.shown_id)

    def __str__(self) -> str:
        if self.real_name and self.shown_id:
            return f"{self.name} ({self.shown_id})"
        return self.name or self.shown_id or "a row with no id or name"


@dataclass(frozen=True)
class Match:
    found: int | None = None  # A position in the Register.
    suspects: tuple[int, ...] = ()  # Who it might be, if nobody was found.
    doubt: str = ""  # Why nobody was found, or what is odd about who was. Follows the row's name.
    by_name: bool = False
    stranger: bool = False  # Nobody was found, and it is plainly someone else.


NOBODY = Match(doubt="is in no submission", stranger=True)


class Register:
    """Students, to be looked up by whatever a row says about them.

    Where rows carry marks it is STRICT: an id beside quite another name is then nobody's.
    """

    def __init__(self, kind: str, students: Iterable[Identity] = (), strict: bool = False) -> None:
        self.kind, self._strict = kind, strict
        self.students: list[Identity] = []
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for student in students:
            self.add(student)

    def add(self, student: Identity) -> int:
        position = len(self.students)
        self.students.append(student)
        for field, keys in self._keys(student).items():
            for key in filter(None, keys):
                self._index[field, key].add(position)
        return position

    def _keys(self, who: Identity) -> dict[str, Iterable[str]]:
        # Elsewhere names keep their order, and Kim Lee is not Lee Kim.
        any_order = self.kind in ("canvas", "blackboard", "folder", "file")
        return {
            "id": [id_key(who.id)],
            "email": [who.email.casefold()],
            "other": [id_key(other) for other in who.other_ids],
            "name": rotations(who.name) if any_order else [name_key(who.name)],
            "submission": who.submissions,
        }

    def sharing(self, who: Identity, field: str) -> set[int]:
        """Return the students with the same "id", "email", "other" id, "name" or "submission"."""
        return {n for key in self._keys(who)[field] for n in self._index.get((field, key), ())}

    def find(self, who: Identity) -> Match:
        by_email = self.sharing(who, "email")
        by_id = {n for n in self.sharing(who, "id") if self._id_holds(who, self.students[n])}
        if by_id and by_email and not by_id & by_email:
            return self._unsure(by_id | by_email, "has the id of one and the email of another:")
        by_other = {
            n for n in self.sharing(who, "other") if self._other_holds(who, self.students[n])
        }
        found = self._narrow(who, by_email or by_id | by_other)
        if len(found) > 1:
            return self._unsure(found, "could be")
        return self._confirm(who, found.pop()) if found else self._find_by_name(who)

    def find_all(self, rows: Sequence[Identity]) -> list[Match]:
        """Match one sheet's ROWS. A name is not enough if another row claims that student too."""
        matches = [self.find(who) for who in rows]
        claims = Counter(match.found for match in matches)
        certain = {match.found for match in matches if not match.by_name}
        suspected = {suspect for match in matches for suspect in match.suspects}
        for n, match in enumerate(matches):
            if match.doubt and match.found is not None and match.found in suspected:
                # The name is on another row, so the id is more likely a slip than the name is.
                matches[n] = self._unsure({match.found}, "has the id, but not the name, of")
            elif match.by_name and match.found is not None and claims[match.found] > 1:
                doubt = "has the same name as another row, and no id or email tells them apart"
                taken = match.found in certain
                matches[n] = Match(suspects=(match.found,), doubt=doubt, stranger=taken)
        return matches

    def _id_holds(self, who: Identity, student: Identity) -> bool:
        # Moodle numbers teams, and each assignment's participants, from the same few numbers.
        return self.kind != "moodle" or not names_differ(who, student)

    def _other_holds(self, who: Identity, student: Identity) -> bool:
        """Ids of no certain kind can be equal by chance, so nothing else may speak against them."""
        if who.real_name and student.real_name:
            return agree(who.name, student.name) or (self._strict and could_be(who, student))
        return not _ids_differ(who, student)

    def _narrow(self, who: Identity, found: set[int]) -> set[int]:
        tests: list[Callable[[Identity], object]] = [
            lambda student: who.name and name_key(who.name) == name_key(student.name),
            lambda student: who.name and agree(who.name, student.name),
            lambda student: set(who.submissions) & set(student.submissions),
            lambda student: who.name and who.id and id_key(who.id) == id_key(student.id),
            lambda student: who.zeros_kept and set(who.ids) & set(student.ids),
        ]
        for test in tests:
            if len(found) > 1:
                found = {n for n in found if test(self.students[n])} or found
        return set(found)

    def _confirm(self, who: Identity, found: int) -> Match:
        student = self.students[found]
        if not names_differ(who, student):
            return Match(found)
        if namesakes := self.sharing(who, "name"):
            return self._unsure({found} | namesakes, "has the id of one and the name of another:")
        if self._strict and not could_be(who, student):
            return self._unsure({found}, "has the id, but not the name, of")
        return Match(found, doubt=f"was taken to be {student}, although the names differ")

    def _find_by_name(self, who: Identity) -> Match:
        namesakes = self.sharing(who, "name")
        # A name that lost its letters to an encoding still picks one partner out of two.
        partners = self.sharing(who, "submission")
        namesakes = namesakes or {n for n in partners if agree(who.name, self.students[n].name)}
        possible = {n for n in namesakes if not _ids_differ(who, self.students[n])}
        ids = set(map(id_key, who.ids))
        found = {n for n in possible if ids & set(map(id_key, self.students[n].ids))}
        if len(found) == 1:
            return Match(found.pop())
        found = possible & partners or possible
        if len(found) == 1:
            return Match(found.pop(), by_name=True)
        if found:
            return self._unsure(found, "could be")
        if namesakes:
            return self._unsure(namesakes, "has the name, but not the id or email, of", True)
        if holders := self.sharing(who, "id") | (
            self.sharing(who, "other") if self._strict else set()
        ):
            return self._unsure(holders, "has the id, but not the name, of", True)
        return Match(None, tuple(partners), NOBODY.doubt, stranger=True)

    def _unsure(self, suspects: set[int], doubt: str, stranger: bool = False) -> Match:
        ordered = tuple(sorted(suspects))
        names = " or ".join(str(self.students[n]) for n in ordered[:4])
        return Match(None, ordered, f"{doubt} {names}", stranger=stranger)


def names_differ(who: Identity, student: Identity) -> bool:
    return bool(who.real_name and student.real_name) and not agree(who.name, student.name)


def could_be(who: Identity, student: Identity) -> bool:
    """Whether two with one id, but differing names, have an email or part of a name in common."""
    if who.email and who.email.casefold() == student.email.casefold():
        return True
    names = (who.name, student.name), (student.name, who.name)
    parts = ((word, name_key(other)) for one, other in names for word in words(one))
    return any(word in whole for word, whole in parts if len(word) > 2 or not word.isascii())


def _ids_differ(who: Identity, student: Identity) -> bool:
    pairs = ((who.id, student.id), (who.email, student.email))
    return any(one and other and id_key(one) != id_key(other) for one, other in pairs)


def is_test_student(who: Identity) -> bool:
    """Whether this is the account that Canvas or Blackboard makes for an instructor's preview."""
    return "studenttest" in rotations(who.name) or any(n.endswith("_previewuser") for n in who.ids)
