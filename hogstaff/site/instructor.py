"""What only the instructor does: settling doubts, regrades, links, release and downloads."""

from __future__ import annotations

import tempfile
import zipfile
from pathlib import Path

import flask
from flask import request, session
from flask.typing import ResponseReturnValue

from hogkit.engine.files import write_atomically
from hogstaff.notices import Notice, in_order
from hogstaff.outputs import digest
from hogstaff.record import (
    FILE,
    FOLDER,
    INSTRUCTOR,
    SCORES,
    Person,
    accepted,
    live_links,
    now,
    part,
    replace_link,
)
from hogstaff.reports import TOTALS, upload_orders
from hogstaff.site.errands import Errand
from hogstaff.site.keeper import LINKS, address_of, write_links
from hogstaff.site.marking import person_in
from hogstaff.site.web import allow, back_to, chosen_file, page, program_in, refuse, visit

_UPLOADS = f"{FOLDER}/uploads"
_SECONDS_FOR_AN_ERRAND = 5  # After that, its page keeps itself up to date.

pages = flask.Blueprint("instructor", __name__, url_prefix="/course")


@pages.get("/")
@allow(INSTRUCTOR)
def course() -> ResponseReturnValue:
    with visit().site.snapshot() as whole:
        marked, kinds = whole.marked, dict[str, list[Notice]]()
        for notice in in_order(whole.totals.notices):
            kinds.setdefault(notice.kind, []).append(notice)
        done, whose = 0, dict[object, list[Person]]()
        for person in marked.people:
            total = whole.totals.of(person)
            done += total.points is not None
            for place in {notice[:3] for notice in total.notices}:
                whose.setdefault(place, []).append(person)
        orders = upload_orders(marked.record)
        return page("course", marked=marked, kinds=kinds, whose=whose, done=done, orders=orders)


@pages.post("/release")
@allow(INSTRUCTOR)
def release() -> ResponseReturnValue:
    here = visit()
    if "withdraw" in request.form:
        here.record.set("released", None)
        return back_to(".course", "The final pages are hidden again.")
    here.record.set("released", [now(), here.name])
    here.site.keeper.also |= {"totals", "final"}
    return back_to(".course", "Released: each student can see their final page. No email is sent.")


@pages.get("/links")
@allow(INSTRUCTOR)
def all_links() -> ResponseReturnValue:
    return page("links", links=live_links(visit().record))


@pages.post("/links")
@allow(INSTRUCTOR)
def new_link() -> ResponseReturnValue:
    here = visit()
    if not (found := live_links(here.record, id=request.form.get("link", ""))):
        refuse(409, f"That link has been replaced already. {LINKS} has the new one.")
    new = replace_link(here.record, found[0])
    if found[0] == here.link:
        session["link"] = new.id
    write_links(here.record, here.site.url)
    return page("new_link", who=new.who, address=address_of(new, here.site.url))


@pages.post("/pairs/<int:number>/part")
@allow(INSTRUCTOR)
def part_pair(number: int) -> ResponseReturnValue:
    with visit().site.snapshot() as whole:
        if not accepted(whole.marked.record, number):
            refuse(409, "They did not choose each other here, so part them in the roster.")
        part(whole.marked, person_in(whole, number))
    news = "They are parted. Each keeps the files that they handed in themselves."
    return back_to("marking.pair", news, number=number)


def _run(title: str, command: str, flags: list[str], back: str, *names: str) -> ResponseReturnValue:
    """Start `hogstaff COMMAND` on the class. NAMES follow the folder, and are never flags."""
    site = visit().site
    if site.errand and not site.errand.is_done.is_set():
        refuse(409, f"“{site.errand.title}” is still running. Try again when it has finished.")
    flags += ["--uncontained"] if site.uncontained and command in ("oral", "regrade") else []
    arguments = [command, *flags, "--", str(site.directory), *names]
    if any("\0" in argument or len(argument) > 2000 for argument in arguments):
        refuse(422, "That is too long, or is not plain text.")
    site.errand = Errand(title, arguments, visit().name, back)
    site.errand.is_done.wait(_SECONDS_FOR_AN_ERRAND)
    return back_to(".errand")


@pages.get("/errand")
@allow(INSTRUCTOR)
def errand() -> ResponseReturnValue:
    found = visit().site.errand
    return page("errand", errand=found) if found else back_to(".course")


