"""hogstaff rules, as staff run it."""

from helpers import flat

from hogstaff.cli import main
from hogstaff.course import read_course
from hogstaff.course.rules.catalogue import CATALOGUE


def test_the_catalogue_is_listed(capsys):
    assert main(["rules"]) == 0
    said = flat(capsys.readouterr().out)
    assert all(f"{recipe.name} N" in said for recipe in CATALOGUE)
    assert "A swap if the scores differ by exactly N. N is 12, 15, 20 or 25." in said
    assert "2,652 sets" in said


def test_a_draw_is_a_course_file_whose_solution_can_be_read(tmp_path, capsys):
    assert main(["rules", "--draw", "autumn 2027"]) == 0
    drawn = capsys.readouterr().out
    lines = [line.strip() for line in drawn.splitlines() if "#" not in line]
    assert lines == [
        "",
        "rules:",
        "bacon: countdown 11",
        "wild: ones-total 13",
        "swap: sum-multiple 17",
    ]
    assert "# Problem 9's thresholds: 0.6, 0.61, 0.615" in drawn
    course, answer = tmp_path / "course.yml", tmp_path / "answer.py"
    course.write_text(drawn, encoding="utf-8")
    assert main(["rules", "--course", str(course), "--solution", str(answer)]) == 0
    assert capsys.readouterr().out.endswith(drawn)
    text = answer.read_text(encoding="utf-8")
    assert "return (score + other_score) % 17 == 0" in text
    assert "SOLUTION" not in text


def test_the_solution_replaces_nothing(tmp_path, capsys):
    mine = tmp_path / "hog.py"
    mine.write_text("mine")
    assert main(["rules", "--solution", str(mine)]) == 2
    assert ("left as it is" in capsys.readouterr().err, mine.read_text()) == (True, "mine")


def test_a_poor_set_gets_a_warning_with_its_reason(tmp_path, capsys):
    course = tmp_path / "course.yml"
    rules = "bacon: digit-gap 3, wild: sum-multiple 5, swap: gap 15"
    course.write_text(f"rules: {{{rules}}}\nthresholds: [0.5, 0.51, 0.52]\n")
    assert main(["rules", "--course", str(course)]) == 0
    assert "the top threshold, 0.52, is not 0.005 above" in flat(capsys.readouterr().err)


def test_a_set_that_is_no_longer_drawn_keeps_its_thresholds(tmp_path, capsys):
    course = tmp_path / "course.yml"
    course.write_text("rules: {bacon: weighted 2, wild: gap-multiple 7, swap: gap 12}")
    assert main(["rules", "--course", str(course)]) == 0
    said = capsys.readouterr()
    assert "thresholds: 0.609, 0.62, 0.623" in said.out and not said.err


def test_a_draw_for_pig_changes_every_rule_and_is_a_course_file(tmp_path, capsys):
    course, seen = tmp_path / "course.yml", set()
    for text in ("autumn", "autumn", "spring", "winter"):
        assert main(["rules", "pig", "--draw", text]) == 0
        course.write_text(capsys.readouterr().out)
        seen.add(rules := read_course(course).pig)
        assert rules.doubles != 15 and rules.bust != 1 and rules.goal != 50
    assert len(seen) == 3
