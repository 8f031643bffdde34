"""Whole games in the Hog window, through real mouse and key events."""

import itertools
import os
import time

import pytest
from helpers import classic, edited, redefined, solution
from hypothesis import given, settings
from hypothesis import strategies as st
from verdicts import verdict

pygame = pytest.importorskip("pygame")

from hog_grader import ASSIGNMENT  # noqa: E402
from hogkit.hog import window  # noqa: E402
from hogkit.hog.rules import CLASSIC  # noqa: E402
from hogkit.hog.window.install import start_pygame  # noqa: E402
from hogkit.hog.window.match import Phase  # noqa: E402
from hogkit.hog.window.runner import prospects  # noqa: E402
from hogkit.hog.window.screen import Window  # noqa: E402
from hogstaff.course import rules as term  # noqa: E402

RIGHT = classic("hog")
ASKING = (Phase.CHOOSING, Phase.OVER, Phase.STOPPED)


class Player:
    """Somebody at the window, who posts events and reads what is drawn."""

    def __init__(self, path, flags, size, assignment):
        start_pygame()
        self.path = path
        self.match = window.plan(assignment, ["--file", str(path), "--seed", "1", *flags])
        self.window = Window(self.match, size).__enter__()
        self.window.step(0)

    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, details))
        self.window.step(0)

    def press(self, *names):
        for name in names:
            self.post(pygame.KEYDOWN, key=getattr(pygame, f"K_{name}"), mod=0, unicode="")

    def click(self, action):
        place = self.window.canvas.spots[action].center
        self.post(pygame.MOUSEMOTION, pos=place, rel=(0, 0), buttons=(0, 0, 0))
        self.post(pygame.MOUSEBUTTONDOWN, pos=place, button=1)

    def wait(self, *phases, step=0.5):
        """Let the game run, faster than life, until one of PHASES or a notice."""
        deadline = time.monotonic() + 120
        while self.match.phase not in (phases or ASKING) and not self.match.notice:
            assert time.monotonic() < deadline, self.text
            waiting = self.match.phase is Phase.WAITING
            time.sleep(0.003 * waiting)
            self.window.step(0 if waiting else step)
        return self

    def roll(self, *choices):
        for choice in choices:
            if self.wait().match.phase is Phase.CHOOSING and not self.match.notice:
                self.press("t" if choice == 10 else choice)
        return self.wait()

    def finish(self, *choices):
        """Make CHOICES over and over, until the game ends or there is a notice."""
        for choice in itertools.islice(itertools.cycle(choices), 300):
            if self.roll(choice).match.phase is not Phase.CHOOSING or self.match.notice:
                break
        return self

    @property
    def text(self):
        return " ".join(" ".join(self.window.canvas.said).split())

    @property
    def turns(self):
        return [(m.turn.player, m.turn.choice, m.turn.rolls, m.after) for m in self.match.history]


