"""What the machine does to a worker is never a mark, and what the student's code does always is."""

import errno
import os
import signal

import pytest
from helpers import classic
from verdicts import student_with

from hog_grader import ASSIGNMENT
from hogkit.engine import process
from hogkit.engine.process import GraderFault, Scratch
from hogkit.engine.run import grade
from hogkit.worker import limits

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
COUNTER = "calls = []\ndef go():\n calls.append(1)\n return len(calls)"


def student_of(text):
    return student_with("pig", f"import os, signal\n{text}")


def call(student, limit=limits.QUICK):
    return student.observe("call", [("go", ())], limit)[0]


def outcome(code, limit=limits.QUICK):
    with student_of(f"def go():\n {code}") as student:
        return call(student, limit)


def signal_workers(monkeypatch, name, when):
    """Send a signal to the worker before each request for which WHEN(request) holds."""
    ask = process._Process.ask

    def signalled(self, request, *rest):
        if self.ready and when(request):
            self.popen.send_signal(getattr(signal, name))
        return ask(self, request, *rest)

    monkeypatch.setattr(process._Process, "ask", signalled)


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT", "SIGABRT", "SIGSTOP"])
def test_a_lost_worker_is_replaced_by_one_that_has_had_the_same_calls(monkeypatch, name):
    monkeypatch.setattr(limits, "WALL_FACTOR", 0.1)
    with student_of(COUNTER) as student:
        assert [call(student).value, call(student).value] == [1, 2]
        once = iter([True])
        signal_workers(monkeypatch, name, lambda _: next(once, False))
        assert [call(student).value, call(student).value] == [3, 4]


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_worker_that_is_killed_every_time_is_a_grader_fault(monkeypatch, name):
    signal_workers(monkeypatch, name, lambda request: b"best_dice" in request)
    result = grade(ASSIGNMENT, "hog.py", classic("hog").encode())
    assert result.faulty
    assert [p.number for p in result.problems if p.status != "passed"] == [6]
    assert name in result.problems[5].failure.traceback[0]


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(os.getpid(), signal.SIGKILL)",
        "os.killpg(0, signal.SIGTERM)",
        "signal.raise_signal(signal.SIGINT)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
        "os.abort()",
        "os.abort() if os.fork() else signal.pause()",
        "import posix; posix._exit(3)",
        "os.closerange(3, 20)",
    ],
)
def test_code_that_ends_its_own_process_has_crashed(code):
    assert outcome(code).trouble.kind == "crash"


def test_a_signal_that_the_code_handles_is_no_crash():
    code = "signal.signal(signal.SIGTERM, print); os.kill(os.getpid(), signal.SIGTERM); return 7"
    assert outcome(code).value == 7


NO_SPACE = "raise OSError(28, 'No space left on device')"


@pytest.mark.parametrize("code", [NO_SPACE, "open('log', 'w').close()"])
def test_a_full_disk_is_a_fault_for_code_that_writes_and_for_no_other(monkeypatch, code):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Scratch, "check_room", full)
    assert outcome("return 7").value == 7
    with pytest.raises(GraderFault, match="temporary folder"):
        outcome(code)


@pytest.mark.parametrize("code", [NO_SPACE, "open('big', 'wb').write(bytes(9 * 2**20))"])
def test_the_same_error_on_a_disk_with_room_is_the_students(code):
    with student_of(f"def go():\n {code}") as student:
        assert call(student).trouble.type == "OSError"
        assert student.observe("call", [("go", ())] * 2)[0].trouble.type == "OSError"


@pytest.mark.parametrize(
    "code",
    [
        "[open(str(n), 'wb').write(bytes(7 * 2**20)) for n in range(5)]",
        "os.makedirs('a/b'); [open(f'a/b/{n}', 'w').close() for n in range(10**9)]",
    ],
)
def test_the_scratch_folder_is_limited_in_all(tmp_path, monkeypatch, code):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert outcome(code).trouble.kind == "disk"
    assert list(tmp_path.iterdir()) == []


def test_a_second_import_does_not_meet_the_files_of_the_first():
    with student_of("os.mkdir('cache')") as student:
        student.load()
        student.load()
        assert student.skipped == []


def test_with_no_timer_signal_a_loop_in_c_code_runs_out_of_time_at_its_line(monkeypatch):
    monkeypatch.setenv("HOGKIT_PORTABLE", "1")
    trouble = outcome("import itertools; sum(itertools.repeat(0))", (0.1, 15)).trouble
    assert (trouble.kind, trouble.line, trouble.limit) == ("time", 3, 0.1)
