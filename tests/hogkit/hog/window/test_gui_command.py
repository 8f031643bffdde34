"""hog_gui.py as a command: its flags, and what it says when there can be no window."""

import shlex
import sys

import pytest
from helpers import ROOT, copy_kit, run

from hogkit.hog import window
from hogkit.hog.window import install

# Runs the real script, and closes its window once a person has been asked to choose.
CLOSER = """
import runpy, sys
sys.argv, sys.path[0] = ["hog_gui.py", "-f"], sys.argv[1]
script = runpy.run_path("hog_gui.py")
import pygame
from hogkit.hog.window.screen import Window
draw = Window.draw
def draw_and_close(window):
    draw(window)
    if window.match.phase.name != "WAITING":
        print(window.match.phase.name, pygame.mixer.get_init())
        pygame.event.post(pygame.event.Event(pygame.QUIT))
Window.draw = draw_and_close
sys.exit(script["main"]())
"""


def test_the_script_opens_and_closes_beside_a_stray_random_py(tmp_path):
    pytest.importorskip("pygame")
    kit = copy_kit(tmp_path)
    (kit / "random.py").write_text("raise SystemExit('the wrong random')")
    done = run("-c", CLOSER, kit, cwd=kit, env={"SDL_VIDEODRIVER": "dummy"})
    assert done.returncode == 0, done.output
    assert "CHOOSING None" in done.stdout


@pytest.mark.parametrize(
    "flags", [["-d", "-1"], ["-d", "nan"], ["-d", "soon"], ["--seed", "x"], ["--opponent", "a.b"]]
)
def test_a_bad_flag_is_refused(flags):
    done = run("hog_gui.py", *flags)
    assert done.returncode == 2
    assert repr(flags[1]) in done.stderr
    assert "Traceback" not in done.output


def without_pygame(**env):
    """Start the window in a Python that has no packages, and that is not locked against pip."""
    unlock = "import hogkit.hog.window.install as i; i._is_managed = lambda: False; import hog_gui"
    return run("-S", "-c", f"{unlock}; raise SystemExit(hog_gui.main([]))", env=env)


def test_missing_pygame_gets_the_install_command_for_this_python():
    done = without_pygame()
    assert done.returncode == 1
    assert "-m pip install pygame-ce" in done.output
    assert sys.executable in done.output
    assert "Traceback" not in done.output


@pytest.mark.parametrize(
    ("path", "text", "advice"),
    [
        ("pygame/leftover.txt", "", "install --force-reinstall pygame-ce"),
        ("pygame/__init__.py", "raise OSError('DLL load failed')", "DLL load failed"),
        ("pygame.py", "print('mine')", "pygame.py hides the real pygame"),
    ],
)
def test_broken_pygame_gets_its_repair(tmp_path, path, text, advice):
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_text(text)
    done = without_pygame(PYTHONPATH=str(tmp_path))
    assert done.returncode == 1
    assert advice in done.output
    assert "Traceback" not in done.output


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are quoted for a Unix shell")
def test_a_python_that_refuses_pip_gets_an_environment_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "EXTERNALLY-MANAGED").touch()
    monkeypatch.setattr(install.sysconfig, "get_path", lambda _: str(tmp_path))
    monkeypatch.setattr(sys, "prefix", sys.base_prefix)
    monkeypatch.setattr(sys, "argv", ["hog_gui.py", "-f"])
    monkeypatch.setitem(sys.modules, "pygame", None)
    monkeypatch.setattr(install.os, "environ", {})
    with pytest.raises(window.CannotOpen) as refusal:
        window.start_pygame()
    assert f"{shlex.quote(sys.executable)} -m venv .venv" in str(refusal.value)
    assert ".venv/bin/python hog_gui.py -f" in str(refusal.value)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("driver", ["", "x11"])
def test_no_display_is_told_and_never_an_unseen_window(monkeypatch, tmp_path, driver):
    pytest.importorskip("pygame")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    env = {"XDG_RUNTIME_DIR": str(tmp_path), **({"SDL_VIDEODRIVER": driver} if driver else {})}
    done = run(ROOT / "hog_gui.py", env=env)
    assert done.returncode == 1
    assert "there is no display" in done.output
    assert "Traceback" not in done.output
