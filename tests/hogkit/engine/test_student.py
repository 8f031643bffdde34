"""Loading a file in a worker, and what can be observed of any file."""

import sys

import pytest
from verdicts import student_with


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("import colorama, math", "import colorama"),
        ("import math, numpy as np", "import numpy as np"),
        ("import colorama; colorama.init(); import math", "import colorama"),
        ("from os import (\n  nothing,\n  sep as math)", "from os import nothing"),
    ],
)
def test_only_the_missing_name_of_an_import_line_is_left_out(line, lost):
    with student_with("pig", f"{line}\ndef go(): return bool(math)") as pig:
        assert pig.observe("call", [("go", ())])[0].value is True
        assert pig.failed_imports == {1: [lost]}
        assert len(pig.skipped) == 1


def test_an_error_keeps_pythons_own_suggestion():
    with student_with("pig", "def f():\n return len.__nam__") as student:
        [raised] = student.observe("call", [("f", ())])
    assert ("Did you mean: '__name__'?" in raised.trouble.message) == (sys.version_info >= (3, 10))


@pytest.mark.parametrize("gives_up", [False, True])
def test_the_file_as_it_is_never_runs_where_our_answers_have_been(gives_up):
    text = "import sys\ndef f(): return 1\ndef go(): return vars(sys).setdefault('kept', f)()"
    with student_with("pig", text) as student:
        student.load()
        if gives_up:
            student.give_up_worker()
        with student.with_stand_ins("def f(): return 2") as twin:
            assert twin.observe("call", [("go", ())])[0].value == 2
        assert student.observe("call", [("go", ())])[0].value == 1
