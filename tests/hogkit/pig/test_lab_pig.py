"""pig_grader.py --odds, as a student runs it."""

import pytest
from helpers import classic, flat, run


@pytest.fixture
def lab(tmp_path):
    """Run the grader on a right file, with a strategy called mine that has BODY."""

    def lab(flags, body="return newScore < 20"):
        mine = f"\nseen = []\ndef mine(newScore, oldScore, opponentScore, goalScore):\n    {body}\n"
        path = tmp_path / "pig.py"
        path.write_text(classic("pig") + mine, encoding="utf-8")
        done = run("pig_grader.py", "--file", path, *flags.split())
        assert "Traceback" not in done.output
        assert "grader itself" not in done.output
        return done.returncode, flat(done.output)

    return lab


@pytest.mark.parametrize(
    ("flags", "rows"),
    [
        ("--odds holdIfWinning", "As Player 1 0.66051323 0.33948677 0.00000000"),
        ("--odds alwaysHold --against alwaysRoll", "Player 2 0.40976313 0.59023687 0.00000001"),
        (
            "--odds holdIfWinning --against holdIfWinning --turns 4 --rolls 2",
            "As Player 1 0.38678296 0.59125295 0.02196409 As Player 2 0.59125295 0.38678296",
        ),
    ],
)
def test_known_odds(lab, flags, rows):
    status, said = lab(flags)
    assert status == 0
    assert rows in said


def test_all_four_arguments_arrive_in_order(lab):
    body = "print(1); return goalScore == 30 and oldScore + newScore <= opponentScore"
    mine, given = (lab(f"--odds {name} --goal 30", body) for name in ("mine", "holdIfWinning"))
    assert mine == (0, given[1].replace("holdIfWinning", "mine"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--odds min", "Is it mine? Choose from alwaysHold, alwaysRoll, holdIfWinning, mine."),
        ("--odds mine --against turn", "turn is not a strategy"),
        ("--odds mine --rolls 11", "--rolls must be from 2 to 10"),
        ("--odds mine --goal 0", "must be 1 or more"),
        ("--odds mine --turns -1", "must be 1 or more"),
        ("--odds mine --goal 99999 --turns 99999", "too many positions"),
        ("--goal 100", "--goal goes with --odds"),
    ],
)
def test_wrong_usage(lab, flags, message):
    status, said = lab(flags)
    assert status == 2
    assert message in said


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return human(newScore, 0, 0, 0)", "mine asks a person what to do"),
        ("return random.random() < 0.9999", "mine uses randomness"),
        ("return random.Random().random() < 0.5", "mine uses randomness"),
        ("seen.append(1); return len(seen) % 3 > 0", "remembers earlier calls"),
        ("pass", "mine is not started yet"),
        ("if newScore < 20: return True", "Expected: True or False Yours: None"),
        ("return 'h'", "Yours: 'h'"),
        ("return newScore", "neither roll nor hold"),
        ("return newScore / opponentScore < 1", "raised ZeroDivisionError"),
        ("return next(iter(seen))", "raised StopIteration"),
        ("exit()", "called exit()"),
        ("while newScore > 9: pass", "still running when time ran out"),
    ],
)
def test_a_strategy_with_no_odds_is_told_why(lab, body, message):
    status, said = lab("--odds alwaysHold --against mine", body)
    assert status == 1
    assert message in said


def test_a_question_that_no_game_asks_needs_no_answer(lab):
    # Nobody has 3 points, and a turn that always holds is never asked about 12.
    body = "return None if newScore == 12 or 3 in (oldScore, opponentScore) else False"
    mine, given = (lab(f"--odds {name} --goal 20", body) for name in ("mine", "alwaysHold"))
    assert mine == (0, given[1].replace("alwaysHold", "mine", 1))


def test_human_is_refused_with_the_reason(lab):
    status, said = lab("--odds human")
    assert (status, "human asks a person what to do" in said) == (1, True)
