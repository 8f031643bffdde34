"""hogstaff gradescope: write an autograder that is ready to upload."""

from __future__ import annotations

import argparse
import zipfile
from pathlib import Path

from hogkit import ROOT
from hogkit.grading.files import write_atomically
from hogkit.terminal import say
from hogstaff import StaffError
from hogstaff.course import GAMES, Course, read_course
from hogstaff.marking.official import SEED_FILE, add_settings, new_seed
from hogstaff.release.archive import zip_bytes
from hogstaff.release.gradescope.run import SETTINGS_FILE, settings_of

_PACKED = (
    *(f"{game}{ending}" for game in GAMES for ending in (".py", "_grader.py")),
    "hogkit/*.py",
    *(
        f"hogkit/{name}/**/*.{kind}"
        for name in ("grading", "style", *GAMES)
        for kind in ("py", "json")
    ),
    *(f"hogstaff/{name}.py" for name in ("__init__", "course/**/*", "marking/sandbox/*")),
    *(f"hogstaff/marking/{name}.py" for name in ("__init__", "official")),
    *(f"hogstaff/release/{name}.py" for name in ("__init__", "gradescope/*")),
)
_SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.sh"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.zip")
    add_settings(parser)


def earlier_seed(path: Path) -> str:
    """Return the seed of the autograder at PATH, if there is one. Any other file is refused."""
    if not path.exists():
        return ""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.read(SEED_FILE).decode().strip()
    except (zipfile.BadZipFile, KeyError, OSError):
        raise StaffError(f"{path} is not an autograder of ours. Choose another --out.") from None


def bundle(game: str, seed: str, course: Course) -> bytes:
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
    files[SETTINGS_FILE] = settings_of(game, course).encode()
    files["python-version.txt"] = course.python.encode()  # For setup.sh.
    return zip_bytes(files, executable=_SCRIPTS)


def run(args: argparse.Namespace) -> int:
    course = read_course(args.course)
    points = course.assignment(args.game).code_points
    earlier = earlier_seed(args.out)
    seed = (args.seed or "").strip() or earlier or new_seed()
    write_atomically(args.out, bundle(args.game, seed, course))
    say(f"Wrote {args.out}. It holds the solutions, so keep it from students.")
    kept = "is the same as before" if seed == earlier else "is new"
    say(f"Its secret seed {kept}. Build over this file again to keep it for regrades.")
    say(f"Upload it under Configure Autograder, and set the autograder's points to {points:g}.")
    return 0
