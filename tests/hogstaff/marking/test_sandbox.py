"""Containment, tried only against files and loopback listeners that these tests make."""

import os
import socket
import sys

import pytest
from helpers import classic

from hogkit.engine.process import PLAIN_WORKER
from hogkit.engine.source import Source
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.marking.official import Official
from hogstaff.marking.sandbox import probe

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux contains code")


@pytest.fixture(scope="module")
def official(tmp_path_factory):
    return Official.probed("seed", Course(), tmp_path_factory.mktemp("results"))


def attempt(official, protection, code):
    """Return the name of the error that CODE meets, contained."""
    if protection and not official.protections[protection]:
        pytest.skip(f"this host lacks the {protection} protection")
    source = Source("pig.py", f"import os, socket, subprocess\ndef go():\n {code}".encode())
    with official.student("pig", source) as student:
        [seen] = student.observe("call", [("go", ())])
    return seen.trouble.type if seen.trouble else ""


@linux
def test_files_can_be_neither_read_nor_written(official, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("42")
    for code in ("open({}).read()", "open({}, 'w')", "os.remove({})", "os.chmod({}, 0o777)"):
        assert attempt(official, "reading", code.format(repr(str(secret)))) == "PermissionError"
    assert secret.read_text() == "42"


@linux
@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_loopback_listener_cannot_be_reached(official, kind):
    with socket.socket(socket.AF_INET, kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        code = f"socket.socket(socket.AF_INET, {int(kind)}).connect({listener.getsockname()})"
        assert attempt(official, "network", code) == "PermissionError"


@linux
def test_no_process_can_be_started_or_signalled(official):
    assert attempt(official, "processes", "subprocess.run(['true'])") != ""
    assert attempt(official, "signals", f"os.kill({os.getpid()}, 0)") == "PermissionError"


@pytest.mark.parametrize(
    "code", ["subprocess.run(['clear'])", "subprocess.call('cls', shell=True)", "os.popen('clear')"]
)
def test_clearing_the_screen_does_nothing(official, code):
    assert attempt(official, "", code) == ""


@linux
def test_the_standard_library_threads_and_scratch_files_still_work(official):
    code = (
        "import statistics, decimal, hashlib, threading, encodings.cp1252, collections.abc; "
        "open('log.txt', 'w').write('x'); threading.Thread(target=print).start()"
    )
    assert attempt(official, "network", code) == ""
    assert official.grade("hog", "hog.py", classic("hog").encode()).points == 20


@linux
def test_a_python_in_a_closed_home_folder_can_still_import(official, tmp_path, monkeypatch):
    (tmp_path / "home").mkdir(0o700)
    (tmp_path / "home" / "python").symlink_to(sys.base_prefix)
    monkeypatch.setenv("PYTHONHOME", str(tmp_path / "home" / "python"))
    assert attempt(official, "", "import fractions, xml.dom") == ""


@linux
def test_the_probe_finds_the_doors_open_when_they_are(tmp_path):
    found = probe.probe(PLAIN_WORKER, tmp_path, [])
    assert not any(
        found[name] for name in ("network", "processes", "signals", "reading", "writing")
    )


def test_a_host_that_cannot_contain_code_needs_the_flag(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(probe, "probe", lambda *_: {"user": True, "network": False})
    host = Official.probed("", Course(), tmp_path)
    with pytest.raises(StaffError, match=r"could use the network.*--uncontained"):
        host.insist_as_meant(uncontained=False)
    host.insist_as_meant(uncontained=True)
    assert "could use the network" in host.warning


LIBRARY_USES = {
    "folders": "os.makedirs('a/b'); os.rename('a/b', 'c'); os.chdir('a'); os.chdir('..')",
    "tempfile": "with tempfile.TemporaryDirectory() as d: tempfile.TemporaryFile(dir=d).close()",
    "pathlib": "p = pathlib.Path('p').resolve(); p.touch(); p.chmod(0o600); p.replace('q')",
    "home": "(pathlib.Path.home() / getpass.getuser()).write_text('x')",
    "shutil": "os.mkdir('s'); shutil.copy('q', 's'); shutil.copytree('s', 't'); shutil.rmtree('s')",
    "sqlite3": "db = sqlite3.connect('db'); db.execute('create table t (a)'); db.commit()",
    "shelve": "with shelve.open('shelf') as shelf: shelf['a'] = 1",
    "logging": "logging.basicConfig(filename='log'); logging.warning('x')",
    "asyncio": "asyncio.run(asyncio.to_thread(abs, 1))",
    "about": "platform.platform(); os.cpu_count(); uuid.uuid4(); mimetypes.guess_type('a.txt')",
    "doctest": "doctest.testmod(); timeit.timeit(number=1); os.kill(os.getpid(), 0)",
}
LIBRARIES = (
    "asyncio doctest getpass logging mimetypes os pathlib platform shelve shutil sqlite3 tempfile "
    "timeit uuid"
)


@linux
@pytest.mark.parametrize("mode", [0o700, None])
def test_what_the_standard_library_does_locally_it_does_contained(
    official, tmp_path, monkeypatch, mode
):
    if mode:  # A temporary folder that is closed to other users.
        if not official.protections["reading"]:
            pytest.skip("this host lacks the reading protection")
        tmp_path.chmod(mode)
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
        (tmp_path / "secret").write_text("42")
        assert attempt(official, "", f"open({str(tmp_path / 'secret')!r})") == "PermissionError"
    text = f"import {LIBRARIES.replace(' ', ', ')}\n"
    text += "".join(f"def use_{name}():\n {code}\n" for name, code in LIBRARY_USES.items())
    with official.student("pig", Source("pig.py", text.encode())) as student:
        observed = [student.observe("call", [(f"use_{name}", ())])[0] for name in LIBRARY_USES]
    assert not student.skipped
    assert [seen.facts["trouble"] for seen in observed if seen.trouble] == []


@linux
def test_reading_is_tried_on_every_file_in_a_private_folder(tmp_path, monkeypatch):
    """Here the worker is refused all but one file, as it might be by their modes alone."""
    refuse = "os.open = lambda path, _: 0 if path.endswith('open.py') else os.stat('')\n"
    monkeypatch.setattr(probe, "_ATTEMPTS", probe._ATTEMPTS + refuse)
    (tmp_path / "download" / "ada").mkdir(parents=True)
    (tmp_path / "download" / "ada" / "closed.py").touch()
    assert probe.probe(PLAIN_WORKER, tmp_path / "marks", [tmp_path / "download"])["reading"]
    (tmp_path / "download" / "ada" / "open.py").touch()
    assert not probe.probe(PLAIN_WORKER, tmp_path / "marks", [tmp_path / "download"])["reading"]
