"""A command that is killed at any point, or run beside another, loses nothing."""

import itertools
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from gradebook_class import Course
from helpers import rows_of
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from hogstaff.record import Record, scoresheet

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="kills copies of this process"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning"),
]
SENDERS, PARTNER, CONFLICT = ("1", "2"), "3", "conflict"
STUDENTS = st.sampled_from([*SENDERS, PARTNER])
# How a command runs: whole, beside another, or killed at that step and then run again.
FATES = st.sampled_from(["whole", "beside"]) | st.integers(0, 450)


def start(course, words, last_step=None):
    """Run a command in a copy of this process, which dies at its LAST_STEP on the disk."""
    if child := os.fork():
        return child
    steps = itertools.count()

    def mortal(action):
        return lambda *args: os._exit(9) if next(steps) == last_step else action(*args)

    Record.sql, os.replace = mortal(Record.sql), mortal(os.replace)
    status = 3
    try:
        status = course.run(*words)
    finally:
        os._exit(status)


def finish(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


class Term(RuleBasedStateMachine):
    """The model: a total is the last file's mark, or its regrade's, plus the typed adjustment."""

    @initialize()
    def mark_a_class(self):
        self.course = course = Course(Path(tempfile.mkdtemp()))
        self.files, self.regrades, self.typed, self.partner = {"1": 1, "2": 2}, {}, {}, "1"
        self.numbers = itertools.count(3)
        self.write_roster()
        course.grade({f"s_{n}_1_pig.py": f"{n} 0" for n in SENDERS}, "pig", "--roster", self.roster)
        course.gradebook("--column", "Pig", export="ID,Pig,Max Points\n1,,40\n2,,40\n3,,40\n")
        self.theirs = course.file("tess.csv", "id,adjustment\n1,\n2,\n3,\n")
        course.hogstaff("feedback", "--scores", self.theirs)

    def teardown(self):
        if hasattr(self, "course"):
            self.command(["gradebook", self.course.out], "whole")
            shutil.rmtree(self.course.root)

    def write_roster(self):
        pairs = {"1": "1", "2": "2", PARTNER: self.partner}
        rows = "".join(f"{id_},{pair}\n" for id_, pair in pairs.items())
        self.roster = self.course.file("roster.csv", f"id,pair\n{rows}")

    def expected(self):
        code = {**self.files, **self.regrades}
        code[PARTNER] = code.get(self.partner)
        typed = {id_: self.typed.get(id_, "") for id_ in code}
        return {
            id_: round(code[id_] + float(typed[id_] or 0), 2)
            for id_ in code
            if code[id_] and typed[id_] != CONFLICT
        }

    def found(self):
        course = self.course
        totals = {id_: total for id_, total in course.totals().items() if total}
        upload = {row["ID"]: row["Pig"] for row in rows_of(course.out / "upload.csv")}
        for other in (upload, course.column("total", "final/mail-merge.csv")):
            assert {id_: total for id_, total in other.items() if total} == totals
        return {id_: float(total) for id_, total in totals.items()}

    def command(self, words, fate, before=None):
        course, after = self.course, self.expected()
        if fate == "beside":
            both = [start(course, each) for each in (words, ["feedback", course.out])]
            assert all(finish(child) < 2 for child in both)
        elif fate == "whole" or finish(start(course, words, fate)) == 9:
            if fate != "whole":
                assert course.gradebook() < 2
                assert self.found().items() <= {*after.items(), *(before or {}).items()}
            assert course.run(*words) < 2, course.said
        while "no longer in force" in course.page("to-check.csv"):
            assert self.found().items() <= after.items()
            key = re.search(r"(\S+) --undo", course.page("to-check.csv"))[1]
            course.hogstaff("regrade", key, "--undo")
        if re.search("was typed (before|while)", course.page("to-check.csv")):
            assert self.found().items() < after.items()
            course.gradebook("--keep-overrides")
        assert self.found() == after
        assert not list(course.out.rglob("*.edited-*"))

    @rule(id_=st.sampled_from(SENDERS), fate=FATES)
    def grade_a_new_file(self, id_, fate):
        before, number = self.expected(), next(self.numbers)
        self.files[id_] = number
        self.regrades.pop(id_, None)
        file = self.course.file(f"s_{id_}_{number}_pig.py", f"{number} 0")
        self.command(["grade", "pig", file, "--out", self.course.out], fate, before)

    @rule(id_=st.sampled_from(SENDERS), fate=FATES)
    def regrade(self, id_, fate):
        before = self.expected()
        self.regrades[id_] = next(self.numbers)
        file = self.course.file("mended.py", f"{self.regrades[id_]} 0")
        self.command(["regrade", self.course.out, id_, file, "--reason=x"], fate, before)

    @rule(name=st.sampled_from(["gradebook", "feedback"]), fate=FATES)
    def report(self, name, fate):
        self.command([name, self.course.out], fate)

    @rule(partner=st.sampled_from([*SENDERS, ""]))
    def edit_the_roster(self, partner):
        self.partner = partner
        self.write_roster()

    @rule(id_=STUDENTS, in_ours=st.booleans())
    def type_a_mark(self, id_, in_ours):
        sheet, mark = self.course.scores if in_ours else self.theirs, f"0.{next(self.numbers):02}"
        [shown] = [row["adjustment"] for row in rows_of(sheet) if row["id"] == id_]
        self.course.type_in([id_], sheet, adjustment=mark)
        self.typed[id_] = mark if shown == self.typed.get(id_, "") else CONFLICT

    @precondition(lambda self: CONFLICT in self.typed.values())
    @rule()
    def agree(self):
        for id_ in [id_ for id_, mark in self.typed.items() if mark == CONFLICT]:
            self.typed[id_] = f"0.{next(self.numbers):02}"
            for sheet in (self.course.scores, self.theirs):
                self.course.type_in([id_], sheet, adjustment=self.typed[id_])
        self.report("gradebook", "whole")


Term.TestCase.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    max_examples=25,
    stateful_step_count=14,
)
TestTerm = Term.TestCase


