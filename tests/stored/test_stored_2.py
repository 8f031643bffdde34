"""Format 2 opens whole: a fictional class with regrades and oral times, and one on fresh rules."""

import zipfile

import pytest
from helpers import HOST_FLAGS, ROOT, rows_of, run

from hogstaff.course import read_course
from hogstaff.grade.store import load_class


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / "format-2.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def hogstaff(*args):
    return run("-m", "hogstaff", *args).returncode


def test_regrades_lateness_and_adjustments_give_the_same_totals(stored):
    assert hogstaff("gradebook", stored / "marks") == 1  # One student handed in a PDF.
    assert [row["total"] for row in rows_of(stored / "marks" / "totals.csv")] == [
        *("37", "36", "34", "29", "", "40", "33.5", "35.5", "15.25", "17.25", "33", "34"),
        *("34", "33", "36.25", "33.25", "21.25", "16", "11"),
    ]


def test_a_folder_keeps_its_rules_thresholds_and_points(stored):
    assert load_class(stored / "fresh-marks").course == read_course(stored / "fresh.yaml")
    assert hogstaff("gradebook", stored / "fresh-marks") == 0
    totals = [row["total"] for row in rows_of(stored / "fresh-marks" / "totals.csv")]
    assert totals == ["14.333333333", "19"]


def test_the_orals_keep_their_times(stored):
    before = (stored / "marks" / "record" / "oral-times.json").read_bytes()
    assert hogstaff("oral", stored / "marks", *HOST_FLAGS) == 0
    first = rows_of(stored / "marks" / "oral" / "times.csv")[0]
    assert (first["id"], first["date"], first["from"]) == ("1001", "2030-10-09", "14:00")
    assert (stored / "marks" / "record" / "oral-times.json").read_bytes() == before


def test_a_contest_keeps_its_pseudonyms(stored):
    flags = ["--out", stored / "contest", "--pseudonyms", *HOST_FLAGS]
    assert hogstaff("contest", stored / "marks", *flags) == 0
    assert rows_of(stored / "contest" / "standings.csv")[0]["name"] == "Mighty Walrus 37"
