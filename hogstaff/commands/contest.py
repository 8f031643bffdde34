"""`hogstaff contest SOURCE --out DIR`."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from hogkit.engine.assignment import load_assignment
from hogkit.hog.rules import Rules
from hogkit.terminal import count, say
from hogstaff import StaffError, contest
from hogstaff.commands import (
    MOST_LISTED,
    add_course_argument,
    add_uncontained,
    explain,
    given_course,
    say_list,
)
from hogstaff.commands.shared import (
    add_roster_argument,
    insist_on_own_folder,
    official_for,
    open_class,
    renew,
    say_notices,
    working_in,
)
from hogstaff.contest import Entrant, Standing
from hogstaff.course import Course
from hogstaff.course.rules.passages import flat, written_for
from hogstaff.course.settings import rules_line
from hogstaff.formats.downloads import read_submissions
from hogstaff.record import (
    WAITING,
    MarkedClass,
    Record,
    course_of,
    has_record,
    input_paths,
    tell_course,
    tell_roster,
    unmarked_class,
)
from hogstaff.reports import GRADES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "All of DIR can be published. The course, roster and pseudonyms are remembered."
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path, help="the class's files, or their marks folder")
    add("--out", metavar="DIR", type=Path, required=True, help="where the results go")
    add("--real-names", action="store_true", help="publish students' own names, not pseudonyms")
    add_course_argument(parser)
    add_roster_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    directory = args.out
    # The class's marks folder is SOURCE itself, or one that DIR lies in.
    marks = next(filter(has_record, (args.source, *directory.resolve().parents)), None)
    _insist_publishable(args)
    is_marked, ours = marks == args.source, marks or directory
    given_course(args.course)
    private = contest.private_folder(directory, marks)
    _insist_no_loss(directory, private)
    submissions = [] if is_marked else read_submissions(args.source, "hog", skip=ours)
    submissions = [one for one in submissions if one.name != private.name]
    with ExitStack() as stack:
        graded = marked = _marked_class(stack, marks, args) if marks else None
        own = stack.enter_context(working_in(private, create=True))
        with own.transaction():
            course = _course(own, marked, args.course, is_marked)
            if not marked:
                tell_roster(own, args.roster)
            secret = [args.source, *(input_paths(marked.record) if marked else ())]
            if not marked or submissions:
                rosters = marked.record if marked else own
                marked = unmarked_class(rosters, course, "hog", args.source, submissions)
            _insist_on_their_rules(marked, course.rules)
            official = official_for(own, course, args.uncontained, secret)
        explain(
            f"{args.source}: {count(len(marked.pairs), 'submission')}, to play by "
            f"{course.in_force('hog')}."
        )
        say_notices(graded.record if graded else own, marked.notices)
        entries = contest.enter(official, marked, own, args.real_names)
        order = contest.hold(own, directory, entries, contest.house_entries(official), course.rules)
        if graded:
            names = {pair.first_key: entry.name for pair, entry in zip(marked.pairs, entries)}
            graded.record.set("contest names", {} if args.real_names else names)
            renew(graded.record)
    _say_summary(directory, private, order, entries)
    if not args.real_names:
        no_pages = "To have each final page give its pseudonym, use the marks folder as SOURCE."
        say("Each student's final page gives their pseudonym." if graded else no_pages)
    faults = any(entry.tabled.reason == contest.FAULT for entry in entries)
    return int(faults or all(standing.house for standing in order))


def _course(own: Record, marked: MarkedClass | None, path: Path | None, is_marked: bool) -> Course:
    """A marks folder's files are played by its course. A download may have the contest's OWN."""
    tell_course(own, path, load_assignment("hog"))
    if not marked or (own.get("course file") and not is_marked):
        return course_of(own)
    if path and course_of(own).rules.choice != marked.course.rules.choice:
        raise StaffError(f"That class is marked by {marked.in_force}. Drop --course.")
    return marked.course


def _insist_publishable(args: argparse.Namespace) -> None:
    directory = args.out
    insist_on_own_folder(directory, args.source)
    inputs = [path for path in (args.source, args.roster) if path]
    held = [path for path in inputs if directory.resolve() in path.resolve().parents]
    held += [one for one in (directory, *directory.glob("*/")) if (one / GRADES).exists()]
    if held:
        raise StaffError(
            f"{held[0]} would be published with the contest. Give --out a folder of its own."
        )


def _insist_no_loss(directory: Path, private: Path) -> None:
    for path in () if has_record(private) else (directory / name for name in contest.PUBLIC):
        if path.exists():
            raise StaffError(
                f"{path} would be replaced, and no record in {private} shows that it is from an "
                "earlier contest. Move it, or give --out another folder."
            )


def _insist_on_their_rules(marked: MarkedClass, rules: Rules) -> None:
    choices = (written_for(flat(pair.source), rules) for pair in marked.pairs)
    stated = Counter(map(rules_line, filter(None, choices)))
    for line, files in stated.most_common(1):
        if files > stated[rules_line(rules.choice)]:
            raise StaffError(
                f"Most of these files were written for `{line}`, and the contest would be played "
                f"by {rules}. Give --course a file that has that line."
            )


def _marked_class(stack: ExitStack, marks: Path, args: argparse.Namespace) -> MarkedClass:
    record = stack.enter_context(open_class(marks, args.roster, args.uncontained))
    marked = renew(record).marked
    if marked.game != "hog":
        raise StaffError(f"{marks} holds the marks for Pig, and the contest is for Hog.")
    if marks == args.source and any(pair.outcome.state == WAITING for pair in marked.pairs):
        raise StaffError(f"{marks} is only partly marked. Run hogstaff grade again first.")
    return marked


def _say_summary(
    directory: Path, private: Path, order: Sequence[Standing], entries: Sequence[Entrant]
) -> None:
    ranked = [standing for standing in order if not standing.house]
    matches = count(len(ranked) * (len(ranked) - 1) // 2, "match", "matches")
    say(f"{count(len(ranked), 'entry', 'entries')} played {matches}.")
    for one in ranked[:3] if len(ranked) > 1 else ():
        say(f"  {one.rank}. {one.name}: won {one.won}, mean rate {one.mean:.5f}")
    rest = "The staff's file lists the other {}."
    left_out = [f"{e.real_name}: {e.tabled.reason}" for e in entries if e.tabled.reason]
    say_list("Left out", left_out, rest)
    if any(entry.tabled.reason == contest.UNCHOSEN for entry in entries):
        say("To choose a file, use hogstaff grade and then hogstaff regrade. Then run this again,")
        say("with the marks folder as SOURCE.")
    groups = [[entry.real_name for entry in group] for group in contest.identical(entries)]
    same = [", ".join(g[:MOST_LISTED]) + (", ..." if g[MOST_LISTED:] else "") for g in groups]
    say_list("Groups with identical strategies, which simple ones can be by chance", same, rest)
    say(f"\nFor the screen:  {directory / contest.PAGE}")
    say(f"Results:         {directory / contest.STANDINGS}, {directory / contest.MATCHES}")
    say(f"For staff alone: {private / contest.NOTES} (real names, details)")
