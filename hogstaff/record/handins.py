"""Taking work in. A source adds to the class: each new file is kept, and matched to its senders."""

from __future__ import annotations

import functools
import json
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from hogstaff import StaffError
from hogstaff.formats.downloads import Submission, is_before, key_for
from hogstaff.formats.people import Identity, Register, agree
from hogstaff.notices import some
from hogstaff.outputs import digest
from hogstaff.record.database import Record, now
from hogstaff.record.settings import Input

SITE = "site"  # The kind of a class whose work comes through our site, and not in a download.
_PLAIN = ("folder", "file")
_SAVED = [field.name for field in fields(Submission) if field.name != "place"]
_MOST_WITH_ONE_ID = 20  # Past that it is a filler, such as 0, and the search would be quadratic.


@dataclass(frozen=True)
class HandIn(Submission):
    """A submission in the record."""

    number: int = 0
    entry: str = ""
    replaced_by: int | None = None
    senders: tuple[int, ...] = ()
    is_removed: bool = False


def to_json(who: Identity) -> str:
    return json.dumps([who.id, who.name, who.email, who.other_ids])


def from_json(text: str) -> Identity:
    id_, name, email, other_ids = json.loads(text)
    return Identity(id_, name, email, tuple(other_ids))


def of_team(column: str, person: int | None) -> str:
    """Return SQL for whether the hand-in in COLUMN is PERSON's work, or anyone's for None."""
    theirs = f"SELECT handin FROM author WHERE person = {person or 0:d}"
    return "1" if person is None else f"{column} IN ({theirs})"


def people_in(record: Record, table: str, only: int | None = None) -> dict[int, list[int]]:
    """Return the senders, or the authors, of each hand-in, or ONLY of one person's."""
    found: dict[int, list[int]] = {}
    query = f"SELECT * FROM {table} WHERE {of_team('handin', only)} ORDER BY rowid"
    for handin, person in record.sql(query):
        found.setdefault(handin, []).append(person)
    return found


def aliases(record: Record, origin: str) -> list[tuple[int, str]]:
    """Return each person with every identity that a "download", or a "roster", has given them."""
    return record.sql("SELECT person, identity FROM alias WHERE origin = ? ORDER BY id", origin)


def load_handins(record: Record, only: int | None = None) -> dict[int, HandIn]:
    """Return every hand-in there has been, or ONLY one person's, by number, in order of name."""
    senders = people_in(record, "sender", only)
    # A removal takes out the earlier versions of that entry too.
    removals = "SELECT handin FROM decision WHERE kind = 'remove' AND undone = ''"
    removed = dict(record.sql(f"SELECT entry, id FROM handin WHERE id IN ({removals}) ORDER BY id"))
    found = [
        _handin(row, tuple(senders[row[0]]), row[0] <= removed.get(row[1], 0))
        for row in record.sql(f"SELECT * FROM handin WHERE {of_team('id', only)}")
    ]
    found.sort(key=lambda one: (one.name.casefold(), one.key))
    return {one.number: one for one in found}


@functools.lru_cache(2**15)  # The site reads them all for each of the staff's pages.
def _handin(row: tuple[Any, ...], senders: tuple[int, ...], is_removed: bool) -> HandIn:
    number, entry, _, replaced_by, *values = row
    saved: dict[str, Any] = dict(zip(_SAVED, values))
    saved["students"] = tuple(map(from_json, json.loads(saved["students"])))
    saved["doubts"] = tuple(json.loads(saved["doubts"]))
    saved.update(senders=senders, is_removed=is_removed)
    return HandIn(**saved, number=number, entry=entry, replaced_by=replaced_by)


def store_handin(record: Record, entry: str, one: Submission, senders: tuple[int, ...]) -> HandIn:
    saved = {name: getattr(one, name) for name in _SAVED}
    lists = {"students": list(map(to_json, one.students)), "doubts": one.doubts}
    row = saved | {name: json.dumps(values) for name, values in lists.items()}
    number = record.insert("handin", [(None, entry, now(), None, *row.values())])
    record.insert("sender", ((number, person) for person in senders))
    return HandIn(**saved, number=number, senders=senders)


def latest(handins: dict[int, HandIn], number: int | None) -> HandIn | None:
    """Return the hand-in that stands for this one now: itself, or the last to have replaced it."""
    found = None
    while number is not None:
        found = found if handins[number].is_removed else handins[number]
        number = handins[number].replaced_by
    return found


def current(handins: dict[int, HandIn]) -> list[HandIn]:
    return [one for one in handins.values() if latest(handins, one.number) is one]


