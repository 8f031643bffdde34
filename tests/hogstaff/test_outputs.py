"""The one writer replaces what it wrote, and never loses what a person did."""

import contextlib
import errno
import os
import stat
import sys
import zipfile

import pytest
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.engine.files import write_atomically
from hogstaff import StaffError
from hogstaff.outputs import Outputs, Written, digest
from hogstaff.record import open_record

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")


@contextlib.contextmanager
def writing(folder):
    with open_record(folder, create=True) as record, record.outputs() as outputs:
        yield outputs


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
        with writing(folder) as outputs:
            assert outputs.is_edited("a.csv") == edit
            outputs.write("a.csv", f"ours {number}")
        found = texts(folder)
        assert found.pop("a.csv") == f"ours {number}"
        assert sorted(found.values()) == sorted(typed)


def test_a_page_is_made_again_only_when_what_it_rests_on_changes(tmp_path):
    for made_from, page in (("1", "first"), ("1", "second")):
        with writing(tmp_path) as outputs:
            outputs.renew("a.html", made_from, lambda page=page: page)
    assert texts(tmp_path) == {"a.html": "first"}
    with writing(tmp_path) as outputs:
        outputs.renew("a.html", "2", lambda: "third")
    assert texts(tmp_path) == {"a.html": "third"}


def test_only_our_own_stale_files_are_removed(tmp_path):
    for name in "abc":
        with writing(tmp_path) as outputs:
            outputs.write(name, "ours")
    (tmp_path / "b").write_text("edited")
    (tmp_path / "copy").write_text("ours")
    with writing(tmp_path) as outputs:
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
    with writing(marks) as outputs:
        assert [outputs.is_edited(name) for name in names] == [False, False, True]


def test_a_refusal_names_what_would_be_lost(tmp_path):
    for name in ("old", "same", "mine"):
        (tmp_path / name).write_text(name)
    outputs = Outputs(tmp_path, [Written("old", digest("old"))])
    files = {"old": b"new", "same": b"same", "absent": b"new"}
    outputs.refuse_if_edited(files)
    with pytest.raises(StaffError, match=r":\n  \S+mine\nChoose"):
        outputs.refuse_if_edited({**files, "mine": b"new"})


def test_what_a_killed_run_half_wrote_is_cleared_up(tmp_path):
    for name in "ab":
        with writing(tmp_path) as outputs:
            outputs.write(f"final/{name}.html", "page")
        assert not list(tmp_path.rglob("*.part"))
        (tmp_path / "final/.a.html.77.part").write_text("pa")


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
