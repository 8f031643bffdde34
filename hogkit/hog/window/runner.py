"""One game of the student's play, in a worker, and what to say when that code goes wrong.

A thread does the waiting, so the window never does.
"""

from __future__ import annotations

import queue
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from hogkit.author import Exam, excerpt, is_number, mismatch
from hogkit.engine.cli import Session
from hogkit.engine.report import failure_lines
from hogkit.engine.results import FAILED, Failure, ProblemResult
from hogkit.engine.run import Grading, Options, fault
from hogkit.engine.source import Source, read_source
from hogkit.engine.student import Observation, Student
from hogkit.engine.troubles import Trouble, show_frames
from hogkit.hog import odds
from hogkit.hog.problems.final_strategy import is_legal
from hogkit.hog.problems.play import explain_live_turn
from hogkit.hog.problems.play.referee import UNFINISHED, Review, Topic, Totals, Turn, WrongTurn
from hogkit.hog.rules import BASELINE, GOAL, MOST_DICE, Rules
from hogkit.terminal import say
from hogkit.worker import limits
from hogkit.worker.wire import unpack


def is_score(value: object) -> bool:
    """Whether VALUE can be added up and placed on the track."""
    return is_number(value) and abs(value) < 10**9  # type: ignore[arg-type]


def show_score(value: object) -> str:
    text = f"{value:g}" if type(value) is float else repr(value)
    return text if len(text) <= 6 else text[:5] + "…"


def show_totals(totals: Sequence[object]) -> str:
    return "–".join(map(show_score, totals))


def position(turn: Turn) -> tuple[int, int] | None:
    """Return the mover's score and the opponent's, if the rules know such a position."""
    if all(score in range(GOAL) for score in (turn.score, turn.opponent_score)):
        return int(turn.score), int(turn.opponent_score)
    return None


def prospects(choice: int, score: int, opponent_score: int, rules: Rules) -> tuple[float, float]:
    """Return the chance that CHOICE pigs out, and its mean score."""
    outcomes = odds.outcomes(choice, score, opponent_score, rules)
    pig_out = outcomes[0][1] if choice else 0.0
    return pig_out, sum(points * chance for points, chance in outcomes)


class Move:
    """A finished TURN. AFTER is the scores that play went on with, or returned."""

    def __init__(self, number: int, turn: Turn, after: Totals, rules: Rules) -> None:
        self.number = number
        self.turn = turn
        self.before = turn.totals
        self.after = after
        mover, waiter = turn.player, 1 - turn.player
        exchanged = after[mover] == self.before[waiter] != after[waiter]
        self.reached: Totals = (after[1], after[0]) if exchanged else after
        # Scores that change places for no reason may only have been passed in the wrong order.
        self.swapped = exchanged and all(map(is_score, after)) and rules.swaps(*after)
        start, end = self.before[mover], self.reached[mover]
        self.points = end - start if is_score(start) and is_score(end) else None
        self.departs = False  # From the rules.

    @property
    def pig_out(self) -> bool:
        return 1 in self.turn.outcomes and self.points == 1

    @property
    def bacon(self) -> bool:
        return self.turn.choice == 0 and not self.turn.rolls

    @property
    def wild(self) -> bool:
        return any(sides == 4 for sides, _ in self.turn.rolls)

    @property
    def gain(self) -> str:
        return "+?" if self.points is None else f"{self.points:+g}"

    @property
    def events(self) -> list[str]:
        """The names of the rules that came into this turn."""
        happened = (self.wild, self.pig_out, self.bacon, self.swapped)
        names = ("Hog Wild", "Pig Out", "Free Bacon", "Swine Swap")
        return [name for name, did in zip(names, happened) if did]


# What is said about the student's code: what happened, where, and what to run next

_TITLES = {
    "error": "Your code raised an error",
    "time": "Your code seems stuck in a loop",
    "memory": "Your code ran out of memory",
    "missing": "A function is missing",
}


class CodeNotice(NamedTuple):
    title: str
    failure: Failure
    command: str
    fatal: bool = True  # Otherwise the game can go on.
    departs: bool = False  # It is the referee's.

    @property
    def text(self) -> str:
        """The notice for the terminal, from which its command can be copied."""
        lines = failure_lines(self.failure, "  ")
        return "\n".join([self.title, *lines, *([f"Next: {self.command}"] if self.command else [])])