@pytest.fixture
def sit(tmp_path, monkeypatch):
    """Return a function that opens the window on a hog.py, closing any earlier window."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("sys.argv", ["hog_gui.py"])  # Commands are shown relative to it.
    players = []

    def leave():
        while players:
            players.pop().window.__exit__()

    def sit(text=RIGHT, *flags, size=(800, 600), assignment=ASSIGNMENT):
        leave()
        path = tmp_path / "hog.py"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        players.append(Player(path, flags, size, assignment))
        return players[-1]

    yield sit
    leave()


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_game_of_free_bacon_by_keyboard_ends_on_the_known_scores(sit):
    player = sit().finish(0)
    assert player.match.totals == (91, 103)
    assert "Player 1 wins! 103 to 91" in player.text
    assert "Player 1 leads 1–0 in games" in player.text


def test_a_game_by_mouse_follows_the_rules_turn_by_turn(sit):
    player = sit(solution("hog")).wait()
    for choice in itertools.cycle([4, 10, 0, 6, 1, 3, 7, 2, 5, 8, 9]):
        player.click(f"roll {choice}")
        if player.wait().match.phase is not Phase.CHOOSING:
            break
    totals = [0, 0]
    for number, (who, choice, rolls, after) in enumerate(player.turns):
        assert (who, len(rolls)) == (number % 2, choice)
        assert {sides for sides, _ in rolls} <= {6 if sum(totals) % 7 else 4}
        shown = [outcome for _, outcome in rolls]
        bacon = 1 + int(max(str(totals[1 - who])))
        totals[who] += 1 if 1 in shown else sum(shown) or bacon
        if max(totals) == 2 * min(totals):
            totals.reverse()
        assert after == tuple(totals)
    assert max(totals) >= 100
    assert f"Player {totals.index(max(totals))} wins!" in player.text
    player.click("again")
    assert "Game 2" in player.wait().text
    assert not player.turns


def test_a_swap_on_the_last_turn_hands_over_the_game(sit):
    player = sit(RIGHT, "--seed", "2409").finish(6)
    last = player.match.history[-1]
    mover, high = last.turn.player, max(last.after)
    assert last.reached[mover] == high == 2 * last.after[mover] >= 100
    assert f"Player {1 - mover} wins! {high} to {high // 2}, on a last-turn swap" in player.text
    assert "SWINE SWAP!" in player.text
    assert player.match.departure is None


def test_seats_alternate_and_the_tally_follows_the_contestant(sit):
    player = sit(RIGHT, "--opponent", "always_roll(0)", "-d", "0")
    assert "always_roll(0) wins!" in player.finish(0).text  # Whoever goes second wins.
    player.press("RETURN")
    assert player.wait().turns == [(0, 0, [], (1, 0))]
    assert "You win!" in player.finish(0).text
    assert "Games are level at 1–1" in player.text
    player.press("n")
    assert player.wait().turns == []


def test_the_computer_plays_final_strategy_after_its_pause(sit):
    text = redefined(RIGHT, "def final_strategy(score, opponent_score):\n    return 4 + 3")
    player = sit(text, "-f", "--delay", "3").wait()
    player.press(0)
    player.wait(Phase.PAUSING).window.step(2.9)
    player.press("o")
    assert "final_strategy's turn Thinking" in player.text
    player.window.step(0.2)
    assert player.match.phase is not Phase.PAUSING
    assert "final_strategy rolled 7 dice" in player.wait().text


def test_a_seed_gives_the_same_game_and_each_game_has_new_dice(sit):
    player = sit()
    first = player.roll(6, 6, 6).turns
    player.press("n")
    assert player.roll(6, 6, 6).turns != first
    assert sit().roll(6, 6, 6).turns == first
    assert sit(RIGHT, "--seed", "2").roll(6, 6, 6).turns != first


def test_a_strategy_may_simulate_reseed_and_remember(sit):
    busy = """
        import random
        ASKED = []
        def final_strategy(score, opponent_score):
            random.seed(1)
            ASKED.append(make_averaged(winner, 3)(always_roll(4), always_roll(6)))
            return len(ASKED)
    """
    turns = sit(redefined(RIGHT, busy), "-f").roll(5, 5, 5).turns
    assert turns == sit().roll(5, 1, 5, 2, 5, 3).turns


def test_play_is_called_once_and_its_prints_reach_the_terminal(sit, capsys):
    text = edited(RIGHT, ("    who = 0\n", "    who = 0\n    print('new \\x1b game')\n"))
    sit(text).roll(1, 2, 3)
    assert capsys.readouterr().out == "new \\x1b game\n"


def test_each_rule_is_announced_in_words(sit):
    player = sit().wait()
    assert "HOG WILD! Four-sided dice" in player.text
    assert "+1 Free Bacon" in player.text
    assert "PIG OUT!" in player.roll(10).text
    assert "+2 Free Bacon" in player.text
    assert "HOG WILD!" not in player.text
    player.roll(0)
    assert "FREE BACON! +2" in player.text
    assert "SWINE SWAP! 1–2 becomes 2–1" in player.text
    assert "2 Player 1 +2 2–1 Free Bacon Swine Swap 1 Player 0 +1 1–0" in player.text


@pytest.mark.parametrize("phase", [Phase.PAUSING, Phase.TUMBLING, Phase.SCORING, Phase.SWAPPING])
def test_any_animation_can_be_skipped_by_key_or_click(sit, phase):
    for how, what in ((Player.press, "SPACE"), (Player.click, "skip")):
        player = sit(RIGHT, "--opponent", "always_roll(0)", "-d", "99").wait()
        player.press(0)
        player.wait(Phase.PAUSING)
        if phase is not Phase.PAUSING:
            player.wait(phase, step=99)
        how(player, what)
        assert player.match.phase in (Phase.WAITING, Phase.TUMBLING, Phase.CHOOSING)
        assert player.match.phase is not phase


def test_a_number_pressed_during_an_animation_only_skips(sit):
    player = sit().wait()
    player.press(3)
    player.wait(Phase.TUMBLING).press(4)
    assert player.match.phase is Phase.CHOOSING
    assert [choice for _, choice, _, _ in player.turns] == [3]


def test_arrows_the_keypad_and_other_keyboards_choose(sit):
    player = sit().wait()
    player.press("RIGHT", "LEFT", "LEFT", "RETURN")
    player.wait().press("KP7")
    player.wait().post(pygame.KEYDOWN, key=ord("é"), unicode="é", scancode=pygame.KSCAN_2)
    assert [choice for _, choice, _, _ in player.wait().turns] == [3, 7, 2]


def test_the_odds_panel_follows_the_dice_in_use(sit):
    player = sit().wait()
    assert "Pig Out chance" not in player.text
    player.click("odds")
    assert "0% 1.0 25% 2.5 44% 3.8 58% 4.4 68% 4.5" in player.text
    assert "0% 2.0 17% 3.5 31% 5.9 42% 7.4 52% 8.2 60% 8.6 67% 8.7" in player.roll(0).text
    assert prospects(6, 0, 1, CLASSIC) == pytest.approx((1 - (5 / 6) ** 6, 8.7027), abs=1e-4)


def test_the_rules_hold_the_game_until_they_are_closed(sit):
    player = sit().wait()
    player.press("r", 5)
    assert "How to play Hog" in player.text
    assert "roll 5" not in player.window.canvas.spots
    player.click("close")
    assert "How to play Hog" not in player.text
    assert player.match.phase is Phase.CHOOSING


def test_the_history_scrolls_back_to_the_first_turn(sit):
    player = sit().roll(*[0] * 12)
    assert "1 Player 0 +1 1–0" not in player.text
    player.post(pygame.MOUSEWHEEL, x=0, y=-50)
    assert "1 Player 0 +1 1–0" in player.text


def test_a_frame_made_of_kept_parts_is_the_frame_drawn_afresh(sit):
    player = sit(RIGHT, "--opponent", "always_roll(0)").wait()
    window = player.window
    for key in ("o", "RIGHT", 0, "r", "r", "SPACE", "SPACE", "x", "x", "x", "x", "n", "x"):
        player.press(key)
        for seconds in (0.45, 0):  # A reply that came between the two frames would part them.
            player.wait(*set(Phase) - {Phase.WAITING})
            window.step(seconds)
        kept = pygame.image.tobytes(window.canvas.screen, "RGB")
        window.canvas._parts.clear()
        player.post(pygame.WINDOWEXPOSED)
        assert kept == pygame.image.tobytes(window.canvas.screen, "RGB"), key


def test_an_idle_window_draws_nothing(sit):
    player = sit().wait()
    player.window.step(1)
    frame = player.window.canvas.said
    player.window.step(1)
    assert player.window.canvas.said is frame


@pytest.mark.parametrize("size", [(800, 600), (1900, 620), (820, 1300), (90, 40)])
def test_every_button_stays_in_a_resized_window(sit, size):
    player = sit().roll(10)
    screen = pygame.display.set_mode(size, pygame.RESIZABLE)
    player.press("o")
    spots = list(player.window.canvas.spots.values())
    assert len(spots) == 15
    assert all(screen.get_rect().inflate(0, 40).contains(spot) for spot in spots)
    assert all(len(spot.collidelistall(spots)) == 1 for spot in spots)


def test_no_run_of_keys_upsets_a_right_game(sit):
    keys = [*"0159tronw", "SPACE", "RETURN", "ESCAPE", "LEFT", "DOWN", "x"]
    player = sit(RIGHT, "-f")

    @settings(max_examples=8, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.tuples(st.sampled_from(keys), st.floats(0, 2)), min_size=10, max_size=25))
    def check(presses):
        for key, seconds in presses:
            player.press(key)
            player.window.step(seconds)
            assert player.match.notice is None
            assert {"rules", "new", "quit"} <= player.window.canvas.spots.keys()

    check()


@pytest.mark.skipif(os.name == "nt", reason="looks for the process with signal 0")
@pytest.mark.parametrize("portable", [False, True])
@pytest.mark.parametrize("stuck", ["pass", "while True: pass", "10 ** 10 ** 9"])
def test_closing_in_mid_turn_leaves_nothing_behind(sit, capsys, monkeypatch, stuck, portable):
    if portable:
        monkeypatch.setenv("HOGKIT_PORTABLE", "1")
    text = edited(
        RIGHT,
        ("    who = 0\n", "    who = 0\n    import os; print(os.getpid(), os.getcwd())\n"),
        ("    total = 0\n", f"    total = 0\n    {stuck}\n"),
    )
    player = sit(text).wait()
    pid, scratch = capsys.readouterr().out.strip().split(" ", 1)
    player.press(5)
    time.sleep(0.05)
    player.post(pygame.QUIT)
    assert not player.window.open
    assert is_alive(int(pid))
    player.window.__exit__()
    assert not is_alive(int(pid))
    assert not os.path.exists(scratch)
    assert capsys.readouterr().out == ""


# Unfinished and broken files


def line_of(text, piece):
    return text[: text.index(piece)].count("\n") + 1


def unwritten(text, name, body):
    signature = text[text.index(f"def {name}(") :].split("\n")[0]
    return redefined(text, f"{signature}\n    {body}")


@pytest.mark.parametrize(
    ("name", "number", "classic_end"),
    [
        ("roll_dice", 1, ""),
        ("take_turn", 2, ""),
        ("select_dice", 3, ""),
        ("play", 4, "; return 0, 0"),
        ("final_strategy", 9, "; return 5"),
    ],
)
def test_a_problem_not_started_is_named_in_either_starter(sit, name, number, classic_end):
    ours = f'raise NotImplementedError("Problem {number} is not written yet.")'
    for body in (ours, f'"*** YOUR CODE HERE ***"{classic_end}'):
        text = unwritten(RIGHT, name, body)
        said = sit(text, "-f").wait().text
        assert f"Problem {number} is not started" in said
        assert f"{name}, at line {line_of(text, f'def {name}(')} of hog.py" in said
        assert f"hog_grader.py -q {number}" in said


def test_two_people_need_no_strategy(sit):
    text = unwritten(RIGHT, "final_strategy", "raise NotImplementedError")
    assert len(sit(text).roll(1, 2).turns) == 2


BARE_EXCEPT = "while total < 1:\n        try: total *= 2\n        except: pass"
FAULTS = {
    "syntax": ("if pig_out:", "if pig_out", "ends with a colon", "hog_grader.py --file"),
    "error": ("total += outcome", "total += outcom", "Nothing is called outcom", "-q 1"),
    "loop": ("pig_out = False", BARE_EXCEPT, "stuck in a loop", "-q 1"),
    "exit": ("who = other(who)", "exit()", "ends the whole program", "-q 4"),
    "input": ("return four_sided", "return input()", "waits for typed input", "-q 3"),
    "illegal": (
        "        return 4\n    return 6",
        "        return 11\n    return 11",
        "returned 11",
        "-q 9",
    ),
    "float": (
        "if opponent_score == 2 * (score + 1):",
        "if True: return 5.0\n    if 0:",
        "returned 5.0",
        "-q 9",
    ),
    "strategy": (
        "reached = score + bacon(",
        "reached = 1 / score + bacon(",
        "ZeroDivision",
        "-q 9",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_its_line_and_its_command(sit, capsys, fault):
    old, new, what, command = FAULTS[fault]
    text = edited(RIGHT, (old, new))
    player = sit(text, "-f").finish(1)
    line = line_of(RIGHT, old) + (fault == "illegal")
    assert player.match.phase is Phase.STOPPED
    assert what in player.text
    assert f"line {line} of hog.py" in player.text.lower()
    assert command in player.text
    assert command in capsys.readouterr().out
    player.click("quit")
    assert not player.window.open


@pytest.mark.parametrize(
    ("change", "number"),
    [
        (("    return total\n", "    print(total)\n"), 1),
        (("return four_sided", "return four_sided()"), 3),
        (("return four_sided", "return True"), 3),
    ],
)
def test_an_error_in_play_is_traced_to_the_problem_that_caused_it(sit, change, number):
    text = edited(RIGHT, change)
    player = sit(text).finish(1)
    assert "TypeError" in player.text
    assert f"-q {number}" in player.text
    name = verdict("hog", text, number).name
    assert f"Start with {name}, at line {line_of(text, f'def {name}')} of hog.py" in player.text


@pytest.mark.skipif(os.name == "nt", reason="Windows can't say where a stopped process was")
def test_a_slow_strategy_can_be_stopped_to_see_where_it_is(sit):
    text = unwritten(RIGHT, "final_strategy", "while score < 200: pass")
    player = sit(text, "-f").wait()
    player.press(0)
    player.wait(Phase.PAUSING).wait(Phase.WAITING)
    time.sleep(0.3)
    player.window.step(3)
    assert "final_strategy is still running" in player.text
    player.click("stop")
    line = line_of(text, "while score < 200")
    assert f"Line {line} of hog.py was still running when you stopped it" in player.wait().text


DEPARTURES = {
    "no swap": (
        ("score0, score1 = score1, score0", "pass"),
        "Turn 2 broke the rules Turn 2: Player 1 took Free Bacon and went from 0 to 2, with "
        "Player 0 on 1. Swine Swap applies, as 2 is double 1, so the next turn should start with "
        "Player 0 on 2 and Player 1 on 1; yours called strategy0(1, 2), which has Player 0 on 1",
        4,
    ),
    "stops at a 1": (("pig_out = True", "return 1"), "chose 10 dice, but yours rolled", 1),
    "wrong bacon": (("% 10) + 1", "% 10) + 2"), "Turn 1 broke the rules", 2),
    "wrong dice": (("% 7 == 0", "% 7 == 9"), "the dice have 4 sides; yours had 6", 3),
    "same player": (("who = other(who)", "pass"), "Player 1 moves next", 4),
    "no number": (("strategy1(score1, score0)", "strategy1(None, 'x' * 99)"), "None", 4),
}


@pytest.mark.parametrize("mistake", DEPARTURES)
def test_a_departure_is_told_at_its_turn_and_the_game_goes_on(sit, mistake):
    change, what, number = DEPARTURES[mistake]
    choices = {"stops at a 1": [10], "wrong dice": [2]}.get(mistake, [0])
    player = sit(edited(RIGHT, change)).finish(*choices)
    assert what in player.text
    assert f"-q {number}" in player.text
    played = len(player.turns)
    assert f"Turn {played} broke the rules" in player.text
    player.click("close")
    player.press("o")
    assert len(player.roll(3).turns) == played + 1
    player.click("why")
    assert what in player.text


@pytest.mark.parametrize(
    ("change", "number", "choice"),
    [
        (("strategy1(score1, score0)", "strategy1(score0, score1)"), 4, 0),
        (("score0 == 2 * score1 or", "score0 >= 2 * score1 or score1 >= 2 * score0 or"), 4, 2),
        (("score0, score1 = score1, score0", "score0 = score1; score1 = score0"), 4, 0),
        (("score0 < goal and score1", "score0 < goal or score1"), 4, 1),
        (("pig_out = True", "return 1"), 1, 10),
    ],
)
def test_the_window_gives_the_graders_cause(sit, change, number, choice):
    text = edited(RIGHT, change)
    player, failure = sit(text).finish(choice), verdict("hog", text, number).failure
    assert player.match.notice.failure.cause == failure.cause != ""
    assert f"-q {number}" in player.text
    assert ("swine swap" in player.text.lower()) == ("swap" in failure.diagnosis)


def test_the_window_names_a_mistake_in_free_bacon_where_the_turn_shows_it(sit):
    text = edited(RIGHT, ("max(opponent_score //", "min(opponent_score //"))
    assert sit(text).finish(0).match.notice.failure.cause == "The smaller digit is used."


def test_the_window_gives_no_cause_that_belongs_to_another_call(sit):
    """The grader's first failure is in Free Bacon, but this turn rolls dice."""
    doubled = ("return roll_dice(num_rolls, dice)", "return roll_dice(num_rolls, dice) + 3")
    text = edited(RIGHT, ("% 10) + 1", "% 10) + 0"), doubled)
    assert verdict("hog", text, 2).failure.diagnosis == "bacon-without-one"
    player = sit(text).finish(2)
    assert "Start with take_turn" in player.text
    assert player.match.notice.failure.cause == ""


