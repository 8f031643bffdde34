"""The Flask application: who may come in, and what every reply carries."""

from __future__ import annotations

import logging
import re
import time
from datetime import datetime, timezone
from urllib.parse import urlsplit

import flask
from flask import request, session
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import HTTPException

from hogkit.engine.source import MAX_BYTES
from hogkit.engine.submit import LOOPBACK
from hogstaff import StaffError
from hogstaff.outputs import digest
from hogstaff.pages import render
from hogstaff.record import INSTRUCTOR, STUDENT, Link, MarkedClass, Record, live_links
from hogstaff.site import instructor, marking, staff, students
from hogstaff.site.state import CourseSite
from hogstaff.site.web import (
    EVERYONE,
    NOBODY,
    STAFF,
    Visit,
    allow,
    back_to,
    page,
    refuse,
    spend,
    visit,
)

log = logging.getLogger("hogstaff")
REQUESTS = "600/minute"
_DEAD_LINK = "That link doesn't work: it may be cut short, or have been replaced."
_USUAL_WORDS = {
    404: "There is no such page.",
    405: "This address is only for a button on another page. Start again from the first page.",
    413: "That file is larger than the limit. A finished program is about 20 KB, and may be 1 MB.",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

doors = flask.Blueprint("doors", __name__)


def create_app(site: CourseSite) -> flask.Flask:
    app, address = flask.Flask(__name__, static_folder=None), urlsplit(site.url)
    app.config.update(
        SECRET_KEY=site.secret,
        SESSION_COOKIE_NAME=f"{site.game}-{digest(site.secret)[:8]}",  # Ports share cookies.
        SESSION_COOKIE_PATH=address.path or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=address.scheme == "https",
        WTF_CSRF_TIME_LIMIT=None,  # A page may have been open all evening.
        WTF_CSRF_SSL_STRICT=False,  # That wants a referrer, and we send none.
    )
    app.extensions.update(site=site, limiter=MovingWindowRateLimiter(MemoryStorage()))
    app.before_request(_admit)
    CSRFProtect(app).exempt(students.api)  # It takes no cookie.
    audiences = (students, staff, marking, instructor)
    for blueprint in (doors, students.api, *(module.pages for module in audiences)):
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, _explain)
    app.after_request(_protect)
    app.teardown_request(lambda _: flask.g.record.close() if "record" in flask.g else None)
    return app


def _is_for_a_terminal() -> bool:
    return request.path.startswith("/api/")


def _admit() -> None:
    site: CourseSite = flask.current_app.extensions["site"]
    arrived = datetime.now(timezone.utc)
    _insist_private(site.url)
    record = flask.g.record = Record(site.directory)
    if _is_for_a_terminal():
        token = request.authorization and request.authorization.token
        link = _first(live_links(record, token=token or ""))
    else:
        link = _first(live_links(record, id=session.get("link", "")))
    if link and (link.role in STAFF or request.method == "POST"):
        site.busy_at = time.monotonic()
    only = link.person if link and site.takes_work else 0
    now = flask.g.visit = Visit(site, record, link, MarkedClass(record, only), arrived)
    if request.routing_exception:
        raise request.routing_exception
    view = flask.current_app.view_functions[request.endpoint or ""]
    if now.role not in getattr(view, "roles", ()):
        if link:
            refuse(403, f"This is not for {now.name}, whose link you are using.")
        refuse(401, _DEAD_LINK if _is_for_a_terminal() else "Open your personal link to sign in.")
    if link:
        spend(REQUESTS, "requests")
    # The instructor's export may have a whole term's marks.
    request.max_content_length = (20 if now.role == INSTRUCTOR else 1) * MAX_BYTES + 20_000
    if now.role in STAFF:
        site.keeper.wait_for_inputs()


def _first(found: list[Link]) -> Link | None:
    return found[0] if found else None


def _insist_private(url: str) -> None:
    """Only this machine can reach us, so anything else has come through a proxy."""
    if url.startswith("https:"):
        if request.headers.get("X-Forwarded-Proto") != "https":
            refuse(403, f"This site is only served at {url}. Its proxy must set X-Forwarded-Proto.")
    elif urlsplit(request.host_url).hostname not in LOOPBACK or any(
        re.match("(?i)(x-)?forwarded|x-real-ip", name) for name, _ in request.headers
    ):
        refuse(403, "This site serves only its own machine, until it is given an https --url.")


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, CSRFError):
        status, text = 400, "That page was out of date, so nothing was done. Load it again."
    elif isinstance(error, HTTPException):
        status, is_ours = error.code or 500, error.description != type(error).description
        text = str(error.description if is_ours else _USUAL_WORDS.get(status, error.description))
    elif isinstance(error, (StaffError, OSError)):
        log.error("%s failed: %s", request.endpoint, error)
        status, text = 503, "The site can't save anything just now. Try again, and tell the staff."
        text = str(error) if "visit" in flask.g and visit().role in STAFF else text
    else:
        log.error("%s failed", request.endpoint, exc_info=error)
        status, text = 500, "The site itself went wrong. Try again, and tell the staff."
    if _is_for_a_terminal():
        return {"error": text}, status
    if "visit" not in flask.g:
        return render("hogstaff.site/bare.html", text=text), status
    was_hand_in = request.endpoint == "students.hand_in"
    return page("refusal", text=text, status=status, was_hand_in=was_hand_in), status


def _protect(response: flask.Response) -> flask.Response:
    """A page's own policy comes before anyone's text. The header adds what a page can't say."""
    is_page = response.mimetype == "text/html" and not response.direct_passthrough
    start = response.get_data()[:1000].decode(errors="replace") if is_page else ""
    own = re.search(r'"Content-Security-Policy" content="([^"\n]+)"', start)
    policy = own[1] if own else "default-src 'none'"
    policy += "; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    response.headers.update({**_HEADERS, "Content-Security-Policy": policy})
    return response


@doors.get("/")
@allow(*EVERYONE)
def front() -> ResponseReturnValue:
    now = visit()
    if now.role == NOBODY:
        return page("welcome")
    if now.role == STUDENT:
        return back_to("students.home")
    return back_to("staff.progress" if now.site.takes_work else "marking.pairs")


@doors.get("/in/<token>")
@allow(*EVERYONE)
def sign_in(token: str) -> ResponseReturnValue:
    """It changes nothing in the record, so a mail scanner can come first."""
    if not (link := _first(live_links(visit().record, token=token))):
        refuse(403, f"{_DEAD_LINK} Ask the course staff for yours.")
    if session.get("link") != link.id:
        session.clear()
        session["link"] = link.id
    return back_to("doors.front")


@doors.post("/out")
@allow(STUDENT, *STAFF)
def sign_out() -> ResponseReturnValue:
    session.clear()
    return back_to("doors.front")