class Notices:
    """Words the notices about one STUDENT's loaded file."""

    def __init__(self, session: Session, student: Student) -> None:
        self.session = session
        self.student = student
        self.numbers = {problem.name: problem.number for problem in session.assignment.problems}

    def command(self, name: str) -> str:
        """Return the grader command that checks the function NAME."""
        return self.session.command(*(["-q", self.numbers[name]] if name in self.numbers else []))

    def place(self, name: str) -> str:
        function = self.student.outline.functions.get(name)
        return (
            f"{name}, at line {function.lineno} of {self.student.source.name}" if function else name
        )

    def start_with(self, culprit: str) -> str:
        if culprit == "play":
            return f"Look at {self.place(culprit)}."
        return f"Start with {self.place(culprit)}, which fails its own checks."

    def first_unstarted(self, opponent: str) -> CodeNotice | None:
        """Return a notice of the first thing that this game needs and that is not written."""
        outline = self.student.outline
        simulator = [
            name for name, number in self.numbers.items() if number <= self.numbers["play"]
        ]
        if not outline.is_unstarted("play"):
            simulator = [name for name in simulator if name in outline.reaches("play")]
        waiting = [name for name in [*simulator, opponent] if self._is_unstarted(name)]
        return self._unstarted(waiting[0]) if waiting else None

    def _is_unstarted(self, name: str) -> bool:
        return name in self.numbers and self.student.outline.is_unstarted(name)

    def _unstarted(self, name: str) -> CodeNotice:
        number = self.numbers[name]
        needs = "The game runs on your own Problems 1 to 4."
        if number > self.numbers["play"]:
            needs = "The computer needs it to play. Two people can play without it."
        what = f"{self.place(name)}, is not written yet. {needs}"
        return CodeNotice(f"Problem {number} is not started", Failure(what), self.command(name))

    def left_out(self) -> CodeNotice | None:
        """Return a notice of the first top-level statement that failed, if any did."""
        if not self.student.skipped:
            return None
        lines, trouble = self.student.skipped[0]
        failure = self.student.explain(trouble)
        failure.what += (
            f" The statement at line {lines[0]} runs as soon as the file is imported, and was "
            "left out so that you can play."
        )
        return CodeNotice("Part of your file was left out", failure, self.command(""), fatal=False)

    def culprit(self, trouble: Trouble) -> str:
        """Return the innermost problem that was under way at TROUBLE, or ""."""
        names = [name for _, name in trouble.frames]
        names += [trouble.message] if trouble.kind == "missing" else []
        return next((name for name in reversed(names) if name in self.numbers), "")

    def trouble(self, trouble: Trouble, culprit: str, during: str = "") -> CodeNotice:
        if trouble.type == "NotImplementedError" and self._is_unstarted(culprit):
            return self._unstarted(culprit)
        failure = self.student.explain(trouble)
        if not failure.line and trouble.kind != "missing":
            failure.what = f"{_lineless(trouble)} Look at {self.place(culprit or 'play')}."
        failure.what = f"{during} {failure.what}".strip()
        title = _TITLES.get(trouble.kind, "Your code stopped the game")
        return CodeNotice(title, failure, self.command(culprit))

    def no_opponent(self, name: str) -> CodeNotice:
        """NAME, from --opponent, is missing or is no strategy."""
        outline = self.student.outline
        found = [
            f for f in outline.functions if "strategy" in f and len(outline.parameters(f)) == 2
        ]
        failure = Failure(
            f"{self.student.source.name} has no strategy called {name}. A strategy takes two "
            f"scores and returns a number of dice. --opponent can be "
            + ", ".join([*found[:6], '"always_roll(5)"'])
            + "."
        )
        return CodeNotice("There is no such opponent", failure, "")

    def illegal(self, name: str, label: str, turn: Turn, seen: Observation) -> CodeNotice:
        frames = [(int(line), str(function)) for line, function in seen.facts.get("returned", ())]
        where = f", from line {frames[0][0]} of {self.student.source.name}" if frames else ""
        failure = Failure(
            f"{label}({turn.score!r}, {turn.opponent_score!r}) returned {seen.value!r}{where}.",
            traceback=show_frames(frames, self.student.source),
            rule=f"A strategy returns an int from 0 to {MOST_DICE}.",
        )
        if seen.value is None:
            failure.cause = mismatch(None, BASELINE).cause
        return CodeNotice("That is not a legal number of dice", failure, self.command(name))

    def departure(self, number: int, failure: Failure, culprit: str, fatal: bool) -> CodeNotice:
        failure.what += f" {self.start_with(culprit)}"
        title = f"Turn {number} broke the rules"
        return CodeNotice(title, failure, self.command(culprit), fatal, departs=True)


def _lineless(trouble: Trouble) -> str:
    if trouble.kind == "error":
        return f"Calling your code raised {trouble.type}: check the function's parameters."
    return "Your code was stopped, or ended Python, before it gave an answer."