def test_the_window_follows_a_courses_rules(sit):
    choice = {"bacon": "weighted 3", "wild": "ones-total 14", "swap": "gap 12"}
    rules = term.compile_rules(choice, thresholds=(0.6, 0.61, 0.62))
    player = sit(term.solution(rules), assignment=ASSIGNMENT.for_course(rules, {})).wait()
    assert "+2 Free Bacon" in player.text
    assert "HOG WILD!" not in player.text
    player.press("r")
    assert all(rule.clause[1:] in player.text for rule in rules.special.values())
    player.press("r")
    assert "FREE BACON! +4 2 + the last digit of (3 × 0 + 2)" in player.roll(0, 0).text
    assert player.finish(0, 5).match.phase is Phase.OVER
    assert player.match.departure is None
    player = sit(RIGHT, assignment=ASSIGNMENT.for_course(rules, {})).roll(0)
    assert "This follows the classic Free Bacon" in player.text


def test_a_wrong_score_is_shown_as_the_code_has_it(sit):
    player = sit(edited(RIGHT, ("% 10) + 1", "% 10) + 30"))).roll(0)
    assert player.match.totals == (30, 0)
    assert "FREE BACON! +30" in player.text


@pytest.mark.parametrize(
    ("ending", "said"),
    [("return score1, score0", "wrong order"), ("print(score0, score1)", "Yours: None")],
)
def test_a_wrong_result_is_refereed(sit, ending, said):
    text = edited(RIGHT, ("    return score0, score1\n", f"    {ending}\n"))
    assert said in sit(text).finish(0).text


