"""`hogstaff serve hog|pig --out DIR`."""

from __future__ import annotations

import argparse
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hogkit.terminal import count, listed, say
from hogstaff import StaffError, pool, site
from hogstaff.commands import (
    add_course_argument,
    add_seed_argument,
    add_uncontained,
    explain,
    given_course,
)
from hogstaff.commands.shared import (
    add_roster_argument,
    add_tas_argument,
    insist_on_own_folder,
    official_for,
    say_notices,
    tas_given,
    tell_news,
    working_in,
)
from hogstaff.course import GAMES
from hogstaff.formats.roster import read_roster
from hogstaff.formats.sheets import read_bytes
from hogstaff.marking.queue import tell_settings
from hogstaff.oral.schedule import ta_names
from hogstaff.outputs import insist_unpublished
from hogstaff.record import (
    FOLDER,
    SITE,
    MarkedClass,
    Marks,
    Record,
    catch_up,
    give_links,
    has_record,
    table_of,
    tas_of,
    tell_course,
    waiting_files,
)

USUAL_PORT = 8000
_NO_ROSTER = "A new site needs --roster FILE, with each student's id, name and email."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "DIR remembers all of these but --uncontained. The site listens on this machine alone: "
        "for a class, put it behind HTTPS and give --url. Ctrl-C stops it, and loses nothing."
    )
    add = parser.add_argument
    add("game", choices=GAMES)
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder, or one from `grade`")
    add_tas_argument(parser, "who each get a link; one who is left out of a later list loses it")
    add("--port", metavar="N", type=int, help=f"where to listen (default: {USUAL_PORT})")
    add("--url", metavar="URL", help="the https address at which students reach it")
    add_roster_argument(parser)
    add_course_argument(parser)
    add_seed_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    _check_inputs(args)
    with working_in(args.out, create=True) as record, _alone(record):
        told = record.get("site", {})
        port = told.get("port", USUAL_PORT) if args.port is None else args.port
        public = args.url or told.get("url")
        with _listening(port) as listener, record.served():
            url = public or f"http://127.0.0.1:{listener.getsockname()[1]}"
            marked = set_up(record, args.game, args.course, args.roster, args.tas, args.seed)
            record.set("site", {"port": port, "url": public})
            site.write_links(record, url)
            links = args.out / site.LINKS
            official = official_for(record, marked.course, args.uncontained, [links])
            tell_news(record)
            say_notices(record, marked.notices)
            _say_summary(marked, links)
            pool.show_progress = False
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            ready = f"Serving at {url}. Ctrl-C stops it."
            site.serve(
                site.CourseSite(record, official, url), listener, lambda: say(ready, "green")
            )
    say("Stopped. Run the same command to go on.")
    return 0


def _check_inputs(args: argparse.Namespace) -> None:
    """Read all that was given, so that anything bad stops the run before it makes a folder."""
    insist_on_own_folder(args.out, None)
    args.url = args.url and site.checked_url(args.url)
    if args.port is not None and args.port not in range(65536):
        raise StaffError(f"--port should be up to 65535, such as {USUAL_PORT}.")
    if args.course:
        given_course(args.course).assignment(args.game)
    if not has_record(args.out):
        insist_unpublished(args.out)
        if not (args.roster and read_roster(args.roster, read_bytes(args.roster), SITE)):
            raise StaffError(_NO_ROSTER)


@contextmanager
def _alone(record: Record) -> Iterator[None]:
    lock = FileLock(record.directory / FOLDER / "site-lock")
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise StaffError(f"{record.directory} is being served already. Stop that first.") from None
    try:
        yield
    finally:
        lock.release()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        raise StaffError(f"Port {port} can't be used ({error}). Give another --port.") from None


def set_up(
    record: Record,
    game: str,
    course: Path | None,
    roster: Path | None,
    tas: list[str],
    seed: str | None = None,
) -> MarkedClass:
    """Make a site's class, or bring one up to date. One from a download keeps its results."""
    with record.lock, record.transaction():
        if not record.get("kind"):
            if not roster:
                raise StaffError(_NO_ROSTER)
            record.set("kind", SITE)
        if record.get("kind") == SITE or seed or table_of(record).game != game:
            tell_settings(record, game, course, seed)
        else:
            tell_course(record, course, table_of(record))
        catch_up(record, roster)
        marked = MarkedClass(record)
        known = tas_of(record) or Marks(marked).tas().values()
        give_links(record, tas_given(tas) or ta_names(known))
    return marked


def _say_summary(marked: MarkedClass, links: Path) -> None:
    record, tas = marked.record, tas_of(marked.record)
    explain(
        f"{count(len(marked.people), 'student')} and {listed(tas) or 'no TAs yet (see --tas)'}. "
        f"Marking by {marked.in_force}."
    )
    if marked.kind != SITE:
        explain("This class came from a download, so the site is for marking: it takes no work.")
    elif not marked.course.due:
        explain("The course file has no `due`, so no hand-in is late.", colour="yellow")
    if waiting := {one.file for one in waiting_files(record, marked.fingerprint)}:
        explain(f"To be marked while it runs: {count(len(waiting), 'file')}.")
    if unknown := sum(not person.who.email for person in marked.people):
        explain(f"No email is known for {unknown}. Give --roster a list with an email column.")
    explain(f"Each personal link is in {links}, with the instructor's first. Keep it private.")