# The game

MOST_ECHOED = 2000  # Characters of the student's prints, for each turn.


class Opponent(NamedTuple):
    """A strategy in hog.py, or with ARGS a function there that makes one."""

    name: str
    args: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({self.args[0]})" if self.args else self.name


class Report(NamedTuple):
    """What play did next: a MOVE, then a QUESTION, a RESULT or a fatal NOTICE."""

    move: Move | None = None
    question: Turn | None = None
    result: Totals | None = None
    notice: CodeNotice | None = None


class _Halt(Exception):
    """The game can't go on, for the reason in NOTICE. With none, the window has lost interest."""

    def __init__(self, notice: CodeNotice | None = None) -> None:
        self.notice = notice


class Runner:
    """Starts at once. Each question in a report needs an answer before the next report comes."""

    def __init__(self, session: Session, opponent: Opponent | None, seat: int, seed: str) -> None:
        self._session = session
        self._rules = session.assignment.rules
        self._opponent = opponent
        self._seat = seat  # The opponent's.
        self._seed = seed
        self._reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._students: list[Student] = []
        self._turns: list[Turn] = []
        self._moves = 0
        self._departed = self._closed = self._stopped = False
        self.running = ("hog.py", limits.IMPORT[0])  # What is awaited, and the seconds it gets.
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def poll(self) -> Report | None:
        return None if self._reports.empty() else self._reports.get()

    def answer(self, choice: int = 0) -> None:
        """Let the turn be rolled: with a person's CHOICE, or with the computer's own."""
        self._answers.put(choice)

    def stop(self) -> None:
        """Stop the code that is running, and have the next report say where it was."""
        self._stopped = True
        for student in self._students[-1:]:
            student.interrupt(ask_where=True)

    def close(self) -> None:
        """End the game. No process is left when this returns."""
        self._closed = True
        self.answer()
        for _ in range(100):  # The thread may be starting a worker at this very moment.
            for student in self._students:
                student.is_given_up = True
                student.interrupt()
            self._thread.join(0.02)
            if not self._thread.is_alive():
                break

    def _run(self) -> None:
        try:
            self._play(self._load())
        except _Halt as halt:
            self._report(Report(notice=halt.notice))
        except Failure as failure:
            title = "Your file can't be run"
            self._report(Report(notice=CodeNotice(title, failure, self._session.command())))
        except Exception as error:
            self._report(Report(notice=CodeNotice("Something went wrong", fault(error), "")))
        finally:
            for student in self._students:
                student.close()

    def _report(self, report: Report) -> None:
        if report.notice:
            self._echo(report.notice.text)
        self._reports.put(report)

    def _echo(self, text: str) -> None:
        try:
            if sys.stdout and not self._closed:
                say(text)
        except OSError:
            pass  # The terminal has gone, which is no reason to end the game.

    def _new_student(self, source: Source, probes: str) -> Student:
        self._students.append(Student(source, "hog", probes=probes))
        return self._students[-1]

    def _load(self) -> CodeNotice | None:
        """Import the file as it is now. Return anything that the student should hear first."""
        self._student = self._new_student(
            read_source(self._session.path), "hogkit.worker.hog_window"
        )
        self._student.load()
        self._notices = Notices(self._session, self._student)
        if unstarted := self._notices.first_unstarted(
            self._opponent.name if self._opponent else ""
        ):
            raise _Halt(unstarted)
        return self._notices.left_out()

    def _ask(self, request: str, *case: object, name: str = "play") -> Observation:
        problem = self._session.assignment.find(name)
        limit = problem.limit if problem else limits.SLOW
        self.running = (name, limit[0])
        if self._closed:
            raise _Halt
        [seen] = self._student.observe(request, [case], limit)
        if seen.printed:
            long = len(seen.printed) > MOST_ECHOED
            self._echo(excerpt(seen.printed) if long else seen.printed.removesuffix("\n"))
        if seen.trouble:
            raise _Halt(None if self._closed else self._explain(seen.trouble, name))
        return seen

    def _play(self, notice: CodeNotice | None) -> None:
        seen = self._ask("live_play", self._seed, *(self._opponent or ("", ())))
        while True:
            report = self._read(seen)
            self._report(report._replace(notice=report.notice or notice))
            if not (turn := report.question):
                return
            choice = self._think(turn) if self._opponent and turn.player == self._seat else None
            answer = self._answers.get()
            turn.choice = answer if choice is None else choice
            seen, notice = self._ask("roll", turn.choice), None

    def _think(self, turn: Turn) -> int:
        assert self._opponent
        seen = self._ask("think", name=self._opponent.name)
        if not is_legal(seen.value):
            label = str(self._opponent)
            raise _Halt(self._notices.illegal(self._opponent.name, label, turn, seen))
        return int(seen.value)

    def _read(self, seen: Observation) -> Report:
        """Put what play has just done on the record, and before the referee."""
        last = self._turns[-1] if self._turns else None
        if last:
            last.rolls = [tuple(roll) for roll in seen.facts.get("rolls", ())]
        question, result = None, None
        if "question" in seen.facts:
            player, score, opponent_score = map(unpack, seen.facts["question"])
            question = Turn(player, score, opponent_score, 0)
            self._turns.append(question)
        elif _is_result(seen.value) and last:
            result = (seen.value[0], seen.value[1])
        move, after = None, question.totals if question else result
        if last and after and not (question and question.repeats(last)):
            self._moves += 1
            move = Move(self._moves, last, after, self._rules)
        notice = self._referee(UNFINISHED if question else seen.value, fatal=not after)
        if move and notice:
            move.departs = True
        return Report(move, question, result, notice)

    def _referee(self, result: object, fatal: bool) -> CodeNotice | None:
        """Report the first departure from the rules, and again if it leaves no result to show."""
        if self._departed and not fatal:
            return None
        review = Review(self._turns, result, GOAL, self._rules)
        if not review.wrong_turns:
            return None
        self._departed, first = True, review.wrong_turns[0]
        culprit = self._first_failing(_suspects(first))
        with self._second_worker() as student:
            problem = self._session.assignment.find("play")
            assert problem
            failure = explain_live_turn(Exam(student, problem, "", self._rules), review)
        return self._notices.departure(first.number, failure, culprit, fatal)

    @contextmanager
    def _second_worker(self) -> Iterator[Student]:
        """Yield the same file as the grader would run it."""
        probes = self._session.assignment.project.probes
        with self._new_student(self._student.source, probes) as student:
            student.text = self._student.text
            yield student

    @cached_property
    def _verdicts(self) -> dict[str, ProblemResult]:
        """The grader's, on play and the problems before it."""
        assignment, last = self._session.assignment, self._notices.numbers["play"]
        with self._second_worker() as student:
            grading = Grading(assignment, student, Options())
            return {p.name: grading.verdict(p) for p in assignment.problems if p.number <= last}

    def _first_failing(self, suspects: Sequence[str]) -> str:
        """Return the first of SUSPECTS that the grader fails, or else play."""
        failed = (name for name, verdict in self._verdicts.items() if verdict.status == FAILED)
        return next((name for name in failed if name in suspects), "play")

    def _behind_error(self, innermost: str) -> str:
        """An error in a function that passes its checks comes of what another one gave it."""
        verdict = self._verdicts.get(innermost)
        if verdict is None or verdict.status == FAILED:
            return innermost
        return self._first_failing(list(self._verdicts))

    def _explain(self, trouble: Trouble, running: str) -> CodeNotice:
        notices, opponent = self._notices, self._opponent.name if self._opponent else ""
        missing = trouble.kind == "missing" and trouble.message == opponent
        uncallable = running == opponent and trouble.type == "TypeError" and not trouble.frames
        if (missing or uncallable) and opponent not in notices.numbers:
            return notices.no_opponent(opponent)
        culprit = notices.culprit(trouble) or running
        if culprit == "play" and running != "play":
            culprit = running
        elif running == "play" and trouble.kind == "error":
            culprit = self._behind_error(culprit)
        during = f"Turn {self._moves + 1}:" if self._turns else ""
        notice = notices.trouble(trouble, culprit, during)
        if running == "play" and culprit not in ("play", notices.culprit(trouble)):
            notice.failure.what += f" {notices.start_with(culprit)}"
        if self._stopped and trouble.kind == "time" and trouble.line:
            notice.failure.what = notice.failure.what.replace("time ran out", "you stopped it")
        return notice


def _suspects(wrong: WrongTurn) -> tuple[str, ...]:
    """Return the earlier problems that could be behind a wrong turn."""
    step, topic = wrong.step, wrong.topic
    if topic is Topic.DICE:
        return "roll_dice", "take_turn", "select_dice"
    if step and (topic is Topic.ROLLING or (topic is Topic.SCORES and step.alternates)):
        return ("roll_dice", "take_turn") if step.turn.choice else ("take_turn",)
    return ("take_turn",) if topic is Topic.ASKING else ()  # A Free Bacon of 0 looks like no turn.


def _is_result(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and len(value) == 2 and all(map(is_score, value))
