"""`hogstaff contest SOURCE --out DIR`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from hogkit.hog.rules import BASELINE, GOAL
from hogkit.terminal import count, say, wrap
from hogstaff import StaffError
from hogstaff.contest import entries as tabling
from hogstaff.contest import names, outputs
from hogstaff.contest.entries import Job, Tabled
from hogstaff.contest.matches import Floats, perfect_player, round_robin
from hogstaff.contest.outputs import Entry
from hogstaff.contest.standings import Standing, standings
from hogstaff.official import Official, add_uncontained
from hogstaff.progress import map_on_all_cores, progress_bar
from hogstaff.sources import Submission, read_submissions

_MOST_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path, help="the class's files, as for hogstaff grade")
    add("--out", metavar="DIR", type=Path, required=True, help="where the results go")
    add(
        "--pseudonyms",
        action="store_true",
        help=f"show made-up names; the key is in DIR/{outputs.NOTES}",
    )
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    directory = args.out
    if directory.resolve() == args.source.resolve():
        raise StaffError("Give --out a folder of its own, not the one with the submissions.")
    submissions = read_submissions(args.source, "hog", skip=directory)
    secret = outputs.claim(directory)
    official = Official.contained(directory, args.uncontained)
    say(f"{args.source}: {count(len(submissions), 'submission')}.")
    shown = (
        names.pseudonyms(submissions, secret) if args.pseudonyms else names.real_names(submissions)
    )
    house = {
        names.unused(name, shown, " (house)"): table for name, table in _house(official).items()
    }
    entries = list(map(Entry, submissions, shown, _table_all(official, submissions)))
    order = hold_contest(directory, entries, house)
    _say_summary(directory, order, entries)
    faults = any(entry.tabled.reason == tabling.FAULT for entry in entries)
    return int(faults or len(order) == len(house))


def hold_contest(
    directory: Path, entries: Sequence[Entry], house: dict[str, bytes]
) -> list[Standing]:
    """Play every match, and write the results."""
    playing = {entry.name: entry.tabled.table for entry in entries if entry.tabled.table}
    rates = _play([*playing.values(), *house.values()])
    order = standings([*playing, *house], rates, len(playing))
    outputs.write_notes(directory, entries, house)
    outputs.write_public(directory, order, rates, entries)
    return order


def _house(official: Official) -> dict[str, bytes]:
    return {
        f"always_roll({BASELINE})": bytes([BASELINE]) * GOAL**2,
        "swap_strategy": tabling.house_table(official, "swap_strategy"),
        "perfect player": perfect_player().tobytes(),
    }


def _table_all(official: Official, submissions: Sequence[Submission]) -> list[Tabled]:
    files = {submission.digest: submission for submission in submissions if not submission.reason}
    jobs = (Job(digest, one.filename, one.read()) for digest, one in files.items())
    work = map_on_all_cores(
        partial(tabling.enter, official), jobs, "Tabling", len(files), tabling.lost
    )
    tabled = {job.digest: answer for job, answer in work}
    return [
        Tabled(b"", tabling.NO_FILE, one.reason) if one.reason else tabled[one.digest]
        for one in submissions
    ]


def _play(tables: Sequence[bytes]) -> Floats:
    stacked = np.frombuffer(b"".join(tables), np.uint8).reshape(-1, GOAL, GOAL)
    with progress_bar("Playing", len(tables) * (len(tables) - 1) // 2) as advance:
        return round_robin(stacked, advance)


def _say_summary(directory: Path, order: Sequence[Standing], entries: Sequence[Entry]) -> None:
    ranked = [standing for standing in order if not standing.house]
    matches = count(len(ranked) * (len(ranked) - 1) // 2, "match", "matches")
    say(f"{count(len(ranked), 'entry', 'entries')} played {matches}.")
    for one in ranked[:3] if len(ranked) > 1 else ():
        say(f"  {one.rank}. {one.name}: won {one.won}, mean rate {one.mean:.5f}")
    left_out = [f"{e.submission.name}: {e.tabled.reason}" for e in entries if e.tabled.reason]
    _say_some("Left out", left_out)
    groups = [[entry.submission.name for entry in group] for group in outputs.identical(entries)]
    same = [", ".join(g[:_MOST_LISTED]) + ", ..." * (len(g) > _MOST_LISTED) for g in groups]
    _say_some("Groups with identical strategies, which simple ones can be by chance", same)
    say(f"\nFor the screen:  {directory / outputs.PAGE}")
    say(f"Results:         {directory / outputs.STANDINGS}, {directory / outputs.MATCHES}")
    say(f"For staff alone: {directory / outputs.NOTES} (real names, details). Don't publish it.")


def _say_some(title: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"\n{title} ({len(lines)}):", "yellow")
    for line in lines[:_MOST_LISTED]:
        say("\n".join(wrap(line, "  - ")))
    if len(lines) > _MOST_LISTED:
        say(f"  The staff's file lists the other {len(lines) - _MOST_LISTED}.")
