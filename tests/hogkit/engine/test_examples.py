"""Docstring examples mean what they mean to doctest, debug prints aside."""

import doctest
import textwrap

import pytest
from verdicts import student_with

from hogkit.author import Problem
from hogkit.engine.cli import run_examples

AS_DOCTEST = {
    "plain": ">>> f()\n[1, 2, 3]",
    "ellipsis": ">>> f()  # doctest: +ELLIPSIS\n[1, ...]",
    "dots_without_the_flag": ">>> f()\n[1, ...]",
    "spaces": ">>> f()  # doctest: +NORMALIZE_WHITESPACE\n[1,   2,\n3]",
    "spaces_without_the_flag": ">>> f()\n[1,   2, 3]",
    "skipped": ">>> 1 / 0  # doctest: +SKIP\n>>> 1\n1",
    "unexpected_value": ">>> f()",
    "unexpected_line": ">>> print('a'); f()\n[1, 2, 3]",
    "float_for_int": ">>> 6 / 2\n3",
    "block": ">>> for n in f():\n...     print(n)\n1\n2\n3\n>>> n\n3\n>>> _\n3",
    "raises": ">>> int('x')\nTraceback (most recent call last):\n  ...\nValueError: invalid literal for int() with base 10: 'x'",  # noqa: E501
    "other_message": ">>> int('x')\nTraceback (most recent call last):\nValueError: no",
    "any_message": ">>> int('x')  # doctest: +IGNORE_EXCEPTION_DETAIL\nTraceback (most recent call last):\nValueError: no",  # noqa: E501
    "does_not_raise": ">>> 1\nTraceback (most recent call last):\nValueError",
    "error": ">>> 1 / 0\n1",
    "bad_syntax": ">>> f(",
}
NOISY = {
    "debug_print": (">>> noisy()\n5", ""),
    "wanted_print": (">>> noisy()\nscore 5\n5", ""),
    "misspelt": (">>> noisy()\nscores 5\n5", 'should show "scores 5", but shows "score 5"'),
    "wrong_value": (">>> noisy()\n6", "should show 6, but ends with 5"),
    "unreadable": (">>>noisy()", "doctest can't read"),
}
GIVEN = "def f(): return [1, 2, 3]\ndef noisy(): print('here', 1); print('score 5'); return 5\n"


@pytest.fixture(scope="module")
def complaint():
    texts = {**AS_DOCTEST, **{name: text for name, (text, _) in NOISY.items()}}
    text = GIVEN + "".join(
        f'def {name}():\n    """\n{textwrap.indent(examples, "    ")}\n    """\n'
        for name, examples in texts.items()
    )
    with student_with("pig", text) as student:
        yield lambda name: run_examples(student, Problem(1, f"{name}()", []))[1]


@pytest.mark.parametrize("name", AS_DOCTEST)
def test_an_example_passes_just_when_doctest_says_so(complaint, name):
    names = {}
    exec(GIVEN, names)
    test = doctest.DocTestParser().get_doctest(AS_DOCTEST[name], names, name, None, None)
    failed = doctest.DocTestRunner(verbose=False).run(test, out=lambda _: None).failed
    assert bool(complaint(name)) == bool(failed)


@pytest.mark.parametrize("name", NOISY)
def test_debug_prints_are_passed_over_and_the_line_that_differs_is_shown(complaint, name):
    said, expected = complaint(name), NOISY[name][1]
    assert expected in said if expected else not said
