"""hog_grader.py --odds, --coach and --map, as a student runs them."""

import json
import random
import re
from functools import partial

import pytest
from browser import chromium
from helpers import classic, copy_kit, flat, redefined, run

import hog
from hogkit.hog.lab import coach
from hogkit.hog.lab.match import Matchup
from hogkit.hog.lab.reasons import KINDS, Prospect, explain
from hogkit.hog.odds import Odds, always
from hogkit.hog.rules import CLASSIC
from hogstaff.course.rules import compile_rules, solution

SCORES = range(100)


def table_of(strategy):
    return [[strategy(score, other) for other in SCORES] for score in SCORES]


def strategy(body, name="final_strategy"):
    return f"def {name}(score, opponent_score):\n    {body}\n"


@pytest.fixture
def lab(tmp_path):
    """Run the grader on a right file with CODE added."""

    def lab(*flags, code=""):
        path = tmp_path / "hog.py"
        path.write_text(redefined(classic("hog"), code), encoding="utf-8")
        done = run("hog_grader.py", "--file", path, *flags)
        assert "Traceback" not in done.output
        assert "grader itself" not in done.output
        return done.returncode, flat(done.output)

    return lab


def test_odds_show_both_seats_beside_the_line_and_the_ceiling(lab):
    status, said = lab("--odds", "swap_strategy")
    assert status == 0
    assert "Going first 0.57182 Going second 0.57608 Overall 0.57395" in said
    assert "Pass line 0.59000 0.01605 to go Ceiling 0.80799" in said


@pytest.mark.parametrize("name", ["always_roll(8)", "always_roll( 8 )", "'always_roll(8)'", "8"])
def test_always_roll_needs_no_file(name):
    done = run("hog_grader.py", "--file", "nowhere.py", "--odds", name)
    assert (done.returncode, "Overall 0.46271" in flat(done.output)) == (0, True)


def test_another_opponent_has_no_pass_line(lab):
    status, said = lab("--odds", "5", "--against", "bold", code="bold = always_roll(8)")
    assert status == 0
    assert "Going first 0.53422 Going second 0.54035 Overall 0.53729" in said
    assert "hold only against always_roll(5)" in said
    assert "to go" not in said


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--odds", "final_stratgy"], "Is it final_strategy? Choose from bacon_strategy,"),
        (["--odds", "--against", "no"], 'final_strategy, mine, "always_roll(N)".'),
        (["--odds", "play"], "play is not a strategy"),
        (["--odds", "other"], "other is not a strategy"),
        (["--odds", "GOAL_SCORE"], "no strategy called 'GOAL_SCORE'"),
        (["--odds", "always_roll(11)"], "0 to 10 dice"),
        (["--odds", "always_roll"], "0 to 10 dice"),
        (["--against", "5"], "--against goes with"),
        (["--coach", "-q", "9"], "don't go with -q"),
    ],
)
def test_wrong_usage(lab, flags, message):
    status, said = lab(*flags, code=strategy("return 4", "mine"))
    assert status == 2
    assert message in said


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('"*** YOUR CODE HERE ***"\n    return 5', "final_strategy is not started yet"),
        ("return 11 if score > 50 else 5", "Expected: an int from 0 to 10 Yours: 11"),
        ("return 5 + 0 // score", "raised ZeroDivisionError"),
        ("return int(input())", "waits for typed input"),
        ("import random; return random.randint(4, 6)", "the coach and the map need a strategy"),
    ],
)
def test_a_strategy_with_no_odds_is_told_why(lab, body, message):
    status, said = lab("--coach", code=strategy(body))
    assert status == 1
    assert message in said


def test_a_random_strategy_gets_an_estimate_against_the_baseline_alone(lab):
    code = strategy("import random; return random.choice([5, 5])")
    status, said = lab("--odds", code=code)
    assert (status, "estimated win rate Overall 0.50000" in said) == (0, True)
    status, said = lab("--odds", "4", "--against", "final_strategy", code=code)
    assert (status, "final_strategy uses randomness" in said) == (1, True)


def test_an_answer_counts_only_where_this_opponent_can_lead(lab):
    code = strategy("return None if (score, opponent_score) == (0, 3) else 5")
    assert lab("--odds", code=code)[0] == 0
    for flags in (["--odds", "--against", "1"], ["--odds", "1", "--against", "final_strategy"]):
        status, said = lab(*flags, code=code)
        assert (status, "hog.final_strategy(0, 3)" in said) == (1, True)


