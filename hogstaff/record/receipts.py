"""What students do to a site's class: hand in, and choose which hand-in counts."""

from __future__ import annotations

from datetime import datetime, timezone

from hogkit.engine import locate
from hogkit.engine.results import Failure
from hogkit.engine.source import Source
from hogstaff import StaffError
from hogstaff.formats.downloads import Submission, text_digest
from hogstaff.record.classes import MarkedClass, Pair, Person
from hogstaff.record.decisions import PREFER, Decision, decide
from hogstaff.record.handins import SITE, store_handin
from hogstaff.record.partners import accepted, set_state, write_authors
from hogstaff.record.people import match_people
from hogstaff.record.results import last_handin


def program_text(game: str, name: str, data: bytes) -> str:
    """Return the text of a file that can be GAME's, or raise StaffError."""
    try:
        text = Source(name, data).text
    except Failure as failure:
        raise StaffError(f"{failure.what} {failure.cause}") from None
    theirs = locate.game_of(data)
    if theirs != game and (theirs or locate.likeness(name, game) < 2):
        raise StaffError(f"{name} has none of {game.capitalize()}'s problems. Choose {game}.py.")
    return text


def receive(marked: MarkedClass, person: Person, data: bytes, text: str, time: datetime) -> int:
    """Store PERSON's file, which reads as TEXT, and return its receipt's number once it is safe."""
    record, label = marked.record, person.who.label
    with record.transaction():
        key = f"receipt-{last_handin(record) + 1}"  # So a sheet's row shows which it was typed for.
        one = Submission(
            key,
            label,
            SITE,
            students=(),
            handed_in=f"{time.astimezone(timezone.utc):%Y-%m-%d %H:%M:%S} UTC",
            filename=marked.assignment.filename,
            digest=record.keep(data),
            text_digest=text_digest(text),
        )
        number = store_handin(record, f"{SITE}/{key}", one, (person.number,)).number
        write_authors(record, number)
    return number


def prefer(pair: Pair, number: int, by: str) -> None:
    """Have one of PAIR's hand-ins count, until they hand in another that would displace it."""
    last = str(pair.history[-1].number)
    decide(pair.marked.record, Decision(PREFER, number, None, pair.key, (last,)), by=by)


def part(marked: MarkedClass, person: Person) -> None:
    """Part PERSON from whom they chose. Each keeps what they handed in themselves."""
    record = marked.record
    with record.transaction():
        for number in accepted(record, person.number):
            set_state(record, number, "ended")
        match_people(record)
