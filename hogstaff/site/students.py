"""The students' pages, and what `--submit` talks to."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any

import flask
from flask import request
from flask.typing import ResponseReturnValue

from hogkit.engine import report
from hogkit.terminal import listed, wrap
from hogstaff.record import (
    FAULT,
    INSTRUCTOR,
    STUDENT,
    Delivery,
    MarkedClass,
    PartnerTrouble,
    Person,
    answer,
    author_of,
    invitations,
    invite,
    load_bookings,
    prefer,
    receive,
)
from hogstaff.reports import MarkedWork, marked_code, own_summary, remarks, verdicts
from hogstaff.site.state import Snapshot
from hogstaff.site.web import (
    STAFF,
    allow,
    back_to,
    chosen_file,
    framed,
    page,
    program_in,
    refuse,
    spend,
    visit,
)
from hogstaff.site.wording import PairWork

HAND_INS = "12/minute; 300/day"
UPLOADS = "30/minute"  # With those that are refused.
INVITATIONS = "30/day"

pages = flask.Blueprint("students", __name__)
api = flask.Blueprint("api", __name__, url_prefix="/api")


def _own_work(afresh: bool = False) -> PairWork:
    now = visit()
    if not now.site.takes_work:
        refuse(403, "This site takes no hand-ins. Hand in where your handout says.")
    marked = MarkedClass(now.record, now.person) if afresh else now.own
    return PairWork(marked, marked.everyone[now.person])


def _is_closed(work: PairWork) -> bool:
    """Whether marks have been released, and no extension of theirs is still running."""
    is_extended = work.extension and work.marked.course.due and not work.days_late(visit().arrived)
    return bool(visit().released and not is_extended)


def _open_work() -> PairWork:
    if _is_closed(work := _own_work()):
        refuse(403, "Marks have been released, so nothing can be handed in or chosen now.")
    return work


def _delivery(number: int) -> tuple[PairWork, Delivery]:
    """Staff may see anyone's. To a student, another's is the same as none at all."""
    now = visit()
    if now.role == STUDENT:
        work: PairWork | None = _own_work()
    else:
        person = author_of(now.record, number) if now.site.takes_work else 0
        marked = MarkedClass(now.record, person)
        work = PairWork(marked, marked.everyone[person]) if person else None
    if not (work and (one := work.find(number))):
        refuse(404, "You have no hand-in with that number.")
    return work, one


def _take(name: str, data: bytes) -> int:
    """Return the receipt's number, once the file is on the disk."""
    now, work = visit(), _open_work()
    spend(UPLOADS, "uploads")
    text = program_in(name, data)
    spend(HAND_INS, "hand-ins")
    number = receive(work.marked, work.person, data, text, now.arrived)
    now.site.marker.wake.set()
    return number


def _choose(number: int) -> str:
    work, one = _delivery(number)
    if visit().role == STUDENT:
        _open_work()
    assert work.pair
    if work.pair.regrade:
        refuse(409, "A regrade is in force, so no hand-in can be chosen until staff undo that.")
    prefer(work.pair, number, visit().name)
    return f"Receipt {number} now counts, with {work.mark(one)}."


@pages.get("/work")
@allow(STUDENT)
def home() -> ResponseReturnValue:
    now = visit()
    if not now.site.takes_work:
        with now.site.snapshot() as whole:
            work = PairWork(whole.marked, whole.marked.everyone[now.person])
            return page("home", work=work, oral=_oral(work))
    work = _own_work()
    return page(
        "home",
        work=work,
        oral=_oral(work),
        is_closed=_is_closed(work),
        warning=work.warning(now.arrived),
        can_pair=_can_pair(work),
        invitations=invitations(now.record, now.person),
    )


def _oral(work: PairWork) -> str:
    booking = work.pair and load_bookings(work.marked).get(work.pair.key)
    return f"{booking.slot}, with {booking.slot.ta}" if booking else ""


@pages.post("/hand-ins")
@allow(STUDENT)
def hand_in() -> ResponseReturnValue:
    return back_to(".receipt", number=_take(*chosen_file()))


@pages.get("/hand-ins/<int:number>")
@allow(STUDENT, *STAFF)
def receipt(number: int) -> ResponseReturnValue:
    work, one = _delivery(number)
    source = work.marked.text(one.file)
    return page(
        "receipt",
        work=work,
        one=one,
        can_choose=visit().role == STUDENT and not _is_closed(work),
        verdicts=verdicts(one.result, source) if one.result else "",
        code=marked_code(source, remarks(one.result)),
    )


