"""The list of pairs, and each pair's marking page."""

from __future__ import annotations

from dataclasses import dataclass

import flask
from flask import request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from hogkit.style import criteria
from hogstaff import cached_property
from hogstaff.course.rubric import bands
from hogstaff.formats.fields import ORAL
from hogstaff.formats.people import name_key, typed_key
from hogstaff.notices import Notice
from hogstaff.oral.ladder import OralPaper
from hogstaff.oral.papers import paper_for
from hogstaff.oral.question import TICK
from hogstaff.oral.sheets import FOLDER
from hogstaff.pages import render
from hogstaff.record import (
    FAULT,
    INSTRUCTOR,
    WAITING,
    Booking,
    Pair,
    Person,
    Totals,
    accepted,
    load_bookings,
    tas_of,
    usual_comments,
)
from hogstaff.reports import marked_code, own_summary, remarks, verdicts
from hogstaff.site.boxes import LONGEST, MarkingForm
from hogstaff.site.state import Snapshot
from hogstaff.site.students import final_page
from hogstaff.site.web import STAFF, allow, back_to, page, refuse, visit
from hogstaff.site.wording import PairWork

pages = flask.Blueprint("marking", __name__, url_prefix="/staff/pairs")


@dataclass
class Seat:
    """A pair's place in the list."""

    pair: Pair
    ta: str
    booking: Booking | None
    totals: Totals

    @property
    def doubts(self) -> list[Notice]:
        return [doubt for person in self.pair.people for doubt in self.totals.of(person).doubts]

    @cached_property
    def left(self) -> list[str]:
        """What holds their totals up."""
        return list(dict.fromkeys(doubt.brief or doubt.kind.lower() for doubt in self.doubts))

    @property
    def needs_oral(self) -> bool:
        return any(doubt.field == ORAL for doubt in self.doubts)


def _seats(whole: Snapshot) -> tuple[list[Seat], list[Seat]]:
    """Return the visitor's own pairs, and the others, in the order of their orals."""
    tas, bookings = whole.totals.marks.tas(), load_bookings(whole.marked)
    seats = [
        Seat(pair, tas.get(pair.key, ""), bookings.get(pair.key), whole.totals)
        for pair in whole.marked.pairs
    ]
    seats.sort(key=lambda s: (not s.booking, s.booking and s.booking.slot.start, s.pair.name))
    is_own = {ta: typed_key(ta) == typed_key(visit().name) for ta in {*tas.values(), ""}}
    return [s for s in seats if is_own[s.ta]], [s for s in seats if not is_own[s.ta]]


def _next(whole: Snapshot, pair: Pair | None) -> Pair | None:
    """Return who follows PAIR in its own list, passing over those who have had their oral."""
    for seats in _seats(whole):
        pairs = [seat.pair for seat in seats]
        if pair in pairs:
            later = seats[pairs.index(pair) + 1 :]
            has_orals = whole.marked.rubric.oral_points
            return next((seat.pair for seat in later if seat.needs_oral or not has_orals), None)
    return None


@pages.get("/")
@allow(*STAFF)
def pairs() -> ResponseReturnValue:
    sought = request.args.get("find", "").strip()

    def is_sought(people: list[Person]) -> bool:
        known = (text for one in people for text in (one.who.name, one.who.email, *one.who.ids))
        return not sought or any(name_key(sought) in name_key(text) for text in known)

    with visit().site.snapshot() as whole:
        own, others = ([s for s in seats if is_sought(s.pair.people)] for seats in _seats(whole))
        absent = [person for person in whole.marked.absent if is_sought([person])]
        _start_paper(next((seat.pair for seat in (*own, *others) if seat.needs_oral), None))
        return page("pairs", own=own, others=others, absent=absent, sought=sought)


def person_in(whole: Snapshot, number: int) -> Person:
    if (person := whole.marked.everyone.get(number)) is None or person in whole.marked.removed:
        refuse(404, "That student is not in the class.")
    return person


def _form(whole: Snapshot, number: int) -> MarkingForm:
    """If they have been removed since a page was opened, it is their partner's."""
    marked, person = whole.marked, whole.marked.everyone.get(number)
    left = (pair.people for pair in marked.pairs if person in pair.removed)
    people = next(left, None) or marked.with_partners(person_in(whole, number))
    return MarkingForm(marked, people, visit().role == INSTRUCTOR)


@pages.get("/<int:number>")
@allow(*STAFF)
def pair(number: int) -> ResponseReturnValue:
    with visit().site.snapshot(or_spare=True) as whole:  # Saving never uses a spare one.
        return _page(whole, _form(whole, number))


