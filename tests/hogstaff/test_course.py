"""The course file, as people save it."""

import pytest

from hogstaff import StaffError
from hogstaff.course import Course, read_course

TEXT = "name: Café 101\ndeadline: 2030-02-01 23:59:00\nThresholds: 0.6, 55%, 0.58\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_gives_the_same_settings(tmp_path, encoding):
    (tmp_path / "course.yml").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    expected = Course("Café 101", "2030-02-01 23:59:00", "", (0.55, 0.58, 0.6))
    assert read_course(tmp_path / "course.yml") == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("dedline: Friday", "Is it deadline?"),
        ("name: A\nname: B", "line 2: name is set twice"),
        ("name: CS 1: Programming", "line 1, can't be read"),
        ("submit_url: javascript:alert(1)", "starts with https"),
        ("thresholds: [57, 58, 59]", "between 0 and 1"),
        ("thresholds: [0,57, 0,58, 0,59]", "three win rates"),
        ("thresholds: [0.6, 0.7, 0.9]", "no strategy can reach"),
        ("format: 2", "later format"),
        ("just words", "should hold lines"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, said):
    (tmp_path / "course.yml").write_text(text)
    with pytest.raises(StaffError, match=said):
        read_course(tmp_path / "course.yml")
