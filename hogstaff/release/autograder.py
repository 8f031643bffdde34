"""The zip that staff upload to Gradescope. What runs there is in gradescope/."""

from __future__ import annotations

import zipfile
from pathlib import Path

from hogkit import ROOT
from hogstaff import StaffError
from hogstaff.course import GAMES, Course
from hogstaff.marking.official import SEED_FILE
from hogstaff.release.archive import zip_bytes
from hogstaff.release.gradescope.run import SETTINGS_FILE, settings_of

_PACKED = (
    *(f"{game}{ending}" for game in GAMES for ending in (".py", "_grader.py")),
    *("dice.py", "ucb.py", "hogkit/*.py"),
    *(
        f"hogkit/{name}/**/*.{kind}"
        for name in ("engine", "worker", "style", *GAMES)
        for kind in ("py", "json")
    ),
    *(f"hogstaff/{name}.py" for name in ("__init__", "course/**/*", "marking/sandbox/*")),
    *(f"hogstaff/marking/{name}.py" for name in ("__init__", "official")),
    *(f"hogstaff/release/{name}.py" for name in ("__init__", "gradescope/*")),
)
_SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.sh"}


def earlier_build(path: Path) -> tuple[str, bytes]:
    """Return the seed and settings of any autograder at PATH. Any other file is refused."""
    if not path.exists():
        return "", b""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.read(SEED_FILE).decode().strip(), archive.read(SETTINGS_FILE)
    except (zipfile.BadZipFile, KeyError, OSError):
        raise StaffError(f"{path} is not an autograder of ours. Choose another --out.") from None


def bundle(game: str, seed: str, course: Course, uncontained: bool) -> bytes:
    paths = {
        path.relative_to(ROOT).as_posix(): path
        for pattern in _PACKED
        for path in Path(ROOT).glob(pattern)
    }
    paths.update(
        {
            name: Path(ROOT, "hogstaff/release/gradescope", source)
            for name, source in _SCRIPTS.items()
        }
    )
    # A checkout on Windows may have CRLF, which bash can't run.
    files = {name: path.read_bytes().replace(b"\r\n", b"\n") for name, path in paths.items()}
    files[SEED_FILE] = f"{seed}\n".encode()
    files[SETTINGS_FILE] = settings_of(game, course, uncontained).encode()
    files["python-version.txt"] = course.python.encode()  # For setup.sh.
    return zip_bytes(files, executable=_SCRIPTS)
