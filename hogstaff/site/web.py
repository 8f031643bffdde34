"""What every page needs: who may have it, who is asking, and the frame around it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple, NoReturn, TypeVar

import flask
import limits
from flask_wtf.csrf import generate_csrf
from markupsafe import Markup

from hogkit.engine import report
from hogkit.terminal import count, listed
from hogstaff import StaffError
from hogstaff.pages import STAFF_PAGES, render, with_top
from hogstaff.record import ASSISTANT, INSTRUCTOR, STUDENT, Link, MarkedClass, Record, program_text
from hogstaff.site.state import CourseSite

NOBODY = "nobody"
STAFF = (ASSISTANT, INSTRUCTOR)
EVERYONE = (NOBODY, STUDENT, *STAFF)

View = TypeVar("View", bound=Callable[..., Any])


def allow(*roles: str) -> Callable[[View], View]:
    """Open a view to ROLES. One without this is closed to all."""

    def mark(view: View) -> View:
        vars(view)["roles"] = roles
        return view

    return mark


class Visit(NamedTuple):
    """One request's own."""

    site: CourseSite
    record: Record
    link: Link | None
    own: MarkedClass  # A student's pair, on a site that takes work. Otherwise it has nobody.
    arrived: datetime  # Before anything that could be slow, since a deadline goes by it.

    @property
    def role(self) -> str:
        return self.link.role if self.link else NOBODY

    @property
    def person(self) -> int:
        return self.link.person if self.link else 0

    @property
    def name(self) -> str:
        return self.link.who.label if self.link else ""

    @property
    def released(self) -> list[str]:
        """When the marks were released, and by whom, if they have been."""
        return list(self.record.get("released") or ())

    @property
    def has_leaderboard(self) -> bool:
        strategy = self.own.assignment.find("final_strategy")
        return bool(self.site.takes_work and strategy and not strategy.optional)


def visit() -> Visit:
    found: Visit = flask.g.visit
    return found


def refuse(status: int, text: str) -> NoReturn:
    flask.abort(status, text)


def chosen_file() -> tuple[str, bytes]:
    """Return the name and the content of the form's file."""
    if not (file := flask.request.files.get("file")):
        refuse(422, "No file was chosen.")
    return file.filename or "", file.read()


def program_in(name: str, data: bytes) -> str:
    """Return the text of a file that can be this game's, or refuse it."""
    try:
        return program_text(visit().site.game, name[:100], data)
    except StaffError as error:
        refuse(422, str(error))


def spend(limit: str, what: str) -> None:
    """Count this request against the visitor's LIMIT on WHAT, or refuse it."""
    limiter, link = flask.current_app.extensions["limiter"], visit().link
    assert link
    for each in limits.parse_many(limit):
        if not limiter.hit(each, link.id, what):
            seconds = limiter.get_window_stats(each, link.id, what).reset_time - time.time()
            wait = count(max(1, math.ceil(seconds / 60)), "minute")
            refuse(
                429, f"The limit is {each.amount} {what} a {each.GRANULARITY.name}. Wait {wait}."
            )


def back_to(endpoint: str, news: str = "", **values: Any) -> flask.typing.ResponseValue:
    if news:
        flask.flash(news[:1000])  # It travels in the cookie.
    return flask.redirect(flask.url_for(endpoint, **values), 303)


def page(template: str, /, **values: object) -> str:
    return framed(render(f"hogstaff.site/{template}.html", **_shared(), **values))


def framed(html: str) -> str:
    """Return any page of ours, under the site's own links."""
    here = flask.request.script_root + flask.request.path
    links = [(address, label, address == here) for address, label in _links()]
    return with_top(html, render("hogstaff.site/top.html", **_shared(), links=links))


def _shared() -> dict[str, object]:
    course = visit().own.course

    def when(moment: datetime | str) -> str:
        local = course.local(datetime.fromisoformat(moment) if isinstance(moment, str) else moment)
        return f"{local:%a} {local.day} {local:%b, %H:%M}"

    def token() -> Markup:
        return Markup('<input type="hidden" name="csrf_token" value="{}">').format(generate_csrf())

    helpers = {"when": when, "token": token, "count": count, "listed": listed, "report": report}
    return {
        **helpers,
        "visit": visit(),
        "course": course,
        "assignment": visit().own.assignment,
        "url_for": flask.url_for,
        "flashed": flask.get_flashed_messages,
        "points": lambda value: report.show_points(float(value)),
    }


def _links() -> list[tuple[str, str]]:
    now, url_for = visit(), flask.url_for
    board = [(url_for("students.leaderboard"), "Leaderboard")] if now.has_leaderboard else []
    if now.role == STUDENT:
        final = [(url_for("students.final"), "Final marks")] if now.released else []
        return [(url_for("students.home"), "Your work"), *board, *final]
    if now.role == NOBODY:
        return []
    links = [(url_for("staff.progress"), "Progress")] if now.site.takes_work else []
    links += [(url_for("marking.pairs"), "Marking")]
    for name, label in STAFF_PAGES.items():
        if now.own.rubric.oral_points or not name.startswith("oral"):
            links.append((url_for("staff.report", name=name), label))
    course = [(url_for("instructor.course"), "Course")] if now.role == INSTRUCTOR else []
    return [*links, *board, *course]
