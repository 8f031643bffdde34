"""autograder.py, Gradescope and a class's marking find the same file, or give the same reason."""

import io
import json
import os
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT, solution

import autograder
from hogkit.engine import locate
from hogkit.engine.results import Failure
from hogstaff.formats.downloads import read_submissions

RIGHT = b"def roll_dice(n): ...\ndef take_turn(n): ...\n"
SCRATCH = {f"try{n}.py": f"def main(): print({n})\n".encode() for n in range(25)}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def misencoded(files):
    return zipped(files).replace("é".encode(), b"\xe9\xe9")


CASES = {
    "scratch scripts": ({"hog.py": RIGHT, **SCRATCH}, "hog.py"),
    "scratch scripts, and renamed": ({"mine.py": RIGHT, **SCRATCH}, "mine.py"),
    "scratch scripts, zipped": ({"a.zip": zipped({"hog.py": RIGHT, **SCRATCH})}, "hog.py"),
    "a Pig script beside it": ({"a.py": b"def rollDice(): ...", "hog.py": RIGHT}, "hog.py"),
    "bzip2": ({"a.zip": zipped({"hog.py": RIGHT}, zipfile.ZIP_BZIP2)}, "hog.py"),
    "lzma": ({"a.zip": zipped({"hog.py": RIGHT}, zipfile.ZIP_LZMA)}, "hog.py"),
    "a broken zip beside it": ({"hog.py": RIGHT, "old.zip": b"PK cut short"}, "hog.py"),
    "only a broken zip": ({"a.zip": b"PK cut short"}, "bad-zip"),
    "a mis-encoded name": ({"a.zip": misencoded({"hog.py": RIGHT, "é.txt": b""})}, "hog.py"),
    "a mis-encoded folder": ({"a.zip": misencoded({"é/hog.py": RIGHT, "ü": b""})}, "hog.py"),
    "two versions": ({"hog.py": RIGHT, "hog (1).py": RIGHT + b"#"}, "ambiguous-file"),
    "too many": ({f"hog{n}.py": RIGHT for n in range(21)}, "too-many-files"),
    "only scratch": (SCRATCH, "no-file"),
}


@pytest.mark.parametrize(("files", "answer"), CASES.values(), ids=CASES)
def test_one_student_and_a_class_agree(tmp_path, files, answer):
    for student in ("ada", "bo"):
        (tmp_path / student).mkdir()
        for name, data in files.items():
            (tmp_path / student / name).write_bytes(data)
    in_class, folder = read_submissions(tmp_path, "hog")[0], str(tmp_path / "ada")
    if answer.endswith(".py"):
        assert locate.find(folder, "hog") == (in_class.filename, in_class.read()) == (answer, RIGHT)
        assert autograder.guess_game(folder, locate.handed_in(folder)) == "hog"
    else:
        refusal = autograder.score(folder).refusal
        assert (refusal.diagnosis, refusal.what) == (answer, in_class.reason)


def test_a_packed_file_that_lies_about_its_size_is_refused(tmp_path):
    honest = zipped({"hog.py": bytes(20_000_000)}, zipfile.ZIP_BZIP2)
    lie = honest.replace((20_000_000).to_bytes(4, "little"), (100).to_bytes(4, "little"))
    (tmp_path / "a.zip").write_bytes(lie)
    with pytest.raises(Failure, match=r"hog\.py is damaged"):
        locate.find(str(tmp_path / "a.zip"), "hog")


def test_a_mis_encoded_zip_is_marked_even_if_the_reader_has_left_as_head_does(tmp_path):
    (tmp_path / "pig.zip").write_bytes(misencoded({"pig.py": solution("pig"), "é.txt": b""}))
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, ROOT / "autograder.py", "pig.zip", "--results", "out.json"]
    done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads((tmp_path / "out.json").read_bytes())["score"] == 40
