"""Building again replaces an earlier build, and never anyone's work."""

import json
import shutil
import zipfile

import pytest

from hogstaff import StaffError
from hogstaff.release.archive import unzipped
from hogstaff.release.contents import KIT
from hogstaff.release.starter import MANIFEST, Release

OLD = {"hog.py": b"blank", "handout.html": b"May", "hogkit/gone.py": b"old"}
NEW = {"hog.py": b"blank", "handout.html": b"June", "hogkit/added.py": b"new"}


@pytest.fixture
def out(tmp_path):
    Release("hog", OLD, tmp_path / "out").write()
    return tmp_path / "out"


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def refusal(out):
    before = tree(out.parent)
    with pytest.raises(StaffError) as error:
        Release("hog", NEW, out).write()
    assert tree(out.parent) == before
    return str(error.value)


def test_a_rebuild_is_the_same_as_a_first_build(out, tmp_path):
    Release("hog", NEW, out).write()
    Release("hog", NEW, tmp_path / "fresh").write()
    assert tree(out) == tree(tmp_path / "fresh")
    assert tree(out / "hog") == unzipped((out / "hog.zip").read_bytes(), "hog")


@pytest.mark.parametrize(
    "name", ["hog/hog.py", "hog/handout.html", "hog/hogkit/added.py", f"hog/{MANIFEST}", "hog.zip"]
)
@pytest.mark.parametrize("content", [b"my work", b"", b"[1]"])
def test_an_edited_file_stops_everything(out, name, content):
    (out / name).write_bytes(content)
    assert str(out / name) in refusal(out)


def test_a_zip_that_was_added_to_is_kept(out):
    with zipfile.ZipFile(out / "hog.zip", "a") as archive:
        archive.writestr("hog/syllabus.txt", "Week 1")
    assert "hog.zip" in refusal(out)


def test_a_students_own_folder_is_kept(tmp_path):
    (tmp_path / "out" / "hog").mkdir(parents=True)
    (tmp_path / "out" / "hog" / "hog.py").write_text("my work")
    assert "hog.py" in refusal(tmp_path / "out")


def test_other_files_are_left_alone_and_stay_out_of_the_zip(out):
    for name in ("notes.txt", "hogkit/gone.py"):
        (out / "hog" / name).write_text("mine")
    (out / "hog" / "hog.py").unlink()
    Release("hog", NEW, out).write()
    shipped = unzipped((out / "hog.zip").read_bytes(), "hog")
    assert set(shipped) == {*NEW, MANIFEST}
    assert tree(out / "hog") == {**shipped, "notes.txt": b"mine", "hogkit/gone.py": b"mine"}


def test_a_build_that_was_cut_short_can_be_run_again(out):
    (out / "hog" / "handout.html").write_bytes(NEW["handout.html"])
    Release("hog", NEW, out).write()
    assert (out / "hog" / "hogkit" / "added.py").read_bytes() == b"new"


def test_a_file_where_a_folder_should_be_and_the_reverse(out):
    (out / "hog" / "hog.py").unlink()
    (out / "hog" / "hog.py").mkdir()
    assert "hog.py" in refusal(out)
    shutil.rmtree(out)
    out.write_text("a file")
    assert "not a plain folder" in refusal(out)


@pytest.mark.parametrize("name", ["hogkit", "handout.html"])
def test_links_are_not_written_through(out, name):
    target = (out / "hog" / name).rename(out.parent / name)
    try:
        (out / "hog" / name).symlink_to(target, target.is_dir())
    except OSError:
        pytest.skip("this user can't make links")
    assert name in refusal(out)


def test_a_manifest_cannot_have_files_outside_the_folder_removed(tmp_path):
    out = tmp_path / "out"
    Release("hog", {**OLD, "../thesis.txt": b"mine"}, out).write()
    assert "../thesis.txt" in json.loads((out / "hog" / MANIFEST).read_text())["files"]
    Release("hog", NEW, out).write()
    assert (out / "thesis.txt").read_bytes() == b"mine"


def test_the_kits_own_code_is_no_place_for_a_starter():
    with pytest.raises(StaffError, match="kit's own code"):
        Release("hog", NEW, KIT / "hogkit").insist_safe()
