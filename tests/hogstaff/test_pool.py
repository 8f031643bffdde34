"""The one pool: an item that is lost holds up nobody, and no worker outlives the run."""

import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import ROOT

from hogstaff import StaffError
from hogstaff.pool import map_on_all_cores


def die_the_first_time(path):
    if not path.exists():
        path.touch()
        os._exit(9)
    return "done"


def stall_on_zero(number):
    return number or sum(itertools.repeat(0))


def wait_for_ever(folder):
    try:
        Path(folder, str(os.getpid())).touch()
        time.sleep(600)
    finally:
        Path(folder, str(os.getpid())).unlink()


def test_an_item_whose_worker_dies_once_is_tried_again(tmp_path):
    [(_, answer)] = map_on_all_cores(die_the_first_time, [tmp_path / "tried"], "", 1, str, 60)
    assert answer == "done"


def test_an_item_that_overruns_is_lost_alone():
    answers = map_on_all_cores(stall_on_zero, range(3), "", 3, lambda _: "lost", 2)
    assert dict(answers) == {0: "lost", 1: 1, 2: 2}


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_workers_tidy_up_and_end_with_the_run(tmp_path, name):
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from test_pool import *;"
        f"list(map_on_all_cores(wait_for_ever, [{str(tmp_path)!r}], '', 1, str, 600))"
    )
    folders = os.pathsep.join(map(str, [ROOT, ROOT / "tests", Path(__file__).parent]))
    env = {**os.environ, "PYTHONPATH": folders}
    with subprocess.Popen([sys.executable, "-c", code], env=env, stderr=subprocess.PIPE) as parent:
        while not any(tmp_path.iterdir()):
            assert parent.poll() is None
            time.sleep(0.02)
        parent.send_signal(getattr(signal, name))
        parent.communicate(timeout=60)  # Its workers hold the same pipe.
    assert list(tmp_path.iterdir()) == []


def square_or_die(number):
    if number == 3:
        os._exit(9)
    if number < 0:
        raise StaffError("Negative.")
    return number * number


def test_a_lost_worker_costs_only_its_own_item():
    answers = map_on_all_cores(square_or_die, iter(range(7)), "", 7, lambda _: None, 60)
    assert dict(answers) == {0: 0, 1: 1, 2: 4, 3: None, 4: 16, 5: 25, 6: 36}


def test_an_exception_in_a_worker_ends_the_run():
    with pytest.raises(StaffError, match="Negative"):
        list(map_on_all_cores(square_or_die, [-1], "", 1, str, 60))
