"""`hogstaff contest SOURCE --out DIR`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from hogkit.hog.odds import always
from hogkit.hog.rules import BASELINE, CLASSIC, GOAL, Rules
from hogkit.terminal import count, say, wrap
from hogstaff import StaffError, notices
from hogstaff.contest import entries as tabling
from hogstaff.contest import names, outputs
from hogstaff.contest.entries import StrategyFile, Tabled
from hogstaff.contest.lineup import read_lineup, remember
from hogstaff.contest.outputs import Entrant
from hogstaff.contest.page import Standing, standings
from hogstaff.course import add_course_argument
from hogstaff.course.matches import Floats, perfect_player, round_robin
from hogstaff.grade.marking import SECONDS
from hogstaff.marking.official import Official, add_uncontained
from hogstaff.outputs import Outputs, claim
from hogstaff.people import Submission, add_roster_argument
from hogstaff.progress import map_on_all_cores, progress_bar

_MOST_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path, help="the class's files, or their marks folder")
    add("--out", metavar="DIR", type=Path, required=True, help="where the results go")
    add(
        "--pseudonyms",
        action="store_true",
        help=f"show made-up names; the key is in DIR/{outputs.NOTES}",
    )
    add_course_argument(parser)
    add_roster_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    directory = args.out
    if directory.resolve() == args.source.resolve():
        raise StaffError("Give --out a folder of its own, not the one with the submissions.")
    lineup = read_lineup(args)
    secret = outputs.claim(directory)
    with claim(directory, outputs.PRIVATE):
        private = [args.source, *filter(None, [args.roster])]
        official = Official.contained(directory, args.uncontained, lineup.course, private)
        remember(lineup, args)
        submissions, rules = lineup.submissions, lineup.course.rules
        say(f"{args.source}: {count(len(submissions), 'submission')}.")
        if not rules.is_classic:
            say(f"The course's rules: {', '.join(rules.choice.values())}.")
        notices.show(lineup.notices, _MOST_LISTED)
        if args.pseudonyms:
            shown = names.pseudonyms(submissions, secret)
        else:
            shown = names.real_names(submissions)
        house = {names.unused(name, shown, " (house)"): t for name, t in _house(official).items()}
        entries = list(map(Entrant, submissions, shown, _table_all(official, submissions)))
        order = hold_contest(directory, entries, house, rules)
    _say_summary(directory, order, entries)
    faults = any(entry.tabled.reason == tabling.FAULT for entry in entries)
    return int(faults or len(order) == len(house))


def hold_contest(
    directory: Path, entries: Sequence[Entrant], house: dict[str, bytes], rules: Rules = CLASSIC
) -> list[Standing]:
    """Play every match, and write the results."""
    playing = {entry.name: entry.tabled.table for entry in entries if entry.tabled.table}
    rates = _play([*playing.values(), *house.values()], rules)
    order = standings([*playing, *house], rates, len(playing))
    # A copy of an edited file may have real names in it, so none stays in the public folder.
    writer = Outputs(directory, record=outputs.PRIVATE, copies_in=outputs.PRIVATE)
    outputs.write_notes(writer, entries, house)
    outputs.write_public(writer, order, rates, entries, rules)
    return order


def _house(official: Official) -> dict[str, bytes]:
    return {
        f"always_roll({BASELINE})": np.array(always(BASELINE), np.uint8).tobytes(),
        "swap_strategy": tabling.house_table(official, "swap_strategy"),
        "perfect player": perfect_player(official.course.rules).tobytes(),
    }


def _table_all(official: Official, submissions: Sequence[Submission]) -> list[Tabled]:
    files = {submission.digest: submission for submission in submissions if not submission.reason}
    jobs = (StrategyFile(digest, one.filename, one.read()) for digest, one in files.items())
    work = map_on_all_cores(
        partial(tabling.enter, official), jobs, "Tabling", len(files), tabling.lost, SECONDS
    )
    tabled = {job.digest: answer for job, answer in work}
    return [_without_file(one) if one.reason else tabled[one.digest] for one in submissions]


def _without_file(submission: Submission) -> Tabled:
    reason = tabling.UNCHOSEN if submission.ambiguous else tabling.NO_FILE
    return Tabled(b"", reason, submission.reason)


def _play(tables: Sequence[bytes], rules: Rules) -> Floats:
    stacked = np.frombuffer(b"".join(tables), np.uint8).reshape(-1, GOAL, GOAL)
    with progress_bar("Playing", len(tables) * (len(tables) - 1) // 2) as advance:
        return round_robin(stacked, advance, rules)


def _say_summary(directory: Path, order: Sequence[Standing], entries: Sequence[Entrant]) -> None:
    ranked = [standing for standing in order if not standing.house]
    matches = count(len(ranked) * (len(ranked) - 1) // 2, "match", "matches")
    say(f"{count(len(ranked), 'entry', 'entries')} played {matches}.")
    for one in ranked[:3] if len(ranked) > 1 else ():
        say(f"  {one.rank}. {one.name}: won {one.won}, mean rate {one.mean:.5f}")
    left_out = [f"{e.submission.name}: {e.tabled.reason}" for e in entries if e.tabled.reason]
    _say_some("Left out", left_out)
    if any(entry.tabled.reason == tabling.UNCHOSEN for entry in entries):
        say("To choose a file, use hogstaff grade and then hogstaff regrade. Then run this again,")
        say("with the marks folder as SOURCE.")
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
