"""The parent's handle on a student's file: loads it in a worker, and restarts that as needed."""

from __future__ import annotations

import ast
import json
import marshal
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hogkit.engine import process
from hogkit.engine.outline import Outline, outline_of
from hogkit.engine.process import PLAIN_WORKER, Connection, GraderFault
from hogkit.engine.results import Failure
from hogkit.engine.source import Source
from hogkit.engine.troubles import Trouble, explain, explain_syntax
from hogkit.worker import limits, wire

Exchange = tuple[bytes, bool, str]
"""A probe and its cases, marshalled; whether an earlier reply will do; and the worker's reply."""

Request = tuple[bytes, tuple[float, float]]
"""A probe and its cases, marshalled, and their limit."""

MOST_SKIPPED = 40  # Top-level statements that may fail before we give up on the file.
MOST_IMPORT_TIMEOUTS = 2


class Observation:
    """What happened in one case."""

    def __init__(self, student: Student, facts: dict[str, Any]) -> None:
        self.student = student
        self.asked: tuple[str, Any] = ("", ())  # The probe and the case.
        # For running it again: the requests since the import, its own request's cases, its place.
        self.after: tuple[Sequence[Request], Sequence[Any], int] = (), (), 0
        self.facts = facts
        self.value = wire.unpack(facts.get("value"))
        self.printed = str(facts.get("printed", ""))
        self.cut_short = "cut_short" in facts
        self.trouble = Trouble(facts["trouble"]) if "trouble" in facts else None

    def result(self) -> Any:
        """Return what the call returned, or raise a Failure that says why it didn't."""
        if self.trouble:
            raise self.student.explain(self.trouble)
        return self.value

    def swept(self, form: Callable[[Any], Any] = lambda value: value) -> list[Any]:
        """Return FORM of each result of a sweep, as far as it got."""
        kinds = {code: form(wire.unpack(it)) for code, it in self.facts.get("kinds", {}).items()}
        return list(map(kinds.__getitem__, self.facts.get("codes", ())))


