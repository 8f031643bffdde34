"""Reading downloads: who handed in what, with every entry accounted for."""

import io
import os
import pickle
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.engine import locate
from hogstaff import StaffError
from hogstaff.formats.downloads import canvas, key_for, read_submissions
from hogstaff.formats.people import Identity

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def hog(tag):
    return f"# {tag}\ndef roll_dice(n): ...\ndef take_turn(n): ...\n".encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def unpacked(folder, files):
    for name, data in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(data)
    return folder


def by_name(source, **options):
    return {found.name: found for found in read_submissions(source, "hog", **options)}


@pytest.fixture(params=["folder", "zip", "wrapped folder", "wrapped zip", "zip in a folder"])
def read(request, tmp_path):
    """Read the same files in each form that a download is found in."""

    def read(files):
        if "wrapped" in request.param:
            files = {f"Fall class/{name}": data for name, data in files.items()}
            files["__MACOSX/Fall class/._hog.py"] = files[".DS_Store"] = b"\0"
        if "zip" not in request.param:
            return by_name(unpacked(tmp_path, files))
        (tmp_path / "download.zip").write_bytes(zipped(files))
        return by_name(tmp_path if "folder" in request.param else tmp_path / "download.zip")

    return read


METADATA = """\
---
submission_1:
  :submitters:
  - :name: Zoë Example
    :sid: '0012345'
    :email: zoe@example.edu
  - :name: No
    :sid: 0017
  :created_at: 2026-04-26 17:34:00.861687000 Z
  :results:
    output: "not: [valid

      yaml \x01"
  :history:
  - :submitters:
    - :name: Former Partner
...
submission_2:
  :submitters: []
submission_3:
  :submitters:
  - :name: Lost Folder
    :sid:
    :email: lost@example.edu
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_gradescope(read, encoding):
    files = {f"submission_{n}/hog.py": hog(n) for n in (1, 2, 4)}
    files["submission_metadata.yml"] = METADATA.replace("\n", "\r\n").encode(encoding)
    found = read({f"assignment_7_export/{name}": data for name, data in files.items()})
    assert list(found) == ["Lost Folder", "submission_2", "submission_4", "Zoë Example and No"]
    pair = found["Zoë Example and No"]
    zoe = Identity("0012345", "Zoë Example", "zoe@example.edu", ("0012345",))
    assert pair.students == (zoe, Identity("0017", "No", "", ("0017",)))
    assert (pair.kind, pair.key, pair.read()) == ("gradescope", "submission_1", hog(1))
    assert pair.handed_in.startswith("2026-04-26 17:34") and not pair.doubts
    assert found["Lost Folder"].students == (Identity("", "Lost Folder", "lost@example.edu"),)
    assert "There are no files" in found["Lost Folder"].reason
    for nameless in (found["submission_2"], found["submission_4"]):
        assert not nameless.students and not nameless.reason
        assert "names nobody" in nameless.doubts[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_metadata_with_megabytes_of_past_output(tmp_path, encoding):
    bulk = METADATA.replace("  :results:\n", "  :results:\n" + "    out: Zoë's café\n" * 70_000)
    unpacked(tmp_path, {"submission_metadata.yml": bulk.encode(encoding)})
    assert list(by_name(tmp_path)) == ["Lost Folder", "submission_2", "Zoë Example and No"]


def test_broken_metadata_names_its_line(tmp_path):
    unpacked(tmp_path, {"submission_metadata.yml": b"submission_1:\n  :submitters: a: b\n"})
    with pytest.raises(StaffError, match="can't be read at line 2"):
        by_name(tmp_path)


def test_canvas(read):
    found = read(
        {
            "exampleada_1001_90001_hog.py": hog("ada"),
            "exampleada_1001_90002_notes.pdf": b"%PDF",
            "de_la_müllerbo_LATE_1002_90003_hog-2.py": hog("bo"),
            "twocy_1003_90004_hog-1.py": hog("first"),
            "twocy_1003_90005_hog-2.py": hog("second"),
            "zipdee_1004_90006_project.zip": zipped({"project/Hog.py": hog("dee")}),
            "team_7_1005_90007_hog.py": hog("team"),
            "digited_1006_90008_2_hog.py": hog("ed"),
            "againflo_1007_90009_exampleada_LATE_1001_80001_hog.py": hog("flo"),
            "typedgil_1008_text.html": b"<p>",
            "LATE_anon_aB3x9_90010_hog.py": hog("anon"),
            "notes.txt": b"",
        }
    )
    assert {s.kind for s in found.values()} == {"canvas"}
    usable = [s for s in found.values() if not s.reason]
    assert {s.name: (s.students[0].id, s.late, s.read()) for s in usable} == {
        "exampleada": ("1001", False, hog("ada")),
        "de_la_müllerbo": ("1002", True, hog("bo")),
        "zipdee": ("1004", False, hog("dee")),
        "team_7": ("1005", False, hog("team")),
        "digited": ("1006", False, hog("ed")),
        "againflo": ("1007", False, hog("flo")),
        "anon_aB3x9": ("anon_aB3x9", True, hog("anon")),
    }
    assert found["twocy"].ambiguous and "hog-1.py, hog-2.py" in found["twocy"].reason
    assert "text.html" in found["typedgil"].reason
    assert "owner is unknown" in found["notes.txt"].doubts[0]


@pytest.mark.parametrize("entry", ["ada_1001_500001_20300001_hog.py", "team_7_1001_500001_hog.py"])
def test_a_canvas_name_with_three_numbers_is_read_as_canvas_would(tmp_path, entry):
    (one,) = by_name(unpacked(tmp_path, {entry: hog(1)})).values()
    assert [who.id for who in one.students] == ["1001"]


@seeded
@given(
    st.from_regex(r"[a-zé][a-zé_]{0,9}(_[0-9])?", fullmatch=True),
    st.booleans(),
    st.integers(1, 10**7),
    st.text("hog_-12LATE. ", min_size=1),
)
def test_the_true_canvas_reading_is_always_among_those_found(name, late, user, filename):
    entry = f"{name}{'_LATE' * late}_{user}_900_{filename}"
    assert (name, late, str(user), "900", filename) in canvas.readings(entry)


def test_dates_in_file_names_are_not_canvas_ids(tmp_path):
    files = {"ada_2026_09_hog.py": hog(1), "bo_2026_09_hog.py": hog(2)}
    assert list(by_name(unpacked(tmp_path, files))) == ["ada_2026_09_hog", "bo_2026_09_hog"]


def test_moodle(read):
    found = read(
        {
            "Ada O'Example_11_assignsubmission_file/hog.py": hog("ada"),
            "Ada O'Example_11_assignsubmission_onlinetext/onlinetext.html": b"<p>",
            "Jose\u0301 Sample_12_assignsubmission_file_/hog (1).py": hog("josé"),
            "Team_2_13_assignsubmission_file_hog.py": hog("team"),
            "李 Test_14_assignsubmission_file_all.zip": zipped({"hog.py": hog("li")}),
        }
    )
    assert {name: (s.kind, s.students[0].id, s.read()) for name, s in found.items()} == {
        "Ada O'Example": ("moodle", "11", hog("ada")),
        "José Sample": ("moodle", "12", hog("josé")),
        "Team_2": ("moodle", "13", hog("team")),
        "李 Test": ("moodle", "14", hog("li")),
    }


def test_the_names_that_a_zip_of_feedback_must_repeat(tmp_path):
    canvas = {"ada_LATE_11_901_a.pdf": b"%PDF", "ada_LATE_11_902_hog-1.py": hog(1)}
    canvas |= {"ada_LATE_11_903_z.txt": b"", "bo_12_904_a.pdf": b"", "cy_13_text.html": b""}
    found = by_name(unpacked(tmp_path / "canvas", canvas))
    assert [s.upload for s in found.values()] == ["ada_LATE_11_902_hog-1.py", "bo_12_904_a.pdf", ""]
    moodle = unpacked(tmp_path / "moodle", {"Ada X_11_assignsubmission_file_hog.py": hog(1)})
    assert by_name(moodle)["Ada X"].upload == "Ada X_11_assignsubmission_file"


@pytest.mark.parametrize("group", ["Default group", "Standardgruppe_0"])
def test_moodles_default_group_is_nobodys(read, group):
    files = {f"{name}_assignsubmission_file/hog.py": hog(name) for name in ("Pair 1_31", group)}
    stray = read(files)[group.removesuffix("_0")]
    assert (stray.students, stray.read()) == ((), hog(group))
    assert "in no group" in stray.doubts[0]


def test_blackboard(read):
    def attempt(user, day=2):
        return f"Project_1 Hog_{user}_attempt_2026-10-0{day}-21-00-11"

    found = read(
        {
            f"{attempt('aexample')}_hog.py": hog("ada"),
            f"{attempt('aexample')}.txt": "\ufeffName: Zoë Example (aexample)\r\n".encode(),
            f"{attempt('b_sample')}_my_hog.py": hog("first"),
            f"{attempt('b_sample', 3)}_work.zip": zipped({"hog.py": hog("last")}),
            f"{attempt('b_sample', 3)}.txt": hog("a receipt"),
            f"{attempt('typed')}.txt": b"",
        }
    )
    assert [(s.kind, s.students[0].id, s.name) for s in found.values()] == [
        ("blackboard", "b_sample", "b_sample"),
        ("blackboard", "typed", "typed"),
        ("blackboard", "aexample", "Zoë Example"),
    ]
    twice, typed, zoe = found.values()
    assert (zoe.read(), zoe.handed_in, zoe.doubts) == (hog("ada"), "2026-10-02 21:00:11", ())
    assert (twice.read(), twice.handed_in) == (hog("last"), "2026-10-03 21:00:11")
    assert "last of 2 attempts" in twice.doubts[0] and "no files" in typed.reason


@pytest.mark.parametrize("hidden", [".gitkeep", ".DS_Store", "src/.git/HEAD", "Thumbs.db"])
def test_a_student_with_only_hidden_files_has_a_row(read, hidden):
    found = read({"ann/hog.py": hog(1), "bo/hog.py": hog(2), f"cy/{hidden}": b""})
    assert list(found) == ["ann", "bo", "cy"] and "There are no files" in found["cy"].reason


def test_plain_folder(read):
    found = read(
        {
            "ada/project/hog.py": hog("ada"),
            "ada/project/dice.py": b"",
            "ada/venv/lib/hog.py": hog("not hers"),
            "bo.b.py": hog("bo"),
            "cy.zip": zipped({"hog.py.txt": hog("cy"), "__MACOSX/._hog.py": b"\0"}),
            "dee.py": b"",
            "ed.pdf": b"%PDF",
            "flo/": b"",
            "gil.zip": b"PK but no more",
            "hal/hog.py": hog("one"),
            "hal.zip": zipped({"hog.py": hog("another")}),
            "ivy.py": b"def rollDice(): ...\ndef getScore(): ...\n",
            "hog.py": hog("nameless"),
        }
    )
    assert {name: s.read() for name, s in found.items() if not s.reason} == {
        "ada": hog("ada"),
        "bo.b": hog("bo"),
        "cy": hog("cy"),
        "dee": b"",
        "hog": hog("nameless"),
    }
    assert {name: s.reason.split(". ")[-1] for name, s in found.items() if s.reason} == {
        "ed": "There is only: ed.pdf.",
        "flo": "There are no files.",
        "gil": "gil.zip is damaged, or is no zip.",
        "hal": "These differ, and each could be hog.py: hal.zip/hog.py, hog.py.",
        "ivy": "There is only: ivy.py.",
    }
    assert [name for name, s in found.items() if s.ambiguous] == ["hal"]
    assert pickle.loads(pickle.dumps(found["cy"])).read() == hog("cy")


@pytest.mark.parametrize(
    ("files", "source", "names"),
    [
        (["ada.py"], "ada.py", ["ada"]),
        (["ada/hog.py", "ada/dice.py"], "ada", ["ada"]),
        (["class/ada/hog.py", "class/ada/notes.txt"], "class", ["ada"]),
        (["class/ada/hog/hog.py"], "class", ["ada"]),
        (["class/hog.py", "class/hog (1).py"], "class", ["hog", "hog (1)"]),
        (["class/hog.py", "class/bo.pdf"], "class", ["bo", "hog"]),
    ],
)
def test_one_students_work_is_told_from_a_class(tmp_path, files, source, names):
    unpacked(tmp_path, {name: hog(name) * name.endswith(("hog.py", "ada.py")) for name in files})
    assert list(by_name(tmp_path / source)) == names


def test_a_download_beside_other_things_is_pointed_out(tmp_path):
    files = {"export/submission_metadata.yml": b"", "export/submission_1/hog.py": hog(1)}
    found = by_name(unpacked(tmp_path, {**files, "roster.csv": b""}))
    assert "Give it as SOURCE" in found["export"].reason


@pytest.mark.parametrize("spelling", ["Zoe\u0308", "Zo\udceb", "Zo\udcc3\udcab"])
def test_a_name_reads_the_same_whatever_the_file_system_and_locale(spelling):
    assert locate.tidy(spelling) == "Zoë"


def test_the_output_folder_is_no_submission(tmp_path):
    unpacked(tmp_path, {"ada.py": hog(1), "bo.py": hog(2), "marks/grades.csv": b""})
    assert list(by_name(tmp_path, skip=tmp_path / "marks")) == ["ada", "bo"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_links_are_reported_and_never_followed(tmp_path):
    unpacked(tmp_path, {"ada/hog.py": hog(1), "bo/old.py": hog(2)})
    (tmp_path / "bo/hog.py").symlink_to(tmp_path / "ada/hog.py")
    (tmp_path / "cy").symlink_to(tmp_path / "ada")
    found = by_name(tmp_path)
    assert "is a link" in found["bo"].reason and "is a link" in found["cy"].reason


@pytest.mark.parametrize("path", ["../hog.py", "a/../../x", "/etc/x", "C:\\x.py", "..\\hog.py"])
def test_paths_that_leave_the_folder_are_refused(tmp_path, path):
    unpacked(tmp_path, {"ada.zip": zipped({"hog.py": hog(1), path: b""}), "bo.py": hog(2)})
    with pytest.raises(StaffError, match="leaves its folder"):
        by_name(tmp_path / "ada.zip")
    found = by_name(tmp_path)
    assert "leaves its folder" in found["ada"].reason and not found["bo"].reason


def test_archives_past_the_limits_are_refused(tmp_path, monkeypatch):
    big = zipped({"hog.py": hog(1), "padding": bytes(locate.MAX_STUDENT_ZIP_BYTES)})
    odd = zipped({"hog.py": hog(1)}, zipfile.ZIP_BZIP2).replace(b"\0\0\x0c\0", b"\0\0\x09\0")
    found = by_name(unpacked(tmp_path, {"ada.zip": big, "bo.zip": odd}))
    assert "limit of 50 MB" in found["ada"].reason
    assert "unusual method" in found["bo"].reason
    monkeypatch.setattr("hogstaff.formats.downloads.bundles.MAX_DOWNLOAD_BYTES", 10_000_000)
    with pytest.raises(StaffError, match="limit of 10 MB"):
        by_name(tmp_path / "ada.zip")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_one_name_twice_in_a_zip_is_ambiguous(tmp_path):
    with zipfile.ZipFile(tmp_path / "ada.zip", "w") as archive:
        archive.writestr("hog.py", hog(1))
        archive.writestr("hog.py", hog(2))
    assert by_name(tmp_path / "ada.zip")["ada"].ambiguous


@seeded
@given(st.data())
def test_a_damaged_zip_never_crashes_or_yields_other_code(tmp_path_factory, data):
    inner = zipped({"hog.py": hog("same")})
    content = bytearray(zipped({"ada/hog.py": hog("same"), "bo.zip": inner}))
    for _ in range(data.draw(st.integers(1, 3))):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    path = tmp_path_factory.mktemp("damaged") / "class.zip"
    path.write_bytes(content)
    try:
        found = read_submissions(path, "hog")
    except StaffError as error:
        assert str(path) in str(error)
    else:
        assert all(s.reason or s.read() == hog("same") for s in found)


def test_a_file_that_changes_mid_run_is_not_graded_under_its_old_digest(tmp_path):
    ada = by_name(unpacked(tmp_path, {"ada.py": hog(1)}))["ada"]
    unpacked(tmp_path, {"ada.py": hog(2)})
    with pytest.raises(StaffError, match="changed during the run"):
        ada.read()


@pytest.mark.parametrize(
    ("source", "message"),
    [("absent", "no file or folder"), ("empty", "no submissions"), ("a.tar.gz", "Unpack it")],
)
def test_sources_with_nothing_to_read(tmp_path, source, message):
    unpacked(tmp_path, {"empty/": b"", "a.tar.gz": b""})
    with pytest.raises(StaffError, match=message):
        by_name(tmp_path / source)


@seeded
@given(st.sets(st.text("aA -_./é", max_size=4) | st.text() | st.sampled_from(["con", "x" * 300])))
def test_keys_are_distinct_and_safe_on_every_file_system(identities):
    keys = {key_for(identity) for identity in identities}
    assert len(keys) == len(identities)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", key) and key != "con" for key in keys)
