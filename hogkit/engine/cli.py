"""The command line of a game's grader."""

from __future__ import annotations

import argparse
import importlib
import os
import re
import shlex
import sys
from collections.abc import Callable
from itertools import zip_longest

from hogkit import ROOT
from hogkit.author import Problem
from hogkit.engine import report
from hogkit.engine.assignment import Assignment
from hogkit.engine.prompts import ask_all
from hogkit.engine.results import BLOCKED, FAILED, PASSED, REVIEW, Failure, ProblemResult
from hogkit.engine.run import Grading, Options, fault, load, review_style
from hogkit.engine.source import read_source
from hogkit.engine.student import Student
from hogkit.terminal import count, harmless, python_command, say, say_lines, wrap

MOST_FINDINGS = 10


class WrongUsage(Exception):
    """The command line asks for something that isn't there."""


class Session:
    """One run of a grader on one file."""

    def __init__(self, assignment: Assignment, path: str | None = None) -> None:
        self.assignment = assignment
        self.chosen_path = path
        self.path = path or os.path.join(ROOT, assignment.filename)

    def command(self, *flags: object) -> str:
        """Return a command for this grader that works from the folder that the student is in."""
        file = ["--file", self.chosen_path] if self.chosen_path else []
        return _command(f"{self.assignment.game}_grader.py", *flags, *file)

    def own_command(self, *flags: str) -> str:
        """Return such a command for the student's own file, which is beside the grader."""
        return _command(self.assignment.filename, *flags)

    def say_next(self, *flags: object) -> None:
        say()
        say(f"Next: {self.command(*flags)}", "cyan")

    def student(self) -> Student:
        """Return the student's file in a worker, for a with statement. Or raise Failure."""
        student = self.assignment.student(read_source(self.path))

        def reassure() -> None:
            student.on_wait = None
            say("Your code is still running. If it is stuck, it will be stopped.", "dim")

        student.on_wait = reassure
        return student

    def check(self, problems: list[Problem], keep_going: bool = False, whole: bool = False) -> int:
        with self.student() as student:
            load(student, self.assignment)
            options = Options(path=self.path)
            grading = Grading(self.assignment, student, options, stop_at_failure=True)
            say_lines(report.note_lines(grading.file_notes()))
            failed = []
            for problem in problems:
                result = _check_one(grading, problem)
                if result.status not in (PASSED, REVIEW):
                    failed.append(problem)
                    if not keep_going:
                        break
            if failed:
                grading.explain(failed[0], whole)
                return self._explain(grading.verdict(failed[0]), whole)
        if whole:
            say("No case fails, so there is none to trace.")
        later = [p for p in self.assignment.marked if p.number > problems[-1].number]
        if later or self.assignment.style_points:
            self.say_next(*(["-q", later[0].number] if later else ["--style"]))
        else:
            self._say_last_step()
        return 0

    def _explain(self, result: ProblemResult, whole: bool) -> int:
        diagnosis, flag = self.assignment.project.ideas
        say()
        say_lines(report.first_failure(result, not self.chosen_path, even_if_blocked=whole))
        if result.status == FAILED and result.failure and result.failure.ran and not whole:
            say()
            say(f"See it all run: {self.command('-q', result.number, '--trace')}")
        elif flag and result.failure and result.failure.diagnosis == diagnosis:
            say()
            say(f"For ideas: {self.command(flag)}")
        self.say_next("-q", result.blocked_by[0] if result.status == BLOCKED else result.number)
        return 1

    def style(self) -> int:
        if not self.assignment.style_points:
            say(f"{self.assignment.style_name} is not marked in your course.")
            self._say_last_step()
            return 0
        with self.student() as student:
            load(student, self.assignment)
        style = review_style(self.assignment, student.source.text)
        marks = f"{report.show_points(style.points)} of {report.show_points(style.max_points)}"
        if self.assignment.style_by_hand:
            say(f"{style.name} is marked by a person in your course. This is only advice.", "bold")
            say(f"What the grader can see of the rubric would earn {marks} points.")
        else:
            say(f"{style.name}: {marks} points proposed. A TA has the last word.", "bold")
        say_lines(report.style_lines(style, MOST_FINDINGS))
        if style.points < style.max_points:
            self.say_next("--style")
            return 1
        self._say_last_step()
        return 0

    def _say_last_step(self) -> None:
        say()
        script = os.path.join(os.path.dirname(sys.argv[0]), "autograder.py")
        path = self.chosen_path or os.path.join(os.path.dirname(script), self.assignment.filename)
        say(f"Next: {python_command()} {_quoted(script)} {_quoted(path)}", "cyan")

    def predict(self, problems: list[Problem]) -> int:
        say("Predict each result. Nothing is marked, and Ctrl-C stops.")
        for problem in problems:
            say()
            say(f"Problem {problem.number}: {problem.name}", "bold")
            if questions := self.assignment.questions(problem):
                right = ask_all(questions)
                say(f"\n{right} of {len(questions)} right first time.")
            else:
                say("This problem has nothing to predict.")
        self.say_next("-q", problems[0].number)
        return 0