@pytest.fixture
def course(tmp_path):
    """A class whose sheet is about to gain a mark from another."""
    course = Course(tmp_path)
    course.canvas({"a_1": "10 0", "b_2": "20 0"}, "pig")
    course.gradebook()
    course.type_in(["1"], adjustment="1")
    course.gradebook(scores="id,adjustment\n2,\n")
    course.file("scores.csv", "id,adjustment\n2,2\n")
    return course


@pytest.mark.parametrize("can_exchange", [True, False])
@pytest.mark.parametrize("how", ["in place", "by renaming", "slowly"])
def test_a_save_just_as_the_sheet_is_replaced_is_not_lost(course, monkeypatch, how, can_exchange):
    saved = course.scores.read_bytes().replace(b",1,,,", b",3,,,")
    rename, opened = scoresheet._rename, []

    def save_first(*args):
        if not opened:
            opened.append(open(course.scores, "r+b"))  # noqa: SIM115
            if how == "in place":
                course.scores.write_bytes(saved)
            elif how == "by renaming":
                os.replace(course.file("saving.tmp", saved), course.scores)
        return can_exchange and rename(*args)

    monkeypatch.setattr(scoresheet, "_rename", save_first)
    course.gradebook()
    with opened[0] as file:
        file.write(saved if how == "slowly" else b"")
    assert course.gradebook() == 0 and course.totals() == {"1": "13", "2": "22"}
    assert course.column("adjustment", "scores.csv") == {"1": "3", "2": "2"}


def test_a_run_that_is_killed_at_each_step_in_turn_loses_nothing(course):
    before = shutil.copytree(course.out, course.root / "before")
    for step in itertools.count(0, 3):
        shutil.rmtree(course.out)
        shutil.copytree(before, course.out)
        if finish(start(course, ["gradebook", course.out], step)) != 9:
            break
        assert course.gradebook() == 0 and course.totals() == {"1": "11", "2": "22"}
        assert course.column("adjustment", "scores.csv") == {"1": "1", "2": "2"}
    assert step > 50


def test_marking_does_not_shut_out_a_ta(course):
    judge = course.judge

    def judge_while_a_ta_works(game, text):
        course.type_in(["1"], adjustment="5")
        assert finish(start(course, ["gradebook", course.out])) == 1
        assert course.totals() == {"1": "15", "2": ""}
        return judge(game, text)

    course.judge = judge_while_a_ta_works
    assert course.canvas({"b_2": "30 0"}, "pig") == 0
    course.gradebook("--keep-overrides")
    assert course.totals() == {"1": "15", "2": "32"}
