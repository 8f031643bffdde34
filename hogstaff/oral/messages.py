"""What `hogstaff oral` tells staff of the shares and the times."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hogkit.terminal import count, say, wrap
from hogstaff.formats.slots import wall_clock
from hogstaff.grade.store import Entry, GradedClass
from hogstaff.gradebook import scoresheet
from hogstaff.oral import record, sheets
from hogstaff.oral.schedule import Booking

MOST_LISTED = 20


def report_shares(
    directory: Path, graded: GradedClass, groups: Mapping[str, Sequence[Entry]], names: list[str]
) -> None:
    for ta, entries in groups.items():
        files = sheets.ta_files(ta)
        place = directory / sheets.FOLDER / files.sheets
        say(f"  {ta}: {count(len(entries), 'pair')}, in {place}, with {files.keys}")
    loads = [len(groups.get(name, ())) for name in names]
    if names and (set(groups) - set(names) or max(loads) - min(loads) > 1):
        warn(
            f"Pairs keep the TA that {scoresheet.NAME} gives them, so they are not shared evenly "
            "among those you named. To share some out again, empty their ta cells and rerun this."
        )
    if graded.kind != "gradescope" and all(len(e.students) < 2 for e in graded.submissions):
        warn("Every sheet is for one student. If they worked in pairs, give --roster FILE.")


def report_times(
    directory: Path, graded: GradedClass, before: Mapping[str, Booking], now: Mapping[str, Booking]
) -> None:
    entries, zone = graded.submissions, graded.course.timezone
    given = sorted(
        (b.slot for key, b in now.items() if b != before.get(key)), key=lambda s: s.start
    )
    if given:
        span = given[0].when + f" to {given[-1].when}" * (len(given) > 1)
        say(f"Gave times to {count(len(given), 'pair')}: {span}" + f" ({zone})" * bool(zone) + ".")
        if given[0].start < wall_clock(zone):
            warn("Some of those times have passed. Check the dates before you send them out.")
        if not zone:
            warn(
                "The course has no timezone, so a calendar takes these for its own local times. To "
                "name one, add `timezone` to the course file, and run hogstaff grade again."
            )
    changed = {key for key in now.keys() & before.keys() if now[key] != before[key]}
    unreachable = (s.name for e in entries for s in record.sitting(e) if not s.email)
    for text, who in (
        (
            "Tell these of their new time, place or TA",
            (e.name for e in entries if e.key in changed),
        ),
        (
            "These have no time yet, so give --slots FILE",
            (e.name for e in entries if e.key not in now),
        ),
        ("No email is known for these, so give --roster FILE with an email column", unreachable),
    ):
        if names := some(who):
            warn(f"{text}: {names}")
    if now:
        say(f"Times:       {directory / sheets.TIMES}, and a calendar-*.ics for each TA")


def some(names: Iterable[str]) -> str:
    every = list(names)
    return "; ".join(every[:MOST_LISTED]) + "; ..." * (len(every) > MOST_LISTED)


def warn(text: str) -> None:
    say("\n".join(wrap(text)), "yellow")