def _check_one(grading: Grading, problem: Problem) -> ProblemResult:
    examples, complaint = run_examples(grading.student, problem)
    result = grading.verdict(problem)
    detail = ""
    if result.status == PASSED:
        detail = f" ({count(examples, 'example')}, {count(len(result.checks), 'check')})"
        if complaint:
            result.notes.append(f"One docstring example disagrees, at no cost: {complaint}")
    if problem.optional:
        result.notes.append("This problem is optional in your course, and is not marked.")
    report.say_verdict(result, detail)
    return result


def _command(script: str, *words: object) -> str:
    path = os.path.join(os.path.dirname(sys.argv[0]), script)
    return " ".join([python_command(), *(_quoted(str(word)) for word in [path, *words])])


def _quoted(word: str) -> str:
    if all(char.isalnum() or char in "_-./:" or char == os.sep for char in word):
        return word
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)


def _parser(assignment: Assignment) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=f"Check {assignment.filename}: each problem in order, until one fails.",
        epilog="Exit status: 0 passed, 1 failed, 2 wrong usage.",
    )
    add = parser.add_argument
    add("-q", "--question", metavar="N", help="one problem, by number or function name")
    add("--trace", action="store_true", help="show every line that runs in the failing case")
    add("--all", action="store_true", help="go on past failures")
    add("-u", "--unlock", action="store_true", help="predict a few results before you code")
    add("--style", action="store_true", help="review composition or style, by line")
    add(
        "--submit",
        metavar="LINK",
        nargs="?",
        const="",
        help="hand in to your course's site, if it has one; your link is needed only once",
    )
    add("--file", metavar="PATH", help=f"check this file, not the {assignment.filename} here")
    assignment.project.add_lab_arguments(parser, assignment.rules)
    return parser


def _what_was_meant(others: list[str], argv: list[str], session: Session) -> str:
    """Return a refusal of the OTHERS in ARGV, with the command that was likely meant."""
    assignment, refusal = session.assignment, f"unrecognized arguments: {' '.join(others)}"
    rest = [word for word in argv if word not in others]
    if others[0] in ("-i", "--interactive", "-r"):
        meant = session.own_command(*others)
    elif number := assignment.find(
        re.sub(r"(?i)^-*(q|problem|question)?", "", others[-1], count=1)
    ):
        meant = session.command("-q", number.number, *rest)
    elif os.path.isfile(others[0]):
        meant = session.command("--file", others[0], *rest)
    else:
        return refusal
    return f"{refusal}. Did you mean this?\n{meant}"


def _experiment(parser: argparse.ArgumentParser, args: argparse.Namespace, session: Session) -> int:
    """Run the game's strategy lab, and report wrong usage as the parser does."""
    try:
        importlib.import_module(f"hogkit.{session.assignment.game}.lab").run(args, session)
    except WrongUsage as mistake:
        parser.exit(2, "\n".join([*wrap(harmless(str(mistake)), f"{parser.prog}: "), ""]))
    return 0