def gain_from(table, rival, choice, test):
    changed = table_of(lambda s, o: choice if test(s, o) else table[s][o])
    return Odds(changed, rival, CLASSIC).mean - Odds(table, rival, CLASSIC).mean


# The coach's rules, written again from its words.
RULES = {
    "a Pig Out swaps you ahead": lambda s, o: o == 2 * (s + 1),
    "Free Bacon swaps you ahead": lambda s, o: o == 2 * (s + hog.free_bacon(o)),
    "Free Bacon wins at once": lambda s, o: 100 <= s + hog.free_bacon(o) != 2 * o,
    "Free Bacon leaves the opponent four-sided dice, with no swap": lambda s, o: (
        (new := s + hog.free_bacon(o)) < 100
        and hog.is_hog_wild(new, o)
        and new != 2 * o
        and o != 2 * new
    ),
    "your dice are four-sided": hog.is_hog_wild,
    "you lead by 10 or more": lambda s, o: s >= o + 10,
    "you trail by 10 or more": lambda s, o: o >= s + 10,
    "a Pig Out swaps you behind": lambda s, o: s + 1 == 2 * o,
    "Free Bacon swaps you behind": lambda s, o: s + hog.free_bacon(o) == 2 * o,
    "a Pig Out leaves the opponent four-sided dice, with no swap": lambda s, o: (
        s < 99 and hog.is_hog_wild(s + 1, o) and s + 1 != 2 * o and o != 2 * (s + 1)
    ),
}


def test_each_rule_holds_just_where_its_words_say():
    for kind in filter(lambda kind: kind.wherever, KINDS):
        holds = partial(kind.holds, rules=CLASSIC)
        assert table_of(holds) == table_of(RULES[kind.wherever]), kind.title


def test_every_gain_printed_is_the_true_change(lab):
    status, said = lab("--odds", "swap_strategy", "--against", "6", "--coach")
    table, rival = table_of(hog.swap_strategy), always(6)
    tips = re.findall(r"At (\d+)–(\d+) .*? Roll (\d+) there instead of (\d+): gain (\S+)\.", said)
    rules = re.findall(r"As a rule, (\d+) di\w+ wherever (.*?): gain (\S+)\.", said)
    assert (status, len(tips), len(rules) > 2) == (0, coach.MOST_TIPS, True)
    for *numbers, gain in tips:
        score, other, choice, before = map(int, numbers)
        true = gain_from(table, rival, choice, lambda *at, here=(score, other): at == here)
        assert (before, gain) == (table[score][other], f"{true:+.6f}")
    for choice, words, gain in rules:
        assert gain == f"{gain_from(table, rival, int(choice), RULES[words]):+.6f}"
    gains = [float(tip[-1]) for tip in tips]
    assert gains == sorted(gains, reverse=True)


def test_tips_differ_in_kind_and_never_lead_to_a_gap():
    chance = random.Random(1)
    table = table_of(lambda *_: chance.randrange(11))
    tips = coach.tips(Matchup("a", "b", table, always(5), CLASSIC))
    assert len({tip.kind for tip in tips}) == coach.MOST_TIPS
    # Five dice never score 6 at the start, but the coach's 3 can.
    assert coach.tips(Matchup("a", "b", always(5), always(5), CLASSIC))[1].change[1:] == (0, 0, 3)
    wary = coach.tips(Matchup("a", "b", always(5), always(5), CLASSIC, gaps={(6, 1)}))
    assert all(tip.change[1:3] != (0, 0) for tip in wary)


@pytest.mark.parametrize(
    ("position", "new", "old", "words"),
    [
        ((24, 50), 10, 5, "a Pig Out swaps you ahead: the chance of a Pig Out is 84% with 10"),
        ((49, 25), 1, 5, "a Pig Out swaps you behind: the chance of a Pig Out is 17% with 1 die"),
        ((23, 60), 0, 5, "takes you to 30, which swaps you ahead, since 60 is double 30"),
        ((27, 18), 5, 0, "takes you to 36, which swaps you behind, since 36 is double 18"),
        ((95, 70), 0, 5, "takes you to 103, which wins at once"),
        ((94, 50), 2, 0, "takes you to 100, which swaps you behind, since 100 is double 50"),
        ((97, 20), 1, 5, "winning this turn is 67% with 1 die and 40% with 5 dice"),
        ((1, 17), 0, 5, "the opponent's next turn swaps you ahead is 60% with 0 dice"),
        ((89, 48), 1, 0, "next turn swaps you behind is 0% with 1 die and 60% with 0 dice"),
        ((40, 46), 0, 5, "the gain comes later: this turn averages 7.0 points with 0 dice"),
        ((41, 43), 4, 8, "four-sided (Hog Wild), and a turn averages 4.5 points with 4 dice"),
    ],
)
def test_reasons(position, new, old, words):
    assert words in explain(*(Prospect(n, *position, always(5), CLASSIC) for n in (new, old)))[1]


