"""The one writer replaces what it wrote, and never loses what a person did."""

import errno
import os
import stat
import sys
import zipfile

import pytest
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.outputs import Outputs, claim, digest

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 3)), max_size=8))
def test_every_edit_is_kept_and_nothing_else(tmp_path_factory, steps):
    folder, typed = tmp_path_factory.mktemp("out"), set()
    for edit, number in steps:
        if edit:
            (folder / "a.csv").write_text(f"typed {number}")
            typed.add(f"typed {number}")
        assert Outputs(folder).is_edited("a.csv") == edit
        with claim(folder) as outputs:
            outputs.write("a.csv", f"ours {number}")
        found = texts(folder)
        assert found.pop("a.csv") == f"ours {number}"
        assert sorted(found.values()) == sorted(typed)


def test_a_page_is_made_again_only_when_what_it_rests_on_changes(tmp_path):
    for made_from, page in (("1", "first"), ("1", "second")):
        Outputs(tmp_path).write_page("a.html", made_from, lambda page=page: page)
    assert texts(tmp_path) == {"a.html": "first"}
    Outputs(tmp_path).write_page("a.html", "2", lambda: "third")
    assert texts(tmp_path) == {"a.html": "third"}


def test_only_our_own_stale_files_are_removed(tmp_path):
    for name in "abc":
        Outputs(tmp_path).write(name, "ours")
    (tmp_path / "b").write_text("edited")
    (tmp_path / "copy").write_text("ours")
    outputs = Outputs(tmp_path)
    outputs.write("a", "ours")
    outputs.remove_stale("*")
    assert set(texts(tmp_path)) == {"a", "b", "copy"}


def test_what_the_first_release_wrote_is_not_taken_for_an_edit(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/format-1.zip") as archive:
        archive.extractall(tmp_path)
    marks = tmp_path / "marks"
    (marks / "grades.csv").write_bytes((marks / "record/grades.last").read_bytes())
    seal = f"<!-- hogstaff grade basis {digest('page')} -->\n"
    (marks / "class.html").write_bytes(f"page{seal}".encode())
    (marks / "edited.html").write_bytes(f"my page{seal}".encode())
    names = ("grades.csv", "class.html", "edited.html")
    assert [Outputs(marks).is_edited(name) for name in names] == [False, False, True]


def test_a_refusal_names_what_would_be_lost(tmp_path):
    for name in ("old", "same", "mine"):
        (tmp_path / name).write_text(name)
    outputs = Outputs(tmp_path, record=None)
    outputs.vouch({"old": digest("old")})
    files = {"old": b"new", "same": b"same", "absent": b"new"}
    outputs.refuse_if_edited(files)
    with pytest.raises(StaffError, match=r":\n  \S+mine\nChoose"):
        outputs.refuse_if_edited({**files, "mine": b"new"})


def test_one_run_at_a_time_and_a_killed_one_is_cleared_up(tmp_path):
    Outputs(tmp_path).write("final/a.html", "page")
    (tmp_path / "final/.a.html.77.part").write_text("pa")
    with open(tmp_path / "record/written.log", "a") as log:
        log.write('\n["final/b.ht')
    with claim(tmp_path) as outputs:
        outputs.write("final/b.html", "page")
        with pytest.raises(StaffError, match="Another run"), claim(tmp_path):
            pass
    assert set(texts(tmp_path / "final")) == {"a.html", "b.html"}
    assert not Outputs(tmp_path).is_edited("final/b.html")


@posix
@pytest.mark.parametrize("mode", [0o600, 0o660])
def test_rewriting_follows_a_link_and_keeps_the_mode(tmp_path, mode):
    shared, link = tmp_path / "shared.csv", tmp_path / "scores.csv"
    shared.write_text("old")
    shared.chmod(mode)
    link.symlink_to(shared)
    write_atomically(link, "new")
    assert link.is_symlink() and shared.read_text() == "new"
    assert stat.S_IMODE(shared.stat().st_mode) == mode


def test_a_full_disk_names_the_path_and_leaves_the_old_file(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(os, "replace", full)
    with pytest.raises(OSError) as error:
        write_atomically(tmp_path / "a.csv", "new")
    assert error.value.filename == str(tmp_path / "a.csv")
    assert texts(tmp_path) == {"a.csv": "old"}