@pages.get("/hand-ins/<int:number>/file")
@allow(STUDENT, *STAFF)
def download(number: int) -> ResponseReturnValue:
    work, one = _delivery(number)
    content = io.BytesIO(visit().record.read(one.file.digest))
    name = work.marked.assignment.filename
    return flask.send_file(content, "application/octet-stream", True, name)


@pages.post("/hand-ins/<int:number>/count")
@allow(STUDENT, INSTRUCTOR)
def choose(number: int) -> ResponseReturnValue:
    news = _choose(number)
    if visit().role == STUDENT:
        return back_to(".home", news)
    return back_to("marking.pair", news, number=_delivery(number)[0].person.number)


def _can_pair(work: PairWork) -> bool:
    """After the deadline, it would be a way in to another's finished work, or their extension."""
    course, now = work.marked.course, visit()
    return not (work.people[1:] or now.released or (course.due and course.days_late(now.arrived)))


def _about_partners(act: Callable[[], None], news: str) -> ResponseReturnValue:
    if not _can_pair(_own_work()):
        refuse(403, "Only the course staff can change your partners now.")
    try:
        act()
    except PartnerTrouble as trouble:
        refuse(409, str(trouble))
    return back_to(".home", news)


@pages.post("/invitations")
@allow(STUDENT)
def send_invitation() -> ResponseReturnValue:
    now, typed = visit(), request.form.get("partner", "").strip()
    spend(INVITATIONS, "invitations")
    news = "They will see your invitation on their own page. No email is sent, so tell them."
    return _about_partners(lambda: invite(now.record, now.person, typed), news)


@pages.post("/invitations/<int:number>")
@allow(STUDENT)
def answer_invitation(number: int) -> ResponseReturnValue:
    now, accept = visit(), "accept" in request.form
    news = "You are now partners, and see one history." if accept else "That invitation is gone."
    return _about_partners(lambda: answer(now.record, now.person, number, accept), news)


@pages.get("/leaderboard")
@allow(STUDENT, *STAFF)
def leaderboard() -> ResponseReturnValue:
    if not visit().has_leaderboard:
        refuse(404, "This project has no leaderboard.")
    return page("leaderboard", leaders=visit().site.leaders())


@pages.get("/final")
@allow(STUDENT)
def final() -> ResponseReturnValue:
    if not visit().released:
        refuse(403, "The course staff have not released the marks yet.")
    with visit().site.snapshot() as whole:
        return final_page(whole, whole.marked.everyone[visit().person])


def final_page(whole: Snapshot, person: Person) -> str:
    total = whole.totals.of(person)
    return framed(MarkedWork(whole.marked, total.pair).page(own_summary(total, whole.marked)))


def _insist_on(game: str) -> None:
    if game != (ours := visit().site.game):
        refuse(409, f"That link is for {ours.capitalize()}. Give --submit the one for this game.")


@api.get("/<any(hog, pig):game>")
@allow(STUDENT)
def welcome(game: str) -> dict[str, Any]:
    _insist_on(game)
    work = _open_work()
    partners = listed(one.who.label for one in work.people if one is not work.person)
    lines = wrap(f"Handing in as {visit().name}{partners and f', with {partners}'}.")
    warning = wrap(text) if (text := work.warning(visit().arrived)) else []
    return {"lines": [*lines, *((line, "yellow") for line in warning)], "warns": bool(warning)}


@api.post("/<any(hog, pig):game>")
@allow(STUDENT)
def submit(game: str) -> dict[str, Any]:
    _insist_on(game)
    number = _take(request.args.get("name", "The file"), request.get_data())
    work = _own_work(afresh=True)
    one = work.find(number)
    assert one
    lines = [(f"Handed in. Receipt {number}.", "green"), *wrap(work.receipt(one))]
    return {"number": number, "lines": lines}


@api.get("/hand-ins/<int:number>")
@allow(STUDENT)
def result(number: int) -> dict[str, Any]:
    work, one = _delivery(number)
    if not (one.result or one.flaw or one.state == FAULT):
        return {"lines": [], "wait": visit().site.marker.pause}
    rules = work.marked.assignment.rules
    lines = list(report.mark_sheet(one.result, rules) if one.result else wrap(work.no_result(one)))
    colour = "green" if one is work.counted else "red"
    lines += ["", *((line, colour) for line in wrap(work.standing(one)))]
    lines.append(f"All your hand-ins are at {visit().site.url}: open your link to see or choose.")
    can_offer = work.is_better(one) and not (work.pair and work.pair.regrade)
    return {"lines": lines, "offer": "Have this one count instead?" if can_offer else ""}


@api.post("/hand-ins/<int:number>/count")
@allow(STUDENT)
def count(number: int) -> dict[str, Any]:
    return {"lines": wrap(_choose(number))}