def plan(assignment: Assignment, argv: list[str]) -> tuple[Session, Callable[[], int]]:
    """Read the command line, and return what it asks for."""
    problems = assignment.marked
    parser = _parser(assignment)
    args, others = parser.parse_known_args(argv)
    session = Session(assignment, args.file)
    if others:
        parser.error(_what_was_meant(others, argv, Session(assignment)))
    if args.submit is not None:
        if {**vars(args), "submit": None, "file": None} != vars(parser.parse_args([])):
            parser.error("--submit hands in the whole file, so it goes with no flag but --file.")
        from hogkit.engine.submit import submit  # Only now: no other run uses the network.

        return session, lambda: submit(session.path, assignment.game, args.submit, session.command)
    if args.trace and (args.unlock or args.style):
        parser.error("--trace shows a failing case, so it doesn't go with -u or --style.")
    if args.question is not None:
        chosen = assignment.find(args.question)
        if args.question.lower() in (str(assignment.style_number), "style", "composition"):
            args.style = True
        elif chosen is None:
            choices = ", ".join(f"{p.number} ({p.name})" for p in assignment.problems)
            parser.error(f"there is no problem {args.question!r}. Choose from {choices}.")
        else:
            problems = [chosen]
    if assignment.project.wants_lab(parser, args):
        if args.question is not None or args.all or args.unlock or args.style or args.trace:
            parser.error(
                "the strategy lab's flags don't go with -q, --all, -u, --style or --trace."
            )
        return session, lambda: _experiment(parser, args, session)
    if args.style:
        return session, session.style
    if args.unlock:
        return session, lambda: session.predict(problems)
    return session, lambda: session.check(problems, args.all, args.trace)


def main(assignment: Assignment, argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    session, action = plan(assignment, argv)
    try:
        return action()
    except (KeyboardInterrupt, EOFError) as stop:
        say("\nStopped.")
        return 0 if isinstance(stop, EOFError) else 130
    except Exception as error:
        say_lines(report.failure_lines(error if isinstance(error, Failure) else fault(error)))
        session.chosen_path = None  # It is among the arguments already.
        session.say_next(*argv)
        return 1


# The examples in a student's own docstring. They inform, and never decide a mark.


def run_examples(student: Student, problem: Problem) -> tuple[int, str]:
    """Return how many examples passed, and what was wrong with the first that didn't."""
    [seen] = student.observe("examples", [(problem.name,)], problem.limit)
    passed, facts = int(seen.facts.get("passed", 0)), seen.facts
    source = _brief(str(facts.get("source", "It")).partition("  #")[0])
    if "unreadable" in facts:
        return passed, f"doctest can't read the examples: {facts['unreadable']}."
    if seen.trouble:
        return passed, f"{source} failed. {student.explain(seen.trouble).what}"
    if "got" not in facts:
        return passed, ""
    want, got = _first_difference(str(facts["want"]).splitlines(), str(facts["got"]).splitlines())
    verb = "ends with" if str(facts["got"]).endswith(f"{got}\n") else "shows"
    return passed, f"{source} should show {_set_off(want)}, but {verb} {_set_off(got)}."


def _first_difference(want: list[str], got: list[str]) -> tuple[str, str]:
    """Return the first wanted line that is missing, and the likeliest line in its place."""
    from difflib import get_close_matches  # Only now: it is slow to import.

    shown, expected = set(got), set(want)
    missing = [line for line in want if line not in shown]
    others = [line for line in got if line not in expected]
    if not missing or not others:
        return next((p for p in zip_longest(want, got, fillvalue="") if p[0] != p[1]), ("", ""))
    return missing[0], [*get_close_matches(missing[0], others[:100], 1), others[-1]][0]


def _set_off(line: str) -> str:
    """Set off a line of several words from the sentence round it."""
    return f'"{line[:70]}"' if " " in line else _brief(line)


def _brief(text: object) -> str:
    return str(text).strip()[:70] or "nothing"
