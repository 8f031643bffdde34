"""One game of the student's play, in a worker. A thread does the waiting, so the window never does.

Nothing here decides whose turn it is, what a turn scores or when the game ends.
"""

from __future__ import annotations

import queue
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from hogkit.grading import limits
from hogkit.grading.cli import Session
from hogkit.grading.exam import Exam, excerpt
from hogkit.grading.results import FAILED, Failure, ProblemResult
from hogkit.grading.run import Grading, Options, fault
from hogkit.grading.source import Source, read_source
from hogkit.grading.student import Observation, Student
from hogkit.grading.troubles import Trouble
from hogkit.grading.wire import unpack
from hogkit.gui.moves import Move, is_score
from hogkit.gui.notices import CodeNotice, Notices
from hogkit.hog.check_play import explain_live_turn
from hogkit.hog.referee import UNFINISHED, Review, Topic, WrongTurn
from hogkit.hog.rules import GOAL
from hogkit.hog.script import Totals, Turn
from hogkit.hog.winrate import is_legal
from hogkit.terminal import say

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
        self._student = self._new_student(read_source(self._session.path), "hogkit.gui.probes")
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