def add_handins(
    record: Record, source: Path, submissions: Sequence[Submission], restore: bool = False
) -> None:
    """Keep those of SUBMISSIONS that are new. Call match_people next, in the same transaction."""
    if record.get("kind", "file") in _PLAIN:  # A course system's ids say more than files' names.
        record.set("kind", submissions[0].kind)
    place = Input.at(record, source)
    record.set("source", place)
    # A source that is read again brings nothing back, and nor does a later copy of its entries.
    rows = record.sql("SELECT source, entry, content FROM source_entry ORDER BY id")
    here = {entry: content for name, entry, content in rows if name == place.relative}
    last = {entry: content for _, entry, content in rows}
    intake = _Intake(record, submissions, restore)
    intake.refuse_if_mistaken(source, submissions)
    for one in submissions:
        entry, content = _entry(one), _content(one)
        if one.place and not one.reason:
            record.keep(one.read())
        is_restored = restore and intake.has_displaced(one)
        if is_restored or content != here.get(entry):
            record.insert("source_entry", [(None, place.relative, entry, content)], "REPLACE")
            if is_restored or content != last.get(entry):
                intake.add(one)
        elif content != last[entry]:
            intake.overtaken.add(entry)
    intake.finish(here.keys())


def _entry(one: Submission) -> str:
    return f"{'plain' if one.kind in _PLAIN else one.kind}/{one.key}"


def _content(one: Submission) -> str:
    return digest(repr([getattr(one, name) for name in _SAVED if name != "kind"]))


