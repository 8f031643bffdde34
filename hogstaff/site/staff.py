"""What all staff can read: the class's progress, and the pages that the commands make."""

from __future__ import annotations

import re

import flask
from flask.typing import ResponseReturnValue

from hogstaff.pages import STAFF_PAGES
from hogstaff.record import SCORES
from hogstaff.reports import CLASS_PAGE, GRADES, Overview, Progress, feedback_page, page_name
from hogstaff.site.web import STAFF, allow, framed, page, refuse, visit

# Nothing else in the folder is served: it also has the links and the seed.
_MADE = re.compile(rf"{GRADES}|{SCORES}|similar\.html|oral/(\w+/)?[\w-]+\.(html|ics|csv)")

pages = flask.Blueprint("staff", __name__, url_prefix="/staff")


@pages.get("/")
@allow(*STAFF)
def progress() -> ResponseReturnValue:
    with visit().site.snapshot() as whole:
        found = Progress(whole.marked, visit().arrived)
        return page("progress", progress=found, overview=Overview(whole.marked))


@pages.get("/reports/<path:name>")
@allow(*STAFF)
def report(name: str) -> ResponseReturnValue:
    """Under the names that they have in the marks folder, so that their links hold."""
    site = visit().site
    if not _MADE.fullmatch(name):
        with site.snapshot() as whole:
            if name == CLASS_PAGE:
                return framed(Overview(whole.marked).page())
            for pair in whole.marked.pairs:
                if page_name(pair) == name:
                    return framed(feedback_page(pair))
        refuse(404, "There is no such page.")
    if name in (GRADES, SCORES):
        site.keeper.renew()
    if not (path := site.directory.absolute() / name).is_file():
        return page("not_made", name=name), 200 if name in STAFF_PAGES else 404
    if path.suffix != ".html":
        return flask.send_file(path, as_attachment=True)
    html = path.read_text(encoding="utf-8", errors="replace")
    return framed(html) if name in STAFF_PAGES else html  # Students look at an oral's sheet.