def _has_oral(pair: Pair) -> bool:
    return bool(pair.marked.rubric.oral_points) and pair.outcome.state not in (WAITING, FAULT)


def _start_paper(pair: Pair | None) -> None:
    """Have PAIR's questions set, if they need some."""
    if pair and _has_oral(pair) and not paper_for(pair):
        visit().site.marker.papers.start(pair)


def _paper(pair: Pair | None) -> OralPaper | None:
    """Never wait for new ones, since other pages would wait too. The page fetches them."""
    return visit().site.marker.papers.finish(pair) if pair and _has_oral(pair) else None


def _page(whole: Snapshot, form: MarkingForm) -> str:
    marked, pair = whole.marked, form.pair
    result, source = (pair.outcome.result, pair.source) if pair else (None, "")
    totals = [whole.totals.of(person) for person in form.people]
    key = f"{FOLDER}/keys/{pair and pair.key}.html"
    paper, following = _paper(pair), _next(whole, pair)
    _start_paper(following)  # So that it is ready by then.
    return page(
        "pair",
        form=form,
        pair=pair,
        result=result,
        work=PairWork(marked, form.people[0]),
        totals=[(total, own_summary(total, marked)) for total in totals],
        doubts=list({doubt[:3]: doubt for total in totals for doubt in total.doubts}.values()),
        lines=_listing(form, source),
        verdicts=verdicts(result, source) if result else "",
        has_oral=pair and _has_oral(pair),
        paper=paper,
        printed_key=key if (marked.record.directory / key).exists() else "",
        tick=TICK,
        booking=pair and load_bookings(marked).get(pair.key),
        bands=bands(marked.assignment.oral_points),
        criteria=criteria(marked.assignment),
        following=following,
        usual=usual_comments(marked.record),
        tas=tas_of(marked.record),
        chose_each_other=accepted(marked.record, form.people[0].number),
        typed=request.form,
    )


def _listing(form: MarkingForm, source: str) -> Markup:
    if not form.staff:
        return Markup()
    notes = remarks(form.staff.result, form.staff.waived)
    for one in form.staff.comments:
        html = render("hogstaff.site/comment.html", comment=one)
        notes.setdefault(one.line, []).append(Markup(html))
    return marked_code(source, notes)


@pages.post("/<int:number>")
@allow(*STAFF)
def save(number: int) -> ResponseReturnValue:
    now, sent = visit(), request.form
    with now.site.snapshot() as whole:
        with whole.marked.record.transaction():
            form = _form(whole, number)
            form.read(sent)
            line, comment = _comment(form)
            if not form.troubles:
                news = form.save(now.name)
                _save_comments(form, line, comment)
        if form.troubles:
            return _page(whole, form), 409
        whole.spare()
        said = " ".join(
            [f"Saved {form.pair.name if form.pair else form.people[0].who.label}.", *news]
        )
        if "next" not in sent:
            return back_to(".pair", said, number=number, _anchor=f"L{line}" if comment else None)
        if following := _next(whole, form.pair):
            return back_to(".pair", said, number=following.people[0].number)
        return back_to(".pairs", f"{said} That was the last in the list.")


def _comment(form: MarkingForm) -> tuple[int, str]:
    """Return the new comment, if there is one, and its line."""
    line, text = request.form.get("line", "").strip(), request.form.get("comment", "")
    if not (text := " ".join(text.split())):
        return 0, ""
    last = form.pair.source.rstrip("\n").count("\n") + 1 if form.pair and form.pair.source else 0
    if not (line.isascii() and line.isdigit() and len(line) < 9 and 1 <= int(line) <= last):
        form.troubles.append(f"Your comment needs a line, from 1 to {last}.")
        return 0, ""
    if len(text) > LONGEST:
        form.troubles.append(f"Your comment is over {LONGEST:,} characters.")
    return int(line), text


def _save_comments(form: MarkingForm, line: int, text: str) -> None:
    if not (staff := form.staff):
        return
    for one in staff.comments:
        if str(one.number) == request.form.get("withdraw"):
            staff.withdraw(one, visit().name)
    if not any((one.line, one.text) == (line, text) for one in staff.comments):  # Sent twice.
        staff.add("", line, text, visit().name)


@pages.get("/<int:number>/final")
@allow(*STAFF)
def preview(number: int) -> ResponseReturnValue:
    with visit().site.snapshot() as whole:
        return final_page(whole, person_in(whole, number))