class _Intake:
    """The new hand-ins of one source, and the earlier ones that they replace."""

    def __init__(self, record: Record, submissions: Sequence[Submission], restore: bool) -> None:
        self.record, self.kind, self.restore = record, record.get("kind"), restore
        self.handins, self.entries = load_handins(record), set(map(_entry, submissions))
        self.standing = {one.entry: one for one in current(self.handins)}
        self.last = {one.entry: one for _, one in sorted(self.handins.items())}
        self.by_sender: dict[int, HandIn] = {}  # Of the new ones.
        self.overtaken: set[str] = set()  # Entries of which another source has a later file.
        self.own = {one.senders: one for one in self.standing.values()}
        self.in_source = {n for e in self.entries & {*self.last} for n in self.last[e].senders}
        people = record.sql("SELECT id, identity FROM person WHERE in_class")
        self.people = [number for number, _ in people]
        self.register = Register(self.kind, (from_json(identity) for _, identity in people))
        self.aliases: dict[str, list[tuple[int, Identity]]] = {}  # By id, and by email.
        for person, identity in aliases(record, "download"):
            self._note(person, from_json(identity))

    def refuse_if_mistaken(self, source: Path, submissions: Sequence[Submission]) -> None:
        """Another assignment's download, or our own feedback, would replace everyone's work."""
        ours = "SELECT 1 FROM output WHERE digest = ? AND name LIKE '%.zip'"
        is_named_so = source.is_file() and "feedback" in source.name  # A download can be huge.
        if is_named_so and self.record.sql(ours, digest(source.read_bytes())):
            raise StaffError(f"{source} is this class's feedback. Give the download instead.")
        replaced = [self.standing.get(_entry(one)) for one in submissions]
        has_work = any(one.ambiguous or not one.reason for one in submissions)
        if not (has_work or self.restore) and any(old and not old.reason for old in replaced):
            raise StaffError(
                f"Nothing in {source} can be marked, so nothing was changed. "
                f"{submissions[0].reason} Is it for another assignment? To have it count all the "
                "same, add --restore."
            )

    def has_displaced(self, one: Submission) -> bool:
        """Whether something else counts in place of ONE, which staff have not removed."""
        last, standing = self.last.get(_entry(one)), self.standing.get(_entry(one))
        facts = operator.attrgetter("digest", "upload", "students", "handed_in")
        is_same = standing and facts(standing) == facts(one)
        return bool(last and not last.is_removed and not is_same)

    def add(self, one: Submission) -> None:
        entry, earlier = _entry(one), self.last.get(_entry(one))
        is_foreign = one.kind != self.kind and not {one.kind, self.kind} <= {*_PLAIN}
        students = one.students or (Identity(name=one.name),)
        senders = tuple(dict.fromkeys(self._sender(who, one, is_foreign) for who in students))
        self.in_source.update(senders)
        if is_foreign:
            one = self._adapted(one, senders)
        new = store_handin(self.record, entry, one, senders)
        is_repeat = earlier and earlier.replaced_by and earlier.text_digest == one.text_digest
        if earlier and is_repeat and not self.restore:
            self._replace(new, latest(self.handins, earlier.number) or earlier)  # Nothing new.
            return
        self.by_sender.update(dict.fromkeys(senders, new))
        if entry in self.standing:
            self._succeed(self.standing[entry], new)

    def _adapted(self, one: Submission, senders: tuple[int, ...]) -> Submission:
        """Return work that came another way than the class's, as by email, in the class's terms."""
        one = replace(one, key=key_for(f"{one.key}-{one.kind}"), upload="")
        if before := self.own.get(senders):
            return replace(one, late=one.late or before.late)
        if set(senders) <= set(self.people):
            return one
        doubt = (
            "Nobody in the class was found under this name, so it has a row of its own. If the "
            "student is new, add them to the roster. If not, name the file with their id and grade "
            "it again, and then take this out with: "
            f"hogstaff regrade DIR {one.key} --remove"
        )
        return replace(one, doubts=(*one.doubts, doubt))

    def finish(self, had: Iterable[str]) -> None:
        """Replace what the new hand-ins' senders sent before under another name, and report."""
        left = []
        for entry, old in self.standing.items():
            again = [self.by_sender[person] for person in old.senders if person in self.by_sender]
            if entry in self.entries:
                continue
            if again and (self.restore or len(again) == len(old.senders)):
                self._succeed(old, again[0])
            elif entry in had or (self.restore and len(self.entries) > 1):
                left.append(old.key)
        if left:
            self.record.news.append(
                f"Not in this source, but still in the class: {some(left)}. To take one out, run: "
                "hogstaff regrade DIR KEY --remove"
            )
        handins = load_handins(self.record)
        passed = self.overtaken | (self.entries - {one.entry for one in current(handins)})
        if keys := sorted({one.key for one in handins.values() if one.entry in passed}):
            text = f"Not counted, since they have been replaced or removed: {some(keys)}."
            advice = "" if self.restore else " To bring back what was replaced, add --restore."
            self.record.news.append(text + advice)

    def _succeed(self, old: HandIn, new: HandIn) -> None:
        """The one that came last counts, unless the downloads show that it is the older."""
        if is_before(new, old) and not self.restore:
            self.overtaken.add(old.entry)
            old, new = new, old
        self._replace(old, new)

    def _replace(self, old: HandIn, new: HandIn) -> None:
        self.record.sql("UPDATE handin SET replaced_by = ? WHERE id = ?", new.number, old.number)

    def _sender(self, who: Identity, one: Submission, is_foreign: bool) -> int:
        earlier = self.last.get(_entry(one))
        for before, known in zip(earlier.students or [who], earlier.senders) if earlier else ():
            if before == who:
                return known
        person = None if is_foreign else self._known(who, one, earlier)
        if person is None and (is_foreign or one.kind in _PLAIN):
            person = self._in_class(who, one)
            if person is not None:
                found = self.register.students[self.people.index(person)]
                self.record.news.append(f"{one.name} was taken to be the work of {found}.")
                if any(person in old.senders for old in self.handins.values()):
                    return person
                # They have been only in a roster, which is still to say what their email is.
                who = replace(found, email="" if found.ids else found.email)
        if person is None:
            person = self.record.insert("person", [(None, to_json(who), None, 1, "", "")])
        self.record.insert("alias", [(None, person, "download", to_json(who))], "REPLACE")
        self._note(person, who)
        return person

    def _known(self, who: Identity, one: Submission, earlier: HandIn | None) -> int | None:
        """Return the person whom a download has named so before."""
        # A changed name is still theirs in the same entry or, on Canvas, under the same id.
        renamed = earlier.senders if earlier else self.people if one.kind == "canvas" else ()
        for key in filter(None, (who.id, who.email.casefold())):
            for person, alias in self.aliases.get(key, [])[:_MOST_WITH_ONE_ID]:
                same_email = bool(who.email) and who.email.casefold() == alias.email.casefold()
                same_name = who.name == alias.name or agree(who.name, alias.name)
                is_renamed = person in renamed and (earlier or person not in self.in_source)
                if same_email or same_name or is_renamed:
                    return person
        return None

    def _in_class(self, who: Identity, one: Submission) -> int | None:
        """Return whom a file's name, or another system, can only mean."""
        tries = [replace(who, id="")]
        if one.kind in _PLAIN:
            name = re.sub(r"(?i)^(hog|pig)[-_ ]+|[-_ ]+(hog|pig)$", "", who.name)
            named = [old.senders for old in self.standing.values() if old.key == name]
            if named and len(named[0]) == 1 and named[0][0] not in self.in_source:
                return named[0][0] if named[0][0] in self.people else None
            email = name if "@" in name else ""
            tries = [Identity(name, "", email), Identity(other_ids=(name,)), Identity(name=name)]
        matches = map(self.register.find, tries)
        found = {match.found for match in matches if match.found is not None and not match.doubt}
        if len(found) > 1:
            whose = " or ".join(self.register.students[n].label for n in sorted(found))
            raise StaffError(f"{one.name} could mean {whose}. Rename it to their email or name.")
        person = self.people[min(found)] if found else None
        return None if person in self.in_source else person

    def _note(self, person: int, who: Identity) -> None:
        for key in filter(None, (who.id, who.email.casefold())):
            self.aliases.setdefault(key, []).append((person, who))