@pages.post("/make/<any(oral, similar):command>")
@allow(INSTRUCTOR)
def make(command: str) -> ResponseReturnValue:
    if command == "similar":
        back = flask.url_for("staff.report", name="similar.html")
        return _run("Comparing the submissions", command, [], back)
    return _run("Sharing the pairs among the TAs", command, [], flask.url_for("marking.pairs"))


def _kept(name: str, data: bytes) -> str:
    """Keep an upload under NAME, where a command can read it, and return its path."""
    path = visit().site.directory / _UPLOADS / digest(data) / name
    write_atomically(path, data, private=True)
    return str(path)


@pages.post("/export")
@allow(INSTRUCTOR)
def export() -> ResponseReturnValue:
    (name, data), form = chosen_file(), request.form
    is_workbook = name.lower().endswith(".xlsx")
    flags = [f"--export={_kept('export.xlsx' if is_workbook else 'export.csv', data)}"]
    flags += [f"--column={form.get('column', '')}"]
    flags += [f"--out-of={form['out_of']}"] if form.get("out_of") else []
    flags += ["--replace"] if "replace" in form else []
    back = flask.url_for(".course", _anchor="downloads")
    return _run("Filling your export", "gradebook", flags, back)


@pages.post("/pairs/<int:number>/regrade")
@allow(INSTRUCTOR)
def regrade(number: int) -> ResponseReturnValue:
    form, site = request.form, visit().site
    with site.snapshot() as whole:
        person = person_in(whole, number)
        names = filter(None, (*person.who.ids, person.who.email, person.who.name))
        student = next((name for name in names if whole.marked.called(name) == [person]), "")
        keys = [one.key for pair in person.pairs for one in pair.parts]
        counted = keys and person.pairs[0].counted.number
        last = [str(made.number) for pair in person.pairs[:1] for made in pair.decisions[-1:]]
    flags = [f"--reason={form.get('reason', '')}"]
    back = flask.url_for("marking.pair", number=number)
    if "remove" in form:
        if not student:
            refuse(409, "Nothing tells them from another student. Correct the roster first.")
        return _run("Removing", "regrade", [*flags, "--remove"], flask.url_for(".course"), student)
    if not keys:
        refuse(409, "They handed in nothing, so there is nothing to regrade.")
    if "undo" in form:
        if form["undo"] not in last:
            refuse(409, "Their regrades have changed, so none was undone. Load their page again.")
        return _run("Undoing a regrade", "regrade", [*flags, "--undo"], back, keys[0])
    if form.get("counts") in keys:
        return _run("Choosing a file", "regrade", [*flags, "--counts"], back, form["counts"])
    if form.get("seen") != str(counted):
        refuse(409, "Another hand-in counts now, so nothing was changed. Look at their page again.")
    name, data = chosen_file()
    program_in(name, data)
    return _run("Regrading", "regrade", flags, back, keys[0], _kept(f"{site.game}.py", data))


@pages.get("/download/<any(totals, upload, feedback, links):what>")
@allow(INSTRUCTOR)
def download(what: str) -> ResponseReturnValue:
    site, name = visit().site, LINKS
    if what == "links":
        write_links(visit().record, site.url)
    elif what == "feedback":
        final = site.keeper.renew(["final"]).final
        name = final.name if final and final.files else ""
    else:
        uploads = site.keeper.renew(["totals"]).uploads
        name = TOTALS if what == "totals" else uploads[-1].name if uploads else ""
    if not name:
        refuse(404, "There is no such file yet. The Course page says what it needs.")
    return flask.send_file((site.directory / name).absolute(), as_attachment=True)


@pages.get("/download/backup")
@allow(INSTRUCTOR)
def backup() -> ResponseReturnValue:
    """Unzipped, it is a marks folder."""
    site = visit().site
    packed = tempfile.TemporaryFile(dir=site.directory / FOLDER)  # noqa: SIM115 - Flask closes it.
    with tempfile.TemporaryDirectory(dir=site.directory / FOLDER) as folder, visit().record.lock:
        visit().record.copy_to(copy := Path(folder, "class.db"))
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(copy, FILE)
            for pattern in (SCORES, f"{_UPLOADS}/*/export.*"):
                for path in site.directory.glob(pattern):
                    archive.write(path, path.relative_to(site.directory))
    packed.seek(0)
    return flask.send_file(packed, "application/zip", True, f"{site.game}-backup-{now()[:10]}.zip")
