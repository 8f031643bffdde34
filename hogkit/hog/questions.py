"""What hog_grader.py -u asks, by problem."""

from hogkit.grading.predict import Question
from hogkit.hog import rules

_DIE = ">>> dice = make_test_dice(4, 1, 6, 5)"
_WHICH = "Which die is this, four_sided or six_sided?"

QUESTIONS = {
    1: [
        Question(
            "A test die shows its outcomes in turn.\n>>> roll_dice(2, make_test_dice(4, 6, 1))",
            "10",
            "Two rolls show 4 and 6, and neither is a 1.",
            {"1": "Only two dice are rolled, so the 1 never comes up."},
        ),
        Question(
            f"{_DIE}\n>>> roll_dice(3, dice)",
            "1",
            rules.PIG_OUT,
            {
                "11": "That is the sum, but one die shows 1.",
                "0": "A Pig Out still scores a little.",
            },
        ),
        Question(
            f"{_DIE}\n>>> score = roll_dice(3, dice)\n>>> dice()",
            "5",
            "All three dice are rolled, even after the 1, so the fourth outcome is next.",
            {"6": "Rolling doesn't stop at the 1.", "4": "The die carries on where it left off."},
        ),
    ],
    2: [
        Question(
            ">>> take_turn(0, 47)",
            "8",
            rules.FREE_BACON,
            {"7": "That is the largest digit, and Free Bacon is 1 more.", "12": "Use one digit."},
        ),
        Question(">>> take_turn(0, 0)", "1", rules.FREE_BACON, {"0": "There is always the 1."}),
        Question(
            ">>> take_turn(2, 47, make_test_dice(3, 5))",
            "8",
            "With any dice at all, the opponent's score doesn't matter: 3 and 5 are added.",
        ),
    ],
    3: [
        Question(f"{_WHICH}\n>>> select_dice(4, 24)", "four_sided", rules.HOG_WILD),
        Question(
            f"{_WHICH}\n>>> select_dice(14, 3)", "six_sided", "It is the sum, 17, that counts."
        ),
        Question(f"{_WHICH}\n>>> select_dice(0, 0)", "four_sided", "0 is 7 times 0."),
    ],
    4: [
        Question(
            "Player 0 has 10 and Player 1 has 25. It is Player 1's turn. With which two numbers "
            "is strategy1 called?",
            "25, 10",
            "A strategy is given the mover's own score first.",
        ),
        Question(
            "Player 0 has 90 and Player 1 has 50. Player 0 scores 10. What does play return?",
            "50, 100",
            rules.SWINE_SWAP,
            {"100, 50": "100 is exactly double 50."},
        ),
        Question(
            ">>> play(always_roll(0), always_roll(0), 1)",
            "1, 0",
            "Player 0's Free Bacon is 1, which reaches the goal, so Player 1 never moves.",
        ),
    ],
    5: [
        Question(
            ">>> make_averaged(make_test_dice(1, 2), 4)()",
            "1.5",
            "The four samples are 1, 2, 1 and 2, and the mean is not rounded.",
            {"6": "That is their total."},
        ),
        Question(
            ">>> make_averaged(roll_dice, 2)(2, make_test_dice(3, 1, 5, 6))",
            "6.0",
            "Each sample is one call of roll_dice(2, dice): a Pig Out for 1, and then 11.",
            {"7.5": "The first two dice include a 1."},
        ),
    ],
    6: [
        Question(
            "What does this return?\n>>> max_scoring_num_rolls(make_test_dice(3))",
            "10",
            "This die never shows 1, so more dice are always better.",
            {"30": "That is the best mean, but the result is a number of dice."},
        ),
        Question(
            "What does this return?\n>>> max_scoring_num_rolls(make_test_dice(1, 6))",
            "1",
            "One die averages 3.5, and any more always include a 1.",
        ),
    ],
    7: [
        Question(
            "BACON_MARGIN is 8 and BASELINE_NUM_ROLLS is 5.\n>>> bacon_strategy(20, 17)",
            "0",
            "Free Bacon against 17 is 8, which is at least the margin.",
            {"8": "A strategy returns a number of dice, not points."},
        ),
        Question(">>> bacon_strategy(90, 16)", "5", "Free Bacon against 16 is only 7."),
    ],
    8: [
        Question(">>> swap_strategy(16, 42)", "0", "Free Bacon makes 21, half of 42: a good swap."),
        Question(">>> swap_strategy(26, 17)", "5", "Free Bacon makes 34, double 17: a bad swap."),
        Question(">>> swap_strategy(3, 11)", "5", "Free Bacon makes 5, and 11 is not double 5."),
    ],
    9: [
        Question(
            "You have 97 against 42. How many dice make sure that you win this turn?",
            "0",
            "Free Bacon gives 5 for certain, and any dice could Pig Out.",
        ),
        Question(
            "You have 24 against 50, and Pig Out. What is your score when the next turn starts?",
            "50",
            rules.SWINE_SWAP,
            {"25": "Compare 25 with the opponent's score."},
        ),
    ],
}
