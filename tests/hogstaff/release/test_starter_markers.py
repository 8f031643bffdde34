"""From a marked solution to a starter's text, and from files to a zip."""

import io
import re
import zipfile

import pytest
from helpers import run, solution
from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff import StaffError
from hogstaff.course.markers import strip_solutions
from hogstaff.release.archive import zip_bytes

STUB = (
    '    # *** YOUR CODE HERE ***\n    raise NotImplementedError("Problem 3 is not written yet.")\n'
)
INSIDE = "    # BEGIN SOLUTION 3\n    return 1\n    # END SOLUTION 3\n"
HELPER = "# BEGIN SOLUTION 3\ndef helper():\n    return 1\n# END SOLUTION 3\n"


@pytest.mark.parametrize(
    ("marked", "blank"),
    [
        ("def f():\n" + INSIDE, "def f():\n" + STUB),
        ('def f():\n    """Doc."""\n\n' + INSIDE, 'def f():\n    """Doc."""\n' + STUB),
        ("def f():\n    x = 1\n\n" + INSIDE, "def f():\n    x = 1\n\n" + STUB),
        ("a = 1\n\n\n" + HELPER + "b = 2\n", "a = 1\n\n\nb = 2\n"),
        ("a = 1\n\n\n" + HELPER + "\n\nb = 2\n", "a = 1\n\n\nb = 2\n"),
        ("a = 1\n\n" + HELPER + "\n\n" + HELPER + "\nb = 2\n", "a = 1\n\n\nb = 2\n"),
        (HELPER + "\n\nb = 2\n\n\n" + HELPER, "b = 2\n"),
        (
            "if a:\n  # BEGIN SOLUTION x\n  # STARTER: if b:\n  # STARTER:\n  # STARTER:   pass\n"
            "  c()\n  # END SOLUTION x",
            "if a:\n  if b:\n\n    pass\n",
        ),
        ("\ufeffdef f():\r\n" + INSIDE.replace("\n", " \r\n"), "def f():\n" + STUB),
    ],
)
def test_each_kind_of_block_leaves_tidy_text(marked, blank):
    assert strip_solutions(marked) == blank


@pytest.mark.parametrize(
    ("marked", "complaint"),
    [
        ("a\n# END SOLUTION 1\n", "line 2: END SOLUTION 1 has no BEGIN"),
        ("a\n# BEGIN SOLUTION 1\nb\n", "line 2: BEGIN SOLUTION 1 is never closed"),
        ("# BEGIN SOLUTION 1\n# BEGIN SOLUTION 2\n", "line 2: .* on line 1 is still open"),
        ("# BEGIN SOLUTION 1\nb\n# END SOLUTION 2\n", "line 3: .* does not match .* on line 1"),
        ("# BEGIN SOLUTION 1\n  # END SOLUTION 1\n", "line 2: .* not indented like"),
        ("a\n\n# STARTER: b\n", "line 3: this STARTER line is outside"),
        *(
            (f"a\n{typo}\n", "line 2: this is nearly a marker")
            for typo in (
                "# BEGIN SOLUTION",
                "#BEGIN SOLUTION 1",
                "# begin solution 1",
                "## END_SOLUTION 1",
                "# BEGIN SOLUTION 1 2",
                "b = 1  # BEGIN SOLUTION 1",
                "# Starter: b",
            )
        ),
    ],
)
def test_bad_markers_are_errors_with_line_numbers(marked, complaint):
    with pytest.raises(StaffError, match=complaint):
        strip_solutions(marked)


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_losing_any_one_marker_is_noticed(game):
    lines = solution(game).split("\n")
    places = [i for i, line in enumerate(lines) if re.search("# (BEGIN|END) SOLUTION", line)]
    assert len(places) >= 18
    for place in places:
        with pytest.raises(StaffError, match=r"line \d+"):
            strip_solutions("\n".join(lines[:place] + lines[place + 1 :]))


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_our_starters_need_no_formatting(game):
    blank = strip_solutions(solution(game))
    done = run("-m", "ruff", "format", "--stdin-filename", f"{game}.py", stdin=blank)
    assert done.stdout == blank


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["given\n", "\n", INSIDE, HELPER])))
def test_given_lines_stay_and_answers_go(parts):
    blank = strip_solutions("".join(parts))
    assert (blank.count("given"), blank.count(STUB)) == (
        parts.count("given\n"),
        parts.count(INSIDE),
    )
    assert "return" not in blank and "SOLUTION" not in blank
    assert strip_solutions(blank) == blank
    kept = strip_solutions("".join(parts), keep=["3"])
    assert kept.count("return 1") == parts.count(INSIDE) + parts.count(HELPER)


def test_a_zip_depends_on_its_contents_alone():
    data = zip_bytes({"b/run": b"1", "a": b"2"}, executable=["b/run"])
    assert data == zip_bytes({"a": b"2", "b/run": b"1"}, executable=["b/run"])
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [
            (e.filename, e.date_time[0], e.external_attr >> 16 & 0o777, archive.read(e))
            for e in archive.infolist()
        ]
    assert entries == [("a", 1980, 0o644, b"2"), ("b/run", 1980, 0o755, b"1")]
