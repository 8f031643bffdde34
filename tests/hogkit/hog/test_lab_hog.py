"""hog_grader.py --odds, --coach and --map, as a student runs them."""

import json
import random
import re

import pytest
from browser import chromium
from helpers import classic, copy_kit, flat, redefined, run

import hog
from hogkit.hog.lab import coach
from hogkit.hog.lab.coach import KINDS, Matchup, Prospect, explain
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


FRESH = compile_rules(
    {"bacon": "weighted 3", "wild": "gap-multiple 6", "swap": "ones-total 14"}, (0.6, 0.61, 0.62)
)
# The coach's words, and what a student would write for them.
AS_CODE = [
    (r"Let total be (.*)\.", r"total = \1"),
    (r"Roll (\d+) if ([^.]*)\.", r"if (\2): return \1"),
    ("the points for Free Bacon", "take_turn(0, opponent_score)"),
    (r"(\w+) and (\w+) do not meet", r"not \1 and \2 meet"),
    (r"(\w+) and (\w+) meet the condition for Swine Swap", r"is_swine_swap(\1, \2)"),
    (r"(\w+) and (\w+) meet the condition for Hog Wild", r"select_dice(\1, \2) is four_sided"),
    (r"is (\d+) or more", r">= \1"),
    (r"is (\d+)", r"== \1"),
    ("is less than", "<"),
    ("is more than", ">"),
    ("plus", "+"),
    ("minus", "-"),
]


def tips_in(said):
    """Return each tip's title, its gain, and its rule as code."""
    found = re.findall(r"(?ms)^\d+\. ([\w ]+): gain (\S+)\n   (.*?)\n   (?:For ex|There)", said)
    for words, code in AS_CODE:
        found = [(title, gain, re.sub(words, code, rule)) for title, gain, rule in found]
    return [(title, float(gain), rule.replace("\n", "\n ")) for title, gain, rule in found]


def overall(said):
    return float(re.search(r"Overall +(\S+)", said)[1])


def kit_for(rules, folder):
    kit = copy_kit(folder)
    (kit / "hog.py").write_text(solution(rules), encoding="utf-8")
    (kit / "hogkit" / "course.json").write_text(json.dumps({"rules": rules.to_data()}))
    return kit


@pytest.mark.parametrize("rules", [CLASSIC, FRESH], ids=["classic", "fresh"])
def test_every_kind_of_rule_gains_what_is_stated(rules, tmp_path, monkeypatch, capsys):
    kit, muddle = kit_for(rules, tmp_path), "(score * score + opponent_score // 3) % 11"

    def grader(rule, flag):
        code = redefined(solution(rules), strategy(f"{rule}\n    return {muddle}"))
        (kit / "hog.py").write_text(code, encoding="utf-8")
        return run("hog_grader.py", flag, cwd=kit).output

    said = grader("", "--coach")
    monkeypatch.setattr(coach, "MOST_TIPS", len(KINDS))
    table = table_of(eval(f"lambda score, opponent_score: {muddle}"))
    coach.say_tips(Matchup("a", "b", table, always(5), rules))
    tips = tips_in(capsys.readouterr().out)
    assert tips_in(said) == sorted(tips, key=lambda tip: -tip[1])[:3]
    assert "as the first `if` in final_strategy" in flat(said)
    general = [tip for tip in tips if "score ==" not in tip[2]]
    assert {tip[0] for tip in general} == {kind.title for kind in KINDS if kind.conditions}
    for title, gain, rule in [*general, next(tip for tip in tips if tip not in general)]:
        moved = overall(grader(rule, "--odds")) - overall(said)
        assert moved == pytest.approx(gain, abs=1.1e-5), title  # Rates are shown to five places.


def test_every_gain_printed_is_the_true_change():
    said = run("hog_grader.py", "--odds", "swap_strategy", "--against", "6", "--coach").output
    assert "in a strategy that otherwise plays as swap_strategy" in flat(said)
    assert len(tips_in(said)) == 3
    for _, gain, rule in tips_in(said):
        names = dict(vars(hog))
        exec(strategy(f"{rule}\n    return swap_strategy(score, opponent_score)"), names)
        after, before = (
            Odds(table_of(names[name]), always(6), CLASSIC).mean
            for name in ("final_strategy", "swap_strategy")
        )
        assert gain == round(after - before, 6)


def test_tips_differ_in_kind_and_never_lead_to_a_gap():
    chance = random.Random(1)
    table = table_of(lambda *_: chance.randrange(11))
    tips = coach.tips(Matchup("a", "b", table, always(5), CLASSIC))
    assert len({tip.kind for tip in tips}) == coach.MOST_TIPS
    # Five dice never score 6 at the start, but the 3 that suit it best can.
    table = table_of(hog.final_strategy)
    table[0][0] = 5
    assert coach.tips(Matchup("a", "b", table, always(5), CLASSIC))
    gaps = {(points, 1) for points in range(2, 10)}
    assert not coach.tips(Matchup("a", "b", table, always(5), CLASSIC, gaps=gaps))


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


def test_the_map_answers_again_after_back(lab, tmp_path):
    lab("--map", tmp_path / "map.html")
    with chromium() as browser:
        page = browser.new_page()
        page.goto((tmp_path / "map.html").as_uri())
        page.wait_for_timeout(100)
        assert page.inner_text("output") == ""
        page.fill("[name=score]", "23")
        page.fill("[name=other]", "60")
        page.goto("about:blank")
        page.go_back()
        page.locator("output", has_text="Free Bacon gives 7").wait_for(timeout=5000)
        assert page.locator(".cursor").first.get_attribute("d")


def test_on_a_phone_what_a_tap_shows_goes_away_again(lab, tmp_path):
    lab("--map", tmp_path / "map.html")
    with chromium() as browser:
        phone = {"viewport": {"width": 390, "height": 1200}, "has_touch": True, "is_mobile": True}
        page = browser.new_page(**phone)
        page.goto((tmp_path / "map.html").as_uri())
        maps, box = page.locator(".ground"), page.locator("#values")
        for leave in (lambda: page.tap("h1"), lambda: page.evaluate("scrollBy(0, 40)")):
            for number in (0, 1):
                area = maps.nth(number).bounding_box()
                page.touchscreen.tap(area["x"] + 50, area["y"] + 50)
                page.wait_for_timeout(100)
                assert box.is_visible()
            leave()
            box.wait_for(state="hidden", timeout=5000)
        page.locator(".legend li").first.tap()
        assert page.locator(".dimmed").count() == 10
        page.tap("h1")
        assert page.locator(".dimmed").count() == 0


def test_the_lab_follows_a_courses_rules(tmp_path):
    rules = compile_rules(
        {"bacon": "digit-gap 3", "wild": "sum-multiple 5", "swap": "gap 15"}, (0.6, 0.61, 0.62)
    )
    kit = kit_for(rules, tmp_path)
    done = run("hog_grader.py", "--odds", "swap_strategy", "--coach", "--map", "m.html", cwd=kit)
    said, page = flat(done.output), (kit / "m.html").read_text(encoding="utf-8")
    assert "Overall 0.56257 Pass line 0.62000 0.05743 to go Ceiling 0.78502" in said
    traps = re.findall(r"at (\d+)–(\d+) a Pig Out swaps you ahead", said)
    assert [int(other) - int(score) for score, other in traps] == [16]
    values = json.loads(re.search(r"const values = (.*);", page)[1])
    assert (values["bacon"][38], values["sides"][2][3], values["sides"][3][4]) == (8, 4, 6)
    assert ("differ by exactly 15" in page, "double" in page + said) == (True, False)
