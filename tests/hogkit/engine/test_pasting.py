"""Lines that a student is told to paste, pasted into real interpreters through a terminal.

It uses this Python, and the oldest and newest of those on PATH or installed by pyenv.
"""

import os
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, classic, copy_kit, edited, run

pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")


def interpreters():
    folders = [*os.get_exec_path(), *Path.home().glob(".pyenv/versions/*/bin")]
    found = {}
    for path in (path for folder in folders for path in Path(folder).glob("python3.*")):
        minor = path.suffix[1:]
        if minor.isdigit() and int(minor) >= 9 and run("-V", python=path).returncode == 0:
            found[int(minor)] = str(path)
    found[sys.version_info.minor] = sys.executable
    return [
        pytest.param(found[minor], id=f"3.{minor}") for minor in sorted({min(found), max(found)})
    ]


def paste(python, folder, text, typed=""):
    """Paste TEXT at PYTHON's prompt as a terminal does, then type TYPED. Return all that it shows."""
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", "HOME": str(folder)}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(
        [python, "-q"], cwd=folder, env=env, start_new_session=True, **streams
    ) as child:
        os.close(theirs)
        screen = ""

        def read_until(sign):
            nonlocal screen
            start = len(screen)
            while not re.search(sign, screen[start:]) and select.select([ours], [], [], 20)[0]:
                screen += os.read(ours, 65536).decode(errors="replace")

        try:
            read_until(">>> ")
            # Since 3.13 the prompt asks to be told where a paste starts and ends.
            is_bracketed = "\x1b[?2004h" in screen
            os.write(ours, (f"\x1b[200~{text}\x1b[201~" if is_bracketed else text).encode())
            read_until(re.escape(text[-1]))
            os.write(ours, b"\r")
            if typed:
                read_until(r"roll\? ")
                os.write(ours, f"{typed}\r".encode())
            read_until(r"(?s)\n.*>>> ")
        finally:
            child.kill()
            os.close(ours)
    return [
        line.strip()
        for line in re.split(r"[\r\n]+|>>> ", re.sub(r"\x1b(\[[?\d;]*\w|[=>])", "", screen))
    ]


def lines_to_paste(said):
    return re.search(r"(?s)and paste:\n\n(.*?)\n(\n|$)", said)[1]


CASES = [
    ("hog", 1, ("total += outcome", "total = outcome"), "2"),
    ("hog", 1, ("def roll_dice(num_rolls, dice=six", "def roll_dice(num_rolls, dice=four"), "{1, 2, 3, 4}"),
    ("hog", 2, ("% 10) + 1", "% 10)"), "0"),
    ("hog", 3, ("% 7 == 0", "% 7 == 0 < score"), "False"),
    ("hog", 4, ("if who == 0:", "if (strategy0, strategy1)[who] == strategy0:"), "(100, 0)"),
    ("hog", 5, ("result / num", "result // num"), "1"),
    ("hog", 5, ("return averaged", "return averaged()"), "3.0"),
    ("hog", 6, ("mean > best_mean", "int(mean) > best_mean"), "2 dice scores 1.5 on average"),
    ("hog", 7, (">= BACON_MARGIN", ">= 8"), "5"),
    ("hog", 9, ("return 10", "return 11"), "11"),
    ("pig", 1, ("random.randint(1, 6), random.randint(1, 6)", "3, 3"), "Counter({(3, 3): 3600})"),
    ("pig", 2, ('choice != "h"', 'choice == "h"'), "True"),
    ("pig", 3, ("> opponentScore", ">= opponentScore"), "False"),
    ("pig", 4, ("return 15", "return 8"), "8"),
]  # fmt: skip


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return copy_kit(tmp_path_factory.mktemp("kit"))


@pytest.mark.parametrize("python", interpreters())
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}-{case[1]}")
def test_what_the_grader_prints_can_be_pasted_as_it_stands(case, python, kit):
    game, number, change, shown = case
    (kit / f"{game}.py").write_text(edited(classic(game), change))
    for cached in kit.glob(f"__pycache__/{game}.*"):
        cached.unlink()
    text = lines_to_paste(run(f"{game}_grader.py", "-q", number, cwd=kit, python=python).output)
    screen = paste(python, kit, text, "h" * ("type h" in text))
    assert "Error" not in " ".join(screen)
    assert shown in screen


@pytest.mark.parametrize("python", interpreters())
def test_the_readmes_lines_can_be_pasted(python, tmp_path):
    text = lines_to_paste((ROOT / "README.md").read_text("utf-8").replace("```", ""))
    assert "1" in paste(python, copy_kit(tmp_path), text)
