"""A student's code finds Python as it usually is, and can't hold on to the grader."""

import pytest
from verdicts import student_with

IMPORTS = "import codecs, io, os, sys\n"


def observed(body, times=1):
    text = IMPORTS + "def f():\n    " + body.replace("\n", "\n    ")
    with student_with("hog", text) as student:
        return student.observe("call", [("f", ())] * times)


@pytest.mark.parametrize(
    "change",
    [
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "sys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())",
        "sys.stdout = open(sys.stdout.fileno(), 'w', encoding='utf-8')",
        "sys.stdout.reconfigure(encoding='utf-8', line_buffering=True); sys.stdin.reconfigure()",
        "sys.stdout = io.StringIO(); print('hidden'); sys.stdout = sys.__stdout__",
        "assert not os.isatty(sys.stdout.fileno()) and os.get_terminal_size().columns",
    ],
)
def test_what_is_printed_is_caught_however_the_stream_is_rewrapped(change):
    runs = observed(f"print('a')\n{change}\nprint('é')", times=2)
    assert [(seen.trouble, seen.printed.split()) for seen in runs] == [(None, ["a", "é"])] * 2


def test_input_has_pythons_own_errors():
    [seen] = observed("input('a', 'b')")
    assert seen.trouble.message == "input expected at most 1 argument, got 2"


@pytest.mark.parametrize("read", ["input()", "sys.stdin.buffer.readline()", "next(sys.stdin)"])
def test_no_way_of_reading_waits(read):
    [seen] = observed(read)
    assert (seen.trouble.kind, seen.trouble.line) == ("input", 3)


def test_modules_that_use_the_debugger_work_and_it_stays_trapped():
    [seen] = observed("import doctest, pdb\ndoctest.testmod(sys.modules['hog'])\npdb.set_trace()")
    assert (seen.trouble.kind, seen.trouble.line) == ("debugger", 5)


@pytest.mark.parametrize("clause", ["except:", "except (OSError, BaseException) as error:"])
def test_no_except_clause_catches_the_graders_stop(clause):
    text = f"def human(*scores):\n while True:\n  try: return int(input())\n  {clause} pass\n"
    with student_with("pig", text) as student:
        [seen] = student.observe("human", [((1, 2, 3, 4), "h")])
    assert (seen.cut_short, seen.trouble) == (True, None)
