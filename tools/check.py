"""Set up an environment in .venv, then run lint, types, import order and tests.

Arguments go to pytest.
"""

from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*module_args: str) -> bool:
    print("==", *module_args, flush=True)
    return subprocess.run([str(PYTHON), "-m", *module_args], cwd=ROOT, check=False).returncode == 0


def install() -> None:
    """Install the project and its tools, unless pyproject.toml is as it was last time."""
    stamp = VENV / "installed.toml"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    # The pip that comes with Python 3.9 is too old for an editable install from pyproject.toml.
    pip = ("pip", "install", "--quiet")
    if not (run(*pip, "pip>=23") and run(*pip, "--editable", ".[dev]")):
        sys.exit("The install failed: see pip's message above.")
    stamp.write_bytes(wanted)


def main() -> int:
    # The tests start thousands of Pythons, and each would compile the kit again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install()
    workers = (os.cpu_count() or 1) + 1  # One more, since some tests mostly wait.
    passed = [
        run("ruff", "check", "."),
        run("ruff", "format", "--check", "."),
        run("mypy"),
        subprocess.run([PYTHON.with_name("lint-imports")], cwd=ROOT, check=False).returncode == 0,
        run("pytest", "--quiet", "-rs", f"--numprocesses={workers}", *sys.argv[1:]),
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
