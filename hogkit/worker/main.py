"""The process in which a student's code runs. It reports what happened, and judges nothing.

A request is (filename, (probe, cases), limit, hung), by marshal, which is safe in this direction.
The reply is one line of JSON: the facts of each case, up to the first that met trouble.
"""

from __future__ import annotations

import gc
import importlib
import io
import json
import marshal
import os
import random
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from opcode import opname
from types import ModuleType, TracebackType

from hogkit import ROOT
from hogkit.worker import Any, probes
from hogkit.worker.harness import Facts, Harness, StopCase
from hogkit.worker.tracer import Tracer
from hogkit.worker.watchdog import Watchdog, set_limits
from hogkit.worker.wire import pack_many

_leave = os._exit
_MOST_PRINTED = 1_000_000  # For a whole request.


class Worker:
    def __init__(self, game_probes: ModuleType) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        self.reserve = bytes(8 * 2**20)  # Freed when memory runs out, so that we can say so.
        self.observed: list[Facts] = []
        self.harness = Harness(self.stop)
        self.watchdog = Watchdog(self.stop, self.replies.fileno())
        self.probes = {**vars(probes), **vars(game_probes)}
        self.probes.update(traced=self.traced)
        if prepare := self.probes.get("prepare"):
            prepare(self.harness)

    def serve(self) -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for fd in (0, 1, 2):
            os.dup2(nowhere, fd)
        gc.freeze()
        self.send([])  # Ready.
        while True:
            probe, cases = self.receive()
            random.seed(0)
            self.observe(self.probes[probe], cases)
            self.watchdog.disarm()
            self.send(self.observed)

    def pause(self, facts: Facts) -> tuple[str, list[tuple[Any, ...]]]:
        """From inside a probe, reply with FACTS and empty them, and wait for the next request."""
        self.watchdog.disarm()
        self.finish(facts)
        self.send([facts])
        facts.clear()
        self.printed = 0
        return self.receive()

    def receive(self) -> tuple[str, list[tuple[Any, ...]]]:
        """Wait for a probe's name and its cases, and start the clock. End if the parent has."""
        size = self.requests.read(4)
        if not size:
            _leave(0)
        request = self.requests.read(int.from_bytes(size, "big"))
        self.harness.filename, question, limit, hung = marshal.loads(request)
        probe, cases = marshal.loads(question)
        self.watchdog.arm(self.harness.filename, limit, hung)
        return probe, cases

    def send(self, observed: list[Facts]) -> None:
        line = json.dumps(observed, separators=(",", ":"), check_circular=False, default=repr)
        self.replies.write(line.encode() + b"\n")
        self.replies.flush()

    def observe(self, probe: Callable[..., Any], cases: list[tuple[Any, ...]]) -> None:
        self.observed, self.printed = [], 0
        for case in cases:
            facts: Facts = {}
            self.observed.append(facts)
            self.harness.reset()
            try:
                facts["value"] = self.harness.pack(probe(self.harness, facts, *case))
            except StopCase:
                facts["cut_short"] = True
            except MemoryError as error:
                self.reserve = b""
                self.stop({**self.describe(error), "kind": "memory"})
            except BaseException as error:
                facts["trouble"] = self.describe(error)
            self.finish(facts)
            if "trouble" in facts:
                break

    def traced(self, harness: Harness, facts: Facts, probe: str, case: Any, plan: Any) -> Any:
        """Run one case of PROBE, and if there is a PLAN, trace it."""
        if plan:
            harness.tracer = Tracer(harness, plan)
            harness.tracer.start()
        return self.probes[probe](harness, facts, *case)

    def finish(self, facts: Facts) -> None:
        if self.harness.tracer:
            facts["trace"], self.harness.tracer = self.harness.tracer.facts(), None
        if printed := self.harness.output.take():
            room = max(300, _MOST_PRINTED - self.printed)
            facts["printed"] = printed[:room]
            self.printed += len(facts["printed"])
        if "values" in facts:
            facts["kinds"], facts["codes"] = pack_many(facts.pop("values"), self.harness.labels)

    def describe(self, error: BaseException) -> Facts:
        frames, ours = [], True
        step = error.__traceback__
        while step is not None:
            code = step.tb_frame.f_code
            if code.co_filename == self.harness.filename:
                frames.append((_line_of(step), code.co_name))
            ours = ours and code is not Harness.invoke.__code__
            step = step.tb_next
        try:
            message = (str(error) + _suggestion(error))[:300]
        except Exception:
            message = ""
        kind = "fault" if ours and not frames else "error"
        if isinstance(error, SystemExit):
            kind, message = "exit", "exit"
        return {"kind": kind, "type": type(error).__name__, "message": message, "frames": frames}

    def stop(self, trouble: Facts) -> None:
        """Report TROUBLE with what was seen so far, and end at once."""
        self.reserve = b""
        self.watchdog.disarm()
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        try:
            self.observed[-1]["trouble"] = {**trouble, "fatal": True}
            self.finish(self.observed[-1])
            self.send(self.observed)
        finally:
            _leave(0)


def _line_of(step: TracebackType) -> int:
    code = step.tb_frame.f_code
    # Python 3.11 can join a store to the next line's load, and then report the wrong line.
    if sys.version_info[:2] == (3, 11) and opname[code.co_code[step.tb_lasti]] == "STORE_FAST":
        return [*code.co_positions()][step.tb_lasti // 2 + 1][0] or step.tb_lineno
    return step.tb_lineno or code.co_firstlineno


def _suggestion(error: BaseException) -> str:
    """Return the "Did you mean" that Python adds, since 3.10, only when it shows an error."""
    if not isinstance(error, (NameError, AttributeError, ImportError)):
        return ""
    with redirect_stderr(io.StringIO()) as shown:
        sys.__excepthook__(type(error), error, error.__traceback__)
    hint = shown.getvalue().rstrip().rpartition("\n")[2].partition(str(error))[2]
    return hint if hint.startswith(". Did you") else ""


def main(module: str, confine: Callable[[], None] | None = None) -> None:
    """Import the MODULE that has the game's probes, and serve the parent."""
    game_probes = importlib.import_module(module)
    # From here on only the standard library can be imported, so never a solution.
    sys.path[:] = [folder for folder in sys.path if folder != ROOT]
    for name in [name for name in sys.modules if name.startswith(("hogkit", "hogstaff"))]:
        del sys.modules[name]
    sys.dont_write_bytecode = True
    set_limits()
    if confine:
        confine()
    Worker(game_probes).serve()