def test_the_coach_has_nothing_for_the_best_reply():
    done = run("hog_grader.py", "--coach")
    assert "Overall 0.80799 Pass line 0.59000 reached" in flat(done.output)
    assert "No change at one pair of scores" in done.output


def test_the_map_holds_the_strategy_and_replaces_only_a_map(lab, tmp_path):
    page = tmp_path / "maps" / "my map.html"
    assert lab("--map", page, "--odds", "3")[0] == 0
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))  # As git may leave it.
    assert lab("--map", page, "--odds", "swap_strategy")[0] == 0
    text = page.read_text(encoding="utf-8")
    values = json.loads(re.search(r"const values = (.*);", text)[1])
    assert [row[1:] for row in values["dice"][1:]] == [
        row[1:] for row in table_of(hog.swap_strategy)[1:]
    ]
    assert values["dice"][50][0] is None
    assert (values["visits"][0][0], values["outlook"][0][0]) == (0.5, 0.572)
    assert "://" not in text


@pytest.mark.parametrize("name", ["hog.py", "new.py", "handout.html", "folder.html", "map"])
def test_the_map_overwrites_nothing_else(lab, tmp_path, name):
    (tmp_path / "handout.html").write_text("<!DOCTYPE html>\nMine")
    (tmp_path / "folder.html").mkdir()
    assert lab("--map", tmp_path / name)[0] == 2
    assert (tmp_path / "handout.html").read_text() == "<!DOCTYPE html>\nMine"
    assert "def roll_dice" in (tmp_path / "hog.py").read_text(encoding="utf-8")
    assert len(list(tmp_path.iterdir())) == 3


def test_a_map_that_cannot_be_written_says_so(lab, tmp_path):
    status, said = lab("--odds", "5", "--map", tmp_path / "hog.py" / "map.html")
    assert (status, "could not be written" in said) == (1, True)


def test_the_map_shows_values_for_pointer_keys_and_typed_scores(lab, tmp_path):
    lab("--map", tmp_path / "map.html")
    with chromium() as browser:
        page = browser.new_page()
        page.goto((tmp_path / "map.html").as_uri())
        box = page.locator(".ground").first.bounding_box()
        page.mouse.click(box["x"] + 0.245 * box["width"], box["y"] + 0.495 * box["height"])
        assert page.inner_text("#values").startswith("You 24, opponent 50\nRolls 10 six-sided dice")
        page.keyboard.press("ArrowLeft")
        assert page.inner_text("#values").startswith("You 23, opponent 50")
        page.fill("[name=score]", "23")
        for typed, answer in (("60", "Free Bacon gives 7"), ("100", "from 0 to 99")):
            page.fill("[name=other]", typed)
            assert answer in page.inner_text("output")
        for width in (320, 800, 1200):
            page.set_viewport_size({"width": width, "height": 800})
            keys = page.locator("html, .legend li")
            assert keys.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")


def test_the_lab_follows_a_courses_rules(tmp_path):
    rules = compile_rules(
        {"bacon": "digit-gap 3", "wild": "sum-multiple 5", "swap": "gap 15"}, (0.6, 0.61, 0.62)
    )
    kit = copy_kit(tmp_path)
    (kit / "hog.py").write_text(solution(rules), encoding="utf-8")
    (kit / "hogkit" / "course.json").write_text(json.dumps({"rules": rules.to_data()}))
    done = run("hog_grader.py", "--odds", "swap_strategy", "--coach", "--map", "m.html", cwd=kit)
    said, page = flat(done.output), (kit / "m.html").read_text(encoding="utf-8")
    assert "Overall 0.56257 Pass line 0.62000 0.05743 to go Ceiling 0.78502" in said
    traps = re.findall(r"At (\d+)–(\d+) a Pig Out swaps you ahead", said)
    assert [int(other) - int(score) for score, other in traps] == [16]
    values = json.loads(re.search(r"const values = (.*);", page)[1])
    assert (values["bacon"][38], values["sides"][2][3], values["sides"][3][4]) == (8, 4, 6)
    assert ("differ by exactly 15" in page, "double" in page + said) == (True, False)
