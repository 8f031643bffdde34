"""hogstaff works away from the checkout, installed from a wheel that pip built from a git URL."""

import os
import shutil
import subprocess
import sysconfig
import venv
import zipfile

import pytest
from helpers import FIRST_FRAME, ROOT, copy_kit, run

from hogstaff.cli import COMMANDS
from hogstaff.course import Course
from hogstaff.release.contents import starter_files
from hogstaff.release.starter import Release


@pytest.fixture
def source(tmp_path):
    """A copy of the project as it stands, committed or not."""
    folder = copy_kit(tmp_path / "source")
    shutil.copytree(ROOT / "hogstaff", folder / "hogstaff")
    for name in ("pyproject.toml", "README.md", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    return folder


def build_wheel(source, folder):
    """Build by way of a git URL, so that a file which git ignores is missed too."""
    if not shutil.which("git"):
        pytest.skip("git is not on PATH")
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.edu")
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "The kit"]):
        subprocess.run(["git", *who, *step], cwd=source, check=True, capture_output=True)
    url = f"git+{source.as_uri()}"
    done = run("-m", "pip", "wheel", "--no-deps", "--retries=1", "-w", folder, url, cwd=folder)
    if "No matching distribution found for setuptools" in done.output:
        pytest.skip("pip can't fetch setuptools to build with")
    assert done.returncode == 0, done.output
    [wheel] = folder.glob("*.whl")
    return wheel


def assert_complete(wheel, source):
    wanted = [*source.glob("*.py"), *source.glob("hogkit/**/*.*"), *source.glob("hogstaff/**/*.*")]
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {p.relative_to(source).as_posix() for p in wanted if p.suffix != ".pyc"}


def test_the_wheel_releases_and_plays(source, tmp_path):
    wheel = build_wheel(source, tmp_path)
    assert_complete(wheel, source)
    home = tmp_path / "env"
    venv.create(home, symlinks=os.name != "nt")
    scripts = home / ("Scripts" if os.name == "nt" else "bin")
    python = shutil.which("python", path=scripts)
    done = run("-m", "pip", "--python", python, "install", "--no-deps", "--no-compile", wheel)
    assert done.returncode == 0, done.output

    # A student's files, in the folder that staff work in, must not be taken for the kit's.
    for name in ("hog.py", "pig.py", "autograder.py"):
        (tmp_path / name).write_text("raise SystemExit('The wrong file.')")

    def hogstaff(*args, env=None):
        done = run(*args, python=shutil.which("hogstaff", path=scripts), cwd=tmp_path, env=env)
        assert done.returncode == 0, done.output
        return done.output

    hogstaff("starter", "pig", "--out", "release")
    from_checkout = Release("pig", starter_files("pig", Course()), tmp_path).archive
    assert (tmp_path / "release" / "pig.zip").read_bytes() == from_checkout
    assert "Final scores" in hogstaff("play", "pig", "--player2", "alwaysRoll")

    # Lend it this environment's libraries. A path in a .pth file brings no editable install along.
    [packages] = home.glob("**/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert "A frame was drawn." in hogstaff("play", "hog", "-f", env=FIRST_FRAME)
    modules = ", ".join(f"hogstaff.commands.{name}" for name in COMMANDS)
    code = f"import hogkit, {modules}; print(hogkit.ROOT)"
    assert run("-c", code, python=python, cwd=home).output.strip() == str(packages)


@pytest.mark.parametrize(
    "flags", ["--seed 3 --goal 30 --player2 alwaysRoll", "--seed 3", "--help", "--rolls 99"]
)
def test_play_pig_is_pig_itself(flags):
    ours, its = (
        run(*how, *flags.split()) for how in (["-m", "hogstaff", "play", "pig"], ["pig.py"])
    )
    assert ours.returncode == its.returncode
    # Python 3.14 names the program after the -m that started it.
    assert ours.output.split()[-15:] == its.output.split()[-15:]


def test_play_hog_says_what_to_install():
    done = run("-S", "-m", "hogstaff", "play", "hog")
    assert done.returncode == 1 and "install pygame-ce" in done.output