def test_a_saved_fix_is_picked_up(sit):
    player = sit(edited(RIGHT, ("if pig_out:", "if pig_out"))).wait()
    player.path.write_text(edited(RIGHT, ("% 10) + 1", "% 10) + 2")))
    player.window.step(0)
    assert "Turn 1 broke the rules" in player.roll(0).text
    player.path.write_text(RIGHT)
    player.press("n")
    assert player.roll(0).turns == [(0, 0, [], (1, 0))]
    assert player.match.notice is None


def test_a_failing_top_level_line_is_told_once(sit):
    player = sit(RIGHT + "print(1 / 0)\n").wait()
    assert f"Line {RIGHT.count(chr(10)) + 1} of hog.py raised ZeroDivisionError" in player.text
    player.press("RETURN", "n")
    assert len(player.roll(0).turns) == 1


@pytest.mark.parametrize("name", ["nobody", "always_roll", "GOAL_SCORE"])
def test_a_wrong_opponent_gets_the_list_of_strategies(sit, name):
    said = sit(RIGHT, "--opponent", name).roll(0).text
    assert f"no strategy called {name}" in said
    assert "bacon_strategy, swap_strategy, final_strategy" in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(sit, encoding):
    data = f"# Zoë's\n{RIGHT}".replace("\n", "\r\n").encode(encoding)
    assert sit(data).roll(0).turns == [(0, 0, [], (1, 0))]


def test_a_missing_or_empty_file_is_told(sit):
    player = sit("").wait()
    assert "hog.py is empty" in player.text
    player.path.unlink()
    player.click("again")
    assert "could not be read" in player.wait().text


def test_any_message_can_be_drawn(sit):
    text = edited(RIGHT, ("who = 0", "raise ValueError('\\0\\ud800🐷\\u0301\\n' * 60)"))
    player = sit(text).wait()
    assert "ValueError: \\x00\\ud800" in player.text
    assert player.window.canvas.screen.get_rect().contains(player.window.canvas.spots["again"])