class Student:
    """Use in a with statement. The worker imports the module PROBES, then SOURCE as GAME."""

    def __init__(
        self,
        source: Source,
        game: str,
        worker: Sequence[str] = PLAIN_WORKER,
        *,
        probes: str,
        briefing: Any = None,
    ) -> None:
        self.source = source
        self.game = game
        self.worker = worker
        self.probes = probes
        self.briefing = briefing  # What the probes need to know of the course.
        self.stand_ins = ""  # Code that replaces some of the student's functions.
        self.is_given_up = False  # By another thread, so that no new worker starts.
        self.on_wait: Callable[[], None] | None = None
        self.text = source.text  # With any top-level statements that fail taken out.
        self.skipped: list[tuple[range, Trouble]] = []
        self.failed_imports: dict[int, list[str]] = {}  # By line, if its other imports were kept.
        self.hung: dict[str, float] = {}
        self.loaded = False
        self._early: list[str] = []  # Replies that repeats() has fetched, for the check to read.
        self._requests: list[Request] = []  # Since the import.
        self._replies: dict[bytes, str] = {}  # Those of them that checks may share.
        self._twin: Student | None = None
        self._outline: Outline | None = None
        self._connection: Connection | None = None  # Made when first needed.

    def __enter__(self) -> Student:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._disconnect()
        if self._twin:
            self._twin.close()

    def _disconnect(self) -> None:
        connection, self._connection, self.loaded = self._connection, None, False
        self._early = []
        if connection:
            connection.close()

    def interrupt(self, ask_where: bool = False) -> None:
        """End the worker from another thread. The thread that is waiting on it tidies up."""
        if connection := self._connection:
            connection.interrupt(ask_where)

    def give_up_worker(self) -> None:
        """Leave this worker for with_stand_ins, since starting one costs more than most retries.

        Any later call of the file as it is gets a new one, so it can never meet our answers.
        """
        if self._twin is None:
            self._twin = self._new_twin()
            self._twin._connection, self._connection = self._connection, None
            self._disconnect()

    def _new_twin(self) -> Student:
        return Student(
            self.source, self.game, self.worker, probes=self.probes, briefing=self.briefing
        )

    @contextmanager
    def with_stand_ins(self, stand_ins: str, text: str = "") -> Iterator[Student]:
        """Yield the same student with STAND_INS in place, in a worker kept apart for that.

        Any TEXT is imported in place of the file's own.
        """
        twin = self._twin = self._twin or self._new_twin()
        twin.stand_ins = stand_ins
        twin.loaded, twin._early = False, []
        twin.text, twin.skipped, twin.hung = text or self.text, [*self.skipped], dict(self.hung)
        twin._outline, twin.failed_imports = self._outline, self.failed_imports
        yield twin

    @property
    def outline(self) -> Outline:
        if self._outline is None:
            self._outline = outline_of(self.source.text)
        return self._outline

    def explain(self, trouble: Trouble) -> Failure:
        return explain(trouble, self)

    def load(self) -> None:
        """Import the file afresh, without the top-level statements that fail. Or raise Failure."""
        while True:
            if self._connection and self._connection.has_files():
                self._disconnect()  # What an earlier import wrote could be in this one's way.
            seen = self._import(self.text, self.stand_ins)
            if "syntax" in seen.facts:
                raise explain_syntax(self.source, *seen.facts["syntax"])
            if seen.trouble is None:
                self.loaded, self._requests, self._replies = True, [], {}
                return
            self._skip(seen.trouble)

    def _skip(self, trouble: Trouble) -> None:
        """Take out the statement that met TROUBLE, so that it doesn't hide the functions."""
        timeouts = sum(earlier.kind == "time" for _, earlier in self.skipped)
        hopeless = len(self.skipped) >= MOST_SKIPPED or timeouts >= MOST_IMPORT_TIMEOUTS
        # A file that ends the program itself can never be imported. A game that it starts may.
        quits = trouble.kind == "exit" and len(trouble.frames) == 1
        statement = self.outline.statement_at(trouble.frames[0][0]) if trouble.frames else None
        if hopeless or quits or statement is None:
            failure = self.explain(trouble)
            failure.what = f"{self.source.name} could not be imported. {failure.what}"
            raise failure
        self.text, lines = self.outline.without(statement, self.text)
        self.skipped.append((lines, trouble))
        self._put_back_imports(lines)

    def _put_back_imports(self, lines: range) -> None:
        """Of the imports on LINES, which were taken out, keep those that work by themselves."""
        imports = [
            one
            for statement in self.outline.tree.body
            if statement.lineno in lines
            for one in _single_imports(statement)
        ]
        if not 1 < len(imports) <= MOST_SKIPPED:
            return
        failing = [one for one in imports if self._import(one, "").trouble]
        if working := [one for one in imports if one not in failing]:
            text = self.text.split("\n")
            text[lines[0] - 1] = "; ".join(working)
            self.text = "\n".join(text)
            self.failed_imports[lines[0]] = failing

    def _import(self, text: str, stand_ins: str) -> Observation:
        return self._ask("load", [(self.game, text, stand_ins, self.briefing)], limits.IMPORT)[0]

    def observe(
        self,
        probe: str,
        cases: Sequence[Any],
        limit: tuple[float, float] = limits.QUICK,
        transcript: list[Exchange] | None = None,
        shared: bool = False,
    ) -> list[Observation]:
        """Run PROBE on each of CASES, stopping at the first that meets trouble.

        Cases that are SHARED by several checks are run only once after each import.
        """
        if not self.loaded:
            self.load()
        return self._ask(probe, cases, limit, transcript, shared)

    def repeats(self, transcript: list[Exchange], limit: tuple[float, float]) -> bool:
        """Whether this file answers as TRANSCRIPT has it.

        If not, the check must run next. It asks the same questions up to the first new answer,
        and is given these replies, so no code runs twice.
        """
        if not self.loaded:
            self.load()
        replies = self._early = []
        for question, shared, answer in transcript:
            replies.append(self._send(question, limit, shared))
            if replies[-1] != answer:
                return False
        self._early = []
        self._requests += [(question, limit) for question, *_ in transcript]
        return True

    def go_back_to(self, seen: Observation) -> Sequence[Any]:
        """Import afresh, and repeat the requests before SEEN. Return the cases just before it."""
        requests, cases, place = seen.after
        self.load()
        for request in requests:
            self._send(*request)
        return cases[:place]

    def _send(self, question: bytes, limit: tuple[float, float], shared: bool = False) -> str:
        if shared and question not in self._replies:
            self._replies[question] = self._send(question, limit)
        if shared:
            return self._replies[question]
        if self.is_given_up:
            return process.TOO_SLOW
        self._connection = self._connection or Connection(self.probes, self.worker)
        request = (f"{self.game}.py", question, limit, self.hung)
        try:
            return self._connection.ask(request, limit[1], self.on_wait)
        except GraderFault:
            self.close()
            raise

    def _ask(
        self,
        probe: str,
        cases: Sequence[Any],
        limit: tuple[float, float],
        transcript: list[Exchange] | None = None,
        shared: bool = False,
    ) -> list[Observation]:
        question = marshal.dumps((probe, list(cases)), 2)  # Equal cases must give equal bytes.
        reply = self._early.pop(0) if self._early else self._send(question, limit, shared)
        if transcript is not None:
            transcript.append((question, shared, reply))
        observed = self._parse(reply, len(cases)) or [self._silence(reply, limit, len(cases))]
        earlier, self._requests = self._requests, [*self._requests, (question, limit)]
        for place, (seen, case) in enumerate(zip(observed, cases)):
            seen.asked, seen.after = (probe, case), (earlier, cases, place)
        trouble = observed[-1].trouble
        if trouble and trouble.fatal:
            self._disconnect()
        if trouble and trouble.kind == "fault":
            raise GraderFault(f"The probe {probe} raised {trouble.type}: {trouble.message}")
        if trouble and trouble.kind == "time" and len(trouble.frames) > (probe == "load"):
            self.hung.setdefault(trouble.frames[-1][1], trouble.limit * limits.SECOND_CHANCE)
        return observed

    def _parse(self, reply: str, wanted: int) -> list[Observation]:
        """Return the reply's observations, or none unless it accounts for every case."""
        try:
            observed = [Observation(self, facts) for facts in json.loads(reply)]
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError):
            return []
        stopped = bool(observed and observed[-1].trouble)
        return observed if len(observed) == wanted or (stopped and len(observed) < wanted) else []

    def _silence(self, last_words: str, limit: tuple[float, float], cases: int) -> Observation:
        """Make what can be made of a worker that gave no proper reply."""
        found = re.findall(rf'File "{self.game}\.py", line (\d{{1,7}}) in (\S+)', last_words[:9999])
        trouble = {"kind": "crash", "frames": found[::-1], "fatal": True, "silent": cases > 1}
        if last_words.startswith(process.OUT_OF_TIME):
            trouble.update(kind="time", limit=limit[0])
        elif last_words == process.TOO_SLOW:
            trouble.update(kind="slow")
        elif last_words == process.TOO_MANY_FILES:
            trouble.update(kind="disk")
        return Observation(self, {"trouble": trouble})


def _single_imports(statement: ast.stmt) -> list[str]:
    """Return ["import a", "import b"] for `import a, b`, and nothing if it is no import."""
    if isinstance(statement, ast.Import):
        return [f"import {ast.unparse(name)}" for name in statement.names]
    if isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        return [f"from {module} import {ast.unparse(name)}" for name in statement.names]
    return []
